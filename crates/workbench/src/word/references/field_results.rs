//! What a field shows when it is updated. Nothing is laid out, so only breaks start a new page.

use super::fields::{Field, field_type, words};
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::formatting::list_labels::numeral;
use crate::word::positions::atoms::Kind;
use crate::word::positions::range::{Part, Point, Span};

pub fn check_known(code: &str) -> Result<()> {
    match field_type(code) {
        "Seq" | "Ref" | "PageRef" | "NoteRef" | "Page" | "NumPages" | "TOC" | "Addin" => Ok(()),
        other => Err(Error::lacks(format!("the result of a field of the type {other}"))),
    }
}

/// What follows a switch such as `\o`.
pub fn argument<'a>(words: &[&'a str], switch: &str) -> Option<&'a str> {
    words.windows(2).find(|pair| pair[0] == switch).map(|pair| pair[1])
}

fn formatted(number: u64, words: &[&str]) -> String {
    let format = words.windows(2).filter(|pair| pair[0] == r"\*").find_map(|pair| match pair[1] {
        "roman" => Some("lowerRoman"),
        "ROMAN" | "Roman" => Some("upperRoman"),
        "alphabetic" => Some("lowerLetter"),
        "ALPHABETIC" | "Alphabetic" => Some("upperLetter"),
        _ => None,
    });
    numeral(number, format.unwrap_or("decimal"))
}

impl WordDocument {
    pub(crate) fn page_breaks(&self, paragraph: Node) -> u64 {
        let breaks = self
            .atoms(paragraph)
            .into_iter()
            .filter(|atom| atom.kind == Kind::Character('\u{c}'))
            .count() as u64;
        let start = |next| {
            self.xml().attribute(self.section_setting(self.section_of(next), "w:type")?, "w:val")
        };
        breaks
            + u64::from(
                self.ends_section(paragraph)
                    && self.next_paragraph(paragraph).and_then(start) != Some("continuous"),
            )
    }

    fn page_of(&self, paragraph: Node) -> u64 {
        1 + self.backward(paragraph).skip(1).map(|earlier| self.page_breaks(earlier)).sum::<u64>()
    }

    /// The `SEQ` fields of one name in a paragraph.
    pub(crate) fn sequence_fields(&self, paragraph: Node, name: &str) -> Result<Vec<Field>> {
        let xml = self.xml();
        if !xml
            .descendants(paragraph)
            .any(|node| matches!(xml.local_name(node), "instrText" | "fldSimple"))
        {
            return Ok(Vec::new());
        }
        let fields = self
            .fields(self.span_of(paragraph, paragraph, Part::Content)?)?
            .into_iter()
            .filter_map(|start| self.field(start).ok());
        let is_it = |field: &Field| {
            field_type(&field.code) == "Seq"
                && words(&field.code).get(1).is_some_and(|word| word.eq_ignore_ascii_case(name))
        };
        Ok(fields
            .filter(is_it)
            .filter(|field| self.enclosing(field.start, "w:del").is_none())
            .collect())
    }

    /// Counts on from the nearest earlier field that shows a number, so fields must be updated in
    /// order.
    fn sequence_number(&self, at: Point, name: &str) -> Result<u64> {
        let mut number = 1;
        for paragraph in self.backward(at.paragraph) {
            let earlier = self.sequence_fields(paragraph, name)?.into_iter().rev();
            for field in earlier
                .filter(|field| paragraph != at.paragraph || field.whole.start.offset < at.offset)
            {
                match field
                    .result
                    .and_then(|result| self.reviewed_text(result, false).ok()?.parse::<u64>().ok())
                {
                    Some(shown) => return Ok(shown.saturating_add(number)),
                    None => number += 1,
                }
            }
        }
        Ok(number)
    }

    fn reference(&self, kind: &str, target: Span, words: &[&str]) -> Result<String> {
        let paragraph = target.start.paragraph;
        Ok(match kind {
            "PageRef" => formatted(self.page_of(paragraph), words),
            "NoteRef" => {
                let marks = |span| self.elements(span, &["footnoteReference"]);
                let own = marks(target)?.first().copied();
                let all = marks(self.span_inside(self.body, Part::Whole)?)?;
                let index = all
                    .into_iter()
                    .position(|other| Some(other) == own)
                    .ok_or_else(|| Error::lacks("NOTEREF to anything but a footnote"))?;
                formatted(index as u64 + 1, words)
            }
            _ if words.iter().any(|word| matches!(*word, r"\r" | r"\n" | r"\w")) => self
                .label(paragraph)
                .map_or("0".into(), |label| label.text.trim_end_matches('.').to_owned()),
            _ => self.reviewed_text(target, false)?.replace(['\u{2}', '\u{5}'], ""),
        })
    }

    pub(crate) fn update_field(&mut self, field: &Field) -> Result<()> {
        check_known(&field.code)?;
        self.check_field_is_editable(&field.code)?;
        let kind = field_type(&field.code);
        let words = words(&field.code);
        let at = field.whole.start;
        if kind == "Addin" || self.xml().flag(field.start, "w:fldLock") == Some(true) {
            return Ok(());
        }
        let is_simple = self.xml().is(field.start, "w:fldSimple");
        let result =
            field.result.filter(|result| !is_simple || !result.is_empty() && kind != "TOC");
        let result = result
            .ok_or_else(|| Error::lacks("updating a field that has no place for its result"))?;
        let name = words.get(1).copied().filter(|word| !word.starts_with('\\'));
        let text = match (kind, name, name.and_then(|name| self.bookmark(name))) {
            ("TOC", ..) => return self.write_contents(result, &words),
            ("Page", ..) => formatted(self.page_of(at.paragraph), &words),
            ("NumPages", ..) => formatted(self.page_of(self.ends_of(self.body)?.1), &words),
            ("Seq", None, _) => "Error! No sequence specified.".into(),
            ("Seq", Some(name), _) => {
                let restart = argument(&words, r"\r").and_then(|number| number.parse().ok());
                formatted(restart.map_or_else(|| self.sequence_number(at, name), Ok)?, &words)
            }
            (_, _, Some(bookmark)) => {
                self.reference(kind, self.bookmark_span(bookmark)?, &words)?
            }
            ("Ref", ..) => "Error! Reference source not found.".into(),
            _ => "Error! Bookmark not defined.".into(),
        };
        if self.reviewed_text(result, false)? != text {
            self.replace(result, &text)?;
        }
        Ok(())
    }
}
