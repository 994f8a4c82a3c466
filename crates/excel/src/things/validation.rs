//! The data validation in an area.

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Kind, Site, Thing, tidy};
use crate::a1::{Area, Position};
use crate::bindings::{DataValidation, DataValidationType as Type};
use crate::edit::spell;
use crate::sheet::Sheet;
use deskhand_office::Class;

const MOST_ASKED: usize = 5_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Validation {
    pub area: Area,
    pub blocks: Vec<Block>,
}

/// Cells that share one rule. Its parts are Excel's own records.
#[derive(Clone, Serialize, Deserialize)]
pub struct Block {
    pub area: Area,
    pub rule: Value,
    pub alert: Value,
    pub prompt: Value,
    pub ignores_blanks: bool,
}

impl Validation {
    pub fn within(area: Area) -> Self {
        Self { area, blocks: Vec::new() }
    }

    /// Excel tells a rule only where a whole range shares it, so a mixed one is halved: its columns first, as rules
    /// mostly run down them.
    pub async fn find(sheet: &Sheet, area: Area) -> Result<Vec<Block>> {
        use DataValidation as Own;
        let (mut open, mut blocks, mut asked) = (vec![area], Vec::<Block>::new(), 0);
        while !open.is_empty() {
            asked += open.len();
            if asked > MOST_ASKED {
                return Err(Failure::invalid(format!(
                    "{area} has too many different validation rules."
                ))
                .advise("Work on it in parts."));
            }
            let load = |area: &Area| {
                sheet.range(*area).data_validation().load((
                    Own::TYPE,
                    Own::RULE,
                    Own::ERROR_ALERT,
                    Own::PROMPT,
                    Own::IGNORE_BLANKS,
                ))
            };
            let found = sheet.ask(|| Vec::from_iter(open.iter().map(load))).await?;
            for (area, (kind, rule, alert, prompt, ignores_blanks)) in
                std::mem::take(&mut open).into_iter().zip(found)
            {
                let [rule, alert, prompt] =
                    [rule, alert, prompt].map(|record| tidy(record.unwrap_or_default()));
                match kind {
                    Type::None => {}
                    Type::Inconsistent | Type::MixedCriteria if area.width() > 1 => {
                        let left = area.corner(area.height(), area.width() / 2);
                        open.extend([
                            left,
                            Area {
                                first: Position { column: left.last.column + 1, ..area.first },
                                ..area
                            },
                        ]);
                    }
                    Type::Inconsistent | Type::MixedCriteria => {
                        open.extend(area.halves().into_iter().flatten())
                    }
                    _ => blocks.push(Block {
                        area,
                        rule,
                        alert,
                        prompt,
                        ignores_blanks: ignores_blanks != Some(false),
                    }),
                }
            }
        }
        blocks.sort_by_key(|block| (block.area.first.column, block.area.first.row));
        blocks.dedup_by(|next, block| block.absorb(next));
        Ok(blocks)
    }
}

impl Block {
    /// Takes in the block right under it, if that says the same.
    fn absorb(&mut self, next: &Self) -> bool {
        let is_under = next.area.first
            == Position { row: self.area.last.row + 1, ..self.area.first }
            && next.area.width() == self.area.width();
        let is_same = is_under
            && (&self.rule, &self.alert, &self.prompt) == (&next.rule, &next.alert, &next.prompt);
        self.area.last = if is_same { next.area.last } else { self.area.last };
        is_same
    }

    /// Its kind, such as `list`, and the rest of the rule.
    pub fn parts(&self) -> Option<(&String, &Value)> {
        self.rule.as_object()?.iter().next()
    }

    pub fn told(&self) -> String {
        let Some((kind, rule)) = self.parts() else { return String::new() };
        let details = ["operator", "source", "formula", "formula1", "formula2"]
            .iter()
            .map(|key| &rule[key])
            .filter(|it| !it.is_null() && *it != "");
        format!("{kind} {}", Vec::from_iter(details.map(spell)).join(" "))
    }
}

impl Thing for Validation {
    const KIND: Kind = Kind::Validation;

    async fn read(site: &Site, known: &[Self]) -> Result<Option<Self>> {
        let area = known[0].area;
        Ok(Some(Self { area, blocks: Self::find(&site.sheet(), area).await? }))
    }

    fn write(site: &Site, _: Option<&Self>, to: Option<&Self>) {
        let (Some(to), sheet) = (to, site.sheet()) else { return };
        sheet.range(to.area).data_validation().clear();
        for Block { area, rule, alert, prompt, ignores_blanks } in to.blocks.iter().cloned() {
            let validation = sheet.range(area).data_validation();
            validation.set_rule(rule);
            validation.set_ignore_blanks(ignores_blanks);
            if alert.is_object() {
                validation.set_error_alert(alert);
            }
            if prompt.is_object() {
                validation.set_prompt(prompt);
            }
        }
    }

    fn title(&self) -> String {
        "Validation".to_owned()
    }

    fn facts(&self) -> Vec<(&'static str, String)> {
        vec![(
            "Allows",
            list(self.blocks.iter().map(|block| format!("{} {}", block.area, block.told())), 10),
        )]
    }
}
