//! A chat's journal. Its edits are the host's own stored types, which are only JSON here.

use std::mem::take;
use std::rc::Rc;

use deskhand_base::changes::{self, JsonSet, Seen, TurnId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{convert_all, stored_struct};

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    undone: Vec<u32>,
    #[serde(default)]
    time: u32,
    #[serde(default)]
    bookmarks: Vec<Bookmark>,
    /// In format 1, the entry that was being written, undone or redone.
    #[serde(default, skip_serializing)]
    open: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Bookmark {
    turn: u32,
    surroundings: Value,
    seen_at: u32,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    turn: u32,
    label: String,
    is_write: bool,
    details: Vec<String>,
    undo: UndoPromise,
    standing: Standing,
    #[serde(default)]
    writes: Vec<Write>,
    #[serde(default)]
    pending: Option<Write>,
    #[serde(default)]
    overdue: Option<Write>,
    #[serde(default)]
    notes: Vec<String>,
    #[serde(default)]
    left_out: Vec<String>,
    #[serde(default)]
    left_in: Vec<String>,
    /// In format 1, the edits in the direction in which they were first made.
    #[serde(default, skip_serializing)]
    edits: Vec<Value>,
    /// In format 1, the places of the edits.
    #[serde(default, skip_serializing)]
    places: Vec<Place>,
}

#[derive(Serialize, Deserialize)]
struct Write {
    edits: Vec<Value>,
    surroundings: Option<Value>,
    places: Vec<Place>,
    is_seen_after: bool,
    is_inverted: bool,
    times: Vec<u32>,
    seen_at: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    left: Vec<String>,
}

#[derive(Serialize, Deserialize)]
enum Standing {
    Writing,
    Applied,
    /// What is in the document is not known.
    Partial,
    ReadBackInPart,
    Kept,
    PartlyUndone,
    Undone,
    Failed(String),
}

#[derive(Serialize, Deserialize)]
enum UndoPromise {
    Exact,
    Approximate(Vec<String>),
    Impossible,
}

stored_struct!(Place for changes::Place {
    label: String = "label",
    reference: String = "reference",
});

impl Journal {
    /// Takes the host's state out of a journal in format 1. There, only PowerPoint has one: edits
    /// carry lists of the slides' changes of id under the key "hops", and the state is all of them.
    pub fn take_format_1_host_state(&mut self) -> Option<Value> {
        let mut changes = Vec::new();
        for edit in self.entries.iter_mut().flat_map(|entry| &mut entry.edits) {
            if let Some(Value::Array(hops)) =
                edit.as_object_mut().and_then(|edit| edit.shift_remove("hops"))
            {
                changes.extend(hops);
            }
        }
        if changes.is_empty() { None } else { Some(Value::Array(changes)) }
    }

    /// Format 1 does not say when a turn was undone, so that counts as straight after it was made.
    fn turn_format_1_edits_into_writes(&mut self) {
        if let Some(open) = self.open.and_then(|index| self.entries.get_mut(index)) {
            open.standing = Standing::Partial;
        }
        for turn in self.entries.chunk_by_mut(|one, next| one.turn == next.turn) {
            if turn.iter().all(|entry| entry.edits.is_empty()) {
                continue;
            }
            let start = self.time;
            self.time += 2 * turn.len() as u32;
            for (nth, entry) in (0..).zip(turn) {
                entry.turn_edits_into_write(start + 1 + nth, self.time - nth);
            }
        }
    }
}

impl Entry {
    fn turn_edits_into_write(&mut self, made_at: u32, undone_at: u32) {
        if self.edits.is_empty() {
            return;
        }
        let is_undone = matches!(self.standing, Standing::Undone);
        self.writes.push(Write {
            edits: take(&mut self.edits),
            surroundings: None,
            places: take(&mut self.places),
            is_seen_after: matches!(self.standing, Standing::Applied),
            is_inverted: is_undone,
            times: if is_undone { vec![made_at, undone_at] } else { vec![made_at] },
            seen_at: if is_undone { undone_at } else { made_at },
            left: Vec::new(),
        });
    }
}

impl From<changes::Journal> for Journal {
    fn from(journal: changes::Journal) -> Self {
        Self {
            entries: convert_all(journal.entries),
            undone: journal.undone.into_iter().map(|TurnId(turn)| turn).collect(),
            time: journal.time,
            bookmarks: convert_all(journal.bookmarks),
            open: None,
        }
    }
}

impl From<Journal> for changes::Journal {
    fn from(mut journal: Journal) -> Self {
        journal.turn_format_1_edits_into_writes();
        Self {
            entries: convert_all(journal.entries),
            undone: journal.undone.into_iter().map(TurnId).collect(),
            time: journal.time,
            bookmarks: convert_all(journal.bookmarks),
        }
    }
}

impl From<changes::Bookmark> for Bookmark {
    fn from(changes::Bookmark { turn, surroundings, seen_at }: changes::Bookmark) -> Self {
        Self { turn: turn.0, surroundings: Rc::unwrap_or_clone(surroundings), seen_at }
    }
}

impl From<Bookmark> for changes::Bookmark {
    fn from(Bookmark { turn, surroundings, seen_at }: Bookmark) -> Self {
        Self { turn: TurnId(turn), surroundings: Rc::new(surroundings), seen_at }
    }
}

impl From<changes::Entry> for Entry {
    fn from(entry: changes::Entry) -> Self {
        Self {
            label: entry.label,
            is_write: entry.is_write,
            details: entry.details,
            undo: entry.undo.into(),
            writes: convert_all(entry.writes),
            pending: entry.pending.map(Into::into),
            overdue: entry.overdue.map(Into::into),
            notes: entry.notes,
            left_out: entry.left_out,
            left_in: entry.left_in,
            edits: Vec::new(),
            places: Vec::new(),
            turn: entry.turn.0,
            standing: entry.status.into(),
        }
    }
}

impl From<Entry> for changes::Entry {
    fn from(entry: Entry) -> Self {
        Self {
            label: entry.label,
            is_write: entry.is_write,
            details: entry.details,
            undo: entry.undo.into(),
            writes: convert_all(entry.writes),
            pending: entry.pending.map(Into::into),
            overdue: entry.overdue.map(Into::into),
            notes: entry.notes,
            left_out: entry.left_out,
            left_in: entry.left_in,
            turn: TurnId(entry.turn),
            status: entry.standing.into(),
        }
    }
}

impl From<changes::Write> for Write {
    fn from(changes::Write { set, times, seen_at, left }: changes::Write) -> Self {
        Self {
            edits: set.edits.to_vec(),
            surroundings: set.surroundings.map(Rc::unwrap_or_clone),
            places: convert_all(set.places.to_vec()),
            is_seen_after: set.seen == Seen::After,
            is_inverted: set.is_inverted,
            times,
            seen_at,
            left,
        }
    }
}

impl From<Write> for changes::Write {
    fn from(write: Write) -> Self {
        let set = JsonSet {
            edits: write.edits.into(),
            surroundings: write.surroundings.map(Rc::new),
            places: convert_all(write.places).into(),
            seen: if write.is_seen_after { Seen::After } else { Seen::Before },
            is_inverted: write.is_inverted,
        };
        Self { set, times: write.times, seen_at: write.seen_at, left: write.left }
    }
}

impl From<changes::EntryStatus> for Standing {
    fn from(status: changes::EntryStatus) -> Self {
        match status {
            changes::EntryStatus::Writing | changes::EntryStatus::Reversing(_) => Self::Writing,
            changes::EntryStatus::Applied => Self::Applied,
            changes::EntryStatus::Unconfirmed => Self::Partial,
            changes::EntryStatus::Partial => Self::ReadBackInPart,
            changes::EntryStatus::Kept => Self::Kept,
            changes::EntryStatus::PartlyUndone => Self::PartlyUndone,
            changes::EntryStatus::Undone => Self::Undone,
            changes::EntryStatus::Failed(reason) => Self::Failed(reason),
        }
    }
}

impl From<Standing> for changes::EntryStatus {
    fn from(status: Standing) -> Self {
        match status {
            Standing::Writing => Self::Writing,
            Standing::Applied => Self::Applied,
            Standing::Partial => Self::Unconfirmed,
            Standing::ReadBackInPart => Self::Partial,
            Standing::Kept => Self::Kept,
            Standing::PartlyUndone => Self::PartlyUndone,
            Standing::Undone => Self::Undone,
            Standing::Failed(reason) => Self::Failed(reason),
        }
    }
}

impl From<changes::UndoPromise> for UndoPromise {
    fn from(promise: changes::UndoPromise) -> Self {
        match promise {
            changes::UndoPromise::Exact => Self::Exact,
            changes::UndoPromise::Approximate(losses) => Self::Approximate(losses),
            changes::UndoPromise::Impossible => Self::Impossible,
        }
    }
}

impl From<UndoPromise> for changes::UndoPromise {
    fn from(promise: UndoPromise) -> Self {
        match promise {
            UndoPromise::Exact => Self::Exact,
            UndoPromise::Approximate(losses) => Self::Approximate(losses),
            UndoPromise::Impossible => Self::Impossible,
        }
    }
}
