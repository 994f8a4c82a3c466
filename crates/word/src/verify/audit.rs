//! Faults of structure: what only looks like a heading, a list or a number, and references that lead nowhere.

use std::collections::HashSet;
use std::ops::Range;

use deskhand_base::text::is_mark;

use super::document::Document;
use super::look::{self, Look, ON, Props};
use super::paragraph::{InlayKind, Paragraph};

const LONGEST_HEADING: usize = 90;
const CAPTION_LABELS: [&str; 9] =
    ["Figure", "Fig.", "Table", "Equation", "Abbildung", "Tabelle", "Tableau", "Figura", "Tabla"];

/// A paragraph's index, and what it has.
pub type Finding = (usize, String);

pub struct Audit {
    /// In order.
    pub local: Vec<Finding>,
    /// An edit anywhere can cause these.
    pub broken: Vec<Finding>,
    headings: Vec<usize>,
}

impl Audit {
    pub fn new(document: &Document) -> Self {
        let bookmarks: HashSet<String> =
            document.bookmarks.iter().map(|it| it.to_lowercase()).collect();
        let (mut audit, mut level) =
            (Self { local: Vec::new(), broken: Vec::new(), headings: Vec::new() }, None);
        for (index, paragraph) in document.body.iter().enumerate().filter(|it| !it.1.is_gone()) {
            if let Some(own) = paragraph.heading {
                audit.headings.push(index);
                let above = level.replace(own).filter(|above| own > above + 1);
                audit.local.extend(
                    above.map(|it| (index, format!("a skipped heading level, {it} to {own}"))),
                );
            }
            audit.local.extend(look_alike(document, paragraph).map(|what| (index, what)));
            let missing =
                targets(paragraph).filter(|name| !bookmarks.contains(&name.to_lowercase()));
            audit.broken.extend(
                missing.map(|name| (index, format!("a reference to the missing bookmark {name}"))),
            );
        }
        audit
    }

    /// At some paragraphs and the next heading, and unless the edit `is_local`, the broken references too.
    pub fn around(&self, range: Range<usize>, is_local: bool) -> Vec<Finding> {
        let within = |range: Range<usize>| {
            let [start, end] =
                [range.start, range.end].map(|at| self.local.partition_point(|it| it.0 < at));
            &self.local[start..end]
        };
        let next = self.headings.get(self.headings.partition_point(|&it| it < range.end));
        [
            within(range),
            next.map_or(&[], |&it| within(it..it + 1)),
            if is_local { &[] } else { &self.broken },
        ]
        .concat()
    }
}

/// The bookmarks that a paragraph's fields refer to.
pub fn targets(paragraph: &Paragraph) -> impl Iterator<Item = &str> {
    paragraph.inlays(InlayKind::Field).filter_map(|field| {
        let mut words = field.key.split_whitespace();
        let keyword = words.next()?.to_uppercase();
        words.next().filter(|_| ["REF", "PAGEREF", "NOTEREF"].contains(&keyword.as_str()))
    })
}

fn look_alike(document: &Document, paragraph: &Paragraph) -> Option<String> {
    let text = paragraph.text.trim();
    if paragraph.heading.is_some() {
        return text.is_empty().then(|| "an empty heading".to_owned());
    } else if paragraph.is_special() && paragraph.style != "Caption" {
        return None;
    } else if typed_caption(text, &CAPTION_LABELS).is_some_and(|it| is_caption_end(&text[it.end..]))
    {
        return Some("a typed caption number".to_owned());
    }
    let fake = || {
        fake_heading(document, paragraph).map(|it| format!("a fake heading ({})", look::spelt(&it)))
    };
    let is_typed = paragraph.item.is_none() && typed_marker(&paragraph.text).is_some();
    fake().or_else(|| is_typed.then(|| "a typed bullet or number".to_owned()))
}

fn is_caption_end(rest: &str) -> bool {
    rest.is_empty()
        || rest.trim_start().starts_with([':', '.', '-', '–', '—'])
        || rest.starts_with('\t')
}

/// What makes a short line stand out.
fn fake_heading(document: &Document, paragraph: &Paragraph) -> Option<Props> {
    let text = paragraph.text.trim();
    let is_short = (1..=LONGEST_HEADING).contains(&text.chars().count())
        && !text.ends_with(['.', ',', ';', '。']);
    if !is_short || paragraph.cell.is_some() || paragraph.is_special() || text.starts_with(is_mark)
    {
        return None;
    }
    let mut shared = Look::of(paragraph).shared();
    shared.retain(|name, _| ["bold", "italic", "underline", "size"].contains(&name.as_str()));
    let usual: f64 =
        document.sheet.inherited(&paragraph.style, &Props::new(), "size").parse().ok()?;
    let is_large = shared
        .get("size")
        .and_then(|it| it.parse::<f64>().ok())
        .is_some_and(|size| size >= usual + 2.0);
    (is_large || shared.get("bold").is_some_and(|it| it == ON)).then_some(shared)
}

/// The length of a typed bullet or number, with the space around it.
pub fn typed_marker(text: &str) -> Option<usize> {
    let (token, rest) = text.trim_start().split_once([' ', '\t', '\u{A0}'])?;
    let inner = token.trim_start_matches('(').trim_end_matches(['.', ')']);
    let is_number = inner
        .split('.')
        .all(|it| (1..=3).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_digit()));
    let is_letter =
        inner.len() == 1 && inner.bytes().all(|it| it.is_ascii_lowercase() || token.ends_with(')'));
    let is_roman = (1..=4).contains(&inner.len()) && inner.bytes().all(|it| b"ivx".contains(&it));
    let is_counted = (is_number || is_letter || is_roman) && token.ends_with(['.', ')']);
    let is_bullet = ["•", "·", "-", "–", "*", "▪", "◦", "●", "\u{F0B7}"].contains(&token);
    let is_tabbed = is_number && text[..text.len() - rest.len()].ends_with('\t');
    ((is_counted || is_bullet || is_tabbed) && !rest.trim().is_empty())
        .then(|| text.len() - rest.trim_start().len())
}

/// Where the number is, in a text that starts with one of the labels and a typed number.
pub fn typed_caption(text: &str, labels: &[&str]) -> Option<Range<usize>> {
    let rest =
        labels.iter().find_map(|it| text.strip_prefix(it))?.trim_start_matches([' ', '\u{A0}']);
    let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
    Some(text.len() - rest.len()..text.len() - after.len()).filter(|it| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::document;

    #[test]
    fn typed_markers_are_told_from_words() {
        let rest = |text: &'static str| typed_marker(text).map(|length| &text[length..]);
        for typed in ["• x", "-\tx", " 1. x", "(a)  x", "iv. x", "2.1\tx", "B) x"] {
            assert_eq!(rest(typed), Some("x"), "{typed}");
        }
        for words in ["A. Smith", "2024. A year", "3.5 million", "-5 degrees", "- ", "a x"] {
            assert_eq!(rest(words), None, "{words}");
        }
    }

    #[test]
    fn look_alikes_and_dead_references_are_found() {
        let audit = Audit::new(&document(
            r#"<p><r><rPr><b/></rPr><t>Costs</t></r></p><p><r><rPr><b/></rPr><t>Pay now.</t></r></p>
            <p><r><t>Figure 2: Sales</t></r></p><p><r><t>Figure 2 shows sales</t></r></p>
            <p><fldSimple instr="REF gone \h"/><fldSimple instr="REF Here"/><bookmarkStart name="here"/></p>"#,
        ));
        let told: Vec<String> =
            audit.around(0..5, false).iter().map(|(at, what)| format!("{at} {what}")).collect();
        assert_eq!(
            told,
            [
                "0 a fake heading (bold)",
                "2 a typed caption number",
                "4 a reference to the missing bookmark gone"
            ]
        );
    }
}
