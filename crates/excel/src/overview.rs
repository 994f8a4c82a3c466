//! One line on each sheet, without reading its cells.

use deskhand_base::text::{clip, count, list};
use deskhand_base::{Failure, Result};
use futures::future::try_join;

use super::a1::{Area, quote, unquote};
use super::book::{Book, Name, find_named};
use super::sheet::{Sheet, area_of, same_name};
use crate::bindings::{Chart, PivotTable, Slicer, WorksheetProtection};
use deskhand_office::{Class, Collection};

pub struct Overview {
    pub used: Option<Area>,
    pub line: String,
    pub tables: Vec<String>,
    pub charts: Vec<String>,
    pub pivots: Vec<String>,
    pub slicers: Vec<String>,
}

fn names<T>(items: Vec<(T, String)>) -> Vec<String> {
    items.into_iter().map(|(_, name)| name).collect()
}

/// One for each sheet, in one round trip.
pub async fn read(book: &Book) -> Result<Vec<Overview>> {
    let load = |sheet @ Sheet { handle, .. }: &Sheet| {
        let objects = (
            handle.charts().items(Chart::NAME),
            handle.pivot_tables().items(PivotTable::NAME),
            handle.slicers().items(Slicer::NAME),
        );
        let filter = area_of(handle.auto_filter().get_range_or_null_object());
        (
            sheet.load_used(true),
            handle.protection().load(WorksheetProtection::PROTECTED),
            filter,
            sheet.load_errors(),
            objects,
        )
    };
    let (found, tables) = try_join(
        book.excel.batch.ask(|| Vec::from_iter(book.sheets.iter().map(load))),
        book.table_infos(),
    )
    .await?;

    let mut overviews = Vec::new();
    for (sheet, (used, is_protected, filter, errors, (charts, pivots, slicers))) in
        book.sheets.iter().zip(found)
    {
        let mut facts =
            vec![used.map_or("no values".to_owned(), |area| format!("values in {area}"))];
        facts.extend(is_protected.then(|| "protected".to_owned()));
        facts.extend(filter.map(|area| format!("filter on {area}")));
        let cells = errors.iter().map(|area| area.cells()).sum::<u64>() as usize;
        facts.extend((cells > 0).then(|| {
            format!("{} in {}", count(cells, "error"), list(errors.iter().map(Area::to_string), 3))
        }));
        let own = || tables.iter().filter(|table| table.sheet == sheet.name);
        let (charts, pivots, slicers) = (names(charts), names(pivots), names(slicers));
        let placed = own().map(|table| format!("{} {}", table.name, table.area)).collect();
        let objects = [
            ("tables", &placed),
            ("charts", &charts),
            ("pivot tables", &pivots),
            ("slicers", &slicers),
        ];
        facts.extend(
            objects
                .iter()
                .filter(|it| !it.1.is_empty())
                .map(|(kind, names)| format!("{kind}: {}", list(*names, 30))),
        );
        let (line, tables) = (
            format!("{}: {}", sheet.title(), facts.join("; ")),
            own().map(|table| table.name.clone()).collect(),
        );
        overviews.push(Overview { used, line, tables, charts, pivots, slicers });
    }
    Ok(overviews)
}

/// The names that a person can see, with what they stand for.
pub fn visible_names(names: &[Name], longest: usize) -> impl Iterator<Item = String> {
    names
        .iter()
        .filter(|it| it.is_visible)
        .map(move |it| clip(&format!("{} {}", it.name, it.formula), longest))
}

/// Every object of one kind, with its sheet.
pub async fn objects(
    book: &Book,
    kind: fn(Overview) -> Vec<String>,
) -> Result<Vec<(&Sheet, String)>> {
    let sheets = book.sheets.iter().zip(read(book).await?);
    Ok(sheets
        .flat_map(|(sheet, overview)| kind(overview).into_iter().map(move |name| (sheet, name)))
        .collect())
}

/// The one that `name` means: `Sales`, or `Report!Sales` where several sheets have one.
pub fn pick<'a>(
    book: &Book,
    all: &[(&'a Sheet, String)],
    noun: &str,
    name: &str,
) -> Result<(&'a Sheet, String)> {
    let address = |(sheet, name): &(&Sheet, String)| format!("{}!{name}", quote(&sheet.name));
    let placed = name
        .split_once('!')
        .and_then(|(sheet, name)| Some((book.named(&unquote(sheet)).ok()?, name)));
    let is_meant = |it: &&(&Sheet, String)| {
        same_name(&it.1, name)
            || placed.is_some_and(|(sheet, name)| sheet.id == it.0.id && same_name(&it.1, name))
    };
    match &Vec::from_iter(all.iter().filter(is_meant))[..] {
        [] => find_named(all, |it| &it.1, noun, name).cloned(),
        [only] => Ok((*only).clone()),
        several => Err(Failure::invalid(format!("Several {noun}s are called “{name}”."))
            .advise(format!("Give one of {}.", list(several.iter().map(|it| address(it)), 20)))),
    }
}

/// "Chart1", "Chart2" and so on: the first that is not taken.
pub fn fresh_name<'a>(stem: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<String> = taken.map(str::to_lowercase).collect();
    (1..)
        .map(|number| format!("{stem}{number}"))
        .find(|name| !taken.contains(&name.to_lowercase()))
        .unwrap_or_default()
}
