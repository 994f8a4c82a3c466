//! Whether a write is in the workbook at all. One that was never confirmed may not have been made,
//! and the user may have taken any back with Excel's own Undo. Cells that are back are skipped one
//! by one, but making rows come back that are there already would double them.

use std::cmp::Ordering;

use deskhand_base::Result;
use deskhand_base::changes::{EditSet, Later};

use super::bands::keys;
use crate::edit::objects::Relocation;
use crate::edit::places::{Extent, Journey, Route, SheetView, Spot, Surroundings, WorkbookMap};
use crate::edit::{BandShift, WorkbookEdit};
use crate::read::{Sheet, find_sheet, shift, surroundings};

/// Whether a write that shifted or moved rows, and was read back, is gone from the workbook.
pub fn is_taken_back(made: &EditSet<WorkbookEdit>, map: &WorkbookMap) -> bool {
    let Some(edit) = made.edits.iter().find(|edit| edit.moves_cells()) else { return false };
    // A blank line where we deleted one is as likely a new one of the user's.
    let deletes = |edit: &WorkbookEdit| edit.shift.is_some() && !edit.is_insertion();
    let has_backup = made.edits.iter().any(|edit| deletes(edit) && !edit.changes.is_empty());
    if has_backup && keys(made.edits.iter().flat_map(|edit| &edit.changes)).is_empty() {
        return false;
    }
    let ends = &map.route(&edit.sheet).ends;
    let (after, now) = (&ends.then, &ends.now);
    if after.rows == now.rows && after.used == now.used {
        return false;
    }
    let before = after.with(&made.inverse().edits, &edit.sheet);
    let distance = now.distance(&before);
    // Lines that we inserted may have been typed in, so their absence proves nothing.
    let has_old_rows = !edit.is_insertion() && now.leaning(&before, after) == Ordering::Less;
    distance < now.distance(after) && (distance == 0 || has_old_rows)
}

/// A write that was never confirmed, with the surroundings that it has most likely left. It has no
/// edits if it is of one piece and was not made.
pub async fn as_written(
    sheets: &[Sheet],
    made: &EditSet<WorkbookEdit>,
    later: &[Later<WorkbookEdit>],
) -> Result<EditSet<WorkbookEdit>> {
    let mut written = made.clone();
    let map = WorkbookMap::new(made, later, sheets.iter().map(Sheet::reference).collect());
    let extent = Extent::of(&made.edits);
    for view in written.surroundings.iter_mut().flat_map(|seen| &mut seen.views) {
        let sheet = map.sheet(&view.sheet).and_then(|present| find_sheet(sheets, &present));
        let (Some(sheet), Some(extent)) = (sheet, extent.of_sheet(&view.sheet)) else { continue };
        let before = view.open()?;
        let after = before.with(&made.edits, &view.sheet);
        let now = surroundings::read_again(sheet, &after).await?;
        let by_position = now.distance(&before).cmp(&now.distance(&after));
        let mut is_as_before = now.leaning(&before, &after).then(by_position) == Ordering::Less;
        let shifts = made.edits.iter().filter(|edit| edit.sheet.id == view.sheet.id);
        let shifts = Vec::from_iter(shifts.filter_map(|edit| edit.shift.as_ref()));
        if !shifts.is_empty() && now.distance(&before) > 0 && now.distance(&after) > 0 {
            let journey = Journey::new(&[], &view.sheet, Some(before.clone()));
            let route = surroundings::read_route(sheet, journey, later).await?;
            is_as_before = is_unshifted(&shifts, &route).unwrap_or(is_as_before);
        }

        let is_atomic = made.edits.iter().any(|edit| {
            let is_sort = edit.command.is_some() && edit.moves.is_some();
            edit.sheet.id == view.sheet.id && (edit.shift.is_some() || is_sort)
        });
        if is_atomic && is_as_before {
            // Lines that come back are inserted first, and filled afterwards.
            let mut blank = before.clone();
            let insertions = made.edits.iter().filter(|edit| edit.is_insertion());
            insertions.flat_map(|edit| &edit.shift).for_each(|shift| blank.shift(shift));
            if now.distance(&blank) < now.distance(&before)
                || shift::has_grown_by(sheet, &made.edits).await?
            {
                *view = SheetView::new(view.sheet.clone(), &blank, extent);
                continue;
            }
            return Ok(EditSet::planned(Vec::new(), Some(Surroundings::default())));
        }
        let is_partial = !is_atomic && now.rows != after.rows && now.is_between(&before, &after);
        if is_partial || is_as_before {
            // Records that have moved only in part go back cell by cell.
            let on_sheet = written.edits.iter_mut().filter(|edit| edit.sheet.id == view.sheet.id);
            on_sheet.for_each(|edit| edit.moves = None);
        }
        if is_partial || !is_as_before {
            *view =
                SheetView::new(view.sheet.clone(), if is_partial { &now } else { &after }, extent);
        }
    }
    Ok(written)
}

/// Whether the filled lines on both sides of some shifts are rather as far apart as before than as
/// after them, if those can be found. `route` starts before the shifts.
fn is_unshifted(shifts: &[&BandShift], route: &Route) -> Option<bool> {
    let BandShift { band, is_insertion, .. } = shifts.first()?;
    let axis = band.axis;
    let count: u32 = shifts.iter().map(|shift| shift.band.count()).sum();
    let first = shifts.iter().map(|shift| shift.band.first).min()?;
    let last = shifts.iter().map(|shift| shift.band.last).max()?;
    let next = if *is_insertion { last + 1 - count } else { last + 1 };
    let filled = || route.ends.then.cells().map(|(at, _)| axis.line_of(at));
    let offset = |line: u32| match route.line(axis, line, None) {
        Spot::At(now) if !route.is_reordered() => Some(i64::from(now) - i64::from(line)),
        _ => None,
    };
    let above = filled().filter(|line| *line < first).max().map_or(Some(0), offset)?;
    let growth = offset(filled().filter(|line| *line >= next).min()?)? - above;
    let planned = if *is_insertion { i64::from(count) } else { -i64::from(count) };
    Some(growth.abs() < (growth - planned).abs())
}
