//! Insertions and deletions of whole lines: finding them again, and the way back from them.
//!
//! One write may shift several bands of one sheet, as when the user's own lines have come between
//! ours. All its addresses are those *with* the bands, so it inserts from the top and deletes from
//! the bottom. The lowest band has the backup of all. Any other edits come while the bands are there.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::changes::{Edit, Fact, Keep};

use super::relocation::{Finder, Located, moved_change, moved_frame};
use super::reversal::{ChangeBack, Reverser, WayBack};
use super::staging::stage_edit;
use crate::edit::objects::{ObjectKind, Relocation};
use crate::edit::places::{Aspects, CellMove, Key, Route, SheetMap, Spot, WorkbookMap};
use crate::edit::{BandShift, CellContents, Delta, Patch, PatchBuilder, SheetChange, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::band::Band;
use crate::model::cell::{Cell, Content};
use crate::model::sorting::{sort_and_dedup, sort_by, sort_by_key};
use crate::model::workbook::SheetRef;
use crate::plan::deletion_backup::{BandDeletion, ContentsBackup};
use crate::read::objects::{self, ObjectLocation};
use crate::read::{Book, RequestContext, patches, shift, try_join_all};

/// The bands of the edits, in ascending order.
pub fn bands_of<'a>(edits: impl IntoIterator<Item = &'a WorkbookEdit>) -> Vec<Band> {
    let mut bands =
        Vec::from_iter(edits.into_iter().filter_map(|edit| Some(edit.shift.as_ref()?.band)));
    sort_by_key(&mut bands, |band| band.first);
    bands
}

/// The edits that shift `bands`, in the order in which they are written.
fn shifting(
    frame: &WorkbookEdit,
    bands: &[Band],
    is_insertion: bool,
    backup: Vec<SheetChange>,
) -> Vec<WorkbookEdit> {
    let edit = |band: &Band| WorkbookEdit {
        area: Some(band.area()),
        shift: Some(BandShift::new(*band, is_insertion)),
        changes: Vec::new(),
        original: Vec::new(),
        ..frame.clone()
    };
    let mut edits = Vec::from_iter(bands.iter().map(edit));
    if let Some(lowest) = edits.last_mut() {
        lowest.changes = backup;
        lowest.original.clone_from(&frame.original);
    }
    if !is_insertion {
        edits.reverse();
    }
    edits
}

/// What deleting each of some bands would take along.
pub struct Deletions<'a> {
    all: Vec<(BandDeletion<'a>, ContentsBackup)>,
}

impl<'a> Deletions<'a> {
    pub async fn read(book: &'a Book, sheet: &SheetRef, bands: &[Band]) -> Result<Self> {
        let sheet = book.sheet_named(&sheet.name)?;
        let reads = bands.iter().map(async |band| {
            let deletion = BandDeletion::new(book, sheet, *band).await?;
            let contents = deletion.back_up_contents().await?;
            Ok((deletion, contents))
        });
        Ok(Self { all: try_join_all(reads).await? })
    }

    fn contents(&self) -> Vec<SheetChange> {
        self.all.iter().flat_map(|(_, contents)| contents.changes.clone()).collect()
    }

    pub async fn backup(self) -> Result<Vec<SheetChange>> {
        let reads = self
            .all
            .into_iter()
            .map(async |(deletion, contents)| deletion.back_up_all(contents).await);
        Ok(try_join_all(reads).await?.concat())
    }
}

/// What is entered in the cells of a backup, in any order.
pub fn keys<'a>(backup: impl IntoIterator<Item = &'a SheetChange>) -> Vec<Key> {
    let cells = backup.into_iter().filter_map(SheetChange::contents).flat_map(Patch::deltas);
    let mut keys = Vec::from_iter(cells.filter_map(|cell| Key::of(&cell.before.content)));
    sort_by(&mut keys, Key::cmp);
    keys
}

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

/// `made` are all the edits of a write that shift lines.
pub async fn reversal(reverser: &Reverser<'_>, made: &[&WorkbookEdit]) -> Result<WayBack> {
    let Some(first) = made.first() else { return Ok(WayBack::default()) };
    let Some(frame) = moved_frame(&first.inverse(), &reverser.map) else {
        return Ok(reverser.without_sheet(first));
    };
    let backup = Vec::from_iter(made.iter().flat_map(|edit| edit.changes.clone()));
    let original = made.iter().flat_map(|edit| edit.original.clone()).collect();
    let shifted = Shifted {
        reverser,
        home: &first.sheet,
        frame: WorkbookEdit { original, ..frame },
        bands: bands_of(made.iter().copied()),
        backup,
    };
    if let Some(shift) = first.shift.as_ref().filter(|_| reverser.is_by_address) {
        match shifted.is_at_its_address(shift).await? {
            Some(true) => {}
            Some(false) if !reverser.is_confirmed => return Ok(WayBack::default()),
            _ => return Ok(WayBack::missing(first)),
        }
    }
    if first.is_insertion() { shifted.delete().await } else { shifted.insert().await }
}

/// Bands that a write has inserted or deleted.
struct Shifted<'a> {
    reverser: &'a Reverser<'a>,
    /// The sheet as the write knew it.
    home: &'a SheetRef,
    /// The way back without its changes, on the present sheet.
    frame: WorkbookEdit,
    bands: Vec<Band>,
    backup: Vec<SheetChange>,
}

impl Shifted<'_> {
    /// Whether a shift that has only landmarks is as it was made, if that can be told.
    async fn is_at_its_address(&self, shift: &BandShift) -> Result<Option<bool>> {
        let request = self.reverser.request;
        let sheet = request.assume_sheet(&self.frame.sheet);
        let Some(is_present) = shift::is_band_present(shift, &sheet).await? else {
            return Ok(None);
        };
        if let Some(expected) = shift.after_deletion.filter(|_| !is_present) {
            let backup =
                self.backup.iter().filter_map(|change| moved_change(change, &self.reverser.map));
            let backup = Vec::from_iter(backup);
            let now = shift::fingerprint_after_deletion(request, &self.frame.sheet, shift, &backup);
            return Ok((now.await? == expected).then_some(!shift.is_insertion));
        }
        Ok(Some(is_present == shift.is_insertion))
    }

    /// Deletes the lines that were inserted, but for those that somebody has made use of.
    async fn delete(self) -> Result<WayBack> {
        let Reverser { request, map, keep, .. } = self.reverser;
        let route = map.route(self.home);
        let mut back = ChangeBack::default();
        let mut lines = Vec::new();
        for band in &self.bands {
            for line in band.first..=band.last {
                match route.line(band.axis, line, None) {
                    Spot::At(now) | Spot::Replaced(now) => lines.push(now),
                    Spot::Unclear => back.missing.push(band.area().on(&self.home.name)),
                    Spot::Gone | Spot::Returning => {}
                }
            }
        }
        sort_and_dedup(&mut lines);
        let axis = self.bands[0].axis;
        let book = Book::read(request).await?;
        let mut bands = Vec::from_iter(axis.bands(&lines));
        let mut deletions = Deletions::read(&book, &self.frame.sheet, &bands).await?;
        let mut used = self.lines_in_use(&deletions, &mut back);
        if *keep == Keep::Theirs && !used.is_empty() {
            sort_and_dedup(&mut used);
            lines.retain(|line| used.binary_search(line).is_err());
            bands = axis.bands(&lines).collect();
            deletions = Deletions::read(&book, &self.frame.sheet, &bands).await?;
        }
        let area = Area::around(used.iter().map(|line| axis.position(*line, 1)))
            .map(|area| axis.band(area).area());
        let mut back = back.into_way_back(WorkbookEdit { shift: None, area, ..self.frame.clone() });
        back.writes = shifting(&self.frame, &bands, false, deletions.contents());
        Ok(back)
    }

    /// The lines that somebody has typed in or referred to, each of which is added to `back`.
    fn lines_in_use(&self, deletions: &Deletions, back: &mut ChangeBack) -> Vec<u32> {
        let map = &self.reverser.map;
        let mut expected: HashMap<(String, Position), Option<Key>> = HashMap::new();
        let original = &self.frame.original;
        let mut own_counts = HashMap::new();
        for key in keys(original) {
            *own_counts.entry(Some(key)).or_insert(0) += 1;
        }
        for change in &self.backup {
            let Some(sheet) = map.sheet(&change.sheet) else { continue };
            for cell in change.contents().into_iter().flat_map(Patch::deltas) {
                let key = Key::of(&cell.before.content);
                let own_count = own_counts.entry(key).or_insert(0);
                *own_count -= 1;
                if original.is_empty() || *own_count >= 0 {
                    let at = map.cell(&change.sheet, cell.at);
                    expected.extend(at.map(|at| ((sheet.id.clone(), at), key)));
                }
            }
        }
        let mut lines = Vec::new();
        for (deletion, contents) in &deletions.all {
            let band = deletion.band;
            for change in &contents.changes {
                let mut typed = PatchBuilder::new(CellContents);
                for Delta { at, before, .. } in
                    change.contents().into_iter().flat_map(Patch::deltas)
                {
                    let key = Key::of(&before.content);
                    let known = expected.get(&(change.sheet.id.clone(), at));
                    if key.is_none()
                        || known == Some(&key)
                        || self.goes_first_in(&change.sheet, at, key)
                    {
                        continue;
                    }
                    if change.sheet.id == self.frame.sheet.id && band.area().contains(at) {
                        lines.push(band.axis.line_of(at));
                        typed.push(at, before.clone(), before.with_content(Content::Empty));
                    } else if let Some(broken) =
                        deletion.breaks(before.content.as_str(), &change.sheet.name)
                    {
                        lines.extend(broken.first..=broken.last);
                        back.facts.push(Fact {
                            what: at.area().on(&change.sheet.name),
                            before: before.content.as_str().to_owned(),
                            after: "#REF!".to_owned(),
                        });
                    }
                }
                let typed = SheetChange::new(change.sheet.clone(), typed.finish());
                back.clashes.extend(Some(typed).filter(|typed| !typed.is_empty()));
            }
        }
        lines
    }

    /// Whether a write that is undone first has entered this. On a sheet that our own write did not
    /// look at, that is told by the content alone.
    fn goes_first_in(&self, sheet: &SheetRef, at: Position, key: Option<Key>) -> bool {
        if sheet.id == self.frame.sheet.id {
            let rewritten = self.reverser.map.route(self.home).ends.rewritten(at);
            return (Aspects::CONTENT - rewritten).is_empty();
        }
        self.reverser.goes_first.iter().any(|edit| {
            let on_sheet = edit.changes.iter().filter(|change| change.sheet.id == sheet.id);
            let mut cells = on_sheet.filter_map(SheetChange::contents).flat_map(Patch::deltas);
            let enters_key = |cell: Delta<Cell>| {
                (edit.is_insertion() || cell.is_change()) && Key::of(&cell.after.content) == key
            };
            (edit.sheet.id == sheet.id && edit.adds_or_deletes_sheet()) || cells.any(enters_key)
        })
    }

    /// Inserts the lines that were deleted, and restores them and what referred to them.
    async fn insert(self) -> Result<WayBack> {
        let map = &self.reverser.map;
        let route = map.route(self.home);
        let mut bands = Vec::new();
        let mut earlier = 0;
        for band in &self.bands {
            bands.push(band.starting_at(route.gap(band.axis, band.first - earlier) + earlier));
            earlier += band.count();
        }
        let deleted = route.extended(SheetMap::of_deletions(&self.bands), Vec::new());
        let inserted = Route::default().extended(Vec::new(), SheetMap::of_insertions(&bands));
        let restorer = Restorer {
            shifted: &self,
            deleted: map.clone().with_route(self.home, deleted),
            restored: match route.is_still() {
                true => map.clone().with_route(self.home, Route::default()),
                false => map.clone().with_route(self.home, route.bridging(&self.bands, &bands)),
            },
            inserted: map.onward(&self.frame.sheet, inserted),
        };
        let mut back = ChangeBack::default();
        let mut overwrites = Vec::new();
        for (part, overwrite) in
            try_join_all(self.backup.iter().map(|change| restorer.change(change))).await?
        {
            back.append(part);
            overwrites.extend(overwrite);
        }
        let backup = std::mem::take(&mut back.writes);
        let plain = |change| self.frame.of_only(change);
        let mut writes = shifting(&self.frame, &bands, true, backup);
        if let (Some(first), Some(band)) = (writes.first_mut(), bands.first())
            && route.ends.now.used.is_none_or(|used| band.axis.line_of(used.last) < band.first)
        {
            let sheet = self.reverser.request.assume_sheet(&self.frame.sheet);
            let last_used = Some(shift::last_used_line(&sheet, band.axis).await?);
            first.shift = Some(BandShift { last_used, ..BandShift::new(*band, true) });
        }
        writes.extend(overwrites.into_iter().map(plain));
        let collisions = back.clashes.into_iter().map(|clash| plain(clash).describe()).collect();
        Ok(WayBack { writes, collisions, missing: back.missing, remarks: Vec::new() })
    }
}

/// Brings the backup of deleted bands up to date.
struct Restorer<'a> {
    shifted: &'a Shifted<'a>,
    /// The way from before the deletion to the workbook as it is.
    deleted: WorkbookMap,
    /// The way from before the deletion to the workbook that has the bands again.
    restored: WorkbookMap,
    /// The way from the workbook as it is to the one that has the bands again.
    inserted: WorkbookMap,
}

impl Restorer<'_> {
    /// The second answer writes over formulas of the user's. It is no part of the backup, so that
    /// redo brings them back.
    async fn change(&self, watched: &SheetChange) -> Result<(ChangeBack, Option<SheetChange>)> {
        let Shifted { reverser, home, bands, .. } = self.shifted;
        let mut back = ChangeBack::default();
        let is_in_bands = |area: Area| {
            watched.sheet.id == home.id && bands.iter().any(|band| band.area().covers(area))
        };
        match (watched.contents(), watched.object()) {
            (Some(patch), _) if !patch.deltas().take(1).all(|cell| is_in_bands(cell.at.area())) => {
                return self.referrers(patch, &watched.sheet).await;
            }
            (Some(patch), _) => {
                let located = Located::new(patch, self.restored.route(home), Finder::CELLS);
                let unclear = located.lost.iter().filter(|lost| {
                    lost.spot == Spot::Unclear && lost.cell.before.content != Content::Empty
                });
                let unclear = Area::around(unclear.map(|lost| lost.cell.at));
                back.missing.extend(unclear.map(|area| area.on(&home.name)));
            }
            // These reach beyond the bands, so that the user may have set them anew.
            (_, Some(object))
                if matches!(
                    object.kind,
                    ObjectKind::DefinedName | ObjectKind::Worksheet | ObjectKind::Table
                ) && !reverser.is_by_address
                    && let Some(expected) = moved_change(watched, &self.deleted)
                    && let Some(object) = expected.object() =>
            {
                let location = ObjectLocation::new(reverser.request, &expected.sheet);
                let since = objects::measure(object, &location).await?;
                let is_broken = since.report().contains("#REF!");
                if !since.is_empty() && !is_broken && !self.is_emptied(watched) {
                    return Ok((back, None));
                }
            }
            _ => {}
        }
        back.writes.extend(moved_change(watched, &self.restored));
        Ok((back, None))
    }

    /// Whether the bands took all records of a table, in which Excel then leaves a blank one.
    fn is_emptied(&self, watched: &SheetChange) -> bool {
        let Some(table) = watched.object().filter(|object| object.kind == ObjectKind::Table) else {
            return false;
        };
        let areas = table.places(&watched.sheet).into_iter();
        areas
            .filter_map(|(sheet, area)| self.deleted.area(&sheet, area))
            .any(|left| left.height() <= 2)
    }

    /// Formulas outside the bands get their references back, unless somebody has changed them.
    async fn referrers(
        &self,
        patch: &Patch<CellContents>,
        home: &SheetRef,
    ) -> Result<(ChangeBack, Option<SheetChange>)> {
        let Reverser { request, keep, is_by_address, .. } = self.shifted.reverser;
        let mut back = ChangeBack::default();
        let Some(sheet) = self.deleted.sheet(home) else { return Ok((back, None)) };
        let route = self.deleted.route(home);
        let located = Located::new(patch, route, Finder::CELLS);
        let unclear = located.lost.iter().filter(|lost| lost.spot == Spot::Unclear);
        back.missing
            .extend(Area::around(unclear.map(|lost| lost.cell.at)).map(|area| area.on(&home.name)));
        let just_deleted = match home.id == self.shifted.home.id {
            true => {
                Route::default().extended(SheetMap::of_deletions(&self.shifted.bands), Vec::new())
            }
            false => Route::default(),
        };

        let [mut backup, mut clashes, mut overwrites] =
            [(); 3].map(|()| PatchBuilder::new(CellContents));
        let mut index = 0;
        let mut visit = |Delta { at, before, .. }: Delta<Cell>, now: &Cell| {
            let moved = located.cell_move(index, at, &self.deleted, home);
            index += 1;
            let Some(to) = self.inserted.cell(&sheet, at) else { return };
            let content = CellMove { map: &self.restored, to, ..moved }.moved(&before.content);
            let restored = Cell::new(content, now.format.clone());
            // What Excel makes of a reference to a table's column is known only from how we left it.
            let left = just_deleted.cell(moved.from).found().and_then(|at| route.ends.then.key(at));
            let is_broken = now.content.as_str().contains("#REF!") && left == Key::of(&now.content);
            if *is_by_address
                || is_broken
                || moved.rewriting(&before.content, &now.content).is_some()
            {
                backup.push(to, restored.clone(), restored);
            } else if (route.ends.rewritten(at) - Aspects::SIZE).is_empty() {
                clashes.push(at, now.clone(), restored.clone());
                let theirs = CellMove { map: &self.inserted, home: &sheet, from: at, to };
                overwrites.push(to, now.with_content(theirs.moved(&now.content)), restored);
            }
        };
        patches::visit(&located.patch, &request.assume_sheet(&sheet), &mut visit).await?;
        let on_sheet = |builder: PatchBuilder<CellContents>| {
            Some(SheetChange::new(sheet.clone(), builder.finish()))
                .filter(|change| !change.is_empty())
        };
        back.writes.extend(on_sheet(backup));
        back.clashes.extend(on_sheet(clashes));
        Ok((back, on_sheet(overwrites).filter(|_| *keep == Keep::Ours)))
    }
}
