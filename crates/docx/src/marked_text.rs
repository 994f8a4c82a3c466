//! A paragraph as one line, with markers such as ⟦b⟧ for all that is not plain text.

use deskhand_base::text::emphasis::{Effect, is_ordinal};
use deskhand_base::text::markers::{escape, marker};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Attributes, Cell, HIGHLIGHTS, LIST_PARAGRAPH, ListItem, Mark, NORMAL, Paragraph, Piece,
    RevisionKind, TextPart,
};

/// The styles that tell the model nothing, and so have no marker.
const USUAL_STYLES: [&str; 5] =
    [NORMAL, LIST_PARAGRAPH, "Footnote text", "Endnote text", "annotation text"];

// How tracked changes are shown. A tool takes this as an argument, so a doc comment here would
// become part of its schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Current,
    Original,
    Markup,
}

impl View {
    fn shows(self, attributes: &Attributes) -> bool {
        match self {
            Self::Current => !attributes.is_deleted(),
            Self::Original => !attributes.is_inserted(),
            Self::Markup => true,
        }
    }
}

/// The line of a paragraph of the body, after its number.
pub fn numbered_line(index: usize, paragraph: &Paragraph, view: View) -> String {
    format!("[{}] {}", index + 1, paragraph_line(paragraph, view))
}

/// The line of a paragraph outside the body, after the name of its text part.
pub fn named_line(part_name: &str, paragraph: &Paragraph, view: View) -> String {
    format!("[{}] {}", escape(part_name), paragraph_line(paragraph, view))
}

pub fn part_lines(part: &TextPart, view: View) -> Vec<String> {
    if part.is_empty_header_footer() {
        return Vec::new();
    }
    part.paragraphs.iter().map(|paragraph| named_line(&part.name, paragraph, view)).collect()
}

pub fn paragraph_line(paragraph: &Paragraph, view: View) -> String {
    let mut line = MarkedLine::default();
    for label in labels(paragraph, view) {
        line.text += &marker(&label);
    }
    for piece in paragraph.pieces.iter().filter(|piece| view.shows(&piece.attributes)) {
        line.set_spans(piece_spans(piece, view));
        line.push(piece);
    }
    let mut text = line.finish();
    if view == View::Markup {
        for span in spans(&paragraph.end, view) {
            text += &marker(&format!("paragraph end {}", span.opening));
        }
    }
    if paragraph.ends_section {
        text += &marker("section break");
    }
    text
}

/// The words alone, for a rewording. They have markers only for effects, for equations and the
/// like, and for emphasis that some of them lack.
pub fn words_with_emphasis(paragraph: &Paragraph) -> String {
    let pieces = paragraph.current_pieces().filter(|piece| piece.mark.is_none());
    let is_all_bold = pieces.clone().all(|piece| piece.attributes.is_bold);
    let is_all_italic = pieces.clone().all(|piece| piece.attributes.is_italic);
    let is_all_highlighted =
        |color| pieces.clone().all(|piece| piece.attributes.highlight.as_ref() == Some(color));
    let mut line = MarkedLine::default();
    for (range, piece) in paragraph.placed_pieces().filter(|(range, _)| !range.is_empty()) {
        let attributes = &piece.attributes;
        if piece.mark.is_none() {
            let mut spans = Vec::new();
            if let Some(color) = &attributes.highlight
                && HIGHLIGHTS.iter().any(|known| known.name == color)
                && !is_all_highlighted(color)
            {
                spans.push(Span::with("highlight", color));
            }
            if attributes.is_bold && !is_all_bold {
                spans.push(Span::plain("b"));
            }
            if attributes.is_italic && !is_all_italic {
                spans.push(Span::plain("i"));
            }
            if !is_ordinal(&paragraph.text, &range) {
                spans.extend(effect_spans(attributes));
            }
            line.set_spans(spans);
            line.push(piece);
        } else if piece.is_content_mark() {
            line.set_spans(effect_spans(attributes).collect());
            line.push(piece);
        }
    }
    line.finish()
}

/// The words alone, with markers only where they would read otherwise without.
pub fn words_with_effects(paragraph: &Paragraph) -> String {
    let mut line = MarkedLine::default();
    let pieces = paragraph.current_pieces();
    for piece in pieces.filter(|piece| piece.mark.is_none() || piece.is_content_mark()) {
        line.set_spans(effect_spans(&piece.attributes).collect());
        line.push(piece);
    }
    line.finish()
}

/// What is said of the paragraph as a whole, at the start of its line.
fn labels(paragraph: &Paragraph, view: View) -> Vec<String> {
    let mut labels = Vec::new();
    if let Some(Cell { table, row, column, grid_column, .. }) = paragraph.cell {
        let place = format!("table {table} row {row} cell {column}");
        labels.push(if grid_column == column {
            place
        } else {
            format!("{place}, in column {grid_column}")
        });
    }
    if let Some(kind) = paragraph.row_revision
        && view == View::Markup
    {
        labels.push(format!("row {}", kind.verb()));
    }
    if let Some(level) = paragraph.heading {
        labels.push(format!("Heading {level}"));
    } else if !paragraph.is_text_only && !USUAL_STYLES.contains(&paragraph.style.as_str()) {
        labels.push(paragraph.style.clone());
    }
    if let Some(item) = &paragraph.list_item {
        labels.push(list_label(item, &paragraph.list_number));
    }
    if view != View::Markup && paragraph.has_revisions() {
        labels.push("has tracked changes".to_owned());
    }
    labels
}

fn list_label(item: &ListItem, number: &str) -> String {
    let kind = format!("{} {number}", if item.is_bullet { "bullet" } else { "numbered" });
    match item.level {
        0 => kind.trim_end().to_owned(),
        level => format!("{}, level {}", kind.trim_end(), level + 1),
    }
}

/// A pair of markers around some text, such as ⟦link https://a.test/⟧ and ⟦/link⟧.
#[derive(PartialEq)]
pub(crate) struct Span {
    name: &'static str,
    /// The label of the first marker, which starts with the name.
    opening: String,
}

impl Span {
    pub fn plain(name: &'static str) -> Self {
        Self { name, opening: name.to_owned() }
    }

    pub fn with(name: &'static str, detail: &str) -> Self {
        Self { name, opening: format!("{name} {detail}") }
    }
}

fn effect_spans(attributes: &Attributes) -> impl Iterator<Item = Span> {
    let effects = Effect::ALL.into_iter().rev().filter(|&effect| attributes.has(effect));
    effects.map(|effect| Span::plain(effect.marker_name()))
}

/// That the mark of a note is raised, or a picture lowered, says nothing.
fn piece_spans(piece: &Piece, view: View) -> Vec<Span> {
    let mut spans = spans(&piece.attributes, view);
    if matches!(piece.mark, None | Some(Mark::Symbol(_) | Mark::SoftHyphen)) {
        spans.extend(effect_spans(&piece.attributes));
    }
    spans
}

/// The spans that text with these attributes is in, outermost first.
fn spans(attributes: &Attributes, view: View) -> Vec<Span> {
    let mut spans = Vec::new();
    if let Some(control) = &attributes.control {
        spans.push(Span::with("control", control));
    }
    if view == View::Markup {
        for (kind, author) in [
            (RevisionKind::Insertion, &attributes.inserted_by),
            (RevisionKind::Deletion, &attributes.deleted_by),
            (RevisionKind::Formatting, &attributes.reformatted_by),
        ] {
            if let Some(author) = author {
                let name = kind.verb();
                spans.push(Span { name, opening: format!("{name} by {author}") });
            }
        }
    }
    if let Some(address) = &attributes.link {
        spans.push(Span::with("link", address));
    }
    if attributes.is_hidden {
        spans.push(Span::plain("hidden"));
    }
    if let Some(color) = &attributes.highlight {
        spans.push(Span::with("highlight", color));
    }
    if attributes.is_bold {
        spans.push(Span::plain("b"));
    }
    if attributes.is_italic {
        spans.push(Span::plain("i"));
    }
    spans
}

/// A line that is being written, in which the markers always nest properly.
#[derive(Default)]
pub(crate) struct MarkedLine {
    pub text: String,
    open: Vec<Span>,
}

impl MarkedLine {
    /// Closes and opens spans, so that the next text is in just these.
    pub fn set_spans(&mut self, wanted: Vec<Span>) {
        let kept =
            self.open.iter().zip(&wanted).take_while(|(open, wanted)| open == wanted).count();
        for span in self.open[kept..].iter().rev() {
            self.text += &marker(&format!("/{}", span.name));
        }
        for span in &wanted[kept..] {
            self.text += &marker(&span.opening);
        }
        self.open = wanted;
    }

    fn push(&mut self, piece: &Piece) {
        match &piece.mark {
            None | Some(Mark::Symbol(_)) => self.text += &escape(&piece.shown_text()),
            Some(Mark::SoftHyphen) => {}
            Some(mark) => self.text += &marker(&mark.label()),
        }
    }

    pub fn finish(mut self) -> String {
        self.set_spans(Vec::new());
        self.text
    }
}
