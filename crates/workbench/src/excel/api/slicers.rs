//! Slicers, whose state is their id, and their items.

use super::pivots::{FieldName, PivotId, pivots};
use super::tables::{Column, TableId, columns, tables};
use super::{by_key, finish, on_sheet_or_all};
use crate::excel::Workbook;
use crate::excel::data::slicers::{SIZE, Source};
use crate::excel::formula::syntax::same;
use crate::excel::values::{number, plain_text, within};
use crate::excel::worksheets::sheet::already_exists;
use crate::protocol::{Api, Args, Error, Result, done, object, objects, value};

fn add(book: &mut Workbook, sheet: Option<usize>, args: &Args) -> Result<u32> {
    let pivot = args
        .object::<PivotId>(0)
        .ok()
        .flatten()
        .copied()
        .or_else(|| by_key(pivots(book, |_| true), args, 0).ok());
    let (source, field) = if let Some(PivotId(id)) = pivot {
        let name = args
            .object::<FieldName>(1)
            .ok()
            .flatten()
            .map_or_else(|| args.get(1), |field| Ok(field.1.clone()))?;
        (Source::Pivot(id), book.pivot(&id)?.field(&name)?.name.clone())
    } else {
        let TableId(id) = args
            .object(0)
            .ok()
            .flatten()
            .copied()
            .map_or_else(|| by_key(tables(book, None), args, 0), Ok)?;
        let table = book.table(&id)?;
        let Column(_, index) = args
            .object(1)
            .ok()
            .flatten()
            .copied()
            .map_or_else(|| by_key(columns(book, &table), args, 1), Ok)?;
        (Source::Table(id), table.columns.get(index).cloned().ok_or_else(Error::not_found)?)
    };
    let sheet = match args.json(2).as_str() {
        Some(key) => super::worksheet::find(book, key),
        None => args.object(2)?.map(|sheet| book.live(sheet)).transpose()?.or(sheet),
    };
    book.add_slicer(
        sheet.ok_or_else(|| Error::invalid_argument("A slicer needs a sheet."))?,
        source,
        field,
    )
}

pub fn define(api: &mut Api<Workbook>) {
    let slicers = |book: &Workbook, sheet: Option<usize>| {
        let own =
            book.live_slicers().filter(|slicer| sheet.is_none_or(|sheet| slicer.sheet == sheet));
        Vec::from_iter(
            own.map(|slicer| (slicer.id, format!("{{{}}}", slicer.id), slicer.name.clone())),
        )
    };
    on_sheet_or_all(api, "slicers", "SlicerCollection")
        .items(move |book, &sheet| objects(slicers(book, sheet).into_iter().map(|(id, ..)| id)))
        .call("getItem", move |book, &sheet, args| object(by_key(slicers(book, sheet), args, 0)?))
        .write("add", |book, &sheet, args| object(add(book, sheet, args)?));
    api.handles("Slicer", Workbook::slicer)
        .id(|_, slicer| value(format!("{{{}}}", slicer.id)))
        .get("name", |_, slicer| value(&slicer.name))
        .set("name", |book, slicer, args| {
            let name = plain_text(args.json(0), 255)?;
            if book.live_slicers().any(|other| other.id != slicer.id && same(&other.name, name)) {
                return Err(already_exists());
            }
            book.slicer_mut(slicer)?.name = name.into();
            done()
        })
        .get("caption", |_, slicer| value(&slicer.field))
        .get("isFilterCleared", |book, slicer| {
            value(book.slicer_items(slicer)?.iter().all(|(_, is_selected)| *is_selected))
        })
        .get("slicerItems", |_, slicer| object(slicer.id))
        .write("selectItems", |book, slicer, args| {
            finish(book.select_items(slicer, args.get::<Option<_>>(0)?.unwrap_or_default()))
        })
        .write("clearFilters", |book, slicer, _| finish(book.select_items(slicer, Vec::new())))
        // What it filtered out stays out.
        .write("delete", |book, slicer, _| {
            book.slicer_mut(slicer)?;
            book.slicers.retain(|other| other.id != slicer.id);
            done()
        });
    for (index, [start, extent]) in [["left", "width"], ["top", "height"]].into_iter().enumerate() {
        api.handles("Slicer", Workbook::slicer)
            .get(extent, move |_, _| value(number(SIZE[index])))
            .get(start, move |_, slicer| value(number(slicer.corner[index])))
            .set(start, move |book, slicer, args| {
                book.slicer_mut(slicer)?.corner[index] = within(args.json(0), 0.0, f64::MAX)?;
                done()
            });
    }
    api.handles("SlicerItemCollection", Workbook::slicer)
        .items(|book, slicer| objects(book.slicer_items(slicer)?))
        .call("getItem", |book, slicer, args| {
            object(by_key(
                book.slicer_items(slicer)?
                    .into_iter()
                    .map(|item| (item.clone(), item.0.clone(), item.0)),
                args,
                0,
            )?)
        });
    api.class::<(String, bool)>("SlicerItem")
        .key(|_, (name, _)| value(name))
        .get("key", |_, (name, _)| value(name))
        .get("name", |_, (name, _)| value(name))
        .get("isSelected", |_, (_, is_selected)| value(is_selected));
}
