//! The layer of what is entered in cells, with the number format that decides how Excel takes it.

use deskhand_base::changes::{BeforeAfter, Grid};

use super::outline::Outline;
use super::{CellLayer, Delta, stored};
use crate::model::a1::column_letters;
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::limits::MAX_PIECE_CELLS;
use crate::model::sorting::sort_and_dedup;

const MAX_PREVIEW_ROWS: usize = 6;
const MAX_PREVIEW_COLUMNS: usize = 8;

#[derive(Clone)]
pub struct CellContents;

impl CellLayer for CellContents {
    type Value = Cell;
    type StoredValue = stored::Cell;

    fn max_piece_cells(&self) -> u32 {
        MAX_PIECE_CELLS
    }

    fn request_bytes(cell: &Cell) -> usize {
        cell.content.as_str().len() + cell.format.len() + 30
    }

    fn drops_formula(before: &Cell, after: &Cell) -> bool {
        before.content.is_formula()
            && !matches!(after.content, Content::Empty | Content::Formula(_))
    }

    fn outline(cells: &[Delta<Cell>]) -> Option<Outline> {
        Some(Outline::of(cells))
    }
}

/// The first rows and columns in which something changes. `total` is the number of `changes`.
pub fn preview(
    changes: impl Iterator<Item = Delta<Cell>>,
    total: usize,
    date_system: DateSystem,
) -> Grid {
    let mut rows = Vec::new();
    let mut deltas = Vec::new();
    for delta in changes {
        if rows.last() != Some(&delta.at.row) {
            if rows.len() == MAX_PREVIEW_ROWS {
                break;
            }
            rows.push(delta.at.row);
        }
        deltas.push(delta);
    }
    let mut columns: Vec<u32> = deltas.iter().map(|delta| delta.at.column).collect();
    sort_and_dedup(&mut columns);
    columns.truncate(MAX_PREVIEW_COLUMNS);

    let mut cells = vec![None; rows.len() * columns.len()];
    for delta in &deltas {
        if let Ok(row) = rows.binary_search(&delta.at.row)
            && let Ok(column) = columns.binary_search(&delta.at.column)
        {
            cells[row * columns.len() + column] = Some(labels(delta, date_system));
        }
    }
    Grid {
        columns: columns.into_iter().map(column_letters).collect(),
        rows: rows.iter().map(u32::to_string).collect(),
        more: total.saturating_sub(cells.iter().flatten().count()),
        cells,
    }
}

fn labels(
    Delta { before, after, .. }: &Delta<Cell>,
    date_system: DateSystem,
) -> BeforeAfter<String> {
    // A new date brings its number format along, and that needs no mention.
    let is_new_date = after.date(date_system).is_some() && before.content != after.content;
    let shows_format =
        before.format != after.format && !is_new_date && after.content != Content::Empty;
    BeforeAfter::new(before, after).map(|cell| {
        if shows_format && cell.content != Content::Empty {
            format!("{} (format {})", cell.label(date_system), cell.format)
        } else {
            cell.label(date_system)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::a1::Area;

    #[test]
    fn the_card_shows_a_corner_and_counts_the_rest() {
        let cell = |text| Cell::general(Content::text(text));
        let trimmed = |at| Delta { at, before: cell("a "), after: cell("a") };
        let changes = Area::new(5, 2, 104, 11).positions().skip(1).map(trimmed);
        let Grid { columns, rows, cells, more } = preview(changes, 999, DateSystem::default());
        assert_eq!((columns.concat(), rows.len(), more), ("BCDEFGHI".to_owned(), 6, 999 - 47));
        assert_eq!(cells[..2], [None, Some(BeforeAfter::new("“a ”".to_owned(), "a".to_owned()))]);
    }
}
