//! Word's `<user_selection>`.

use deskhand_base::limits::SELECTION_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip};

use super::{View, numbered_line};
use crate::model::{Document, Selection, without_control_characters};

pub fn user_selection(document: &Document, selection: &Selection) -> String {
    let Selection { text, paragraph_texts, first_paragraph } = selection;
    let quoted = escape(&without_control_characters(text).replace('\r', " "));
    let quoted = clip(&quoted, SELECTION_LIMIT / 2);
    let Some(first) = *first_paragraph else {
        return format!(
            "The selection is outside the body, such as in a header or a note. Its text: “{quoted}”"
        );
    };
    let end = (first + paragraph_texts.len()).min(document.body.len());
    let place = if end == first + 1 {
        format!("paragraph {end}")
    } else {
        format!("paragraphs {} to {end}", first + 1)
    };
    if text.is_empty() {
        return format!("No text is selected. The cursor is in {place}.");
    }

    let mut page = Page::new(SELECTION_LIMIT);
    if text.trim_end_matches(['\r', '\n']) == paragraph_texts.join("\r") {
        page.push(&format!("Selected: all of {place}."));
    } else {
        page.push(&format!("Selected: “{quoted}”, in {place}."));
    }
    let lines =
        (first..end).map(|index| numbered_line(index, &document.body[index], View::Current));
    let next = first + page.fill(lines);
    if next == end {
        return page.finish(None);
    }
    page.finish(Some(format!("For the rest, use read_doc_section from {} to {end}.", next + 1)))
}
