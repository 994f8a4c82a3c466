//! The ways in which scripts get from a sheet or a range to other cells.

use super::{on_range, on_sheet};
use crate::excel::Workbook;
use crate::excel::grid::area::{Area, Axis, Place};
use crate::protocol::{Api, Error, Reply, Result, object, value};

/// The range between two corners, which must both be on the sheet.
fn between(book: &Workbook, first: Option<Place>, last: Option<Place>) -> Result<Reply> {
    match first.zip(last) {
        Some((first, last)) if first.row <= last.row && first.column <= last.column => {
            book.range(first.area().union(last.area()))
        }
        _ => Err(Error::invalid_argument("The range is outside the sheet, or has no cells.")),
    }
}

fn last_cell(area: Area) -> Place {
    area.at(area.bottom, area.right)
}

pub fn define(api: &mut Api<Workbook>) {
    on_sheet(api, "Worksheet")
        .call("getCell", |book, &sheet, args| {
            let place = Area::whole(sheet).first().offset(args.get(0)?, args.get(1)?);
            between(book, place, place)
        })
        .call("getRangeByIndexes", |book, &sheet, args| {
            let first = Area::whole(sheet).first().offset(args.get(0)?, args.get(1)?);
            let (rows, columns): (i32, i32) = (args.get(2)?, args.get(3)?);
            let last = first
                .and_then(|first| first.offset(rows.saturating_sub(1), columns.saturating_sub(1)));
            between(book, first, last)
        });
    on_range(api, "Range")
        .get("worksheet", |_, area| object(area.sheet))
        .get("rowIndex", |_, area| value(area.top - 1))
        .get("columnIndex", |_, area| value(area.left - 1))
        .call("getOffsetRange", |book, &area, args| {
            let (rows, columns) = (args.get(0)?, args.get(1)?);
            between(book, area.first().offset(rows, columns), last_cell(area).offset(rows, columns))
        })
        .call("getResizedRange", |book, &area, args| {
            between(book, Some(area.first()), last_cell(area).offset(args.get(0)?, args.get(1)?))
        })
        .call("getColumn", |book, &area, args| {
            let column = area.columns().nth(args.get(0)?);
            let outside = || Error::invalid_argument("The column is outside the range.");
            book.range(area.line(Axis::Columns, column.ok_or_else(outside)?))
        })
        .call("getLastCell", |book, &area, _| book.range(last_cell(area).area()));
    for (axis, last, entire) in [
        (Axis::Rows, "getLastRow", "getEntireRow"),
        (Axis::Columns, "getLastColumn", "getEntireColumn"),
    ] {
        on_range(api, "Range")
            .call(last, move |book, &area, _| book.range(area.line(axis, area.last_line(axis))))
            .call(entire, move |book, &area, _| {
                book.range(Area::whole(area.sheet).with_span(axis, area.span(axis)))
            });
    }
}
