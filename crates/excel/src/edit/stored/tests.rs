//! The edits that format 1 recorded must be read whole, and written back as they were.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use deskhand_base::changes::{BeforeAfter, Edit};
use serde_json::{Value, json};

use crate::edit::objects::{ObjectEdit, WorkbookObject, with_state_type};
use crate::edit::{CellLayer, ChangeKind, Patch, PatchBuilder, SheetChange, WorkbookEdit};

fn recorded_edits() -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/format-1/excel");
    let mut edits = Vec::new();
    for name in ["chat.store.json", "journal.store.json"] {
        let store: Value = fs::read_to_string(folder.join(name)).unwrap().parse().unwrap();
        for id in store["listings"].as_object().unwrap().keys() {
            let chat: Value = store["chats"][id].as_str().unwrap().parse().unwrap();
            for entry in chat["value"]["journal"]["entries"].as_array().unwrap() {
                edits.extend(entry["edits"].as_array().unwrap().iter().cloned());
            }
        }
    }
    edits
}

fn recorded_changes() -> Vec<SheetChange> {
    let edits = recorded_edits().into_iter().map(serde_json::from_value::<WorkbookEdit>);
    edits.flat_map(|edit| edit.unwrap().changes).collect()
}

#[test]
fn every_recorded_edit_is_written_back_as_it_was() {
    let mut commands = 0;
    let mut shifts = 0;
    for recorded in recorded_edits() {
        let edit: WorkbookEdit = serde_json::from_value(recorded.clone()).unwrap();
        assert_eq!(json!(edit).to_string(), recorded.to_string());
        assert!(!edit.is_empty());
        commands += usize::from(edit.command.is_some());
        shifts += usize::from(edit.shift.is_some());
    }
    assert!(commands > 0 && shifts > 0, "{commands} commands, {shifts} shifts");
}

/// Unpacks every cell and packs it again.
fn repacked<L: CellLayer>(patch: &Patch<L>) -> Patch<L> {
    let forwards = Patch { is_reversed: false, ..patch.clone() };
    let mut builder = PatchBuilder::new(patch.layer.clone());
    for piece in &forwards.pieces {
        for delta in forwards.open(piece).unwrap() {
            builder.push(delta.at, delta.before, delta.after);
        }
    }
    Patch { is_reversed: patch.is_reversed, ..builder.finish() }
}

/// Reads both states as their working type, and writes them again.
fn retyped<T: WorkbookObject>(edit: &ObjectEdit) -> ObjectEdit {
    let BeforeAfter { before, after } = edit.states::<T>().unwrap();
    ObjectEdit { fields: edit.fields.clone(), ..ObjectEdit::new(before.as_ref(), after.as_ref()) }
}

#[test]
fn recorded_cells_and_objects_give_the_same_bytes_when_they_are_built_again() {
    let stored = |kind: ChangeKind| {
        let mut edit = WorkbookEdit::default();
        edit.add(kind);
        json!(edit).to_string()
    };
    let mut kinds = BTreeSet::new();
    for SheetChange { kind, .. } in recorded_changes() {
        let (name, rebuilt) = match &kind {
            ChangeKind::Contents(patch) => ("contents".to_owned(), repacked(patch).into()),
            ChangeKind::Formats(patch) => ("formats".to_owned(), repacked(patch).into()),
            ChangeKind::Sizes(patch) => ("sizes".to_owned(), repacked(patch).into()),
            ChangeKind::Object(edit) => {
                let rebuilt = with_state_type!(edit.kind, State => retyped::<State>(edit));
                (format!("{:?}", edit.kind), rebuilt.into())
            }
        };
        assert_eq!(stored(rebuilt), stored(kind), "{name}");
        kinds.insert(name);
    }
    // These are the three layers of cells, and the 13 kinds of objects.
    assert_eq!(kinds.len(), 16, "{kinds:?}");
}
