//! What each column of a table holds, and what looks untidy in it.

use std::collections::HashSet;

use deskhand_base::text::count;
use deskhand_base::text::parse_value::{self, Parsed};

use crate::model::cell::{Cell, Content, digits};
use crate::model::data::{DataTable, commonest_values, compare_cells, rounded};
use crate::model::dates::DateSystem;
use crate::model::text::trim_spaces;

/// The number of rows that repeat an earlier one.
pub fn duplicate_rows(table: &DataTable) -> usize {
    let columns = Vec::from_iter(0..table.width());
    let distinct: HashSet<String> =
        table.rows.iter().map(|row| table.row_key(row, &columns)).collect();
    table.rows.len() - distinct.len()
}

/// Such as `C “Net”: 3 numbers from 1 to 5; sum 9; 1 empty`.
pub fn column_line(table: &DataTable, column: usize) -> String {
    let date_system = table.date_system;
    let mut numbers = Vec::new();
    let mut dates = Vec::new();
    let mut texts = Vec::new();
    for cell in table.cells_in(column) {
        match cell.value() {
            Content::Number(_) if cell.date(date_system).is_some() => dates.push(cell),
            Content::Number(_) => numbers.push(cell),
            Content::Text(text) => texts.push(&**text),
            _ => {}
        }
    }

    let mut facts = Vec::new();
    facts.extend(span(&numbers, "number", date_system));
    facts.extend(span(&dates, "date", date_system));
    if !numbers.is_empty() {
        let sum: f64 = numbers.iter().filter_map(|cell| cell.value().number()).sum();
        facts.push(format!("sum {}", digits(rounded(sum))));
    }
    if !texts.is_empty() {
        let values = commonest_values(texts.iter().copied());
        let all = count(texts.len(), "text");
        facts.push(format!("{all}, {} distinct: {}", values.distinct, values.listed));
    }

    let texts_that = |test: fn(&str) -> bool| texts.iter().filter(|text| test(text)).count();
    let cells_that =
        |test: fn(&Cell) -> bool| table.cells_in(column).filter(|cell| test(cell)).count();
    let is_clear_date = |text: &str| matches!(parse_value::date(text, None), Parsed::Clear(_));
    let is_ambiguous_date = |text: &str| parse_value::date(text, None) == Parsed::Ambiguous;
    for (times, what) in [
        (texts_that(|text| trim_spaces(text) != text), "with stray spaces"),
        (texts_that(parse_value::is_number), "look like numbers"),
        (texts_that(is_clear_date), "are clearly dates"),
        (texts_that(is_ambiguous_date), "more are dates that could be day or month first"),
        (cells_that(|cell| matches!(cell.value(), Content::Bool(_))), "Booleans"),
        (cells_that(|cell| cell.content.is_formula()), "formulas"),
        (cells_that(Cell::is_error), "errors"),
        (cells_that(Cell::is_empty), "empty"),
    ] {
        if times > 0 {
            facts.push(format!("{times} {what}"));
        }
    }
    format!("{} “{}”: {}", table.letters(column), table.name(column), facts.join("; "))
}

/// Such as "3 numbers from 1 to 5".
fn span(cells: &[&Cell], noun: &str, date_system: DateSystem) -> Option<String> {
    let least = cells.iter().min_by(|one, other| compare_cells(one, other))?.plain(date_system);
    let most = cells.iter().min_by(|one, other| compare_cells(other, one))?.plain(date_system);
    Some(format!("{} from {least} to {most}", count(cells.len(), noun)))
}
