//! The data validation in an area.

use deskhand_base::text::list;
use serde_json::Value;

use super::{ObjectKind, Property, Versions, WorkbookObject};
use crate::edit::office_record::{self, spell_text};
use crate::edit::stored;
use crate::model::a1::{Area, Position};
use crate::model::formula;
use crate::model::sorting::sort_by_key;

#[derive(Clone)]
pub struct Validations {
    pub area: Area,
    pub blocks: Vec<ValidationBlock>,
}

/// A rectangle of cells that share one rule.
#[derive(Clone, PartialEq)]
pub struct ValidationBlock {
    pub area: Area,
    /// Excel's `DataValidationRule`, such as `{"list": {"source": "a,b"}}`.
    pub rule: Value,
    /// Excel's `DataValidationErrorAlert`, or null.
    pub error_alert: Value,
    /// Excel's `DataValidationPrompt`, or null.
    pub prompt: Value,
    pub ignores_blanks: bool,
}

/// A block, compared without its area.
#[derive(Clone, Copy)]
struct Rule<'a> {
    block: &'a ValidationBlock,
}

impl PartialEq for Rule<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.block.has_rule_of(other.block)
    }
}

/// A rectangle of cells that share one rule, or have none.
struct Region<'a> {
    area: Area,
    rule: Option<Rule<'a>>,
}

/// Orders blocks by column, and makes one of those that continue each other downwards.
pub fn join_blocks(blocks: &mut Vec<ValidationBlock>) {
    sort_by_key(blocks, |block| (block.area.first.column, block.area.first.row));
    blocks.dedup_by(|next, block| {
        let under = Position { row: block.area.last.row + 1, ..block.area.first };
        let continues = next.area.first == under
            && next.area.width() == block.area.width()
            && next.has_rule_of(block);
        if continues {
            block.area.last = next.area.last;
        }
        continues
    });
}

/// The rectangles that are left of `area` outside of `blocks`.
pub fn uncovered<'a>(area: Area, blocks: impl Iterator<Item = &'a ValidationBlock>) -> Vec<Area> {
    let mut left = vec![area];
    for block in blocks.filter(|block| block.area.overlaps(area)) {
        left = left.into_iter().flat_map(|part| without(part, block.area)).collect();
    }
    left
}

fn without(area: Area, hole: Area) -> Vec<Area> {
    let Some(Area { first, last }) = area.intersection(hole) else { return vec![area] };
    let around = [
        Area::new(area.first.row, area.first.column, first.row - 1, area.last.column),
        Area::new(first.row, area.first.column, last.row, first.column - 1),
        Area::new(first.row, last.column + 1, last.row, area.last.column),
        Area::new(last.row + 1, area.first.column, area.last.row, area.last.column),
    ];
    let has_cells =
        |part: &Area| part.first.row <= part.last.row && part.first.column <= part.last.column;
    around.into_iter().filter(has_cells).collect()
}

impl Validations {
    /// Divides all of `area` by rule.
    fn regions(&self, area: Area) -> Vec<Region<'_>> {
        let with_rule =
            self.blocks.iter().map(|block| Region { area: block.area, rule: Some(Rule { block }) });
        let bare = uncovered(area, self.blocks.iter()).into_iter();
        with_rule.chain(bare.map(|area| Region { area, rule: None })).collect()
    }

    pub fn within(area: Area) -> Self {
        Self { area, blocks: Vec::new() }
    }
}

impl ValidationBlock {
    /// The choices of a dropdown, or the formula that gives them.
    pub fn list_source(&self) -> Option<&str> {
        self.rule["list"]["source"].as_str()
    }

    pub fn has_rule_of(&self, other: &Self) -> bool {
        self.rule == other.part(self.area).rule
            && self.error_alert == other.error_alert
            && self.prompt == other.prompt
            && self.ignores_blanks == other.ignores_blanks
    }

    /// The block for some of its cells. Its formulas are written for its top left cell.
    pub fn part(&self, area: Area) -> Self {
        let mut part = Self { area, ..self.clone() };
        office_record::rewrite_formulas(&mut part.rule, &|text| {
            formula::copied(text, self.area.first, area.first)
        });
        part
    }

    /// The rule's only key, such as `list`, and the record under it.
    pub fn kind_and_details(&self) -> Option<(&String, &Value)> {
        self.rule.as_object()?.iter().next()
    }

    /// Whether Excel stops a person from typing what the rule does not allow, or only warns them.
    pub fn stops_invalid_entry(&self) -> bool {
        self.error_alert["showAlert"] != false
            && self.error_alert["style"].as_str().is_none_or(|style| style == "Stop")
    }

    /// Such as "wholeNumber Between 1 5".
    pub fn rule_summary(&self) -> String {
        let Some((kind, details)) = self.kind_and_details() else { return String::new() };
        let details: Vec<String> = ["operator", "source", "formula", "formula1", "formula2"]
            .iter()
            .map(|key| &details[key])
            .filter(|detail| !detail.is_null() && *detail != "")
            .map(spell_text)
            .collect();
        format!("{kind} {}", details.join(" "))
    }
}

impl WorkbookObject for Validations {
    const KIND: ObjectKind = ObjectKind::Validations;
    type Stored = stored::Validation;

    fn title(&self) -> String {
        "Validation".to_owned()
    }

    /// Each cell is merged by itself, in rectangles within which no version has a border.
    fn merge_parts(&mut self, versions: &Versions<Self>) {
        let Versions { base, target, now, .. } = versions;
        if now.blocks == base.blocks {
            return;
        }
        self.blocks.clear();
        let [base, target, now] = [base, target, now].map(|state| state.regions(self.area));
        for present in &now {
            for wanted in &target {
                let Some(shared) = present.area.intersection(wanted.area) else { continue };
                for earlier in &base {
                    let Some(area) = shared.intersection(earlier.area) else { continue };
                    let chosen = versions.choose(earlier.rule, wanted.rule, present.rule);
                    self.blocks.extend(chosen.map(|rule| rule.block.part(area)));
                }
            }
        }
        join_blocks(&mut self.blocks);
    }

    fn properties(&self) -> Vec<Property> {
        let blocks =
            self.blocks.iter().map(|block| format!("{} {}", block.area, block.rule_summary()));
        vec![Property::new("Allows", list(blocks, 10))]
    }
}
