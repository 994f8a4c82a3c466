//! The way back from a deletion of lines.

use deskhand_base::Result;
use deskhand_base::changes::{Edit, Keep};

use super::reversal::Shifted;
use super::shifting;
use crate::apply::relocation::{Finder, Located, moved_change};
use crate::apply::reversal::{ChangeBack, Reverser, WayBack};
use crate::edit::objects::{ObjectKind, Relocation};
use crate::edit::places::{Aspects, CellMove, Key, Route, SheetMap, Spot, WorkbookMap};
use crate::edit::{BandShift, CellContents, Delta, Patch, PatchBuilder, SheetChange};
use crate::model::a1::Area;
use crate::model::cell::{Cell, Content};
use crate::model::workbook::SheetRef;
use crate::read::objects::{self, ObjectLocation};
use crate::read::{patches, shift, try_join_all};

impl Shifted<'_> {
    /// Inserts the lines that were deleted, and restores them and what referred to them.
    pub async fn insert(self) -> Result<WayBack> {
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
