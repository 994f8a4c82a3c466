//! An xlsx file: each sheet as a table of the values that were saved with it.

use std::collections::HashSet;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use chrono::{NaiveDate, TimeDelta};
use deskhand_base::attachments::{Body, Contents, Datum, Part, Table, Unit};
use deskhand_base::text::count;
use deskhand_base::text::parse_value::{self, Parsed};
use deskhand_base::{Failure, Result};

use crate::grid::SparseGrid;
use crate::refusals::damaged;

const SECONDS_PER_DAY: f64 = 86_400.0;
/// The serial of the day after 31 December 9999, which is Excel's last date.
const END_SERIAL: f64 = 2_958_466.0;

/// The bytes are owned, as in [`Package`](deskhand_ooxml::Package), so that the module holds the
/// generic zip reader only once.
type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub fn read(bytes: &[u8]) -> Result<Contents> {
    let mut workbook = Workbook::new(Cursor::new(bytes.to_vec())).map_err(damaged)?;
    let mut parts = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet
            && let Some(table) = read_sheet(&mut workbook, &sheet.name)?
        {
            let is_hidden = sheet.visible != SheetVisible::Visible;
            parts.push(Part { title: sheet.name, is_hidden, body: Body::Table(table) });
        }
    }
    if parts.is_empty() {
        return Err(Failure::invalid("None of its sheets holds a value."));
    }
    Ok(Contents { kind: "Excel workbook".to_owned(), parts, ..Contents::default() })
}

fn read_sheet(workbook: &mut Workbook, name: &str) -> Result<Option<Table>> {
    let mut grid = SparseGrid::default();
    let mut blanks = HashSet::new();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let format = cells.styles().get(style).and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let (row, column) = cell.get_position();
        if *cell.get_value() == DataRef::Empty {
            blanks.insert((row, column));
        }
        grid.put(row, column, datum(cell.get_value(), format))?;
    }
    drop(cells);

    // Programs other than Excel often save formulas without calculating them.
    let mut uncalculated = 0;
    if !blanks.is_empty() {
        let mut formulas = workbook.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(cell) = formulas.next_formula().map_err(damaged)? {
            if !cell.get_value().is_empty() && blanks.contains(&cell.get_position()) {
                uncalculated += 1;
            }
        }
    }
    let mut notes = Vec::new();
    if uncalculated > 0 {
        notes.push(format!(
            "Left empty: {} without a saved result. Save the file in Excel, and attach it again.",
            count(uncalculated, "formula")
        ));
    }
    Ok(grid.find_table()?.map(|table| table.with_notes(notes)))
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
    // A format such as 00000 gives a postcode its leading zeros, so the value is a code.
    if format.len() > 1
        && format.bytes().all(|byte| byte == b'0')
        && value >= 0.0
        && value.fract() == 0.0
    {
        return Datum::Text(format!("{value:0width$}", width = format.len()));
    }
    // The `$` in `[$€-407]` is no dollar sign, and a percent sign in quotes scales nothing.
    let signs = format.replace("[$", "[").replace("\\%", "").replace("%\"", "\"");
    if value.is_finite() {
        Datum::Number(value, Unit::of(&signs))
    } else {
        Datum::Text(value.to_string())
    }
}

fn date(moment: &ExcelDateTime) -> Datum {
    let serial = moment.as_f64();
    if !(0.0..END_SERIAL).contains(&serial) {
        return number(serial, "");
    }
    if moment.is_duration() || serial < 1.0 {
        let seconds = (serial * SECONDS_PER_DAY).round() as u64;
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
    match exact {
        Some(exact) => Datum::date(exact + TimeDelta::seconds((milli >= 500).into())),
        None => number(serial, ""),
    }
}
