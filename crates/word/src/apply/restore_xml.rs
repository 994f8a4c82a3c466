//! Putting the XML that some words had over them, once undo has written them again as text.

use deskhand_base::Result;

use super::search::{TextSpan, spanning};
use super::session::{Calls, WriteSession, document_changed};
use super::track_changes::Tracking;
use crate::bindings::{InsertLocation, ParagraphGetRangeLocation};
use crate::edit::TextEdit;
use crate::model::ParagraphId;

/// A paragraph whose old words an undo has typed again.
pub struct UndoneText<'a> {
    pub paragraph: ParagraphId,
    pub edit: &'a TextEdit,
}

pub async fn write(session: &WriteSession, mut undone: Vec<UndoneText<'_>>) -> Result<()> {
    undone.retain(|undone| !undone.edit.originals.is_empty());
    if undone.is_empty() {
        return Ok(());
    }
    let loaded = session.read().await?;
    let stories = undone.iter().map(|undone| undone.paragraph.story).collect();
    let context = session.context(&loaded, stories).await?;

    let mut spans = Vec::new();
    let mut originals = Vec::new();
    for UndoneText { paragraph, edit } in undone {
        // The ranges hold only if the paragraph has exactly its old text again.
        if context.paragraph(paragraph).text == edit.rewrite.after() {
            for original in edit.originals.iter().rev() {
                spans.push(TextSpan { paragraph, range: original.range.clone() });
                originals.push(original);
            }
        }
    }

    let mut calls = Calls::default();
    for ((span, original), mut hits) in spans.iter().zip(originals).zip(context.find(&spans).await?)
    {
        let handle = context.handle(span.paragraph)?;
        if original.reaches.start {
            hits.insert(0, handle.get_range(Some(ParagraphGetRangeLocation::Start)));
        }
        if original.reaches.end {
            hits.push(handle.get_range(Some(ParagraphGetRangeLocation::End)));
        }
        let target = spanning(&hits).ok_or_else(document_changed)?;
        let xml = original.xml.open()?;
        for name in &original.bookmarks {
            calls.add(|| loaded.root.delete_bookmark(name));
        }
        calls.add(move || target.insert_ooxml(&xml, InsertLocation::Replace));
    }
    context.send(Tracking::Off, calls).await
}
