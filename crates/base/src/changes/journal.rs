//! What each turn did to the document, and so what Undo and Redo have to do.

use super::{Place, Receipt, UndoPromise};
use crate::text::list;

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

#[derive(Clone, Debug, PartialEq)]
pub enum EntryStatus {
    /// Office has not answered yet.
    Writing,
    Applied,
    /// The write failed, and some of it may be in the document.
    Partial,
    Undone,
    /// The call changed nothing, for this reason.
    Failed(String),
}

impl EntryStatus {
    pub fn sentence(&self) -> String {
        match self {
            Self::Writing => "Office has not answered yet.".to_owned(),
            Self::Applied => "done.".to_owned(),
            Self::Partial => "only part of it may be in the document.".to_owned(),
            Self::Undone => "undone.".to_owned(),
            Self::Failed(reason) => format!("not done. {reason}"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub turn: TurnId,
    pub label: String,
    /// Whether the call was one that writes. A failed read is listed too.
    pub is_write: bool,
    pub places: Vec<Place>,
    /// The remarks on its edits. Without edits: a script's writes, or where an export went.
    pub details: Vec<String>,
    pub undo: UndoPromise,
    pub status: EntryStatus,
    /// The host's edits, in the direction in which they were first made.
    pub edits: Vec<serde_json::Value>,
}

impl Entry {
    pub fn failed(turn: TurnId, label: String, is_write: bool, reason: String) -> Self {
        Self {
            turn,
            label,
            is_write,
            places: Vec::new(),
            details: Vec::new(),
            undo: UndoPromise::Exact,
            status: EntryStatus::Failed(reason),
            edits: Vec::new(),
        }
    }

    /// Such as "Edit text (Paragraph 3)". An entry without edits lists its details as its places.
    pub fn label_and_places(&self) -> String {
        let mut places: Vec<&String> = self.places.iter().map(|place| &place.label).collect();
        if self.edits.is_empty() {
            places.extend(&self.details);
        }
        format!("{} ({})", self.label, list(places, 10))
    }

    pub fn allows(&self, direction: Direction) -> bool {
        match direction {
            Direction::Undo => {
                matches!(self.status, EntryStatus::Applied | EntryStatus::Partial)
                    && self.undo != UndoPromise::Impossible
            }
            Direction::Redo => self.status == EntryStatus::Undone,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Journal {
    pub entries: Vec<Entry>,
    /// The turns that Redo would bring back, in the order in which they were undone. A new change
    /// empties the list.
    pub undone: Vec<TurnId>,
    /// The entry that is being written, undone or redone.
    pub open: Option<EntryId>,
}

impl Journal {
    pub fn record(&mut self, entry: Entry) -> EntryId {
        self.entries.push(entry);
        EntryId(self.entries.len() - 1)
    }

    pub fn entry(&self, EntryId(index): EntryId) -> &Entry {
        &self.entries[index]
    }

    /// Marks the entry as being written, until [`Journal::settle`]. The journal is to be saved
    /// before the first write, so that a pane that closes meanwhile leaves a trace.
    pub fn open(&mut self, id: EntryId) {
        self.open = Some(id);
    }

    /// Replaces an entry with what is now known of it.
    pub fn settle(&mut self, id: EntryId, entry: Entry) {
        self.open.take_if(|open| *open == id);
        let EntryId(index) = id;
        let old = std::mem::replace(&mut self.entries[index], entry);
        match (&old.status, &self.entries[index].status) {
            (EntryStatus::Writing, EntryStatus::Applied | EntryStatus::Partial)
                if self.entries[index].is_write =>
            {
                self.undone.clear()
            }
            (_, EntryStatus::Undone) => self.undone.push(old.turn),
            _ => {}
        }
    }

    /// The entries of a turn in the order in which to reverse them: newest first to undo, oldest
    /// first to redo.
    pub fn to_reverse(&self, turn: TurnId, direction: Direction) -> Vec<EntryId> {
        let wanted = self
            .entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| entry.turn == turn && entry.allows(direction));
        let ids = wanted.map(|(index, _)| EntryId(index));
        if direction == Direction::Undo { ids.rev().collect() } else { ids.collect() }
    }

    /// The turn that a bare "undo" or "redo" means. Undo never reaches past a turn that cannot be
    /// undone.
    pub fn next(&self, direction: Direction) -> Result<TurnId, String> {
        let can_reverse = |turn: TurnId| !self.to_reverse(turn, direction).is_empty();
        let nothing = || format!("There is nothing to {}.", direction.verb());
        if direction == Direction::Redo {
            return self
                .undone
                .iter()
                .rev()
                .copied()
                .find(|&turn| can_reverse(turn))
                .ok_or_else(nothing);
        }
        let is_in_document = |entry: &&Entry| {
            entry.is_write && !matches!(entry.status, EntryStatus::Failed(_) | EntryStatus::Undone)
        };
        match self.entries.iter().rev().find(is_in_document).ok_or_else(nothing)? {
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

    /// Marks as partial whatever was being written when the journal was saved, as Office's answer
    /// never arrived.
    pub fn mark_open_writes_partial(&mut self) {
        let open = self.open.take();
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if entry.status == EntryStatus::Writing || open == Some(EntryId(index)) {
                entry.status = EntryStatus::Partial;
            }
        }
    }

    /// A line for each change, for a model whose history is being shortened.
    pub fn summary(&self) -> Vec<String> {
        let made =
            self.entries.iter().filter(|entry| !matches!(entry.status, EntryStatus::Failed(_)));
        made.map(|entry| format!("{}: {}", entry.label_and_places(), entry.status.sentence()))
            .collect()
    }

    pub fn receipt(&self, turn: TurnId) -> Receipt {
        Receipt::new(self.entries.iter().filter(|entry| entry.turn == turn))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(journal: &mut Journal, id: EntryId, status: EntryStatus) {
        journal.settle(id, Entry { status, ..journal.entry(id).clone() });
    }

    fn write(journal: &mut Journal, turn: u32) -> EntryId {
        let entry = Entry::failed(TurnId(turn), "Edit".into(), true, String::new());
        let id = journal.record(Entry { status: EntryStatus::Writing, ..entry });
        set(journal, id, EntryStatus::Applied);
        id
    }

    #[test]
    fn undo_goes_newest_first_and_redo_retraces_it() {
        let mut journal = Journal::default();
        let ids = [write(&mut journal, 1), write(&mut journal, 1), write(&mut journal, 2)];
        assert_eq!(journal.to_reverse(TurnId(1), Direction::Undo), [ids[1], ids[0]]);
        assert_eq!(journal.next(Direction::Undo).ok(), Some(TurnId(2)));

        for &id in ids.iter().rev() {
            set(&mut journal, id, EntryStatus::Undone);
        }
        assert_eq!(
            (journal.next(Direction::Undo).ok(), journal.next(Direction::Redo).ok()),
            (None, Some(TurnId(1)))
        );
        assert_eq!(journal.to_reverse(TurnId(1), Direction::Redo), [ids[0], ids[1]]);

        for &id in &ids[..2] {
            set(&mut journal, id, EntryStatus::Applied);
        }
        assert_eq!(journal.next(Direction::Redo).ok(), Some(TurnId(2)));
        write(&mut journal, 3);
        assert_eq!(journal.next(Direction::Redo).ok(), None);
    }

    #[test]
    fn a_bare_undo_stops_at_a_script_and_an_export_leaves_redo_alone() {
        let mut journal = Journal::default();
        let edit = write(&mut journal, 1);
        let job = Entry::failed(TurnId(2), "Job".into(), true, String::new());
        let id = journal.record(Entry {
            undo: UndoPromise::Impossible,
            status: EntryStatus::Writing,
            ..job
        });
        assert!(journal.next(Direction::Undo).unwrap_err().contains("has not answered"));
        set(&mut journal, id, EntryStatus::Applied);
        assert!(journal.next(Direction::Undo).unwrap_err().contains("cannot be undone (Job)"));

        set(&mut journal, edit, EntryStatus::Undone);
        let id = journal.record(Entry {
            is_write: false,
            status: EntryStatus::Writing,
            ..journal.entry(id).clone()
        });
        set(&mut journal, id, EntryStatus::Applied);
        assert_eq!(journal.next(Direction::Redo), Ok(TurnId(1)));
    }

    #[test]
    fn only_an_undo_that_never_settled_is_doubted() {
        let mut journal = Journal::default();
        let [settled, cut] = [1, 2].map(|turn| write(&mut journal, turn));
        journal.open(settled);
        set(&mut journal, settled, EntryStatus::Undone);
        journal.mark_open_writes_partial();
        journal.open(cut);
        journal.mark_open_writes_partial();
        assert_eq!(
            [settled, cut].map(|id| journal.entry(id).status.clone()),
            [EntryStatus::Undone, EntryStatus::Partial]
        );
    }

    #[test]
    fn the_receipt_names_each_place_once() {
        let [a, b] = ["1", "2"]
            .map(|number| Place { label: format!("Paragraph {number}"), reference: number.into() });
        let mut journal = Journal::default();
        let entry = Entry::failed(TurnId(1), "Edit".into(), true, String::new());
        journal.record(Entry { places: vec![a.clone(), b.clone(), a.clone()], ..entry });
        assert_eq!(journal.receipt(TurnId(1)).lines[0].places, [a, b]);
    }

    #[test]
    fn the_receipt_says_when_a_write_was_tried_and_nothing_changed() {
        let mut journal = Journal::default();
        journal.record(Entry::failed(TurnId(1), "Read".into(), false, "No such sheet.".into()));
        assert!(!journal.receipt(TurnId(1)).nothing_changed);
        journal.record(Entry::failed(TurnId(1), "Write".into(), true, "You rejected it.".into()));
        assert!(journal.receipt(TurnId(1)).nothing_changed);
        write(&mut journal, 1);
        let receipt = journal.receipt(TurnId(1));
        assert_eq!(
            (receipt.lines.len(), receipt.nothing_changed, receipt.can_undo),
            (3, false, true)
        );
    }
}
