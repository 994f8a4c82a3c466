//! Changing the words of paragraphs, and taking such a change back while it is still a tracked one.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::text::{Rewrite, Splice};

use super::format::{FormatGoal, format_paragraphs};
use super::restore_xml::{self, UndoneText};
use super::revisions::load_revisions;
use super::search::{TextSpan, spanning};
use super::session::{Calls, PlacedEdit, WriteContext, tracking_for};
use super::track_changes::Tracking;
use super::unanchored_insert;
use crate::bindings::{self, InsertLocation, ParagraphInsertTextLocation};
use crate::edit::{EditKind, WriteSite, overwritten_bookmarks, touches_hidden_text};
use crate::model::{
    Attributes, InlineObject, Paragraph, ParagraphFormatting, ParagraphId, Revision, RevisionKind,
    StoryId,
};

/// What is to be written in one paragraph.
#[derive(Clone)]
pub struct ParagraphSplices {
    pub paragraph: ParagraphId,
    /// The splices, last first, so that their offsets hold while they are written.
    pub splices: Vec<Splice>,
}

/// An undo that can reject the tracked deletions of its edit, if Word lists them as the XML does.
struct Rejection {
    writes: ParagraphSplices,
    /// The authors of the deletions that Word should list for the paragraph, in order.
    expected_authors: Vec<String>,
    /// The indexes in that list of the deletions to reject.
    indexes: Vec<usize>,
}

#[derive(Clone, Copy)]
struct WriteMode {
    tracking: Tracking,
    is_undo: bool,
}

pub async fn write(context: &WriteContext<'_>, edits: &[PlacedEdit<'_>]) -> Result<()> {
    let mut typed = Vec::new();
    let mut rejections = Vec::new();
    let mut loads = Vec::new();
    let mut undone = HashMap::new();
    let mut deletions_by_story = HashMap::new();
    for PlacedEdit { edit, span } in edits {
        let EditKind::Text(text_edit) = &edit.kind else { continue };
        let id = span.first();
        let writes = ParagraphSplices { paragraph: id, splices: text_edit.rewrite.writes() };
        if edit.is_undo() {
            undone.insert(id, text_edit);
        }
        if edit.is_undo_by_rejection() {
            let deletions = deletions_by_story
                .entry(id.story)
                .or_insert_with(|| deletions_in(context, id.story));
            let here = deletions_at(deletions, id.index);
            if let Some(indexes) =
                deletions_to_reject(context.paragraph(id), &text_edit.rewrite, &here)
            {
                loads.push(load_revisions(&context.content_range(id)?.get_tracked_changes()));
                rejections.push(Rejection::new(writes, &here, indexes));
                continue;
            }
        }
        typed.push(writes);
    }

    // A rejected edit loses its inserted words by an untracked deletion, and gets its old ones back
    // by rejecting their deletions.
    let mut removals = Vec::new();
    let mut rejected = Calls::default();
    for (mut listed, mut rejection) in
        context.loaded.read_all(loads).await?.into_iter().zip(rejections)
    {
        listed.retain(|revision| revision.kind == Some(RevisionKind::Deletion));
        if !listed.iter().map(|revision| &revision.author).eq(&rejection.expected_authors) {
            typed.push(rejection.writes);
            continue;
        }
        for &index in rejection.indexes.iter().rev() {
            let handle = listed[index].handle.clone();
            rejected.add(move || handle.reject());
        }
        rejection.writes.splices.retain_mut(|splice| {
            splice.text.clear();
            !splice.range.is_empty()
        });
        removals.push(rejection.writes);
    }
    let mut untracked = splice_calls(context, &removals, Tracking::Off).await?;
    untracked.append(rejected);

    let mode = WriteMode { tracking: tracking_for(edits), is_undo: !undone.is_empty() };
    let in_hidden_text = typed
        .iter()
        .filter(|writes| touches_hidden_text(context.paragraph(writes.paragraph), &writes.splices));
    let with_hidden_text: Vec<ParagraphId> =
        in_hidden_text.map(|writes| writes.paragraph).collect();
    if with_hidden_text.is_empty() {
        write_visible(context, untracked, &typed, mode).await?;
    } else {
        context.send(Tracking::Off, untracked).await?;
        write_hidden(context, &typed, &with_hidden_text, mode).await?;
    }

    let retyped = typed.iter().filter_map(|writes| {
        Some(UndoneText { paragraph: writes.paragraph, edit: undone.get(&writes.paragraph)? })
    });
    restore_xml::write(context.session, retyped.collect()).await
}

impl Rejection {
    /// `indexes` are into `deletions`, which are those of the paragraph.
    fn new(writes: ParagraphSplices, deletions: &[&Revision], indexes: Vec<usize>) -> Self {
        // The range of a paragraph's content does not list the deletion of its end alone.
        let is_listed = |deletion: &&&Revision| deletion.text != "\n";
        let listed = deletions.iter().filter(is_listed);
        let listed_index = |index: usize| deletions[..index].iter().filter(is_listed).count();
        Self {
            writes,
            expected_authors: listed.map(|deletion| deletion.author.clone()).collect(),
            indexes: indexes.into_iter().map(listed_index).collect(),
        }
    }
}

fn deletions_in(context: &WriteContext, story: StoryId) -> Vec<Revision> {
    let mut revisions = Revision::all_in(story, &context.index.story(story).paragraphs);
    revisions.retain(|revision| revision.kind == RevisionKind::Deletion);
    revisions
}

/// Those of a story's deletions that touch the paragraph with this index.
fn deletions_at(deletions: &[Revision], index: usize) -> Vec<&Revision> {
    let first = deletions.partition_point(|deletion| deletion.paragraphs.end <= index);
    deletions[first..].iter().take_while(|deletion| deletion.paragraphs.start <= index).collect()
}

/// The indexes of the deletions that hold exactly what `rewrite` puts back. There are none to rely
/// on unless all that it takes out is a tracked insertion.
fn deletions_to_reject(
    paragraph: &Paragraph,
    rewrite: &Rewrite,
    deletions: &[&Revision],
) -> Option<Vec<usize>> {
    let mut indexes = Vec::new();
    for touching in rewrite.splices().chunk_by(|splice, next| splice.range.end == next.range.start)
    {
        let range = touching.first()?.range.start..touching.last()?.range.end;
        if !paragraph.attributes_in(range.clone()).all(Attributes::is_inserted) {
            return None;
        }
        let old_text: String = touching.iter().map(|splice| splice.text.as_str()).collect();
        if old_text.is_empty() {
            continue;
        }
        // The old words are all the deletions of one author there, and only one author may fit.
        let here_by = |author: &str| -> Vec<usize> {
            let is_one = |deletion: &Revision| {
                deletion.author == author
                    && deletion.paragraphs.len() == 1
                    && (range.start..=range.end).contains(&deletion.offset)
            };
            (0..deletions.len()).filter(|&index| is_one(deletions[index])).collect()
        };
        let mut candidates: Vec<Vec<usize>> =
            deletions.iter().map(|deletion| here_by(&deletion.author)).collect();
        candidates.retain(|candidate| {
            candidate.iter().map(|&index| deletions[index].text.as_str()).collect::<String>()
                == old_text
        });
        candidates.dedup();
        let [only] = candidates.as_slice() else { return None };
        indexes.extend(only);
    }
    Some(indexes)
}

/// Sends `untracked` and then the writes. All searching is done before either.
async fn write_visible(
    context: &WriteContext<'_>,
    untracked: Calls<'_>,
    writes: &[ParagraphSplices],
    mode: WriteMode,
) -> Result<()> {
    let mut writes = writes.to_vec();
    let mut after_notes = Calls::default();
    if mode.is_undo {
        after_notes = unanchored_insert::insert_after_notes(context, &mut writes).await?;
    }
    for ParagraphSplices { paragraph, splices } in &mut writes {
        unanchored_insert::move_to_anchors(splices, &context.paragraph(*paragraph).text, &[]);
    }
    let mut calls = splice_calls(context, &writes, mode.tracking).await?;
    calls.append(after_notes);
    context.send(Tracking::Off, untracked).await?;
    context.send(mode.tracking, calls).await
}

/// Word's search skips hidden text, so the paragraphs with such text are shown first. The step for
/// formatting hides it again, or this does if the writing fails.
async fn write_hidden(
    context: &WriteContext<'_>,
    writes: &[ParagraphSplices],
    with_hidden_text: &[ParagraphId],
    mode: WriteMode,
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
        let stories = writes.iter().map(|writes| writes.paragraph.story).collect();
        write_visible(&session.context(&loaded, stories).await?, Calls::default(), writes, mode)
            .await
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

/// Searches for the sites of all splices in one round trip, and gives the calls that write them.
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
