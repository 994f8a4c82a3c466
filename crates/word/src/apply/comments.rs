//! Adding, answering, resolving and deleting comments.

use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{Case, find_all};
use deskhand_base::{Failure, Result};
use deskhand_office::Collection;

use super::search::{TextSpan, spanning};
use super::session::{Calls, WriteContext, document_changed};
use crate::bindings::{self, CommentReply};
use crate::edit::{CommentAnchor, Thread};
use crate::model::{Comment, Document, ParagraphId};
use crate::read::LoadedDocument;

pub struct CommentChange<'a> {
    pub paragraph: ParagraphId,
    pub anchor: &'a CommentAnchor,
    pub thread: &'a BeforeAfter<Option<Thread>>,
}

/// Does the reading that the changes need, and adds their calls.
pub async fn change_comments<'a>(
    context: &WriteContext<'_>,
    changes: &[CommentChange<'a>],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let mut existing = Vec::new();
    let mut new = Vec::new();
    for change in changes {
        match change.anchor.find(context.document, change.paragraph.index) {
            Some(comment) => existing.push((comment, change.thread)),
            None => new.push(change),
        }
    }
    if !existing.is_empty() {
        change_existing(context.loaded, &existing, calls).await?;
    }
    add_new(context, &new, calls).await
}

async fn change_existing<'a>(
    loaded: &LoadedDocument,
    changes: &[(&Comment, &'a BeforeAfter<Option<Thread>>)],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let listed = loaded.root.body().get_comments().items(bindings::Comment::CONTENT);
    let listed = loaded.batch.read(listed).await?;
    let mut reply_loads = Vec::new();
    let mut kept_counts = Vec::new();
    for &(comment, thread) in changes {
        let handle = handle_of(comment, &loaded.document, &listed)?;
        let Some(after) = &thread.after else {
            calls.add(move || handle.delete());
            continue;
        };
        let old_replies = thread.before.as_ref().map_or(&[][..], |before| &before.replies);
        let was_resolved = thread.before.as_ref().is_some_and(|before| before.is_resolved);
        let kept =
            old_replies.iter().zip(&after.replies).take_while(|(old, new)| old == new).count();
        if kept < old_replies.len() {
            reply_loads.push(handle.replies().items(CommentReply::CONTENT));
            kept_counts.push(kept);
        }
        calls.add(move || {
            for text in &after.replies[kept..] {
                handle.reply(text);
            }
            if after.is_resolved != was_resolved {
                handle.set_resolved(after.is_resolved);
            }
        });
    }
    for (replies, kept) in loaded.read_all(reply_loads).await?.into_iter().zip(kept_counts) {
        for (reply, _) in replies.into_iter().skip(kept).rev() {
            calls.add(move || reply.delete());
        }
    }
    Ok(())
}

/// Office's object for a comment of the XML. The two have no id in common, so the comment is known
/// by its letters and digits, and by its place among the comments with the same.
fn handle_of(
    comment: &Comment,
    document: &Document,
    listed: &[(bindings::Comment, String)],
) -> Result<bindings::Comment> {
    let letters = |text: &str| text.replace(|character: char| !character.is_alphanumeric(), "");
    let own_letters = letters(&comment.text);
    let in_body = document.comments.iter().filter(|other| other.paragraph.is_some());
    let twins: Vec<&Comment> =
        in_body.filter(|other| letters(&other.text) == own_letters).collect();
    let listed_twins: Vec<&bindings::Comment> = listed
        .iter()
        .filter(|(_, text)| letters(text) == own_letters)
        .map(|(handle, _)| handle)
        .collect();
    match twins.iter().position(|twin| twin.number == comment.number) {
        Some(index) if twins.len() == listed_twins.len() => Ok(listed_twins[index].clone()),
        _ => Err(Failure::host(format!("Word could not single out comment {}.", comment.number))),
    }
}

async fn add_new<'a>(
    context: &WriteContext<'_>,
    changes: &[&CommentChange<'a>],
    calls: &mut Calls<'a>,
) -> Result<()> {
    let spans: Vec<Vec<TextSpan>> =
        changes.iter().map(|change| quoted_spans(context, change)).collect();
    let mut found = context.find(&spans.concat()).await?.into_iter();
    for (spans, change) in spans.iter().zip(changes) {
        let &&CommentChange { anchor, thread, .. } = change;
        let mut parts = Vec::new();
        for (span, hits) in spans.iter().zip(&mut found) {
            parts.push(match spanning(&hits) {
                Some(words) => words,
                None => context.content_range(span.paragraph)?,
            });
        }
        let range = spanning(&parts).ok_or_else(document_changed)?;
        calls.add(move || {
            let comment = range.insert_comment(&anchor.text);
            let Some(thread) = &thread.after else { return };
            for text in &thread.replies {
                comment.reply(text);
            }
            if thread.is_resolved {
                comment.set_resolved(true);
            }
        });
    }
    Ok(())
}

/// The words that a new comment is on, in their first paragraph and in their last. A span is empty
/// if it is for its whole paragraph.
fn quoted_spans(
    context: &WriteContext,
    &CommentChange { paragraph: id, anchor, .. }: &CommentChange,
) -> Vec<TextSpan> {
    let span = |id: ParagraphId, words: &str, pick: &dyn Fn(&str) -> Option<Range<usize>>| {
        let paragraph = context.paragraph(id);
        // A comment on all the words goes around the fields and links at their ends, too.
        let range = if words == paragraph.words() { None } else { pick(&paragraph.text) };
        TextSpan { paragraph: id, range: range.unwrap_or_default() }
    };
    let lines: Vec<&str> = anchor.quote.split('\n').collect();
    let [opening, .., closing] = lines[..] else {
        return vec![span(id, &anchor.quote, &|text| anchor.range_in(text))];
    };
    let first = id.story.at((id.index + 1).saturating_sub(lines.len()));
    vec![
        span(first, opening, &|text| find_all(text, opening, Case::Sensitive).pop()),
        span(id, closing, &|text| find_all(text, closing, Case::Sensitive).into_iter().next()),
    ]
}
