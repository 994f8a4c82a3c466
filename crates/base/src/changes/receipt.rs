//! The receipt under a turn. It is computed from the journal, whatever the model says.

use std::collections::HashSet;

use super::{Direction, Entry, EntryStatus, Place, UndoPromise};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Receipt {
    pub lines: Vec<ReceiptLine>,
    /// Whether a write was tried and none took place.
    pub nothing_changed: bool,
    pub can_undo: bool,
    pub can_redo: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ReceiptLine {
    pub label: String,
    pub places: Vec<Place>,
    pub details: Vec<String>,
    pub status: EntryStatus,
    pub undo: UndoPromise,
}

/// The places without repeats, as several edits of a call can be at one place.
fn distinct(places: &[Place]) -> Vec<Place> {
    let mut seen = HashSet::new();
    places.iter().filter(|place| seen.insert((&place.label, &place.reference))).cloned().collect()
}

impl Receipt {
    /// What the receipt opens with when `nothing_changed` holds.
    pub const NOTHING_CHANGED: &str = "Nothing was changed.";

    pub(super) fn new<'a>(entries: impl Iterator<Item = &'a Entry>) -> Self {
        let entries: Vec<&Entry> = entries.collect();
        let line = |Entry { label, places, details, status, undo, .. }: &&Entry| ReceiptLine {
            label: label.clone(),
            places: distinct(places),
            details: details.clone(),
            status: status.clone(),
            undo: undo.clone(),
        };
        let writes: Vec<_> = entries.iter().filter(|entry| entry.is_write).collect();
        let all_failed = writes.iter().all(|entry| matches!(entry.status, EntryStatus::Failed(_)));
        Self {
            lines: entries.iter().map(line).collect(),
            nothing_changed: !writes.is_empty() && all_failed,
            can_undo: entries.iter().any(|entry| entry.allows(Direction::Undo)),
            can_redo: entries.iter().any(|entry| entry.allows(Direction::Redo)),
        }
    }
}
