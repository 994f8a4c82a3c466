//! A script's write in plain words, for a person who does not know Office.js.

use super::{Access, Step};

/// The thing that a class is about, by how its name starts. The first match counts.
const NOUNS: [(&str, &str); 12] = [
    ("Chart", "chart"),
    ("Conditional", "conditional format"),
    ("DataValidation", "validation rule"),
    ("NamedItem", "defined name"),
    ("Pivot", "pivot table"),
    ("AutoFilter", "filter"),
    ("WorksheetProtection", "sheet's protection"),
    ("WorksheetFreezePanes", "sheet's frozen panes"),
    ("Worksheet", "sheet"),
    ("Range", "range"),
    ("Body", "text"),
    ("SlideMaster", "slide master"),
];

/// `insertContentControl` is "insert content control".
fn split_words(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars() {
        if character.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(character.to_lowercase());
    }
    words
}

fn with_article(noun: &str) -> String {
    if noun.ends_with('s') && !noun.contains('\'') {
        return noun.to_owned();
    }
    let article = if noun.starts_with(['a', 'e', 'i', 'o']) { "an" } else { "a" };
    format!("{article} {noun}")
}

fn subject(step: &Step) -> String {
    // A font or a shape means little without the style or the master that it belongs to.
    let is_shared = ["Style", "SlideMaster", "SlideLayout"].contains(&step.owner_class.as_str());
    let class = if is_shared { &step.owner_class } else { &step.class };
    let class = class.trim_end_matches("Collection");
    if class.ends_with("ConditionalFormat") {
        return with_article("conditional format");
    }
    match NOUNS.iter().find(|(start, _)| class.starts_with(start)) {
        Some((_, noun)) => with_article(noun),
        None => with_article(&split_words(class)),
    }
}

/// Such as "adding a chart" or "changing a table (show totals)".
pub(super) fn in_words(step: &Step) -> String {
    let subject = subject(step);
    let member = split_words(step.name.trim_end_matches("FromBase64"));
    let is_own = step.owner_class != "SlideMaster" && step.owner_class != "SlideLayout";
    match member.split_once(' ') {
        _ if step.kind == Access::Set || !is_own => format!("changing {subject} ({member})"),
        Some(("add" | "insert", thing)) if !step.class.ends_with("Collection") => {
            format!("adding {}", with_article(thing))
        }
        _ if member.starts_with("add") => format!("adding {subject}"),
        None if member == "delete" => format!("deleting {subject}"),
        None if member == "copy" => format!("copying {subject}"),
        None if member == "insert" => format!("inserting {subject}"),
        _ => format!("changing {subject} ({member})"),
    }
}

/// Whether the step only sets up a kind of thing whose addition is `named` already.
pub(super) fn is_detail_of_addition(step: &Step, named: &[String]) -> bool {
    step.kind == Access::Set && named.contains(&format!("adding {}", subject(step)))
}

#[test]
fn a_write_is_named_without_the_words_of_the_api() {
    use Access::{Call, Set};
    for (kind, member, expected) in [
        (Call, "ChartCollection.add", "adding a chart"),
        (Call, "ShapeCollection.addImage", "adding a shape"),
        (Call, "Range.insertContentControl", "adding a content control"),
        (Call, "TableColumn.delete", "deleting a table column"),
        (Call, "Range.moveTo", "changing a range (move to)"),
        (Set, "Table.showTotals", "changing a table (show totals)"),
        (Set, "CellValueConditionalFormat.rule", "changing a conditional format (rule)"),
    ] {
        assert_eq!(in_words(&Step::example(kind, member, serde_json::Value::Null)), expected);
    }
}
