//! Reading the data validation in an area.

use std::mem;

use deskhand_base::{Failure, Result};
use deskhand_office::Class;

use super::{ObjectLocation, ReadObject};
use crate::bindings::{DataValidation, DataValidationType};
use crate::edit::objects::{ValidationBlock, Validations};
use crate::edit::office_record::settable;
use crate::model::a1::{Area, Position};
use crate::model::sorting::sort_by_key;
use crate::read::Sheet;

const MAX_ASKED_RANGES: usize = 5_000;

/// Excel tells a rule only where a whole range shares it, so a mixed range is halved until each
/// part has one rule or none. Its columns are halved first, because rules mostly run down them.
pub async fn find_validations(sheet: &Sheet, area: Area) -> Result<Vec<ValidationBlock>> {
    let load = |part: &Area| {
        sheet.range(*part).data_validation().load((
            DataValidation::TYPE,
            DataValidation::RULE,
            DataValidation::ERROR_ALERT,
            DataValidation::PROMPT,
            DataValidation::IGNORE_BLANKS,
        ))
    };
    let mut pending = vec![area];
    let mut blocks = Vec::new();
    let mut asked = 0;
    while !pending.is_empty() {
        let parts = mem::take(&mut pending);
        asked += parts.len();
        if asked > MAX_ASKED_RANGES {
            let message = format!("{area} has too many different validation rules.");
            return Err(Failure::invalid(message).advise("Work on it in parts."));
        }
        let loaded = sheet.ask(|| Vec::from_iter(parts.iter().map(load))).await?;
        for (part, (kind, rule, alert, prompt, ignores_blanks)) in parts.into_iter().zip(loaded) {
            match kind {
                DataValidationType::None => {}
                DataValidationType::Inconsistent | DataValidationType::MixedCriteria => {
                    pending.extend(part.column_halves().or(part.halves()).into_iter().flatten());
                }
                _ => blocks.push(ValidationBlock {
                    area: part,
                    rule: settable(rule.unwrap_or_default()),
                    error_alert: settable(alert.unwrap_or_default()),
                    prompt: settable(prompt.unwrap_or_default()),
                    ignores_blanks: ignores_blanks != Some(false),
                }),
            }
        }
    }
    sort_by_key(&mut blocks, |block| (block.area.first.column, block.area.first.row));
    blocks.dedup_by(|next, block| extend_down(block, next));
    Ok(blocks)
}

/// Extends `block` over `next` if that lies right under it and has the same rule.
fn extend_down(block: &mut ValidationBlock, next: &ValidationBlock) -> bool {
    let under = Position { row: block.area.last.row + 1, ..block.area.first };
    let continues = next.area.first == under
        && next.area.width() == block.area.width()
        && next.rule == block.rule
        && next.error_alert == block.error_alert
        && next.prompt == block.prompt;
    if continues {
        block.area.last = next.area.last;
    }
    continues
}

impl ReadObject for Validations {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let &[Self { area, .. }, ..] = known else { return Ok(None) };
        Ok(Some(Self { area, blocks: find_validations(&location.sheet(), area).await? }))
    }
}
