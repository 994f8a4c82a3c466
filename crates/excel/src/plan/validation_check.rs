//! Checking new contents against validation rules. Excel lets an add-in write what a rule would
//! stop a person from typing.

use std::collections::HashSet;

use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use serde_json::Value;

use super::Draft;
use crate::edit::objects::ValidationBlock;
use crate::edit::{CellContents, Delta, Patch};
use crate::model::a1::Address;
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::limits::MAX_PIECE_CELLS;
use crate::read::cells::{self, Detail};
use crate::read::{Book, Sheet, SheetRange};

/// The key of a `DataValidationRule`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum RuleKind {
    List,
    Custom,
    TextLength,
    WholeNumber,
    /// A decimal number, a date or a time.
    #[serde(other)]
    Number,
}

/// Excel's `DataValidationOperator`.
#[derive(Clone, Copy, Deserialize)]
enum Operator {
    Between,
    NotBetween,
    EqualTo,
    NotEqualTo,
    GreaterThan,
    GreaterThanOrEqualTo,
    LessThan,
    LessThanOrEqualTo,
}

/// The choices of a dropdown, which can have thousands.
struct Choices {
    listed: Vec<String>,
    lower_case: HashSet<String>,
    /// The bits of those that are plain numbers.
    numbers: HashSet<u64>,
    /// Whether any choice may be a number or a date in a spelling that only Excel can read.
    has_unknown_numbers: bool,
}

/// Refuses what a rule stops, and warns of what it only objects to. The answer is whether some
/// cells can be judged only by Excel, once they are written.
pub async fn check(
    sheet: &Sheet,
    blocks: &[ValidationBlock],
    patch: &Patch<CellContents>,
    draft: &mut Draft<'_>,
) -> Result<bool> {
    if blocks.is_empty() {
        return Ok(false);
    }
    let date_system = draft.book.date_system;
    let mut rules = Vec::new();
    for block in blocks {
        rules.push((block, read_choices(draft.book, sheet, block).await.map(Choices::new)));
    }
    let mut needs_excel = false;
    for Delta { at, before, after } in patch.changes() {
        if after.content == Content::Empty || after.content == before.content {
            continue;
        }
        let Some((block, choices)) = rules.iter().find(|(block, _)| block.area.contains(at)) else {
            continue;
        };
        match allows(block, choices.as_ref(), &after, date_system) {
            Some(true) => {}
            None => needs_excel = true,
            Some(false) if !block.stops_invalid_entry() => {
                let area = block.area;
                draft.warn_once(format!("This goes against the validation rule of {area}."));
            }
            Some(false) => {
                let value = after.literal(date_system, 80);
                let message = format!("The validation rule of {at} does not allow {value}.");
                return Err(Failure::invalid(message).advise(advice(block, choices.as_ref())));
            }
        }
    }
    if needs_excel {
        draft.warn_once(
            "Some of these cells have a validation rule, which can be checked only after writing.",
        );
    }
    Ok(needs_excel)
}

fn advice(block: &ValidationBlock, choices: Option<&Choices>) -> String {
    let allowed = match choices {
        Some(choices) => format!("one of {}", choices.listed.join(", ")),
        None => block.rule_summary(),
    };
    format!("It allows: {}. Only the user decides to change a rule.", clip(&allowed, 1_000))
}

/// The choices of a dropdown, or `None` for another rule and for choices that cannot be read.
async fn read_choices(book: &Book, sheet: &Sheet, block: &ValidationBlock) -> Option<Vec<String>> {
    let source = block.rule["list"]["source"].as_str()?;
    if !source.starts_with('=') {
        return Some(source.split(',').map(|choice| choice.trim().to_owned()).collect());
    }
    let SheetRange { sheet, area } = match Address::parse(source) {
        // Without dollar signs, each cell has a list of its own.
        Some(_) if !source.contains('$') => return None,
        Some(Address { sheet: None, area }) => SheetRange { sheet, area },
        _ => book.locate(source).await.ok()?,
    };
    let filled = sheet.filled_part(area).await.ok()??;
    if filled.cell_count() > u64::from(MAX_PIECE_CELLS) {
        return None;
    }
    let cells = cells::grid(sheet, filled, Detail::Values).await.ok()?.cells;
    let choices = cells.iter().filter(|cell| !cell.is_empty());
    Some(choices.map(|cell| cell.plain(book.date_system)).collect())
}

impl Choices {
    fn new(listed: Vec<String>) -> Self {
        let numbers = listed.iter().filter_map(|choice| choice.parse().ok()).map(f64::to_bits);
        let is_unknown_number =
            |choice: &String| choice.contains(char::is_numeric) && choice.parse::<f64>().is_err();
        Self {
            lower_case: listed.iter().map(|choice| choice.to_lowercase()).collect(),
            numbers: numbers.collect(),
            has_unknown_numbers: listed.iter().any(is_unknown_number),
            listed,
        }
    }

    fn allow(&self, cell: &Cell, date_system: DateSystem) -> Option<bool> {
        let number = cell.content.number();
        let is_listed = self.lower_case.contains(&cell.plain(date_system).to_lowercase())
            || number.is_some_and(|number| self.numbers.contains(&number.to_bits()));
        if !is_listed && number.is_some() && self.has_unknown_numbers {
            return None;
        }
        Some(is_listed)
    }
}

/// Whether the rule allows the cell, or `None` where that takes a calculation.
fn allows(
    block: &ValidationBlock,
    choices: Option<&Choices>,
    cell: &Cell,
    date_system: DateSystem,
) -> Option<bool> {
    if cell.content.is_formula() {
        return None;
    }
    let (kind, details) = block.kind_and_details()?;
    let kind = RuleKind::deserialize(StrDeserializer::<Error>::new(kind)).ok()?;
    let number = match (kind, cell.content.number()) {
        (RuleKind::List, _) => return choices?.allow(cell, date_system),
        (RuleKind::Custom, _) => return None,
        (RuleKind::TextLength, _) => cell.plain(date_system).encode_utf16().count() as f64,
        (RuleKind::WholeNumber, Some(number)) if number.fract() != 0.0 => return Some(false),
        (_, Some(number)) => number,
        (_, None) => return Some(false),
    };
    let bound = constant(&details["formula1"], date_system)?;
    let upper_bound = || constant(&details["formula2"], date_system);
    Some(match Operator::deserialize(&details["operator"]).ok()? {
        Operator::Between => (bound..=upper_bound()?).contains(&number),
        Operator::NotBetween => !(bound..=upper_bound()?).contains(&number),
        Operator::EqualTo => number == bound,
        Operator::NotEqualTo => number != bound,
        Operator::GreaterThan => number > bound,
        Operator::GreaterThanOrEqualTo => number >= bound,
        Operator::LessThan => number < bound,
        Operator::LessThanOrEqualTo => number <= bound,
    })
}

/// The number that a rule's bound is, unless it is a real formula.
fn constant(bound: &Value, date_system: DateSystem) -> Option<f64> {
    let Value::String(text) = bound else { return bound.as_f64() };
    // An ISO date may go on with fractions of a second and a time zone.
    let to_the_second = text.get(.."0000-00-00T00:00:00".len()).unwrap_or(text);
    text.trim_start_matches('=').parse().ok().or_else(|| date_system.serial_of_iso(to_the_second))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::a1::Area;

    #[test]
    fn a_rule_is_judged_where_no_calculation_is_needed() {
        let between =
            json!({"wholeNumber": {"operator": "Between", "formula1": "1", "formula2": 5}});
        let list = json!({"list": {}});
        let date = json!({"date": {"operator": "LessThan", "formula1": "2000-01-02"}});
        let length = json!({"textLength": {"operator": "LessThan", "formula1": "=$B$1"}});
        let choices = Choices::new(vec!["Open".to_owned(), "2".to_owned()]);
        for (rule, content, expected) in [
            (&between, Content::Number(5.0), Some(true)),
            (&between, Content::Number(2.5), Some(false)),
            (&between, Content::text("3"), Some(false)),
            (&between, Content::Formula("=9".into()), None),
            (&list, Content::text("open"), Some(true)),
            (&list, Content::Number(3.0), Some(false)),
            (&date, Content::Number(36_526.0), Some(true)),
            (&length, Content::text("abc"), None),
        ] {
            let block = ValidationBlock {
                area: Area::ALL,
                rule: rule.clone(),
                error_alert: Value::Null,
                prompt: Value::Null,
                ignores_blanks: true,
            };
            let cell = Cell::general(content);
            let verdict = allows(&block, Some(&choices), &cell, DateSystem::default());
            assert_eq!(verdict, expected, "{rule} {cell:?}");
        }
    }
}
