//! `Range`, whose state is its area, its format, and `RangeAreas`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use crate::excel::Workbook;
use crate::excel::area::{Area, LAST_COLUMN, LAST_ROW, Place};
use crate::excel::looks::parse_color;
use crate::excel::read::uniform;
use crate::excel::write::check_size;
use crate::profile::Profile;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object, object_or_null, value};

const MOST_MERGED_AREAS: usize = 512;

fn matrix(book: &mut Workbook, area: &Area, read: fn(&Workbook, Place) -> serde_json::Value) -> Result<Reply> {
    Ok(Reply::Value(book.matrix(*area, read)))
}

fn set_contents(book: &mut Workbook, area: &Area, args: &Args) -> Result<Reply> {
    book.set_contents(*area, &args.get::<Vec<_>>(0)?)?;
    done()
}

pub fn define(api: &mut Api<Workbook>) {
    api.class::<Area>("Range")
        .get("address", |book, &area| value(book.address(area)))
        .get("values", |book, area| matrix(book, area, |book, place| book.content(place).into_value()))
        .get("formulas", |book, area| matrix(book, area, Workbook::formula_or_value))
        .get("text", |book, area| matrix(book, area, |book, place| book.text(place).into()))
        .get("valueTypes", |book, area| matrix(book, area, |book, place| book.content(place).kind().into()))
        .get("numberFormat", |book, area| matrix(book, area, |book, place| book.format(place).code.as_str().into()))
        .set("values", set_contents)
        .set("formulas", set_contents)
        .set("numberFormat", |book, &area, args| {
            book.set_number_formats(area, &args.get::<Vec<_>>(0)?)?;
            done()
        })
        .get("rowHidden", |book, area| {
            value(uniform(area.rows().map(|row| book.sheets[area.sheet].hidden_rows.contains(&row))))
        })
        .get("columnHidden", |book, area| {
            value(uniform(area.columns().map(|it| book.is_column_hidden(area.sheet, it))))
        })
        .get("rowCount", |_, area| value(area.height()))
        .get("columnCount", |_, area| value(area.width()))
        .call("getCell", |_, area, args| {
            let place = area.at(area.top.saturating_add(args.get(0)?), area.left.saturating_add(args.get(1)?));
            match place.row > 0 && place.column > 0 && place.row <= LAST_ROW && place.column <= LAST_COLUMN {
                true => object(place.area()),
                false => Err(Error::invalid_argument("The cell is outside the sheet.")),
            }
        })
        .call("getImage", |book, &area, _| value(BASE64_STANDARD.encode(book.picture(area)?)))
        .get("format", |_, &area| object(area))
        .call("select", |book, &area, _| {
            book.activate(area.sheet)?;
            book.sheets[area.sheet].selection = vec![area];
            done()
        })
        .call("getMergedAreasOrNullObject", |book, area, _| {
            // A merge whose first cell is outside the range is missed (OfficeDev/office-js#3611).
            let merges: Vec<Area> = book.merges(area.sheet).filter(|merge| area.contains(merge.first())).collect();
            if merges.len() > MOST_MERGED_AREAS {
                return Err(Error::general("The range has more than 512 merged areas."));
            }
            object_or_null(Some(merges).filter(|merges| !merges.is_empty()))
        });

    // With these, office.js cuts a write of more than 1,500 cells into several.
    api.class::<Area>("Range")
        .call("_ValidateArraySize", |_, &area, args| {
            check_size(area, args.get(0)?, [args.get(1)?])?;
            done()
        })
        .call("getRow", |_, &area, args| {
            let row = area.rows().nth(args.get(0)?);
            let row = row.ok_or_else(|| Error::invalid_argument("The row is outside the range."))?;
            object(Area { top: row, bottom: row, ..area })
        })
        .call("getBoundingRect", |_, &area, args| {
            let other = args.object::<Area>(0)?.filter(|other| other.sheet == area.sheet);
            object(area.union(*other.ok_or_else(|| Error::invalid_argument("The ranges are on different sheets."))?))
        });

    api.class::<Area>("RangeFormat")
        .get("protection", |_, &area| object(area))
        .get("font", |_, &area| object(area))
        .get("fill", |_, &area| object(area));
    api.class::<Area>("RangeFont").get("bold", |book, &area| value(book.shared(area, Workbook::is_bold))).set(
        "bold",
        |book, &area, args| {
            let bold = args.get(0)?;
            book.reformat(area, |format| format.bold = Some(bold))?;
            done()
        },
    );
    api.class::<Area>("RangeFill").get("color", |book, &area| value(book.shared(area, Workbook::fill_color))).set(
        "color",
        |book, &area, args| {
            let color = parse_color(&args.get::<String>(0)?)?;
            book.reformat(area, |format| format.fill = Some(color.clone()))?;
            done()
        },
    );
    api.class::<Area>("FormatProtection")
        .get("locked", |book, &area| value(book.shared(area, |book, place| book.format(place).locked)));

    // The typings show a space after each comma and do not promise it, so the profiles differ.
    api.class::<Vec<Area>>("RangeAreas").get("address", |book, areas| {
        value(book.addresses(areas, if book.profile == Profile::Web { ", " } else { "," }))
    });
}
