//! Format 1 reads, and is written back as it was.

use std::collections::BTreeSet;
use std::path::Path;

use deskhand_base::changes::Edit as _;
use serde_json::{Value, json};

use super::{Packed, SplitPackage};
use crate::edit::{BlockSource, Edit, EditKind};

fn edit_with(act: Value) -> Value {
    json!({
        "act": act, "flow": "Body", "address": null,
        "place": { "label": "Paragraph 1", "reference": "1" },
        "course": "Made", "is_tracked": false, "can_withdraw": false,
        "known": [], "problems": [], "notes": [],
    })
}

#[track_caller]
fn assert_survives(stored: &Value) {
    let edit: Edit = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!(json!(edit), *stored);
    assert_eq!(edit.inverse().inverse().kind, edit.kind);
}

/// The edits in the journal of each chat that the release of format 1 stored.
fn recorded_edits() -> Vec<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/format-1/word");
    let mut edits = Vec::new();
    for name in ["chat", "journal", "tracked"] {
        let store = std::fs::read_to_string(folder.join(format!("{name}.store.json"))).unwrap();
        let store: Value = serde_json::from_str(&store).unwrap();
        for id in store["listings"].as_object().unwrap().keys() {
            let chat: Value = serde_json::from_str(store["chats"][id].as_str().unwrap()).unwrap();
            for entry in chat["value"]["journal"]["entries"].as_array().unwrap() {
                edits.extend(entry["edits"].as_array().unwrap().iter().cloned());
            }
        }
    }
    edits
}

/// The name of a stored enum's variant.
fn variant(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| value.as_object().unwrap().keys().next().unwrap())
}

#[test]
fn every_recorded_edit_survives() {
    let edits = recorded_edits();
    let mut kinds = BTreeSet::new();
    for stored in &edits {
        assert_survives(stored);
        let act = &stored["act"];
        kinds.insert(variant(act.get("Swap").map_or(act, |swap| &swap["key"])));
    }
    let all = "Blocks Columns Control Dress Fields Inlays Page Revisions Style Table Thread \
               Tracking Words";
    assert_eq!(kinds, all.split(' ').collect());
}

#[test]
fn every_recorded_package_opens() {
    let mut excerpts = Vec::new();
    let mut blocks = Vec::new();
    for stored in recorded_edits() {
        match serde_json::from_value::<Edit>(stored).unwrap().kind {
            EditKind::Text(edit) => {
                excerpts.extend(edit.originals.iter().map(|original| original.xml.open().unwrap()));
            }
            EditKind::Blocks(edit) => {
                for side in [edit.sides.before, edit.sides.after] {
                    if let BlockSource::Xml(package) | BlockSource::TableOfContents(package) =
                        side.source
                    {
                        blocks.push(package.open().unwrap().joined(""));
                    }
                }
            }
            _ => {}
        }
    }
    assert!(!excerpts.is_empty() && !blocks.is_empty());
    for xml in excerpts.iter().chain(&blocks) {
        assert!(!crate::model::parse::document(xml).unwrap().body.is_empty());
    }
}

#[test]
fn every_name_of_a_setting_survives() {
    let all = json!({
        "#": "", "alignment": "justify", "based on": "Normal", "bold": "on",
        "character style": "Strong", "color": "#1F4E79", "first line indent": "-0",
        "font": "off", "hidden": "off", "highlight": "white", "italic": "off",
        "left indent": "35.45", "line spacing": "12.95", "right indent": "-4",
        "script": "subscript", "size": "10.5", "space after": "8", "space before": "0",
        "strike": "on", "underline": "on", "w:color": "themeColor=accent1;", "w:numPr": "",
    });
    let few = json!({ "#": "", "alignment": "right", "highlight": "off", "script": "off" });
    for sides in [json!([{}, all]), json!([few, { "#": "" }])] {
        let style = json!({ "Swap": { "key": { "Style": "Mine" }, "sides": sides } });
        assert_survives(&edit_with(style));
    }
}

#[test]
fn replies_keep_their_order_beyond_the_ninth() {
    let mut thread = json!({ "comment": "Why?", "status": "resolved" });
    for number in 1..=11 {
        thread[format!("reply {number:>3}")] = json!(format!("Answer {number}"));
    }
    let anchor = json!({
        "paragraph": "a b", "text": "Why?", "quote": "b", "nth": 0, "has_twins": false,
    });
    let comment = json!({ "Swap": { "key": { "Thread": anchor }, "sides": [thread, {}] } });
    assert_survives(&edit_with(comment));
}

#[test]
fn a_value_that_no_release_wrote_is_refused() {
    let sides = json!([{}, { "#": "", "size": "large" }]);
    let stored = edit_with(json!({ "Swap": { "key": { "Style": "Mine" }, "sides": sides } }));
    let error = serde_json::from_value::<Edit>(stored).unwrap_err();
    assert_eq!(error.to_string(), "“large” is no value for “size”");
}

#[test]
fn a_split_package_is_packed_as_two_strings() {
    let package = SplitPackage { head: "<a>".into(), tail: "</a>".into() };
    let strings = ["<a>".to_owned(), "</a>".to_owned()];
    assert_eq!(json!(Packed::new(&package)), json!(Packed::new(&strings)));
}
