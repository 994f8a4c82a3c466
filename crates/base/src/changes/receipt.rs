//! The receipt under a turn. It is computed from the journal, whatever the model says.

use std::collections::HashSet;

use super::{Direction, Entry, EntryId, EntryStatus, Place, UndoPromise};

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
    pub entry: EntryId,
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

    pub(super) fn new<'a>(entries: impl Iterator<Item = (EntryId, &'a Entry)>) -> Self {
        let (ids, entries): (Vec<EntryId>, Vec<&Entry>) = entries.unzip();
        let line = |(id, entry): (EntryId, &&Entry)| ReceiptLine {
            entry: id,
            label: entry.label.clone(),
            places: distinct(&entry.places()),
            details: [entry.details.clone(), entry.caveats()].concat(),
            status: entry.shown_status(),
            undo: match entry.status {
                EntryStatus::Failed(_) => UndoPromise::Exact,
                _ => entry.undo.clone(),
            },
        };
        let writes: Vec<_> = entries.iter().filter(|entry| entry.is_write).collect();
        let all_failed = writes.iter().all(|entry| matches!(entry.status, EntryStatus::Failed(_)));
        Self {
            lines: ids.into_iter().zip(&entries).map(line).collect(),
            nothing_changed: !writes.is_empty() && all_failed,
            can_undo: entries.iter().any(|entry| entry.allows(Direction::Undo)),
            can_redo: entries.iter().any(|entry| entry.allows(Direction::Redo)),
        }
    }
}
