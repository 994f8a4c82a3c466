//! A backup of all that deleting rows or columns would destroy and that can be put back.
//!
//! The backup is a list of changes that only watch. Undo inserts the band again, and then goes
//! through them in reverse order, writing back whatever differs.

use deskhand_base::Result;

use crate::edit::objects::{
    DefinedName, MergedAreas, TableState, Validations, WatchedField, WorksheetState,
};
use crate::edit::{CellContents, CellFormats, PatchBuilder, SheetChange};
use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::band::Band;
use crate::model::formula::{self, Reference, Target};
use crate::model::limits::MAX_FORMAT_BACKUP_CELLS;
use crate::model::text::same_name;
use crate::model::workbook::{SheetRef, TableInfo};
use crate::read::objects::{self, ObjectLocation};
use crate::read::{Book, Sheet, Used, cell_extras, cells, patches, size_layer, try_join_all};

/// What deleting a band does to a formula, the worse last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Damage {
    /// A range that it refers to gets shorter.
    Shrinks,
    /// A reference becomes `#REF!`.
    Breaks,
}

/// A deletion that is being considered.
pub struct BandDeletion<'a> {
    pub book: &'a Book,
    pub sheet: &'a Sheet,
    pub band: Band,
    /// The tables that the band runs through.
    pub tables: Vec<TableInfo>,
}

pub struct ContentsBackup {
    /// The damaged formulas of each sheet that has any, and last the cells of the band itself.
    pub changes: Vec<SheetChange>,
    /// The part of the band that has values or formats.
    pub used: Option<Area>,
    /// All of the band across the used range. A blank line comes back with its neighbour's formats
    /// there.
    formatted: Option<Area>,
    /// The addresses of damaged array formulas, which cannot be written again as they were.
    pub damaged_arrays: Vec<String>,
}

pub struct DamagedName {
    /// The sheet, or the workbook, that it belongs to.
    pub owner: SheetRef,
    pub name: String,
    pub damage: Damage,
}

impl<'a> BandDeletion<'a> {
    pub async fn new(book: &'a Book, sheet: &'a Sheet, band: Band) -> Result<Self> {
        let mut tables = book.table_infos().await?;
        tables.retain(|table| table.overlaps(&sheet.name, band.area()));
        Ok(Self { book, sheet, band, tables })
    }

    /// The worst damage to any reference of a formula that is on the sheet `home`.
    pub fn damage(&self, formula: &str, home: &str) -> Option<Damage> {
        let references = formula::references(formula).into_iter();
        references.filter_map(|reference| self.damage_to_reference(reference, home)).max()
    }

    /// The lines of the band without which a formula of the sheet `home` would show `#REF!`.
    pub fn breaks(&self, formula: &str, home: &str) -> Option<Band> {
        let lines = formula::references(formula).into_iter().filter_map(|reference| {
            let area =
                if let Target::Cells(area) = reference.target { area } else { self.band.area() };
            (self.damage_to_reference(reference, home) == Some(Damage::Breaks)).then_some(area)
        });
        lines.reduce(Area::union).map(|area| self.band.axis.band(area))
    }

    fn damage_to_reference(&self, reference: Reference, home: &str) -> Option<Damage> {
        let is_deleted = |area: Area| self.band.area().covers(area);
        let breaks = match reference.target {
            Target::Cells(area) => {
                if !same_name(reference.sheet.as_deref().unwrap_or(home), &self.sheet.name) {
                    return None;
                }
                if self.band.cuts(area) && !is_deleted(area) {
                    return Some(Damage::Shrinks);
                }
                is_deleted(area)
            }
            Target::Name(name) => self
                .tables
                .iter()
                .any(|table| same_name(&table.name, &name) && is_deleted(table.area)),
            Target::Columns { table: name, brackets } => self.tables.iter().any(|table| {
                let is_meant =
                    same_name(&table.name, &name) || (name.is_empty() && home == table.sheet);
                is_meant && is_deleted(table.columns_in(&brackets))
            }),
        };
        breaks.then_some(Damage::Breaks)
    }

    pub async fn damaged_names(&self) -> Result<Vec<DamagedName>> {
        let local_names = self.book.local_names().await?;
        let of_sheets = self.book.sheets.iter().map(Sheet::reference).zip(&local_names);
        let mut damaged = Vec::new();
        for (owner, names) in of_sheets.chain([(SheetRef::WORKBOOK, &self.book.names)]) {
            // Excel's own hidden names follow from other things, such as a filter.
            for name in names.iter().filter(|name| name.is_visible || !name.name.starts_with('_')) {
                if let Some(damage) = self.damage(&name.formula, "") {
                    let name = name.name.clone();
                    damaged.push(DamagedName { owner: owner.clone(), name, damage });
                }
            }
        }
        Ok(damaged)
    }

    /// The band's own cells come last, so that undo restores them before what refers to them.
    pub async fn back_up_contents(&self) -> Result<ContentsBackup> {
        let used = self.sheet.used_area(Used::ValuesOrFormats).await?;
        let in_band = |area: Area| area.intersection(self.band.area());
        let formatted = used.and_then(|used| in_band(self.band.axis.other().band(used).area()));
        let used = used.and_then(in_band);
        let mut backup =
            ContentsBackup { changes: Vec::new(), used, formatted, damaged_arrays: Vec::new() };
        for (sheet, damaged) in self.book.sheets.iter().zip(self.damaged_formulas().await?) {
            back_up_formulas(sheet, damaged, &mut backup).await?;
        }
        if let Some(used) = used {
            let cells = patches::watch(CellContents, self.sheet, used).await?;
            backup.changes.push(SheetChange::new(self.sheet.reference(), cells));
        }
        backup.changes.retain(|change| !change.is_empty());
        Ok(backup)
    }

    /// For each sheet, the cells outside the band whose formulas are damaged.
    async fn damaged_formulas(&self) -> Result<Vec<Vec<Position>>> {
        let sheets = &self.book.sheets;
        let mut damaged = vec![Vec::new(); sheets.len()];
        cells::visit_formulas(sheets, &mut |index, at, formula| {
            let is_deleted = sheets[index].id == self.sheet.id && self.band.area().contains(at);
            if !is_deleted && self.damage(formula, &sheets[index].name).is_some() {
                damaged[index].push(at);
            }
        })
        .await?;
        Ok(damaged)
    }

    /// Completes the backup with sizes, names, formats, merges, tables, validation and frozen
    /// panes.
    pub async fn back_up_all(&self, contents: ContentsBackup) -> Result<Vec<SheetChange>> {
        let Self { book, sheet, band, .. } = *self;
        let here = &ObjectLocation::on(sheet);

        // Sizes are restored last, so that a row whose height follows its contents is left to do
        // so.
        let first_cells = band.first_cells().corner(MAX_FORMAT_BACKUP_CELLS as u32, COLUMNS);
        let sizes = patches::watch(size_layer(sheet, band.axis).await?, sheet, first_cells).await?;
        let mut backup = vec![SheetChange::new(sheet.reference(), sizes)];

        let names = self.damaged_names().await?.into_iter().map(async |damaged| {
            let owner = ObjectLocation::new(&book.request, &damaged.owner);
            objects::watch(&owner, DefinedName::named(&damaged.name), WatchedField::Formula).await
        });
        backup.extend(try_join_all(names).await?);
        backup.extend(contents.changes);
        let mut areas = contents.formatted.into_iter().chain(contents.used);
        if let Some(area) = areas.find(|area| area.cell_count() <= MAX_FORMAT_BACKUP_CELLS) {
            let formats = patches::watch(CellFormats::all(), sheet, area).await?;
            backup.push(SheetChange::new(sheet.reference(), formats));
        }
        if let Some(used) = contents.used {
            let merges = MergedAreas::within(used);
            backup.push(objects::watch(here, merges, WatchedField::Merges).await?);
        }
        for table in &self.tables {
            let table = TableState::named(&table.name);
            backup.push(objects::watch(here, table, WatchedField::Area).await?);
        }
        let validations = Validations::within(band.area());
        backup.push(objects::watch(here, validations, WatchedField::ValidationBlocks).await?);
        let worksheet = WorksheetState::named(&sheet.name);
        backup.push(objects::watch(here, worksheet, WatchedField::FrozenPanes).await?);
        Ok(backup)
    }
}

async fn back_up_formulas(
    sheet: &Sheet,
    mut damaged: Vec<Position>,
    backup: &mut ContentsBackup,
) -> Result<()> {
    // Excel refuses a write to one cell of an array formula that spans several.
    let arrays = cell_extras::legacy_arrays(sheet, &damaged).await?;
    damaged.retain(|at| {
        let found = arrays.binary_search_by_key(at, |array| array.at);
        !found.is_ok_and(|index| arrays[index].is_shared)
    });
    backup.damaged_arrays.extend(arrays.iter().map(|array| array.at.area().on(&sheet.name)));

    let mut formulas = PatchBuilder::new(CellContents);
    for cell in patches::scattered_cells(sheet, damaged.into_iter()).await?.deltas() {
        // Only reading the cell shows whether it holds a formula or text that looks like one.
        if cell.after.content.is_formula() {
            formulas.push(cell.at, cell.after.clone(), cell.after);
        }
    }
    backup.changes.push(SheetChange::new(sheet.reference(), formulas.finish()));
    Ok(())
}
