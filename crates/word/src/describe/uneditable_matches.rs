//! The places where a text stands that no edit of words can reach.

use deskhand_base::text::{self, find_all, list};

use crate::model::{Document, Paragraph, PartKind, StoryParagraph, TextPart, place_in_sentence};

const MAX_LISTED_PLACES: usize = 20;

/// A list of the places where `needle` stands outside any paragraph's text, such as "a link's
/// address in paragraph 3". A search does not count these as matches.
pub fn matches_outside_text(document: &Document, needle: &str) -> String {
    list(outside_text(document, needle), MAX_LISTED_PLACES)
}

/// Like [`matches_outside_text`], after the comments, text boxes and, in an older Word, notes that
/// have `needle` in their text.
pub fn uneditable_matches(document: &Document, needle: &str) -> String {
    let is_unreachable = |part: &&TextPart| match part.kind {
        PartKind::Footnotes | PartKind::Endnotes => !document.supports.notes,
        PartKind::Comments | PartKind::TextBoxes => true,
        PartKind::Body | PartKind::Headers | PartKind::Footers => false,
    };
    let has_it =
        |part: &&TextPart| part.paragraphs.iter().any(|paragraph| occurs(needle, &paragraph.text));
    let parts = document.text_parts.iter().filter(is_unreachable).filter(has_it);
    let parts = parts.map(|part| format!("“{}”", part.name));
    list(parts.chain(outside_text(document, needle)), MAX_LISTED_PLACES)
}

fn outside_text(document: &Document, needle: &str) -> Vec<String> {
    let mut places = Vec::new();
    for (index, StoryParagraph { part_name, paragraph }) in document.all_paragraphs() {
        if let Some(what) = hiding_place(paragraph, needle) {
            places.push(format!("{what} in {}", place_in_sentence(part_name, index)));
        }
    }
    places
}

fn hiding_place(paragraph: &Paragraph, needle: &str) -> Option<&'static str> {
    let pieces = || paragraph.pieces.iter();
    let deleted = pieces().filter(|piece| piece.attributes.is_deleted());
    let deleted: String = deleted.map(|piece| piece.text.as_str()).collect();
    let mut descriptions = pieces().filter_map(|piece| piece.mark.as_ref()?.description());
    let mut others = pieces().filter_map(|piece| Some(piece.mark.as_ref()?.as_text()));
    let mut addresses = pieces().filter_map(|piece| piece.attributes.link.as_deref());
    if occurs(needle, &deleted) {
        Some("a tracked deletion")
    } else if descriptions.any(|description| occurs(needle, &description)) {
        Some("a field's code or a picture's description")
    } else if addresses.any(|address| occurs(needle, address)) {
        Some("a link's address")
    } else if others.any(|text| text.chars().count() > 1 && occurs(needle, &text)) {
        Some("an equation, a form field or annotated words")
    } else {
        None
    }
}

fn occurs(needle: &str, text: &str) -> bool {
    !find_all(text, needle, text::Case::Insensitive).is_empty()
}
