//! All that deleting rows or columns would destroy and that can be put back, as parts that only watch.

use deskhand_base::Result;
use futures::future::try_join_all;

use super::patch::{Builder, Patch};
use super::{Aspect, Body, Entries, Lines, Looks, MOST_LOOKS, Part, Shift};
use crate::a1::{Area, COLUMNS, Position};
use crate::band::Band;
use crate::book::{Book, TableInfo};
use crate::cell::{Cell, Content};
use crate::fingerprint::Fingerprint;
use crate::formula::{self, Reference, Target};
use crate::sheet::{RequestContext, Sheet, SheetRef, same_name};
use crate::things::{self, Site, Swap, Thing};
use crate::{extras, grid};

/// What deleting a band does to a formula.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Harm {
    Shrinks,
    Breaks,
}

pub struct Survey<'a> {
    pub book: &'a Book,
    pub sheet: &'a Sheet,
    pub band: Band,
    /// Those that the band runs through.
    pub tables: Vec<TableInfo>,
}

/// The band's cells, and the formulas elsewhere that it would harm.
pub struct Contents {
    pub parts: Vec<Part>,
    /// The part of the band that has values or formats.
    pub used: Option<Area>,
    /// Harmed array formulas, which cannot be written again as they were.
    pub arrays: Vec<String>,
}

impl<'a> Survey<'a> {
    pub async fn new(book: &'a Book, sheet: &'a Sheet, band: Band) -> Result<Self> {
        let mut tables = book.table_infos().await?;
        tables
            .retain(|table| table.sheet == sheet.name && table.area.overlap(band.area()).is_some());
        Ok(Self { book, sheet, band, tables })
    }

    /// `home` is the sheet that the formula is on.
    pub fn harm(&self, formula: &str, home: &str) -> Option<Harm> {
        let cut = |area: Area| match self.band.area().covers(area) {
            true => Some(Harm::Breaks),
            false => self.band.cuts(area).then_some(Harm::Shrinks),
        };
        let gone = |area: Area| self.band.area().covers(area).then_some(Harm::Breaks);
        let harm = |Reference { sheet, target }: Reference| match target {
            Target::Cells(area) => {
                cut(area).filter(|_| same_name(sheet.as_deref().unwrap_or(home), &self.sheet.name))
            }
            Target::Name(name) => self
                .tables
                .iter()
                .find(|it| same_name(&it.name, &name))
                .and_then(|it| gone(it.area)),
            Target::Columns { table, brackets } => {
                let is_meant = |it: &&TableInfo| {
                    same_name(&it.name, &table) || table.is_empty() && home == it.sheet
                };
                self.tables.iter().filter(is_meant).find_map(|it| gone(it.columns_in(&brackets)))
            }
        };
        formula::references(formula).into_iter().filter_map(harm).max()
    }

    /// In the order in which undo, which goes backwards, needs them: the band before what refers to it.
    pub async fn contents(&self) -> Result<Contents> {
        let used = self
            .sheet
            .ask(|| self.sheet.load_used(false))
            .await?
            .and_then(|used| used.overlap(self.band.area()));
        let mut contents = Contents { parts: Vec::new(), used, arrays: Vec::new() };
        for sheet in &self.book.sheets {
            let mut harmed = Vec::new();
            grid::formulas(sheet, |at, formula| {
                let is_deleted = sheet.id == self.sheet.id && self.band.area().contains(at);
                harmed.extend(
                    (!is_deleted && self.harm(formula, &sheet.name).is_some()).then_some(at),
                );
            })
            .await?;
            let arrays = extras::arrays(sheet, &harmed).await?;
            harmed.retain(|at| arrays.binary_search(&(*at, true)).is_err());
            contents.arrays.extend(arrays.iter().map(|(at, _)| at.area().on(&sheet.name)));
            let cells = read_cells(sheet, harmed.into_iter()).await?;
            let mut formulas = Builder::new(Entries);
            cells
                .deltas()
                .filter(|it| it.after.content.formula().is_some())
                .for_each(|it| formulas.push(it.at, it.after.clone(), it.after));
            contents.parts.push(Part::on(sheet, Body::Cells(formulas.finish())));
        }
        if let Some(used) = used {
            contents.parts.push(Part::on(
                self.sheet,
                Body::Cells(Patch::watch(Entries, self.sheet, used).await?),
            ));
        }
        contents.parts.retain(|part| !part.is_empty());
        Ok(contents)
    }

    /// The names that the band would harm, each with the sheet that it belongs to.
    pub async fn names(&self) -> Result<Vec<(SheetRef, things::Name, Harm)>> {
        let (book, local) = (self.book, self.book.local_names().await?);
        let scopes = book
            .sheets
            .iter()
            .map(Sheet::reference)
            .zip(&local)
            .chain([(SheetRef::default(), &book.names)]);
        let names =
            scopes.flat_map(|(scope, names)| names.iter().map(move |name| (scope.clone(), name)));
        // Excel's own hidden names follow from other things, such as a filter.
        let harmed = names.filter(|(_, it)| it.is_visible || !it.name.starts_with('_'));
        Ok(harmed
            .filter_map(|(scope, it)| {
                Some((scope, things::Name::called(&it.name), self.harm(&it.formula, "")?))
            })
            .collect())
    }

    pub async fn all(&self, contents: Contents) -> Result<Vec<Part>> {
        let Self { book, sheet, band, .. } = *self;
        let (here, area) = (sheet.reference(), band.area());
        // A line's size comes back last, so that one which follows its contents is left to do so.
        let sizes = Patch::watch(
            Lines::of(sheet, band.axis, true).await?,
            sheet,
            band.heads().corner(MOST_LOOKS as u32, COLUMNS),
        )
        .await?;
        let mut parts = vec![Part::on(sheet, Body::Lines(sizes))];
        let names = self.names().await?;
        parts.extend(
            try_join_all(names.into_iter().map(async |(scope, name, _)| {
                watch(&book.excel, &scope, name, &["formula"]).await
            }))
            .await?,
        );
        parts.extend(contents.parts);
        if let Some(used) = contents.used {
            if used.cells() <= MOST_LOOKS {
                parts.push(Part::on(
                    sheet,
                    Body::Looks(Patch::watch(Looks(Aspect::all()), sheet, used).await?),
                ));
            }
            parts.push(watch(&book.excel, &here, things::Merges::within(used), &["merges"]).await?);
        }
        for table in &self.tables {
            parts.push(
                watch(&book.excel, &here, things::Table::called(&table.name), &["area"]).await?,
            );
        }
        parts.push(watch(&book.excel, &here, things::Validation::within(area), &["blocks"]).await?);
        parts.push(watch(&book.excel, &here, things::Tab::called(&sheet.name), &["frozen"]).await?);
        Ok(parts)
    }
}

pub async fn watch<T: Thing>(
    excel: &RequestContext,
    sheet: &SheetRef,
    like: T,
    keys: &[&str],
) -> Result<Part> {
    let now = T::read(&Site::new(excel, sheet), &[like]).await?;
    Ok(Part {
        sheet: sheet.clone(),
        body: Body::Thing(Swap::new(now.as_ref(), now.as_ref()).watching(keys)),
    })
}

/// Scattered cells, given row by row. The `after` of each is what it holds.
async fn read_cells(
    sheet: &Sheet,
    positions: impl Iterator<Item = Position>,
) -> Result<Patch<Entries>> {
    let mut wanted = Builder::new(Entries);
    positions.for_each(|at| wanted.push(at, Cell::default(), Cell::default()));
    wanted.finish().measure(sheet, |_, _| ()).await
}

/// Of what is entered in the watched cells. Formats are left out, as they spread with the used range.
pub fn essence(parts: &[Part]) -> Fingerprint {
    let mut fingerprint = Fingerprint::default();
    let cells = parts.iter().filter_map(Part::cells).flat_map(Patch::deltas);
    cells
        .filter(|it| it.before.content != Content::Empty)
        .for_each(|it| fingerprint.add(&(it.at, it.before.content)));
    fingerprint
}

/// With the band gone: of what lies around its place, and of the formulas that undo would rewrite.
pub async fn aftermath(
    excel: &RequestContext,
    here: &SheetRef,
    shift: &Shift,
    parts: &[Part],
) -> Result<Fingerprint> {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(&shift.read_seam(&excel.presume(here)).await?);
    for (sheet, patch) in parts.iter().filter_map(|part| Some((&part.sheet, part.cells()?))) {
        let moved = |at| if sheet.id == here.id { shift.band.shifted(at, false) } else { Some(at) };
        let now =
            read_cells(&excel.presume(sheet), patch.deltas().filter_map(|delta| moved(delta.at)))
                .await?;
        now.deltas().for_each(|delta| fingerprint.add(&delta.after.content));
    }
    Ok(fingerprint)
}
