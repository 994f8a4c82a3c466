//! Reading the cells of an area.

use deskhand_core::{Failure, FailureKind, Result};

use super::a1::{Area, Position};
use super::book::{Book, Sheet};
use super::cell::{Cell, Content};
use super::dates::is_date_format;
use crate::office::excel::{Range, RangeAreas};
use crate::office::{Class, Load};

/// How far above an area a merge that reaches into it is looked for.
const TALLEST_MERGE: u32 = 100;

pub struct Grid {
    pub area: Area,
    /// Row by row.
    cells: Vec<Cell>,
}

impl Grid {
    pub fn at(&self, position: Position) -> &Cell {
        let (row, column) = (position.row - self.area.first.row, position.column - self.area.first.column);
        &self.cells[(row * self.area.width() + column) as usize]
    }

    /// For each row that is not empty, its number and its cells for the model.
    pub fn rows(&self, longest: usize) -> impl Iterator<Item = (u32, Vec<(Position, String)>)> {
        let rows = (self.area.first.row..=self.area.last.row).map(move |row| {
            let positions = Area::new(row, self.area.first.column, row, self.area.last.column).positions();
            (
                row,
                positions
                    .filter_map(|at| Some((at, format!("{at} {}", self.at(at).describe(longest)?))))
                    .collect::<Vec<_>>(),
            )
        });
        rows.filter(|(_, cells)| !cells.is_empty())
    }

    pub fn lines(&self, longest: usize) -> impl Iterator<Item = String> {
        self.rows(longest).map(|(_, cells)| line(&cells))
    }
}

pub fn line(cells: &[(Position, String)]) -> String {
    cells.iter().map(|(_, cell)| cell.as_str()).collect::<Vec<_>>().join(" | ")
}

pub async fn read_one(book: &Book, sheet: &Sheet, area: Area) -> Result<Grid> {
    Ok(read(book, &[(sheet, area)]).await?.remove(0))
}

/// One grid for each area, in one round trip unless that is too large or holds dates.
pub async fn read(book: &Book, areas: &[(&Sheet, Area)]) -> Result<Vec<Grid>> {
    let mut cells = cells(book, areas).await?;
    let is_date = |cell: &&mut Cell| matches!(cell.value(), Content::Number(_)) && is_date_format(&cell.format);
    let dates: Vec<&mut Cell> = cells.iter_mut().filter(is_date).collect();
    if !dates.is_empty() {
        let calendar = book.calendar().await?;
        for cell in dates {
            cell.date = if let Content::Number(serial) = cell.value() { calendar.iso(*serial) } else { None };
        }
    }
    let mut cells = cells.into_iter();
    Ok(areas
        .iter()
        .map(|&(_, area)| Grid { area, cells: cells.by_ref().take(area.cells() as usize).collect() })
        .collect())
}

async fn cells(book: &Book, areas: &[(&Sheet, Area)]) -> Result<Vec<Cell>> {
    let properties = || (Range::FORMULAS, Range::VALUES, Range::VALUE_TYPES, Range::NUMBER_FORMAT, Range::TEXT);
    let loads: Vec<Load<_>> = areas.iter().map(|(sheet, area)| sheet.range(*area).load(properties())).collect();
    let found = match book.batch.read(loads).await {
        // Excel on the web answers with at most 5 MB.
        Err(failure) if failure.kind == FailureKind::TooLarge => {
            let [first, second] = halves(areas).ok_or(failure)?;
            let mut all = Box::pin(cells(book, &first)).await?;
            all.extend(Box::pin(cells(book, &second)).await?);
            return Ok(all);
        }
        found => found?,
    };
    let mut all = Vec::new();
    for (formulas, values, kinds, formats, texts) in found {
        let entered = formulas.iter().flatten().zip(values.iter().flatten()).zip(kinds.into_iter().flatten());
        let cells = entered.zip(formats.iter().flatten().zip(texts.into_iter().flatten()));
        all.extend(
            cells.map(|(((formula, value), kind), (format, text))| Cell::read(formula, value, kind, format, text)),
        );
    }
    let is_whole = all.len() as u64 == areas.iter().map(|(_, area)| area.cells()).sum::<u64>();
    if is_whole { Ok(all) } else { Err(Failure::host("Excel returned other cells than were asked for.")) }
}

/// The same cells in the same order, as two requests.
fn halves<'a>(areas: &[(&'a Sheet, Area)]) -> Option<[Vec<(&'a Sheet, Area)>; 2]> {
    let &[(sheet, area)] = areas else {
        let (first, second) = areas.split_at(areas.len() / 2);
        return Some([first.to_vec(), second.to_vec()]).filter(|_| !first.is_empty());
    };
    let (first, start) = match (area.height() / 2, area.width() / 2) {
        (0, 0) => return None,
        (0, columns) => (area.corner(1, columns), Position { column: area.first.column + columns, ..area.first }),
        (rows, _) => (area.corner(rows, area.width()), Position { row: area.first.row + rows, ..area.first }),
    };
    Some([vec![(sheet, first)], vec![(sheet, Area { first: start, last: area.last })]])
}

/// The merges that overlap an area. Excel misses one that starts outside of what it is asked about (office-js #3611),
/// and fails on more than 512.
pub async fn merges(book: &Book, sheet: &Sheet, area: Area) -> Result<Vec<Area>> {
    let top = area.first.row.saturating_sub(TALLEST_MERGE).max(1);
    let (mut windows, mut merges) = (vec![Area::new(top, 1, area.last.row, area.last.column)], Vec::new());
    let mut splits = 0;
    while let Some(window) = windows.pop() {
        let load = sheet.range(window).get_merged_areas_or_null_object().load(RangeAreas::ADDRESS);
        match book.batch.read(load).await {
            Ok(found) => merges.extend(found.iter().flat_map(|(_, address)| Area::all_in(address))),
            Err(failure) if failure.kind == FailureKind::Host && window.height() > 1 && splits < 40 => {
                let upper = window.corner(window.height() / 2, window.width());
                windows.extend(window.rows_from(upper.last.row + 1).into_iter().chain([upper]));
                splits += 1;
            }
            Err(failure) => return Err(failure),
        }
    }
    merges.retain(|merge| merge.overlap(area).is_some());
    Ok(merges)
}
