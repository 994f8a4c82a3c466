//! A range as records under named columns.

use deskhand_base::attachments::PREFIX;
use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};
use futures::future::try_join;

use super::Join;
use crate::a1::{Area, COLUMNS, ROWS, column_letters, column_number};
use crate::book::Book;
use crate::cell::{Cell, Content};
use crate::dates::Calendar;
use crate::grid::{self, Detail};
use crate::sheet::Sheet;
use deskhand_tools::Context;

/// How far down a header is looked for.
const TALLEST_TITLE: usize = 20;

#[derive(Clone)]
pub struct Frame {
    pub sheet: String,
    /// Where the records were read from.
    pub body: Area,
    pub has_header: bool,
    /// Without a header, these are empty.
    pub header: Vec<Cell>,
    pub rows: Vec<Row>,
    pub calendar: Calendar,
    /// What was ambiguous in the file that it came from.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct Row {
    /// On the sheet, when it was read.
    pub number: u32,
    pub cells: Vec<Cell>,
}

impl Row {
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Cell::is_empty)
    }
}

/// Which of the first rows is the header. Titles and empty rows above it fill far fewer columns.
pub fn header_row<'a>(rows: impl Iterator<Item = &'a [Cell]>) -> usize {
    let rows: Vec<&[Cell]> = rows.take(TALLEST_TITLE).collect();
    let filled = |row: &[Cell]| row.iter().filter(|cell| !cell.is_empty()).count();
    let most = rows.iter().map(|row| filled(row)).max().unwrap_or(0);
    let is_words = |row: &[Cell]| {
        row.iter().all(|cell| matches!(cell.value(), Content::Empty | Content::Text(_)))
    };
    let wide = rows.iter().position(|row| filled(row) * 2 > most);
    wide.filter(|&at| at == 0 || is_words(rows[at]) || filled(rows[at - 1]) == 0).unwrap_or(0)
}

/// The part of a reference that has values, from its header down. Titles above are skipped unless rows were named.
pub async fn locate_records<'a>(book: &'a Book, reference: &str) -> Result<(&'a Sheet, Area)> {
    let (sheet, asked) = book.locate(reference).await?;
    let filled = sheet
        .filled(asked)
        .await?
        .ok_or_else(|| Failure::invalid(format!("{} is empty.", asked.on(&sheet.name))))?;
    if asked.height() < ROWS {
        return Ok((sheet, if asked.width() < COLUMNS { asked } else { filled }));
    }
    let top = grid::read(sheet, filled.corner(TALLEST_TITLE as u32, 1_000), Detail::Values).await?;
    let above = header_row(top.cells.chunks(top.area.width() as usize));
    Ok((sheet, filled.rows_from(filled.first.row + above as u32).unwrap_or(filled)))
}

impl Frame {
    pub async fn read<'a>(
        book: &'a Book,
        reference: &str,
        has_header: bool,
    ) -> Result<(&'a Sheet, Self)> {
        let (sheet, asked) = book.locate(reference).await?;
        let (filled, tables) = try_join(sheet.filled(asked), book.table_infos()).await?;
        let filled = filled
            .ok_or_else(|| Failure::invalid(format!("{} is empty.", asked.on(&sheet.name))))?;
        let columns = if asked.last.column == COLUMNS { filled } else { asked };
        let totals = tables.iter().find(|it| {
            it.sheet == sheet.name
                && it.has_totals
                && it.area.last.row == filled.last.row
                && it.area.overlap(filled).is_some()
        });
        let bottom = (filled.last.row - u32::from(totals.is_some())).max(filled.first.row);
        let area = Area::new(filled.first.row, columns.first.column, bottom, columns.last.column);
        grid::refuse_too_many(area, grid::MOST_CELLS)?;

        let mut rows = Vec::new();
        for piece in grid::pieces(sheet, area, grid::PIECE, "Reading cells") {
            let cells = grid::read(sheet, piece, Detail::Values).await?.cells;
            rows.extend(
                cells
                    .chunks(area.width() as usize)
                    .zip(piece.first.row..)
                    .map(|(cells, number)| Row { number, cells: cells.to_vec() }),
            );
        }
        Ok((sheet, Self::new(sheet.name.clone(), area, rows, has_header, book.calendar)?))
    }

    pub fn new(
        sheet: String,
        area: Area,
        rows: Vec<Row>,
        has_header: bool,
        calendar: Calendar,
    ) -> Result<Self> {
        let above =
            if has_header { header_row(rows.iter().map(|row| &row.cells[..])) + 1 } else { 0 };
        Self::under(sheet, area, rows, above, calendar)
    }

    /// The header is the last of the rows `above` the records.
    pub(super) fn under(
        sheet: String,
        area: Area,
        mut rows: Vec<Row>,
        above: usize,
        calendar: Calendar,
    ) -> Result<Self> {
        let header = rows
            .drain(..above)
            .next_back()
            .map_or_else(|| vec![Cell::default(); area.width() as usize], |row| row.cells);
        let alone = || {
            Failure::invalid(format!("{} has nothing under its header.", area.on(&sheet)))
                .advise("If it has none, set has_header to false.")
        };
        let body = area.rows_from(area.first.row + above as u32).ok_or_else(alone)?;
        Ok(Self { sheet, body, has_header: above > 0, header, rows, calendar, notes: Vec::new() })
    }

    /// From a range, or from an attached file, which has no sheet.
    pub async fn of<'a>(
        book: &'a Book,
        context: &Context,
        reference: &str,
        has_header: bool,
    ) -> Result<(Option<&'a Sheet>, Self)> {
        let is_named =
            |name: &String| reference.split('#').next() == Some(name) && book.named(name).is_err();
        if reference.starts_with(PREFIX) || context.attachments.names().iter().any(is_named) {
            return Ok((
                None,
                Self::attached(context, reference, has_header, book.calendar).await?,
            ));
        }
        Self::read(book, reference, has_header).await.map(|(sheet, frame)| (Some(sheet), frame))
    }

    /// The other table of a join.
    pub async fn joined(
        book: &Book,
        context: &Context,
        join: Option<&Join>,
    ) -> Result<Option<Self>> {
        let Some(join) = join else { return Ok(None) };
        Ok(Some(Self::of(book, context, &join.range, true).await?.1))
    }

    /// Only the header, which is the first row of `area`.
    pub async fn header_of(book: &Book, sheet: &Sheet, area: Area) -> Result<Self> {
        let cells = grid::read(sheet, area.row(area.first.row), Detail::Values).await?.cells;
        Self::new(
            sheet.name.clone(),
            area,
            vec![Row { number: area.first.row, cells }],
            true,
            book.calendar,
        )
    }

    pub fn letters(&self, column: usize) -> String {
        column_letters(self.body.first.column + column as u32)
    }

    /// Its header, or else its letters.
    pub fn name(&self, column: usize) -> String {
        Some(clip(self.header[column].plain(self.calendar).trim(), 80))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| self.letters(column))
    }

    /// By its header, or else by its letters.
    pub fn column(&self, name: &str) -> Result<usize> {
        let (all, wanted) = (0..self.header.len(), fold(name));
        let named: Vec<usize> = all
            .clone()
            .filter(|&column| key(&self.header[column], self.calendar) == wanted)
            .collect();
        let lettered = column_number(name.trim())
            .and_then(|number| number.checked_sub(self.body.first.column))
            .map(|it| it as usize);
        match (&named[..], lettered.filter(|column| all.contains(column))) {
            (&[column], _) | (&[], Some(column)) => Ok(column),
            ([], None) => {
                Err(Failure::invalid(format!("There is no column “{}”.", clip(name, 80))).advise(
                    format!(
                        "The columns are {}.",
                        list(all.map(|it| format!("{} “{}”", self.letters(it), self.name(it))), 60)
                    ),
                ))
            }
            _ => Err(Failure::invalid(format!("Several columns are called “{name}”.")).advise(
                format!(
                    "Give its letters: {}.",
                    list(named.iter().map(|&it| self.letters(it)), 10)
                ),
            )),
        }
    }

    /// All of them, where none is named.
    pub fn columns(&self, names: &[String]) -> Result<Vec<usize>> {
        if names.is_empty() {
            Ok((0..self.header.len()).collect())
        } else {
            names.iter().map(|name| self.column(name)).collect()
        }
    }

    /// Equal for rows that say the same in these columns.
    pub fn key(&self, row: &Row, columns: &[usize]) -> String {
        columns.iter().map(|&column| key(&row.cells[column], self.calendar) + "\0").collect()
    }

    pub fn summary(&self) -> String {
        let header = if self.has_header {
            format!(", under the header in row {}", self.body.first.row - 1)
        } else {
            String::new()
        };
        format!("{} in {}{header}", count(self.rows.len(), "row"), self.body.on(&self.sheet))
    }
}

/// Case and stray spaces make no difference.
pub fn fold(text: &str) -> String {
    squeeze(text).to_lowercase()
}

/// Without spaces at the ends, and with one ordinary space between words. Line breaks stay.
pub fn squeeze(text: &str) -> String {
    let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}');
    let line = |line: &str| {
        line.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    text.trim_matches(is_space).split('\n').map(line).collect::<Vec<_>>().join("\n")
}

pub fn key(cell: &Cell, calendar: Calendar) -> String {
    fold(&cell.plain(calendar))
}

/// For tests: rows with `|` between cells, from A1 on. What reads as a number is one, unless it starts with `'`.
#[cfg(test)]
pub fn sample(text: &str) -> Frame {
    let cell = |text: &str| match (text.parse(), crate::dates::parse(text)) {
        (Ok(number), _) => Cell::new(Content::Number(number), "General".into()),
        (_, Some((moment, format))) => {
            Cell::new(Content::Number(Calendar::default().serial(moment).unwrap()), format.into())
        }
        _ if text.starts_with('=') => Cell::new(Content::Formula(text.into()), "General".into()),
        _ => Cell::new(Content::text(text.trim_start_matches('\'')), "General".into()),
    };
    let rows: Vec<Row> = text
        .lines()
        .zip(1..)
        .map(|(line, number)| Row { number, cells: line.split('|').map(cell).collect() })
        .collect();
    let area = Area::new(1, 1, rows.len() as u32, rows[0].cells.len() as u32);
    Frame::new("S".to_owned(), area, rows, true, Calendar::default()).unwrap()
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
        let frame = sample("Net  Sales |x|X|A\n1|2|3|4");
        assert_eq!(["net sales", "c", "A"].map(|name| frame.column(name).unwrap()), [0, 2, 3]);
        assert_eq!(frame.column("x").unwrap_err().advice.unwrap(), "Give its letters: B, C.");
        assert!(frame.column("E").unwrap_err().advice.unwrap().contains("A “Net  Sales”"));
    }
}
