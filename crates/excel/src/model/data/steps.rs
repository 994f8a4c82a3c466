//! The steps that clean a table. None of them touches a formula.

use std::collections::{HashMap, HashSet};
use std::iter;
use std::rc::Rc;

use chrono::NaiveTime;
use deskhand_base::text::parse_value::{self, DateOrder, Parsed};
use deskhand_base::text::{clip, count};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::aggregate::{CommonestValues, commonest_values};
use super::table::{DataTable, cell_key};
use super::{Condition, Join};
use crate::model::a1::Area;
use crate::model::cell::{Cell, Content, GENERAL, MAX_TEXT_UNITS, TEXT_FORMAT, fits_in_cell};
use crate::model::dates::{DATE_FORMAT, DATE_TIME_FORMAT};
use crate::model::limits::{MAX_CELLS, require_at_most};
use crate::model::text::{capitalize, normalize, trim_spaces};

const MAX_EXAMPLES: usize = 4;
const MAX_REMOVED_ROWS_NAMED: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    op: Operation,
    /// By header or letters; all by default. For dedupe, the key.
    #[serde(default)]
    columns: Vec<String>,
    /// For replace: parts of text. For map: whole cells, ignoring case and stray spaces.
    #[serde(default)]
    pairs: Vec<Pair>,
    /// For split.
    separator: Option<String>,
    /// For split: headers of new columns, in empty cells right of the range. The split one stays.
    #[serde(default)]
    into: Vec<String>,
    /// For to_date: how to read 03/04. Without it such dates are left, and reported.
    date_order: Option<DateOrderArgument>,
    /// For to_number: "." or ",", to read 1,234.
    decimal: Option<char>,
    /// For remove_rows. Without it, empty rows go.
    #[serde(default)]
    r#where: Vec<Condition>,
    pub join: Option<Join>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Operation {
    Trim,
    Upper,
    Lower,
    Proper,
    Replace,
    Map,
    ToNumber,
    ToDate,
    ToText,
    FillDown,
    Split,
    Dedupe,
    RemoveRows,
    Join,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum DateOrderArgument {
    Dmy,
    Mdy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Pair {
    from: String,
    to: String,
}

/// What a step did. The length of its texts does not depend on the size of the table.
#[derive(Default)]
pub struct StepReport {
    pub summary: String,
    /// Examples and hints, for the model alone.
    pub details: Vec<String>,
    pub skipped: Vec<SkippedCell>,
}

/// A cell that a step was meant to change, and had to leave as it is.
pub struct SkippedCell {
    pub reason: &'static str,
    /// The row of the sheet that it was read from.
    pub row: u32,
    /// The index of its column in the table.
    pub column: usize,
}

/// What becomes of one cell.
enum CellOutcome {
    Unaffected,
    Becomes(Cell),
    Skipped(&'static str),
}

fn missing(what: &str) -> Failure {
    Failure::invalid(format!("It needs {what}."))
}

impl Step {
    /// `other` is the table that the step joins.
    pub fn run(&self, table: &mut DataTable, other: Option<&DataTable>) -> Result<StepReport> {
        use Operation::{FillDown, Map, ToDate, ToNumber, ToText};
        const RECASED: &str = "Changed the case of";

        let columns = &table.columns(&self.columns)?;
        if matches!(self.op, ToNumber | ToDate | ToText | FillDown | Map) && self.columns.is_empty()
        {
            return Err(missing("columns"));
        }
        Ok(match self.op {
            Operation::Trim => change_texts(table, columns, "Trimmed", &trim_spaces),
            Operation::Upper => change_texts(table, columns, RECASED, &str::to_uppercase),
            Operation::Lower => change_texts(table, columns, RECASED, &str::to_lowercase),
            Operation::Proper => change_texts(table, columns, RECASED, &proper_case),
            Operation::Replace => self.replace(table, columns)?,
            Operation::Map => self.map(table, columns)?,
            Operation::ToNumber => {
                change_cells(table, columns, "Made numbers of", |cell| self.parse_number(cell))
            }
            Operation::ToDate => self.parse_dates(table, columns),
            Operation::ToText => make_text(table, columns),
            Operation::FillDown => fill_down(table, columns),
            Operation::Split => self.split(table, columns)?,
            Operation::Dedupe => remove_duplicates(table, columns),
            Operation::RemoveRows => self.remove_matching_rows(table)?,
            Operation::Join => {
                let (join, other) = self.join.as_ref().zip(other).ok_or_else(|| missing("join"))?;
                StepReport { summary: join.apply(table, other)?, ..StepReport::default() }
            }
        })
    }

    fn replace(&self, table: &mut DataTable, columns: &[usize]) -> Result<StepReport> {
        /// A text of more bytes fits into no cell and is skipped, so it need not grow any further.
        const MAX_TEXT_BYTES: usize = 3 * MAX_TEXT_UNITS;
        if self.pairs.is_empty() || self.pairs.iter().any(|pair| pair.from.is_empty()) {
            return Err(missing("pairs, each with some text to find"));
        }
        let replace_pair = |text: String, pair: &Pair| {
            if text.len() > MAX_TEXT_BYTES {
                return text;
            }
            text.replacen(&pair.from, &pair.to, MAX_TEXT_BYTES / pair.to.len().max(1) + 1)
        };
        let replace_all = |text: &str| self.pairs.iter().fold(text.to_owned(), replace_pair);
        Ok(change_texts(table, columns, "Replaced text in", &replace_all))
    }

    fn map(&self, table: &mut DataTable, columns: &[usize]) -> Result<StepReport> {
        if self.pairs.is_empty() {
            return Err(missing("pairs"));
        }
        let date_system = table.date_system;
        let pairs: HashMap<String, &str> =
            self.pairs.iter().map(|pair| (normalize(&pair.from), pair.to.as_str())).collect();
        let mut report = change_cells(table, columns, "Mapped", |cell| {
            match pairs.get(&cell_key(cell, date_system)) {
                Some(text) => becomes_text(cell, text),
                None => CellOutcome::Unaffected,
            }
        });
        let texts = columns
            .iter()
            .flat_map(|&column| table.cells_in(column))
            .map(|cell| cell.value().as_str())
            .filter(|text| !text.is_empty());
        let CommonestValues { distinct, listed } = commonest_values(texts);
        report.details.push(format!("At this step there are {distinct} distinct values: {listed}"));
        Ok(report)
    }

    fn parse_number(&self, cell: &Cell) -> CellOutcome {
        use CellOutcome::{Becomes, Skipped, Unaffected};
        let Content::Text(text) = &cell.content else { return Unaffected };
        let has_plain_format = [GENERAL, TEXT_FORMAT].contains(&&*cell.format);
        match parse_value::number(text, self.decimal) {
            Parsed::Clear(number) if text.contains('%') && has_plain_format => {
                Becomes(Cell::new(Content::Number(number), "0.00%".into()))
            }
            Parsed::Clear(number) => Becomes(cell.with_content(Content::Number(number))),
            Parsed::Ambiguous => Skipped("the separator could be for thousands or decimals"),
            Parsed::Code => Skipped("a number would lose zeros, digits or a plus"),
            Parsed::Unreadable => Skipped("not a number"),
        }
    }

    fn parse_dates(&self, table: &mut DataTable, columns: &[usize]) -> StepReport {
        let date_system = table.date_system;
        let given_order = self.date_order.map(|order| match order {
            DateOrderArgument::Dmy => DateOrder::Dmy,
            DateOrderArgument::Mdy => DateOrder::Mdy,
        });
        let date_format = Rc::from(DATE_FORMAT);
        let date_time_format = Rc::from(DATE_TIME_FORMAT);
        let mut day_first = 0;
        let mut month_first = 0;
        let mut report = change_cells(table, columns, "Made dates of", |cell| {
            let Content::Text(text) = &cell.content else { return CellOutcome::Unaffected };
            let (moment, only_order) = match parse_value::date(text, given_order) {
                Parsed::Clear(date) => date,
                Parsed::Ambiguous => {
                    return CellOutcome::Skipped("the day or the month could come first");
                }
                _ => return CellOutcome::Skipped("not a date"),
            };
            match only_order {
                Some(DateOrder::Dmy) => day_first += 1,
                Some(DateOrder::Mdy) => month_first += 1,
                None => {}
            }
            let has_time = moment.time() != NaiveTime::MIN;
            let format = if has_time { &date_time_format } else { &date_format };
            match date_system.serial(moment) {
                Some(serial) => CellOutcome::Becomes(cell.with_date(serial, format)),
                None => CellOutcome::Skipped("too early for Excel"),
            }
        });
        if !report.skipped.is_empty() && given_order.is_none() {
            report.details.push(format!(
                "Of the others, {day_first} had to be day first and {month_first} month first."
            ));
        }
        report
    }

    /// The column itself stays, and the last new one gets all that is left over.
    fn split(&self, table: &mut DataTable, columns: &[usize]) -> Result<StepReport> {
        let separator = self.separator.as_deref().unwrap_or_default();
        let added = self.into.len();
        if self.columns.len() != 1 || separator.is_empty() || added == 0 {
            return Err(missing("one column, a separator and into"));
        }
        let column = columns[0];
        let width = (table.width() + added) as u32;
        require_at_most(Area::sized(table.body.first, table.body.height(), width), MAX_CELLS)?;

        let new_cell = |text: &str| Cell::unformatted(Content::text(text.trim()));
        for row in &mut table.rows {
            let text = row.cells[column].plain(table.date_system);
            let parts = text.trim().splitn(added, separator).chain(iter::repeat("")).take(added);
            row.cells.reserve_exact(added);
            row.cells.extend(parts.map(new_cell));
        }
        table.header.extend(self.into.iter().map(|name| new_cell(name)));
        let summary = format!("Split {} into {}.", table.name(column), count(added, "new column"));
        Ok(StepReport { summary, ..StepReport::default() })
    }

    fn remove_matching_rows(&self, table: &mut DataTable) -> Result<StepReport> {
        let meets_conditions = Condition::all(&self.r#where, table)?;
        let is_removed = table
            .rows
            .iter()
            .map(|row| if self.r#where.is_empty() { row.is_empty() } else { meets_conditions(row) })
            .collect();
        Ok(remove_rows(table, is_removed, "row"))
    }
}

fn becomes_text(cell: &Cell, text: &str) -> CellOutcome {
    if fits_in_cell(text) {
        CellOutcome::Becomes(cell.with_content(Content::text(text)))
    } else {
        CellOutcome::Skipped("the text would be too long for a cell")
    }
}

fn change_texts(
    table: &mut DataTable,
    columns: &[usize],
    verb: &str,
    change: &dyn Fn(&str) -> String,
) -> StepReport {
    change_cells(table, columns, verb, |cell| match &cell.content {
        Content::Text(text) => becomes_text(cell, &change(text)),
        _ => CellOutcome::Unaffected,
    })
}

fn change_cells(
    table: &mut DataTable,
    columns: &[usize],
    verb: &str,
    mut outcome_for: impl FnMut(&Cell) -> CellOutcome,
) -> StepReport {
    let date_system = table.date_system;
    let mut report = StepReport::default();
    let mut changed = 0;
    let mut example_patterns = HashSet::new();
    for row in &mut table.rows {
        for &column in columns {
            let cell = &mut row.cells[column];
            if cell.content.is_formula() || cell.is_spilled() {
                continue;
            }
            match outcome_for(cell) {
                CellOutcome::Becomes(new) if new != *cell => {
                    // Examples are chosen so that they differ in more than their digits.
                    if example_patterns.len() < MAX_EXAMPLES
                        && example_patterns.insert(with_zeros_for_digits(cell.value().as_str()))
                    {
                        let before = cell.literal(date_system, 40);
                        report.details.push(format!("{before} → {}", new.literal(date_system, 40)));
                    }
                    *cell = new;
                    changed += 1;
                }
                CellOutcome::Skipped(reason) => {
                    report.skipped.push(SkippedCell { reason, row: row.number, column });
                }
                CellOutcome::Becomes(_) | CellOutcome::Unaffected => {}
            }
        }
    }
    let scope = if columns.len() == table.width() {
        String::new()
    } else {
        let names: Vec<String> = columns.iter().map(|&column| table.name(column)).collect();
        format!(" in {}", names.join(", "))
    };
    report.summary = format!("{verb} {}{}.", count(changed, "cell"), clip(&scope, 200));
    report
}

fn with_zeros_for_digits(text: &str) -> String {
    text.chars().map(|c| if c.is_ascii_digit() { '0' } else { c }).collect()
}

fn proper_case(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’'));
    words.map(|word| capitalize(&word.to_lowercase())).collect()
}

fn make_text(table: &mut DataTable, columns: &[usize]) -> StepReport {
    let date_system = table.date_system;
    change_cells(table, columns, "Made text of", |cell| match cell.content {
        Content::Number(_) | Content::Bool(_) => {
            let text = Content::text(&cell.plain(date_system));
            CellOutcome::Becomes(Cell::new(text, TEXT_FORMAT.into()))
        }
        _ => CellOutcome::Unaffected,
    })
}

fn fill_down(table: &mut DataTable, columns: &[usize]) -> StepReport {
    let mut cells_above = vec![Cell::default(); columns.len()];
    let mut filled = 0;
    for row in table.rows.iter_mut().filter(|row| !row.is_empty()) {
        for (&column, above) in columns.iter().zip(&mut cells_above) {
            let cell = &mut row.cells[column];
            if !cell.is_empty() {
                *above = cell.to_constant();
            } else if !above.is_empty() {
                *cell = above.clone();
                filled += 1;
            }
        }
    }
    let summary = format!("Filled {} from above.", count(filled, "empty cell"));
    StepReport { summary, ..StepReport::default() }
}

fn remove_duplicates(table: &mut DataTable, key_columns: &[usize]) -> StepReport {
    let mut seen = HashSet::new();
    let is_duplicate = table
        .rows
        .iter()
        .map(|row| row.has_value_in(key_columns) && !seen.insert(table.row_key(row, key_columns)))
        .collect();
    remove_rows(table, is_duplicate, "duplicate row")
}

/// `is_removed` has one entry for each row.
fn remove_rows(table: &mut DataTable, is_removed: Vec<bool>, noun: &str) -> StepReport {
    let rows_before = table.rows.len();
    let mut is_removed = is_removed.into_iter();
    let mut first_removed = Vec::new();
    table.rows.retain(|row| {
        let stays = is_removed.next() != Some(true);
        if !stays && first_removed.len() < MAX_REMOVED_ROWS_NAMED {
            first_removed.push(row.number.to_string());
        }
        stays
    });
    let kept = table.rows.len();
    let summary = format!("Removed {}, and kept {kept}.", count(rows_before - kept, noun));
    let mut report = StepReport { summary, ..StepReport::default() };
    if !first_removed.is_empty() {
        report.details.push(format!("The first removed were rows {}.", first_removed.join(", ")));
    }
    report
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::data::{Row, sample};

    /// `summary` ends in " left" for each cell that is skipped.
    fn check(rows: &str, step: Value, expected: &str, summary: &str) {
        let mut table = sample(&format!("a|b\n{rows}"));
        let report = serde_json::from_value::<Step>(step).unwrap().run(&mut table, None).unwrap();
        let line = |row: &Row| {
            Vec::from_iter(row.cells.iter().map(|cell| cell.label(table.date_system))).join("|")
        };
        assert_eq!(Vec::from_iter(table.rows.iter().map(line)).join("\n"), expected);
        assert_eq!(report.summary + &" left".repeat(report.skipped.len()), summary);
    }

    #[test]
    fn text_stays_text_and_formulas_stay_as_they_are() {
        check(
            "' 007\u{A0}|= \" x \"\n' =1+1|a  b",
            json!({"op": "trim"}),
            "“007”|= \" x \"\n“=1+1”|a b",
            "Trimmed 3 cells.",
        );
        check(
            "x1|=x1",
            json!({"op": "replace", "pairs": [{"from": "x", "to": "="}]}),
            "“=1”|=x1",
            "Replaced text in 1 cell.",
        );
        check(
            "o'NEIL-lee|1",
            json!({"op": "proper"}),
            "O'neil-Lee|1",
            "Changed the case of 1 cell.",
        );
        check(
            " u.k.|1\nUKR|2",
            json!({"op": "map", "columns": ["a"], "pairs": [{"from": "U.K.", "to": "UK"}]}),
            "UK|1\nUKR|2",
            "Mapped 1 cell in a.",
        );
    }

    #[test]
    fn a_replacement_that_outgrows_a_cell_is_left() {
        let row = format!("{}|1", "x".repeat(30_000));
        let step = json!({"op": "replace", "pairs": [{"from": "x", "to": "y".repeat(30_000)}]});
        check(&row, step, &row, "Replaced text in 0 cells. left");
    }

    #[test]
    fn what_is_doubtful_is_left_and_counted() {
        check(
            "'1.234,56|'00123\n'1,234|5%",
            json!({"op": "to_number", "columns": ["a", "b"]}),
            "1234.56|“00123”\n“1,234”|0.05",
            "Made numbers of 2 cells. left left",
        );
        check(
            "25/04/2025|1\n03/04/2025|2",
            json!({"op": "to_date", "columns": ["a"]}),
            "2025-04-25|1\n“03/04/2025”|2",
            "Made dates of 1 cell in a. left",
        );
    }

    #[test]
    fn rows_and_columns_come_and_go() {
        check(
            "x|1\n|\nX |1\n|\nx|2",
            json!({"op": "dedupe"}),
            "x|1\n|\n|\nx|2",
            "Removed 1 duplicate row, and kept 4.",
        );
        check(
            "x|1\n|\ny|9",
            json!({"op": "remove_rows", "where": [{"column": "b", "op": "<", "value": 5}]}),
            "|\ny|9",
            "Removed 1 row, and kept 2.",
        );
        check(
            "x|1\n|2\n|",
            json!({"op": "fill_down", "columns": ["a"]}),
            "x|1\nx|2\n|",
            "Filled 1 empty cell from above.",
        );
        check(
            "p, 01, q|1",
            json!({"op": "split", "columns": ["a"], "separator": ",", "into": ["c", "d"]}),
            "“p, 01, q”|1|p|“01, q”",
            "Split a into 2 new columns.",
        );
    }
}
