//! An xlsx file: each sheet as a table of the values that were saved with it, and a text of all
//! that stands beside the cells.

mod annotations;
mod details;

use std::collections::HashMap;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetVisible, Xlsx};
use chrono::{NaiveDate, TimeDelta};
use deskhand_base::attachments::{Body, Contents, Datum, Part, Unit};
use deskhand_base::text::parse_value::{self, Parsed};
use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Package, Relationship};

use self::annotations::Annotations;
use self::details::{Details, Position};
use crate::columns::{self, Source};
use crate::figures::Formatter;
use crate::grid::{FoundTable, SparseGrid};
use crate::refusals::damaged;

/// The serial of the day after 31 December 9999, which is Excel's last date.
const END_SERIAL: f64 = 2_958_466.0;

/// The bytes are owned, as in [`Package`], so that the module holds the generic zip reader only
/// once.
type Workbook = Xlsx<Cursor<Vec<u8>>>;

pub fn read(package: &Package, main: &str, bytes: &[u8]) -> Result<Contents> {
    let mut workbook = Workbook::new(Cursor::new(bytes.to_vec())).map_err(damaged)?;
    let mut formatter = Formatter::new(workbook.has_1904_epoch());
    let sheet_parts = sheet_parts(package, main)?;
    let effects = details::shared_effects(package, main)?;
    let mut annotations = Annotations::new(package, main)?;
    let mut parts = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        let Some(link) = sheet_parts.get(&sheet.name) else {
            return Err(damaged(format!("it lacks the sheet “{}”", sheet.name)));
        };
        let is_hidden = sheet.visible != SheetVisible::Visible;
        let mut details = Details::default();
        let mut found = None;
        if link.kind() == "worksheet" {
            details = Details::read(package, &link.target, &effects)?;
            found = read_cells(&mut workbook, &sheet.name, &mut details, &mut formatter)?;
        }
        annotations.add_sheet(&sheet.name, is_hidden, &link.target, &details, found.as_ref())?;
        if let Some(found) = found {
            parts.push(Part {
                title: sheet.name,
                is_hidden,
                body: Body::Table(found.into_table()),
            });
        }
    }
    let (text, notes) = annotations.finish();
    parts.extend(text);
    if parts.is_empty() {
        let empty = Failure::invalid("It is empty: none of its sheets holds a value.");
        return Err(notes.iter().fold(empty, |failure, note| failure.and(note)));
    }
    Ok(Contents { kind: "Excel workbook".to_owned(), parts, notes, ..Contents::default() })
}

/// The relationship that leads to each sheet, by its name.
fn sheet_parts(package: &Package, main: &str) -> Result<HashMap<String, Relationship>> {
    let links = package.relationships(main)?;
    package.read_xml(main, |root| {
        let sheets = root.child("sheets").into_iter().flat_map(Element::elements);
        let part = |id| links.iter().find(|link| link.id == id).cloned();
        sheets
            .filter_map(|sheet| Some((sheet.attr("name")?.to_owned(), part(sheet.attr("id")?)?)))
            .collect()
    })
}

fn read_cells(
    workbook: &mut Workbook,
    name: &str,
    details: &mut Details,
    formatter: &mut Formatter,
) -> Result<Option<FoundTable>> {
    let mut grid = SparseGrid::default();
    let mut cells = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(damaged)? {
        let style = cells.styles().get(style);
        let format = style.and_then(|style| style.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let (row, column) = cell.get_position();
        let datum = match details.texts.remove(&Position { row, column }) {
            Some(text) => Datum::text(&text),
            None => datum(cell.get_value(), format, formatter),
        };
        let font = style.and_then(|style| style.font.as_ref());
        if datum != Datum::Empty && font.is_some_and(|font| font.has_strikethrough()) {
            details.struck.push(Position { row, column });
        }
        grid.put(row, column, datum)?;
    }
    let Some(mut found) = grid.find_table()? else { return Ok(None) };
    columns::infer_types(&mut found, Source::Sheet);
    note_details(&mut found, details);
    Ok(Some(found))
}

fn note_details(found: &mut FoundTable, details: &Details) {
    // Programs other than Excel often save formulas without calculating them.
    if details.uncalculated > 0 {
        found.notes.push(format!(
            "Left empty: {} without a saved result. Save the file in Excel, and attach it again.",
            count(details.uncalculated, "formula")
        ));
    }
    let rows = (1..).zip(&found.grid_rows).filter(|(_, row)| details.hidden_rows.contains(row));
    let rows: Vec<usize> = rows.map(|(number, _)| number).collect();
    let runs = rows.chunk_by(|row, next| row + 1 == *next);
    found.layout.hidden_rows = runs.map(|run| [run[0], run[run.len() - 1]]).collect();

    let columns = found.grid_columns.iter().zip(&found.rows[0]).zip(1..);
    let hidden = columns.filter(|((column, _), _)| details.hides_column(**column));
    let hidden = hidden.map(|((_, name), number): (_, usize)| match name {
        Datum::Empty => format!("column {number}"),
        name => format!("the column “{}”", clip(&name.plain(), 40)),
    });
    let all = (!rows.is_empty()).then(|| count(rows.len(), "row")).into_iter().chain(hidden);
    let all = list(all, 20);
    if !all.is_empty() {
        found.notes.push(format!("Hidden in the file, and included: {all}."));
    }
    if !details.struck.is_empty() {
        let cells = count(details.struck.len(), "cell");
        found.notes.push(format!("Struck through in the file, and included: {cells}."));
    }
}

fn datum(value: &DataRef, format: &str, formatter: &mut Formatter) -> Datum {
    match value {
        DataRef::Int(whole) => formatter.number(*whole as f64, format),
        DataRef::Float(float) => formatter.number(*float, format),
        DataRef::String(text) | DataRef::DurationIso(text) => Datum::text(text),
        DataRef::SharedString(text) => Datum::text(text),
        DataRef::Bool(value) => Datum::Bool(*value),
        DataRef::DateTime(moment) if (0.0..END_SERIAL).contains(&moment.as_f64()) => {
            formatter.date(date(moment), moment.as_f64(), format)
        }
        DataRef::DateTime(moment) => formatter.number(moment.as_f64(), ""),
        DataRef::DateTimeIso(text) => match parse_value::date(text, None) {
            Parsed::Clear((moment, _)) => Datum::date(moment),
            _ => Datum::text(text),
        },
        DataRef::Error(error) => Datum::text(&error.to_string()),
        DataRef::Empty => Datum::Empty,
    }
}

/// A time without a day, and a duration, are a number of days.
fn date(moment: &ExcelDateTime) -> Datum {
    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = NaiveDate::from_ymd_opt(year.into(), month.into(), day.into());
    let exact = date.and_then(|date| date.and_hms_opt(hour.into(), minute.into(), second.into()));
    match exact.filter(|_| !moment.is_duration() && moment.as_f64() >= 1.0) {
        Some(exact) => Datum::date(exact + TimeDelta::seconds((milli >= 500).into())),
        None => Datum::Number(moment.as_f64(), Unit::None),
    }
}
