//! What each turn did to the document, and so what Undo and Redo have to do.

use std::cmp::Reverse;
use std::rc::Rc;

use serde_json::Value;

use super::{Entry, EntryStatus, JsonSet, LaterWrite, Receipt, Seen, Time, Write};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TurnId(pub u32);

impl TurnId {
    /// Its place among the turns of its chat.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EntryId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn verb(self) -> &'static str {
        if self == Self::Undo { "undo" } else { "redo" }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    pub entries: Vec<Entry>,
    /// The turns that Redo would bring back, in the order in which they were undone. A new change
    /// empties the list.
    pub undone: Vec<TurnId>,
    /// The time of the last write.
    pub time: Time,
    pub bookmarks: Vec<Bookmark>,
}

/// What is kept of the document so that the links in a turn's reply can follow their places.
#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    pub turn: TurnId,
    pub surroundings: Rc<Value>,
    pub seen_at: Time,
}

impl Bookmark {
    /// A write of nothing, from which places are followed as from any other.
    pub fn as_write(&self) -> Write {
        let surroundings = Some(self.surroundings.clone());
        let set = JsonSet { surroundings, seen: Seen::After, ..JsonSet::default() };
        Write { times: Vec::new(), ..Write::first(set, self.seen_at) }
    }
}

impl Journal {
    pub fn record(&mut self, entry: Entry) -> EntryId {
        self.entries.push(entry);
        EntryId(self.entries.len() - 1)
    }

    pub fn entry(&self, EntryId(index): EntryId) -> &Entry {
        &self.entries[index]
    }

    pub fn next_time(&mut self) -> Time {
        self.time += 1;
        self.time
    }

    /// The time up to which Office has answered every write.
    pub fn answered_until(&self) -> Time {
        let pending = self.entries.iter().filter_map(|entry| entry.pending.as_ref());
        pending.map(|write| write.time().saturating_sub(1)).min().unwrap_or(self.time)
    }

    /// Changes an entry, and keeps the list for Redo in step.
    pub fn update(&mut self, EntryId(index): EntryId, change: impl FnOnce(&mut Entry)) {
        let entry = &mut self.entries[index];
        let is_made =
            |entry: &Entry| !matches!(entry.status, EntryStatus::Writing | EntryStatus::Failed(_));
        let was_made = is_made(entry);
        let undos = entry.to_reverse(Direction::Redo).count();
        change(entry);
        if !was_made && is_made(entry) && entry.is_write {
            self.undone.clear();
        } else if entry.to_reverse(Direction::Redo).count() > undos {
            self.undone.push(entry.turn);
        }
    }

    pub fn entries_of(&self, turn: TurnId) -> impl Iterator<Item = (EntryId, &Entry)> {
        let all = self.entries.iter().enumerate().map(|(index, entry)| (EntryId(index), entry));
        all.filter(move |(_, entry)| entry.turn == turn)
    }

    /// The writes that a turn's Undo or Redo takes back, newest first.
    pub fn to_reverse(&self, turn: TurnId, direction: Direction) -> Vec<(EntryId, Write)> {
        let mut writes = Vec::new();
        for (id, entry) in self.entries_of(turn) {
            writes.extend(entry.to_reverse(direction).map(|write| (id, write.clone())));
        }
        writes.sort_by_key(|(_, write)| Reverse(write.time()));
        writes
    }

    /// The last write of a turn, if it still has the addresses with which the turn ended.
    pub fn last_write_of(&self, turn: TurnId) -> Option<&Write> {
        let writes = self.entries_of(turn).flat_map(|(_, entry)| &entry.writes);
        writes.max_by_key(|write| write.time()).filter(|write| write.times == [write.seen_at])
    }

    /// Our own writes by which the document differs from the one that `write` saw, oldest first.
    /// `going_first` are the times of those that are to be taken back before it.
    pub fn later_than(&self, write: &Write, going_first: &[Time]) -> Vec<LaterWrite<JsonSet>> {
        let all = self.entries.iter().flat_map(|entry| &entry.writes);
        let others = all.filter(|other| other.time() != write.time());
        let mut later: Vec<&Write> =
            others.filter(|other| other.is_new_since(write.seen_at)).collect();
        later.sort_by_key(|other| other.time());
        let listed = |other: &Write| LaterWrite {
            set: other.set.clone(),
            goes_first: going_first.contains(&other.time()),
        };
        later.into_iter().map(listed).collect()
    }

    /// The turn that a bare "undo" or "redo" means. Undo never reaches past a turn that cannot be
    /// undone.
    pub fn next(&self, direction: Direction) -> Result<TurnId, String> {
        let can_reverse = |turn| self.entries_of(turn).any(|(_, entry)| entry.allows(direction));
        let nothing = || format!("There is nothing to {}.", direction.verb());
        if direction == Direction::Redo {
            let mut turns = self.undone.iter().rev().copied();
            return turns.find(|&turn| can_reverse(turn)).ok_or_else(nothing);
        }
        let awaits_undo = |entry: &&Entry| match entry.status {
            EntryStatus::Failed(_) | EntryStatus::Undone | EntryStatus::Kept => false,
            EntryStatus::PartlyUndone => entry.allows(Direction::Undo),
            _ => entry.is_write,
        };
        match self.entries.iter().rev().find(awaits_undo).ok_or_else(nothing)? {
            Entry { status: EntryStatus::Writing, label, .. } => {
                Err(format!("Office has not answered the last change yet ({label})."))
            }
            Entry { turn, .. } if can_reverse(*turn) => Ok(*turn),
            Entry { label, .. } => Err(format!(
                "The last change cannot be undone ({label}). An earlier turn has its own Undo \
                 button."
            )),
        }
    }

    /// The entries that Office had not answered when the journal was saved.
    pub fn unanswered(&self) -> Vec<EntryId> {
        let is_open = |id: &EntryId| {
            let entry = self.entry(*id);
            entry.pending.is_some() || entry.status == EntryStatus::Writing
        };
        (0..self.entries.len()).map(EntryId).filter(is_open).collect()
    }

    pub fn overdue(&self) -> Vec<(EntryId, Write)> {
        let all = self.entries.iter().enumerate();
        all.filter_map(|(index, entry)| Some((EntryId(index), entry.overdue.clone()?))).collect()
    }

    /// A line for each change, for a model whose history is being shortened.
    pub fn summary(&self) -> Vec<String> {
        let made =
            self.entries.iter().filter(|entry| !matches!(entry.status, EntryStatus::Failed(_)));
        made.map(|entry| format!("{}: {}", entry.label_and_places(), entry.status.sentence()))
            .collect()
    }

    pub fn receipt(&self, turn: TurnId) -> Receipt {
        Receipt::new(self.entries_of(turn))
    }
}

#[cfg(test)]
mod tests;
