//! The members of the `Excel` namespace, one file for each family of classes.

mod charts;
mod copying;
mod format;
mod names;
mod navigation;
mod notes;
mod page;
mod pivots;
mod range;
mod rewriting;
mod rules;
mod shapes;
mod slicers;
mod tables;
mod workbook;
mod worksheet;

use super::Workbook;
use super::grid::area::Area;
use crate::protocol::{Api, Args, Error, Members, Result, finish, object};

pub fn define(api: &mut Api<Workbook>) {
    charts::define(api);
    copying::define(api);
    format::define(api);
    names::define(api);
    navigation::define(api);
    notes::define(api);
    page::define(api);
    pivots::define(api);
    range::define(api);
    rewriting::define(api);
    rules::define(api);
    shapes::define(api);
    slicers::define(api);
    tables::define(api);
    workbook::define(api);
    worksheet::define(api);
}

/// Opens a class whose state is a range.
fn on_range<'a>(api: &'a mut Api<Workbook>, class: &'static str) -> Members<'a, Workbook, Area> {
    api.handles(class, Workbook::area)
}

/// Opens a class whose state is a sheet's index.
fn on_sheet<'a>(api: &'a mut Api<Workbook>, class: &'static str) -> Members<'a, Workbook, usize> {
    api.handles(class, Workbook::live)
}

/// Opens a collection that the workbook and each sheet have as `property`. Its state is the sheet,
/// if it is one's.
fn on_sheet_or_all<'a>(
    api: &'a mut Api<Workbook>,
    property: &'static str,
    class: &'static str,
) -> Members<'a, Workbook, Option<usize>> {
    api.class::<()>("Workbook").get(property, |_, _| object(None::<usize>));
    on_sheet(api, "Worksheet").get(property, |_, &sheet| object(Some(sheet)));
    api.handles(class, |book, sheet: &Option<usize>| {
        sheet.as_ref().map(|sheet| book.live(sheet)).transpose()
    })
}

/// The item that `getItem` means, given each item's id and name.
fn by_key<T>(
    items: impl IntoIterator<Item = (T, String, String)>,
    args: &Args,
    index: usize,
) -> Result<T> {
    let key = args.json(index).as_str().map_or_else(|| args.json(index).to_string(), str::to_owned);
    let found = items
        .into_iter()
        .find(|(_, id, name)| *id == key || super::formula::syntax::same(name, &key));
    found.map(|(item, ..)| item).ok_or_else(Error::not_found)
}

/// The item that `getItemAt` means.
fn by_index<T>(items: impl IntoIterator<Item = T>, args: &Args) -> Result<T> {
    items
        .into_iter()
        .nth(args.get(0)?)
        .ok_or_else(|| Error::invalid_argument("The index is out of range."))
}
