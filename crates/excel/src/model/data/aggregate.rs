//! Grouping rows, and summing up each group.

use std::collections::{HashMap, HashSet};

use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::table::{DataTable, Row, cell_key};
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::sorting::{sort_by, sort_by_key};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Aggregate {
    function: Function,
    column: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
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

/// A table with one row for each group.
pub struct Grouped {
    pub table: DataTable,
    /// What the aggregates leave out.
    pub caveats: Vec<String>,
}

#[derive(Clone, Copy)]
enum Period {
    Year,
    Quarter,
    Month,
}

struct GroupKey {
    column: usize,
    period: Option<Period>,
}

#[derive(Default)]
struct Group<'a> {
    /// The values of its keys, and then those of the aggregates.
    cells: Vec<Cell>,
    rows: Vec<&'a Row>,
}

/// Rounds to Excel's 15 digits, less two for the errors that add up in a long sum.
pub fn rounded(number: f64) -> f64 {
    format!("{number:.12e}").parse().unwrap_or(number)
}

fn text_cell(text: &str) -> Cell {
    Cell::general(Content::text(text))
}

/// Groups by columns such as "Region" or "Date:month". Without `aggregates`, the rows are counted.
pub fn group(table: &DataTable, group_by: &[String], aggregates: &[Aggregate]) -> Result<Grouped> {
    let keys: Vec<GroupKey> =
        group_by.iter().map(|name| GroupKey::parse(name, table)).collect::<Result<_>>()?;
    let mut groups = groups_of(table, &keys);
    let mut header: Vec<Cell> = group_by.iter().map(|name| text_cell(name)).collect();
    let mut caveats = Vec::new();

    let count_rows = [Aggregate { function: Function::Count, column: None }];
    let aggregates = if aggregates.is_empty() { &count_rows[..] } else { aggregates };
    for Aggregate { function, column } in aggregates {
        let name = function.name();
        let Some(column) = column else {
            if *function != Function::Count {
                return Err(Failure::invalid(format!("“{name}” needs a column.")));
            }
            header.push(text_cell(name));
            for group in &mut groups {
                group.cells.push(Cell::general(Content::Number(group.rows.len() as f64)));
            }
            continue;
        };
        let column = table.column(column)?;
        let title = format!("{name} of {}", table.name(column));
        let non_numbers = table
            .cells_in(column)
            .filter(|cell| !cell.is_empty() && cell.value().number().is_none())
            .count();
        if non_numbers > 0 && !matches!(function, Function::Count | Function::Distinct) {
            let cells = count(non_numbers, "cell");
            caveats.push(format!("The {title} leaves out {cells} of text or errors."));
        }
        header.push(text_cell(&title));
        for group in &mut groups {
            let cells = group.rows.iter().map(|row| &row.cells[column]);
            group.cells.push(function.apply(cells, table.date_system));
        }
    }
    let rows = groups.into_iter().map(|group| Row { number: 0, cells: group.cells }).collect();
    let source = table.source.clone();
    let (notes, lettered) = Default::default();
    Ok(Grouped { table: DataTable { header, rows, source, notes, lettered, ..*table }, caveats })
}

/// The groups in the order of their first rows.
fn groups_of<'a>(table: &'a DataTable, keys: &[GroupKey]) -> Vec<Group<'a>> {
    let mut indexes = HashMap::new();
    let mut groups: Vec<Group> = Vec::new();
    for row in &table.rows {
        let cells: Vec<Cell> = keys.iter().map(|key| key.value(row, table.date_system)).collect();
        let texts: Vec<String> =
            cells.iter().map(|cell| cell_key(cell, table.date_system)).collect();
        let index = *indexes.entry(texts).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Group { cells, rows: Vec::new() });
        }
        groups[index].rows.push(row);
    }
    // A total over no rows is still one row.
    if groups.is_empty() && keys.is_empty() {
        groups.push(Group::default());
    }
    groups
}

impl GroupKey {
    fn parse(text: &str, table: &DataTable) -> Result<Self> {
        let (name, period) = match text.rsplit_once(':') {
            Some((name, "year")) => (name, Some(Period::Year)),
            Some((name, "quarter")) => (name, Some(Period::Quarter)),
            Some((name, "month")) => (name, Some(Period::Month)),
            _ => (text, None),
        };
        Ok(Self { column: table.column(name)?, period })
    }

    fn value(&self, row: &Row, date_system: DateSystem) -> Cell {
        let cell = &row.cells[self.column];
        let Some(period) = self.period else { return cell.clone() };
        let Some(iso) = cell.date(date_system) else { return text_cell("no date") };
        let year = &iso[..4];
        let month = &iso[5..7];
        text_cell(&match period {
            Period::Year => year.to_owned(),
            Period::Quarter => format!("{year} Q{}", month.parse::<u32>().unwrap_or(1).div_ceil(3)),
            Period::Month => format!("{year}-{month}"),
        })
    }
}

impl Function {
    fn name(self) -> &'static str {
        match self {
            Self::Count => "count",
            Self::Distinct => "distinct",
            Self::Sum => "sum",
            Self::Average => "average",
            Self::Median => "median",
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    fn apply<'a>(self, cells: impl Iterator<Item = &'a Cell>, date_system: DateSystem) -> Cell {
        let number = |cell: &Cell| cell.value().number().unwrap_or_default();
        let filled: Vec<&Cell> = cells.filter(|cell| !cell.is_empty()).collect();
        let mut numeric = filled.clone();
        numeric.retain(|cell| cell.value().number().is_some());
        sort_by(&mut numeric, |one, other| number(one).total_cmp(&number(other)));
        let sum = numeric.iter().fold(0.0, |sum, cell| sum + number(cell));
        let len = numeric.len();
        let result = match self {
            Self::Count => filled.len() as f64,
            Self::Distinct => {
                let keys = filled.iter().map(|cell| cell_key(cell, date_system));
                keys.collect::<HashSet<_>>().len() as f64
            }
            Self::Sum => sum,
            _ if len == 0 => return Cell::default(),
            Self::Average => sum / len as f64,
            Self::Median => number(numeric[(len - 1) / 2]).midpoint(number(numeric[len / 2])),
            // The cell itself is the result, so that a date stays a date.
            Self::Min => return numeric[0].clone(),
            Self::Max => return numeric[len - 1].clone(),
        };
        Cell::general(Content::Number(rounded(result)))
    }
}

pub struct CommonestValues {
    pub distinct: usize,
    /// The commonest first, as in `"UK" ×12, "US" ×3`.
    pub listed: String,
}

pub fn commonest_values<'a>(values: impl Iterator<Item = &'a str>) -> CommonestValues {
    /// Up to this number all values are listed, and beyond it only five.
    const MAX_LISTED_VALUES: usize = 30;
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    let mut counts = Vec::from_iter(counts);
    sort_by_key(&mut counts, |&(value, times)| (std::cmp::Reverse(times), value));
    let shown = if counts.len() <= MAX_LISTED_VALUES { MAX_LISTED_VALUES } else { 5 };
    let listed = counts
        .iter()
        .take(shown)
        .map(|(value, times)| format!("{} ×{times}", json!(clip(value, 40))));
    CommonestValues { distinct: counts.len(), listed: list(listed, shown) }
}
