//! A stretch of a script's writes to cells: which cells to read for each, and the edits at its end.

use std::collections::{HashMap, HashSet};

use deskhand_base::Result;
use deskhand_base::changes::EditSet;
use deskhand_tools::script::{Record, Step};

use super::effect::{CellEffect, Extent};
use super::targets::{Target, Targets};
use super::watched::{WatchedSheet, extras};
use crate::edit::FormatProperty;
use crate::model::a1::{Area, COLUMNS, Position, ROWS};
use crate::model::band::Axis;
use crate::model::workbook::TableInfo;
use crate::plan::color_losses;
use crate::read::{Book, Used, surroundings};

pub struct CellStretch {
    book: Book,
    /// The properties that are read of each cell whose format is written.
    properties: Vec<FormatProperty>,
    /// The tables of the sheets that are not watched yet.
    tables: Vec<TableInfo>,
    sheets: Vec<WatchedSheet>,
    /// Whether the script may since have added a sheet or a table.
    pub is_stale: bool,
}

/// A write to cells, with all the areas that it may change.
pub struct CellWrite {
    effect: CellEffect,
    targets: Vec<Target>,
    /// The cells that it copies, if it does.
    sources: Vec<Target>,
}

impl CellWrite {
    /// Whether only the cells in use are read of this area: either no others change, or there are
    /// too many.
    fn needs_bounds(&self, area: Area) -> bool {
        self.effect.extent == Extent::Used
            || match self.effect.sizes {
                Some(Axis::Columns) => false,
                Some(Axis::Rows) => area.height() == ROWS,
                None => area.height() == ROWS || area.width() == COLUMNS,
            }
    }
}

impl CellStretch {
    pub async fn open(book: Book, properties: Vec<FormatProperty>) -> Result<Self> {
        let tables = book.table_infos().await?;
        Ok(Self { book, properties, tables, sheets: Vec::new(), is_stale: false })
    }

    pub fn cell_count(&self) -> usize {
        self.sheets.iter().map(WatchedSheet::cell_count).sum()
    }

    /// Works out the cells of a write. It gives `None` if those cannot be told.
    pub async fn place(
        &self,
        step: &Step,
        effect: CellEffect,
        places: &Targets,
    ) -> Result<Option<CellWrite>> {
        let Some(targets) = places.changed(step, effect.extent, &self.book).await else {
            return Ok(None);
        };
        // Rows that are added to a table push down whatever is under it.
        if let (Extent::Appended, [Target { sheet, area }]) = (effect.extent, &targets[..]) {
            let under = Area::new(area.first.row + 1, area.first.column, ROWS, area.last.column);
            if self.book.sheet_named(sheet)?.filled_part(under).await?.is_some() {
                return Ok(None);
            }
        }
        let mut sources = Vec::new();
        if effect.extent == Extent::Copy {
            sources = places.source(step, &self.book).await.unwrap_or_default();
        }
        Ok(Some(CellWrite { effect, targets, sources }))
    }

    /// Reads the cells of a part's writes, unless the stretch would then have more than `room`.
    pub async fn watch(
        &mut self,
        mut writes: Vec<CellWrite>,
        room: usize,
        record: &mut Record,
    ) -> Result<bool> {
        self.bound(&mut writes, record).await?;
        for CellWrite { effect, targets, .. } in &writes {
            for Target { sheet, area } in targets {
                let lines = effect.sizes.map(|axis| u64::from(axis.band(*area).count()));
                if lines.unwrap_or(area.cell_count()) > room as u64 {
                    return Ok(false);
                }
                self.sheet(sheet)?.expect(*area, effect).await?;
                if self.cell_count() > room {
                    return Ok(false);
                }
            }
        }
        for write in writes.iter().filter(|write| write.effect.has_extras) {
            self.name_extras(write, record).await?;
        }
        for sheet in &mut self.sheets {
            sheet.advance().await?;
        }
        Ok(self.cell_count() <= room)
    }

    fn sheet(&mut self, name: &str) -> Result<&mut WatchedSheet> {
        let known = self.sheets.iter().position(|watched| watched.sheet.name == name);
        let index = known.unwrap_or(self.sheets.len());
        if known.is_none() {
            let sheet = self.book.sheet_named(name)?.clone();
            let tables = self.tables.extract_if(.., |table| table.sheet == name).collect();
            self.sheets.push(WatchedSheet::new(sheet, self.properties.clone(), tables));
        }
        Ok(&mut self.sheets[index])
    }

    /// Cuts the areas that [need it](CellWrite::needs_bounds) down to the cells in use.
    async fn bound(&self, writes: &mut [CellWrite], record: &mut Record) -> Result<()> {
        let mut in_use: HashMap<String, Area> = HashMap::new();
        let mut seen = HashSet::new();
        for write in writes.iter() {
            for Target { sheet, area } in &write.targets {
                let used = in_use.entry(sheet.clone()).or_insert(Position::A1.area());
                if !write.needs_bounds(*area) {
                    // The part's own writes bring more cells into use.
                    if write.effect.sizes.is_none() {
                        *used = used.union(*area);
                    }
                    continue;
                }
                for other in write.sources.iter().map(|source| &source.sheet).chain([sheet]) {
                    if seen.insert((sheet, other)) {
                        let found = self.book.sheet_named(other)?.used_area(Used::ValuesOrFormats);
                        *used = used.union(found.await?.unwrap_or(*used));
                    }
                }
            }
        }
        for write in writes {
            let effect = &write.effect;
            let is_formatting = !effect.formats.is_empty() || effect.sizes.is_some();
            let mut bounded = Vec::new();
            for Target { sheet, area } in std::mem::take(&mut write.targets) {
                let mut kept = Some(area);
                if write.needs_bounds(area) {
                    kept = in_use.get(&sheet).and_then(|used| used.intersection(area));
                    if is_formatting && effect.extent != Extent::Used {
                        record
                            .leave("the formats of whole rows or columns beyond the cells in use");
                    }
                }
                bounded.extend(kept.map(|area| Target { sheet, area }));
            }
            write.targets = bounded;
        }
        Ok(())
    }

    async fn name_extras(&self, write: &CellWrite, record: &mut Record) -> Result<()> {
        for Target { sheet, area } in write.targets.iter().chain(&write.sources) {
            let sheet = self.book.sheet_named(sheet)?;
            let Some(area) = sheet.bounded(*area, Used::ValuesOrFormats).await? else { continue };
            for kind in extras(sheet, area).await? {
                record.leave(format!("the {kind} that came, went or moved with cells"));
            }
        }
        Ok(())
    }

    /// Reads the cells for the last time, and journals how they have changed.
    pub async fn finish(self, record: &mut Record) -> Result<()> {
        let Self { book, sheets, .. } = self;
        let mut edits = Vec::new();
        for sheet in sheets {
            edits.extend(sheet.finish(book.date_system, record).await?);
        }
        if edits.is_empty() || record.is_given_up() {
            return Ok(());
        }
        let surroundings = Some(surroundings::read(&book.request, &edits).await?);
        if let Some(loss) = color_losses::find(&book.request, &edits).await? {
            record.lose(loss);
        }
        record.add(EditSet::landed(edits, surroundings).to_json());
        Ok(())
    }
}
