//! Excel as the executor of its edits. Each step finds the workbook's sheets, and hands over.

use deskhand_base::changes::path::{self, Executor, Extent, ReadBack, Reversal, Staged};
use deskhand_base::changes::{EditSet, JobControl, Keep, Later};
use deskhand_base::{Failure, Result};
use futures::future::{LocalBoxFuture, try_join, try_join3};

use super::read_back::{check_all, read_back};
use super::relocation::{moved_edit, moved_errors};
use super::staging::stage_all;
use super::write::write_all;
use super::{completion, reversal, selection};
use crate::Excel;
use crate::edit::WorkbookEdit;
use crate::edit::places::{Surroundings, WorkbookMap};
use crate::plan::table_columns::{self, TableBodies};
use crate::read::{RequestContext, Sheet, surroundings};

type Set = EditSet<WorkbookEdit>;

impl Executor for Excel {
    type Edit = WorkbookEdit;

    async fn stage(&self, planned: Set, job_control: &JobControl) -> Result<Staged<WorkbookEdit>> {
        let (request, (mut set, tables)) = self.on_sheets(&planned, job_control, stage).await?;
        table_columns::watch(&request, &mut set.edits, &tables).await?;
        let commit = Box::pin(write_all(request, set.edits.clone()));
        Ok(Staged { set, commit })
    }

    async fn read_back(
        &self,
        written: &Set,
        job_control: &JobControl,
    ) -> Result<ReadBack<WorkbookEdit>> {
        let read: Step<_> = |request, sheets, set| Box::pin(read_back(request, sheets, set));
        let read = self.on_sheets(written, job_control, read).await.map(|(_, read)| read);
        // A write that was cut short may yet be rolled back.
        match &read {
            Ok(read) if written.edits.iter().all(|edit| !edit.writing.borrow().is_cut) => {
                self.looks.include(&read.landed);
            }
            _ => self.looks.forget(),
        }
        read
    }

    async fn reversal(
        &self,
        made: &Set,
        later: &[Later<WorkbookEdit>],
        keep: Keep,
        job_control: &JobControl,
    ) -> Result<Reversal<WorkbookEdit>> {
        let request = RequestContext::open(&self.office, job_control).await?;
        reversal::plan(&request, made, later, keep).await
    }

    async fn follow(
        &self,
        made: &Set,
        later: &[Later<WorkbookEdit>],
        reference: &str,
    ) -> Result<String> {
        let request = RequestContext::open(&self.office, &JobControl::default()).await?;
        selection::follow(&request, made, later, reference).await
    }

    async fn bookmark(
        &self,
        references: &[String],
        known: Option<Surroundings>,
    ) -> Result<Option<Surroundings>> {
        selection::bookmark(self, references, known).await.map(Some)
    }

    /// Lines that are back with their cells may still lack their formats, or what referred to them.
    async fn recover(&self, written: &Set, job_control: &JobControl) -> Result<Extent> {
        let request = RequestContext::open(&self.office, job_control).await?;
        let sheets = request.sheets().await?;
        match completion::rest(&request, &sheets, written, &[], Keep::Theirs).await? {
            Some((rest, _)) if rest.writes.is_empty() => Ok(Extent::All),
            Some(_) => Ok(Extent::Part),
            None => path::extent(self, written, job_control).await,
        }
    }

    async fn problems(
        &self,
        made: &Set,
        later: &[Later<WorkbookEdit>],
        job_control: &JobControl,
    ) -> Result<Vec<String>> {
        // Edits that were read back without a problem need no second look.
        let suspects = Vec::from_iter(made.edits.iter().filter(|edit| !edit.problems.is_empty()));
        if suspects.is_empty() {
            return Ok(Vec::new());
        }
        let request = RequestContext::open(&self.office, job_control).await?;
        let mut map = surroundings::read_map(&request.sheets().await?, made, later).await?;
        let mut edits = Vec::new();
        let known = suspects.iter().find_map(|edit| edit.known_errors.clone());
        for edit in suspects {
            match &edit.shift {
                // The errors were known by their addresses before the shift.
                Some(shift) => map = map.starting_before(&edit.sheet, shift),
                None if edit.adds_or_deletes_sheet() => {}
                None => edits.extend(moved_edit(edit, &map)),
            }
        }
        let known = known.map(|known| moved_errors(known, &map));
        let (checked, errors) = check_all(&request, &edits, known.as_ref()).await?;
        let landed = checked.iter().flat_map(|edit| &edit.landed);
        Ok(landed
            .flat_map(|edit| edit.problems.clone())
            .chain(errors.into_iter().flat_map(|report| report.problems))
            .collect())
    }
}

/// Work on a set, given the workbook's sheets.
type Step<T> =
    for<'a> fn(&'a RequestContext, &'a [Sheet], &'a Set) -> LocalBoxFuture<'a, Result<T>>;

impl Excel {
    /// The sheets are nearly always as the set remembers them. Taking a step on that assumption
    /// while they are listed saves a round trip.
    async fn on_sheets<T>(
        &self,
        set: &Set,
        job_control: &JobControl,
        step: Step<T>,
    ) -> Result<(RequestContext, T)> {
        if let Some(seen) = &set.surroundings
            && !set.edits.iter().any(WorkbookEdit::adds_or_deletes_sheet)
        {
            let request = RequestContext::open(&self.office, job_control).await?;
            let assumed =
                Vec::from_iter(seen.sheets.iter().map(|sheet| request.assume_sheet(sheet)));
            let attempt = async { Ok::<_, Failure>(step(&request, &assumed, set).await) };
            match try_join(request.sheets(), attempt).await {
                Ok((sheets, result))
                    if sheets.iter().map(Sheet::reference).eq(seen.sheets.iter().cloned()) =>
                {
                    return Ok((request.clone(), result?));
                }
                Err(failure) if !failure.kind.is_rejection_by_office() => return Err(failure),
                _ => {}
            }
        }
        let request = RequestContext::open(&self.office, job_control).await?;
        let result = step(&request, &request.sheets().await?, set).await?;
        Ok((request, result))
    }
}

/// The cells, too, are nearly always where they were. They are checked there while the surroundings
/// are read, and again only if those have moved.
fn stage<'a>(
    request: &'a RequestContext,
    sheets: &'a [Sheet],
    planned: &'a Set,
) -> LocalBoxFuture<'a, Result<(Set, Vec<TableBodies>)>> {
    Box::pin(async move {
        let unmoved = WorkbookMap::new(planned, &[], sheets.iter().map(Sheet::reference).collect());
        let in_place = async {
            let is_cheap = planned
                .edits
                .iter()
                .all(|edit| edit.shift.is_none() && !edit.adds_or_deletes_sheet());
            Ok(if is_cheap {
                Some(stage_all(request, &planned.edits, &unmoved).await)
            } else {
                None
            })
        };
        let tables = table_columns::read_ahead(request, sheets, &planned.edits);
        let (map, in_place, tables) =
            try_join3(surroundings::read_map(sheets, planned, &[]), in_place, tables).await?;
        let edits = match in_place {
            Some(staged) if map.is_identity() => staged?,
            _ => stage_all(request, &planned.edits, &map).await?,
        };
        let seen = surroundings::complete(sheets, &edits, map.snapshots()).await?;
        Ok((EditSet::planned(edits, Some(seen)), tables))
    })
}
