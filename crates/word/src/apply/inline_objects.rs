//! Inserting notes, fields and bookmarks in paragraphs of the body, and taking them out again.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::text::{Rewrite, is_mark};
use deskhand_office::Collection;

use super::revisions::{RevisionFilter, reject_revisions};
use super::search::{TextSpan, spanning};
use super::session::{Calls, PlacedEdit, WriteContext, WriteSession, document_changed};
use super::text::{ParagraphSplices, splice_calls};
use super::track_changes::Tracking;
use crate::bindings::{self, Field, FieldType, InsertLocation, NoteItem, RangeGetRangeLocation};
use crate::edit::{EditKind, InlineObjectsEdit, Insertion, ParagraphObjects, without_merge_format};
use crate::model::{ObjectKind, Paragraph, ParagraphId, RevisionKind, StoryId, sort_by_number};
use crate::plan::compose::field_package;

struct ParagraphEdit<'a> {
    id: ParagraphId,
    edit: &'a InlineObjectsEdit,
}

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut to_reject = Vec::new();
    let mut adding = Vec::new();
    let mut removing = Vec::new();
    let mut is_tracked = false;
    let mut is_undo = false;
    for PlacedEdit { edit, span } in edits {
        let EditKind::InlineObjects(objects) = &edit.kind else { continue };
        let id = span.first();
        if edit.is_undo_by_rejection() && has_only_deleted_marks(context.paragraph(id)) {
            to_reject.push(span.clone());
            continue;
        }
        is_tracked |= edit.is_tracked;
        is_undo |= edit.is_undo();
        let group = if objects.added().is_empty() { &mut removing } else { &mut adding };
        group.push(ParagraphEdit { id, edit: objects });
    }
    reject_revisions(context, to_reject, RevisionFilter::Kind(RevisionKind::Deletion)).await?;

    // A note that is taken back leaves no trace, even if it was added as a tracked change.
    let mut insertions = removing.iter().flat_map(|removal| &removal.edit.insertions);
    let has_fields = insertions.any(|insertion| insertion.object.kind == ObjectKind::Field);
    let removal_tracking = Tracking::from(is_tracked && (has_fields || !is_undo));
    remove(context, &removing, removal_tracking).await?;
    let mut removed = removing.iter().flat_map(|removal| removal.edit.removed());
    if is_undo && removed.any(|removed| removed.object.kind == ObjectKind::Field) {
        restore_words(context.session, &removing, removal_tracking).await?;
    }

    if adding.is_empty() {
        return Ok(());
    }
    let loaded = context.session.read().await?;
    let context = context.session.context(&loaded, vec![StoryId::Body]).await?;
    add(&context, &adding, Tracking::from(is_tracked)).await
}

/// Whether the paragraph has tracked deletions, and they hold nothing but marks. Rejecting them all
/// then brings back just the removed notes.
fn has_only_deleted_marks(paragraph: &Paragraph) -> bool {
    let mut deleted =
        paragraph.pieces.iter().filter(|piece| piece.attributes.is_deleted()).peekable();
    deleted.peek().is_some() && deleted.all(|piece| piece.mark.is_some())
}

/// An object to insert, with Office's range for its words.
struct ReadyInsertion<'a> {
    id: ParagraphId,
    insertion: &'a Insertion,
    range: bindings::Range,
}

async fn add(
    context: &WriteContext<'_>,
    edits: &[ParagraphEdit<'_>],
    tracking: Tracking,
) -> Result<()> {
    let mut spans = Vec::new();
    let mut insertions = Vec::new();
    for &ParagraphEdit { id, edit } in edits {
        if context.paragraph(id).text != edit.bare_text {
            return Err(document_changed()
                .and("The words around a note or a field are no longer the same."));
        }
        for insertion in edit.added() {
            spans.push(TextSpan { paragraph: id, range: insertion.range.clone() });
            insertions.push(insertion);
        }
    }
    let mut ready = Vec::new();
    for ((span, insertion), hits) in spans.iter().zip(insertions).zip(context.find(&spans).await?) {
        let range = range_for(context, span, insertion.object.kind, &hits).await?;
        ready.push(ReadyInsertion { id: span.paragraph, insertion, range });
    }

    // Bookmarks come first, as references need them, and then the numbers that references show.
    sort_by_number(&mut ready, |ready| {
        let object = &ready.insertion.object;
        match object.kind {
            ObjectKind::Bookmark => 0,
            _ if object.content.starts_with("SEQ") => 1,
            _ => 2,
        }
    });
    let mut calls = Calls::default();
    for ReadyInsertion { id, insertion, range } in ready {
        let is_above_table =
            context.paragraph(id.span().following()).cell != context.paragraph(id).cell;
        let content = &insertion.object.content;
        match (insertion.object.kind, content.split_once(' ')) {
            (ObjectKind::Bookmark, _) => calls.add(move || range.insert_bookmark(content)),
            (ObjectKind::Footnote, _) => calls.add(move || range.insert_footnote(Some(content))),
            (ObjectKind::Endnote, _) => calls.add(move || range.insert_endnote(Some(content))),
            // `insertField` has failed for a caption above a table (office-js #5059).
            (_, Some(("SEQ", _))) if is_above_table => {
                let xml = field_package(content, &insertion.field_result);
                calls.add(move || range.insert_ooxml(&xml, InsertLocation::Replace));
            }
            (_, Some((keyword, arguments))) => {
                let kind = if keyword == "SEQ" { FieldType::Seq } else { FieldType::Ref };
                calls.add(move || {
                    range.insert_field(
                        InsertLocation::Replace,
                        Some(kind),
                        Some(arguments),
                        Some(true),
                    )
                });
            }
            (_, None) => {}
        }
    }
    context.send(tracking, calls).await
}

/// The range for an object on the words of `span`, for which the search gave `hits`.
async fn range_for(
    context: &WriteContext<'_>,
    span: &TextSpan,
    kind: ObjectKind,
    hits: &[bindings::Range],
) -> Result<bindings::Range> {
    let &TextSpan { paragraph, range: Range { end, .. } } = span;
    let text = &context.paragraph(paragraph).text;
    let is_on_all_text = span.range.len() >= text.len() && kind != ObjectKind::Field;
    let words = match spanning(hits) {
        Some(words) if !is_on_all_text => words,
        _ => return context.content_range(paragraph),
    };
    if kind != ObjectKind::Bookmark || !text[..end].ends_with(is_mark) {
        return Ok(words);
    }
    // No search reaches the end of a field, so a bookmark that must hold one runs up to the
    // character after it.
    let next = end..end + text[end..].chars().next().map_or(0, char::len_utf8);
    match context.find(&[TextSpan { paragraph, range: next }]).await?.concat().first() {
        Some(next) => Ok(words.expand_to(&next.get_range(Some(RangeGetRangeLocation::Start)))),
        None => context.content_range(paragraph),
    }
}

async fn remove(
    context: &WriteContext<'_>,
    edits: &[ParagraphEdit<'_>],
    tracking: Tracking,
) -> Result<()> {
    let mut calls = Calls::default();
    let mut note_loads = Vec::new();
    let mut note_indexes = Vec::new();
    let mut field_loads = Vec::new();
    let mut fields = Vec::new();
    for &ParagraphEdit { id, edit } in edits {
        let content = context.content_range(id)?;
        for removed in edit.removed().into_iter().rev() {
            let index =
                index_among_kind(&edit.sides.before, removed).ok_or_else(document_changed)?;
            match removed.object.kind {
                ObjectKind::Bookmark => {
                    calls.add(|| context.loaded.root.delete_bookmark(&removed.object.content))
                }
                ObjectKind::Field => {
                    field_loads.push(content.fields().items(Field::CODE));
                    fields.push(removed);
                }
                kind => {
                    let notes = if kind == ObjectKind::Footnote {
                        content.footnotes()
                    } else {
                        content.endnotes()
                    };
                    note_loads.push(notes.items(NoteItem::TYPE));
                    note_indexes.push(index);
                }
            }
        }
    }
    if note_loads.is_empty() && field_loads.is_empty() {
        return context.send(tracking, calls).await;
    }

    let (listed_notes, listed_fields) =
        context.loaded.batch.read((note_loads, field_loads)).await?;
    for (listed, index) in listed_notes.into_iter().zip(note_indexes) {
        let (note, _) = listed.into_iter().nth(index).ok_or_else(document_changed)?;
        calls.add(move || note.delete());
    }
    // Word lists links among the fields, so a field is found by its code, and not by its index.
    for (mut listed, removed) in listed_fields.into_iter().zip(fields) {
        listed.retain(|(_, code)| without_merge_format(code).trim() == removed.object.content);
        let index = removed.earlier_twin_count.min(listed.len().saturating_sub(1));
        let (field, _) = listed.into_iter().nth(index).ok_or_else(document_changed)?;
        calls.add(move || field.delete());
    }
    context.send(tracking, calls).await
}

/// The index of an object among the paragraph's objects of its kind. If twins of it have gone, the
/// last twin that is left is taken.
fn index_among_kind(paragraph: &ParagraphObjects, removed: &Insertion) -> Option<usize> {
    let of_kind = paragraph.objects.iter().filter(|object| object.kind == removed.object.kind);
    let twins = of_kind.enumerate().filter(|(_, object)| **object == removed.object);
    let (index, _) = twins.take(removed.earlier_twin_count + 1).last()?;
    Some(index)
}

/// Writes the words again that the removed fields had replaced.
async fn restore_words(
    session: &WriteSession,
    edits: &[ParagraphEdit<'_>],
    tracking: Tracking,
) -> Result<()> {
    let loaded = session.read().await?;
    let context = session.context(&loaded, vec![StoryId::Body]).await?;
    let mut writes = Vec::new();
    for &ParagraphEdit { id, edit } in edits {
        let rewrite = Rewrite::between(&context.paragraph(id).text, &edit.sides.after.text);
        writes.push(ParagraphSplices { paragraph: id, splices: rewrite.writes() });
    }
    context.send(tracking, splice_calls(&context, &writes, tracking).await?).await
}
