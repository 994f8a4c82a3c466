//! Finishing an undo that has brought deleted lines back, but was cut short before it had filled
//! them. Planning that undo afresh would insert the lines a second time.

use deskhand_base::Result;
use deskhand_base::changes::{Edit, EditSet, Keep, Later, Seen};

use super::bands::{bands_of, keys};
use super::measure::measure_change;
use super::relocation::{moved_change, moved_frame};
use super::reversal::{ChangeBack, Reverser, WayBack};
use super::standing;
use crate::edit::places::{Key, WorkbookMap};
use crate::edit::{CellContents, PatchBuilder, SheetChange, WorkbookEdit};
use crate::model::a1::Position;
use crate::model::sorting::sort_and_dedup;
use crate::read::{RequestContext, Sheet, surroundings, try_join_all};

type Set = EditSet<WorkbookEdit>;

/// What is still to write, and the map that it was planned on.
pub type Rest = (WayBack, WorkbookMap);

/// The rest of an unconfirmed write in `later` that has begun to take the deletion `made` back.
pub async fn of_attempt(
    request: &RequestContext,
    sheets: &[Sheet],
    made: &Set,
    later: &[Later<WorkbookEdit>],
    keep: Keep,
) -> Result<Option<Rest>> {
    for (index, attempt) in later.iter().enumerate().rev() {
        if attempt.set.seen == Seen::Before
            && brings_back(&attempt.set.edits, &made.edits)
            && let Some(rest) =
                rest(request, sheets, &attempt.set, &later[index + 1..], keep).await?
        {
            return Ok(Some(rest));
        }
    }
    Ok(None)
}

/// Whether `attempt` inserts the lines that `made` deleted, with what they held.
fn brings_back(attempt: &[WorkbookEdit], made: &[WorkbookEdit]) -> bool {
    let deletion = made.iter().find(|edit| edit.shift.is_some() && !edit.is_insertion());
    let (Some(insertion), Some(deletion)) = (attempt.first(), deletion) else { return false };
    let sizes = |edits| Vec::from_iter(bands_of(edits).iter().map(|it| (it.axis, it.count())));
    let is_opposite = insertion.is_insertion()
        && insertion.is_undo != deletion.is_undo
        && sizes(attempt) == sizes(made);
    is_opposite && {
        let deleted = keys(backup_of(made));
        keys(backup_of(attempt)).iter().all(|key| deleted.binary_search(key).is_ok())
    }
}

fn backup_of(edits: &[WorkbookEdit]) -> impl DoubleEndedIterator<Item = &SheetChange> {
    edits.iter().filter(|edit| edit.shift.is_some()).flat_map(|edit| &edit.changes)
}

/// The rest of an unconfirmed write, if it brings lines back and all of those are there.
pub async fn rest(
    request: &RequestContext,
    sheets: &[Sheet],
    attempt: &Set,
    later: &[Later<WorkbookEdit>],
    keep: Keep,
) -> Result<Option<Rest>> {
    if backup_of(&attempt.edits).next().is_none() {
        return Ok(None);
    }
    let written = standing::as_written(sheets, attempt, later).await?;
    let Some(first) = written.edits.first().filter(|first| first.is_insertion()) else {
        return Ok(None);
    };
    let map = surroundings::read_map(sheets, &written, later).await?;
    let bands = bands_of(&written.edits);
    let (Some(frame), Some(band)) = (moved_frame(first, &map), bands.first()) else {
        return Ok(None);
    };
    let (axis, route) = (band.axis, map.route(&first.sheet));
    let lines = bands.iter().flat_map(|band| band.first..=band.last);
    let lines: Option<Vec<u32>> = lines.map(|line| route.line(axis, line, None).found()).collect();
    let Some(mut lines) = lines else { return Ok(None) };
    sort_and_dedup(&mut lines);

    let backup = backup_of(&written.edits).rev().filter_map(|change| moved_change(change, &map));
    let measures = backup.map(async |change| measure_change(request, &change).await);
    let mut back = WayBack::default();
    let mut changes = Vec::new();
    for measured in try_join_all(measures).await? {
        let lacking = measured.landed.inverse();
        let is_in_lines = |at| {
            lacking.sheet.id == frame.sheet.id && lines.binary_search(&axis.line_of(at)).is_ok()
        };
        let ChangeBack { writes, clashes, .. } = merged(&lacking, is_in_lines, keep);
        changes.extend(writes);
        back.collisions.extend(clashes.into_iter().map(|clash| frame.of_only(clash).describe()));
    }
    let write = WorkbookEdit { shift: None, changes, ..frame };
    back.writes.extend(Some(write).filter(WorkbookEdit::does_something));

    // The other edits write over formulas of the user's, who has agreed to that.
    let reverser = Reverser {
        request,
        map,
        goes_first: Vec::new(),
        keep,
        is_confirmed: false,
        is_by_address: false,
    };
    for other in written.edits.iter().filter(|edit| edit.shift.is_none()) {
        back.append(reverser.edit(&other.inverse()).await?);
    }
    Ok(Some((back, reverser.map)))
}

/// `lacking` leads from what is there to the backup. The write left the lines blank, and the formulas
/// around them with other references. Anything else has been entered since.
fn merged(lacking: &SheetChange, is_in_lines: impl Fn(Position) -> bool, keep: Keep) -> ChangeBack {
    let mut back = ChangeBack::default();
    let Some(patch) = lacking.contents() else {
        back.writes.extend(Some(lacking.clone()).filter(SheetChange::does_something));
        return back;
    };
    let [mut writes, mut clashes] = [(); 2].map(|()| PatchBuilder::new(CellContents));
    for cell in patch.changes() {
        let now = &cell.before.content;
        let is_as_left = Key::of(now) == Key::of(&cell.after.content)
            || if is_in_lines(cell.at) {
                cell.before.is_empty()
            } else {
                now.as_str().contains("#REF!")
            };
        if !is_as_left {
            clashes.push(cell.at, cell.before.clone(), cell.after.clone());
        }
        if is_as_left || keep == Keep::Ours {
            writes.push(cell.at, cell.before, cell.after);
        }
    }
    for (all, patch) in [(&mut back.writes, writes), (&mut back.clashes, clashes)] {
        let change = SheetChange::new(lacking.sheet.clone(), patch.finish());
        all.extend(Some(change).filter(|change| !change.is_empty()));
    }
    back
}
