//! The steps that clean a table. None of them touches a formula.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use chrono::NaiveTime;
use deskhand_base::text::parse_value::{self, DateOrder, Parsed};
use deskhand_base::text::{Utf16, clip, count};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::Condition;
use super::frame::{Frame, fold, key, squeeze};
use super::{Join, profile};
use crate::cell::{Cell, Content, GENERAL, LONGEST_TEXT, TEXT_FORMAT};

const EXAMPLES: usize = 4;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Step {
    op: Op,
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
    date_order: Option<Order>,
    /// For to_number: "." or ",", to read 1,234.
    decimal: Option<char>,
    /// For remove_rows. Without it, empty rows go.
    #[serde(default)]
    r#where: Vec<Condition>,
    pub join: Option<Join>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Op {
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
enum Order {
    Dmy,
    Mdy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Pair {
    from: String,
    to: String,
}

/// What a step did. Its size does not depend on the table's.
#[derive(Default)]
pub struct Tally {
    pub summary: String,
    /// For the model alone.
    pub details: Vec<String>,
    /// Cells that were left as they are: why, the row that each was read from, and its column.
    pub left: Vec<(&'static str, u32, usize)>,
}

/// What becomes of one cell.
enum Fate {
    Stays,
    Becomes(Cell),
    IsLeft(&'static str),
}

impl Step {
    /// `other` is the table that it joins.
    pub fn run(&self, frame: &mut Frame, other: Option<&Frame>) -> Result<Tally> {
        let (columns, calendar) = (frame.columns(&self.columns)?, frame.calendar);
        let need = |has: bool, what: &str| {
            if has { Ok(()) } else { Err(Failure::invalid(format!("It needs {what}."))) }
        };
        let texts = |frame: &mut Frame, verb, change: &dyn Fn(&str) -> Option<String>| {
            each_cell(frame, &columns, verb, |cell| match &cell.content {
                Content::Text(text) => {
                    change(text).map_or(Fate::Stays, |text| becomes_text(cell, &text))
                }
                _ => Fate::Stays,
            })
        };
        if matches!(self.op, Op::ToNumber | Op::ToDate | Op::ToText | Op::FillDown | Op::Map) {
            need(!self.columns.is_empty(), "columns")?;
        }
        Ok(match self.op {
            Op::Trim => texts(frame, "Trimmed", &|text| Some(squeeze(text))),
            Op::Upper => texts(frame, "Changed the case of", &|text| Some(text.to_uppercase())),
            Op::Lower => texts(frame, "Changed the case of", &|text| Some(text.to_lowercase())),
            Op::Proper => texts(frame, "Changed the case of", &|text| Some(proper(text))),
            Op::Replace => {
                need(
                    !self.pairs.is_empty() && self.pairs.iter().all(|pair| !pair.from.is_empty()),
                    "pairs, each with some text to find",
                )?;
                // Text that has outgrown a cell is left, so it need not grow further.
                let replace = |text: String, pair: &Pair| {
                    let room = 3 * LONGEST_TEXT.0;
                    let most = room / pair.to.len().max(1) + 1;
                    if text.len() > room { text } else { text.replacen(&pair.from, &pair.to, most) }
                };
                texts(frame, "Replaced text in", &|text| {
                    Some(self.pairs.iter().fold(text.to_owned(), replace))
                })
            }
            Op::Map => {
                need(!self.pairs.is_empty(), "pairs")?;
                let pairs: HashMap<String, &str> =
                    self.pairs.iter().map(|pair| (fold(&pair.from), pair.to.as_str())).collect();
                let mut tally = each_cell(frame, &columns, "Mapped", |cell| {
                    pairs.get(&key(cell, calendar)).map_or(Fate::Stays, |to| becomes_text(cell, to))
                });
                let now = frame.rows.iter().flat_map(|row| {
                    columns.iter().map(|&column| row.cells[column].value().words())
                });
                let (distinct, values) = profile::commonest(now.filter(|text| !text.is_empty()));
                tally
                    .details
                    .push(format!("At this step there are {distinct} distinct values: {values}"));
                tally
            }
            Op::ToNumber => {
                each_cell(frame, &columns, "Made numbers of", |cell| self.to_number(cell))
            }
            Op::ToDate => self.to_dates(frame, &columns),
            Op::ToText => each_cell(frame, &columns, "Made text of", |cell| match cell.content {
                Content::Number(_) | Content::Bool(_) => Fate::Becomes(Cell::new(
                    Content::text(&cell.plain(calendar)),
                    TEXT_FORMAT.into(),
                )),
                _ => Fate::Stays,
            }),
            Op::FillDown => fill_down(frame, &columns),
            Op::Split => {
                let separator = self.separator.as_deref().unwrap_or_default();
                need(
                    self.columns.len() == 1 && !separator.is_empty() && !self.into.is_empty(),
                    "one column, a separator and into",
                )?;
                split(frame, columns[0], separator, &self.into)?
            }
            Op::Dedupe => {
                let mut seen = HashSet::new();
                let repeats = frame.rows.iter().map(|row| {
                    columns.iter().any(|&it| !row.cells[it].is_empty())
                        && !seen.insert(frame.key(row, &columns))
                });
                remove(repeats.collect(), frame, "duplicate row")
            }
            Op::RemoveRows => {
                let meets = Condition::all(&self.r#where, frame)?;
                remove(
                    frame
                        .rows
                        .iter()
                        .map(
                            |row| if self.r#where.is_empty() { row.is_empty() } else { meets(row) },
                        )
                        .collect(),
                    frame,
                    "row",
                )
            }
            Op::Join => match self.join.as_ref().zip(other) {
                Some((join, other)) => {
                    Tally { summary: join.apply(frame, other)?, ..Tally::default() }
                }
                None => return Err(Failure::invalid("It needs join.")),
            },
        })
    }

    fn to_number(&self, cell: &Cell) -> Fate {
        let Content::Text(text) = &cell.content else { return Fate::Stays };
        match parse_value::number(text, self.decimal) {
            Parsed::Clear(number)
                if text.contains('%') && [GENERAL, TEXT_FORMAT].contains(&&*cell.format) =>
            {
                Fate::Becomes(Cell::new(Content::Number(number), "0.00%".into()))
            }
            Parsed::Clear(number) => Fate::Becomes(cell.holding(Content::Number(number))),
            Parsed::Ambiguous => Fate::IsLeft("the separator could be for thousands or decimals"),
            Parsed::Code => Fate::IsLeft("a number would lose zeros, digits or a plus"),
            Parsed::Unreadable => Fate::IsLeft("not a number"),
        }
    }

    fn to_dates(&self, frame: &mut Frame, columns: &[usize]) -> Tally {
        let (calendar, mut orders) = (frame.calendar, [0, 0]);
        let [day, moment] = ["yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"].map(Rc::from);
        let mut tally = each_cell(frame, columns, "Made dates of", |cell| {
            let Content::Text(text) = &cell.content else { return Fate::Stays };
            match parse_value::date(
                text,
                self.date_order.map(|order| [DateOrder::Dmy, DateOrder::Mdy][order as usize]),
            ) {
                Parsed::Clear((date, order)) => {
                    order.inspect(|&order| orders[order as usize] += 1);
                    let format = if date.time() == NaiveTime::MIN { &day } else { &moment };
                    calendar.serial(date).map_or(Fate::IsLeft("too early for Excel"), |serial| {
                        Fate::Becomes(cell.dated(serial, format))
                    })
                }
                Parsed::Ambiguous => Fate::IsLeft("the day or the month could come first"),
                _ => Fate::IsLeft("not a date"),
            }
        });
        if !tally.left.is_empty() && self.date_order.is_none() {
            tally.details.push(format!(
                "Of the others, {} had to be day first and {} month first.",
                orders[0], orders[1]
            ));
        }
        tally
    }
}

fn becomes_text(cell: &Cell, text: &str) -> Fate {
    if Utf16::len(text) > LONGEST_TEXT {
        Fate::IsLeft("the text would be too long for a cell")
    } else {
        Fate::Becomes(cell.holding(Content::text(text)))
    }
}

fn each_cell(
    frame: &mut Frame,
    columns: &[usize],
    verb: &str,
    mut fate: impl FnMut(&Cell) -> Fate,
) -> Tally {
    let (mut tally, mut changed, calendar) = (Tally::default(), 0, frame.calendar);
    // Examples that differ in more than their digits.
    let mut shapes = HashSet::new();
    for row in &mut frame.rows {
        for &column in columns {
            let cell = &mut row.cells[column];
            match if cell.content.formula().is_some() || cell.is_spilled() {
                Fate::Stays
            } else {
                fate(cell)
            } {
                Fate::Becomes(new) if new != *cell => {
                    let shape = |c: char| if c.is_ascii_digit() { '0' } else { c };
                    if shapes.len() < EXAMPLES
                        && shapes.insert(String::from_iter(cell.value().words().chars().map(shape)))
                    {
                        tally.details.push(format!(
                            "{} → {}",
                            cell.literal(calendar, 40),
                            new.literal(calendar, 40)
                        ));
                    }
                    (*cell, changed) = (new, changed + 1);
                }
                Fate::IsLeft(why) => tally.left.push((why, row.number, column)),
                _ => {}
            }
        }
    }
    let names = if columns.len() == frame.header.len() {
        String::new()
    } else {
        format!(" in {}", Vec::from_iter(columns.iter().map(|&it| frame.name(it))).join(", "))
    };
    Tally { summary: format!("{verb} {}{}.", count(changed, "cell"), clip(&names, 200)), ..tally }
}

fn proper(text: &str) -> String {
    let words = text.split_inclusive(|c: char| !c.is_alphanumeric() && !matches!(c, '\'' | '’'));
    words.map(|word| crate::edit::capital(word.to_lowercase())).collect()
}

fn fill_down(frame: &mut Frame, columns: &[usize]) -> Tally {
    let (mut above, mut filled) = (vec![Cell::default(); columns.len()], 0);
    for row in frame.rows.iter_mut().filter(|row| !row.is_empty()) {
        for (&column, above) in columns.iter().zip(&mut above) {
            let cell = &mut row.cells[column];
            if !cell.is_empty() {
                *above = Cell::new(cell.value().clone(), cell.format.clone());
            } else if !above.is_empty() {
                (*cell, filled) = (above.clone(), filled + 1);
            }
        }
    }
    Tally {
        summary: format!("Filled {} from above.", count(filled, "empty cell")),
        ..Tally::default()
    }
}

/// The column itself stays, and the last new one gets all that is left over.
fn split(frame: &mut Frame, column: usize, separator: &str, into: &[String]) -> Result<Tally> {
    let grown = crate::a1::Area::sized(
        frame.body.first,
        frame.body.height(),
        (frame.header.len() + into.len()) as u32,
    );
    crate::grid::refuse_too_many(grown, crate::grid::MOST_CELLS)?;
    let cell = |text: &str| Cell::default().holding(Content::text(text.trim()));
    for row in &mut frame.rows {
        let text = row.cells[column].plain(frame.calendar);
        row.cells.reserve_exact(into.len());
        row.cells.extend(
            text.trim()
                .splitn(into.len(), separator)
                .chain(std::iter::repeat(""))
                .take(into.len())
                .map(cell),
        );
    }
    frame.header.extend(into.iter().map(|name| cell(name)));
    Ok(Tally {
        summary: format!("Split {} into {}.", frame.name(column), count(into.len(), "new column")),
        ..Tally::default()
    })
}

fn remove(goes: Vec<bool>, frame: &mut Frame, noun: &str) -> Tally {
    let (all, mut goes, mut first) = (frame.rows.len(), goes.into_iter(), Vec::new());
    frame.rows.retain(|row| {
        let goes = goes.next() == Some(true);
        first.extend((goes && first.len() < 5).then(|| row.number.to_string()));
        !goes
    });
    let details = Vec::from_iter(
        (!first.is_empty()).then(|| format!("The first removed were rows {}.", first.join(", "))),
    );
    Tally {
        summary: format!(
            "Removed {}, and kept {}.",
            count(all - frame.rows.len(), noun),
            frame.rows.len()
        ),
        details,
        left: Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::frame::sample;
    use super::*;

    fn check(rows: &str, step: Value, expected: &str, summary: &str) {
        let mut frame = sample(&format!("a|b\n{rows}"));
        let tally = serde_json::from_value::<Step>(step).unwrap().run(&mut frame, None).unwrap();
        let line = |cells: &[Cell]| {
            Vec::from_iter(cells.iter().map(|cell| cell.label(frame.calendar))).join("|")
        };
        assert_eq!(
            Vec::from_iter(frame.rows.iter().map(|row| line(&row.cells))).join("\n"),
            expected
        );
        assert_eq!(format!("{}{}", tally.summary, " left".repeat(tally.left.len())), summary);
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
