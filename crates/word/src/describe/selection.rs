//! Word's `<user_selection>`.

use deskhand_base::Result;
use deskhand_base::limits::SELECTION_LIMIT;
use deskhand_base::text::markers::escape;
use deskhand_base::text::{Page, clip};

use super::document::Document;
use super::paragraph::without_controls;
use super::render::{self, View};
use crate::bindings::{self, BodyGetRangeLocation, Paragraph, ParagraphGetRangeLocation, Range};
use deskhand_office::{Class, Collection, Office};

/// A range that ends inside a table can grow to the end of its row, which has at most this many cells.
const WIDEST_ROW: usize = 63;

pub async fn read(office: &Office, document: &Document) -> Result<String> {
    let (batch, root) = office.open::<bindings::Document>().await?;
    let selection = root.get_selection();
    let (text, selected) = batch
        .read((selection.load(Range::TEXT), selection.paragraphs().items(Paragraph::TEXT)))
        .await?;
    let texts: Vec<String> = selected.into_iter().map(|(_, text)| text).collect();

    // Word gives a range no position, so the paragraphs up to it are counted. That throws outside the body.
    let first =
        selection.paragraphs().get_first().get_range(Some(ParagraphGetRangeLocation::Whole));
    let up_to = root.body().get_range(Some(BodyGetRangeLocation::Start)).expand_to(&first);
    let counted = batch
        .read(up_to.paragraphs().items(Paragraph::TABLE_NESTING_LEVEL))
        .await
        .map_or(0, |all| all.len());
    let is_first = |&index: &usize| {
        document.body.get(index).map(|paragraph| &paragraph.office_text) == texts.first()
    };
    Ok(describe(document, (0..counted).rev().take(WIDEST_ROW).find(is_first), &texts, &text))
}

fn describe(
    document: &Document,
    first: Option<usize>,
    paragraphs: &[String],
    text: &str,
) -> String {
    let is_whole = text.trim_end_matches(['\r', '\n']) == paragraphs.join("\r");
    let quoted = clip(&escape(&without_controls(text).replace('\r', " ")), SELECTION_LIMIT / 2);
    let Some(first) = first else {
        return format!(
            "The selection is outside the body, such as in a header or a note. Its text: “{quoted}”"
        );
    };
    let end = (first + paragraphs.len()).min(document.body.len());
    let place = if end == first + 1 {
        format!("paragraph {end}")
    } else {
        format!("paragraphs {} to {end}", first + 1)
    };
    if text.is_empty() {
        return format!("No text is selected. The cursor is in {place}.");
    }
    let mut page = Page::new(SELECTION_LIMIT);
    page.push(&if is_whole {
        format!("Selected: all of {place}.")
    } else {
        format!("Selected: “{quoted}”, in {place}.")
    });
    let shown = page.fill(
        (first..end).map(|index| render::numbered(index, &document.body[index], View::Current)),
    );
    let rest = format!("For the rest, use read_doc_section from {} to {end}.", first + shown + 1);
    page.finish((first + shown < end).then_some(rest))
}
