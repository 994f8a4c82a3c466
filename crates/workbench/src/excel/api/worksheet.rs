//! `Worksheet`, whose state is its index, and its protection.

use serde_json::Value;

use super::{finish, on_sheet};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formatting::colors::color_element;
use crate::excel::formatting::rows_columns::{CHARACTER, PADDING};
use crate::excel::grid::area::{Area, Axis};
use crate::excel::worksheets::page::PROPERTIES;
use crate::excel::worksheets::sheet::access_denied;
use crate::protocol::{Api, Args, Error, Result, done, object, object_or_null, objects, value};

/// Each of the protection's options, and the file's attribute for it.
const OPTIONS: &str = "AutoFilter=autoFilter DeleteColumns=deleteColumns DeleteRows=deleteRows \
                       EditObjects=objects EditScenarios=scenarios FormatCells=formatCells \
                       FormatColumns=formatColumns FormatRows=formatRows \
                       InsertColumns=insertColumns InsertHyperlinks=insertHyperlinks \
                       InsertRows=insertRows PivotTables=pivotTables Sort=sort";

fn id(book: &Workbook, sheet: usize) -> String {
    format!("{{00000000-0001-0000-{:04X}-000000000000}}", book.sheets[sheet].id)
}

/// By name or by id.
pub fn find(book: &Workbook, key: &str) -> Option<usize> {
    book.sheet_named(key).or(book.order().into_iter().find(|sheet| id(book, *sheet) == key))
}

fn copy(book: &mut Workbook, sheet: usize, args: &Args) -> Result<usize> {
    let beside = || {
        let other = args
            .object(1)?
            .ok_or_else(|| Error::invalid_argument("This position needs a sheet to go beside."))?;
        book.live(other).map(|other| book.tab_of(other))
    };
    let at = match args.json(0).as_str() {
        Some("Before") => beside()?,
        Some("After") => beside()? + 1,
        Some("End") => book.tabs.len(),
        _ => 0,
    };
    book.copy_sheet(sheet, at)
}

pub fn define(api: &mut Api<Workbook>) {
    api.class::<()>("WorksheetCollection")
        .items(|book, _| objects(book.order()))
        .call("getActiveWorksheet", |book, _, _| object(book.active))
        .write("add", |book, _, args| object(book.add_sheet(args.get(0)?)?))
        .call("getFirst", |book, _, args| {
            let counts = |sheet: &usize| args.json(0) != true || book.sheets[*sheet].is_visible();
            object(book.order().into_iter().find(counts).ok_or_else(Error::not_found)?)
        })
        .call("getItem", |book, _, args| {
            object(find(book, &args.get::<String>(0)?).ok_or_else(Error::not_found)?)
        })
        .call("getItemOrNullObject", |book, _, args| {
            object_or_null(find(book, &args.get::<String>(0)?))
        });

    on_sheet(api, "Worksheet")
        .id(|book, &sheet| value(id(book, sheet)))
        .get("name", |book, &sheet| value(&book.sheets[sheet].name))
        .set("name", |book, &sheet, args| finish(book.rename_sheet(sheet, args.get(0)?)))
        .get("position", |book, sheet| value(book.order().iter().position(|other| other == sheet)))
        .set("position", |book, &sheet, args| finish(book.move_sheet(sheet, args.get(0)?)))
        .get("visibility", |book, &sheet| value(book.sheets[sheet].visibility()))
        .set("visibility", |book, &sheet, args| {
            finish(book.set_visibility(sheet, &args.get::<String>(0)?))
        })
        .get("tabColor", |book, &sheet| {
            let sheet = &book.sheets[sheet];
            let color = || book.color(sheet.part.tree.at("sheetPr/tabColor")).unwrap_or_default();
            value(if sheet.is_visible() { Some(color()) } else { None })
        })
        .set("tabColor", |book, &sheet, args| {
            if book.is_structure_locked() {
                return Err(access_denied());
            }
            let properties = book.sheets[sheet].ensure("sheetPr");
            match &*args.get::<String>(0)? {
                "" => properties.remove("tabColor"),
                color => _ = properties.put(color_element("tabColor", color)?, PROPERTIES),
            }
            done()
        })
        .get("showGridlines", |book, &sheet| value(book.sheets[sheet].shows_gridlines()))
        .set("showGridlines", |book, &sheet, args| {
            book.sheets[sheet].view_mut().set_flag("showGridLines", args.get(0)?, true);
            done()
        })
        // In characters, without the cell's padding.
        .get("standardWidth", |book, &sheet| {
            value(
                ((f64::from(book.sheets[sheet].standard(Axis::Columns)) - PADDING) / CHARACTER
                    * 100.0)
                    .round()
                    / 100.0,
            )
        })
        .get("protection", |_, &sheet| object(sheet))
        .call("activate", |book, &sheet, _| finish(book.activate(sheet)))
        .write("copy", |book, &sheet, args| object(copy(book, sheet, args)?))
        .write("delete", |book, &sheet, _| finish(book.delete_sheet(sheet)))
        .call("getRange", |book, &sheet, args| match args.json(0) {
            Value::Null => book.range(Area::whole(sheet)),
            _ => book.range(book.own_area_argument(sheet, args, 0)?),
        })
        .call("getRanges", |book, &sheet, args| match args.json(0).as_str() {
            None => book.ranges(&[Area::whole(sheet)]),
            Some(list) => book.ranges(&book.resolve_all(sheet, list)?),
        })
        .call("getUsedRange", |book, &sheet, args| {
            let used = book.used_area(sheet, args.json(0) == true);
            book.range(used.unwrap_or(Area::whole(sheet).first().area()))
        })
        .call("getUsedRangeOrNullObject", |book, &sheet, args| {
            let used = book.used_area(sheet, args.json(0) == true);
            book.range(used)
        });

    // Either fails where it would change nothing (office-js #6784).
    on_sheet(api, "WorksheetProtection")
        .write("protect", |book, &sheet, args| {
            if !args.json(0).is_null() || !args.json(1).is_null() {
                return Err(Error::lacks("protecting with options or a password"));
            }
            book.sheets[sheet].check_unprotected()?;
            book.sheets[sheet].ensure("sheetProtection").set_flag("sheet", true, false);
            done()
        })
        .write("unprotect", |book, &sheet, _| {
            let sheet = &mut book.sheets[sheet];
            let has_password = |protection: &Element| {
                protection.get("password").or(protection.get("hashValue")).is_some()
            };
            if !sheet.is_protected()
                || sheet.part.tree.at("sheetProtection").is_some_and(has_password)
            {
                return Err(access_denied());
            }
            sheet.part.tree.remove("sheetProtection");
            done()
        })
        .get("protected", |book, &sheet| value(book.sheets[sheet].is_protected()))
        .get("options", |book, &sheet| {
            let allows = |action| book.sheets[sheet].allows(action);
            let options = OPTIONS.split(' ').filter_map(|pair| pair.split_once('='));
            let mut options: Value = options
                .map(|(option, action)| (format!("allow{option}"), allows(action)))
                .collect();
            options["selectionMode"] =
                match (allows("selectLockedCells"), allows("selectUnlockedCells")) {
                    (_, false) => "None".into(),
                    (false, _) => "Unlocked".into(),
                    _ => "Normal".into(),
                };
            value(options)
        });
}
