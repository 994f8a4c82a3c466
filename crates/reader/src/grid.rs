//! Finding the table in a grid as people save it: under titles, among empty rows and columns, and
//! with ragged ends.

use std::collections::BTreeSet;

use deskhand_base::attachments::{Datum, Table};
use deskhand_base::text::parse_value;
use deskhand_base::{Failure, Result};

const MAX_CELLS: u64 = 5_000_000;
/// The header is looked for in this many rows.
const MAX_HEADER_SEARCH_ROWS: usize = 20;

/// Cells in the order of their rows. Only those with a value are kept, so that a stray one far away
/// costs nothing.
#[derive(Default)]
pub struct SparseGrid {
    rows: Vec<Vec<Cell>>,
    last_row: Option<u32>,
    cell_count: u64,
}

struct Cell {
    column: u32,
    datum: Datum,
}

pub struct FoundTable {
    /// The lines above the header.
    titles: Vec<String>,
    /// The header and the rows under it, all of one width.
    pub rows: Vec<Vec<Datum>>,
}

impl FoundTable {
    pub fn with_notes(self, notes: Vec<String>) -> Table {
        Table::new(self.titles, self.rows, notes)
    }
}

impl SparseGrid {
    pub fn put(&mut self, row: u32, column: u32, datum: Datum) -> Result<()> {
        if datum == Datum::Empty {
            return Ok(());
        }
        let cell = Cell { column, datum };
        match self.rows.last_mut() {
            Some(cells) if self.last_row == Some(row) => cells.push(cell),
            _ => self.rows.push(vec![cell]),
        }
        self.last_row = Some(row);
        self.cell_count += 1;
        check_size(self.cell_count)
    }

    /// The table without its empty rows and columns. `None` if no cell has a value.
    pub fn find_table(mut self) -> Result<Option<FoundTable>> {
        let title = |row: Vec<Cell>| {
            row.iter().map(|cell| cell.datum.plain()).collect::<Vec<_>>().join(" ")
        };
        let titles = self.rows.drain(..header_index(&self.rows)).map(title).collect();
        let columns: BTreeSet<u32> = self.rows.iter().flatten().map(|cell| cell.column).collect();
        let columns = Vec::from_iter(columns);
        if columns.is_empty() {
            return Ok(None);
        }
        check_size(columns.len() as u64 * self.rows.len() as u64)?;
        let dense = |cells: Vec<Cell>| {
            let mut row = vec![Datum::Empty; columns.len()];
            for Cell { column, datum } in cells {
                row[columns.partition_point(|&used| used < column)] = datum;
            }
            row
        };
        Ok(Some(FoundTable { titles, rows: self.rows.into_iter().map(dense).collect() }))
    }
}

fn check_size(cells: u64) -> Result<()> {
    if cells > MAX_CELLS {
        return Err(Failure::invalid("It has a table of over 5 million cells. Split the file."));
    }
    Ok(())
}

/// The header is the first row that fills three quarters of the columns, since a title fills far
/// fewer. A header may leave more columns unnamed than that. Then the first full row is data, and
/// the header is the row of names just above it.
fn header_index(rows: &[Vec<Cell>]) -> usize {
    let rows = &rows[..rows.len().min(MAX_HEADER_SEARCH_ROWS)];
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let first_column = |row: &Vec<Cell>| row.first().map(|cell| cell.column);
    let left = rows.iter().filter_map(first_column).min().unwrap_or(0);
    let is_full = |row: &Vec<Cell>| {
        // A cross table has nothing in its corner, which counts as filled.
        let corner = usize::from(first_column(row) == Some(left + 1));
        (row.len() + corner) * 4 >= width * 3
    };
    let is_name =
        |cell: &Cell| matches!(&cell.datum, Datum::Text(text) if !parse_value::is_number(text));
    let has_only_names = |index: usize| rows[index].iter().all(is_name);
    let first_full = rows.iter().position(is_full).unwrap_or(0);
    if let Some(above) = first_full.checked_sub(1)
        && rows[above].len() * 2 > width
        && has_only_names(above)
        && !has_only_names(first_full)
    {
        return above;
    }
    first_full
}
