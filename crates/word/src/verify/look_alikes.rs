//! Text that only looks like a heading, a list item or a numbered caption.

use std::ops::Range;

use deskhand_base::text::is_mark;

use crate::model::{Document, Format, Paragraph, ParagraphFormatting, Property, Setting};

const MAX_HEADING_CHARS: usize = 90;
/// How many points larger than its style a line must be to pass for a heading.
const MIN_HEADING_EXTRA_POINTS: f64 = 2.0;
const CAPTION_LABELS: [&str; 9] =
    ["Figure", "Fig.", "Table", "Equation", "Abbildung", "Tabelle", "Tableau", "Figura", "Tabla"];
/// The characters that people type as bullets. The last is the bullet of the Symbol font.
const BULLETS: [&str; 9] = ["•", "·", "-", "–", "*", "▪", "◦", "●", "\u{F0B7}"];

/// What a paragraph pretends to be, such as "a typed bullet or number".
pub(super) fn look_alike(document: &Document, paragraph: &Paragraph) -> Option<String> {
    let text = paragraph.text.trim();
    if paragraph.heading.is_some() {
        return if text.is_empty() { Some("an empty heading".to_owned()) } else { None };
    }
    if paragraph.has_special_style() && paragraph.style != "Caption" {
        return None;
    }
    if is_typed_caption(text) {
        return Some("a typed caption number".to_owned());
    }
    if let Some(format) = fake_heading_format(document, paragraph) {
        return Some(format!("a fake heading ({})", format.summary()));
    }
    let has_marker = typed_list_marker(&paragraph.text).is_some() && !is_date(text);
    if paragraph.list_item.is_none() && has_marker {
        return Some("a typed bullet or number".to_owned());
    }
    None
}

/// Whether a text starts as "Figure 2: Sales" does, and not as "Figure 2 shows sales".
/// Such as "9. März 2026".
fn is_date(text: &str) -> bool {
    let words = Vec::from_iter(text.split_whitespace());
    matches!(words[..], [_, _, year] if year.parse().is_ok_and(|year: u32| (1900..2100).contains(&year)))
}

fn is_typed_caption(text: &str) -> bool {
    let Some(number) = typed_caption_number(text, &CAPTION_LABELS) else { return false };
    let rest = &text[number.end..];
    rest.is_empty()
        || rest.starts_with('\t')
        || rest.trim_start().starts_with([':', '.', '-', '–', '—'])
}

/// The direct formatting that makes a short line stand out, if it does.
fn fake_heading_format(document: &Document, paragraph: &Paragraph) -> Option<Format> {
    let text = paragraph.text.trim();
    let is_short = (1..=MAX_HEADING_CHARS).contains(&text.chars().count());
    let is_heading_like =
        is_short && !text.ends_with(['.', ',', ';', '。']) && !text.starts_with(is_mark);
    if !is_heading_like || paragraph.cell.is_some() || paragraph.has_special_style() {
        return None;
    }
    let mut format = ParagraphFormatting::of(paragraph).common_format();
    format.retain(|property| {
        matches!(property, Property::Bold | Property::Italic | Property::Underline | Property::Size)
    });
    let style_size = document.styles.inherited(&paragraph.style, Format::EMPTY, Property::Size);
    let large = style_size.points()?.value + MIN_HEADING_EXTRA_POINTS;
    let is_large = format.points(Property::Size).is_some_and(|size| size.value >= large);
    if is_large || format.contains(&Setting::Bold(true)) { Some(format) } else { None }
}

/// The length of the typed bullet or number that a text starts with, with the space around it.
pub fn typed_list_marker(text: &str) -> Option<usize> {
    let (token, rest) = text.trim_start().split_once([' ', '\t', '\u{A0}'])?;
    if rest.trim().is_empty() {
        return None;
    }
    let numeral = token.trim_start_matches('(').trim_end_matches(['.', ')']);
    let is_number = numeral.split('.').all(|digits| {
        (1..=3).contains(&digits.len()) && digits.bytes().all(|digit| digit.is_ascii_digit())
    });
    // A capital with a full stop may be an initial, as in "A. Smith".
    let is_letter = match numeral.as_bytes() {
        [letter] => letter.is_ascii_lowercase() || token.ends_with(')'),
        _ => false,
    };
    let is_roman =
        (1..=4).contains(&numeral.len()) && numeral.bytes().all(|letter| b"ivx".contains(&letter));
    let is_punctuated = (is_number || is_letter || is_roman) && token.ends_with(['.', ')']);
    let is_tabbed = is_number && text[..text.len() - rest.len()].ends_with('\t');
    if is_punctuated || is_tabbed || BULLETS.contains(&token) {
        Some(text.len() - rest.trim_start().len())
    } else {
        None
    }
}

/// The range of the number, in a text that starts with one of the labels and a typed number.
pub fn typed_caption_number(text: &str, labels: &[&str]) -> Option<Range<usize>> {
    let after_label = labels.iter().find_map(|label| text.strip_prefix(label))?;
    let from_number = after_label.trim_start_matches([' ', '\u{A0}']);
    let start = text.len() - from_number.len();
    match from_number.bytes().take_while(u8::is_ascii_digit).count() {
        0 => None,
        digits => Some(start..start + digits),
    }
}

#[test]
fn typed_markers_are_told_from_words() {
    let rest = |text: &'static str| typed_list_marker(text).map(|length| &text[length..]);
    for typed in ["• x", "-\tx", " 1. x", "(a)  x", "iv. x", "2.1\tx", "B) x"] {
        assert_eq!(rest(typed), Some("x"), "{typed}");
    }
    for words in ["A. Smith", "2024. A year", "3.5 million", "-5 degrees", "- ", "a x"] {
        assert_eq!(rest(words), None, "{words}");
    }
}
