//! One call in the journal: what of it is in the document, and what Undo has taken back.

use super::path::Extent;
use super::{Direction, JsonSet, Place, TurnId, UndoPromise};
use crate::text::list;

#[derive(Clone, Debug, PartialEq)]
pub enum EntryStatus {
    /// Office has not answered yet.
    Writing,
    /// An undo or a redo is being written.
    Reversing(Direction),
    Applied,
    /// It was read back, and only some of it is in the document.
    Partial,
    /// What is in the document could not be read.
    Unconfirmed,
    /// Undo took nothing, because all of it collided with later edits.
    Kept,
    PartlyUndone,
    Undone,
    /// The call changed nothing, for this reason.
    Failed(String),
}

impl EntryStatus {
    pub fn sentence(&self) -> String {
        let sentence = match self {
            Self::Writing => "Office has not answered yet.",
            Self::Reversing(Direction::Undo) => "Office has not answered the undo yet.",
            Self::Reversing(Direction::Redo) => "Office has not answered the redo yet.",
            Self::Applied => "done.",
            Self::Partial => "only part of it is in the document.",
            Self::Unconfirmed => "only part of it may be in the document.",
            Self::Kept => "left as it is.",
            Self::PartlyUndone => "partly undone.",
            Self::Undone => "undone.",
            Self::Failed(reason) => return format!("not done. {reason}"),
        };
        sentence.to_owned()
    }
}

/// The journal's count of writes, which orders them.
pub type Time = u32;

/// Something that was written: a call's edits, an undo or a redo.
#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub set: JsonSet,
    /// When the change was first made, and then each time that it was taken back or made again.
    /// The last is this write's own.
    pub times: Vec<Time>,
    /// When the set's surroundings were read.
    pub seen_at: Time,
    /// The sentences on what an undo or a redo is to leave as it was. The entry takes them over once
    /// some of the write may be in the document.
    pub left: Vec<String>,
}

impl Write {
    pub fn first(set: JsonSet, time: Time) -> Self {
        Self { set, times: vec![time], seen_at: time, left: Vec::new() }
    }

    /// The write that takes this one back.
    pub fn reversed_by(&self, set: JsonSet, time: Time) -> Self {
        Self { times: [&self.times[..], &[time]].concat(), ..Self::first(set, time) }
    }

    /// Its own time, which no other write has.
    pub fn time(&self) -> Time {
        self.times.last().copied().unwrap_or_default()
    }

    /// The time of the write that it takes back, if any.
    fn source_time(&self) -> Option<Time> {
        self.times.iter().rev().nth(1).copied()
    }

    fn is_undo(&self) -> bool {
        self.times.len().is_multiple_of(2)
    }

    /// The button that takes it back.
    pub fn reversed_with(&self) -> Direction {
        if self.is_undo() { Direction::Redo } else { Direction::Undo }
    }

    /// Whether the document differs by it from what it was at `time`. A change that has since been
    /// made and undone again makes no difference.
    pub fn is_new_since(&self, time: Time) -> bool {
        !self.times.iter().filter(|&&own| own > time).count().is_multiple_of(2)
    }

    /// Its places, in the order of the call's own edits.
    fn places(&self) -> Vec<Place> {
        let mut places = self.set.places.to_vec();
        if self.is_undo() != self.set.is_inverted {
            places.reverse();
        }
        places
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub turn: TurnId,
    pub label: String,
    /// Whether the call was one that writes. A failed read is listed too.
    pub is_write: bool,
    /// The remarks on its edits. Without edits: a script's writes, or where an export went.
    pub details: Vec<String>,
    pub undo: UndoPromise,
    pub status: EntryStatus,
    /// The writes that are in effect. Undo takes back those that made the change, and Redo those
    /// that undid it.
    pub writes: Vec<Write>,
    /// The write that Office has not answered yet.
    pub pending: Option<Write>,
    /// A write that was not all there after a reload, and that Office may still be working on.
    pub overdue: Option<Write>,
    /// What there is to say of the last write, such as how it differs from its plan.
    pub notes: Vec<String>,
    /// What of the change never reached the document, or Redo did not bring back.
    pub left_out: Vec<String>,
    /// What of the change Undo leaves in the document.
    pub left_in: Vec<String>,
}

impl Entry {
    pub fn new(turn: TurnId, label: String, is_write: bool, status: EntryStatus) -> Self {
        Self {
            turn,
            label,
            is_write,
            details: Vec::new(),
            undo: UndoPromise::Exact,
            status,
            writes: Vec::new(),
            pending: None,
            overdue: None,
            notes: Vec::new(),
            left_out: Vec::new(),
            left_in: Vec::new(),
        }
    }

    pub fn failed(turn: TurnId, label: String, is_write: bool, reason: String) -> Self {
        Self::new(turn, label, is_write, EntryStatus::Failed(reason))
    }

    pub fn to_reverse(&self, direction: Direction) -> impl Iterator<Item = &Write> {
        let is_possible =
            self.undo != UndoPromise::Impossible && self.status != EntryStatus::Writing;
        self.writes.iter().filter(move |write| is_possible && write.reversed_with() == direction)
    }

    pub fn allows(&self, direction: Direction) -> bool {
        self.to_reverse(direction).next().is_some()
    }

    fn has(&self, direction: Direction) -> bool {
        self.writes.iter().any(|write| write.reversed_with() == direction)
    }

    /// The writes whose places the receipt names: what is in the document, or else what was undone.
    pub fn shown_writes(&self) -> impl Iterator<Item = &Write> {
        let shown = if self.has(Direction::Undo) { Direction::Undo } else { Direction::Redo };
        let writes = self.writes.iter().filter(move |write| write.reversed_with() == shown);
        writes.chain(self.pending.iter().filter(|_| self.writes.is_empty()))
    }

    pub fn places(&self) -> Vec<Place> {
        self.shown_writes().flat_map(Write::places).collect()
    }

    /// Such as "Edit text (Paragraph 3)". An entry without places lists its details instead.
    pub fn label_and_places(&self) -> String {
        let mut places: Vec<String> = self.places().into_iter().map(|place| place.label).collect();
        if places.is_empty() {
            places.clone_from(&self.details);
        }
        format!("{} ({})", self.label, list(places, 10))
    }

    pub fn shown_status(&self) -> EntryStatus {
        match &self.pending {
            Some(write) if write.is_undo() => EntryStatus::Reversing(Direction::Undo),
            Some(write) if write.source_time().is_some() => EntryStatus::Reversing(Direction::Redo),
            _ => self.status.clone(),
        }
    }

    /// The sentences that qualify its status.
    pub fn caveats(&self) -> Vec<String> {
        let left = match self.status {
            EntryStatus::Partial => &self.left_out[..],
            EntryStatus::PartlyUndone => &self.left_in,
            _ => &[],
        };
        let overdue = self.overdue.iter().map(|_| "Office may still be working on it.".to_owned());
        self.notes.iter().chain(left).cloned().chain(overdue).collect()
    }

    /// Keeps the sentences on what an undo or a redo has left as it was.
    pub fn add_left(&mut self, direction: Direction, left: Vec<String>) {
        match direction {
            Direction::Undo => self.left_in.extend(left),
            Direction::Redo => self.left_out.extend(left),
        }
    }

    fn take_over_left(&mut self, write: &mut Write) {
        let direction = if write.is_undo() { Direction::Undo } else { Direction::Redo };
        self.add_left(direction, std::mem::take(&mut write.left));
    }

    /// Sets the status from the writes, once the last of them has been read back.
    pub fn update_status(&mut self) {
        self.status = match (self.has(Direction::Undo), self.has(Direction::Redo)) {
            (true, false) if self.left_out.is_empty() => EntryStatus::Applied,
            (true, false) => EntryStatus::Partial,
            (false, _) if self.left_in.is_empty() => EntryStatus::Undone,
            _ => EntryStatus::PartlyUndone,
        };
    }

    /// Takes in what the pending write was read back as. `unwritten` is the rest of its plan.
    pub fn confirm(&mut self, landed: JsonSet, unwritten: JsonSet) {
        let Some(mut pending) = self.pending.take() else { return };
        self.take_over_left(&mut pending);
        match self.take_source_of(&pending) {
            _ if unwritten.is_empty() => {}
            Some(source) => self.writes.push(Write {
                set: unwritten.inverse(),
                seen_at: pending.seen_at,
                ..source
            }),
            None => {
                let labels = unwritten.places.iter().map(|place| &place.label);
                self.left_out.push(format!("Not written, or not all of it: {}.", list(labels, 5)));
            }
        }
        self.writes.push(Write { set: landed, ..pending });
        self.update_status();
    }

    /// Keeps the pending write as one that may be in the document, in whole or in part. What it
    /// was to take back stays too, so that either button can finish the job.
    pub fn doubt(&mut self) {
        if let Some(mut pending) = self.pending.take() {
            self.take_over_left(&mut pending);
            self.writes.push(pending);
        }
        self.status = EntryStatus::Unconfirmed;
    }

    /// Takes in how much of the pending or overdue write, which Office never answered, is in the
    /// document.
    pub fn recover(&mut self, extent: Extent) {
        let Some(mut doubted) = self.pending.take().or_else(|| self.overdue.take()) else { return };
        if extent != Extent::Nothing {
            self.take_over_left(&mut doubted);
        }
        let is_first = doubted.source_time().is_none();
        self.overdue = (extent != Extent::All).then(|| doubted.clone());
        // An earlier look may have found a part of it.
        self.take_write(doubted.time());
        match extent {
            Extent::Nothing if is_first => {
                let reason = "The pane was closed before it was written.".to_owned();
                self.status = EntryStatus::Failed(reason);
                return;
            }
            Extent::Nothing => {}
            Extent::Part => {
                if is_first {
                    self.left_out = vec!["The pane was closed while it was written.".to_owned()];
                }
                self.writes.push(doubted);
            }
            Extent::All => {
                if is_first {
                    self.left_out.clear();
                }
                self.take_source_of(&doubted);
                self.writes.push(doubted);
            }
        }
        self.update_status();
    }

    pub fn take_write(&mut self, time: Time) -> Option<Write> {
        let index = self.writes.iter().position(|write| write.time() == time)?;
        Some(self.writes.remove(index))
    }

    fn take_source_of(&mut self, write: &Write) -> Option<Write> {
        self.take_write(write.source_time()?)
    }
}
