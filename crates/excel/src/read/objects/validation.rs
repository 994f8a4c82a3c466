//! Reading the data validation in an area.

use std::mem;

use deskhand_base::{Failure, Result};
use deskhand_office::Class;

use super::{ObjectLocation, ReadObject};
use crate::bindings::{DataValidation, DataValidationType};
use crate::edit::objects::{ValidationBlock, Validations, join_blocks};
use crate::edit::office_record::settable;
use crate::model::a1::Area;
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
            // Excel gives null for a setting that varies between rules that are otherwise alike.
            let is_mixed = ignores_blanks.is_none()
                || matches!(
                    kind,
                    DataValidationType::Inconsistent | DataValidationType::MixedCriteria
                );
            match part.column_halves().or(part.halves()) {
                _ if kind == DataValidationType::None => {}
                Some(halves) if is_mixed => pending.extend(halves),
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
    join_blocks(&mut blocks);
    Ok(blocks)
}

impl ReadObject for Validations {
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>> {
        let &[Self { area, .. }, ..] = known else { return Ok(None) };
        Ok(Some(Self { area, blocks: find_validations(&location.sheet(), area).await? }))
    }
}
