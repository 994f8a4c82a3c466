//! Taking tracked formatting back without a trace.

use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use deskhand_ooxml as ooxml;

use super::{FormatGoal, format_paragraphs};
use crate::apply::rejection::{Choice, Cluster, reject_and_finish};
use crate::apply::restore_xml;
use crate::apply::session::{Calls, WriteContext, insist};
use crate::apply::track_changes::Tracking;
use crate::edit::{Edit, FormatObstacles, OriginalXml, ParagraphEnds};
use crate::model::{
    Attributes, Format, FormatRun, Paragraph, ParagraphFormatting, ParagraphId, Piece,
    RevisionKind, overlap, sort_by_number,
};
use crate::plan::compose::{Excerpt, Reformatted, excerpt_of};

/// A paragraph's formatting without a tracked `edit`.
pub struct UndoGoal<'a> {
    pub edit: &'a Edit,
    pub goal: FormatGoal,
}

impl UndoGoal<'_> {
    /// Word leaves a change of formatting to the author who began it, whoever adds to it.
    fn is_by_the_edit(&self, author: &str) -> bool {
        let hints = &self.edit.hints;
        match &hints.author {
            Some(own) => own == author,
            None => {
                self.edit.can_reject
                    && !hints.overwritten_authors.iter().any(|other| other == author)
            }
        }
    }

    /// The words that still have the edit's change, and are to be as they were before it.
    fn unrejected(&self, paragraph: &Paragraph) -> Vec<Range<usize>> {
        let goal = self.goal.formatting.as_goal_for(&ParagraphFormatting::of(paragraph));
        let mut ranges = Vec::new();
        for (range, Piece { attributes: words, .. }) in paragraph.placed_pieces() {
            let is_own = words.reformatted_by.as_ref().is_some_and(|by| self.is_by_the_edit(by));
            // Word drops a comment whose words are all replaced, and no search finds hidden ones.
            if !is_own || !words.enclosure_key.is_empty() || words.is_hidden {
                continue;
            }
            let goes_back = |run: &&FormatRun| {
                words.former.as_ref() == Some(&run.format) && words.direct != run.format
            };
            let runs = goal.runs.iter().filter(goes_back).map(|run| overlap(&run.range, &range));
            ranges.extend(runs.filter(|range| !range.is_empty()));
        }
        ranges
    }
}

/// The ranges of the text that differ. One past the text stands for the paragraph's own formatting.
fn changed_ranges(from: &ParagraphFormatting, to: &ParagraphFormatting) -> Vec<Range<usize>> {
    let pairs = from.run_pairs(to).into_iter().filter(|pair| pair.from != pair.to);
    let mut ranges: Vec<_> = pairs.map(|pair| pair.range).collect();
    if from.without_text() != to.without_text() {
        ranges.push(from.text.len()..from.text.len() + 1);
    }
    ranges
}

/// Rejects the edits' changes, and writes what is then still to be done without tracking.
pub async fn withdraw(context: &WriteContext<'_>, goals: Vec<UndoGoal<'_>>) -> Result<()> {
    if goals.is_empty() {
        return Ok(());
    }
    let mut choice = Choice::new(context.document);
    for undo in &goals {
        let id = undo.goal.paragraph;
        let current = ParagraphFormatting::of(context.paragraph(id));
        let changed = changed_ranges(&current, &undo.goal.formatting.as_goal_for(&current));
        let own = choice.at(id).filter(|(_, revision)| {
            let covered = revision.range_in(id.index);
            revision.kind == RevisionKind::Formatting
                && undo.is_by_the_edit(&revision.author)
                && changed.iter().any(|range| !overlap(range, &covered).is_empty())
        });
        choice.choose(own.map(|(number, _)| number).collect());
    }
    let mut clusters = choice.clusters();
    // What no call could make again must not go.
    let by_paragraph: HashMap<_, _> =
        goals.iter().map(|undo| (undo.goal.paragraph, undo)).collect();
    clusters.retain(|Cluster { span, author, .. }| {
        let can_go =
            |id| can_be_made_again(context.paragraph(id), author, by_paragraph.get(&id).copied());
        !context.document.touches_layout_change(span, Some(author)) && span.ids().all(can_go)
    });
    reject_and_keep_the_rest(context, clusters, &goals).await?;
    replace_unrejected(context, &goals).await?;
    let goals = Vec::from_iter(goals.into_iter().map(|undo| undo.goal));
    // The rejection may have taken untracked formatting of the user's along.
    insist(async || format_paragraphs(context.session, goals.clone(), Tracking::Off).await).await
}

/// Puts words whose change could not be rejected back from their XML, which has their former
/// formatting. Setting that formatting would leave the change, as an empty one.
async fn replace_unrejected(context: &WriteContext<'_>, goals: &[UndoGoal<'_>]) -> Result<()> {
    let session = context.session;
    let loaded = session.read().await?;
    let stories = goals.iter().map(|undo| undo.goal.paragraph.story).collect();
    let now = session.context(&loaded, stories).await?;
    let mut words = Vec::new();
    for undo in goals {
        let id = undo.goal.paragraph;
        words.extend(undo.unrejected(now.paragraph(id)).into_iter().map(|range| (id, range)));
    }
    if words.is_empty() {
        return Ok(());
    }
    let tree = ooxml::parse(&loaded.document.xml)?;
    let mut originals = Vec::new();
    for (id, range) in words {
        let reaches = ParagraphEnds::default();
        let copy =
            excerpt_of(&tree, now.paragraph(id), range.clone(), reaches, Reformatted::AsRejected);
        // The words of a move would no longer be part of it.
        if let Some(Excerpt { xml, bookmarks }) = copy.filter(|it| !it.xml.contains("<w:moveTo ")) {
            let xml = Packed::new(&xml);
            let original =
                OriginalXml { range, includes_deletions: false, reaches, bookmarks, xml };
            originals.push((id, original));
        }
    }
    restore_xml::put(&now, originals).await
}

/// Whether the API can give a paragraph all that it is to keep of an author's tracked formatting.
fn can_be_made_again(paragraph: &Paragraph, author: &str, undo: Option<&UndoGoal>) -> bool {
    // No search finds deleted words, so they cannot be formatted.
    let is_all_ours = undo.is_some_and(|undo| !undo.edit.hints.overwrote_own_change());
    let is_deleted_change =
        |words: &Attributes| words.is_deleted() && words.reformatted_by.as_deref() == Some(author);
    if !is_all_ours && paragraph.pieces.iter().any(|piece| is_deleted_change(&piece.attributes)) {
        return false;
    }
    let goal = undo.map(|undo| &undo.goal.formatting);
    let can_set = |attributes: &Attributes, wanted: &Format| {
        let former = attributes.former.as_ref();
        let former = former.filter(|_| attributes.reformatted_by.as_deref() == Some(author));
        former.is_none_or(|former| FormatObstacles::can_set(former, wanted))
    };
    let mut pieces = paragraph.placed_pieces().filter(|(range, _)| !range.is_empty());
    can_set(&paragraph.end, goal.map_or(&paragraph.direct, |goal| &goal.direct))
        && pieces.all(|(range, Piece { attributes, .. })| {
            can_set(
                attributes,
                goal.and_then(|goal| goal.format_at(range.start)).unwrap_or(&attributes.direct),
            )
        })
}

/// Rejects changes of formatting, and makes again, as tracked, what they held besides the `goals`.
pub async fn reject_and_keep_the_rest(
    context: &WriteContext<'_>,
    clusters: Vec<Cluster>,
    goals: &[UndoGoal<'_>],
) -> Result<()> {
    reject_and_finish(context, clusters, Calls::default(), async |now| {
        let goals: HashMap<_, _> = goals.iter().map(|undo| (undo.goal.paragraph, undo)).collect();
        // Word may have joined more paragraphs to a change than the XML suggests.
        let mut ids: Vec<ParagraphId> = Vec::new();
        for story in context.document.stories() {
            let all = story.span(0..context.index.story(story).paragraphs.len()).ids();
            ids.extend(all.filter(|&id| context.paragraph(id).has_revisions()));
        }
        sort_by_number(&mut ids, |id| id.index);
        let mut again = Vec::new();
        for paragraph in ids {
            let [old, rejected] = [context, now].map(|reading| reading.paragraph(paragraph));
            if old.text == rejected.text {
                let formatting = kept(context, old, rejected, goals.get(&paragraph).copied());
                again.push(FormatGoal { paragraph, formatting });
            }
        }
        insist(async || format_paragraphs(context.session, again.clone(), Tracking::On).await).await
    })
    .await
}

/// The formatting that the user's own tracked changes give a paragraph that was `old`.
///
/// Word does not tell whether what the user added to our change was tracked. It is taken to be, if
/// Track Changes is on.
fn kept(
    context: &WriteContext,
    old: &Paragraph,
    rejected: &Paragraph,
    undo: Option<&UndoGoal>,
) -> ParagraphFormatting {
    let [before, mut kept] = [old, rejected].map(ParagraphFormatting::of);
    let Some(undo) = undo else { return before };
    let goal = undo.goal.formatting.as_goal_for(&before);
    let is_added_tracked =
        context.session.tracking() == Tracking::On || undo.edit.hints.overwrote_own_change();
    let is_rejected =
        |old: &Attributes, new: &Attributes| old.is_reformatted() && !new.is_reformatted();
    if is_rejected(&old.end, &rejected.end)
        && (is_added_tracked || before.without_text() == goal.without_text())
    {
        kept = goal.with_text_of(&kept);
    }
    for (range, Piece { attributes, .. }) in old.placed_pieces() {
        if !rejected.attributes_in(range.clone()).any(|new| is_rejected(attributes, new)) {
            continue;
        }
        for run in
            goal.runs.iter().filter(|run| is_added_tracked || run.format == attributes.direct)
        {
            kept.format_range(overlap(&run.range, &range), &|format| {
                format.clone_from(&run.format)
            });
        }
    }
    kept
}
