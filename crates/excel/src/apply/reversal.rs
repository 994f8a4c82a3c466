//! Planning the way back from a write, as a merge of its before, its after and what is there now.

use deskhand_base::Result;
use deskhand_base::changes::path::Reversal;
use deskhand_base::changes::{Change, Edit, EditSet, Fact, Keep, Later, Preview, Seen};

use super::objects::{self, sheets};
use super::relocation::{Finder, Located, moved_change, moved_edit, moved_frame};
use super::{bands, completion, record_order, standing};
use crate::edit::objects::Relocation;
use crate::edit::places::{Spot, WorkbookMap};
use crate::edit::{
    CellFormats, ChangeKind, Delta, FormatProperty, MergeLayer, Patch, PatchBuilder, SheetChange,
    WorkbookEdit,
};
use crate::model::a1::Area;
use crate::model::workbook::SheetRef;
use crate::plan::color_losses;
use crate::read::{ReadLayer, RequestContext, Sheet, patches, surroundings, try_join_all};

/// The way back from some of a write's edits.
#[derive(Default)]
pub struct WayBack {
    pub writes: Vec<WorkbookEdit>,
    pub collisions: Vec<Change>,
    pub missing: Vec<String>,
    pub remarks: Vec<String>,
}

impl WayBack {
    pub fn missing(edit: &WorkbookEdit) -> Self {
        Self { missing: vec![edit.place().label], ..Self::default() }
    }

    pub fn append(&mut self, other: Self) {
        self.writes.extend(other.writes);
        self.collisions.extend(other.collisions);
        self.missing.extend(other.missing);
        self.remarks.extend(other.remarks);
    }
}

/// The way back from one change.
#[derive(Default)]
pub struct ChangeBack {
    pub writes: Vec<SheetChange>,
    /// The cells that both have changed, from their version to ours.
    pub clashes: Vec<SheetChange>,
    pub facts: Vec<Fact>,
    pub missing: Vec<String>,
    /// The number of cells that are not as the write left them.
    disturbed_count: usize,
}

impl ChangeBack {
    pub fn append(&mut self, other: Self) {
        self.writes.extend(other.writes);
        self.clashes.extend(other.clashes);
        self.facts.extend(other.facts);
        self.missing.extend(other.missing);
    }

    /// `frame` is the edit that the changes are to be part of.
    pub fn into_way_back(self, frame: WorkbookEdit) -> WayBack {
        let around = |changes: &[SheetChange]| {
            let own = changes.iter().filter(|change| change.sheet.id == frame.sheet.id);
            own.filter_map(SheetChange::cell_area).reduce(Area::union)
        };
        let mut back = WayBack { missing: self.missing, ..WayBack::default() };
        if !self.clashes.is_empty() || !self.facts.is_empty() {
            let area = around(&self.clashes).filter(|_| self.facts.is_empty()).or(frame.area);
            let clash = WorkbookEdit {
                area,
                changes: self.clashes,
                only_moves_rows: false,
                ..frame.clone()
            };
            let mut collision = clash.describe();
            if let Preview::Table { facts, .. } = &mut collision.preview {
                facts.splice(0..0, self.facts);
            }
            back.collisions.push(collision);
        }
        let write = WorkbookEdit { changes: self.writes, ..frame };
        back.writes.extend(Some(write).filter(WorkbookEdit::does_something));
        back
    }
}

pub struct Reverser<'a> {
    pub request: &'a RequestContext,
    pub map: WorkbookMap,
    pub goes_first: Vec<&'a WorkbookEdit>,
    pub keep: Keep,
    /// Whether the write was read back. Otherwise each place may hold its before or its after.
    pub is_confirmed: bool,
    /// Whether the write has no surroundings, so that its places are known by their address alone.
    pub is_by_address: bool,
}

pub async fn plan(
    request: &RequestContext,
    made: &EditSet<WorkbookEdit>,
    later: &[Later<WorkbookEdit>],
    keep: Keep,
) -> Result<Reversal<WorkbookEdit>> {
    let sheets = request.sheets().await?;
    let (back, map) = match completion::of_attempt(request, &sheets, made, later, keep).await? {
        Some(rest) => rest,
        None => plan_afresh(request, &sheets, made, later, keep).await?,
    };
    let WayBack { writes, collisions, missing, remarks } = back;
    let seen = surroundings::complete(&sheets, &writes, map.snapshots()).await?;
    Ok(Reversal { writes: EditSet::planned(writes, Some(seen)), collisions, missing, remarks })
}

async fn plan_afresh(
    request: &RequestContext,
    sheets: &[Sheet],
    made: &EditSet<WorkbookEdit>,
    later: &[Later<WorkbookEdit>],
    keep: Keep,
) -> Result<(WayBack, WorkbookMap)> {
    let going_first = later.iter().filter(|later| later.goes_first);
    let goes_first = Vec::from_iter(going_first.flat_map(|later| &later.set.edits));
    let is_by_address = made.surroundings.is_none();
    let made = match made.seen {
        Seen::After => made.clone(),
        Seen::Before => standing::as_written(sheets, made, later).await?,
    };
    let map = surroundings::read_map(sheets, &made, later).await?;
    // Addresses say nothing until the writes that go first have been taken back.
    let is_premature = is_by_address && !goes_first.is_empty();
    let is_back = made.seen == Seen::After && standing::is_taken_back(&made, &map);
    let edits = if is_premature || is_back { &[] } else { &made.edits[..] };
    let reverser = Reverser {
        request,
        map,
        goes_first,
        keep: if is_by_address { Keep::Theirs } else { keep },
        is_confirmed: made.seen == Seen::After,
        is_by_address,
    };
    let mut back = match reverser.keep {
        Keep::Theirs => reverser.all(edits).await?,
        Keep::Ours => reverser.overwriting(edits).await?,
    };
    if is_by_address {
        back.missing.extend(back.collisions.drain(..).map(|collision| collision.place.label));
    }
    back.missing.dedup();
    Ok((back, reverser.map))
}

impl Reverser<'_> {
    /// Work that is written over stays its author's when the other button brings it back.
    async fn overwriting(&self, made: &[WorkbookEdit]) -> Result<WayBack> {
        let marked = Vec::from_iter(made.iter().map(WorkbookEdit::with_original));
        let mut back = self.all(&marked).await?;
        if !back.collisions.is_empty() {
            let loss = color_losses::of_overwriting(&back.writes);
            back.remarks.extend(loss.map(|loss| format!("If this is taken back, {loss}.")));
        } else if made.iter().all(|edit| edit.original.is_empty()) {
            back.writes.iter_mut().for_each(|write| write.original.clear());
        }
        Ok(back)
    }

    async fn all(&self, made: &[WorkbookEdit]) -> Result<WayBack> {
        let (shifts, others): (Vec<_>, Vec<_>) = made.iter().partition(|edit| edit.shift.is_some());
        let mut back = WayBack::default();
        // What goes with a deletion is part of its backup.
        if shifts.iter().all(|edit| edit.is_insertion()) {
            for part in try_join_all(others.iter().rev().map(|edit| self.edit(edit))).await? {
                back.append(part);
            }
        }
        back.append(bands::reversal(self, &shifts).await?);
        Ok(back)
    }

    /// What to say of an edit whose sheet is gone.
    pub fn without_sheet(&self, made: &WorkbookEdit) -> WayBack {
        let deletes_it = |later: &&WorkbookEdit| {
            later.adds_or_deletes_sheet()
                && (later.sheet.id == made.sheet.id || later.sheet.name == made.sheet.name)
        };
        if self.goes_first.iter().any(deletes_it) {
            WayBack::default()
        } else {
            WayBack::missing(made)
        }
    }

    pub async fn edit(&self, made: &WorkbookEdit) -> Result<WayBack> {
        if made.adds_or_deletes_sheet() {
            let back = sheets::reversal(self.request, made, &self.map, &self.goes_first, self.keep);
            let sheets::SheetReversal { write, collisions, missing, remarks } = back.await?;
            return Ok(WayBack { writes: Vec::from_iter(write), collisions, missing, remarks });
        }
        let Some(frame) = moved_frame(&made.inverse(), &self.map) else {
            return Ok(self.without_sheet(made));
        };
        // The original cells were followed in the order that the call left, which an undo changes.
        let original = if made.moves.is_some() && made.is_undo { &[] } else { &made.original[..] };
        let changes = made.changes.iter().map(|change| change.as_far_as(original)).collect();
        let made = &WorkbookEdit { changes, ..made.clone() };
        if let Some(moves) = &made.moves {
            return record_order::reversal(self, made, moves, frame).await;
        }
        let back = self.changes(made, made.changes.iter()).await?;
        // Half of the way back from another order of rows would double some and lose others.
        let is_disturbed = !back.clashes.is_empty()
            || !back.missing.is_empty()
            || self.map.route(&made.sheet).stays_reordered();
        if made.only_moves_rows && is_disturbed {
            return Ok(WayBack::missing(made));
        }
        Ok(back.into_way_back(frame))
    }

    /// `changes` are some of those of `made`, in its order.
    pub async fn changes(
        &self,
        made: &WorkbookEdit,
        changes: impl DoubleEndedIterator<Item = &SheetChange>,
    ) -> Result<ChangeBack> {
        let mut back = ChangeBack::default();
        for part in try_join_all(changes.rev().map(|change| self.change(made, change))).await? {
            back.append(part);
        }
        Ok(back)
    }

    async fn change(&self, made: &WorkbookEdit, change: &SheetChange) -> Result<ChangeBack> {
        let home = &change.sheet;
        let Some(present) = self.map.sheet(home) else { return Ok(ChangeBack::default()) };
        // Until a command is read back, its patches do not say what it does.
        let is_blind = made.command.is_some();
        let cells =
            PatchReverser { reverser: self, home, present, is_blind, is_redo: made.is_undo };
        match change.inverse().kind {
            ChangeKind::Contents(patch) => cells.patch(&patch, Finder::CELLS).await,
            ChangeKind::Formats(patch) => cells.formats(&patch).await,
            ChangeKind::Sizes(patch) => {
                cells.left_by_sort(&patch, Finder::lines(patch.layer.axis)).await
            }
            ChangeKind::Object(object) => {
                let (Some(edit), Some(moved)) =
                    (moved_edit(made, &self.map), moved_change(change, &self.map))
                else {
                    let is_explained = self.goes_first.iter().any(|later| later.shift.is_some());
                    let missing = (!object.is_empty() && !is_explained).then(|| object.title());
                    return Ok(ChangeBack {
                        missing: Vec::from_iter(missing),
                        ..ChangeBack::default()
                    });
                };
                let back =
                    objects::reversal(self.request, &edit, &moved, &self.goes_first, self.keep)
                        .await?;
                Ok(ChangeBack {
                    writes: back.writes,
                    facts: back.collisions,
                    missing: Vec::from_iter(back.missing),
                    ..ChangeBack::default()
                })
            }
        }
    }
}

/// Takes back patches of one sheet. They lead from what the write left to what it found.
struct PatchReverser<'a> {
    reverser: &'a Reverser<'a>,
    home: &'a SheetRef,
    present: SheetRef,
    is_blind: bool,
    is_redo: bool,
}

impl PatchReverser<'_> {
    /// A sort takes all formatting along but the borders.
    async fn formats(&self, patch: &Patch<CellFormats>) -> Result<ChangeBack> {
        let is_border = |property: &FormatProperty| property.is_border();
        let is_reordered = self.reverser.map.route(self.home).is_reordered();
        if !is_reordered || !patch.layer.properties.iter().any(is_border) {
            return self.patch(patch, Finder::CELLS).await;
        }
        let others = patch.only(|property| !property.is_border());
        let mut back = self.patch(&others, Finder::CELLS).await?;
        back.append(
            self.left_by_sort(&patch.only(FormatProperty::is_border), Finder::CELLS).await?,
        );
        Ok(back)
    }

    /// Rows that were moved take this along, and rows that were sorted do not. The contents look the
    /// same either way, so the patch goes where more of it is found.
    async fn left_by_sort<L: MergeLayer + ReadLayer>(
        &self,
        patch: &Patch<L>,
        finder: Finder,
    ) -> Result<ChangeBack>
    where
        ChangeKind: From<Patch<L>>,
    {
        let moved = self.patch(patch, finder).await?;
        if !self.reverser.map.route(self.home).is_reordered() {
            return Ok(moved);
        }
        let stayed = self.patch(patch, Finder { stays_behind: true, ..finder }).await?;
        Ok(if moved.disturbed_count < stayed.disturbed_count { moved } else { stayed })
    }

    async fn patch<L: MergeLayer + ReadLayer>(
        &self,
        patch: &Patch<L>,
        finder: Finder,
    ) -> Result<ChangeBack>
    where
        ChangeKind: From<Patch<L>>,
    {
        let Reverser { request, map, keep, is_confirmed, is_by_address, .. } = self.reverser;
        let route = map.route(self.home);
        let located = Located::new(patch, route, finder);
        let may_have_strayed = |cell: &Delta<L::Value>| {
            L::merely_removes(cell).is_some_and(|key| route.ends.may_have_strayed(key))
        };
        let mut back = ChangeBack::default();
        let mut missing = None;
        for lost in located.lost.iter().filter(|lost| lost.cell.is_change()) {
            // What we merely added has gone with its line. That undoes it, but does not redo it.
            let holds_nothing_back = L::merely_removes(&lost.cell).is_some() || !L::HAS_CONTENT;
            let is_settled = match lost.spot {
                Spot::Returning => true,
                Spot::Gone => !self.is_redo && holds_nothing_back && !may_have_strayed(&lost.cell),
                _ => false,
            };
            if !is_settled {
                missing = Some(Area::grown(missing, lost.cell.at));
            }
        }

        let mut writes = PatchBuilder::restoring(patch.layer.clone());
        let mut clashes = PatchBuilder::new(patch.layer.clone());
        let mut index = 0;
        let mut visit = |mut cell: Delta<L::Value>, now: &L::Value| {
            let moved = located.cell_move(index, cell.at, map, self.home);
            index += 1;
            if self.is_blind && !cell.is_change() {
                cell.before = now.clone();
            }
            let merge = patch.layer.merge(&cell, now, moved);
            back.disturbed_count += usize::from(!merge.is_undisturbed());
            let is_clash = !(merge.clashing - route.ends.rewritten(cell.at)).is_empty();
            let looks_back = merge.clashing.is_empty() && !merge.is_undisturbed();
            let is_explained = !route.ends.rewritten(cell.at).is_empty();
            // Blank lines are known only by their neighbours, and sorted twins not at all, so a
            // format may be on another one.
            let is_guessed = !L::HAS_CONTENT
                && !route.is_identity()
                && (route.ends.then.key(moved.from).is_none() || route.is_reordered());
            if looks_back
                && *is_confirmed
                && !is_explained
                && (*is_by_address || is_guessed || may_have_strayed(&cell))
            {
                missing = Some(Area::grown(missing, moved.from));
            }
            if is_clash {
                clashes.push(cell.at, merge.keeping_theirs.clone(), merge.keeping_ours.clone());
            }
            let merged =
                if *keep == Keep::Ours { merge.keeping_ours } else { merge.keeping_theirs };
            if merged != *now && !(*is_by_address && is_clash) {
                writes.push(cell.at, now.clone(), merged);
            }
        };
        patches::visit(&located.patch, &request.assume_sheet(&self.present), &mut visit).await?;

        let on_sheet = |builder: PatchBuilder<L>| {
            Some(SheetChange::new(self.present.clone(), builder.finish()))
                .filter(|change| !change.is_empty())
        };
        back.writes.extend(on_sheet(writes));
        back.clashes.extend(on_sheet(clashes));
        back.missing.extend(missing.map(|area| area.on(&self.home.name)));
        Ok(back)
    }
}
