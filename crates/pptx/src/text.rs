//! Reading the text of a shape or a cell. It has `\n` between paragraphs, and offsets are bytes.

use std::ops::Range;

use deskhand_base::text::{LINE_BREAK, MARK, Run};
use deskhand_ooxml::{Element, Xml};

use super::digest;
pub use super::edit_text::rewrite;

/// Levels are counted from 0, and PowerPoint has nine.
const MAX_LEVEL: usize = 8;

/// A run, a line break, a field or an equation.
pub struct Span<'a> {
    pub xml: &'a Xml,
    pub text: String,
    pub range: Range<usize>,
}

pub struct Paragraph<'a> {
    pub xml: &'a Xml,
    pub spans: Vec<Span<'a>>,
    /// The range leaves out the `\n` that follows.
    pub range: Range<usize>,
}

impl Span<'_> {
    pub fn link(&self) -> Option<&Xml> {
        self.xml.at("rPr/hlinkClick")
    }

    pub fn is_line_break(&self) -> bool {
        self.xml.is("br")
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    /// A text that is equal for spans with the same format. Each field has one of its own.
    pub(crate) fn format_key(&self) -> String {
        let format = self.xml.child("rPr").map(|own| digest::of_element(own, None));
        format.unwrap_or_default() + self.xml.attr("id").unwrap_or_default()
    }
}

impl Paragraph<'_> {
    /// The level in the outline, counted from 0.
    pub fn level(&self) -> usize {
        let level = self.xml.child("pPr").and_then(|properties| properties.number("lvl"));
        level.map_or(0, |level| (level as usize).min(MAX_LEVEL))
    }

    /// The offset of the `\n` before it, which the first paragraph lacks.
    pub(crate) fn separator_offset(&self) -> Option<usize> {
        self.range.start.checked_sub(1)
    }
}

/// What a child of a paragraph adds to the text. An equation stands there as one [`MARK`].
pub(crate) fn text_of(child: &Xml) -> String {
    match child.name() {
        "r" | "fld" => child.child("t").map_or("", |own| &own.text).replace(['\n', '\r'], " "),
        "br" => LINE_BREAK.into(),
        "pPr" | "endParaRPr" => String::new(),
        _ => MARK.into(),
    }
}

/// `holder` is a shape, a cell, or the `tx` of a chart's title.
pub fn paragraphs(holder: &Xml) -> Vec<Paragraph<'_>> {
    let Some(body) = holder.child("txBody").or(holder.child("rich")) else { return Vec::new() };
    let mut paragraphs = Vec::new();
    let mut offset = 0;
    for paragraph in body.named("p") {
        let start = offset;
        let mut spans = Vec::new();
        for child in &paragraph.children {
            let text = text_of(child);
            if !text.is_empty() {
                let range = offset..offset + text.len();
                offset = range.end;
                spans.push(Span { xml: child, text, range });
            }
        }
        paragraphs.push(Paragraph { xml: paragraph, spans, range: start..offset });
        offset += 1;
    }
    paragraphs
}

pub fn spans(holder: &Xml) -> impl Iterator<Item = Span<'_>> {
    paragraphs(holder).into_iter().flat_map(|paragraph| paragraph.spans)
}

pub fn plain(holder: &Xml) -> String {
    let line = |paragraph: &Paragraph| -> String {
        paragraph.spans.iter().map(|span| span.text.as_str()).collect()
    };
    paragraphs(holder).iter().map(line).collect::<Vec<_>>().join("\n")
}

/// The longest stretches with one format. The end of a paragraph is a run of its own.
pub fn runs(holder: &Xml) -> Vec<Run> {
    let mut pieces = Vec::new();
    for paragraph in paragraphs(holder) {
        if let Some(offset) = paragraph.separator_offset() {
            let run = Run { range: offset..offset + 1, is_link: false };
            pieces.push((run, format!("end {offset}")));
        }
        for span in &paragraph.spans {
            let run = Run { range: span.range.clone(), is_link: span.link().is_some() };
            pieces.push((run, span.format_key()));
        }
    }
    Run::merge(pieces)
}

/// Whether two shapes or cells have the same words in the same formats.
pub fn looks_same(one: &Xml, other: &Xml) -> bool {
    let body = |holder: &Xml| {
        holder.child("txBody").map(|body| digest::of_element(body, None)).unwrap_or_default()
    };
    body(one) == body(other)
}
