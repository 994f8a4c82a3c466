//! Finding the table in a grid as people save it: under titles, among empty rows and columns, with ragged ends.

use deskhand_base::attachments::{Datum, Table};
use deskhand_base::text::parse_value;
use deskhand_base::{Failure, Result};

const MOST_CELLS: u64 = 5_000_000;
/// How far down a header is looked for.
const TALLEST_TITLE: usize = 20;

/// The header and the rows under it, all of one width.
pub struct Shaped {
    titles: Vec<String>,
    pub rows: Vec<Vec<Datum>>,
}

/// Collects cells in the order of their rows. It keeps only those with a value, so that a stray one far away costs nothing.
#[derive(Default)]
pub struct Grid {
    rows: Vec<Vec<(u32, Datum)>>,
    last: Option<u32>,
    cells: u64,
}

fn refuse_too_many(cells: u64) -> Result<()> {
    if cells > MOST_CELLS {
        Err(Failure::invalid("It has a table of over 5 million cells. Split the file."))
    } else {
        Ok(())
    }
}

impl Grid {
    pub fn put(&mut self, row: u32, column: u32, datum: Datum) -> Result<()> {
        if datum != Datum::Empty {
            self.rows.extend((self.last.replace(row) != Some(row)).then(Vec::new));
            self.rows
                .last_mut()
                .into_iter()
                .zip([datum])
                .for_each(|(cells, datum)| cells.push((column, datum)));
            self.cells += 1;
        }
        refuse_too_many(self.cells)
    }

    /// `None` without any value.
    pub fn shape(mut self) -> Result<Option<Shaped>> {
        let title = |row: Vec<(u32, Datum)>| {
            Vec::from_iter(row.iter().map(|cell| cell.1.plain())).join(" ")
        };
        let titles = self.rows.drain(..header(&self.rows)).map(title).collect();
        let used =
            std::collections::BTreeSet::from_iter(self.rows.iter().flatten().map(|cell| cell.0));
        let used = Vec::from_iter(used);
        refuse_too_many(used.len() as u64 * self.rows.len() as u64)?;
        let dense = |cells: Vec<(u32, Datum)>| {
            let mut row = vec![Datum::Empty; used.len()];
            cells
                .into_iter()
                .for_each(|(column, datum)| row[used.partition_point(|&it| it < column)] = datum);
            row
        };
        Ok((!used.is_empty())
            .then(|| Shaped { titles, rows: self.rows.into_iter().map(dense).collect() }))
    }
}

/// A title fills far fewer columns than the header. A header may leave some out too, but then data follows it at once.
fn header(rows: &[Vec<(u32, Datum)>]) -> usize {
    let rows = &rows[..rows.len().min(TALLEST_TITLE)];
    let most = rows.iter().map(Vec::len).max().unwrap_or(0);
    let is_name = |(_, datum): &(u32, Datum)| match datum {
        Datum::Text(text) => !parse_value::is_number(text),
        _ => false,
    };
    let left = rows.iter().filter_map(|row| row.first()).map(|cell| cell.0).min().unwrap_or(0);
    // A cross table has nothing in its corner.
    let filled = |row: &Vec<(u32, Datum)>| {
        row.len() + usize::from(row.first().is_some_and(|cell| cell.0 == left + 1))
    };
    let full = rows.iter().position(|row| filled(row) * 4 >= most * 3).unwrap_or(0);
    let partial = full
        .checked_sub(1)
        .filter(|&above| rows[above].len() * 2 > most && rows[above].iter().all(is_name));
    partial.filter(|_| !rows[full].iter().all(is_name)).unwrap_or(full)
}

impl Shaped {
    pub fn table(self, notes: Vec<String>) -> Table {
        Table::new(self.titles, self.rows, notes)
    }
}
