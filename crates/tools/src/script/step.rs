//! One thing that a script asks of Office, and whether it could carry data out.

use deskhand_base::text::{clip, list};
use serde::Deserialize;
use serde_json::Value;

/// In the name of a class, a member or an option: links, fields, mentions (which send mail), and content in a form that can hide either.
const CARRIERS: [&str; 12] = [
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

const READERS: [&str; 9] = [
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

/// Every string and every key, at any depth.
fn gather<'a>(value: &'a Value, texts: &mut Vec<&'a str>, keys: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Array(items) => items.iter().for_each(|item| gather(item, texts, keys)),
        Value::Object(fields) => fields.iter().for_each(|(key, value)| {
            keys.push(key);
            gather(value, texts, keys);
        }),
        _ => {}
    }
}

fn addresses(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || "\"'<>".contains(c));
    // Every piece of Office XML names its schemas by address.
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
        let only_reads =
            self.class == "Functions" || READERS.iter().any(|start| self.name.starts_with(start));
        self.kind == Access::Set || self.kind == Access::Call && !only_looks && !only_reads
    }

    /// What the card must show before this step may go on. Usually nothing.
    pub fn reaches(&self, text_reaches_out: fn(&str, &str) -> bool) -> Vec<String> {
        if !self.is_write() {
            return Vec::new();
        }
        let (member, mut texts, mut keys) = (self.member(), Vec::new(), Vec::new());
        self.values.iter().for_each(|value| gather(value, &mut texts, &mut keys));
        let carries =
            |name: &&str| CARRIERS.iter().any(|carrier| name.to_lowercase().contains(carrier));
        let is_carrier =
            keys.iter().chain([&member.as_str()]).any(carries) && self.name != "delete";
        if !is_carrier {
            return texts
                .iter()
                .filter(|text| text_reaches_out(&self.name, text))
                .map(|text| format!("{member}: {text}"))
                .collect();
        }
        let shown = match self.name.contains("Base64") {
            true => format!("a file that cannot be inspected, {}", clip(&texts.concat(), 40)),
            false => texts.join(" | "),
        };
        let found = list(
            texts.iter().filter(|_| !self.name.contains("Base64")).flat_map(|text| addresses(text)),
            usize::MAX,
        );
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
