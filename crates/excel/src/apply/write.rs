//! Writes a list of edits, whose addresses and sheets are the present ones.

use deskhand_base::{Failure, Result};
use deskhand_office::Class;

use super::batcher::WriteBatcher;
use super::commands::{queue_command, queue_shift};
use super::layers::write_patch;
use super::measure::{MeasuredChange, measure_change};
use super::mending::{self, Links};
use super::objects::{queue_object_edit, sheet_rebuilding};
use super::restoring;
use crate::bindings::Range;
use crate::edit::{CellFormats, ChangeKind, SheetChange, WorkbookEdit, Writing};
use crate::model::a1::Area;
use crate::read::objects::ObjectLocation;
use crate::read::{RequestContext, patches, try_join_all};

pub async fn write_all(request: RequestContext, edits: Vec<WorkbookEdit>) -> Result<()> {
    let total_cells = edits.iter().flat_map(|edit| &edit.changes).map(count_changes).sum();
    let mut batcher = WriteBatcher::new(request.clone(), total_cells);
    let written = write_edits(&request, &edits, &mut batcher).await;
    let writing = Writing { is_cut: written.is_err(), told: batcher.told };
    for edit in &edits {
        edit.writing.replace(writing.clone());
    }
    written.map_err(|failure| with_formula_advice(failure, &edits))
}

fn count_changes(change: &SheetChange) -> u64 {
    let count = match &change.kind {
        ChangeKind::Contents(patch) => patch.count_changes(),
        ChangeKind::Formats(patch) => patch.count_changes(),
        ChangeKind::Sizes(patch) => patch.count_changes(),
        ChangeKind::Object(_) => 0,
    };
    count as u64
}

/// Excel's error for a broken formula does not mention formulas.
fn with_formula_advice(failure: Failure, edits: &[WorkbookEdit]) -> Failure {
    const ADVICE: &str = "If Excel refused an argument, a formula is probably not valid. \
        Use English names and commas.";
    let mut cells = edits.iter().flat_map(WorkbookEdit::changed_cells);
    if failure.kind.is_rejection_by_office() && cells.any(|cell| cell.after.content.is_formula()) {
        return failure.advise(ADVICE);
    }
    failure
}

async fn write_edits(
    request: &RequestContext,
    edits: &[WorkbookEdit],
    batcher: &mut WriteBatcher,
) -> Result<()> {
    let belong_together = |edit: &WorkbookEdit, next: &WorkbookEdit| {
        (edit.is_insertion() && next.is_insertion())
            || (edit.adds_or_deletes_sheet() && next.adds_or_deletes_sheet())
    };
    for run in edits.chunk_by(belong_together) {
        match run {
            [first, ..] if first.is_insertion() => insert_bands(request, run, batcher).await?,
            [first, ..] if first.adds_or_deletes_sheet() => {
                sheet_rebuilding::write(request, run, batcher).await?
            }
            [edit, ..] => write_edit(request, edit, batcher).await?,
            [] => {}
        }
    }
    batcher.flush().await
}

/// An insertion that undoes a deletion has the band's backup, and Stop must not leave the band
/// blank. New lines take after their neighbours, so only what then still differs is written.
async fn insert_bands(
    request: &RequestContext,
    edits: &[WorkbookEdit],
    batcher: &mut WriteBatcher,
) -> Result<()> {
    batcher.start_step()?;
    for edit in edits {
        let Some(shift) = &edit.shift else { continue };
        batcher.reserve_small().await?;
        queue_shift(shift, &request.assume_sheet(&edit.sheet));
    }
    for backup in edits.iter().flat_map(|edit| edit.changes.iter().rev()) {
        restore(request, backup, batcher).await?;
    }
    batcher.finish_step().await
}

async fn write_edit(
    request: &RequestContext,
    edit: &WorkbookEdit,
    batcher: &mut WriteBatcher,
) -> Result<()> {
    if let Some(command) = &edit.command {
        batcher.reserve_small().await?;
        queue_command(command, &request.assume_sheet(&edit.sheet));
        return Ok(());
    }
    if let Some(shift) = &edit.shift {
        batcher.reserve_small().await?;
        queue_shift(shift, &request.assume_sheet(&edit.sheet));
        return Ok(());
    }
    let mut preserved_format = None;
    if let Some(area) = edit.preserve_format_in {
        batcher.flush().await?;
        let sheet = request.assume_sheet(&edit.sheet);
        let formats = patches::watch(CellFormats::all(), &sheet, area).await?;
        preserved_format = Some(SheetChange::new(sheet.reference(), formats));
        batcher.start_step()?;
    }
    let links = Links::watch(request, edit, batcher).await?;
    for change in &edit.changes {
        let has_hidden_rows = match edit.has_hidden_rows {
            Some(has_hidden_rows) => has_hidden_rows,
            None => hides_rows(request, change, batcher).await?,
        };
        write_change(request, change, batcher, has_hidden_rows).await?;
    }
    if let Some(formats) = &preserved_format {
        restore(request, formats, batcher).await?;
        batcher.finish_step().await?;
    }
    if let Some(links) = links {
        let removed = links.remove_new(request, batcher).await?;
        batcher.told.extend(removed);
    }
    let restored = mending::take_back_spread(request, edit, batcher).await?;
    batcher.told.extend(restored);
    Ok(())
}

async fn hides_rows(
    request: &RequestContext,
    change: &SheetChange,
    batcher: &mut WriteBatcher,
) -> Result<bool> {
    let area: Option<Area> = match &change.kind {
        ChangeKind::Contents(patch) => patch.area(),
        ChangeKind::Formats(patch) => patch.area(),
        ChangeKind::Sizes(_) | ChangeKind::Object(_) => None,
    };
    let Some(area) = area.filter(|area| area.height() > 1) else { return Ok(false) };
    // A read would take the queued writes along, past the check for Stop.
    batcher.flush().await?;
    let sheet = request.assume_sheet(&change.sheet);
    Ok(sheet.ask(|| sheet.range(area).load(Range::ROW_HIDDEN)).await? != Some(false))
}

/// Sends what is queued, and then writes back whatever differs from the start of `watched`.
pub async fn restore(
    request: &RequestContext,
    watched: &SheetChange,
    batcher: &mut WriteBatcher,
) -> Result<()> {
    restore_all(request, &[watched], batcher).await
}

/// Like [`restore`], for changes that do not affect each other and so are read together.
pub async fn restore_all(
    request: &RequestContext,
    watched: &[&SheetChange],
    batcher: &mut WriteBatcher,
) -> Result<()> {
    batcher.flush().await?;
    let measured =
        try_join_all(watched.iter().map(|change| measure_change(request, change))).await?;
    for MeasuredChange { landed, has_hidden_rows, .. } in measured {
        if !landed.is_empty() {
            write_change(request, &landed.inverse(), batcher, has_hidden_rows).await?;
        }
    }
    Ok(())
}

pub async fn write_change(
    request: &RequestContext,
    SheetChange { sheet, kind }: &SheetChange,
    batcher: &mut WriteBatcher,
    has_hidden_rows: bool,
) -> Result<()> {
    match kind {
        ChangeKind::Contents(patch) => {
            write_patch(patch, &request.assume_sheet(sheet), batcher, has_hidden_rows).await
        }
        ChangeKind::Formats(patch) => {
            restoring::write_formats(patch, &request.assume_sheet(sheet), batcher, has_hidden_rows)
                .await
        }
        ChangeKind::Sizes(patch) => {
            restoring::write_sizes(patch, &request.assume_sheet(sheet), batcher).await
        }
        ChangeKind::Object(edit) => {
            batcher.reserve_small().await?;
            queue_object_edit(edit, &ObjectLocation::new(request, sheet))
        }
    }
}
