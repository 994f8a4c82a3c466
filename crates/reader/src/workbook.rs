//! An xlsx file: each sheet as a table of the values that were saved with it.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use chrono::{NaiveDate, TimeDelta};
use deskhand_base::attachments::{Body, Contents, Datum, Part, Unit};
use deskhand_base::text::count;
use deskhand_base::text::parse_value::{self, Parsed};
use deskhand_base::{Failure, Result};

use crate::damaged;
use crate::shape::Grid;

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let (mut book, mut parts) = (Xlsx::new(Cursor::new(bytes)).map_err(damaged)?, Vec::new());
    for sheet in book
        .sheets_metadata()
        .to_vec()
        .into_iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        let (mut cells, mut grid) =
            (book.worksheet_cells_reader(&sheet.name).map_err(damaged)?, Grid::default());
        let mut blanks = HashSet::new();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
            let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
            let (row, column) = cell.get_position();
            blanks.extend((*cell.get_value() == DataRef::Empty).then_some((row, column)));
            grid.put(
                row,
                column,
                datum(cell.get_value(), format.map_or("", |it| &it.format_code)),
            )?;
        }
        drop(cells);
        // Programs other than Excel often save formulas without calculating them.
        let mut uncalculated = 0;
        if !blanks.is_empty() {
            let mut formulas = book.worksheet_cells_reader(&sheet.name).map_err(damaged)?;
            while let Some(cell) = formulas.next_formula().map_err(damaged)? {
                uncalculated += usize::from(
                    !cell.get_value().is_empty() && blanks.contains(&cell.get_position()),
                );
            }
        }
        let notes = Vec::from_iter((uncalculated > 0).then(|| {
            format!(
                "Left empty: {} without a saved result. Save the file in Excel, and attach it again.",
                count(uncalculated, "formula")
            )
        }));
        let is_hidden = sheet.visible != SheetVisible::Visible;
        let body = grid.shape()?.map(|shaped| Body::Table(shaped.table(notes)));
        parts.extend(body.map(|body| Part { title: sheet.name, is_hidden, body }));
    }
    if parts.is_empty() {
        return Err(Failure::invalid("None of its sheets holds a value."));
    }
    Ok(Contents { kind: "Excel workbook".to_owned(), parts, ..Contents::default() })
}

fn datum(value: &DataRef, format: &str) -> Datum {
    match value {
        DataRef::Int(whole) => number(*whole as f64, format),
        DataRef::Float(float) => number(*float, format),
        DataRef::String(text) | DataRef::DurationIso(text) => Datum::text(text),
        DataRef::SharedString(text) => Datum::text(text),
        DataRef::Bool(value) => Datum::Bool(*value),
        DataRef::DateTime(moment) => date(moment),
        DataRef::DateTimeIso(text) => match parse_value::date(text, None) {
            Parsed::Clear((moment, _)) => Datum::date(moment),
            _ => Datum::text(text),
        },
        DataRef::Error(error) => Datum::text(&error.to_string()),
        DataRef::Empty => Datum::Empty,
    }
}

fn number(value: f64, format: &str) -> Datum {
    // A postcode whose zeros come from its format.
    if format.len() > 1
        && format.bytes().all(|byte| byte == b'0')
        && value >= 0.0
        && value.fract() == 0.0
    {
        return Datum::Text(format!("{value:0width$}", width = format.len()));
    }
    // `[$€-407]` shows euros, and a percent sign in quotes scales nothing.
    let signs = format.replace("[$", "[").replace("\\%", "").replace("%\"", "\"");
    if value.is_finite() {
        Datum::Number(value, Unit::of(&signs))
    } else {
        Datum::Text(value.to_string())
    }
}

fn date(moment: &ExcelDateTime) -> Datum {
    let serial = moment.as_f64();
    if !(0.0..2_958_466.0).contains(&serial) {
        return number(serial, "");
    }
    if moment.is_duration() || serial < 1.0 {
        let seconds = (serial * 86_400.0).round() as u64;
        return Datum::Text(format!(
            "{:02}:{:02}:{:02}",
            seconds / 3_600,
            seconds / 60 % 60,
            seconds % 60
        ));
    }
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into());
    let exact = date.and_then(|date| date.and_hms_opt(hour.into(), minute.into(), second.into()));
    exact.map_or_else(
        || number(serial, ""),
        |it| Datum::date(it + TimeDelta::seconds((milli >= 500).into())),
    )
}
