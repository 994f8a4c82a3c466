//! What each sheet has, without reading its cells, and finding a chart or the like by its name.

use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Collection};
use futures::future::try_join;

use super::book::item_values;
use super::{Book, Sheet, Used, load_optional_area, remarks};
use crate::bindings::{Chart, PivotTable, Slicer, WorksheetProtection};
use crate::model::a1::{Area, quote, unquote};
use crate::model::text::{same_name, unused_name};
use crate::model::workbook::{TableInfo, find_named};

pub struct SheetOverview<'a> {
    pub sheet: &'a Sheet,
    /// The area that has values.
    pub used: Option<Area>,
    pub is_protected: bool,
    /// The area of the sheet's own filter.
    pub filter: Option<Area>,
    /// The formulas that show an error.
    pub errors: Vec<Area>,
    pub tables: Vec<TableInfo>,
    pub charts: Vec<String>,
    pub pivots: Vec<String>,
    pub slicers: Vec<String>,
    pub comment_count: usize,
    /// It is 0 where Excel shows an add-in no notes.
    pub note_count: usize,
}

/// One overview for each sheet, in one round trip.
pub async fn read(book: &Book) -> Result<Vec<SheetOverview<'_>>> {
    let load = |sheet: &Sheet| {
        let handle = &sheet.handle;
        let objects = (
            handle.charts().items(Chart::NAME),
            handle.pivot_tables().items(PivotTable::NAME),
            handle.slicers().items(Slicer::NAME),
        );
        let filter = load_optional_area(handle.auto_filter().get_range_or_null_object());
        let used = sheet.load_used_area(Used::Values);
        let is_protected = handle.protection().load(WorksheetProtection::PROTECTED);
        let notes = remarks::can_see_notes(sheet).then(|| handle.notes().get_count());
        let counts = (handle.comments().get_count(), notes);
        (used, is_protected, filter, sheet.load_errors(), objects, counts)
    };
    let loads = book.request.ask(|| Vec::from_iter(book.sheets.iter().map(load)));
    let (loaded, mut tables) = try_join(loads, book.table_infos()).await?;

    let mut overviews = Vec::new();
    for (sheet, loaded) in book.sheets.iter().zip(loaded) {
        let (used, is_protected, filter, errors, (charts, pivots, slicers), (comments, notes)) =
            loaded;
        overviews.push(SheetOverview {
            sheet,
            used,
            is_protected,
            filter,
            errors,
            tables: tables.extract_if(.., |table| table.sheet == sheet.name).collect(),
            charts: item_values(charts),
            pivots: item_values(pivots),
            slicers: item_values(slicers),
            comment_count: comments as usize,
            note_count: notes.unwrap_or_default() as usize,
        });
    }
    Ok(overviews)
}

/// A chart, a pivot table or a slicer, with its sheet.
#[derive(Clone)]
pub struct NamedObject<'a> {
    pub sheet: &'a Sheet,
    pub name: String,
}

/// All objects of one kind in the workbook.
pub struct ObjectList<'a> {
    book: &'a Book,
    noun: &'static str,
    pub all: Vec<NamedObject<'a>>,
}

impl<'a> ObjectList<'a> {
    pub async fn charts(book: &'a Book) -> Result<Self> {
        Self::read(book, "chart", |overview| overview.charts).await
    }

    pub async fn pivots(book: &'a Book) -> Result<Self> {
        Self::read(book, "pivot table", |overview| overview.pivots).await
    }

    pub async fn slicers(book: &'a Book) -> Result<Self> {
        Self::read(book, "slicer", |overview| overview.slicers).await
    }

    async fn read(
        book: &'a Book,
        noun: &'static str,
        names: fn(SheetOverview) -> Vec<String>,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for overview in read(book).await? {
            let sheet = overview.sheet;
            all.extend(names(overview).into_iter().map(|name| NamedObject { sheet, name }));
        }
        Ok(Self { book, noun, all })
    }

    /// The first object of this name, on any sheet.
    pub fn get(&self, name: &str) -> Option<&NamedObject<'a>> {
        self.all.iter().find(|object| same_name(&object.name, name))
    }

    pub fn unused_name(&self, stem: &str) -> String {
        unused_name(stem, self.all.iter().map(|object| object.name.as_str()))
    }

    /// The one object that `name` means: `Sales`, or `Report!Sales` where several sheets have one.
    pub fn resolve(&self, name: &str) -> Result<&NamedObject<'a>> {
        let is_on_named_sheet = |object: &NamedObject| {
            let Some((sheet, name)) = name.split_once('!') else { return false };
            let sheet = self.book.sheet_named(&unquote(sheet));
            sheet.is_ok_and(|sheet| sheet.id == object.sheet.id) && same_name(&object.name, name)
        };
        let matching: Vec<&NamedObject> = self
            .all
            .iter()
            .filter(|object| same_name(&object.name, name) || is_on_named_sheet(object))
            .collect();
        match matching[..] {
            [] => find_named(&self.all, |object| &object.name, self.noun, name),
            [only] => Ok(only),
            _ => {
                let addresses = matching
                    .iter()
                    .map(|object| format!("{}!{}", quote(&object.sheet.name), object.name));
                Err(Failure::invalid(format!("Several {}s are called “{name}”.", self.noun))
                    .advise(format!("Give one of {}.", list(addresses, 20))))
            }
        }
    }
}
