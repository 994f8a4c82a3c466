//! Writing edits that add or delete sheets, and filling a sheet from its backup.

use std::slice;

use deskhand_base::Result;
use futures::future::try_join;

use super::queue_object_edit;
use super::sheets::states;
use crate::apply::batcher::WriteBatcher;
use crate::apply::measure::measure_change;
use crate::apply::write::restore_all;
use crate::edit::objects::{ObjectKind, TableState, WorksheetState};
use crate::edit::{CellContents, ChangeKind, PatchBuilder, SheetChange, WorkbookEdit};
use crate::model::a1::Area;
use crate::model::cell::Content;
use crate::model::sorting::sort_by_key;
use crate::plan::sheet_backup;
use crate::read::objects::ObjectLocation;
use crate::read::{Book, RequestContext, Sheet, Used, find_sheet, try_join_all};

/// Sheets may refer to each other, so all are added before any is filled. Stop does not leave one
/// half-filled.
pub(in crate::apply) async fn write(
    request: &RequestContext,
    edits: &[WorkbookEdit],
    batcher: &mut WriteBatcher,
) -> Result<()> {
    let mut rebuilt = Vec::new();
    for edit in edits {
        rebuilt.extend(states(edit)?.after.filter(|added| added.backup.is_some()));
    }
    if !rebuilt.is_empty() {
        batcher.start_step()?;
    }
    // An addition whose sheet has an id is there already, and only has to be completed.
    let is_begun = |change: &&SheetChange| {
        !change.sheet.id.is_empty() && change.object().is_some_and(|sheet| !sheet.presence().before)
    };
    for change in edits.iter().flat_map(|edit| &edit.changes).filter(|change| !is_begun(change)) {
        let Some(object) = change.object() else { continue };
        batcher.reserve_small().await?;
        queue_object_edit(object, &ObjectLocation::new(request, &change.sheet))?;
    }
    if rebuilt.is_empty() {
        return Ok(());
    }
    batcher.flush().await?;
    let sheets = request.sheets().await?;
    // A sheet goes behind those that preceded it, which may be rebuilt too.
    sort_by_key(&mut rebuilt, |added| added.position);
    let mut order = sheets.clone();
    let mut backups = Vec::new();
    for added in &rebuilt {
        batcher.reserve_small().await?;
        put_in_place(added, &mut order);
        backups.extend(backup_on(&sheets, added));
    }
    let mut phases = Phase::ALL.to_vec();
    // A table may copy a formula to the empty cells of its column, so those are restored again.
    if backups.iter().any(|change| Phase::of(change) == Phase::Tables) {
        phases.push(Phase::Constants);
    }
    for phase in phases {
        let watched = backups.iter().filter(|change| Phase::of(change) == phase);
        restore_all(request, &Vec::from_iter(watched), batcher).await?;
    }
    batcher.finish_step().await
}

/// Queues the move of a rebuilt sheet, and keeps `order` as Excel will have it.
fn put_in_place(added: &WorksheetState, order: &mut Vec<Sheet>) {
    let index = order.iter().position(|sheet| Some(&sheet.name) == added.name.as_ref());
    let Some(sheet) = index.map(|index| order.remove(index)) else { return };
    let position = position_for(added, order);
    sheet.handle.set_position(position as f64);
    order.insert(position, sheet);
}

/// The position just behind the nearest of the sheets that preceded it.
pub(super) fn position_for(added: &WorksheetState, order: &[Sheet]) -> usize {
    let previous = added.preceding.iter().rev().find_map(|sheet| find_sheet(order, sheet));
    let index =
        previous.and_then(|previous| order.iter().position(|other| other.id == previous.id));
    index.map_or(0, |index| index + 1)
}

/// What is rebuilt together, on all sheets. A table's totals need an empty row, merging spreads
/// formats, and formulas need the tables' columns, which have their names from constants.
#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Tables,
    Merges,
    Formats,
    Constants,
    Formulas,
    Sizes,
    OtherObjects,
}

impl Phase {
    const ALL: [Self; 7] = [
        Self::Tables,
        Self::Merges,
        Self::Formats,
        Self::Constants,
        Self::Formulas,
        Self::Sizes,
        Self::OtherObjects,
    ];

    fn of(change: &SheetChange) -> Self {
        match &change.kind {
            // A backup keeps formulas in patches of their own.
            ChangeKind::Contents(patch) => match patch.deltas().next() {
                Some(cell) if cell.before.content.is_formula() => Self::Formulas,
                _ => Self::Constants,
            },
            ChangeKind::Formats(_) => Self::Formats,
            ChangeKind::Sizes(_) => Self::Sizes,
            ChangeKind::Object(object) => match object.kind {
                ObjectKind::Table => Self::Tables,
                ObjectKind::MergedAreas => Self::Merges,
                _ => Self::OtherObjects,
            },
        }
    }
}

/// The backup of an added sheet, for the sheets that there are. A copy brings its own tables and
/// charts, under names that Excel chooses.
fn backup_on(sheets: &[Sheet], added: &WorksheetState) -> Vec<SheetChange> {
    let mut changes = added.backup.clone().unwrap_or_default();
    changes.retain_mut(|change| {
        let kind = change.object().map(|object| object.kind);
        if added.copy_of.is_some() && matches!(kind, Some(ObjectKind::Table | ObjectKind::Chart)) {
            return false;
        }
        if change.sheet.is_workbook() {
            return true;
        }
        let Some(sheet) = find_sheet(sheets, &change.sheet) else { return false };
        change.sheet = sheet.reference();
        true
    });
    changes
}

/// The cells of a rebuilt sheet that are still empty, as after a batch that failed.
pub(super) async fn unrestored_cells(
    book: &Book,
    sheet: &Sheet,
    added: &WorksheetState,
) -> Result<Vec<SheetChange>> {
    let mut changes = Vec::new();
    for watched in
        backup_on(slice::from_ref(sheet), added).iter().filter(|change| change.contents().is_some())
    {
        let differing = measure_change(&book.request, watched).await?.landed;
        let mut rest = PatchBuilder::new(CellContents);
        for cell in differing.contents().into_iter().flat_map(|patch| patch.deltas()) {
            if cell.after.content == Content::Empty && cell.before.content != Content::Empty {
                rest.push(cell.at, cell.after, cell.before);
            }
        }
        changes.push(SheetChange::new(sheet.reference(), rest.finish()));
    }
    Ok(changes)
}

/// How far a sheet is what a backup would make it.
pub(super) enum Likeness {
    Whole,
    /// It has nothing but a part of the backup, as when the pane was closed while rebuilding it.
    Part,
    Other,
}

pub(super) async fn likeness(
    book: &Book,
    sheet: &Sheet,
    saved: &WorksheetState,
) -> Result<Likeness> {
    let backup = backup_on(&book.sheets, saved);
    let measures = backup.iter().map(|change| measure_change(&book.request, change));
    let (measured, used) = try_join(try_join_all(measures), sheet.used_area(Used::Values)).await?;
    let own_cells =
        |change: &SheetChange| change.contents().filter(|_| change.sheet.id == sheet.id).cloned();
    let saved_area =
        backup.iter().filter_map(|change| own_cells(change)?.area()).reduce(Area::union);
    // Excel fills the header and the totals of a new table by itself.
    let tables = sheet_backup::states_in::<TableState>(saved);
    let is_in_table =
        |at| tables.iter().any(|table| table.area.is_some_and(|area| area.contains(at)));
    let has_other_cells =
        measured.iter().filter_map(|change| own_cells(&change.landed)).any(|patch| {
            patch.deltas().any(|cell| {
                let is_other =
                    ![&Content::Empty, &cell.before.content].contains(&&cell.after.content);
                is_other && !is_in_table(cell.at)
            })
        });
    // A sheet is added at the end, and moved by a later batch.
    let in_its_place = book.sheets.get(position_for(saved, &book.sheets));
    let is_in_place = in_its_place.is_some_and(|other| other.id == sheet.id);
    Ok(
        if has_other_cells
            || used.is_some_and(|used| !saved_area.is_some_and(|all| all.covers(used)))
        {
            Likeness::Other
        } else if is_in_place && measured.iter().all(|change| change.landed.is_empty()) {
            Likeness::Whole
        } else {
            Likeness::Part
        },
    )
}
