//! Answering a question about a table, so that only the answer reaches the model.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, count};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::condition::{Condition, order};
use super::frame::{Frame, Row, key};
use super::{Join, profile};
use crate::cell::{Cell, Content, GENERAL};

const ROWS_SHOWN: usize = 50;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Query {
    /// With its header, or file:….
    pub range: String,
    pub has_header: Option<bool>,
    pub join: Option<Join>,
    /// All must hold.
    #[serde(default)]
    r#where: Vec<Condition>,
    /// For dates also Date:year, Date:quarter, Date:month.
    #[serde(default)]
    group_by: Vec<String>,
    #[serde(default)]
    aggregate: Vec<Aggregate>,
    /// Columns to list.
    #[serde(default)]
    select: Vec<String>,
    /// Columns of the answer, such as "sum of Net". A leading - descends.
    #[serde(default)]
    sort: Vec<String>,
    /// 50 by default.
    limit: Option<usize>,
    skip: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Aggregate {
    function: Function,
    column: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Function {
    Count,
    Distinct,
    Sum,
    Average,
    Median,
    Min,
    Max,
}

/// To Excel's 15 digits, less two for the errors that add up in a long sum.
pub fn rounded(number: f64) -> f64 {
    format!("{number:.12e}").parse().unwrap_or(number)
}

fn text_cell(text: &str) -> Cell {
    Cell::new(Content::text(text), GENERAL.into())
}

impl Query {
    /// `other` is the table that it joins.
    pub async fn answer<F: Future>(
        &self,
        mut frame: Frame,
        other: Option<Frame>,
        pause: impl Fn() -> F,
    ) -> Result<String> {
        let (mut page, all) = (Page::new(RESULT_LIMIT), frame.rows.len());
        frame.rows.retain(|row| !row.is_empty());
        let empty = if frame.rows.len() < all {
            format!(", without {}", count(all - frame.rows.len(), "empty row"))
        } else {
            String::new()
        };
        page.push(&format!("{}{empty}.", frame.summary()));
        page.fill(frame.notes.iter().chain(other.iter().flat_map(|other| &other.notes)));
        if let Some((join, other)) = self.join.as_ref().zip(other) {
            page.push(&join.apply(&mut frame, &other)?);
        }
        let meets = Condition::all(&self.r#where, &frame)?;
        frame.rows.retain(meets);
        page.fill(
            (!self.r#where.is_empty())
                .then(|| format!("{} meet the conditions.", frame.rows.len())),
        );
        pause().await;

        let is_grouped = !self.group_by.is_empty() || !self.aggregate.is_empty();
        let asks_for_rows = !self.r#where.is_empty()
            || !self.select.is_empty()
            || !self.sort.is_empty()
            || self.limit.is_some()
            || self.join.is_some();
        let skip = self.skip.unwrap_or(0);
        if !is_grouped && !asks_for_rows {
            page.push(&format!("{} repeat an earlier row.", profile::duplicates(&frame)));
            for column in skip..frame.header.len() {
                if !page.push(&profile::column(&frame, column)) {
                    return Ok(page.finish(Some(format!(
                        "More columns follow. Call again with skip {column}."
                    ))));
                }
                pause().await;
            }
            return Ok(page.finish(None));
        }
        if is_grouped {
            frame = self.group(&frame, &mut page)?;
        }
        self.order(&mut frame)?;
        let columns = frame.columns(if is_grouped { &[] } else { &self.select })?;
        let line = |first: String, cells: Vec<String>| {
            Vec::from_iter((!is_grouped).then_some(first).into_iter().chain(cells)).join(" | ")
        };
        page.push(&line(
            "row".to_owned(),
            columns.iter().map(|&column| frame.name(column)).collect(),
        ));
        let told = |row: &Row| {
            line(
                row.number.to_string(),
                columns
                    .iter()
                    .map(|&column| row.cells[column].literal(frame.calendar, 200))
                    .collect(),
            )
        };
        let next =
            skip.saturating_add(page.fill(
                frame.rows.iter().skip(skip).take(self.limit.unwrap_or(ROWS_SHOWN)).map(told),
            ));
        Ok(page
            .finish((next < frame.rows.len()).then(|| {
                format!("{} more. Call again with skip {next}.", frame.rows.len() - next)
            })))
    }

    fn order(&self, frame: &mut Frame) -> Result<()> {
        let key = |name: &String| {
            Ok((frame.column(name.strip_prefix('-').unwrap_or(name))?, name.starts_with('-')))
        };
        let keys = self.sort.iter().map(key).collect::<Result<Vec<_>>>()?;
        let compare = |a: &Row, b: &Row| {
            keys.iter().fold(Ordering::Equal, |so_far, &(at, descends)| {
                so_far.then_with(|| order(&a.cells[at], &b.cells[at], descends))
            })
        };
        frame.rows.sort_by(compare);
        Ok(())
    }

    fn group(&self, frame: &Frame, page: &mut Page) -> Result<Frame> {
        let by = |name: &String| match name.rsplit_once(':') {
            Some((name, period @ ("year" | "quarter" | "month"))) => {
                Ok((frame.column(name)?, period.to_owned()))
            }
            _ => Ok((frame.column(name)?, String::new())),
        };
        let by = self.group_by.iter().map(by).collect::<Result<Vec<_>>>()?;
        let (mut index, mut groups) = (HashMap::new(), Vec::<(Vec<Cell>, Vec<&Row>)>::new());
        for row in &frame.rows {
            let cells: Vec<Cell> = by
                .iter()
                .map(|(column, period)| period_of(&row.cells[*column], period, frame))
                .collect();
            let at = *index
                .entry(Vec::from_iter(cells.iter().map(|cell| key(cell, frame.calendar))))
                .or_insert(groups.len());
            groups.extend((at == groups.len()).then(|| (cells, Vec::new())));
            groups[at].1.push(row);
        }
        groups.extend((groups.is_empty() && by.is_empty()).then(Default::default));

        let mut header: Vec<Cell> = self.group_by.iter().map(|name| text_cell(name)).collect();
        let counting = [Aggregate { function: Function::Count, column: None }];
        for Aggregate { function, column } in
            if self.aggregate.is_empty() { &counting[..] } else { &self.aggregate }
        {
            let (name, column) = (
                format!("{function:?}").to_lowercase(),
                column.as_ref().map(|name| frame.column(name)).transpose()?,
            );
            let Some(column) = column else {
                if *function != Function::Count {
                    return Err(Failure::invalid(format!("“{name}” needs a column.")));
                }
                header.push(text_cell(&name));
                groups.iter_mut().for_each(|(cells, rows)| {
                    cells.push(Cell::new(Content::Number(rows.len() as f64), GENERAL.into()))
                });
                continue;
            };
            let others = frame
                .rows
                .iter()
                .map(|row| &row.cells[column])
                .filter(|cell| !cell.is_empty() && cell.value().number().is_none())
                .count();
            if others > 0 && !matches!(function, Function::Count | Function::Distinct) {
                page.push(&format!(
                    "The {name} of {} leaves out {} of text or errors.",
                    frame.name(column),
                    count(others, "cell")
                ));
            }
            header.push(text_cell(&format!("{name} of {}", frame.name(column))));
            groups.iter_mut().for_each(|(cells, rows)| {
                cells.push(function.of(rows.iter().map(|row| &row.cells[column]), frame))
            });
        }
        let rows = groups.into_iter().map(|(cells, _)| Row { number: 0, cells }).collect();
        Ok(Frame { header, rows, sheet: frame.sheet.clone(), notes: Vec::new(), ..*frame })
    }
}

fn period_of(cell: &Cell, period: &str, frame: &Frame) -> Cell {
    match (period, cell.date(frame.calendar)) {
        ("year", Some(date)) => text_cell(&date[..4]),
        ("month", Some(date)) => text_cell(&date[..7]),
        ("quarter", Some(date)) => text_cell(&format!(
            "{} Q{}",
            &date[..4],
            date[5..7].parse::<u32>().unwrap_or(1).div_ceil(3)
        )),
        ("", _) => cell.clone(),
        _ => text_cell("no date"),
    }
}

impl Function {
    fn of<'a>(self, cells: impl Iterator<Item = &'a Cell>, frame: &Frame) -> Cell {
        let cells: Vec<&Cell> = cells.filter(|cell| !cell.is_empty()).collect();
        let mut numbers: Vec<(f64, &Cell)> =
            cells.iter().filter_map(|cell| Some((cell.value().number()?, *cell))).collect();
        numbers.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (sum, len) = (numbers.iter().fold(0.0, |sum, it| sum + it.0), numbers.len());
        let number = match self {
            Self::Count => cells.len() as f64,
            Self::Distinct => {
                HashSet::<String>::from_iter(cells.iter().map(|cell| key(cell, frame.calendar)))
                    .len() as f64
            }
            Self::Sum => sum,
            _ if len == 0 => return Cell::default(),
            Self::Average => sum / len as f64,
            Self::Median => numbers[(len - 1) / 2].0.midpoint(numbers[len / 2].0),
            Self::Min => return numbers[0].1.clone(),
            Self::Max => return numbers[len - 1].1.clone(),
        };
        Cell::new(Content::Number(rounded(number)), GENERAL.into())
    }
}

#[cfg(test)]
mod tests {
    use futures::executor::block_on;
    use serde_json::{Value, json};

    use super::super::frame::sample;
    use super::*;

    const SALES: &str = "Region|Day|Net\nNorth|2025-01-05|0.1\n north|2025-04-02|0.2\n||\nSouth|2025-02-01|5\nSouth|2025-02-01|'7";

    fn check(mut query: Value, expected: &str) {
        query["range"] = "".into();
        let (query, other) = (
            serde_json::from_value::<Query>(query).unwrap(),
            sample("Area|Head\nSouth|Bo\nWest|Cy"),
        );
        let answer = block_on(query.answer(sample(SALES), Some(other), || async {}))
            .unwrap_or_else(|it| it.message);
        assert_eq!(
            answer.trim_start_matches(
                "4 rows in S!A2:C6, under the header in row 1, without 1 empty row.\n"
            ),
            expected
        );
    }

    #[test]
    fn groups_ignore_case_and_say_what_a_sum_leaves_out() {
        check(
            json!({"group_by": ["region"], "aggregate": [{"function": "sum", "column": "Net"}, {"function": "count"}], "sort": ["-sum of Net"]}),
            "The sum of Net leaves out 1 cell of text or errors.\nregion | sum of Net | count\n\"South\" | 5 | 2\n\"North\" | 0.3 | 2",
        );
        check(
            json!({"group_by": ["Day:quarter"]}),
            "Day:quarter | count\n\"2025 Q1\" | 3\n\"2025 Q2\" | 1",
        );
        check(json!({"aggregate": [{"function": "sum"}]}), "“sum” needs a column.");
    }

    #[test]
    fn rows_are_listed_with_their_number() {
        check(
            json!({"where": [{"column": "Day", "op": ">=", "value": "2025-02-01"}], "select": ["Net"], "limit": 2}),
            "3 meet the conditions.\nrow | Net\n3 | 0.2\n5 | 5\n1 more. Call again with skip 2.",
        );
    }

    #[test]
    fn reconciling_uses_each_row_once() {
        check(
            json!({"join": {"range": "", "on": ["Region"], "to": ["Area"], "once": true}, "where": [{"column": "Head", "op": "not_blank"}], "select": ["Head"]}),
            "Join: 1 row matched and 3 did not; 1 of the other table went unused.\n1 meet the conditions.\nrow | Head\n5 | \"Bo\"",
        );
    }

    #[test]
    fn a_bare_query_is_a_profile() {
        check(
            json!({}),
            "0 repeat an earlier row.\nA “Region”: 4 texts, 3 distinct: \"South\" ×2, \" north\" ×1, \"North\" ×1; 1 with stray spaces\n\
             B “Day”: 4 dates from 2025-01-05 to 2025-04-02\n\
             C “Net”: 3 numbers from 0.1 to 5; sum 5.3; 1 text, 1 distinct: \"7\" ×1; 1 look like numbers",
        );
    }
}
