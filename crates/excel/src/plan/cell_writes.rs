//! Planning new contents for cells. Every tool that enters something passes these checks.

use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use futures::future::{try_join, try_join4};

use super::constraints::RangeConstraints;
use super::undo_losses::{self, list_cells};
use super::{Draft, validation_check};
use crate::edit::objects::{TableState, ValidationBlock, WatchedField};
use crate::edit::{CellContents, CellFormats, FormatProperty, Patch, PatchBuilder, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content};
use crate::model::limits::{MAX_CELLS, require_at_most};
use crate::model::workbook::TableInfo;
use crate::read::cell_extras::{self, MAX_INDIVIDUAL_CELLS};
use crate::read::cells::{self, Detail};
use crate::read::objects::{self, ObjectLocation, find_validations};
use crate::read::{Book, Sheet, load_optional_area, patches};

/// Collects cells row by row, and notes on the way what they displace.
pub struct CellWritePlanner {
    builder: PatchBuilder<CellContents>,
    pub changed_count: usize,
    overwritten: Overwritten,
    /// The area around the cells that get a line break, for which Excel turns on wrapping.
    line_breaks: Option<Area>,
}

/// What the cells held whose content changes. All lists go row by row.
#[derive(Default)]
struct Overwritten {
    count: usize,
    formulas: Vec<Position>,
    rich_values: Vec<Position>,
    spilled: Vec<Position>,
    /// The area around the texts, which may be rich text.
    texts: Option<Area>,
}

/// What there is in and around the area that is written.
pub struct Surroundings {
    pub constraints: RangeConstraints,
    /// All tables of the sheet.
    pub tables: Vec<TableInfo>,
    validations: Vec<ValidationBlock>,
    /// This is read in advance only for a small area, where it costs little.
    rich_text: Option<Vec<Position>>,
}

impl Surroundings {
    /// This takes one round trip, which it can share with reading the cells.
    pub async fn read(book: &Book, sheet: &Sheet, area: Area) -> Result<Self> {
        let rich_text = async {
            if area.cell_count() > MAX_INDIVIDUAL_CELLS {
                return Ok(None);
            }
            cell_extras::rich_text(sheet, area).await.map(Some)
        };
        let (constraints, validations, mut tables, rich_text) = try_join4(
            RangeConstraints::read(sheet, area),
            find_validations(sheet, area),
            book.table_infos(),
            rich_text,
        )
        .await?;
        tables.retain(|table| table.sheet == sheet.name);
        Ok(Self { constraints, tables, validations, rich_text })
    }
}

impl CellWritePlanner {
    pub fn new() -> Self {
        Self {
            builder: PatchBuilder::new(CellContents),
            changed_count: 0,
            overwritten: Overwritten::default(),
            line_breaks: None,
        }
    }

    /// Reads an area. `after` gives what each cell is to hold, or `None` to skip it.
    pub async fn over(
        book: &Book,
        sheet: &Sheet,
        area: Area,
        mut after: impl FnMut(Position, &Cell) -> Result<Option<Cell>>,
    ) -> Result<(Self, Surroundings)> {
        require_at_most(area, MAX_CELLS)?;
        let planner = async {
            let mut planner = Self::new();
            for piece in cells::pieces(sheet, area) {
                for (at, before) in cells::grid(sheet, piece, Detail::Values).await?.iter() {
                    if let Some(after) = after(at, before)? {
                        planner.put(at, before, after);
                    }
                }
            }
            Ok(planner)
        };
        try_join(planner, Surroundings::read(book, sheet, area)).await
    }

    pub fn put(&mut self, at: Position, before: &Cell, after: Cell) {
        if *before == after {
            return;
        }
        self.changed_count += 1;
        if before.content != after.content {
            self.overwritten.add(at, before);
            if matches!(&after.content, Content::Text(text) if text.contains('\n')) {
                self.line_breaks = Some(Area::grown(self.line_breaks, at));
            }
        }
        self.builder.push(at, before.clone(), after);
    }

    /// Such as "This overwrites the data in 3 cells, among them 1 formula: B2."
    pub fn data_loss(&self, verb: &str) -> Option<String> {
        let Overwritten { count: cells, formulas, .. } = &self.overwritten;
        if *cells == 0 {
            return None;
        }
        let among_them = match formulas.len() {
            0 => String::new(),
            all => format!(", among them {}: {}", count(all, "formula"), list_cells(formulas)),
        };
        Some(format!("This {verb} the data in {}{among_them}.", count(*cells, "cell")))
    }

    pub fn warn_of_data_loss(&self, verb: &str, draft: &mut Draft) {
        if let Some(warning) = self.data_loss(verb) {
            draft.warn(warning);
        }
    }

    /// Refuses what cannot be written, and tells `draft` what the user should know.
    pub async fn finish(
        self,
        sheet: &Sheet,
        around: &Surroundings,
        draft: &mut Draft<'_>,
    ) -> Result<WorkbookEdit> {
        let patch = self.builder.finish();
        let Some(area) = patch.area() else { return Ok(draft.edit_of_sheet(sheet.reference())) };
        let mut edit = draft.edit_of_area(sheet, area);

        let constraints = &around.constraints;
        require_unlocked(sheet, constraints, &patch).await?;
        constraints.require_no_pivot()?;
        self.overwritten.require_whole_spills(sheet).await?;
        require_visible_in_merges(&constraints.merges, &patch)?;
        let needs_excel =
            validation_check::check(sheet, &around.validations, &patch, draft).await?;
        if needs_excel {
            edit.validate_in = Some(area);
        }
        if constraints.has_hidden_rows || constraints.has_hidden_columns {
            draft.warn_once("The range has hidden or filtered rows or columns.");
        }
        self.overwritten.name_losses(sheet, around, &patch, draft).await?;

        if let Some(area) = self.line_breaks {
            let wrapping = CellFormats::only(FormatProperty::WrapText);
            edit.add(patches::watch(wrapping, sheet, area).await?);
        }
        edit.add(patch);
        for table in &around.tables {
            watch_growth(sheet, table, area, &mut edit).await?;
        }
        Ok(edit)
    }
}

impl Overwritten {
    fn add(&mut self, at: Position, before: &Cell) {
        self.count += usize::from(before.content != Content::Empty);
        match before.content {
            Content::Formula(_) => self.formulas.push(at),
            Content::Text(_) => self.texts = Some(Area::grown(self.texts, at)),
            Content::RichValue(_) => self.rich_values.push(at),
            _ if before.is_spilled() => self.spilled.push(at),
            _ => {}
        }
    }

    /// A spill may be written over only together with its formula.
    async fn require_whole_spills(&self, sheet: &Sheet) -> Result<()> {
        let load_parent = |at: &Position| {
            load_optional_area(sheet.range(at.area()).get_spill_parent_or_null_object())
        };
        for chunk in self.spilled.chunks(MAX_INDIVIDUAL_CELLS as usize) {
            let parents = sheet.ask(|| Vec::from_iter(chunk.iter().map(load_parent))).await?;
            for (at, parent) in chunk.iter().zip(parents) {
                let parent = match parent {
                    Some(parent) if self.formulas.binary_search(&parent.first).is_ok() => continue,
                    Some(parent) => parent.to_string(),
                    None => "the top left cell of its spill".to_owned(),
                };
                let message = format!(
                    "{at} is filled by a formula that spills into it, which a value there would \
                     break."
                );
                let advice = format!("Change or clear that formula, in {parent}.");
                return Err(Failure::invalid(message).advise(advice));
            }
        }
        Ok(())
    }

    async fn name_losses(
        &self,
        sheet: &Sheet,
        around: &Surroundings,
        patch: &Patch<CellContents>,
        draft: &mut Draft<'_>,
    ) -> Result<()> {
        let rich_text = match (self.texts, &around.rich_text) {
            (None, _) => Vec::new(),
            (Some(_), Some(known)) => known.clone(),
            (Some(texts), None) => cell_extras::rich_text(sheet, texts).await?,
        };
        // Going through the patch unpacks it, which is needless without any rich text.
        if !rich_text.is_empty() {
            let entered =
                patch.deltas().filter(|delta| delta.before.content != delta.after.content);
            let lost: Vec<Position> = entered
                .map(|delta| delta.at)
                .filter(|at| rich_text.binary_search(at).is_ok())
                .collect();
            if let Some(loss) = undo_losses::rich_text(&lost) {
                draft.lose(loss);
            }
        }
        if !self.rich_values.is_empty() {
            let cells = list_cells(&self.rich_values);
            draft.lose(format!("the pictures or data types in {cells} would come back as text"));
        }
        if around.constraints.has_array_formulas {
            let arrays = cell_extras::legacy_array_cells(sheet, &self.formulas).await?;
            if let Some(loss) = undo_losses::legacy_arrays(&arrays) {
                draft.lose(loss);
            }
        }
        Ok(())
    }
}

/// Where a protected area has both locked and unlocked cells, only those that change count.
async fn require_unlocked(
    sheet: &Sheet,
    constraints: &RangeConstraints,
    patch: &Patch<CellContents>,
) -> Result<()> {
    if !constraints.protection.is_on() || constraints.is_locked.is_some() {
        return constraints.require_unlocked();
    }
    let layer = CellFormats::only(FormatProperty::Protection);
    let protections = patches::watch(layer, sheet, constraints.area).await?;
    // Both patches go row by row, so one pass over each is enough.
    let mut protections = protections.deltas();
    let mut is_locked = |at| {
        let protection = protections.find(|protection| protection.at == at);
        protection.is_some_and(|cell| cell.before.values().iter().any(|all| all["locked"] == true))
    };
    if patch.changes().any(|delta| is_locked(delta.at)) {
        return constraints.require_unlocked();
    }
    Ok(())
}

/// Of a merged cell, only the value in the top left can be seen.
fn require_visible_in_merges(merges: &[Area], patch: &Patch<CellContents>) -> Result<()> {
    if merges.is_empty() {
        return Ok(());
    }
    let filled = patch.changes().filter(|delta| delta.after.content != Content::Empty);
    let filled: Vec<Position> = filled.map(|delta| delta.at).collect();
    for merge in merges {
        let after_first = &filled[filled.partition_point(|at| *at <= merge.first)..];
        let mut candidates = after_first.iter().take_while(|at| **at <= merge.last);
        if let Some(at) = candidates.find(|at| merge.contains(**at)) {
            let message =
                format!("{at} lies under the merged cell {merge}, where nobody would see a value.");
            let advice = format!("Write to {}, and skip the others with null.", merge.first);
            return Err(Failure::invalid(message).advise(advice));
        }
    }
    Ok(())
}

/// A table takes in what is written right under or beside it, and then fills in its headers and
/// calculated columns. Those cells and the table's area are watched, so that undo restores them.
async fn watch_growth(
    sheet: &Sheet,
    table: &TableInfo,
    written: Area,
    edit: &mut WorkbookEdit,
) -> Result<()> {
    let Area { first, last } = table.area;
    let row_under = table.area.row(last.row + 1);
    let column_beside = table.area.column(last.column + 1);
    let mut gained = Vec::new();
    if row_under.overlaps(written) {
        gained.push(Area::new(last.row + 1, first.column, written.last.row, last.column));
    }
    if column_beside.overlaps(written) {
        gained.push(Area::new(first.row, last.column + 1, last.row, written.last.column));
    }
    if gained.is_empty() {
        return Ok(());
    }
    let unless_written =
        |at, before: &Cell| if written.contains(at) { None } else { Some(before.clone()) };
    for area in gained {
        edit.add(patches::build(CellContents, sheet, area, unless_written).await?);
    }
    let table = TableState::named(&table.name);
    edit.changes.push(objects::watch(&ObjectLocation::on(sheet), table, WatchedField::Area).await?);
    Ok(())
}
