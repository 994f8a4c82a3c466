//! Finding the table in a grid as people save it: under titles, among empty rows and columns, and
//! with ragged ends.

use std::collections::BTreeSet;

use deskhand_base::attachments::{Datum, Layout, Table, title_of};
use deskhand_base::changes::Packed;
use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};

use crate::header::{self, Doubt, Header};
use crate::surplus;

const MAX_CELLS: u64 = 5_000_000;

/// Cells in the order of their rows. Only those with a value are kept, so that a stray one far away
/// costs nothing.
#[derive(Default)]
pub struct SparseGrid {
    lines: Vec<Line>,
    cell_count: u64,
}

/// A row that is not empty.
pub struct Line {
    pub row: u32,
    /// In the order of their columns.
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub column: u32,
    pub datum: Datum,
}

pub struct FoundTable {
    /// The lines above the header.
    titles: Vec<String>,
    /// Those lines and the header's own, as [`Layout::top`] has them.
    pub top: Vec<Vec<Datum>>,
    /// The header and the rows under it, all of one width.
    pub rows: Vec<Vec<Datum>>,
    /// The row of the grid for each of `rows`, and the column for each of its columns.
    pub grid_rows: Vec<u32>,
    pub grid_columns: Vec<u32>,
    pub notes: Vec<String>,
    pub layout: Layout,
}

impl Line {
    pub fn at(&self, column: u32) -> Option<&Datum> {
        let index = self.cells.binary_search_by_key(&column, |cell| cell.column).ok()?;
        Some(&self.cells[index].datum)
    }
}

impl FoundTable {
    pub fn into_table(self) -> Table {
        let top = (!self.top.is_empty()).then(|| Packed::new(&self.top));
        let layout = Layout { top, ..self.layout };
        Table { layout, ..Table::new(self.titles, self.rows, self.notes) }
    }
}

impl SparseGrid {
    pub fn put(&mut self, row: u32, column: u32, datum: Datum) -> Result<()> {
        if datum == Datum::Empty {
            return Ok(());
        }
        let cell = Cell { column, datum };
        match self.lines.last_mut() {
            Some(line) if line.row == row => line.cells.push(cell),
            _ => self.lines.push(Line { row, cells: vec![cell] }),
        }
        self.cell_count += 1;
        check_size(self.cell_count)
    }

    /// The table without its empty rows and columns. `None` if no cell has a value.
    pub fn find_table(mut self) -> Result<Option<FoundTable>> {
        // A workbook may list its cells in any order.
        self.lines.sort_by_key(|line| line.row);
        self.lines.dedup_by(|next, line| {
            let is_same = next.row == line.row;
            if is_same {
                line.cells.append(&mut next.cells);
            }
            is_same
        });
        self.lines.iter_mut().for_each(|line| line.cells.sort_by_key(|cell| cell.column));
        let Header { index, has_two_lines, doubt } = header::find(&self.lines);
        let lines = self.lines.split_off(index);
        let grid_columns = Vec::from_iter(columns_of(&lines));
        if grid_columns.is_empty() {
            return Ok(None);
        }
        check_size(grid_columns.len() as u64 * lines.len() as u64)?;
        let mut grid_rows = Vec::from_iter(lines.iter().map(|line| line.row));
        let mut rows =
            Vec::from_iter(lines.into_iter().map(|line| dense(line, &grid_columns, &[])));

        let mut only_in_titles = Vec::from_iter(columns_of(&self.lines));
        only_in_titles.retain(|column| grid_columns.binary_search(column).is_err());
        let title = |line: &Line| {
            title_of(&Vec::from_iter(line.cells.iter().map(|cell| cell.datum.clone())))
        };
        let titles = self.lines.iter().map(title).collect();
        let above = self.lines.into_iter().map(|line| dense(line, &grid_columns, &only_in_titles));
        let mut top = Vec::from_iter(above);
        if index > 0 || has_two_lines || doubt.is_some() {
            top.extend_from_slice(&rows[..1 + usize::from(has_two_lines)]);
        }
        let mut notes = Vec::from_iter(doubt.map(|doubt| doubt_note(doubt, &rows[0])));
        if has_two_lines {
            let upper = rows.remove(0);
            grid_rows.remove(0);
            join_header(&upper, &mut rows[0]);
            notes.push("The header has two lines, which are joined into one.".to_owned());
        }
        notes.extend(surplus::notes(&rows, &grid_columns));
        let layout = Layout::default();
        Ok(Some(FoundTable { titles, top, rows, grid_rows, grid_columns, notes, layout }))
    }
}

fn columns_of(lines: &[Line]) -> BTreeSet<u32> {
    lines.iter().flat_map(|line| &line.cells).map(|cell| cell.column).collect()
}

/// A line in these columns, and then in the `others`.
fn dense(line: Line, columns: &[u32], others: &[u32]) -> Vec<Datum> {
    let mut row = vec![Datum::Empty; columns.len() + others.len()];
    for Cell { column, datum } in line.cells {
        let index = columns
            .binary_search(&column)
            .unwrap_or_else(|_| columns.len() + others.partition_point(|&other| other < column));
        row[index] = datum;
    }
    row
}

/// A name in the upper line stands over its own column and the following ones that have none.
fn join_header(upper: &[Datum], lower: &mut [Datum]) {
    let mut group = Datum::Empty;
    for (own, name) in upper.iter().zip(lower) {
        let is_alone = *name == Datum::Empty;
        if *own != Datum::Empty || is_alone {
            group = own.clone();
        }
        *name = Datum::text(&title_of(&[group.clone(), name.clone()]));
        if is_alone {
            group = Datum::Empty;
        }
    }
}

fn doubt_note(doubt: Doubt, header: &[Datum]) -> String {
    let why = match doubt {
        Doubt::MayBeTitle => "it leaves columns without a name, so it could be a title",
        Doubt::MayBeRecord => "it has figures, so it could be a record",
    };
    format!("The header is ambiguous. “{}” comes first, but {why}.", clip(&title_of(header), 60))
}

fn check_size(cells: u64) -> Result<()> {
    if cells > MAX_CELLS {
        return Err(Failure::invalid("It has a table of over 5 million cells. Split the file."));
    }
    Ok(())
}
