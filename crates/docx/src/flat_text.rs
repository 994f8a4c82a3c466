//! A paragraph that is only read, in as few characters as say what is on the page.

use deskhand_base::text::markers::{escape, marker};
use deskhand_base::text::{LINE_BREAK, flat};

use crate::marked_text::{MarkedLine, Span};
use crate::{Attributes, Mark, Paragraph, Piece};

/// The paragraph with the label of its list, and markers for what is no text.
pub fn line(paragraph: &Paragraph) -> String {
    let mut line = MarkedLine::default();
    for Stretch { text, piece } in stretches(paragraph) {
        let Attributes { link, is_hidden, highlight, .. } = &piece.attributes;
        // A link within the document leads to nothing that the model could use.
        let link = link.as_ref().filter(|address| !address.starts_with('#') && **address != text);
        let spans = [
            link.map(|address| Span::with("link", address)),
            is_hidden.then(|| Span::plain("hidden")),
            highlight.as_ref().map(|color| Span::with("highlight", color)),
        ];
        line.set_spans(spans.into_iter().flatten().collect());
        match &piece.mark {
            Some(Mark::Ruby { base, guide }) => {
                line.text.extend([escape(base), marker(&format!("read {guide}"))]);
            }
            Some(Mark::FieldEnd | Mark::SoftHyphen | Mark::PageBreak | Mark::ColumnBreak) => {}
            Some(Mark::FieldStart { code, .. }) if text.is_empty() && !is_drawn(code) => {}
            Some(mark) if text.is_empty() || matches!(mark, Mark::Equation { .. }) => {
                line.text += &marker(&mark.label());
            }
            _ => {
                let lines = Vec::from_iter(text.split(LINE_BREAK).map(escape));
                flat::push(&mut line.text, &lines.join("\n"), piece.attributes.effect());
            }
        }
    }
    with_label(paragraph, line.finish())
}

/// The paragraph as a value for a cell elsewhere, without markers.
pub fn value(paragraph: &Paragraph) -> String {
    let mut value = String::new();
    for Stretch { text, piece } in stretches(paragraph) {
        let text = text.replace(LINE_BREAK, "\n");
        if piece.attributes.is_hidden && !text.is_empty() {
            value += &format!("[hidden: {text}]");
        } else {
            flat::push(&mut value, &text, piece.attributes.effect());
        }
    }
    with_label(paragraph, value)
}

fn with_label(paragraph: &Paragraph, text: String) -> String {
    let label = match &paragraph.list_item {
        Some(_) if !paragraph.list_number.is_empty() => &paragraph.list_number,
        Some(item) if item.is_bullet && !text.trim().is_empty() => "-",
        _ => return text,
    };
    format!("{} {text}", escape(label))
}

/// Whether Word draws the field from its code, and stores no result.
fn is_drawn(code: &str) -> bool {
    let name = code.split([' ', '\\']).next().unwrap_or_default().to_uppercase();
    ["EQ", "MACROBUTTON", "GOTOBUTTON", "AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "LISTNUM"]
        .contains(&&*name)
}

/// Neighbouring pieces that read alike, with the first of them.
struct Stretch<'a> {
    text: String,
    piece: &'a Piece,
}

fn stretches(paragraph: &Paragraph) -> Vec<Stretch<'_>> {
    fn look(piece: &Piece) -> Option<impl PartialEq> {
        let Attributes { link, is_hidden, highlight, .. } = &piece.attributes;
        let is_text = matches!(piece.mark, None | Some(Mark::Symbol(_)));
        is_text.then(|| (link, is_hidden, highlight, piece.attributes.effect()))
    }
    let mut stretches: Vec<Stretch> = Vec::new();
    for piece in paragraph.current_pieces() {
        let text = match &piece.mark {
            None => piece.shown_text().into_owned(),
            Some(mark) => mark.as_text(),
        };
        match stretches.last_mut() {
            Some(last) if look(piece).is_some() && look(last.piece) == look(piece) => {
                last.text += &text;
            }
            _ => stretches.push(Stretch { text, piece }),
        }
    }
    stretches
}
