//! What the model is told of written cells. It has the same size for ten cells and for a million.

use std::collections::VecDeque;

use deskhand_base::text::{count, list};

use super::cells::describe_any_cell;
use crate::edit::Delta;
use crate::model::a1::Position;
use crate::model::cell::Cell;
use crate::model::dates::DateSystem;
use crate::model::grid::PlacedCell;

const MAX_CELLS_AT_EACH_END: usize = 15;
const MAX_ERRORS_SHOWN: usize = 10;

#[derive(Default)]
pub struct ReadBack {
    first_cells: Vec<PlacedCell>,
    last_cells: VecDeque<PlacedCell>,
    first_errors: Vec<PlacedCell>,
    changed_count: usize,
    error_count: usize,
    /// The number of cells that were to change and did not.
    missed_count: usize,
}

impl ReadBack {
    /// Takes in one cell of a patch, with what it holds now. Cells come row by row.
    pub fn record(&mut self, planned: &Delta<Cell>, now: &Cell) {
        if *now == planned.before {
            self.missed_count += usize::from(planned.is_change());
            return;
        }
        let placed = PlacedCell { at: planned.at, cell: now.clone() };
        self.changed_count += 1;
        if now.is_error() {
            self.error_count += 1;
            if self.first_errors.len() < MAX_ERRORS_SHOWN {
                self.first_errors.push(placed.clone());
            }
        }
        if self.first_cells.len() < MAX_CELLS_AT_EACH_END {
            self.first_cells.push(placed);
        } else if !now.is_empty() {
            if self.last_cells.len() == MAX_CELLS_AT_EACH_END {
                self.last_cells.pop_front();
            }
            self.last_cells.push_back(placed);
        }
    }

    /// The error, such as "#REF!", if this cell is among the first that show one.
    pub fn error_at(&self, at: Position) -> Option<&str> {
        let error = self.first_errors.iter().find(|error| error.at == at)?;
        Some(error.cell.value().as_str())
    }

    /// Leaves the cells that did not change unmentioned, for a plan that only guessed their values.
    pub fn forget_missed(&mut self) {
        self.missed_count = 0;
    }

    pub fn lines(&self, date_system: DateSystem) -> Vec<String> {
        let describe = |PlacedCell { at, cell }: &PlacedCell| {
            format!("{at} {}", describe_any_cell(cell, date_system, 150))
        };
        let mut lines = Vec::new();
        if self.changed_count > 0 {
            lines.push(format!("{} changed", count(self.changed_count, "cell")));
        }
        if self.missed_count > 0 {
            lines.push(format!(
                "{} stayed as before: Excel ignored the write, or spells it the same.",
                count(self.missed_count, "cell")
            ));
        }
        if self.error_count > 0 {
            let errors = list(self.first_errors.iter().map(describe), MAX_ERRORS_SHOWN);
            let more = if self.error_count > MAX_ERRORS_SHOWN { " and more" } else { "" };
            lines.push(format!("{}: {errors}{more}", count(self.error_count, "error")));
        }
        lines.extend(self.first_cells.iter().map(describe));
        let skipped = self.changed_count - self.first_cells.len() - self.last_cells.len();
        if skipped > 0 {
            lines.push(format!("… {skipped} more, which read_range shows"));
        }
        lines.extend(self.last_cells.iter().map(describe));
        lines
    }
}
