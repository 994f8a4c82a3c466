//! A range, or an attached table, as records under named columns.

use std::cell::RefCell;

use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};

use crate::model::a1::{Area, column_letters, column_number};
use crate::model::cell::{Cell, Content, MAX_TEXT_UNITS, fits_in_cell};
use crate::model::dates::DateSystem;
use crate::model::text::normalize;

/// How far down a header is looked for.
pub const MAX_TITLE_ROWS: usize = 20;

/// Any table of records that the pane holds. It need not be a table in Excel's sense.
#[derive(Clone)]
pub struct DataTable {
    /// The name of the sheet or the file that it came from.
    pub source: String,
    /// Where the records were read from.
    pub body: Area,
    pub has_header: bool,
    /// One cell for each column. They are empty if there is no header.
    pub header: Vec<Cell>,
    pub rows: Vec<Row>,
    pub date_system: DateSystem,
    /// What was left out, converted or ambiguous in the file that it came from.
    pub notes: Vec<String>,
    /// The columns of the sheet that were asked for by their letters.
    pub lettered: RefCell<Vec<u32>>,
}

#[derive(Clone)]
pub struct Row {
    /// The row of the sheet that it was read from.
    pub number: u32,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Cell::is_empty)
    }

    pub fn has_value_in(&self, columns: &[usize]) -> bool {
        columns.iter().any(|&column| !self.cells[column].is_empty())
    }
}

/// The index of the header among the first rows. Titles and empty rows above it fill far fewer
/// columns.
pub fn header_row<'a>(rows: impl Iterator<Item = &'a [Cell]>) -> usize {
    let rows: Vec<&[Cell]> = rows.take(MAX_TITLE_ROWS).collect();
    let filled = |row: &[Cell]| row.iter().filter(|cell| !cell.is_empty()).count();
    let widest = rows.iter().map(|row| filled(row)).max().unwrap_or(0);
    let Some(first_wide @ 1..) = rows.iter().position(|row| filled(row) * 2 > widest) else {
        return 0;
    };
    // A wide row with numbers right under a narrow one is a record under an incomplete header.
    let is_all_text = rows[first_wide]
        .iter()
        .all(|cell| matches!(cell.value(), Content::Empty | Content::Text(_)));
    if is_all_text || filled(rows[first_wide - 1]) == 0 { first_wide } else { 0 }
}

impl DataTable {
    /// A table of all `rows` of `area`, whose header may stand under a title.
    pub fn new(
        source: String,
        area: Area,
        rows: Vec<Row>,
        has_header: bool,
        date_system: DateSystem,
    ) -> Result<Self> {
        let rows_above =
            if has_header { header_row(rows.iter().map(|row| &row.cells[..])) + 1 } else { 0 };
        Self::with_rows_above(source, area, rows, rows_above, date_system)
    }

    /// A table whose records start after `rows_above` rows, the last of which is its header.
    pub fn with_rows_above(
        source: String,
        area: Area,
        mut rows: Vec<Row>,
        rows_above: usize,
        date_system: DateSystem,
    ) -> Result<Self> {
        let header = match rows.drain(..rows_above).next_back() {
            Some(row) => row.cells,
            None => vec![Cell::default(); area.width() as usize],
        };
        let Some(body) = area.rows_from(area.first.row + rows_above as u32) else {
            let message = format!("{} has nothing under its header.", area.on(&source));
            return Err(
                Failure::invalid(message).advise("If it has none, set has_header to false.")
            );
        };
        let has_header = rows_above > 0;
        let (notes, lettered) = Default::default();
        Ok(Self { source, body, has_header, header, rows, date_system, notes, lettered })
    }

    pub fn width(&self) -> usize {
        self.header.len()
    }

    pub fn letters(&self, column: usize) -> String {
        column_letters(self.body.first.column + column as u32)
    }

    /// The header of a column, or else its letters.
    pub fn name(&self, column: usize) -> String {
        let name = clip(self.header[column].plain(self.date_system).trim(), 80);
        if name.is_empty() { self.letters(column) } else { name }
    }

    /// The columns that have this header, whatever its case and spaces.
    pub fn columns_headed(&self, name: &str) -> impl Iterator<Item = usize> {
        let wanted = normalize(name);
        (0..self.width())
            .filter(move |&column| cell_key(&self.header[column], self.date_system) == wanted)
    }

    /// Finds a column by its header, or else by its letters.
    pub fn column(&self, name: &str) -> Result<usize> {
        let headed: Vec<usize> = self.columns_headed(name).collect();
        match headed[..] {
            [column] => Ok(column),
            [] => self.column_lettered(name).ok_or_else(|| self.no_such_column(name)),
            _ => {
                let letters = list(headed.iter().map(|&column| self.letters(column)), 10);
                Err(Failure::invalid(format!("Several columns are called “{name}”."))
                    .advise(format!("Give its letters: {letters}.")))
            }
        }
    }

    fn column_lettered(&self, letters: &str) -> Option<usize> {
        let number = column_number(letters.trim())?;
        let column = number.checked_sub(self.body.first.column)? as usize;
        self.lettered.borrow_mut().push(number);
        (column < self.width()).then_some(column)
    }

    fn no_such_column(&self, name: &str) -> Failure {
        let columns = (0..self.width())
            .map(|column| format!("{} “{}”", self.letters(column), self.name(column)));
        Failure::invalid(format!("There is no column “{}”.", clip(name, 80)))
            .advise(format!("The columns are {}.", list(columns, 60)))
    }

    /// The columns with these names, or all of them where none is named.
    pub fn columns(&self, names: &[String]) -> Result<Vec<usize>> {
        if names.is_empty() {
            return Ok((0..self.width()).collect());
        }
        names.iter().map(|name| self.column(name)).collect()
    }

    pub fn cells_in(&self, column: usize) -> impl Iterator<Item = &Cell> {
        self.rows.iter().map(move |row| &row.cells[column])
    }

    /// A text that is equal for rows that say the same in these columns.
    pub fn row_key(&self, row: &Row, columns: &[usize]) -> String {
        let key = |&column: &usize| cell_key(&row.cells[column], self.date_system) + "\0";
        columns.iter().map(key).collect()
    }

    /// "4 rows in Sales!A2:C5, under the header in row 1".
    pub fn summary(&self) -> String {
        let mut summary =
            format!("{} in {}", count(self.rows.len(), "row"), self.body.on(&self.source));
        if self.has_header {
            summary += &format!(", under the header in row {}", self.body.first.row - 1);
        }
        summary
    }

    /// A file can have texts that are too long for any cell.
    pub fn require_texts_fit(&self) -> Result<()> {
        let is_too_long = |cell: &Cell| !fits_in_cell(cell.content.as_str());
        match self.rows.iter().find(|row| row.cells.iter().any(is_too_long)) {
            Some(row) => Err(Failure::invalid(format!(
                "Row {} has a text of over {MAX_TEXT_UNITS} characters, which no cell holds.",
                row.number
            ))),
            None => Ok(()),
        }
    }
}

/// A text that is equal for cells that say the same.
pub fn cell_key(cell: &Cell, date_system: DateSystem) -> String {
    normalize(&cell.plain(date_system))
}

/// A table for tests, from A1 on, with `|` between its cells. What reads as a number is one, unless
/// it starts with an apostrophe.
#[cfg(test)]
pub fn sample(text: &str) -> DataTable {
    use crate::model::dates::IsoDate;

    let date_system = DateSystem::default();
    let cell = |text: &str| {
        if let Ok(number) = text.parse() {
            Cell::general(Content::Number(number))
        } else if let Some(IsoDate { moment, format }) = IsoDate::parse(text) {
            Cell::new(Content::Number(date_system.serial(moment).unwrap()), format.into())
        } else if text.starts_with('=') {
            Cell::general(Content::Formula(text.into()))
        } else {
            Cell::general(Content::text(text.trim_start_matches('\'')))
        }
    };
    let rows: Vec<Row> = text
        .lines()
        .zip(1..)
        .map(|(line, number)| Row { number, cells: line.split('|').map(cell).collect() })
        .collect();
    let area = Area::new(1, 1, rows.len() as u32, rows[0].cells.len() as u32);
    DataTable::new("S".to_owned(), area, rows, true, date_system).unwrap()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_header_is_found_under_a_title() {
        for (text, row) in [
            ("a|b|c\n1|2|3", 1),
            ("Report||\n||\na|b|c\n1|2|3", 3),
            ("Report||\na|b|c\nx|y|z", 2),
            ("Name||\nx|1|2", 1),
            ("T||\n||\nx|2024|2025\ny|1|2", 3),
        ] {
            assert_eq!(sample(text).body.first.row, row + 1, "{text}");
        }
    }

    #[test]
    fn a_column_is_named_loosely_but_never_guessed() {
        let table = sample("Net  Sales |x|X|A\n1|2|3|4");
        assert_eq!(["net sales", "c", "A"].map(|name| table.column(name).unwrap()), [0, 2, 3]);
        assert_eq!(table.column("x").unwrap_err().advice.unwrap(), "Give its letters: B, C.");
        assert!(table.column("E").unwrap_err().advice.unwrap().contains("A “Net  Sales”"));
    }
}
