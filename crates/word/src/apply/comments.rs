//! Adding, answering, resolving and deleting comments.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{Case, Rewrite, find_all};
use deskhand_base::{Failure, Result};
use deskhand_office::Collection;

use super::search::{TextSpan, spanning};
use super::session::{Calls, WriteContext, document_changed};
use super::text::TextWrite;
use crate::bindings::{self, CommentReply};
use crate::edit::{CommentAnchor, Thread, comments_with_text};
use crate::model::{Comment, Document, ParagraphId, StoryId, overlap};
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
    let handles = handles_by_number(&loaded.document, listed);
    let mut reply_loads = Vec::new();
    let mut going_replies = Vec::new();
    for &(comment, thread) in changes {
        let unclear =
            || Failure::host(format!("Word could not single out comment {}.", comment.number));
        let handle = handles.get(&comment.number).ok_or_else(unclear)?.clone();
        let Some(after) = &thread.after else {
            calls.add(move || handle.delete());
            continue;
        };
        // The replies that stay are left alone, as they would come back under the user's name.
        let mut new_replies = after.replies.iter().peekable();
        let goes = |reply: &Comment| new_replies.next_if(|new| *new == reply.text.trim()).is_none();
        let going: Vec<bool> = comment.replies.iter().map(goes).collect();
        if going.contains(&true) {
            reply_loads.push(handle.replies().items(CommentReply::CONTENT));
            going_replies.push(going);
        }
        let was_resolved = comment.is_resolved;
        calls.add(move || {
            for text in new_replies {
                handle.reply(text);
            }
            if after.is_resolved != was_resolved {
                handle.set_resolved(after.is_resolved);
            }
        });
    }
    for (replies, going) in loaded.read_all(reply_loads).await?.into_iter().zip(going_replies) {
        for ((reply, _), _) in replies.into_iter().zip(going).filter(|(_, goes)| *goes).rev() {
            calls.add(move || reply.delete());
        }
    }
    Ok(())
}

/// Office's objects for the comments of the XML. The two have no id in common, so a comment is
/// known by its letters and digits, and by its place among the comments with the same.
fn handles_by_number(
    document: &Document,
    listed: Vec<(bindings::Comment, String)>,
) -> HashMap<usize, bindings::Comment> {
    let letters = |text: &str| text.replace(|character: char| !character.is_alphanumeric(), "");
    let mut twins: HashMap<String, (Vec<usize>, Vec<bindings::Comment>)> = HashMap::new();
    for comment in document.comments.iter().filter(|comment| comment.paragraph.is_some()) {
        twins.entry(letters(&comment.text)).or_default().0.push(comment.number);
    }
    for (handle, text) in listed {
        twins.entry(letters(&text)).or_default().1.push(handle);
    }
    let clear = twins.into_values().filter(|(numbers, handles)| numbers.len() == handles.len());
    clear.flat_map(|(numbers, handles)| numbers.into_iter().zip(handles)).collect()
}

/// Adds the comments again that Word has dropped because all their words were replaced, on the new
/// words. `before` is from before that write.
pub async fn add_again(before: &WriteContext<'_>, writes: &[TextWrite<'_>]) -> Result<()> {
    let rewrites: HashMap<ParagraphId, &Rewrite> =
        writes.iter().map(|write| (write.paragraph, &write.text.rewrite)).collect();
    let mut at_risk = Vec::new();
    for comment in &before.document.comments {
        let Some(id) = comment.paragraph.map(|index| StoryId::Body.at(index)) else { continue };
        let Some(rewrite) = rewrites.get(&id) else { continue };
        let anchor = CommentAnchor::of(before.document, comment);
        let Some(words) = anchor.and_then(|anchor| anchor.range_in(rewrite.before())) else {
            continue;
        };
        let inverse = rewrite.inverse();
        let pairs = rewrite.splices().iter().zip(inverse.splices());
        let over: Vec<_> =
            pairs.filter(|(old, _)| !overlap(&old.range, &words).is_empty()).collect();
        let replaced: usize = over.iter().map(|(old, _)| overlap(&old.range, &words).len()).sum();
        if let (Some((_, first)), Some((_, last))) = (over.first(), over.last())
            && replaced == words.len()
        {
            at_risk.push((id, comment, rewrite.after(), first.range.start..last.range.end));
        }
    }
    if at_risk.is_empty() {
        return Ok(());
    }

    let loaded = before.session.read().await?;
    let context = before.session.context(&loaded, vec![StoryId::Body]).await?;
    let mut lost = Vec::new();
    for (id, comment, text, range) in at_risk {
        if comments_with_text(context.document, id.index, comment.text.trim()).next().is_none() {
            let anchor =
                CommentAnchor::new(context.document, id.index, comment.text.trim(), &text, range);
            lost.push((id, anchor, BeforeAfter::new(None, Some(Thread::of(comment)))));
        }
    }
    let changes: Vec<CommentChange> = lost
        .iter()
        .map(|(paragraph, anchor, thread)| CommentChange { paragraph: *paragraph, anchor, thread })
        .collect();
    let mut calls = Calls::default();
    add_new(&context, &Vec::from_iter(&changes), &mut calls).await?;
    context.send(before.session.tracking(), calls).await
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
            for text in thread.replies.iter().filter(|text| !text.is_empty()) {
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
