//! Putting the XML that some words had over them, once undo has written them again as text.

use deskhand_base::Result;

use super::search::{TextSpan, spanning};
use super::session::{Calls, WriteContext, WriteSession, document_changed};
use super::track_changes::Tracking;
use crate::bindings::{InsertLocation, ParagraphGetRangeLocation};
use crate::edit::{OriginalXml, TextEdit};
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

    let mut originals = Vec::new();
    for UndoneText { paragraph, edit } in undone {
        // The ranges hold only if the paragraph has exactly its old text again.
        if context.paragraph(paragraph).text == edit.rewrite.after() {
            originals.extend(edit.originals.iter().map(|original| (paragraph, original.clone())));
        }
    }
    put(&context, originals).await
}

/// Puts each XML over its words. Those of one paragraph are in order.
pub async fn put(
    context: &WriteContext<'_>,
    mut originals: Vec<(ParagraphId, OriginalXml)>,
) -> Result<()> {
    originals.reverse();
    let span = |(paragraph, original): &(ParagraphId, OriginalXml)| TextSpan {
        paragraph: *paragraph,
        range: original.range.clone(),
    };
    let spans: Vec<TextSpan> = originals.iter().map(span).collect();
    let mut calls = Calls::default();
    for ((paragraph, original), mut hits) in originals.iter().zip(context.find(&spans).await?) {
        let handle = context.handle(*paragraph)?;
        if original.reaches.start {
            hits.insert(0, handle.get_range(Some(ParagraphGetRangeLocation::Start)));
        }
        if original.reaches.end {
            hits.push(handle.get_range(Some(ParagraphGetRangeLocation::End)));
        }
        let target = spanning(&hits).ok_or_else(document_changed)?;
        let xml = original.xml.open()?;
        for name in &original.bookmarks {
            calls.add(|| context.loaded.root.delete_bookmark(name));
        }
        calls.add(move || target.insert_ooxml(&xml, InsertLocation::Replace));
    }
    context.send(Tracking::Off, calls).await
}
