//! Cells and rows of cells, as in `A1 "Net" | B1 =A2*2 → 60 shown "$60"`.

use deskhand_base::text::clip;
use deskhand_base::text::remarks::Remark;
use serde_json::json;

use crate::model::a1::Position;
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::grid::Grid;
use crate::read::remarks::Remarks;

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

/// Like [`describe_cell`], with its remarks in brackets, for a cell that was read with its text. An
/// empty cell shows no effect.
pub fn describe_with_remarks(
    cell: &Cell,
    remarks: &[Remark],
    date_system: DateSystem,
    max_length: usize,
) -> Option<String> {
    let mut value = describe_cell(cell, date_system, max_length);
    // A format such as ;;; conceals a value.
    if cell.shown().is_empty() && !cell.plain(date_system).is_empty() {
        value = value.map(|value| format!("{value} shown \"\""));
    }
    let seen = remarks.iter().filter(|remark| value.is_some() || remark.words.is_some());
    let seen = Vec::from_iter(seen.map(|remark| remark.line(max_length)));
    if seen.is_empty() {
        return value;
    }
    Some(format!("{} ({})", value.as_deref().unwrap_or("is empty"), seen.join("; ")))
}

pub fn describe_rows(
    grid: &Grid,
    remarks: &Remarks,
    date_system: DateSystem,
    max_length: usize,
) -> impl Iterator<Item = DescribedRow> {
    let describe = move |at| {
        let remarks = remarks.get(&at).map_or(&[][..], Vec::as_slice);
        let description = describe_with_remarks(grid.at(at), remarks, date_system, max_length)?;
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
