//! What is entered in a cell: its content, with the number format that decides how Excel takes it.

use deskhand_base::Result;
use deskhand_base::changes::Grid;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::patch::{Delta, Facet, Manner, blocks};
use crate::a1::{Area, column_letters};
use crate::bindings::Range;
use crate::cell::{Cell, Content, GENERAL, TEXT_FORMAT};
use crate::dates::Calendar;
use crate::grid::{self, Detail};
use crate::sheet::Sheet;

const ROWS_ON_THE_CARD: usize = 6;
const COLUMNS_ON_THE_CARD: usize = 8;
const MOST_READ_AS_SHOWN: u64 = 2_000;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entries;

impl Facet for Entries {
    type Value = Cell;

    fn piece(&self) -> u32 {
        grid::PIECE
    }

    fn weight(cell: &Cell) -> usize {
        cell.content.words().len() + cell.format.len() + 30
    }

    fn drops_formula(before: &Cell, after: &Cell) -> bool {
        before.content.formula().is_some()
            && !matches!(after.content, Content::Empty | Content::Formula(_))
    }

    async fn read(&self, sheet: &Sheet, area: Area) -> Result<Vec<Cell>> {
        let detail =
            if area.cells() <= MOST_READ_AS_SHOWN { Detail::Shown } else { Detail::Values };
        Ok(grid::read(sheet, area, detail).await?.cells)
    }

    /// In three passes: formats, contents, and the formats that had to wait for the contents.
    fn write(&self, sheet: &Sheet, deltas: &[Delta<Cell>], manner: Manner) {
        let (mut early, mut contents, mut late) = (Vec::new(), Vec::new(), Vec::new());
        for Delta { at, before, after } in deltas {
            let is_entered = before.content != after.content;
            let is_in_the_way =
                is_entered && &*after.format == TEXT_FORMAT && after.content.needs_parsing();
            let format = if is_in_the_way { GENERAL } else { &after.format };
            early
                .extend((is_in_the_way || format != &*before.format).then(|| (*at, json!(format))));
            contents.extend(is_entered.then(|| (*at, after.content.to_office(format))));
            // Excel may format a General cell after its formula, as for a date.
            let may_be_reformatted =
                manner.restores && format == GENERAL && after.content.formula().is_some();
            late.extend((is_in_the_way || may_be_reformatted).then(|| (*at, json!(after.format))));
        }
        let setters = [Range::set_number_format, Range::set_formulas, Range::set_number_format];
        for (pass, set) in [early, contents, late].iter().zip(setters) {
            for (area, values) in blocks(pass, &Value::Null, manner.row_by_row) {
                set(&sheet.range(area), &values);
            }
        }
    }
}

/// The first rows and columns in which something changes, of `all` changes.
pub fn preview(changes: impl Iterator<Item = Delta<Cell>>, all: usize, calendar: Calendar) -> Grid {
    let (mut rows, mut first) = (Vec::new(), Vec::new());
    for delta in changes {
        if rows.last() != Some(&delta.at.row) {
            if rows.len() == ROWS_ON_THE_CARD {
                break;
            }
            rows.push(delta.at.row);
        }
        first.push(delta);
    }
    let mut columns: Vec<u32> = first.iter().map(|delta| delta.at.column).collect();
    columns.sort_unstable();
    columns.dedup();
    columns.truncate(COLUMNS_ON_THE_CARD);

    let mut cells = vec![None; rows.len() * columns.len()];
    for Delta { at, before, after } in &first {
        if let (Ok(row), Ok(column)) =
            (rows.binary_search(&at.row), columns.binary_search(&at.column))
        {
            cells[row * columns.len() + column] = Some(sides(before, after, calendar).into());
        }
    }
    let more = all.saturating_sub(cells.iter().flatten().count());
    let (rows, columns) = (
        rows.iter().map(u32::to_string).collect(),
        columns.into_iter().map(column_letters).collect(),
    );
    Grid { columns, rows, cells, more }
}

/// A date brings its format along, and that needs no mention.
fn sides(before: &Cell, after: &Cell, calendar: Calendar) -> [String; 2] {
    let is_told = before.format != after.format
        && (after.date(calendar).is_none() || before.content == after.content);
    [before, after].map(|cell| match cell.content {
        Content::Empty => String::new(),
        _ if is_told && after.content != Content::Empty => {
            format!("{} (format {})", cell.label(calendar), cell.format)
        }
        _ => cell.label(calendar),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_card_shows_a_corner_and_counts_the_rest() {
        let cell = |text| Cell::new(Content::text(text), GENERAL.into());
        let changes = Area::new(5, 2, 104, 11).positions().skip(1).map(|at| Delta {
            at,
            before: cell("a "),
            after: cell("a"),
        });
        let Grid { columns, rows, cells, more } = preview(changes, 999, Calendar::default());
        assert_eq!((columns.concat(), rows.len(), more), ("BCDEFGHI".to_owned(), 6, 999 - 47));
        assert_eq!(cells[..2], [None, Some(["“a ”".to_owned(), "a".to_owned()].into())]);
    }
}
