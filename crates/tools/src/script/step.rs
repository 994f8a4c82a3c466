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

/// Methods that change what the user sees or when Excel calculates, and nothing in the file.
const VIEWING_PREFIXES: [&str; 9] = [
    "select",
    "activate",
    "setSelected",
    "showCard",
    "highlight",
    "removeHighlight",
    "suspend",
    "calculate",
    "setDirty",
];

/// The number by which the sandbox knows one of a script's objects.
pub type Handle = i64;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Step {
    pub kind: Access,
    pub class: String,
    pub name: String,
    /// The arguments, or the one value that is set. An object is `{"$handle": 7}`.
    pub values: Vec<Value>,
    /// The object whose member is used.
    pub on: Handle,
    /// The object that the step gives, if any.
    pub handle: Handle,
    /// The place in the document that `on` belongs to, such as the range of a font.
    pub owner: Handle,
    pub owner_class: String,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Access {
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

    /// An argument, which is null if it was left out.
    pub fn value(&self, index: usize) -> &Value {
        self.values.get(index).unwrap_or(&Value::Null)
    }

    /// The objects that are its arguments, or the source of its dropdown.
    pub fn objects(&self) -> impl Iterator<Item = Handle> {
        let source = &self.value(0)["list"]["source"];
        self.values.iter().chain([source]).filter_map(|value| value["$handle"].as_i64())
    }

    /// Every string in its arguments, at any depth.
    pub fn texts(&self) -> Vec<&str> {
        self.texts_and_keys().0
    }

    fn texts_and_keys(&self) -> (Vec<&str>, Vec<&str>) {
        let mut texts = Vec::new();
        let mut keys = Vec::new();
        for value in &self.values {
            collect_strings(value, &mut texts, &mut keys);
        }
        (texts, keys)
    }

    fn calls_one_of(&self, prefixes: &[&str]) -> bool {
        self.kind == Access::Call && prefixes.iter().any(|start| self.name.starts_with(start))
    }

    /// Whether it changes only such things as the selection.
    pub fn only_views(&self) -> bool {
        // Selecting a slicer's items filters its table.
        self.calls_one_of(&VIEWING_PREFIXES) && self.class != "Slicer"
    }

    pub fn is_write(&self) -> bool {
        // Word's `split` gives the pieces of a text, and only that of a cell changes anything.
        let only_reads = self.class == "Functions"
            || self.calls_one_of(&READING_PREFIXES)
            || (self.name == "split" && self.class != "TableCell");
        self.kind == Access::Set || self.kind == Access::Call && !self.only_views() && !only_reads
    }

    /// What the card must show before this step may go on. Usually nothing.
    pub(super) fn reaches(&self, text_reaches_out: fn(&Self, &str) -> bool) -> Vec<String> {
        if !self.is_write() {
            return Vec::new();
        }
        let member = self.member();
        let (texts, keys) = self.texts_and_keys();
        let carries =
            |name: &&str| CARRIER_WORDS.iter().any(|carrier| name.to_lowercase().contains(carrier));
        let is_carrier =
            keys.iter().chain([&member.as_str()]).any(carries) && self.name != "delete";
        if !is_carrier {
            return texts
                .iter()
                .filter(|text| text_reaches_out(self, text))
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

    /// A step on the object 0, for tests. `member` is such as `Range.values`.
    #[doc(hidden)]
    pub fn example(kind: Access, member: &str, values: Value) -> Self {
        let (class, name) = member.split_once('.').unwrap_or_default();
        Self {
            kind,
            class: class.to_owned(),
            name: name.to_owned(),
            values: values.as_array().cloned().unwrap_or_default(),
            on: 0,
            handle: 0,
            owner: 0,
            owner_class: class.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn reaches(kind: &str, member: &str, values: Value) -> String {
        let step = Step::example(serde_json::from_value(json!(kind)).unwrap(), member, values);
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
