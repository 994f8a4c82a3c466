use serde_json::json;

use super::Direction::{Redo, Undo};
use super::*;
use crate::changes::path::Extent;
use crate::changes::{Place, UndoPromise};

/// Each letter is an edit, and the name of its place.
fn set(letters: &str) -> JsonSet {
    let place = |letter: char| Place { label: letter.into(), reference: letter.into() };
    JsonSet {
        edits: letters.chars().map(|letter| json!(letter)).collect(),
        places: letters.chars().map(place).collect(),
        ..JsonSet::default()
    }
}

fn letters(set: &JsonSet) -> String {
    set.places.iter().map(|place| place.label.as_str()).collect()
}

fn start(journal: &mut Journal, turn: u32, planned: &str) -> EntryId {
    let pending = Some(Write::first(set(planned), journal.next_time()));
    let entry = Entry::new(TurnId(turn), "Edit".into(), true, EntryStatus::Writing);
    journal.record(Entry { pending, ..entry })
}

fn confirm(journal: &mut Journal, id: EntryId, landed: &str, unwritten: &str) {
    journal.update(id, |entry| entry.confirm(set(landed), set(unwritten)));
}

fn write(journal: &mut Journal, turn: u32, edits: &str) -> EntryId {
    let id = start(journal, turn, edits);
    confirm(journal, id, edits, "");
    id
}

/// Begins to take back the newest write of the entry.
fn start_reversal(journal: &mut Journal, id: EntryId, direction: Direction) -> String {
    let source = journal.entry(id).to_reverse(direction).last().unwrap().clone();
    let planned: String = letters(&source.set).chars().rev().collect();
    let write = source.reversed_by(set(&planned), journal.next_time());
    journal.update(id, |entry| entry.pending = Some(write));
    planned
}

fn reverse(journal: &mut Journal, id: EntryId, direction: Direction) {
    let planned = start_reversal(journal, id, direction);
    confirm(journal, id, &planned, "");
}

fn status(journal: &Journal, id: EntryId) -> EntryStatus {
    journal.entry(id).shown_status()
}

#[test]
fn undo_goes_newest_first_and_redo_retraces_it() {
    let journal = &mut Journal::default();
    let ids = [write(journal, 1, "a"), write(journal, 1, "b"), write(journal, 2, "c")];
    let order = |journal: &Journal, direction| {
        Vec::from_iter(journal.to_reverse(TurnId(1), direction).iter().map(|(id, _)| *id))
    };
    assert_eq!(order(journal, Undo), [ids[1], ids[0]]);
    assert_eq!(journal.next(Undo), Ok(TurnId(2)));

    for &id in ids.iter().rev() {
        reverse(journal, id, Undo);
    }
    assert_eq!((journal.next(Undo).ok(), journal.next(Redo).ok()), (None, Some(TurnId(1))));
    assert_eq!(order(journal, Redo), [ids[0], ids[1]]);

    for &id in &ids[..2] {
        reverse(journal, id, Redo);
    }
    assert_eq!(journal.next(Redo), Ok(TurnId(2)));
    write(journal, 3, "d");
    assert_eq!(journal.next(Redo).ok(), None);
}

#[test]
fn a_bare_undo_stops_at_what_cannot_be_undone_and_an_export_leaves_redo_alone() {
    let journal = &mut Journal::default();
    let edit = write(journal, 1, "a");
    let job = Entry::new(TurnId(2), "Job".into(), true, EntryStatus::Writing);
    let job = Entry { undo: UndoPromise::Impossible, ..job };
    let id = journal.record(job.clone());
    assert!(journal.next(Undo).unwrap_err().contains("has not answered"));
    journal.update(id, |entry| entry.status = EntryStatus::Applied);
    assert!(journal.next(Undo).unwrap_err().contains("cannot be undone (Job)"));

    reverse(journal, edit, Undo);
    let id = journal.record(Entry { is_write: false, ..job });
    journal.update(id, |entry| entry.status = EntryStatus::Applied);
    assert_eq!(journal.next(Redo), Ok(TurnId(1)));
}

#[test]
fn only_later_writes_that_are_still_in_effect_move_a_place() {
    let journal = &mut Journal::default();
    let [a, b, c, d] = ["a", "b", "c", "d"].map(|edit| write(journal, 1, edit));
    let later = |journal: &Journal| -> String {
        let later = journal.later_than(&journal.entry(b).writes[0], &[]);
        later.iter().map(|later| letters(&later.set)).collect()
    };
    assert_eq!(later(journal), "cd");
    reverse(journal, c, Undo);
    reverse(journal, a, Undo);
    assert_eq!(later(journal), "da");
    reverse(journal, a, Redo);
    reverse(journal, d, Undo);
    reverse(journal, c, Redo);
    assert_eq!(later(journal), "c");
}

#[test]
fn a_write_that_was_cut_short_never_becomes_done() {
    let journal = &mut Journal::default();
    let id = start(journal, 1, "abc");
    confirm(journal, id, "a", "bc");
    assert_eq!(status(journal, id), EntryStatus::Partial);
    reverse(journal, id, Undo);
    assert_eq!((status(journal, id), journal.entry(id).caveats()), (EntryStatus::Undone, vec![]));
    reverse(journal, id, Redo);
    assert_eq!(status(journal, id), EntryStatus::Partial);
    assert_eq!(journal.entry(id).caveats(), ["Not written, or not all of it: b, c."]);
}

#[test]
fn an_undo_that_was_cut_short_can_go_on_or_back() {
    for (direction, expected) in [(Undo, EntryStatus::Undone), (Redo, EntryStatus::Applied)] {
        let journal = &mut Journal::default();
        let id = write(journal, 1, "abc");
        start_reversal(journal, id, Undo);
        assert_eq!(status(journal, id), EntryStatus::Reversing(Undo));
        confirm(journal, id, "c", "ba");
        assert_eq!(status(journal, id), EntryStatus::PartlyUndone);
        assert_eq!(journal.entry(id).label_and_places(), "Edit (a, b)");
        reverse(journal, id, direction);
        assert_eq!(status(journal, id), expected);
    }
}

#[test]
fn a_write_during_which_the_pane_closed_is_settled_by_what_is_found() {
    let not_written = EntryStatus::Failed("The pane was closed before it was written.".into());
    for (extent, of_first, of_undo) in [
        (Extent::Nothing, not_written, EntryStatus::Applied),
        (Extent::Part, EntryStatus::Partial, EntryStatus::PartlyUndone),
        (Extent::All, EntryStatus::Applied, EntryStatus::Undone),
    ] {
        let journal = &mut Journal::default();
        write(journal, 1, "a");
        let undo = write(journal, 2, "b");
        start_reversal(journal, undo, Undo);
        let first = start(journal, 3, "c");
        assert_eq!(journal.unanswered(), [undo, first]);
        for (id, expected) in [(first, of_first), (undo, of_undo)] {
            journal.update(id, |entry| entry.recover(extent));
            assert_eq!(status(journal, id), expected);
        }
    }
}

#[test]
fn a_write_that_lands_late_and_piece_by_piece_is_journalled_once() {
    let journal = &mut Journal::default();
    let id = start(journal, 1, "ab");
    for (direction, expected) in [(Undo, EntryStatus::Applied), (Redo, EntryStatus::Undone)] {
        for extent in [Extent::Nothing, Extent::Part] {
            journal.update(id, |entry| entry.recover(extent));
            assert_eq!(journal.overdue().len(), 1);
        }
        journal.update(id, |entry| entry.recover(Extent::All));
        assert_eq!((status(journal, id), journal.entry(id).caveats()), (expected, vec![]));
        assert_eq!((journal.entry(id).writes.len(), journal.next(direction)), (1, Ok(TurnId(1))));
        start_reversal(journal, id, direction);
    }
}

#[test]
fn the_receipt_names_each_place_once() {
    let journal = &mut Journal::default();
    write(journal, 1, "aba");
    assert_eq!(journal.receipt(TurnId(1)).lines[0].places, *set("ab").places);
}

#[test]
fn the_receipt_says_when_a_write_was_tried_and_nothing_changed() {
    let journal = &mut Journal::default();
    journal.record(Entry::failed(TurnId(1), "Read".into(), false, "No such sheet.".into()));
    assert!(!journal.receipt(TurnId(1)).nothing_changed);
    journal.record(Entry::failed(TurnId(1), "Write".into(), true, "You rejected it.".into()));
    assert!(journal.receipt(TurnId(1)).nothing_changed);
    write(journal, 1, "a");
    let receipt = journal.receipt(TurnId(1));
    assert_eq!((receipt.lines.len(), receipt.nothing_changed, receipt.can_undo), (3, false, true));
}
