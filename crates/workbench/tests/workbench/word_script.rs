//! Helpers for Word's tests, and a measurement of long documents.

use std::sync::LazyLock;
use std::time::Instant;

use regex::Regex;
use workbench::profile::Profile;

use crate::files::{DOCX, part};
use crate::validity::errors;
use crate::word::{Word, open};

pub fn sample() -> Word {
    Word::open(DOCX, Profile::Windows)
}

/// Runs each line: an expression, then perhaps `-> result` or `!! ErrorCode`. One that starts with
/// `.` is on the body, `3 ` on that paragraph from 0, and `<words> ` on the first place that has
/// them. `x: expression` keeps an object, which later lines call `$x`.
#[track_caller]
pub fn script(word: &mut Word, lines: &str) {
    static STARTS: LazyLock<[(Regex, &str); 3]> = LazyLock::new(|| {
        let starts = [
            (r"^\.", "body."),
            (r"^(\d+) ", "body.paragraphs[$1]."),
            ("^<([^>]*)> ", "body.search('$1').getFirst()."),
        ];
        starts.map(|(pattern, to)| (Regex::new(pattern).unwrap(), to))
    });
    let mut kept: Vec<(String, String)> = Vec::new();
    for line in lines.lines().map(str::trim).filter(|line| !line.is_empty()) {
        let (name, line) =
            line.split_once(": ").filter(|(name, _)| name.len() == 1).unwrap_or(("", line));
        let line = kept
            .iter()
            .rev()
            .fold(line.to_owned(), |line, (name, reference)| line.replace(name, reference));
        let line = STARTS
            .iter()
            .fold(line, |line, (pattern, to)| pattern.replace(&line, *to).into_owned());
        match (line.split_once(" -> "), line.split_once(" !! ")) {
            (Some((expression, expected)), _) => word.check(expression, expected),
            (_, Some((expression, code))) => word.refuses(expression, code),
            _ if name.is_empty() => drop(word.run(&line)),
            _ => kept.push((format!("${name}"), word.keep(&line))),
        }
    }
}

/// XML as a string in an expression.
pub fn quoted(xml: &str) -> String {
    format!(
        "'{}'",
        serde_json::to_string(xml)
            .unwrap()
            .trim_matches('"')
            .replace("\\\"", "\\u0022")
            .replace('\'', "\\u0027")
            .replace('`', "\\u0060")
    )
}

/// A package for `insertOoxml`, with a body and with parts by their kind. `[words]` is a run.
pub fn ooxml(body: &str, parts: &[(&str, &str)]) -> String {
    const OPEN: &str = "http://schemas.openxmlformats.org";
    let part = |name: &str, xml: String| {
        format!(r#"<pkg:part pkg:name="/{name}"><pkg:xmlData>{xml}</pkg:xmlData></pkg:part>"#)
    };
    let link = |kind: &str, target: &str| {
        format!(
            r#"<Relationship Id="{kind}" Type="{OPEN}/officeDocument/2006/relationships/{kind}" Target="{target}"/>"#
        )
    };
    let links = |name, all: String| {
        part(
            name,
            format!(
                r#"<Relationships xmlns="{OPEN}/package/2006/relationships">{all}</Relationships>"#
            ),
        )
    };
    let word = |kind: &str, xml: &str| {
        part(
            &format!("{kind}.xml"),
            format!(r#"<w:{kind} xmlns:w="{OPEN}/wordprocessingml/2006/main">{xml}</w:{kind}>"#),
        )
    };
    let all = links("_rels/.rels", link("officeDocument", "document.xml"))
        + &links(
            "_rels/document.xml.rels",
            parts.iter().map(|(kind, _)| link(kind, &format!("{kind}.xml"))).collect(),
        )
        + &word("document", &format!("<w:body>{body}</w:body>"))
        + &String::from_iter(parts.iter().map(|(kind, xml)| word(kind, xml)));
    let all = all.replace('[', r#"<w:r><w:t xml:space="preserve">"#).replace(']', "</w:t></w:r>");
    quoted(&format!(
        r#"<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">{all}</pkg:package>"#
    ))
}

#[track_caller]
pub fn check_count(word: &mut Word, name: &str, pattern: &str, count: usize) {
    let xml = part(&word.save(), &format!("word/{name}.xml"));
    assert_eq!(Regex::new(pattern).unwrap().find_iter(&xml).count(), count, "{pattern} in {xml}");
}

/// Checks that the saved file has no more errors than `original`, and returns it opened again.
#[track_caller]
pub fn reopened(word: &mut Word, name: &str, original: &[u8]) -> Word {
    let file = word.save();
    let count = |errors: &str| errors.matches("escription").count();
    let found = errors(name, &file);
    assert!(found == "[]" || count(&found) <= count(&errors(name, original)), "{name}: {found}");
    Word::open(&file, Profile::Windows)
}

/// A step with `$` is made on 500 paragraphs, and should take as long in either document.
#[test]
#[ignore = "a measurement"]
fn ten_thousand_paragraphs() {
    for count in [1_000, 10_000] {
        let mut word =
            open(&vec!["[Some words ][b:in teh][ paragraph.]"; count].join("|"), Profile::Windows);
        let first = word.keep("body.paragraphs.getFirst()");
        let paragraphs = Vec::from_iter(
            std::iter::successors(Some(first), |paragraph| {
                Some(word.keep(&format!("{paragraph}.getNext()")))
            })
            .take(count - 1),
        );
        let held = Vec::from_iter(
            paragraphs.iter().map(|paragraph| word.keep(&format!("{paragraph}.getRange()"))),
        );
        let edited = Vec::from_iter(paragraphs.into_iter().step_by(count / 500));
        let pasted = format!("$.insertOoxml({}, 'Start')", ooxml("<w:p>[new]</w:p><w:p/>", &[]));
        let steps = [
            "body.paragraphs[*].text",
            "body.getOoxml()",
            "$.getOoxml()",
            "$.styleBuiltIn = 'Heading2'",
            "$.attachToList(1, 0)",
            "$.listItem.listString",
            "$.getRange('Content').insertBookmark('b$')",
            "$.search('words').getFirst().font.italic = true",
            "$.getRange('Content').insertField('End', 'Ref', 'b$')",
            "$.getRange('Content').insertFootnote('Note')",
            "$.getRange('Content').insertComment('Why?')",
            "body.getComments()[*].resolved",
            "changeTrackingMode = 'TrackAll'",
            "$.search('teh').getFirst().insertText('the', 'Replace')",
            "$.insertParagraph('More', 'After')",
            &pasted,
            "$.getTrackedChanges().getFirst().type",
            "body.getTrackedChanges()[*].text",
            "body.getTrackedChanges().rejectAll()",
            "changeTrackingMode = 'Off'",
            "$.delete()",
        ];
        for step in steps {
            let start = Instant::now();
            let each = if step.contains('$') { &edited[..] } else { &held[..1] };
            for range in each.iter().rev() {
                drop(word.run(&step.replace('$', range)));
            }
            println!("{count}: {step:.50}: {:.2?}", start.elapsed());
        }
        assert_eq!(
            word.run("body.paragraphs[*].text"),
            serde_json::json!(vec!["Some words in teh paragraph."; count - 500])
        );
    }
}
