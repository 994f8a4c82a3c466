//! Cells and rows of cells, as in `A1 "Net" | B1 =A2*2 → 60 shown "$60"`.

use deskhand_base::text::clip;
use serde_json::json;

use crate::model::a1::Position;
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::grid::Grid;

pub const CELL_SEPARATOR: &str = " | ";

/// A cell that is not empty.
pub struct DescribedCell {
    pub at: Position,
    /// Its address, and then its description.
    pub text: String,
}

/// A row that has at least one cell that is not empty.
pub struct DescribedRow {
    pub number: u32,
    pub cells: Vec<DescribedCell>,
}

/// One cell on one line, or `None` if it is empty. `max_length` cuts its formula and its text.
pub fn describe_cell(cell: &Cell, date_system: DateSystem, max_length: usize) -> Option<String> {
    let mut value = cell.literal(date_system, max_length);
    if cell.value().number().is_some() && !cell.shown().is_empty() && cell.shown() != value {
        value += &format!(" shown {}", json!(cell.shown()));
    }
    match &cell.content {
        Content::Formula(formula) => {
            Some(format!("{} → {value}", clip(formula, max_length).replace('\n', " ")))
        }
        Content::Empty if cell.is_spilled() => Some(format!("{value} (spilled)")),
        Content::Empty => None,
        _ => Some(value),
    }
}

/// Like [`describe_cell`], for after an address, where an empty cell "is empty".
pub fn describe_any_cell(cell: &Cell, date_system: DateSystem, max_length: usize) -> String {
    describe_cell(cell, date_system, max_length).unwrap_or_else(|| "is empty".to_owned())
}

pub fn describe_rows(
    grid: &Grid,
    date_system: DateSystem,
    max_length: usize,
) -> impl Iterator<Item = DescribedRow> {
    let describe = move |at| {
        let description = describe_cell(grid.at(at), date_system, max_length)?;
        Some(DescribedCell { at, text: format!("{at} {description}") })
    };
    (grid.area.first.row..=grid.area.last.row)
        .map(move |number| {
            let cells = grid.area.row(number).positions().filter_map(describe).collect();
            DescribedRow { number, cells }
        })
        .filter(|row| !row.cells.is_empty())
}

pub fn join_cells(cells: &[DescribedCell]) -> String {
    cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(CELL_SEPARATOR)
}
