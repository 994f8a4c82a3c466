//! Changing the words of paragraphs.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::text::Splice;

use super::format::{FormatGoal, format_paragraphs};
use super::rejection::Choice;
use super::restore_xml::{self, UndoneText};
use super::search::{TextSpan, spanning};
use super::session::{Calls, PlacedEdit, WriteContext, tracking_for};
use super::track_changes::Tracking;
use super::withdraw_text::{Fit, Withdrawal, withdraw};
use super::{comments, unanchored_insert};
use crate::bindings::{self, InsertLocation, ParagraphInsertTextLocation};
use crate::edit::{
    Edit, EditKind, TextEdit, WriteSite, overwritten_bookmarks, touches_hidden_text,
};
use crate::model::{InlineObject, ParagraphFormatting, ParagraphId};

/// What is to be written in one paragraph.
#[derive(Clone)]
pub struct ParagraphSplices {
    pub paragraph: ParagraphId,
    /// The splices, last first, so that their offsets hold while they are written.
    pub splices: Vec<Splice>,
}

/// A change of one paragraph's words, as part of `edit`.
pub struct TextWrite<'a> {
    pub paragraph: ParagraphId,
    pub edit: &'a Edit,
    pub text: &'a TextEdit,
}

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut writes = Vec::new();
    let mut with_hidden_text = Vec::new();
    for PlacedEdit { edit, span } in edits {
        let EditKind::Text(text) = &edit.kind else { continue };
        let paragraph = span.first();
        if touches_hidden_text(context.paragraph(paragraph), &text.rewrite.writes()) {
            with_hidden_text.push(paragraph);
        }
        if !text.rewrite.is_empty() {
            writes.push(TextWrite { paragraph, edit, text });
        }
    }
    let tracking = tracking_for(edits);
    let sent = if with_hidden_text.is_empty() {
        write_visible(context, &writes, tracking).await
    } else {
        write_hidden(context, &writes, &with_hidden_text, tracking).await
    };
    let mended = context.session.finish_after(&sent, comments::add_again(context, &writes)).await;
    sent.and(mended)
}

/// Writes words whose sites a search can find. `tracking` is for those that are no undo.
pub async fn write_visible(
    context: &WriteContext<'_>,
    writes: &[TextWrite<'_>],
    tracking: Tracking,
) -> Result<()> {
    let splices_of = |write: &TextWrite| ParagraphSplices {
        paragraph: write.paragraph,
        splices: write.text.rewrite.writes(),
    };
    if !writes.iter().any(|write| write.edit.is_undo()) {
        return type_splices(context, writes.iter().map(splices_of).collect(), tracking, false)
            .await;
    }

    let choice = Choice::new(context.document);
    let mut withdrawals = Vec::new();
    let (mut tracked, mut untracked) = (Vec::new(), Vec::new());
    let mut retyped = Vec::new();
    for write @ &TextWrite { paragraph, edit, text } in writes {
        let mut tracking = Tracking::Off;
        if edit.is_tracked {
            let withdrawal = Withdrawal::new(&choice, paragraph, &text.rewrite, &edit.hints);
            // The XML keeps the dates of the user's own changes, which mending does not.
            let is_exact = withdrawal.fit == Fit::Exact && edit.can_reject;
            let has_xml = has_xml_of_all(text);
            if !withdrawal.deletions.is_empty() && (is_exact || !has_xml) {
                withdrawals.push(withdrawal);
                continue;
            }
            if !has_xml {
                tracking = withdrawal.tracking_of_missing(context.paragraph(paragraph));
            }
        }
        if tracking == Tracking::On { &mut tracked } else { &mut untracked }
            .push(splices_of(write));
        retyped.push(UndoneText { paragraph, edit: text });
    }
    withdraw(context, choice, &withdrawals).await?;
    let mut sent = type_splices(context, untracked, Tracking::Off, true).await;
    if sent.is_ok() {
        sent = type_splices(context, tracked, Tracking::On, true).await;
    }
    let session = context.session;
    let restored = session.finish_after(&sent, restore_xml::write(session, retyped)).await;
    sent.and(restored)
}

/// Whether an undo has the XML of all the words that it brings back, with the deletions there.
fn has_xml_of_all(edit: &TextEdit) -> bool {
    let inverse = edit.rewrite.inverse();
    let mut returning = inverse.splices().iter().map(|splice| &splice.range);
    returning.all(|range| {
        let mut originals = edit.originals.iter().filter(|original| original.includes_deletions);
        range.is_empty()
            || originals.any(|original| {
                original.range.start <= range.start && range.end <= original.range.end
            })
    })
}

/// Types splices. All searching is done before any of them is written.
pub async fn type_splices(
    context: &WriteContext<'_>,
    mut writes: Vec<ParagraphSplices>,
    tracking: Tracking,
    is_undo: bool,
) -> Result<()> {
    let mut after_notes = Calls::default();
    if is_undo {
        after_notes = unanchored_insert::insert_after_notes(context, &mut writes).await?;
    }
    for ParagraphSplices { paragraph, splices } in &mut writes {
        unanchored_insert::move_to_anchors(splices, &context.paragraph(*paragraph).text, &[]);
    }
    let mut calls = splice_calls(context, &writes, tracking).await?;
    calls.append(after_notes);
    context.send(tracking, calls).await
}

/// Word's search skips hidden text, so the paragraphs with such text are shown first. The step for
/// formatting hides it again, or this does if the writing fails.
async fn write_hidden(
    context: &WriteContext<'_>,
    writes: &[TextWrite<'_>],
    with_hidden_text: &[ParagraphId],
    tracking: Tracking,
) -> Result<()> {
    let session = context.session;
    let mut unhide = Calls::default();
    for &id in with_hidden_text {
        let content = context.content_range(id)?;
        unhide.add(move || content.font().set_hidden(false));
    }
    let written = async {
        context.send(Tracking::Off, unhide).await?;
        let loaded = session.read().await?;
        let stories = writes.iter().map(|write| write.paragraph.story).collect();
        write_visible(&session.context(&loaded, stories).await?, writes, tracking).await
    };
    let outcome = written.await;
    if outcome.is_err() {
        let as_before = |&id: &ParagraphId| FormatGoal {
            paragraph: id,
            formatting: ParagraphFormatting::of(context.paragraph(id)),
        };
        let goals = with_hidden_text.iter().map(as_before).collect();
        session.despite_stop(format_paragraphs(session, goals, Tracking::Off)).await.ok();
    }
    outcome
}

/// A splice with the hits of the search for its site.
struct FoundSplice<'a> {
    splice: &'a Splice,
    site: WriteSite,
    hits: Vec<bindings::Range>,
}

/// Searches for the sites of all splices and gives a call for each paragraph that writes them.
pub async fn splice_calls<'a, 'b: 'a>(
    context: &WriteContext<'b>,
    writes: &'a [ParagraphSplices],
    tracking: Tracking,
) -> Result<Calls<'a>> {
    let mut spans = Vec::new();
    for &ParagraphSplices { paragraph, ref splices } in writes {
        for splice in splices {
            if let Some(range) =
                WriteSite::of(splice, &context.paragraph(paragraph).text).searched()
            {
                spans.push(TextSpan { paragraph, range });
            }
        }
    }
    let mut hits_by_span = context.find(&spans).await?.into_iter();

    let mut calls = Calls::default();
    for ParagraphSplices { paragraph: id, splices } in writes {
        let handle = context.handle(*id)?.clone();
        let paragraph = context.paragraph(*id);
        let mut at_hits = Vec::new();
        let mut at_ends = Vec::new();
        for splice in splices {
            match WriteSite::of(splice, &paragraph.text) {
                WriteSite::ParagraphStart => {
                    at_ends.push((splice, ParagraphInsertTextLocation::Start))
                }
                WriteSite::ParagraphEnd => at_ends.push((splice, ParagraphInsertTextLocation::End)),
                site => at_hits.push(FoundSplice {
                    splice,
                    site,
                    hits: hits_by_span.next().unwrap_or_default(),
                }),
            }
        }
        // A tracked deletion keeps its text, and so its bookmarks.
        let mut bookmarks = Vec::new();
        if tracking == Tracking::Off && context.document.supports.bookmarks {
            bookmarks = overwritten_bookmarks(paragraph, splices);
        }
        calls.add(move || {
            let new_words: Vec<NewWords> = at_hits.iter().filter_map(FoundSplice::write).collect();
            for (splice, location) in at_ends {
                handle.insert_text(&splice.text, location);
            }
            for bookmark in bookmarks {
                restore_bookmark(bookmark, &new_words);
            }
        });
    }
    Ok(calls)
}

/// Words that a splice has written.
struct NewWords {
    /// The range of the old text that they replace.
    replaced: Range<usize>,
    written: bindings::Range,
}

impl FoundSplice<'_> {
    /// Writes the new words at the first hit, and empties the other hits.
    fn write(&self) -> Option<NewWords> {
        let location = match self.site {
            WriteSite::AtStartOf(_) => InsertLocation::Start,
            WriteSite::AtEndOf(_) => InsertLocation::End,
            _ => InsertLocation::Replace,
        };
        let (first, rest) = self.hits.split_first()?;
        // A deletion is a replacement by nothing, because `delete` lets smart cut and paste take a
        // space along.
        for hit in rest.iter().rev() {
            hit.insert_text("", location);
        }
        let written = first.insert_text(&self.splice.text, location);
        if self.splice.text.is_empty() {
            return None;
        }
        Some(NewWords { replaced: self.splice.range.clone(), written })
    }
}

/// Puts a bookmark around the words that have replaced its own. `new_words` are last first.
fn restore_bookmark(bookmark: &InlineObject, new_words: &[NewWords]) {
    let Range { start, end } = bookmark.range;
    let inside =
        new_words.iter().rev().filter(|new| start < new.replaced.end && new.replaced.start < end);
    let inside: Vec<bindings::Range> = inside.map(|new| new.written.clone()).collect();
    if let Some(range) = spanning(&inside) {
        range.insert_bookmark(&bookmark.key);
    }
}
