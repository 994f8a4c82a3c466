//! Excel as the executor of its edits: finding their sheets, and readying their writes.

use deskhand_base::changes::JobControl;
use deskhand_base::changes::by_address::{Found, Measure};
use deskhand_base::changes::path::Commit;
use deskhand_base::{Failure, FailureKind, Result};
use futures::future::try_join;

use super::measure::measure_all;
use super::write::write_all;
use crate::Excel;
use crate::edit::{WorkbookEdit, contents_fingerprint};
use crate::model::band::Band;
use crate::model::workbook::SheetRef;
use crate::plan::deletion_backup::BandDeletion;
use crate::read::{Book, RequestContext, Sheet, find_sheet};

/// An edit that is ready to be written.
pub struct Target {
    pub(super) request: RequestContext,
    /// The edit, with the ids and names that its sheets have at present.
    pub(super) edit: WorkbookEdit,
    pub(super) has_hidden_rows: bool,
}

impl Measure for Excel {
    type Edit = WorkbookEdit;
    type Target = Target;

    async fn measure(
        &self,
        edits: &[WorkbookEdit],
        job_control: &JobControl,
    ) -> Result<Vec<Option<Found<WorkbookEdit, Target>>>> {
        // The sheets are nearly always as the edits remember them. Measuring on that assumption
        // while they are listed saves a round trip.
        if !edits.iter().any(WorkbookEdit::adds_or_deletes_sheet) {
            let request = RequestContext::open(&self.office, job_control).await?;
            let as_remembered = edits.iter().cloned().map(Some).collect();
            match try_join(request.sheets(), measure_all(&request, as_remembered)).await {
                Ok((sheets, found)) if edits.iter().all(|edit| is_up_to_date(edit, &sheets)) => {
                    return Ok(found);
                }
                Err(failure) if !failure.kind.is_rejection_by_office() => return Err(failure),
                _ => {}
            }
        }
        let request = RequestContext::open(&self.office, job_control).await?;
        let sheets = request.sheets().await?;
        let edits = edits.iter().map(|edit| with_present_sheets(edit, &sheets)).collect();
        measure_all(&request, edits).await
    }

    async fn stage(&self, writes: Vec<(WorkbookEdit, Target)>, _: &JobControl) -> Result<Commit> {
        let targets: Vec<Target> = writes.into_iter().map(|(_, target)| target).collect();
        let Some(request) = targets.first().map(|target| target.request.clone()) else {
            return Ok(Box::pin(async { Ok(()) }));
        };
        for Target { edit, .. } in &targets {
            if let Some(shift) = &edit.shift
                && !shift.is_insertion
            {
                require_complete_backup(&request, edit, shift.band).await?;
            }
        }
        let edits = targets.into_iter().map(|Target { edit, has_hidden_rows, .. }| WorkbookEdit {
            has_hidden_rows: Some(has_hidden_rows),
            ..edit
        });
        let edits = edits.collect();
        Ok(Box::pin(async move { write_all(request, edits, &mut Vec::new()).await }))
    }
}

/// Whether each of the edit's sheets still has the id and the name that the edit remembers.
fn is_up_to_date(edit: &WorkbookEdit, sheets: &[Sheet]) -> bool {
    let is_unchanged = |remembered: &SheetRef| {
        remembered.is_workbook()
            || find_sheet(sheets, remembered).is_some_and(|sheet| sheet.reference() == *remembered)
    };
    is_unchanged(&edit.sheet) && edit.changes.iter().all(|change| is_unchanged(&change.sheet))
}

/// The edit with the present ids and names of its sheets, or `None` if its own sheet is gone.
/// Changes on other sheets that are gone are dropped.
fn with_present_sheets(edit: &WorkbookEdit, sheets: &[Sheet]) -> Option<WorkbookEdit> {
    let present = |remembered: &SheetRef| match find_sheet(sheets, remembered) {
        Some(sheet) => Some(sheet.reference()),
        None if remembered.is_workbook() => Some(SheetRef::WORKBOOK),
        // A sheet that the edit itself adds or deletes may be absent, and then has no id.
        None if *remembered == edit.sheet && edit.adds_or_deletes_sheet() => {
            Some(SheetRef::by_name(&remembered.name))
        }
        None => None,
    };
    let mut updated = WorkbookEdit { sheet: present(&edit.sheet)?, ..edit.clone() };
    updated.changes.retain_mut(|change| {
        let Some(sheet) = present(&change.sheet) else { return false };
        change.sheet = sheet;
        true
    });
    if let Some(known) = &mut updated.known_errors {
        known.sheets.retain_mut(|errors| {
            let Some(sheet) = find_sheet(sheets, &errors.sheet) else { return false };
            errors.sheet = sheet.reference();
            true
        });
    }
    Some(updated)
}

/// Measuring has checked the cells of the backup, but other cells may since have been filled, or
/// been made to refer to the band. Deleting it would then destroy what undo cannot bring back.
async fn require_complete_backup(
    request: &RequestContext,
    edit: &WorkbookEdit,
    band: Band,
) -> Result<()> {
    let book = Book::read(request).await?;
    let deletion = BandDeletion::new(&book, book.sheet_named(&edit.sheet.name)?, band).await?;
    let now = deletion.back_up_contents().await?;
    if contents_fingerprint(&now.changes) != contents_fingerprint(&edit.changes) {
        let message = format!("What is in {band}, or refers to it, changed in the meantime.");
        return Err(Failure::new(FailureKind::Conflict, message)
            .advise("Read it again, and respect the user's edit."));
    }
    Ok(())
}
