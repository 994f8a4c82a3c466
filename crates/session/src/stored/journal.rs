//! A chat's journal. Its edits are the host's own stored types, which are only JSON here.

use deskhand_base::changes::{self, EntryId, TurnId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{convert_all, stored_struct};

#[derive(Serialize, Deserialize)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    undone: Vec<u32>,
    #[serde(default)]
    open: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    turn: u32,
    label: String,
    is_write: bool,
    places: Vec<Place>,
    details: Vec<String>,
    undo: UndoPromise,
    standing: Standing,
    edits: Vec<Value>,
}

#[derive(Serialize, Deserialize)]
enum Standing {
    Writing,
    Applied,
    Partial,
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
}

impl From<changes::Journal> for Journal {
    fn from(journal: changes::Journal) -> Self {
        Self {
            entries: convert_all(journal.entries),
            undone: journal.undone.into_iter().map(|TurnId(turn)| turn).collect(),
            open: journal.open.map(|EntryId(index)| index),
        }
    }
}

impl From<Journal> for changes::Journal {
    fn from(journal: Journal) -> Self {
        Self {
            entries: convert_all(journal.entries),
            undone: journal.undone.into_iter().map(TurnId).collect(),
            open: journal.open.map(EntryId),
        }
    }
}

impl From<changes::Entry> for Entry {
    fn from(entry: changes::Entry) -> Self {
        Self {
            label: entry.label,
            is_write: entry.is_write,
            details: entry.details,
            edits: entry.edits,
            undo: entry.undo.into(),
            places: convert_all(entry.places),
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
            edits: entry.edits,
            undo: entry.undo.into(),
            places: convert_all(entry.places),
            turn: TurnId(entry.turn),
            status: entry.standing.into(),
        }
    }
}

impl From<changes::EntryStatus> for Standing {
    fn from(status: changes::EntryStatus) -> Self {
        match status {
            changes::EntryStatus::Writing => Self::Writing,
            changes::EntryStatus::Applied => Self::Applied,
            changes::EntryStatus::Partial => Self::Partial,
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
            Standing::Partial => Self::Partial,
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
