//! Reading the selection, and finding its paragraphs in the document.

use deskhand_base::Result;
use deskhand_office::{Class, Collection, Office};

use crate::bindings::{self, BodyGetRangeLocation, ParagraphGetRangeLocation};
use crate::model::{Document, MAX_TABLE_COLUMNS, Selection};

pub async fn read_selection(office: &Office, document: &Document) -> Result<Selection> {
    let (batch, root) = office.open::<bindings::Document>().await?;
    let range = root.get_selection();
    let text = range.load(bindings::Range::TEXT);
    let paragraphs = range.paragraphs().items(bindings::Paragraph::TEXT);
    let (text, paragraphs) = batch.read((text, paragraphs)).await?;
    let paragraph_texts: Vec<String> = paragraphs.into_iter().map(|(_, text)| text).collect();

    // Word gives a range no position, so the paragraphs up to it are counted. That throws outside
    // the body.
    let first = range.paragraphs().get_first().get_range(Some(ParagraphGetRangeLocation::Whole));
    let up_to_first = root.body().get_range(Some(BodyGetRangeLocation::Start)).expand_to(&first);
    let counted = up_to_first.paragraphs().items(bindings::Paragraph::TABLE_NESTING_LEVEL);
    let counted = batch.read(counted).await.map_or(0, |paragraphs| paragraphs.len());

    // A range that ends inside a table can grow to the end of its row, so the count can be too
    // high.
    let is_first = |&index: &usize| {
        document.body.get(index).map(|paragraph| &paragraph.office_text) == paragraph_texts.first()
    };
    let first_paragraph = (0..counted).rev().take(MAX_TABLE_COLUMNS).find(is_first);
    Ok(Selection { text, paragraph_texts, first_paragraph })
}
