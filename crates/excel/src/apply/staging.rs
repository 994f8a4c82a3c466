//! Readying planned edits for the workbook as it is now. An edit is refused if one of its places has
//! changed, is gone or is unclear.

use std::collections::BTreeSet;

use deskhand_base::Result;
use deskhand_base::changes::path::changed_meanwhile;
use deskhand_base::changes::{Edit, Keep};
use futures::future::try_join;

use super::bands;
use super::measure::has_hidden_rows;
use super::objects::sheets;
use super::relocation::{Finder, Located, moved_change, moved_frame};
use crate::edit::objects::{ObjectKind, Relocation};
use crate::edit::places::{Route, Snapshot, WorkbookMap};
use crate::edit::{
    ChangeKind, Command, Delta, MergeLayer, Patch, PatchBuilder, SheetChange, WorkbookEdit,
};
use crate::model::a1::Area;
use crate::model::band::Axis;
use crate::model::workbook::SheetRef;
use crate::read::objects::{self, ObjectLocation};
use crate::read::{ReadLayer, RequestContext, Sheet, patches, try_join_all};

pub async fn stage_all(
    request: &RequestContext,
    edits: &[WorkbookEdit],
    map: &WorkbookMap,
) -> Result<Vec<WorkbookEdit>> {
    let labels = |edits: &[WorkbookEdit]| edits.iter().map(|edit| edit.place().label).collect();
    if edits.iter().any(|edit| edit.shift.is_some()) {
        let staged = bands::stage(request, edits, map).await?;
        return staged.ok_or_else(|| changed_meanwhile(labels(edits)));
    }
    let staged = try_join_all(edits.iter().map(|edit| stage_edit(request, edit, map))).await?;
    let refused = edits.iter().zip(&staged).filter(|(_, staged)| staged.is_none());
    let refused = Vec::from_iter(refused.map(|(edit, _)| edit.clone()));
    if !refused.is_empty() {
        return Err(changed_meanwhile(labels(&refused)));
    }
    Ok(staged.into_iter().flatten().collect())
}

pub async fn stage_edit(
    request: &RequestContext,
    edit: &WorkbookEdit,
    map: &WorkbookMap,
) -> Result<Option<WorkbookEdit>> {
    if edit.adds_or_deletes_sheet() {
        return sheets::stage(request, edit).await.map(Some);
    }
    let Some(mut staged) = moved_frame(edit, map) else { return Ok(None) };
    if move_blocks(&mut staged, edit, map.route(&edit.sheet)).is_none() {
        return Ok(None);
    }
    // The order of records depends on every cell of them.
    let stager = Stager { request, map, is_strict: edit.only_moves_rows };
    let mut has_hidden_rows = false;
    for change in try_join_all(edit.changes.iter().map(|change| stager.change(change))).await? {
        let Some(change) = change else { return Ok(None) };
        has_hidden_rows |= change.has_hidden_rows;
        staged.changes.push(change.change);
    }
    staged.has_hidden_rows = Some(has_hidden_rows);
    Ok(Some(staged))
}

/// Sorting, clearing and merging take in every cell of an area, so nothing may have come into it.
fn move_blocks(staged: &mut WorkbookEdit, planned: &WorkbookEdit, route: &Route) -> Option<()> {
    match &mut staged.command {
        Some(Command::Sort { area, .. } | Command::Clear { area, .. }) => {
            *area = route.block(*area)?
        }
        Some(Command::Autofit { areas, .. }) => {
            *areas = areas.iter().map(|area| route.hull(*area)).collect::<Option<_>>()?;
        }
        Some(Command::RefreshPivot { .. }) | None => {}
    }
    if let Some(moves) = &mut staged.moves {
        let area = route.block(moves.area)?;
        if has_new_neighbour(moves.area, area, route) {
            return None;
        }
        moves.area = area;
    }
    let mut objects = planned.changes.iter().filter_map(SheetChange::object);
    if objects.any(|object| object.kind == ObjectKind::MergedAreas) && !route.is_still() {
        route.block(planned.area?)?;
    }
    Some(())
}

/// Whether the nearest column beside the records has been typed in since. Those cells would be left
/// behind by a change of order, and the card has not said so.
fn has_new_neighbour(planned: Area, present: Area, route: &Route) -> bool {
    let filled = |sheet: &Snapshot, area: Area| {
        let rows = sheet.rows.range(area.first.row..=area.last.row);
        BTreeSet::from_iter(rows.flat_map(|(_, cells)| cells).map(|(column, _)| *column))
    };
    let then = filled(&route.ends.then, planned);
    let now = filled(&route.ends.now, present);
    let is_new = |column: &u32| {
        then.iter().all(|old| route.line(Axis::Columns, *old, None).found() != Some(*column))
    };
    let left = now.range(..present.first.column).next_back();
    left.into_iter().chain(now.range(present.last.column + 1..).next()).any(is_new)
}

struct Stager<'a> {
    request: &'a RequestContext,
    map: &'a WorkbookMap,
    /// Whether the cells that are only watched must be unchanged too.
    is_strict: bool,
}

struct StagedChange {
    change: SheetChange,
    has_hidden_rows: bool,
}

impl Stager<'_> {
    async fn change(&self, planned: &SheetChange) -> Result<Option<StagedChange>> {
        let home = &planned.sheet;
        let Some(sheet) = self.map.sheet(home) else { return Ok(None) };
        match &planned.kind {
            ChangeKind::Contents(patch) => self.patch(patch, home, sheet, Finder::CELLS).await,
            ChangeKind::Formats(patch) => self.patch(patch, home, sheet, Finder::CELLS).await,
            ChangeKind::Sizes(patch) => {
                self.patch(patch, home, sheet, Finder::lines(patch.layer.axis)).await
            }
            ChangeKind::Object(_) => {
                let change = self.object(planned).await?;
                Ok(change.map(|change| StagedChange { change, has_hidden_rows: false }))
            }
        }
    }

    async fn object(&self, planned: &SheetChange) -> Result<Option<SheetChange>> {
        let Some(moved) = moved_change(planned, self.map) else { return Ok(None) };
        let Some(object) = moved.object() else { return Ok(None) };
        let location = ObjectLocation::new(self.request, &moved.sheet);
        let rebased = objects::rebase(object, &location).await?;
        let Some(rebased) = rebased.filter(|rebased| rebased.collisions.is_empty()) else {
            return Ok(None);
        };
        let rebased = rebased.keeping(Keep::Theirs);
        let is_still_to_do = object.is_empty() || !rebased.is_empty();
        Ok(is_still_to_do.then(|| SheetChange::new(moved.sheet.clone(), rebased)))
    }

    async fn patch<L: MergeLayer + ReadLayer>(
        &self,
        planned: &Patch<L>,
        home: &SheetRef,
        present: SheetRef,
        finder: Finder,
    ) -> Result<Option<StagedChange>>
    where
        ChangeKind: From<Patch<L>>,
    {
        let located = Located::new(planned, self.map.route(home), finder);
        // A value may no longer suit a line that was typed in, whereas a format does no harm there.
        if (located.has_replaced && L::HAS_CONTENT)
            || located.lost.iter().any(|lost| self.is_strict || lost.cell.is_change())
        {
            return Ok(None);
        }
        let sheet = self.request.assume_sheet(&present);
        let area = located.patch.area().filter(|_| finder.lines.is_none());
        let hides_rows = async {
            let Some(area) = area else { return Ok(false) };
            has_hidden_rows(&sheet, area).await
        };
        let (patch, has_hidden_rows) =
            try_join(self.rebased(&located, home, &sheet), hides_rows).await?;
        Ok(patch.map(|patch| StagedChange {
            change: SheetChange::new(present, patch),
            has_hidden_rows,
        }))
    }

    /// The patch from what the cells have now.
    async fn rebased<L: MergeLayer + ReadLayer>(
        &self,
        located: &Located<L>,
        home: &SheetRef,
        sheet: &Sheet,
    ) -> Result<Option<Patch<L>>> {
        let patch = &located.patch;
        if self.map.is_still() {
            let mut is_as_planned = true;
            patches::visit(patch, sheet, &mut |cell, now| is_as_planned &= cell.before == *now)
                .await?;
            if is_as_planned {
                return Ok(Some(patch.clone()));
            }
        }
        let mut rebased = PatchBuilder::like(patch);
        let mut is_refused = false;
        let mut index = 0;
        let mut visit = |cell: Delta<L::Value>, now: &L::Value| {
            let moved = located.cell_move(index, cell.at, self.map, home);
            let merge = patch.layer.merge(&cell, now, moved);
            is_refused |=
                !merge.is_undisturbed() || (self.is_strict && !merge.unexpected.is_empty());
            rebased.push(cell.at, now.clone(), merge.keeping_ours);
            index += 1;
        };
        patches::visit(patch, sheet, &mut visit).await?;
        Ok((!is_refused).then(|| rebased.finish()))
    }
}
