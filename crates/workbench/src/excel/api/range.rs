//! `Range`, `RangeAreas` and `RangeSort`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use ironcalc::base::types::{ArrayKind, Cell};
use serde_json::Value;

use super::{finish, on_range};
use crate::excel::Workbook;
use crate::excel::grid::addresses::Range;
use crate::excel::grid::area::{Area, Axis, Place};
use crate::excel::grid::read::uniform;
use crate::excel::grid::shift::Shift;
use crate::excel::grid::sort::Field;
use crate::excel::grid::write::check_size;
use crate::profile::Profile;
use crate::protocol::{Api, Args, Error, Reply, Result, done, value};

const MAX_MERGED_AREAS: usize = 512;
const MAX_SORT_FIELDS: usize = 64;

fn calculated(
    book: &mut Workbook,
    area: Area,
    read: fn(&Workbook, Place) -> Value,
) -> Result<Reply> {
    book.calculate_for(area);
    Ok(Reply::Value(book.matrix(area, read)))
}

fn set_contents(book: &mut Workbook, area: &Area, args: &Args) -> Result<Reply> {
    finish(book.set_contents(*area, &args.get::<Vec<_>>(0)?))
}

/// Whole rows and columns move the only way they can, whichever is asked for.
fn shift(book: &mut Workbook, gap: Area, args: &Args, inserts: bool) -> Result<()> {
    let asked = if matches!(args.json(0).as_str(), Some("Down" | "Up")) {
        Axis::Rows
    } else {
        Axis::Columns
    };
    let axis =
        if gap.is_whole(asked.other()) && !gap.is_whole(asked) { asked.other() } else { asked };
    book.shift_shown(Shift { gap, axis, inserts })
}

/// Whether all the cells of `area` pass a test that only parts of arrays can, or none, or null for
/// some.
fn all_arrays(
    book: &mut Workbook,
    area: Area,
    test: fn(&Workbook, Place) -> bool,
) -> Result<Reply> {
    book.settle_spills();
    let mut count = 0;
    book.each_cell(area, &mut |place, cell| {
        count += usize::from(
            matches!(cell, Cell::ArrayFormula { .. } | Cell::SpillCell { .. }) && test(book, place),
        );
    });
    value(uniform([count > 0, count == area.size()].into_iter()))
}

fn spill(book: &Workbook, place: Place) -> Option<Area> {
    book.array(place, ArrayKind::Dynamic).filter(|area| area.size() > 1)
}

fn special_cells(book: &mut Workbook, area: Area, args: &Args) -> Result<Vec<Area>> {
    let kind = args.get::<String>(0)?;
    let values = args.json(1).as_str().unwrap_or("All");
    if kind != "Formulas" && kind != "Constants" {
        return Err(Error::lacks(format!("special cells of the type {kind}")));
    }
    // As in Go To Special, one cell stands for the whole sheet.
    Ok(book.special_cells(
        if area.size() == 1 { Area::whole(area.sheet) } else { area },
        kind == "Formulas",
        values,
    ))
}

fn used_part(book: &mut Workbook, area: Area, args: &Args) -> Option<Area> {
    book.used_part(area, args.json(0) == true)
}

pub fn define(api: &mut Api<Workbook>) {
    on_range(api, "Range")
        .get("address", |book, &area| value(book.address(area)))
        .get("values", |book, &area| {
            calculated(book, area, |book, place| book.content(place).into_value())
        })
        .get("text", |book, &area| calculated(book, area, |book, place| book.text(place).into()))
        .get("valueTypes", |book, &area| {
            calculated(book, area, |book, place| book.content(place).kind().into())
        })
        .get("formulas", |book, &area| {
            book.settle_spills();
            Ok(Reply::Value(book.matrix(area, Workbook::formula_or_value)))
        })
        .get("numberFormat", |book, &area| {
            Ok(Reply::Value(
                book.matrix(area, |book, place| book.format(place).code.as_str().into()),
            ))
        })
        .set("values", set_contents)
        .set("formulas", set_contents)
        .set("numberFormat", |book, &area, args| {
            finish(book.set_number_formats(area, &args.get::<Vec<_>>(0)?))
        })
        .get("rowCount", |_, area| value(area.height()))
        .get("columnCount", |_, area| value(area.width()))
        .get("hasSpill", |book, &area| {
            all_arrays(book, area, |book, place| spill(book, place).is_some())
        })
        .get("savedAsArray", |book, &area| all_arrays(book, area, |_, _| true))
        .call("getSpillingToRangeOrNullObject", |book, area, _| {
            book.settle_spills();
            let spill = if area.size() == 1 { spill(book, area.first()) } else { None };
            book.range(spill.filter(|spill| spill.first() == area.first()))
        })
        .call("getSpillParentOrNullObject", |book, area, _| {
            book.settle_spills();
            let spill = if area.size() == 1 { spill(book, area.first()) } else { None };
            book.range(spill.map(|spill| spill.first().area()))
        })
        .call("getCell", |book, area, args| {
            let place = area.first().offset(args.get(0)?, args.get(1)?);
            book.range(
                place
                    .ok_or_else(|| Error::invalid_argument("The cell is outside the sheet."))?
                    .area(),
            )
        })
        .call("getUsedRange", |book, &area, args| {
            let used = used_part(book, area, args).ok_or_else(Error::not_found)?;
            book.range(used)
        })
        .call("getUsedRangeOrNullObject", |book, &area, args| {
            let used = used_part(book, area, args);
            book.range(used)
        })
        .call("getSpecialCellsOrNullObject", |book, &area, args| {
            let areas = special_cells(book, area, args)?;
            book.ranges(&areas)
        })
        .call("getImage", |book, &area, _| value(BASE64_STANDARD.encode(book.picture(area)?)))
        .call("select", |book, &area, _| {
            book.activate(area.sheet)?;
            book.sheets[area.sheet].selection = vec![area];
            done()
        })
        .call("getMergedAreasOrNullObject", |book, area, _| {
            // A merge whose first cell is outside the range is missed (OfficeDev/office-js#3611).
            let mut merges = Vec::from_iter(
                book.sheets[area.sheet]
                    .merges
                    .iter()
                    .copied()
                    .filter(|merge| area.contains(merge.first())),
            );
            if merges.len() > MAX_MERGED_AREAS {
                return Err(Error::general("The range has more than 512 merged areas."));
            }
            merges.sort();
            book.ranges(&merges)
        })
        .write("merge", |book, &area, args| {
            if args.json(0) == true {
                finish(area.rows().try_for_each(|row| book.merge(area.line(Axis::Rows, row))))
            } else {
                finish(book.merge(area))
            }
        })
        .write("unmerge", |book, &area, _| {
            finish(book.sheets[area.sheet].check_unprotected().map(|()| book.unmerge(area)))
        })
        .write("clear", |book, &area, args| {
            finish(book.clear(area, args.json(0).as_str().unwrap_or("All")))
        })
        .write("insert", |book, &area, args| {
            shift(book, area, args, true).and_then(|()| book.range(area))
        })
        .write("delete", |book, &area, args| finish(shift(book, area, args, false)))
        .get("sort", |book, &area| book.range(area));

    // With these, office.js cuts a write of more than 1,500 cells into several.
    on_range(api, "Range")
        .call("_ValidateArraySize", |_, &area, args| {
            finish(check_size(area, args.get(0)?, [args.get(1)?]))
        })
        .call("getRow", |book, &area, args| {
            let row = area.rows().nth(args.get(0)?);
            book.range(area.line(
                Axis::Rows,
                row.ok_or_else(|| Error::invalid_argument("The row is outside the range."))?,
            ))
        })
        .call("getBoundingRect", |book, &area, args| {
            book.range(area.union(book.own_area_argument(area.sheet, args, 0)?))
        });

    on_range(api, "RangeSort").write("apply", |book, &area, args| {
        let axis = if args.json(3) == "Columns" { Axis::Columns } else { Axis::Rows };
        let records = args.get::<Vec<Value>>(0)?;
        let keys = area.lines(axis.other()).count();
        let fields =
            records.iter().map(|record| Field::read(record, keys)).collect::<Result<Vec<_>>>()?;
        if !(1..=MAX_SORT_FIELDS).contains(&fields.len()) {
            return Err(Error::invalid_argument("A sort takes from 1 to 64 fields."));
        }
        let first = area.first_line(axis) + i32::from(args.json(2) == true);
        let last = area.last_line(axis);
        finish(if first > last {
            Ok(())
        } else {
            book.sort(area.with_span(axis, (first, last)), axis, &fields, args.json(1) == true)
        })
    });

    // The typings show a space after each comma and do not promise it, so the profiles differ.
    api.handles("RangeAreas", all_areas)
        .get("address", |book, areas| {
            value(book.addresses(areas, if book.profile == Profile::Web { ", " } else { "," }))
        })
        .get("areaCount", |_, areas| value(areas.len()))
        .get("cellCount", |_, areas| {
            value(i32::try_from(areas.iter().map(|area| area.size()).sum::<usize>()).unwrap_or(-1))
        });
}

#[expect(clippy::ptr_arg, reason = "a handle's state is an owned type")]
pub fn all_areas(book: &Workbook, ranges: &Vec<Range>) -> Result<Vec<Area>> {
    ranges.iter().map(|range| book.area(range)).collect()
}
