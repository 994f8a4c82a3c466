//! What the first release stored is read whole: written again, it gives the same JSON.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::*;

fn parsed(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

/// The name and the text of each record on one shelf of a fixture.
fn shelf(fixture: &str, shelf: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/format-1");
    let store = parsed(&fs::read_to_string(folder.join(format!("{fixture}.store.json"))).unwrap());
    let records = store[shelf].as_object().unwrap().iter();
    records.filter_map(|(name, text)| Some((name.clone(), text.as_str()?.to_owned()))).collect()
}

#[test]
fn a_value_carries_its_format_and_a_later_one_is_not_misread() {
    assert_eq!(write_format_1([7]), r#"{"format":"1","value":[7]}"#);
    assert_eq!(read_format_1::<Vec<u8>>(&write_format_1([7])), Ok(vec![7]));
    let later = read_format_1::<Vec<u8>>(r#"{"format":"2","value":[7]}"#);
    assert!(later.unwrap_err().message.contains("a later version"));
}

#[test]
fn settings_and_listings_are_written_as_they_were_read() {
    for fixture in ["word/chat", "excel/chat", "powerpoint/chat"] {
        let [(_, settings)] = &shelf(fixture, "settings")[..] else { panic!("{fixture}") };
        assert_eq!(parsed(&write_settings(read_settings(settings).unwrap())), parsed(settings));
        let [(_, listing)] = &shelf(fixture, "listings")[..] else { panic!("{fixture}") };
        assert_eq!(parsed(&write_listing(read_listing(listing).unwrap())), parsed(listing));
    }
}

#[test]
fn an_attachment_of_format_1_loses_nothing_in_format_2() {
    let no_layout = json!({"top": null, "hidden_rows": [], "date_conversions": null, "other_conversions": null});
    for fixture in ["word/chat", "excel/chat", "powerpoint/chat"] {
        let mut files = shelf(fixture, "chats");
        files.retain(|(name, _)| name.contains("/file/"));
        assert!(files.len() >= 3, "{fixture}");
        for (name, file) in files {
            let mut expected = parsed(&file);
            expected["format"] = json!("2");
            for part in expected["value"]["contents"]["parts"].as_array_mut().unwrap() {
                if let Some(table) = part["body"].get_mut("Table") {
                    table["layout"] = no_layout.clone();
                }
            }
            let new = write_attachment(&read_attachment(&file).unwrap());
            assert_eq!(parsed(&new), expected, "{name}");
            assert_eq!(write_attachment(&read_attachment(&new).unwrap()), new, "{name}");
        }
    }
}

/// A migrated journal, with each entry's one write spelt as format 1 does.
fn in_format_1(journal: &Value) -> Value {
    let old_entry = |entry: &Value| {
        let writes = entry["writes"].as_array().unwrap();
        assert!(writes.len() <= 1);
        assert!(writes.iter().all(|write| write["is_inverted"] == (entry["standing"] == "Undone")));
        let of_write = |field| writes.first().map_or(json!([]), |write| write[field].clone());
        let mut old = json!({"edits": of_write("edits"), "places": of_write("places")});
        for field in ["turn", "label", "is_write", "details", "undo", "standing"] {
            old[field] = entry[field].clone();
        }
        old
    };
    let entries = Value::from_iter(journal["entries"].as_array().unwrap().iter().map(old_entry));
    json!({"entries": entries, "undone": journal["undone"], "open": null})
}

#[test]
fn a_chat_of_format_1_loses_nothing_in_format_2() {
    for host in ["word", "excel", "powerpoint"] {
        for kind in ["chat", "journal"] {
            let fixture = format!("{host}/{kind}");
            let chats = shelf(&fixture, "chats");
            let (_, old) = chats.iter().find(|(name, _)| !name.contains('/')).unwrap();
            let new = write_chat(read_chat(old).unwrap());
            assert_eq!(write_chat(read_chat(&new).unwrap()), new, "{fixture}");

            let mut expected = parsed(old);
            let mut hops = Vec::new();
            for entry in expected["value"]["journal"]["entries"].as_array_mut().unwrap() {
                for edit in entry["edits"].as_array_mut().unwrap() {
                    if let Some(own) = edit.as_object_mut().unwrap().shift_remove("hops") {
                        hops.extend(own.as_array().unwrap().clone());
                    }
                }
            }
            assert!(fixture != "powerpoint/journal" || !hops.is_empty());
            // A write that the pane's closing cut off opens as one that may be there in part.
            let journal = &mut expected["value"]["journal"];
            if let Some(open) = journal["open"].take().as_u64() {
                journal["entries"][open as usize]["standing"] = json!("Partial");
            }
            expected["format"] = json!("2");
            expected["value"]["host_state"] =
                if hops.is_empty() { Value::Null } else { json!(hops) };
            let mut migrated = parsed(&new);
            migrated["value"]["journal"] = in_format_1(&migrated["value"]["journal"]);
            assert!(migrated == expected, "{fixture}");
        }
    }
}
