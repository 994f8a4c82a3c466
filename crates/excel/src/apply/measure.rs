//! Reads how much of each edit is in the workbook. The result, the *landed* edit, leads from the
//! planned edit's start to what is there, and is empty if nothing has happened.

use deskhand_base::Result;
use deskhand_base::changes::Edit;
use deskhand_base::changes::by_address::Found;
use deskhand_office::Class;
use futures::future::try_join;

use super::executor::Target;
use crate::bindings::Range;
use crate::describe::read_back::ReadBack;
use crate::edit::{BandShift, ChangeKind, KnownErrors, SheetChange, WorkbookEdit};
use crate::model::a1::Area;
use crate::plan::deletion_backup::BandDeletion;
use crate::read::objects::{self, ObjectLocation};
use crate::read::{Book, RequestContext, Sheet, patches, shift, try_join_all};
use crate::verify::{invalid_entries, new_errors};

struct MeasuredEdit {
    planned: WorkbookEdit,
    landed: WorkbookEdit,
    has_hidden_rows: bool,
    read_backs: Vec<ReadBack>,
}

pub struct MeasuredChange {
    pub landed: SheetChange,
    pub has_hidden_rows: bool,
    read_back: ReadBack,
}

/// Gives `None` for an edit that is `None`, and for one whose place cannot be found.
pub async fn measure_all(
    request: &RequestContext,
    edits: Vec<Option<WorkbookEdit>>,
) -> Result<Vec<Option<Found<WorkbookEdit, Target>>>> {
    let known_errors = edits.iter().flatten().find_map(|edit| edit.known_errors.clone());
    let measurements = edits.into_iter().map(async |edit| match edit {
        Some(edit) => measure_edit(request, edit).await,
        None => Ok(None),
    });
    let present_errors = async {
        match &known_errors {
            Some(known) => new_errors::read_present(request, known).await,
            None => Ok(Vec::new()),
        }
    };
    let (mut all, present_errors) = try_join(try_join_all(measurements), present_errors).await?;
    if let Some(known) = known_errors {
        let landed = all.iter_mut().flatten().filter(|measured| !measured.landed.is_empty());
        report_new_errors(landed.collect(), known, &present_errors);
    }
    let to_found = |MeasuredEdit { planned, landed, has_hidden_rows, .. }| Found {
        landed,
        target: Target { request: request.clone(), edit: planned, has_hidden_rows },
    };
    Ok(all.into_iter().map(|measured| measured.map(to_found)).collect())
}

/// New errors belong to the whole call, so the first of the `edits` that landed carries them.
fn report_new_errors(mut edits: Vec<&mut MeasuredEdit>, known: KnownErrors, present: &[Vec<Area>]) {
    let shifting = edits.iter().map(|edit| &edit.landed).find(|landed| landed.shift.is_some());
    let report = new_errors::report(&new_errors::find(&known, present, shifting), |error| {
        let on_sheet = edits.iter().filter(|edit| edit.landed.sheet.id == error.sheet.id);
        let mut read_backs = on_sheet.flat_map(|edit| &edit.read_backs);
        read_backs.find_map(|read_back| read_back.error_at(error.at))
    });
    let Some(MeasuredEdit { landed, .. }) = edits.first_mut() else { return };
    if let Some(summary) = report.summary {
        landed.read_back.insert(0, summary);
    }
    landed.problems.extend(report.problems);
    landed.known_errors = Some(known);
}

async fn measure_edit(
    request: &RequestContext,
    planned: WorkbookEdit,
) -> Result<Option<MeasuredEdit>> {
    let landed = WorkbookEdit {
        changes: Vec::new(),
        shift: None,
        command: None,
        known_errors: None,
        problems: Vec::new(),
        ..planned.clone()
    };
    let mut edit = MeasuredEdit { planned, landed, has_hidden_rows: false, read_backs: Vec::new() };
    let Some(shift) = edit.planned.shift.clone() else {
        edit.measure_changes(request).await?;
        return Ok(Some(edit));
    };
    let sheet = request.assume_sheet(&edit.planned.sheet);
    let Some(is_present) = shift::is_band_present(&shift, &sheet).await? else { return Ok(None) };
    match (shift.is_insertion, is_present) {
        (true, true) => edit.measure_insertion(request, shift).await?,
        (true, false) => {}
        (false, false) => edit.measure_deletion(request, shift).await?,
        // The deletion has not happened, so what matters is whether its backup still holds.
        (false, true) => edit.measure_changes(request).await?,
    }
    Ok(Some(edit))
}

impl MeasuredEdit {
    /// Undoing an insertion deletes the band with whatever it holds by then, so that is backed up.
    async fn measure_insertion(
        &mut self,
        request: &RequestContext,
        shift: BandShift,
    ) -> Result<()> {
        let book = Book::read(request).await?;
        let sheet = book.sheet_named(&self.planned.sheet.name)?;
        let deletion = BandDeletion::new(&book, sheet, shift.band).await?;
        self.landed.changes = deletion.back_up_all(deletion.back_up_contents().await?).await?;
        self.landed.shift = Some(BandShift { after_deletion: None, ..shift });
        Ok(())
    }

    async fn measure_deletion(&mut self, request: &RequestContext, shift: BandShift) -> Result<()> {
        let WorkbookEdit { sheet, changes: backup, .. } = &self.planned;
        let fingerprint = shift::fingerprint_after_deletion(request, sheet, &shift, backup).await?;
        self.landed.changes = backup.clone();
        self.landed.shift = Some(BandShift { after_deletion: Some(fingerprint), ..shift });
        Ok(())
    }

    async fn measure_changes(&mut self, request: &RequestContext) -> Result<()> {
        let planned = &self.planned;
        let changes = planned.changes.iter().map(|change| measure_change(request, change));
        let (changes, invalid) =
            try_join(try_join_all(changes), invalid_entries::read(request, planned)).await?;
        for MeasuredChange { landed, has_hidden_rows, mut read_back } in changes {
            if !landed.is_empty() {
                self.landed.changes.push(landed);
            }
            if planned.command.is_some() {
                read_back.forget_missed();
            }
            self.landed.read_back.extend(read_back.lines(planned.date_system));
            self.read_backs.push(read_back);
            self.has_hidden_rows |= has_hidden_rows;
        }
        if let Some(problem) = invalid_entries::problem(&self.landed, &invalid) {
            self.landed.read_back.insert(0, problem.clone());
            self.landed.problems.push(problem);
        }
        Ok(())
    }
}

pub async fn measure_change(
    request: &RequestContext,
    planned: &SheetChange,
) -> Result<MeasuredChange> {
    let owner = &planned.sheet;
    let mut read_back = ReadBack::default();
    let (kind, has_hidden_rows) = match &planned.kind {
        ChangeKind::Contents(patch) => {
            let sheet = request.assume_sheet(owner);
            let landed = patches::measure(patch, &sheet, |delta, now| read_back.record(delta, now));
            let (landed, is_hiding) = try_join(landed, hides_rows(&sheet, patch.area())).await?;
            (landed.into(), is_hiding)
        }
        ChangeKind::Formats(patch) => {
            let sheet = request.assume_sheet(owner);
            let landed = patches::measure(patch, &sheet, |_, _| ());
            let (landed, is_hiding) = try_join(landed, hides_rows(&sheet, patch.area())).await?;
            (landed.into(), is_hiding)
        }
        ChangeKind::Sizes(patch) => {
            let landed = patches::measure(patch, &request.assume_sheet(owner), |_, _| ()).await?;
            (landed.into(), false)
        }
        // A sheet without an id does not exist, and so neither does anything on it.
        ChangeKind::Object(edit) if owner.id.is_empty() && !owner.is_workbook() => {
            (edit.ending_absent().into(), false)
        }
        ChangeKind::Object(edit) => {
            (objects::measure(edit, &ObjectLocation::new(request, owner)).await?.into(), false)
        }
    };
    let landed = SheetChange { sheet: owner.clone(), kind };
    Ok(MeasuredChange { landed, has_hidden_rows, read_back })
}

async fn hides_rows(sheet: &Sheet, area: Option<Area>) -> Result<bool> {
    let Some(area) = area else { return Ok(false) };
    Ok(sheet.ask(|| sheet.range(area).load(Range::ROW_HIDDEN)).await? != Some(false))
}
