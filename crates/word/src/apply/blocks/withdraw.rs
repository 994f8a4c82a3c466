//! How a tracked edit of blocks is taken back without a trace.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;

use crate::apply::rejection::{
    Choice, Cluster, Wanted, keep_the_rest, list, mend, reject_and_finish,
};
use crate::apply::search::TextSpan;
use crate::apply::session::{Calls, WriteContext};
use crate::apply::track_changes::Tracking;
use crate::bindings::{ParagraphGetRangeLocation, RangeGetRangeLocation};
use crate::edit::{BlockSource, Blocks, UndoHints};
use crate::model::{
    Attributes, Paragraph, ParagraphId, ParagraphSpan, RevisionKind, parse, without_marks,
};

pub enum WayBack {
    /// The deletions are rejected, and these paragraphs then mended.
    Revive { deletions: Vec<usize>, wanted: Vec<(ParagraphId, Wanted)> },
    /// These changes are rejected, of which some are the blocks that took the old ones' place.
    Reject(Vec<usize>),
    /// What is left of the blocks is removed, and their copy takes its place. It may be nothing.
    /// `run_on` are deleted words at the start of the next paragraph, which have lost their end.
    Copy { remains: Range<usize>, run_on: String },
}

/// A paragraph as a tracked deletion leaves it. One's own insertions go outright, so a paragraph
/// whose end was one is joined to the next.
struct Remnant {
    words: String,
    paragraphs: Range<usize>,
}

/// The remnants of consecutive paragraphs from the index `first`, and any words after the last end.
fn remnants(paragraphs: &[&Paragraph], first: usize, author: &str) -> (Vec<Remnant>, String) {
    let mut all = Vec::new();
    let mut open = Remnant { words: String::new(), paragraphs: first..first };
    for paragraph in paragraphs {
        for piece in &paragraph.pieces {
            if piece.attributes.inserted_by.as_deref() != Some(author) {
                open.words += &without_marks(&piece.text);
            }
        }
        open.paragraphs.end += 1;
        if paragraph.end.inserted_by.as_deref() != Some(author) {
            let next = open.paragraphs.end;
            all.push(std::mem::replace(
                &mut open,
                Remnant { words: String::new(), paragraphs: next..next },
            ));
        }
    }
    (all, open.words)
}

/// The place of a tracked edit of blocks, which is to hold `new` again.
pub struct Returning<'a> {
    pub span: &'a ParagraphSpan,
    pub new: &'a Blocks,
    pub hints: &'a UndoHints,
    /// The edit put other blocks in their place.
    pub is_replaced: bool,
}

impl Returning<'_> {
    pub fn way_back(&self, context: &WriteContext, choice: &Choice) -> WayBack {
        let nothing_left = |run_on| WayBack::Copy { remains: 0..0, run_on };
        let paragraphs: Vec<&Paragraph> = self.span.ids().map(|id| context.paragraph(id)).collect();
        let Some(author) = self.author(&paragraphs) else { return nothing_left(String::new()) };
        let copy = self.copy();
        let (expected, run_on) = match &copy {
            Some(copy) => {
                let (all, run_on) = remnants(&Vec::from_iter(copy), 0, author);
                (all.into_iter().map(|remnant| remnant.words).collect(), run_on)
            }
            None => {
                let words = self.new.paragraphs.iter().map(|old| without_marks(&old.text));
                (words.collect::<Vec<_>>(), String::new())
            }
        };
        // Rows have no copy that would tell what their cells had under the user's own changes.
        let must_be_equal = copy.is_some() || !self.hints.overwrote_own_change();
        let (found, _) = remnants(&paragraphs, self.span.range.start, author);
        let Some(remains) = self.window(choice, &found, &expected, author, must_be_equal) else {
            return nothing_left(run_on);
        };

        let ids = || self.span.story.span(remains.clone()).ids();
        let mut own = Vec::new();
        let mut reaches_beyond = false;
        for (number, revision) in ids().flat_map(|id| choice.at(id)) {
            if revision.author == author
                && (self.is_replaced || revision.kind == RevisionKind::Deletion)
            {
                own.push(number);
                reaches_beyond |= revision.paragraphs.start < remains.start
                    || remains.end < revision.paragraphs.end;
            }
        }
        let had_own_changes =
            copy.iter().flatten().flat_map(Paragraph::all_attributes).any(|old| {
                [&old.inserted_by, &old.deleted_by].into_iter().flatten().any(|name| name == author)
            });
        let has_move = ids().any(|id| context.paragraph(id).has_move);
        if copy.is_some() && (had_own_changes || has_move || (self.is_replaced && reaches_beyond)) {
            return WayBack::Copy { remains, run_on };
        }
        if self.is_replaced {
            return WayBack::Reject(own);
        }
        let wanted = match &copy {
            Some(copy) => copy.iter().map(Wanted::like).collect(),
            None => self.wanted_without_copy(),
        };
        WayBack::Revive { deletions: own, wanted: ids().zip(wanted).collect() }
    }

    fn author<'a>(&'a self, paragraphs: &[&'a Paragraph]) -> Option<&'a str> {
        let all = || paragraphs.iter().flat_map(|paragraph| paragraph.all_attributes());
        let guess = || {
            let deleter = all().filter_map(|attributes| attributes.deleted_by.as_deref()).last();
            deleter.or_else(|| all().find_map(|attributes| attributes.inserted_by.as_deref()))
        };
        self.hints.author.as_deref().or_else(guess)
    }

    /// The paragraphs of the copy, with the tracked changes that they had.
    fn copy(&self) -> Option<Vec<Paragraph>> {
        let (BlockSource::Xml(package) | BlockSource::TableOfContents(package)) = &self.new.source
        else {
            return None;
        };
        Some(parse::document(&package.open().ok()?.joined("")).ok()?.body)
    }

    /// The paragraphs that are most like the expected remnants, among those that the author has
    /// changed. The place may also hold paragraphs that were deleted before or since.
    fn window(
        &self,
        choice: &Choice,
        found: &[Remnant],
        expected: &[String],
        author: &str,
        must_be_equal: bool,
    ) -> Option<Range<usize>> {
        let is_changed = |remnant: &Remnant| {
            let ids = self.span.story.span(remnant.paragraphs.clone()).ids();
            ids.flat_map(|id| choice.at(id)).any(|(_, revision)| revision.author == author)
        };
        let mut best: Option<(usize, Range<usize>)> = None;
        for window in found.windows(expected.len().max(1)).filter(|_| !expected.is_empty()) {
            let pairs = window.iter().zip(expected);
            let equal = pairs.filter(|(found, expected)| found.words == **expected).count();
            let is_possible =
                (equal == expected.len() || !must_be_equal) && window.iter().any(is_changed);
            if is_possible && best.as_ref().is_none_or(|(most, _)| equal > *most) {
                best =
                    Some((equal, window.first()?.paragraphs.start..window.last()?.paragraphs.end));
            }
        }
        best.map(|(_, range)| range)
    }

    fn wanted_without_copy(&self) -> Vec<Wanted> {
        let missing = Tracking::from(self.hints.overwrote_own_change());
        let wanted = |text: &String| Wanted {
            text: text.clone(),
            missing,
            ..Wanted::like(Paragraph::empty())
        };
        self.new.paragraphs.iter().map(|old| wanted(&old.text)).collect()
    }
}

/// Rejects deletions, which leaves every paragraph at its index.
pub async fn revive(
    context: &WriteContext<'_>,
    clusters: Vec<Cluster>,
    mut wanted: HashMap<ParagraphId, Wanted>,
) -> Result<()> {
    // The user's paragraphs that come back along are deleted in the same batch, so that not even a
    // reload can come in between.
    let mut again = Calls::default();
    for id in clusters.iter().flat_map(|cluster| cluster.span.ids()) {
        let paragraph = context.paragraph(id);
        if !wanted.contains_key(&id) && paragraph.is_deleted() && paragraph.cell.is_none() {
            let whole = context.whole_range(&id.span())?;
            again.add(move || whole.delete());
        }
    }
    keep_the_rest(context, &clusters, &mut wanted);
    reject_and_finish(context, clusters, again, async |now| {
        wanted.retain(|&id, _| {
            !now.paragraph(id).is_deleted() || !context.paragraph(id).is_deleted()
        });
        mend(context.session, wanted).await
    })
    .await
}

/// Removes deleted words from the starts of paragraphs, where they are all that is deleted there.
pub async fn remove_run_ons(
    context: &WriteContext<'_>,
    mut run_ons: Vec<(ParagraphId, String)>,
) -> Result<()> {
    run_ons.retain(|(id, words)| {
        let pieces = context.paragraph(*id).pieces.iter();
        let deleted = pieces.take_while(|piece| piece.attributes.is_deleted());
        let words_only = deleted.filter(|piece| piece.mark.is_none());
        !words.is_empty()
            && words_only.map(|piece| piece.text.as_str()).collect::<String>() == *words
    });
    let first_character = |&(paragraph, _): &(ParagraphId, String)| {
        let first = context.paragraph(paragraph).text.chars().next();
        TextSpan { paragraph, range: 0..first.map_or(0, char::len_utf8) }
    };
    let spans: Vec<TextSpan> = run_ons.iter().map(first_character).collect();
    let mut calls = Calls::default();
    for (span, hits) in spans.iter().zip(context.find(&spans).await?) {
        let start =
            context.handle(span.paragraph)?.get_range(Some(ParagraphGetRangeLocation::Start));
        let deleted = match hits.first() {
            Some(first) => start.expand_to(&first.get_range(Some(RangeGetRangeLocation::Start))),
            None if span.range.is_empty() => context.content_range(span.paragraph)?,
            None => continue,
        };
        calls.add(move || deleted.delete());
    }
    context.send(Tracking::Off, calls).await
}

/// How far below inserted paragraphs their end is looked for.
const MAX_STRAY_DISTANCE: usize = 50;

/// The paragraph that has got the tracked end of the `inserted` ones, which are about to go.
///
/// If the user presses Enter at the end of such a paragraph without tracking, it gets a plain end,
/// and the user's own paragraph the tracked one. At the end of a story, the tracked end is the one
/// above the insertion.
pub fn stray_end(
    context: &WriteContext,
    inserted: &ParagraphSpan,
    author: &str,
) -> Option<Cluster> {
    let is_own = |attributes: &Attributes| attributes.inserted_by.as_deref() == Some(author);
    let has_own_words =
        |id| context.paragraph(id).pieces.iter().any(|piece| is_own(&piece.attributes));
    let has_own_end = |id| is_own(&context.paragraph(id).end);
    if !inserted.ids().any(|id| has_own_words(id) && !has_own_end(id)) {
        return None;
    }
    let below = inserted.story.span(inserted.range.end..inserted.range.end + MAX_STRAY_DISTANCE);
    let mut candidates =
        below.ids().take_while(|&id| !has_own_words(id)).chain([inserted.previous()]);
    let stray = candidates.find(|&id| has_own_end(id) && !has_own_words(id))?;
    // Word would accept a tracked insertion that goes on after the end along with it.
    let next =
        if stray == inserted.previous() { inserted.following() } else { stray.span().following() };
    let goes_on = context.paragraph(next).all_attributes().next().is_some_and(is_own);
    (!goes_on).then(|| Cluster::of_all(stray.span(), RevisionKind::Insertion, author))
}

pub async fn accept_ends(context: &WriteContext<'_>, mut ends: Vec<Cluster>) -> Result<()> {
    ends.dedup_by(|next, kept| next.span == kept.span);
    list(context, &mut ends).await?;
    let mut calls = Calls::default();
    for handle in ends.iter().flat_map(|end| &end.handles) {
        calls.add(|| handle.accept());
    }
    context.send(context.session.tracking(), calls).await
}
