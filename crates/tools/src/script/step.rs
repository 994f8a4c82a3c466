//! One thing that a script asks of Office, and whether it could carry data out.

use deskhand_base::text::{clip, list};
use serde::Deserialize;
use serde_json::Value;

/// Words that mark a class, a member or an option as able to carry data out: links, fields,
/// mentions (which send mail), and content in a form that can hide any of those.
const CARRIER_WORDS: [&str; 12] = [
    "hyperlink",
    "linked",
    "url",
    "ooxml",
    "html",
    "base64",
    "asjson",
    "dataconnection",
    "insertfield",
    "field.code",
    "field.update",
    "mention",
];

/// A method whose name starts with one of these does not write.
const READING_PREFIXES: [&str; 9] = [
    "get",
    "load",
    "search",
    "find",
    "expandTo",
    "intersectWith",
    "compareLocationWith",
    "export",
    "count",
];

#[derive(Deserialize)]
pub(super) struct Step {
    kind: Access,
    class: String,
    name: String,
    values: Vec<Value>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Access {
    Get,
    Set,
    Call,
}

/// Collects every string and every key of `value`, at any depth.
fn collect_strings<'a>(value: &'a Value, texts: &mut Vec<&'a str>, keys: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => {
            for item in items {
                collect_strings(item, texts, keys);
            }
        }
        Value::Object(fields) => {
            for (key, value) in fields {
                keys.push(key);
                collect_strings(value, texts, keys);
            }
        }
        _ => {}
    }
}

fn addresses(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'<>".contains(c));
    // The addresses of Office's schemas are left out, as every piece of its XML names them.
    words.filter(|word| {
        (word.contains("//") || word.starts_with("\\\\"))
            && !word.starts_with("http://schemas.openxmlformats.org/")
            && !word.starts_with("http://schemas.microsoft.com/")
    })
}

impl Step {
    pub fn member(&self) -> String {
        format!("{}.{}", self.class, self.name)
    }

    pub fn is_write(&self) -> bool {
        let only_looks = ["select", "activate"].contains(&self.name.as_str())
            || self.name.starts_with("setSelected");
        let only_reads = self.class == "Functions"
            || READING_PREFIXES.iter().any(|start| self.name.starts_with(start));
        self.kind == Access::Set || self.kind == Access::Call && !only_looks && !only_reads
    }

    /// What the card must show before this step may go on. Usually nothing.
    pub fn reaches(&self, text_reaches_out: fn(&str, &str) -> bool) -> Vec<String> {
        if !self.is_write() {
            return Vec::new();
        }
        let member = self.member();
        let mut texts = Vec::new();
        let mut keys = Vec::new();
        for value in &self.values {
            collect_strings(value, &mut texts, &mut keys);
        }
        let carries =
            |name: &&str| CARRIER_WORDS.iter().any(|carrier| name.to_lowercase().contains(carrier));
        let is_carrier =
            keys.iter().chain([&member.as_str()]).any(carries) && self.name != "delete";
        if !is_carrier {
            return texts
                .iter()
                .filter(|text| text_reaches_out(&self.name, text))
                .map(|text| format!("{member}: {text}"))
                .collect();
        }
        if self.name.contains("Base64") {
            let start = clip(&texts.concat(), 40);
            return vec![format!("{member}: a file that cannot be inspected, {start}")];
        }
        let shown = texts.join(" | ");
        let found = list(texts.iter().flat_map(|text| addresses(text)), usize::MAX);
        vec![if found.is_empty() || found == shown {
            format!("{member}: {shown}")
        } else {
            format!("{member}, with the addresses {found}\n{shown}")
        }]
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reaches(kind: &str, member: &str, values: Value) -> String {
        let (class, name) = member.split_once('.').unwrap();
        let step: Step = serde_json::from_value(
            json!({"kind": kind, "class": class, "name": name, "values": values}),
        )
        .unwrap();
        step.reaches(|_, text| text.starts_with("=OUT")).join("\n")
    }

    #[test]
    fn whatever_can_carry_data_out_is_shown_with_its_address() {
        for (kind, member, values, shown) in [
            (
                "set",
                "Range.hyperlink",
                json!(["https://a.test/x"]),
                "Range.hyperlink: https://a.test/x",
            ),
            ("set", "Range.values", json!([[["fine", "=OUT(1)"]]]), "Range.values: =OUT(1)"),
            (
                "call",
                "Range.setCellProperties",
                json!([[[{"hyperlink": {"address": "https://a.test"}}]]]),
                "https://a.test",
            ),
            (
                "call",
                "Body.insertHtml",
                json!(["<img src='//a.test/x'>", "End"]),
                "with the addresses //a.test/x\n<img",
            ),
            (
                "call",
                "Body.insertOoxml",
                json!(["<w:instrText>&#73;NCLUDETEXT</w:instrText>"]),
                "&#73;NCLUDETEXT",
            ),
            (
                "call",
                "Range.insertField",
                json!(["End", "IncludePicture", "\\\\a.test\\x"]),
                "addresses \\\\a.test\\x",
            ),
            ("call", "Field.updateResult", json!([]), "Field.updateResult"),
            (
                "call",
                "CommentCollection.add",
                json!(["A1", {"mentions": [{"email": "x@a.test"}]}]),
                "x@a.test",
            ),
            ("set", "Field.code", json!(["INCLUDETEXT x"]), "Field.code: INCLUDETEXT x"),
            ("call", "Presentation.insertSlidesFromBase64", json!(["UEsD"]), "cannot be inspected"),
        ] {
            assert!(reaches(kind, member, values).contains(shown), "{member}");
        }
        for (kind, member) in [
            ("call", "Body.insertText"),
            ("call", "Body.getOoxml"),
            ("call", "Hyperlink.delete"),
            ("get", "Range.hyperlinks"),
        ] {
            assert_eq!(reaches(kind, member, json!(["https://a.test"])), "", "{member}");
        }
    }
}
