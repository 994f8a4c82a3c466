//! The formats of a range, and the sizes of its rows and columns.

use serde_json::json;

use super::{finish, on_range};
use crate::excel::Workbook;
use crate::excel::formatting::format_paths::{ALIGNMENT_KEYS, FILL_KEYS, FONT_KEYS};
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::read::uniform;
use crate::excel::values::number;
use crate::protocol::{Api, Error, Reply, object, value};

/// The state of a `RangeBorder`: one side of each of some cells.
#[derive(Clone, Copy)]
struct Border(Area, &'static str);

fn define_borders(api: &mut Api<Workbook>) {
    on_range(api, "RangeBorderCollection").call("getItem", |_, &area, args| {
        let lines = |axis, span| area.with_span(axis, span);
        let Area { top, left, bottom, right, .. } = area;
        object(match args.get::<String>(0)?.as_str() {
            _ if area.is_unbounded() => return Err(Error::lacks("borders on whole lines")),
            "EdgeTop" => Border(area.line(Axis::Rows, top), "top"),
            "EdgeBottom" => Border(area.line(Axis::Rows, bottom), "bottom"),
            "EdgeLeft" => Border(area.line(Axis::Columns, left), "left"),
            "EdgeRight" => Border(area.line(Axis::Columns, right), "right"),
            "InsideHorizontal" => Border(lines(Axis::Rows, (top, bottom - 1)), "bottom"),
            "InsideVertical" => Border(lines(Axis::Columns, (left, right - 1)), "right"),
            "DiagonalUp" => Border(area, "diagonalUp"),
            _ => Border(area, "diagonalDown"),
        })
    });
    for key in ["color", "style", "weight"] {
        api.class::<Border>("RangeBorder").set(key, move |book, &Border(area, side), args| {
            book.sheets[area.sheet].check_allows("formatCells")?;
            let change = json!({key: args.json(0)});
            finish(area.places().try_for_each(|place| book.set_border(place, side, &change)))
        });
    }
}

pub fn define(api: &mut Api<Workbook>) {
    let groups = [
        ("RangeFormat", "", ALIGNMENT_KEYS),
        ("RangeFont", "font.", FONT_KEYS),
        ("RangeFill", "fill.", FILL_KEYS),
        ("FormatProtection", "protection.", "locked formulaHidden"),
    ];
    for (class, group, keys) in groups {
        for key in keys.split(' ') {
            on_range(api, class)
                .get(key, move |book, &area| {
                    let sample = book.sample(area);
                    value(book.shared(sample, &format!("{group}{key}")))
                })
                .set(key, move |book, &area, args| {
                    finish(book.set_property(area, &format!("{group}{key}"), args.json(0)))
                });
        }
    }
    for (class, name) in [
        ("Range", "format"),
        ("RangeFormat", "borders"),
        ("RangeFormat", "font"),
        ("RangeFormat", "fill"),
        ("RangeFormat", "protection"),
    ] {
        on_range(api, class).get(name, |book, &area| book.range(area));
    }
    define_borders(api);
    on_range(api, "Range")
        .call("getCellProperties", |book, &area, args| {
            book.cell_properties(area, args.json(0)).map(Reply::Value)
        })
        .write("setCellProperties", |book, &area, args| {
            finish(book.set_cell_properties(area, args.json(0).as_array().map_or(&[], |rows| rows)))
        });

    let rows = [
        "rowHidden",
        "top",
        "height",
        "getRowProperties",
        "setRowProperties",
        "rowHeight",
        "useStandardHeight",
        "autofitRows",
    ];
    let columns = [
        "columnHidden",
        "left",
        "width",
        "getColumnProperties",
        "setColumnProperties",
        "columnWidth",
        "useStandardWidth",
        "autofitColumns",
    ];
    for (axis, [hidden, start, extent, get, set, size, standard, autofit]) in
        [(Axis::Rows, rows), (Axis::Columns, columns)]
    {
        on_range(api, "Range")
            .get(hidden, move |book, area| {
                value(uniform(
                    area.lines(axis).map(|line| book.sheets[area.sheet].is_hidden(axis, line)),
                ))
            })
            .set(hidden, move |book, &area, args| finish(book.hide(area, axis, args.get(0)?)))
            .get(start, move |book, area| {
                value(number(book.sheets[area.sheet].start(axis, area.first_line(axis))))
            })
            .get(extent, move |book, area| {
                let sheet = &book.sheets[area.sheet];
                let (first, last) = area.span(axis);
                value(number(sheet.start(axis, last + 1) - sheet.start(axis, first)))
            })
            .call(get, move |book, &area, args| {
                book.line_properties(area, axis, args.json(0)).map(Reply::Value)
            })
            .write(set, move |book, &area, args| {
                finish(book.set_line_properties(area, axis, &args.get::<Vec<_>>(0)?))
            });
        on_range(api, "RangeFormat")
            .get(size, move |book, area| {
                value(
                    uniform(
                        area.lines(axis).map(|line| book.sheets[area.sheet].points(axis, line)),
                    )
                    .map(number),
                )
            })
            .set(size, move |book, area, args| {
                book.begin_sizing(area.sheet, axis)?;
                finish(
                    area.lines(axis).try_for_each(|line| {
                        book.sheets[area.sheet].resize(axis, line, args.get(0)?)
                    }),
                )
            })
            .get(standard, move |book, area| {
                let sheet = &book.sheets[area.sheet];
                value(
                    uniform(area.lines(axis).map(|line| sheet.pixels(axis, line)))
                        .map(|pixels| pixels == sheet.standard(axis)),
                )
            })
            .set(standard, move |book, &area, args| {
                finish(book.set_property(area, standard, args.json(0)))
            })
            .write(autofit, move |book, &area, _| finish(book.autofit(area, axis)));
    }
}
