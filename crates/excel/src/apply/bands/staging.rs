//! Finding the lines of a planned insertion or deletion again.

use deskhand_base::Result;

use super::{Deletions, bands_of, keys, shifting};
use crate::apply::relocation::moved_frame;
use crate::apply::staging::stage_edit;
use crate::edit::WorkbookEdit;
use crate::edit::places::{Route, Spot, WorkbookMap};
use crate::model::band::Band;
use crate::model::sorting::sort_by_key;
use crate::read::{Book, RequestContext, try_join_all};

/// Readies a write that shifts lines, unless they have changed or cannot be found.
pub async fn stage(
    request: &RequestContext,
    edits: &[WorkbookEdit],
    map: &WorkbookMap,
) -> Result<Option<Vec<WorkbookEdit>>> {
    let (shifts, others): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| edit.shift.is_some());
    let Some(frame) = shifts.first().and_then(|first| moved_frame(first, map)) else {
        return Ok(None);
    };
    let backup = shifts.iter().flat_map(|edit| &edit.changes);
    if frame.is_insertion() && edits.iter().any(|edit| !edit.changes.is_empty()) {
        // This undoes a deletion, and was planned a moment ago.
        return Ok(map.is_still().then(|| edits.to_vec()));
    }
    let route = map.route(&shifts[0].sheet);
    let mut bands = Vec::new();
    for band in bands_of(edits) {
        let found = match frame.is_insertion() {
            _ if route.is_identity() => Some(band),
            true => gap_for(band, route).filter(|_| shifts.len() == 1),
            false => lines_of(band, route),
        };
        let Some(found) = found else { return Ok(None) };
        bands.push(found);
    }
    if frame.is_insertion() {
        return Ok(Some(shifting(&frame, &bands, true, Vec::new())));
    }
    sort_by_key(&mut bands, |band| band.first);
    let book = Book::read(request).await?;
    let deletions = Deletions::read(&book, &frame.sheet, &bands).await?;
    let others = try_join_all(others.iter().map(|edit| stage_edit(request, edit, map))).await?;
    let staged: Option<Vec<WorkbookEdit>> = others.into_iter().collect();
    // Other cells may have been filled since, or been made to refer to the bands.
    let Some(mut staged) = staged.filter(|_| keys(&deletions.contents()) == keys(backup)) else {
        return Ok(None);
    };
    staged.extend(shifting(&frame, &bands, false, deletions.backup().await?));
    Ok(Some(staged))
}

/// Where to insert a band, unless a sort has taken its neighbours apart.
fn gap_for(band: Band, route: &Route) -> Option<Band> {
    let axis = band.axis;
    let [previous, next] = [band.first - 1, band.first]
        .map(|line| if line == 0 { Some(0) } else { route.line(axis, line, None).found() });
    let is_in_order = |line: u32, found| line == 0 || found == route.slot(axis, line).found();
    let are_adjacent = previous.zip(next).is_some_and(|(previous, next)| previous + 1 == next);
    let is_clear = are_adjacent
        || (previous.or(next).is_some()
            && is_in_order(band.first - 1, previous)
            && is_in_order(band.first, next));
    is_clear.then(|| band.starting_at(route.gap(axis, band.first)))
}

/// Where the lines of a band are, if each is still there and nothing has come between them.
fn lines_of(band: Band, route: &Route) -> Option<Band> {
    let found = route.hull(band.area()).map(|hull| band.axis.band(hull))?;
    let is_there = |line| matches!(route.line(band.axis, line, None), Spot::At(_));
    // Where tables side by side have moved apart, a row no longer has the same records.
    let mut cells = route.ends.then.cells().filter(|(at, _)| band.area().contains(*at));
    let is_together =
        cells.all(|(at, _)| route.cell(at).found().is_none_or(|to| found.area().contains(to)));
    (found.count() == band.count() && (band.first..=band.last).all(is_there) && is_together)
        .then_some(found)
}
