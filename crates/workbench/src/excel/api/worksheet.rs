//! `Worksheet`, whose state is its index, and the objects on it. Charts and pivot tables are only their names.

use ironcalc::base::types::SheetState;

use crate::excel::Workbook;
use crate::excel::area::Area;
use crate::excel::sheet::Table;
use crate::protocol::{Api, Args, Error, Reply, Result, done, object, object_or_null, objects, value};

fn id(book: &Workbook, sheet: usize) -> String {
    format!("{{00000000-0001-0000-{:04X}-000000000000}}", book.grid(sheet).sheet_id)
}

/// By name or by id.
fn find(book: &Workbook, args: &Args) -> Result<Option<usize>> {
    let key: String = args.get(0)?;
    Ok(book.sheet_named(&key).or((0..book.sheets.len()).find(|sheet| id(book, *sheet) == key)))
}

fn used_area(book: &mut Workbook, sheet: usize, args: &Args) -> Result<Option<Area>> {
    book.engine.calculate();
    Ok(book.used_area(sheet, args.get::<Option<_>>(0)?.unwrap_or(false)))
}

fn named<T: Clone + Send + Sync + 'static>(all: &[T], name: fn(&T) -> &String, args: &Args) -> Result<Reply> {
    let wanted: String = args.get(0)?;
    object(all.iter().find(|item| name(item).eq_ignore_ascii_case(&wanted)).cloned().ok_or_else(Error::not_found)?)
}

pub fn define(api: &mut Api<Workbook>) {
    api.class::<()>("WorksheetCollection")
        .items(|book, _| objects(0..book.sheets.len()))
        .call("getActiveWorksheet", |book, _, _| object(book.active))
        .write("add", |book, _, args| object(book.add_sheet(args.get(0)?)?))
        .call("getFirst", |book, _, args| {
            let visible_only = args.get::<Option<_>>(0)?.unwrap_or(false);
            let counts = |sheet: &usize| !visible_only || book.grid(*sheet).state == SheetState::Visible;
            object((0..book.sheets.len()).find(counts).ok_or_else(Error::not_found)?)
        })
        .call("getItem", |book, _, args| object(find(book, args)?.ok_or_else(Error::not_found)?))
        .call("getItemOrNullObject", |book, _, args| object_or_null(find(book, args)?));

    api.class::<usize>("Worksheet")
        .id(|book, &sheet| value(id(book, sheet)))
        .get("name", |book, &sheet| value(&book.grid(sheet).name))
        .get("visibility", |book, &sheet| {
            value(match book.grid(sheet).state {
                SheetState::Visible => "Visible",
                SheetState::Hidden => "Hidden",
                SheetState::VeryHidden => "VeryHidden",
            })
        })
        .get("protection", |_, &sheet| object(sheet))
        .get("tables", |book, &sheet| object(book.sheets[sheet].tables.clone()))
        .get("charts", |book, &sheet| object(book.sheets[sheet].charts.clone()))
        .get("pivotTables", |book, &sheet| {
            object(Vec::from_iter(book.sheets[sheet].pivot_tables.iter().map(|pivot| pivot.name.clone())))
        })
        .call("activate", |book, &sheet, _| book.activate(sheet).and_then(|()| done()))
        .call("getRange", |book, &sheet, args| {
            let Some(address) = args.get::<Option<String>>(0)? else { return object(Area::whole(sheet)) };
            let area = book.resolve(sheet, &address).filter(|area| area.sheet == sheet);
            object(area.ok_or_else(|| Error::invalid_argument(format!("This sheet has no range {address:?}.")))?)
        })
        .call("getUsedRange", |book, &sheet, args| {
            object(used_area(book, sheet, args)?.unwrap_or(Area::whole(sheet).first().area()))
        })
        .call("getUsedRangeOrNullObject", |book, &sheet, args| object_or_null(used_area(book, sheet, args)?));

    api.class::<usize>("WorksheetProtection").get("protected", |book, &sheet| value(book.sheets[sheet].protected));

    // In a later batch, office.js looks for a sheet's table among the workbook's.
    api.class::<()>("Workbook")
        .get("tables", |book, _| object(Vec::from_iter(book.sheets.iter().flat_map(|sheet| sheet.tables.clone()))));
    api.class::<Vec<Table>>("TableCollection")
        .items(|_, tables| objects(tables.clone()))
        .call("getItem", |_, tables, args| named(tables, |table| &table.name, args));
    api.class::<Table>("Table")
        .key(|_, table| value(&table.name))
        .get("name", |_, table| value(&table.name))
        .call("getRange", |_, table, _| object(table.area));

    for (collection, class) in [("ChartCollection", "Chart"), ("PivotTableCollection", "PivotTable")] {
        api.class::<Vec<String>>(collection)
            .items(|_, names| objects(names.clone()))
            .call("getItem", |_, names, args| named(names, |name| name, args));
        api.class::<String>(class).key(|_, name| value(name)).get("name", |_, name| value(name));
    }
}
