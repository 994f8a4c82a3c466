//! Excel lets an add-in write what a validation rule would stop a person from typing, so the rules are checked here.

use std::collections::HashSet;

use deskhand_base::text::{Utf16, clip};
use deskhand_base::{Failure, Result};
use serde_json::Value;

use super::a1;
use super::book::Book;
use super::cell::{Cell, Content};
use super::dates::{self, Calendar};
use super::draft::Draft;
use super::edit::{Entries, Patch};
use super::grid::{self, Detail};
use super::sheet::Sheet;
use super::things::Block;

/// Refuses what a rule stops, and warns of what it only frowns on. Says whether some cells only Excel can judge.
pub async fn check(
    book: &Book,
    sheet: &Sheet,
    rules: &[Block],
    patch: &Patch<Entries>,
    draft: &mut Draft,
) -> Result<bool> {
    let mut choices = Vec::new();
    for block in rules {
        choices.push(choices_of(book, sheet, block).await.map(Choices::new));
    }
    let mut is_in_doubt = false;
    let entered = patch.changes().take_while(|_| !rules.is_empty());
    for delta in entered
        .filter(|it| it.after.content != Content::Empty && it.after.content != it.before.content)
    {
        let Some((block, choices)) =
            rules.iter().zip(&choices).find(|it| it.0.area.contains(delta.at))
        else {
            continue;
        };
        match allows(block, choices.as_ref(), &delta.after, book.calendar) {
            Some(true) => {}
            None => is_in_doubt = true,
            Some(false)
                if block.alert["showAlert"] == false
                    || block.alert["style"].as_str().is_some_and(|it| it != "Stop") =>
            {
                draft.warn(
                    true,
                    format!("This goes against the validation rule of {}.", block.area),
                );
            }
            Some(false) => {
                let allowed = choices.as_ref().map_or_else(
                    || block.told(),
                    |choices| format!("one of {}", choices.listed.join(", ")),
                );
                return Err(Failure::invalid(format!(
                    "The validation rule of {} does not allow {}.",
                    delta.at,
                    delta.after.literal(book.calendar, 80)
                ))
                .advise(format!(
                    "It allows: {}. Only the user decides to change a rule.",
                    clip(&allowed, 1_000)
                )));
            }
        }
    }
    draft.warn(
        is_in_doubt,
        "Some of these cells have a validation rule, which can be checked only after writing.",
    );
    Ok(is_in_doubt)
}

/// Of a dropdown, which can have thousands.
struct Choices {
    listed: Vec<String>,
    lower_case: HashSet<String>,
    numbers: HashSet<u64>,
    /// A list can spell a number or a date in any way that Excel reads.
    are_plain: bool,
}

impl Choices {
    fn new(listed: Vec<String>) -> Self {
        Self {
            lower_case: listed.iter().map(|choice| choice.to_lowercase()).collect(),
            numbers: listed
                .iter()
                .filter_map(|choice| choice.parse().ok())
                .map(f64::to_bits)
                .collect(),
            are_plain: listed
                .iter()
                .all(|it| it.parse::<f64>().is_ok() || !it.contains(char::is_numeric)),
            listed,
        }
    }
}

async fn choices_of(book: &Book, sheet: &Sheet, block: &Block) -> Option<Vec<String>> {
    let source = block.rule["list"]["source"].as_str()?;
    if !source.starts_with('=') {
        return Some(source.split(',').map(|choice| choice.trim().to_owned()).collect());
    }
    let (sheet, area) = match a1::split(source) {
        // Without dollar signs, each cell has a list of its own.
        Some(_) if !source.contains('$') => return None,
        Some((None, area)) => (sheet, area),
        _ => book.locate(source).await.ok()?,
    };
    let area =
        sheet.filled(area).await.ok()?.filter(|area| area.cells() <= u64::from(grid::PIECE))?;
    let cells = grid::read(sheet, area, Detail::Values).await.ok()?.cells;
    Some(
        cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .map(|cell| cell.plain(book.calendar))
            .collect(),
    )
}

/// `None` where that takes a calculation.
fn allows(
    block: &Block,
    choices: Option<&Choices>,
    cell: &Cell,
    calendar: Calendar,
) -> Option<bool> {
    let (kind, rule) = block.parts().filter(|_| cell.content.formula().is_none())?;
    let number = match (kind.as_str(), cell.content.number()) {
        ("list", number) => {
            let Choices { lower_case, numbers, are_plain, .. } = choices?;
            let is_listed = lower_case.contains(&cell.plain(calendar).to_lowercase())
                || number.is_some_and(|number| numbers.contains(&number.to_bits()));
            return (is_listed || number.is_none() || *are_plain).then_some(is_listed);
        }
        ("custom", _) => return None,
        ("textLength", _) => Utf16::len(&cell.plain(calendar)).0 as f64,
        ("wholeNumber", Some(number)) if number.fract() != 0.0 => return Some(false),
        (_, Some(number)) => number,
        (_, None) => return Some(false),
    };
    let bound = |key: &str| match &rule[key] {
        Value::String(text) => text
            .trim_start_matches('=')
            .parse()
            .ok()
            .or_else(|| calendar.serial(dates::parse(text.get(..19).unwrap_or(text))?.0)),
        other => other.as_f64(),
    };
    let low = bound("formula1")?;
    Some(match rule["operator"].as_str()? {
        "Between" => (low..=bound("formula2")?).contains(&number),
        "NotBetween" => !(low..=bound("formula2")?).contains(&number),
        "EqualTo" => number == low,
        "NotEqualTo" => number != low,
        "GreaterThan" => number > low,
        "GreaterThanOrEqualTo" => number >= low,
        "LessThan" => number < low,
        "LessThanOrEqualTo" => number <= low,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_rule_is_judged_where_no_calculation_is_needed() {
        let between =
            json!({"wholeNumber": {"operator": "Between", "formula1": "1", "formula2": 5}});
        let choices = Choices::new(vec!["Open".to_owned(), "2".to_owned()]);
        for (rule, content, expected) in [
            (&between, Content::Number(5.0), Some(true)),
            (&between, Content::Number(2.5), Some(false)),
            (&between, Content::text("3"), Some(false)),
            (&between, Content::Formula("=9".into()), None),
            (&json!({"list": {}}), Content::text("open"), Some(true)),
            (&json!({"list": {}}), Content::Number(3.0), Some(false)),
            (
                &json!({"date": {"operator": "LessThan", "formula1": "2000-01-02"}}),
                Content::Number(36_526.0),
                Some(true),
            ),
            (
                &json!({"textLength": {"operator": "LessThan", "formula1": "=$B$1"}}),
                Content::text("abc"),
                None,
            ),
        ] {
            let block = Block {
                area: a1::Area::ALL,
                rule: rule.clone(),
                alert: Value::Null,
                prompt: Value::Null,
                ignores_blanks: true,
            };
            let cell = Cell::new(content, "General".into());
            assert_eq!(
                allows(&block, Some(&choices), &cell, Calendar::default()),
                expected,
                "{rule} {cell:?}"
            );
        }
    }
}
