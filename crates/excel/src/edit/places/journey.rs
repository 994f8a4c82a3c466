//! Working out a [`Route`]. Our own later writes may have rewritten all that a record is known by,
//! so the sheet is compared with how each of them found it, and goes on as each of them left it.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::changes::{Edit, Later, Seen};
use deskhand_base::hash::Fnv1a;

use super::route::{Ends, Hop};
use super::snapshot::row_key;
use super::workbook_map::find_again;
use super::{Aspects, Key, Route, SheetMap, Snapshot, is_in_place};
use crate::edit::{ChangeKind, FormatProperty, RowMoves, WorkbookEdit};
use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::band::Axis;
use crate::model::workbook::SheetRef;

pub struct Journey<'a> {
    /// The edits whose places are followed, and their sheet.
    edits: &'a [WorkbookEdit],
    origin: SheetRef,
    start: Snapshot,
    /// The sheet, and how it looked, at the last stop.
    sheet: SheetRef,
    picture: Option<Snapshot>,
    hops: Vec<Hop>,
    /// Whether a later write found the sheet otherwise than the one before had left it.
    has_detour: bool,
    /// Whether a later write has shifted lines or moved records.
    has_own_hop: bool,
    /// What the writes that go first have changed, by the positions at the last stop.
    rewritten: HashMap<Position, Aspects>,
    rewritten_anywhere: Aspects,
}

impl<'a> Journey<'a> {
    /// Without a `start`, the sheet is taken to be as the first later write found it.
    pub fn new(edits: &'a [WorkbookEdit], sheet: &SheetRef, start: Option<Snapshot>) -> Self {
        Self {
            edits,
            origin: sheet.clone(),
            start: start.clone().unwrap_or_default(),
            sheet: sheet.clone(),
            picture: start,
            hops: Vec::new(),
            has_detour: false,
            has_own_hop: false,
            rewritten: HashMap::new(),
            rewritten_anywhere: Aspects::NONE,
        }
    }

    pub fn picture(&self) -> Option<&Snapshot> {
        self.picture.as_ref()
    }

    pub fn pass(&mut self, Later { set, goes_first }: &Later<WorkbookEdit>) -> Result<()> {
        let Some(surroundings) = &set.surroundings else { return Ok(()) };
        let Some(sheet) = find_again(&self.sheet, &[], &surroundings.sheets) else { return Ok(()) };
        self.sheet = sheet.clone();
        let is_touched = set.edits.iter().any(|edit| {
            edit.sheet.id == sheet.id
                || edit.changes.iter().any(|change| change.sheet.id == sheet.id)
        });
        // A write that was never confirmed is left to be found like one of the user's.
        let is_certain = set.seen == Seen::After || *goes_first;
        let Some(view) = surroundings.view(sheet).filter(|_| is_touched && is_certain) else {
            return Ok(());
        };
        let seen = view.open()?;
        let (before, mut after) = match set.seen {
            Seen::After => (seen.with(&set.inverse().edits, sheet), seen),
            Seen::Before => (seen.clone(), seen.with(&set.edits, sheet)),
        };
        match self.picture.take() {
            Some(picture) if before.is_whole() => {
                self.has_detour |= picture.rows != before.rows;
                self.compare(&picture, &before);
            }
            // Windows cannot stand in for each other, so the write is replayed on our own.
            Some(picture) if is_in_place(&before.within(&picture.rows_read()), &picture) => {
                after = picture.with(&set.edits, sheet);
            }
            Some(picture) => {
                self.picture = Some(picture);
                return Ok(());
            }
            None => {}
        }
        for edit in &set.edits {
            self.replay(edit, *goes_first, &before, &after);
        }
        self.picture = Some(after);
        Ok(())
    }

    fn replay(
        &mut self,
        edit: &WorkbookEdit,
        goes_first: bool,
        before: &Snapshot,
        after: &Snapshot,
    ) {
        let is_here = edit.sheet.id == self.sheet.id;
        let is_insertion = edit.shift.as_ref().is_some_and(|shift| shift.is_insertion);
        self.has_own_hop |= is_here && edit.moves_cells();
        if let Some(moves) = edit.moves.as_ref().filter(|_| is_here) {
            self.replay_moves(moves, goes_first, before, after);
            return;
        }
        // The positions of a band's backup are those with the band.
        if goes_first && !is_insertion {
            self.note_rewritten(edit);
        }
        if let Some(shift) = edit.shift.as_ref().filter(|_| is_here) {
            self.hop(SheetMap::of_shift(shift.band, is_insertion), goes_first);
        }
        if goes_first && is_insertion {
            self.note_rewritten(edit);
        }
    }

    fn replay_moves(
        &mut self,
        moves: &RowMoves,
        goes_first: bool,
        before: &Snapshot,
        after: &Snapshot,
    ) {
        let area = moves.area;
        let is_filled = |snapshot: &Snapshot, row| snapshot.keys_across(area, row).next().is_some();
        let is_removed = |from, to| is_filled(before, from) && !is_filled(after, to);
        // What is to be entered in an empty column belongs to the record beside it. Formatting there
        // stays where it is.
        let changes = || self.edits.iter().flat_map(|edit| &edit.changes);
        let mut widened = moves.clone();
        if changes().all(|change| !matches!(change.kind, ChangeKind::Formats(_))) {
            let moved_rows = moves.rows().filter(|(from, to)| from != to);
            let filled =
                moved_rows.flat_map(|(from, _)| before.row(from)).map(|(column, _)| *column);
            let (mut left, mut right) = (1, COLUMNS);
            for column in filled {
                if column < area.first.column {
                    left = area.first.column;
                } else if column > area.last.column {
                    right = right.min(column - 1);
                }
            }
            widened.area = Area::new(area.first.row, left, area.last.row, right);
        }
        self.hop(SheetMap::of_moves(&widened, &is_removed), goes_first);
        for (from, to) in moves.rows().filter(|_| goes_first) {
            for at in area.row(to).positions() {
                if before.key(Position { row: from, ..at }) != after.key(at) {
                    self.note(at, Aspects::CONTENT | Aspects::of(FormatProperty::NumberFormat));
                }
            }
        }
    }

    fn note_rewritten(&mut self, edit: &WorkbookEdit) {
        let id = self.sheet.id.clone();
        for change in edit.changes.iter().filter(|change| change.sheet.id == id) {
            match &change.kind {
                ChangeKind::Contents(patch) => {
                    for cell in patch.deltas() {
                        let is_entered =
                            edit.shift.is_some() || cell.before.content != cell.after.content;
                        let format = Aspects::of(FormatProperty::NumberFormat)
                            .when(cell.before.format != cell.after.format);
                        self.note(cell.at, Aspects::CONTENT.when(is_entered) | format);
                    }
                }
                ChangeKind::Formats(patch) => {
                    for cell in patch.changes() {
                        let values = cell.before.values().into_iter().zip(cell.after.values());
                        for (property, (old, new)) in patch.layer.properties.iter().zip(values) {
                            self.note(cell.at, Aspects::of(*property).when(old != new));
                        }
                    }
                }
                ChangeKind::Sizes(_) => self.rewritten_anywhere = Aspects::SIZE,
                ChangeKind::Object(_) => {}
            }
        }
    }

    fn note(&mut self, at: Position, aspects: Aspects) {
        if !aspects.is_empty() {
            let noted = self.rewritten.entry(at).or_default();
            *noted = *noted | aspects;
        }
    }

    fn hop(&mut self, map: SheetMap, goes_first: bool) {
        if map.is_identity() {
            return;
        }
        let moved = |(at, aspects): (Position, Aspects)| Some((map.cell(at).found()?, aspects));
        self.rewritten = self.rewritten.drain().filter_map(moved).collect();
        self.hops.push(Hop { map: Rc::new(map), goes_first });
    }

    fn compare(&mut self, then: &Snapshot, now: &Snapshot) {
        if then.rows != now.rows {
            let signatures = self.signatures();
            let are_interchangeable = |one, other| signatures.get(&one) == signatures.get(&other);
            self.hop(SheetMap::between(then, now, &are_interchangeable), false);
        }
    }

    /// A hash of what the edits do to each row, by its number at the last stop.
    fn signatures(&self) -> HashMap<u32, Fnv1a> {
        let mut signatures: HashMap<u32, Fnv1a> = HashMap::new();
        for edit in self.edits.iter().filter(|edit| edit.sheet.id == self.origin.id) {
            sign(edit, &self.start, &self.origin, &mut |row, words| {
                signatures
                    .entry(row)
                    .or_default()
                    .add(words.iter().flat_map(|word| word.to_le_bytes()));
            });
        }
        let route = Route::new(self.hops.clone(), Ends::default());
        let moved = |(row, hash)| Some((route.line(Axis::Rows, row, None).found()?, hash));
        signatures.into_iter().filter_map(moved).collect()
    }

    /// `now` is how the sheet looks at present.
    pub fn arrive(mut self, now: Snapshot) -> Route {
        let known_hops = self.hops.len();
        let mut strays = HashSet::new();
        if let Some(picture) = self.picture.take().filter(|picture| picture.rows != now.rows) {
            self.compare(&picture, &now);
            strays = find_strays(&self.hops[known_hops..], &picture, &now);
        }
        if self.has_detour {
            strays.extend(find_strays(&self.hops, &self.start, &now));
        }
        // A change that was undone and redone is no later write, and yet a write that came in between
        // saw the sheet without it. Its rows are then found only by going straight.
        let all = self.start.cell_count();
        let kept = if self.has_detour { count_kept(&self.hops, &self.start, &now) } else { all };
        // A sort and its undo bring every filled row back, but seem to leave the blank ones at the end.
        let sorts = |hops: &[Hop]| hops.iter().filter(|hop| hop.map.is_reordered()).count();
        let may_be_round_trip = self.has_detour && sorts(&self.hops) > 1;
        // A blank row that was filled and emptied again seems to have been deleted.
        let may_have_lost_blanks = self.has_detour && !self.has_own_hop;
        if kept < all || may_be_round_trip || may_have_lost_blanks {
            let mut straight = Self::new(self.edits, &self.origin, Some(self.start.clone()));
            straight.compare(&self.start, &now);
            let kept_straight = count_kept(&straight.hops, &self.start, &now);
            let is_round_trip = may_be_round_trip && sorts(&straight.hops) == 0;
            let finds_more =
                || may_have_lost_blanks && straight.signatures().len() > self.signatures().len();
            if kept_straight > kept || (kept_straight == kept && (is_round_trip || finds_more())) {
                strays = find_strays(&straight.hops, &self.start, &now);
                self.hops = straight.hops;
            }
        }
        let Self { start: then, rewritten, rewritten_anywhere, .. } = self;
        let ends = Ends { then, now: Rc::new(now), rewritten, rewritten_anywhere, strays };
        Route::new(self.hops, ends)
    }
}

/// The cells of `then` where the hops take them.
fn arrivals(hops: &[Hop], then: &Snapshot) -> Vec<(Position, Key)> {
    let route = Route::new(hops.to_vec(), Ends::default());
    then.cells().filter_map(|(at, key)| Some((route.cell(at).found()?, key))).collect()
}

fn count_kept(hops: &[Hop], then: &Snapshot, now: &Snapshot) -> usize {
    arrivals(hops, then).into_iter().filter(|(at, key)| now.key(*at) == Some(*key)).count()
}

fn find_strays(hops: &[Hop], then: &Snapshot, now: &Snapshot) -> HashSet<Key> {
    let expected: HashSet<(Position, Key)> = arrivals(hops, then).into_iter().collect();
    now.cells().filter(|cell| !expected.contains(cell)).map(|(_, key)| key).collect()
}

/// Tells `add` of each row that the edit is about, with numbers that stand for what it does there.
fn sign(edit: &WorkbookEdit, seen: &Snapshot, sheet: &SheetRef, add: &mut dyn FnMut(u32, &[u32])) {
    if let Some(moves) = &edit.moves {
        let before = seen.with(&[edit.inverse()], sheet);
        for (from, to) in moves.rows() {
            add(to, &[row_key(&Vec::from_iter(before.keys_across(moves.area, from))).hash]);
        }
        return;
    }
    let is_row_shift = edit.shift.as_ref().is_some_and(|shift| shift.band.axis == Axis::Rows);
    if let Some(area) = edit.area.filter(|_| is_row_shift || edit.changes.is_empty()) {
        let rows = seen.rows.range(area.first.row..=area.last.row);
        rows.for_each(|(row, _)| add(*row, &[0]));
        return;
    }
    for change in edit.changes.iter().filter(|change| change.sheet.id == sheet.id) {
        match &change.kind {
            ChangeKind::Contents(patch) => {
                for cell in patch.deltas() {
                    let [before, after] = [&cell.before, &cell.after]
                        .map(|side| Key::of(&side.content).map_or(0, |key| key.hash));
                    let format = Fnv1a::of(cell.before.format.bytes());
                    add(cell.at.row, &[cell.at.column, before, after, format]);
                }
            }
            ChangeKind::Formats(patch) => {
                for cell in patch.deltas() {
                    let sides = cell.before.json.bytes().chain(cell.after.json.bytes());
                    add(cell.at.row, &[cell.at.column, Fnv1a::of(sides)]);
                }
            }
            ChangeKind::Sizes(patch) if patch.layer.axis == Axis::Rows => {
                patch.deltas().for_each(|line| add(line.at.row, &[line.before.points as u32]));
            }
            ChangeKind::Sizes(_) | ChangeKind::Object(_) => {}
        }
    }
}
