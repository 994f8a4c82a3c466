//! The records that the first release stored, read and written again.

use std::collections::BTreeSet;

use deskhand_base::changes::Packed;
use deskhand_ooxml::Element;
use deskhand_tools::Host;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::PowerPoint;
use crate::edit::{Edit, stored};
use crate::model::pptx::Part;

const FIXTURES: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/fixtures/format-1/powerpoint");

fn recorded_edits() -> Vec<Value> {
    let mut edits = Vec::new();
    for name in ["chat", "journal"] {
        let text = std::fs::read_to_string(format!("{FIXTURES}/{name}.store.json")).unwrap();
        let store: Value = serde_json::from_str(&text).unwrap();
        for id in store["listings"].as_object().unwrap().keys() {
            let chat: Value = serde_json::from_str(store["chats"][id].as_str().unwrap()).unwrap();
            for entry in chat["value"]["journal"]["entries"].as_array().unwrap() {
                edits.extend(entry["edits"].as_array().unwrap().iter().cloned());
            }
        }
    }
    edits
}

#[test]
fn every_recorded_edit_is_written_back_as_it_was() {
    let mut kinds = BTreeSet::new();
    for mut recorded in recorded_edits() {
        let edit = Edit::deserialize(&recorded).unwrap();
        recorded.as_object_mut().unwrap().shift_remove("hops");
        assert_eq!(json!(edit).to_string(), recorded.to_string());
        kinds.insert(match edit {
            Edit::Text(_) => "text",
            Edit::Slide(_) => "slide",
            Edit::Order(_) => "order",
            Edit::LeftoverCopies(_) => "leftover copies",
        });
    }
    assert_eq!(Vec::from_iter(kinds), ["leftover copies", "order", "slide", "text"]);
}

#[test]
fn every_recorded_slide_is_unpacked_and_packed_without_loss() {
    let mut count = 0;
    for recorded in recorded_edits() {
        let Edit::Slide(edit) = Edit::deserialize(&recorded).unwrap() else { continue };
        for state in edit.states.before.iter().chain(&edit.states.after) {
            let part = Part::from(state.part.open().unwrap());
            assert!(part.xml.is("sld") && part.links_of_kind("slideLayout").count() == 1);
            assert_eq!(Packed::new(&stored::Part::from(part)), state.part);
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_recorded_changes_of_ids_are_kept_once_each() {
    let edits = recorded_edits();
    let recorded: Vec<&Value> =
        edits.iter().filter_map(|edit| edit["hops"].as_array()).flatten().collect();
    let mut distinct = Vec::new();
    for hop in &recorded {
        if !distinct.contains(hop) {
            distinct.push(*hop);
        }
    }
    assert!(distinct.len() < recorded.len());

    let host = PowerPoint::new(deskhand_office::wire::detached());
    assert_eq!(host.save_state(), None);
    host.restore_state(&json!(recorded));
    host.restore_state(&json!(recorded));
    assert_eq!(host.save_state(), Some(json!(distinct)));
}

#[test]
fn the_new_ids_of_shapes_are_stored_as_pairs() {
    let saved = json!([{"from": "256#1", "to": "260#2", "shapes": [["6", "5"]]}]);
    let changes = stored::restore_id_changes(&saved);
    assert_eq!(changes[0].shapes[0].to, "5");
    assert_eq!(stored::save_id_changes(&changes), Some(saved));
}
