//! Writes one edit.

use deskhand_base::Result;

use super::batcher::WriteBatcher;
use super::commands::{queue_command, queue_shift};
use super::executor::Target;
use super::layers::write_patch;
use super::measure::{MeasuredChange, measure_change};
use super::objects::queue_object_edit;
use crate::edit::{CellFormats, ChangeKind, SheetChange};
use crate::read::objects::ObjectLocation;
use crate::read::{RequestContext, patches};

pub async fn write_edit(target: &Target, batcher: &mut WriteBatcher) -> Result<()> {
    let Target { request, edit, has_hidden_rows } = target;
    let mut preserved_format = None;
    if let Some(area) = edit.preserve_format_in {
        batcher.flush().await?;
        let sheet = request.assume_sheet(&edit.sheet);
        let formats = patches::watch(CellFormats::all(), &sheet, area).await?;
        preserved_format = Some(SheetChange::new(sheet.reference(), formats));
    }

    if let Some(command) = &edit.command {
        batcher.reserve_small().await?;
        queue_command(command, &request.assume_sheet(&edit.sheet));
    } else if let Some(shift) = &edit.shift {
        batcher.reserve_small().await?;
        queue_shift(shift, &request.assume_sheet(&edit.sheet));
        // An insertion that undoes a deletion has the band's backup. New lines take after their
        // neighbours, so only what then still differs is written.
        if shift.is_insertion {
            for backup in edit.changes.iter().rev() {
                restore(request, backup, batcher).await?;
            }
        }
    } else {
        for change in &edit.changes {
            write_change(request, change, batcher, *has_hidden_rows).await?;
        }
    }

    if let Some(formats) = &preserved_format {
        restore(request, formats, batcher).await?;
    }
    Ok(())
}

/// Sends what is queued, and then writes back whatever differs from the start of `watched`.
async fn restore(
    request: &RequestContext,
    watched: &SheetChange,
    batcher: &mut WriteBatcher,
) -> Result<()> {
    batcher.flush().await?;
    let MeasuredChange { landed, has_hidden_rows, .. } = measure_change(request, watched).await?;
    if !landed.is_empty() {
        write_change(request, &landed.inverse(), batcher, has_hidden_rows).await?;
    }
    Ok(())
}

async fn write_change(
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
            write_patch(patch, &request.assume_sheet(sheet), batcher, has_hidden_rows).await
        }
        ChangeKind::Sizes(patch) => {
            write_patch(patch, &request.assume_sheet(sheet), batcher, has_hidden_rows).await
        }
        ChangeKind::Object(edit) => {
            batcher.reserve_small().await?;
            queue_object_edit(edit, &ObjectLocation::new(request, sheet))
        }
    }
}
