//! What stands under a turn, whatever the model says about it.

use std::collections::HashSet;

use super::{Direction, Entry, EntryStatus, Place, UndoPromise};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Receipt {
    pub lines: Vec<ReceiptLine>,
    /// A write was tried, and none took place.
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

/// Several edits of a call can be at one place.
fn distinct(places: &[Place]) -> Vec<Place> {
    let mut seen = HashSet::new();
    places.iter().filter(|it| seen.insert((&it.label, &it.reference))).cloned().collect()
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
        Self {
            lines: entries.iter().map(line).collect(),
            nothing_changed: entries.iter().any(|entry| entry.is_write)
                && entries
                    .iter()
                    .all(|entry| !entry.is_write || matches!(entry.status, EntryStatus::Failed(_))),
            can_undo: entries.iter().any(|entry| entry.allows(Direction::Undo)),
            can_redo: entries.iter().any(|entry| entry.allows(Direction::Redo)),
        }
    }
}
