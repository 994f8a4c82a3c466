//! Inserting notes, fields and bookmarks in paragraphs of the body, and taking them out again.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{CLOSING_MARK, Lean, Rewrite, Splice, is_mark};
use deskhand_office::Collection;

use super::rejection::Choice;
use super::search::{TextSpan, spanning};
use super::session::{
    Calls, PlacedEdit, WriteContext, WriteSession, document_changed, tracking_for,
};
use super::text::{TextWrite, write_visible};
use super::track_changes::Tracking;
use super::withdraw_text::{Fit, Withdrawal, withdraw};
use crate::bindings::{self, Field, FieldType, InsertLocation, NoteItem, RangeGetRangeLocation};
use crate::edit::{
    Edit, EditKind, InlineObjectsEdit, Insertion, ParagraphObjects, TextEdit, without_merge_format,
};
use crate::model::{Mark, ObjectKind, Paragraph, ParagraphId, Piece, StoryId, sort_by_number};
use crate::plan::compose::field_package;

struct ParagraphEdit<'a> {
    id: ParagraphId,
    whole: &'a Edit,
    edit: &'a InlineObjectsEdit,
}

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut adding = Vec::new();
    let mut removing = Vec::new();
    for PlacedEdit { edit: whole, span } in edits {
        let EditKind::InlineObjects(edit) = &whole.kind else { continue };
        let group = if edit.added().is_empty() { &mut removing } else { &mut adding };
        group.push(ParagraphEdit { id: span.first(), whole, edit });
    }
    let session = context.session;
    let tracking = tracking_for(edits);
    let sent = remove(context, &removing, tracking).await;
    session.finish_after(&sent, restore_words(context, &removing)).await.and(sent)?;

    if adding.is_empty() {
        return Ok(());
    }
    if adding.iter().any(|adding| adding.whole.is_undo() && adding.whole.is_tracked) {
        adding = revive_notes(session, adding).await?;
    }
    let loaded = session.read().await?;
    let context = session.context(&loaded, vec![StoryId::Body]).await?;
    let was_own_insertion = |adding: &ParagraphEdit| {
        adding.whole.is_tracked && adding.whole.hints.overwrote_own_change()
    };
    let is_tracked = tracking == Tracking::On || adding.iter().any(was_own_insertion);
    add(&context, &adding, Tracking::from(is_tracked)).await
}

/// Brings back the notes that are still tracked as deleted, and gives the edits that are left.
async fn revive_notes<'a>(
    session: &WriteSession,
    edits: Vec<ParagraphEdit<'a>>,
) -> Result<Vec<ParagraphEdit<'a>>> {
    let loaded = session.read().await?;
    let context = session.context(&loaded, vec![StoryId::Body]).await?;
    let choice = Choice::new(context.document);
    let marks_back = |ParagraphEdit { edit, .. }: &ParagraphEdit| {
        let mark = |note: &Insertion| Splice {
            range: note.range.end..note.range.end,
            text: CLOSING_MARK.to_string(),
            lean: Lean::Left,
        };
        let notes = edit.added().into_iter().filter(|added| added.object.kind.is_note());
        Rewrite::new(&edit.bare_text, notes.map(mark).collect())
    };
    let rewrites: Vec<Rewrite> = edits.iter().map(marks_back).collect();
    let mut withdrawals = Vec::new();
    let mut left = Vec::new();
    for (edit, rewrite) in edits.into_iter().zip(&rewrites) {
        let mut withdrawal = Withdrawal::new(&choice, edit.id, rewrite, &edit.whole.hints);
        let is_deleted = |piece: &Piece| piece.mark.is_some() && piece.attributes.is_deleted();
        if withdrawal.deletions.is_empty()
            || !context.paragraph(edit.id).pieces.iter().any(is_deleted)
        {
            left.push(edit);
        } else {
            // No call can move a note, so one that comes back beside its place stays there.
            if withdrawal.fit == Fit::Displaced {
                withdrawal.fit = Fit::Exact;
            }
            withdrawals.push(withdrawal);
        }
    }
    withdraw(&context, choice, &withdrawals).await?;
    Ok(left)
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
    for &ParagraphEdit { id, edit, .. } in edits {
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
    for &ParagraphEdit { id, edit, .. } in edits {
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
                    note_indexes.push((index, are_deleted(context.paragraph(id), kind)));
                }
            }
        }
    }
    if note_loads.is_empty() && field_loads.is_empty() {
        return context.send(tracking, calls).await;
    }

    let (listed_notes, listed_fields) =
        context.loaded.batch.read((note_loads, field_loads)).await?;
    for (mut listed, (index, are_deleted)) in listed_notes.into_iter().zip(note_indexes) {
        // Word may list the notes that are tracked as deleted, too.
        if listed.len() == are_deleted.len() {
            let mut are_deleted = are_deleted.into_iter();
            listed.retain(|_| are_deleted.next() == Some(false));
        }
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

/// For each mark of a note of this kind, whether it is tracked as deleted.
fn are_deleted(paragraph: &Paragraph, kind: ObjectKind) -> Vec<bool> {
    let is_note = |piece: &&Piece| match piece.mark {
        Some(Mark::Reference { kind: own, .. }) => own == kind,
        _ => false,
    };
    paragraph.pieces.iter().filter(is_note).map(|piece| piece.attributes.is_deleted()).collect()
}

/// The index of an object among the paragraph's objects of its kind. If twins of it have gone, the
/// last twin that is left is taken.
fn index_among_kind(paragraph: &ParagraphObjects, removed: &Insertion) -> Option<usize> {
    let of_kind = paragraph.objects.iter().filter(|object| object.kind == removed.object.kind);
    let twins = of_kind.enumerate().filter(|(_, object)| **object == removed.object);
    let (index, _) = twins.take(removed.earlier_twin_count + 1).last()?;
    Some(index)
}

/// Writes the words again that the removed fields had replaced. `before` is from before they went.
async fn restore_words(before: &WriteContext<'_>, edits: &[ParagraphEdit<'_>]) -> Result<()> {
    let has_field = |removal: &&ParagraphEdit| {
        removal.edit.removed().iter().any(|removed| removed.object.kind == ObjectKind::Field)
    };
    let edits: Vec<&ParagraphEdit> = edits.iter().filter(has_field).collect();
    if edits.is_empty() {
        return Ok(());
    }
    let loaded = before.session.read().await?;
    let context = before.session.context(&loaded, vec![StoryId::Body]).await?;
    let mut texts = Vec::new();
    for &ParagraphEdit { id, whole, edit } in edits {
        let now = &context.paragraph(id).text;
        if *now != before.paragraph(id).text {
            let rewrite = Rewrite::between(now, &edit.sides.after.text);
            let formatting = BeforeAfter::default();
            let text = TextEdit { rewrite, formatting, originals: Vec::new(), revisions_hash: 0 };
            texts.push((id, whole, text));
        }
    }
    let writes =
        texts.iter().map(|(paragraph, edit, text)| TextWrite { paragraph: *paragraph, edit, text });
    write_visible(&context, &writes.collect::<Vec<_>>(), Tracking::Off).await
}
