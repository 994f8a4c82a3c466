//! Reading the cells of an area, in pieces that Excel will answer.

use std::rc::Rc;

use deskhand_base::{Failure, FailureKind, Result};

use super::a1::{Area, Position};
use super::cell::{Cell, GENERAL};
use super::dates::Calendar;
use super::sheet::Sheet;
use crate::bindings::{Range, RangeAreas, SpecialCellType};
use deskhand_office::{Class, Load, Loads};

/// With ordinary contents, a piece is about a quarter of the 5 MB that Excel on the web answers with.
pub const PIECE: u32 = 20_000;
/// The most cells that one call changes or holds in the pane.
pub const MOST_CELLS: u64 = 5_000_000;
/// The most cells of a sheet that one call looks through.
const MOST_SCANNED: u64 = 20_000_000;

pub struct Grid {
    pub area: Area,
    /// Row by row.
    pub cells: Vec<Cell>,
}

/// Displayed text costs Excel time and the pane memory, so bulk reads go without.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Shown,
    Values,
}

impl Grid {
    pub fn at(&self, position: Position) -> &Cell {
        &self.cells[self.area.index(position)]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Position, &Cell)> {
        self.area.positions().zip(&self.cells)
    }

    /// For each row that is not empty, its number and its cells for the model.
    pub fn rows(
        &self,
        calendar: Calendar,
        longest: usize,
    ) -> impl Iterator<Item = (u32, Vec<(Position, String)>)> {
        let told =
            move |at| Some((at, format!("{at} {}", self.at(at).describe(calendar, longest)?)));
        let rows = (self.area.first.row..=self.area.last.row)
            .map(move |row| (row, Vec::from_iter(self.area.row(row).positions().filter_map(told))));
        rows.filter(|(_, cells)| !cells.is_empty())
    }

    pub fn lines(&self, calendar: Calendar, longest: usize) -> impl Iterator<Item = String> {
        self.rows(calendar, longest).map(|(_, cells)| line(&cells))
    }
}

pub fn line(cells: &[(Position, String)]) -> String {
    cells.iter().map(|(_, cell)| cell.as_str()).collect::<Vec<_>>().join(" | ")
}

pub fn refuse_too_many(area: Area, most: u64) -> Result<()> {
    match area.cells() {
        cells if cells > most => Err(Failure::invalid(format!(
            "{area} has {cells} cells, and one call takes at most {most}."
        ))
        .advise("Work on it in parts.")),
        _ => Ok(()),
    }
}

pub fn refuse_too_many_in(places: &[(&Sheet, Area)], most: u64) -> Result<()> {
    match places.iter().map(|(_, area)| area.cells()).sum::<u64>() {
        cells if cells > most => Err(Failure::invalid(format!(
            "These are {cells} cells, and one call takes at most {most}."
        ))
        .advise("Work on them in parts.")),
        _ => Ok(()),
    }
}

/// One value for each cell, row by row. An answer that is too large is asked for again in halves.
pub async fn each<T>(
    sheet: &Sheet,
    area: Area,
    load: impl Fn(&Range) -> Load<Vec<T>>,
) -> Result<Vec<T>> {
    let (mut rest, mut all) = (vec![area], Vec::new());
    while let Some(part) = rest.pop() {
        match sheet.ask(|| load(&sheet.range(part))).await {
            Ok(values) if values.len() as u64 == part.cells() => all.extend(values),
            Ok(_) => return Err(Failure::host("Excel returned other cells than were asked for.")),
            Err(failure) if failure.kind == FailureKind::TooLarge => {
                rest.extend(part.halves().ok_or(failure)?.into_iter().rev())
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(all)
}

pub fn flat<T>(rows: Vec<Vec<T>>) -> Vec<T> {
    rows.into_iter().flatten().collect()
}

/// Of at most a [`PIECE`].
pub async fn read(sheet: &Sheet, area: Area, detail: Detail) -> Result<Grid> {
    let load = |range: &Range| {
        let entered =
            range.load((Range::FORMULAS, Range::VALUES, Range::VALUE_TYPES, Range::NUMBER_FORMAT));
        (entered, (detail == Detail::Shown).then(|| range.load(Range::TEXT))).then(
            move |((formulas, values, kinds, formats), texts)| {
                let entered = formulas
                    .iter()
                    .flatten()
                    .zip(values.iter().flatten())
                    .zip(kinds.into_iter().flatten());
                let (mut texts, mut known) =
                    (texts.into_iter().flatten().flatten(), Vec::<Rc<str>>::new());
                let cell = |(((formula, value), kind), format): (_, &serde_json::Value)| {
                    Cell::read(
                        formula,
                        value,
                        kind,
                        shared(&mut known, format.as_str().unwrap_or(GENERAL)),
                        texts.next().unwrap_or_default(),
                    )
                };
                entered.zip(formats.iter().flatten()).map(cell).collect()
            },
        )
    };
    Ok(Grid { area, cells: each(sheet, area, load).await? })
}

/// A workbook has at most a few hundred number formats, and most cells have the same.
fn shared(known: &mut Vec<Rc<str>>, format: &str) -> Rc<str> {
    known.iter().find(|it| &***it == format).cloned().unwrap_or_else(|| {
        known.push(format.into());
        known[known.len() - 1].clone()
    })
}

/// The pieces of an area, which report their progress where there are several.
pub fn pieces<'a>(
    sheet: &'a Sheet,
    area: Area,
    cells: u32,
    doing: &'static str,
) -> impl Iterator<Item = Area> + 'a {
    area.pieces(cells).inspect(move |piece| {
        if *piece != area {
            sheet.excel.job_control.report(doing, area.index(piece.first) as u64, area.cells());
        }
    })
}

/// The pieces of an area that is looked through and not kept.
pub fn scan(sheet: &Sheet, area: Area) -> Result<impl Iterator<Item = Area> + '_> {
    refuse_too_many(area, MOST_SCANNED).map_err(|failure| failure.within(&sheet.title()))?;
    Ok(pieces(sheet, area, PIECE, "Reading cells"))
}

/// Shows `visit` every formula of a sheet, and any text that looks like one.
pub async fn formulas(sheet: &Sheet, mut visit: impl FnMut(Position, &str)) -> Result<()> {
    let any = || {
        sheet
            .handle
            .get_range(None)
            .get_special_cells_or_null_object(SpecialCellType::Formulas, None)
            .load(RangeAreas::CELL_COUNT)
    };
    let (Some(used), Some(_)) = sheet.ask(|| (sheet.load_used(true), any())).await? else {
        return Ok(());
    };
    for piece in scan(sheet, used)? {
        let entered = each(sheet, piece, |range| range.load(Range::FORMULAS).then(flat)).await?;
        let formulas = piece
            .positions()
            .zip(&entered)
            .filter_map(|(at, it)| Some((at, it.as_str().filter(|it| it.starts_with('='))?)));
        formulas.for_each(|(at, formula)| visit(at, formula));
    }
    Ok(())
}
