//! Comparing the workbook with a write that was sent to it: what has landed, and what has not.

use deskhand_base::changes::path::ReadBack;
use deskhand_base::changes::{Edit, EditSet};
use deskhand_base::{Failure, Result};
use futures::future::{try_join, try_join3};

use super::bands::{Deletions, bands_of};
use super::measure::{Outcome, outcome};
use super::objects::sheets;
use super::relocation::{moved_edit, moved_errors};
use crate::describe::read_back::ReadBack as WrittenCells;
use crate::edit::places::{Extent, Snapshot, WorkbookMap};
use crate::edit::{Command, KnownErrors, RowMoves, SheetChange, WorkbookEdit};
use crate::model::a1::Area;
use crate::read::surroundings::{self, Snapshots};
use crate::read::{Book, RequestContext, Sheet, shift, try_join_all};
use crate::verify::new_errors::{self, ErrorReport};
use crate::verify::{differences, invalid_entries};

/// What has become of one edit.
#[derive(Default)]
pub struct Checked {
    pub landed: Option<WorkbookEdit>,
    unwritten: Option<WorkbookEdit>,
    differences: Vec<String>,
    written_cells: Vec<WrittenCells>,
}

impl Checked {
    fn unwritten(edit: &WorkbookEdit) -> Self {
        Self { unwritten: Some(edit.clone()), ..Self::default() }
    }
}

pub async fn read_back(
    request: &RequestContext,
    sheets: &[Sheet],
    written: &EditSet<WorkbookEdit>,
) -> Result<ReadBack<WorkbookEdit>> {
    // A write may have renamed its own sheet. Its cells are where it put them.
    let map = WorkbookMap::new(written, &[], sheets.iter().map(Sheet::reference).collect())
        .of_sheets_alone();
    let on_present_sheet = |edit: &WorkbookEdit| match moved_edit(edit, &map) {
        Some(moved) if !edit.adds_or_deletes_sheet() => Ok(moved),
        _ if edit.adds_or_deletes_sheet() => Ok(edit.clone()),
        _ => Err(Failure::host("A changed place could not be found again.")),
    };
    let edits: Vec<WorkbookEdit> =
        written.edits.iter().map(on_present_sheet).collect::<Result<_>>()?;
    let extent = Extent::of(&edits);
    let snapshots = surroundings::snapshots(sheets, &extent, Vec::new());
    let known_errors = edits.iter().find_map(|edit| edit.known_errors.clone());
    let known_errors = known_errors.map(|known| moved_errors(known, &map));
    let (snapshots, (mut checked, errors)) = if edits.iter().any(|edit| edit.shift.is_some()) {
        let known = known_errors.as_ref();
        let (snapshots, present) = try_join(snapshots, present_errors(request, known)).await?;
        let checked = check_shifts(request, written, &edits, &snapshots).await?;
        let errors = known.map(|known| report_new_errors(&checked, known, &present));
        (snapshots, (checked, errors))
    } else {
        try_join(snapshots, check_all(request, &edits, known_errors.as_ref())).await?
    };
    // New errors belong to the whole call, so the first edit that landed carries them.
    if let (Some(errors), Some(first)) =
        (errors, checked.iter_mut().find_map(|edit| edit.landed.as_mut()))
    {
        first.read_back.splice(0..0, errors.summary);
        first.problems.extend(errors.problems);
        first.known_errors = known_errors;
    }
    let mut read = ReadBack {
        landed: Vec::new(),
        unwritten: Vec::new(),
        surroundings: Some(surroundings::pack(sheets, &extent, &snapshots)),
        differences: edits.first().map_or(Vec::new(), |first| first.writing.borrow().told.clone()),
    };
    for Checked { landed, unwritten, differences, .. } in checked {
        read.landed.extend(landed);
        read.unwritten.extend(unwritten);
        read.differences.extend(differences);
    }
    Ok(read)
}

/// Checks edits that shift no lines, and looks for errors that are not `known`.
pub async fn check_all(
    request: &RequestContext,
    edits: &[WorkbookEdit],
    known: Option<&KnownErrors>,
) -> Result<(Vec<Checked>, Option<ErrorReport>)> {
    let checks = try_join_all(edits.iter().map(|edit| check(request, edit)));
    let (checked, present) = try_join(checks, present_errors(request, known)).await?;
    let errors = known.map(|known| report_new_errors(&checked, known, &present));
    Ok((checked, errors))
}

async fn present_errors(
    request: &RequestContext,
    known: Option<&KnownErrors>,
) -> Result<Vec<Vec<Area>>> {
    match known {
        Some(known) => new_errors::read_present(request, known).await,
        None => Ok(Vec::new()),
    }
}

fn report_new_errors(
    checked: &[Checked],
    known: &KnownErrors,
    present: &[Vec<Area>],
) -> ErrorReport {
    let shifting =
        checked.iter().flat_map(|edit| &edit.landed).find(|landed| landed.shift.is_some());
    new_errors::report(&new_errors::find(known, present, shifting), |error| {
        let is_on_sheet =
            |edit: &&Checked| edit.landed.iter().any(|landed| landed.sheet.id == error.sheet.id);
        let mut written = checked.iter().filter(is_on_sheet).flat_map(|edit| &edit.written_cells);
        written.find_map(|cells| cells.error_at(error.at))
    })
}

/// The edit with all that was planned for it taken out.
fn emptied(planned: &WorkbookEdit) -> WorkbookEdit {
    WorkbookEdit {
        changes: Vec::new(),
        shift: None,
        command: None,
        moves: None,
        known_errors: None,
        problems: Vec::new(),
        ..planned.clone()
    }
}

async fn check(request: &RequestContext, planned: &WorkbookEdit) -> Result<Checked> {
    if planned.adds_or_deletes_sheet() {
        let sheets::SheetReadBack { landed, unwritten } =
            sheets::read_back(request, planned).await?;
        let landed =
            landed.map(|edit| WorkbookEdit { known_errors: None, problems: Vec::new(), ..edit });
        return Ok(Checked { landed, unwritten, ..Checked::default() });
    }
    let outcomes = planned.changes.iter().map(|change| {
        let is_moved = planned.moves.as_ref().is_some_and(|moves| moves.takes_along(change));
        outcome(request, change, is_moved)
    });
    let (outcomes, invalid, spill_signs) = try_join3(
        try_join_all(outcomes),
        invalid_entries::read(request, planned),
        differences::read_spill_signs(request, planned),
    )
    .await?;
    let mut checked = Checked::default();
    let (mut landed, mut unwritten) = (emptied(planned), emptied(planned));
    let mut with_whole_records = Vec::new();
    let mut surprises = Vec::new();
    for Outcome { landed: change, unwritten: rest, surprise, whole, mut read_back } in outcomes {
        surprises.push(surprise);
        // What a command does is Excel's to decide.
        if planned.command.is_some() {
            read_back.forget_missed();
        } else if rest.does_something() {
            unwritten.changes.push(rest);
        }
        with_whole_records
            .extend(whole.or_else(|| Some(change.clone())).filter(|all| !all.is_empty()));
        landed.changes.extend(Some(change).filter(|change| !change.is_empty()));
        landed.read_back.extend(read_back.lines(planned.date_system));
        checked.written_cells.push(read_back);
    }
    if let Some(problem) = invalid_entries::problem(&landed, &invalid) {
        landed.read_back.insert(0, problem.clone());
        landed.problems.push(problem);
    }
    if landed.is_empty() {
        let is_undone =
            planned.command.is_some() && planned.changes.iter().any(SheetChange::does_something);
        checked.unwritten = if is_undone {
            Some(planned.clone())
        } else {
            Some(unwritten).filter(|rest| !rest.is_empty())
        };
        return Ok(checked);
    }
    checked.differences =
        differences::find(request, planned, &surprises, &landed, spill_signs).await?;
    if planned.moves.is_some() && unwritten.is_empty() {
        landed.changes = with_whole_records;
        landed.moves = match &planned.command {
            Some(Command::Sort { area, .. }) => {
                let contents = landed.changes.iter().find_map(SheetChange::contents);
                contents.and_then(|patch| RowMoves::of_sort(*area, patch))
            }
            _ => planned.moves.clone(),
        };
    }
    checked.landed = Some(landed);
    checked.unwritten = Some(unwritten).filter(|rest| !rest.is_empty());
    Ok(checked)
}

/// Checks a write that inserts or deletes lines. `edits` are those of `written`.
async fn check_shifts(
    request: &RequestContext,
    written: &EditSet<WorkbookEdit>,
    edits: &[WorkbookEdit],
    snapshots: &Snapshots,
) -> Result<Vec<Checked>> {
    let shifts = Vec::from_iter(edits.iter().filter(|edit| edit.shift.is_some()).cloned());
    let Some(first) = shifts.first() else { return Ok(Vec::new()) };
    let before = written.surroundings.as_ref().and_then(|seen| seen.view(&first.sheet));
    let now = snapshots.iter().find(|(sheet, _)| sheet.id == first.sheet.id);
    let (Some(before), Some((_, now))) = (before, now) else {
        return Err(Failure::host("The lines could not be found again."));
    };
    let mut count = count_landed(&shifts, &before.open()?, now);
    if count == 0 && shift::has_grown_by(&request.assume_sheet(&first.sheet), &shifts).await? {
        count = shifts.len();
    }
    let (done, rest) = shifts.split_at(count);
    let landed = |edit: &WorkbookEdit| WorkbookEdit {
        shift: edit.shift.clone(),
        changes: edit.changes.clone(),
        ..emptied(edit)
    };
    let mut landed = Vec::from_iter(done.iter().map(landed));
    let mut unwritten = Vec::from_iter(rest.iter().map(Checked::unwritten));

    // Undoing an insertion deletes the bands with whatever they hold by then.
    if let Some(lowest) = landed.last_mut().filter(|edit| edit.is_insertion()) {
        let book = Book::read(request).await?;
        let backup = Deletions::read(&book, &first.sheet, &bands_of(done)).await?.backup().await?;
        unwritten.push(unrestored(request, lowest).await?);
        lowest.changes = backup;
    }
    let mut checked = Vec::from_iter(
        landed.into_iter().map(|edit| Checked { landed: Some(edit), ..Checked::default() }),
    );
    checked.extend(unwritten);

    // Other edits can be read only while the bands are there. They are sent before a deletion.
    let has_bands = if first.is_insertion() { rest.is_empty() } else { done.is_empty() };
    for (index, edit) in edits.iter().filter(|edit| edit.shift.is_none()).enumerate() {
        match (has_bands, first.is_insertion()) {
            (true, _) => checked.push(check(request, edit).await?),
            (false, true) => checked.push(Checked::unwritten(edit)),
            (false, false) => {
                checked.insert(index, Checked { landed: Some(edit.clone()), ..Checked::default() })
            }
        }
    }
    Ok(checked)
}

/// Excel has no way to ask whether lines were shifted, so the sheet is compared with how it would
/// look after each of the `shifts`.
fn count_landed(shifts: &[WorkbookEdit], before: &Snapshot, now: &Snapshot) -> usize {
    let Some(first) = shifts.first() else { return 0 };
    let restored = now.distance(&before.with(shifts, &first.sheet));
    if restored == 0 {
        return shifts.len();
    }
    let mut shifted = before.clone();
    let mut distances = vec![now.distance(before)];
    for shift in shifts.iter().flat_map(|edit| &edit.shift) {
        shifted.shift(shift);
        distances.push(now.distance(&shifted));
    }
    if let Some(all) = distances.last_mut() {
        *all = restored.min(*all);
    }
    distances.into_iter().zip(0..).min().map_or(0, |(_, count)| count)
}

/// What an insertion still lacks of its backup. Where every batch was taken, only an empty cell
/// counts, as anything else is what Excel made of ours.
async fn unrestored(request: &RequestContext, insertion: &WorkbookEdit) -> Result<Checked> {
    let mut rest = emptied(insertion);
    let is_cut = insertion.writing.borrow().is_cut;
    let watched = insertion.changes.iter().rev().filter(|own| is_cut || own.contents().is_some());
    for found in try_join_all(watched.map(|change| outcome(request, change, false))).await? {
        let mut lacking = found.landed.inverse();
        if let Some(cells) = lacking.contents().filter(|_| !is_cut) {
            let empty = cells.filtered(|cell| cell.before.is_empty() && !cell.after.is_empty());
            lacking.kind = empty.into();
        }
        rest.changes.extend(Some(lacking).filter(SheetChange::does_something));
    }
    Ok(Checked { unwritten: Some(rest).filter(WorkbookEdit::does_something), ..Checked::default() })
}
