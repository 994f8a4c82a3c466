//! The cells of one sheet that a stretch of a script writes, and the edit that it comes to.

use std::collections::BTreeSet;

use deskhand_base::Result;
use deskhand_base::changes::Edit;
use deskhand_office::Collection;
use deskhand_tools::script::Record;

use super::effect::CellEffect;
use super::track::Track;
use crate::bindings::PivotTable;
use crate::edit::objects::{ConditionalFormats, TableState, WatchedField};
use crate::edit::{
    CellContents, CellFormat, CellFormats, FormatProperty, RowColumnSizes, SheetChange,
    WorkbookEdit,
};
use crate::model::a1::{Area, Position};
use crate::model::dates::DateSystem;
use crate::model::workbook::TableInfo;
use crate::plan::undo_losses;
use crate::read::objects::{self, ObjectLocation, ReadObject, find_merges, find_validations};
use crate::read::{Sheet, cell_extras, size_layer};

pub struct WatchedSheet {
    pub sheet: Sheet,
    contents: Track<CellContents>,
    formats: Track<CellFormats>,
    sizes: Vec<Track<RowColumnSizes>>,
    /// The sheet's tables, each with all that it may have taken in so far.
    tables: Vec<TableInfo>,
    watched_tables: Vec<WatchedTable>,
    /// The first cell of each column of a table that a formula has been written to.
    formula_columns: BTreeSet<Position>,
    /// The cells whose characters were not all formatted alike.
    rich_text: BTreeSet<Position>,
    legacy_arrays: Vec<Position>,
}

struct WatchedTable {
    name: String,
    change: SheetChange,
}

impl WatchedSheet {
    pub fn new(sheet: Sheet, properties: Vec<FormatProperty>, tables: Vec<TableInfo>) -> Self {
        Self {
            sheet,
            contents: Track::new(CellContents),
            formats: Track::new(CellFormats { properties }),
            sizes: Vec::new(),
            tables,
            watched_tables: Vec::new(),
            formula_columns: BTreeSet::new(),
            rich_text: BTreeSet::new(),
            legacy_arrays: Vec::new(),
        }
    }

    /// How many cells it has or is about to read, in the layer that has the most.
    pub fn cell_count(&self) -> usize {
        let contents = self.contents.cells.len().max(self.contents.coming.len());
        contents.max(self.formats.cells.len()).max(self.formats.coming.len())
    }

    /// Announces a write of the next part.
    pub async fn expect(&mut self, area: Area, effect: &CellEffect) -> Result<()> {
        if effect.has_contents {
            self.contents.coming.extend(area.positions());
            self.expect_growth(area).await?;
        }
        if effect.has_formulas {
            self.expect_spreading(area).await?;
        }
        if !effect.formats.is_empty() {
            self.formats.coming.extend(area.positions());
        }
        let Some(axis) = effect.sizes else { return Ok(()) };
        if !self.sizes.iter().any(|track| track.layer.axis == axis) {
            self.sizes.push(Track::new(size_layer(&self.sheet, axis).await?));
        }
        for track in self.sizes.iter_mut().filter(|track| track.layer.axis == axis) {
            track.coming.extend(axis.band(area).first_cells().positions());
        }
        Ok(())
    }

    /// A table takes in what is written right under or beside it, and fills in its headers and
    /// calculated columns there. Removing its duplicates makes it shorter.
    async fn expect_growth(&mut self, written: Area) -> Result<()> {
        for table in &mut self.tables {
            let Area { first, last } = table.area;
            let reach = Area::new(first.row, first.column, last.row + 1, last.column + 1);
            if !reach.overlaps(written) {
                continue;
            }
            let grown = table.area.union(written.last.area());
            let under = grown.rows_from(last.row + 1);
            let beside = (grown.last.column > last.column)
                .then(|| Area { first: Position { column: last.column + 1, ..first }, ..grown });
            self.contents.coming.extend(under.into_iter().chain(beside).flat_map(Area::positions));
            table.area = grown;
            if !self.watched_tables.iter().any(|watched| watched.name == table.name) {
                let here = ObjectLocation::on(&self.sheet);
                let identity = TableState::named(&table.name);
                let change = objects::watch(&here, identity, WatchedField::Area).await?;
                self.watched_tables.push(WatchedTable { name: table.name.clone(), change });
            }
        }
        Ok(())
    }

    /// Excel copies a formula that stands alone in a table's column to all of that column.
    async fn expect_spreading(&mut self, written: Area) -> Result<()> {
        for body in self.tables.iter().map(TableInfo::body) {
            let Some(inside) = body.intersection(written) else { continue };
            for column in inside.first.column..=inside.last.column {
                let cells = body.column(column);
                if !self.formula_columns.insert(cells.first) {
                    continue;
                }
                let filled = self.sheet.filled_part(cells).await?;
                if filled.is_none_or(|filled| written.covers(filled)) {
                    self.contents.coming.extend(cells.positions());
                }
            }
        }
        Ok(())
    }

    /// Reads the cells of the writes that were announced.
    pub async fn advance(&mut self) -> Result<()> {
        let Self { sheet, contents, formats, sizes, .. } = self;
        let is_new = |at: &Position| !contents.cells.contains_key(at);
        let mut new_cells = Vec::from_iter(contents.coming.iter().copied().filter(is_new));
        let has_fonts = formats.layer.properties.iter().any(|property| property.is_font());
        let in_fonts = formats.coming.iter().copied().filter(|_| has_fonts);
        let around = Area::around(new_cells.iter().copied().chain(in_fonts));
        let rich_text = async {
            // In a large area, only the cells with values are worth asking about.
            let around = match around {
                Some(area) if area.cell_count() > cell_extras::MAX_INDIVIDUAL_CELLS => {
                    sheet.filled_part(area).await?
                }
                small => small,
            };
            let Some(area) = around else { return Ok(Vec::new()) };
            cell_extras::rich_text(sheet, area).await
        };
        let lines = async {
            for track in sizes {
                track.advance(sheet).await?;
            }
            Ok(())
        };
        let (rich_text, ..) =
            futures::try_join!(rich_text, contents.advance(sheet), formats.advance(sheet), lines)?;
        self.rich_text.extend(rich_text);
        new_cells.retain(|at| {
            self.contents.cells.get(at).is_some_and(|sides| sides.before.content.is_formula())
        });
        self.legacy_arrays.extend(cell_extras::legacy_array_cells(&self.sheet, &new_cells).await?);
        Ok(())
    }

    /// Reads the cells for the last time, and gives the edit from their first state to that.
    pub async fn finish(
        mut self,
        date_system: DateSystem,
        record: &mut Record,
    ) -> Result<Option<WorkbookEdit>> {
        let sheet = &self.sheet.clone();
        futures::try_join!(self.contents.finish(sheet), self.formats.finish(sheet))?;
        if self.contents.is_disturbed || self.formats.is_disturbed {
            // The user may have moved rows, in which case the first states belong to other cells.
            record.give_up("its cells also changed in another way while it ran");
        }
        self.share_number_formats();
        self.name_losses(record);

        let contents = self.contents.patch();
        let formats = self.formats.patch();
        let mut area = contents.area().into_iter().chain(formats.area()).reduce(Area::union);
        let mut edit = WorkbookEdit { sheet: sheet.reference(), date_system, ..Default::default() };
        edit.add(contents);
        edit.add(formats);
        for mut track in self.sizes {
            track.finish(sheet).await?;
            let patch = track.patch();
            let axis = track.layer.axis;
            area = area.or(patch.area().map(|lines| axis.band(lines).area()));
            edit.add(patch);
        }
        for WatchedTable { change, .. } in &self.watched_tables {
            if let Some(watching) = change.object() {
                edit.add(objects::measure(watching, &ObjectLocation::on(sheet)).await?);
            }
        }
        edit.changes.retain(SheetChange::does_something);
        edit.area = area;
        Ok((!edit.is_empty()).then_some(edit))
    }

    /// Both layers can have a cell's number format, and the contents were read no later.
    fn share_number_formats(&mut self) {
        let properties = &self.formats.layer.properties;
        let index = properties.iter().position(|&it| it == FormatProperty::NumberFormat);
        for (at, sides) in &mut self.formats.cells {
            if let Some(index) = index
                && let Some(cell) = self.contents.cells.get(at)
                && !sides.is_unchanged()
            {
                let mut values = sides.before.values();
                if let Some(value) = values.get_mut(index) {
                    *value = (*cell.before.format).into();
                }
                sides.before = CellFormat::new(values);
            }
        }
    }

    fn name_losses(&self, record: &mut Record) {
        let has_changed =
            |&at: &Position| self.contents.has_changed(at) || self.formats.has_changed(at);
        let rich_text = Vec::from_iter(self.rich_text.iter().copied().filter(has_changed));
        let arrays = self.legacy_arrays.iter().copied().filter(|&at| self.contents.has_changed(at));
        let losses = [
            undo_losses::rich_text(&rich_text),
            undo_losses::legacy_arrays(&Vec::from_iter(arrays)),
        ];
        for loss in losses.into_iter().flatten() {
            record.lose(loss);
        }
        let mut cells = self.contents.cells.values();
        if cells.any(|sides| sides.before.content.is_rich_value() && !sides.is_unchanged()) {
            record.lose(undo_losses::RICH_VALUES);
        }
    }
}

/// The kinds of thing in an area that can be cleared, copied or sorted along with its cells, and
/// that no layer has.
pub async fn extras(sheet: &Sheet, area: Area) -> Result<Vec<&'static str>> {
    let load_pivots = || sheet.range(area).get_pivot_tables(Some(false)).items(PivotTable::NAME);
    let (pivots, merges, validations, conditional, links, comments) = futures::try_join!(
        sheet.ask(load_pivots),
        find_merges(sheet, area),
        find_validations(sheet, area),
        ConditionalFormats::within(area).read_on(sheet),
        cell_extras::links(sheet, area),
        cell_extras::comments(sheet, area),
    )?;
    let kinds = [
        ("pivot tables", pivots.len()),
        ("merged cells", merges.len()),
        ("validation rules", validations.len()),
        ("conditional formats", conditional.rules.len()),
        ("links", links.len()),
        ("comments", comments.len()),
    ];
    Ok(kinds.into_iter().filter(|&(_, count)| count > 0).map(|(kind, _)| kind).collect())
}
