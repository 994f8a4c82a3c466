//! Which removed words need their XML for undo to be exact, and what undo loses where that cannot
//! be kept.

use std::ops::Range;

use deskhand_base::changes::Packed;
use deskhand_base::text::Rewrite;
use unicode_segmentation::UnicodeSegmentation;

use super::Planner;
use super::compose::{Excerpt, Reformatted, excerpt_of};
use super::undo_anchors::UndoAnchors;
use crate::edit::{FormatObstacles, OriginalXml, ParagraphEnds};
use crate::model::{
    Attributes, Capabilities, Paragraph, ParagraphFormatting, RunPair, Setting, overlap,
    sort_by_number,
};

const LOSES_PLACE: &str = "words that filled a comment, field or control, or the room between two \
                           such things, would come back next to their place";
/// The standard has a move's text count as inserted where its source is missing, as it is from an
/// excerpt.
const LOSES_MOVE: &str = "words of a tracked move may come back as an insertion by its author";
const LOSES_AUTHOR: &str = "words of a tracked change would come back without their author";
const LOSES_FORMAT: &str =
    "some words would come back with part of the formatting of the text nearby";
const LOSES_WRAPPER: &str = "words may come back outside their link or bookmark";
const LOSES_ORDER: &str = "words may come back on the other side of a tracked deletion";
const LOSES_REVISIONS: &str =
    "tracked changes of your own that the words touch would get today's date";

/// Words that only their XML brings back. The fields mean the same as those of [`OriginalXml`].
struct XmlNeed {
    range: Range<usize>,
    includes_deletions: bool,
    reaches: ParagraphEnds,
    /// What undo loses without the XML.
    loss: &'static str,
}

impl XmlNeed {
    fn of_words(range: Range<usize>, loss: &'static str) -> Self {
        Self { range, includes_deletions: false, reaches: ParagraphEnds::default(), loss }
    }

    /// The words with one more character on each side, so that hits of the search can span the
    /// tracked deletions beside them.
    fn with_deletions(range: Range<usize>, text: &str, loss: &'static str) -> Self {
        let reaches = ParagraphEnds { start: range.start == 0, end: range.end == text.len() };
        let start =
            range.start - text[..range.start].graphemes(true).next_back().map_or(0, str::len);
        let end = range.end + text[range.end..].graphemes(true).next().map_or(0, str::len);
        Self { range: start..end, includes_deletions: true, reaches, loss }
    }
}

impl Planner<'_> {
    /// Says that undo leaves tracked changes, where Word cannot reject them or cannot switch Track
    /// Changes off.
    pub fn undo_may_be_tracked(&mut self) {
        match self.document.is_tracking {
            Some(true) if !self.document.supports.revisions => {
                self.plan.lose("this Word lets no add-in reject tracked changes, so some may stay")
            }
            None => self.plan.lose("if Track Changes is on, it leaves a further tracked change"),
            Some(_) => {}
        }
    }

    /// The XML for an edit that Word does not track. `as_undone` is the formatting that the
    /// paragraph has once undo has written the old words as text.
    pub(super) fn originals_for_untracked(
        &mut self,
        paragraph: &Paragraph,
        anchors: &UndoAnchors,
        mut as_undone: ParagraphFormatting,
    ) -> Vec<OriginalXml> {
        let before = ParagraphFormatting::of(paragraph);
        let supports = self.document.supports;
        let rewrite = &anchors.rewrite;
        if anchors.has_no_anchor {
            self.plan.lose(LOSES_PLACE);
        }
        // Words that are typed into an empty paragraph take the formatting of its end.
        if rewrite.after().is_empty() && !paragraph.end.direct.is_empty() {
            as_undone.format_range(0..before.text.len(), &|format| {
                format.clone_from(&paragraph.end.direct)
            });
        }

        let mut needs = Vec::new();
        for range in removed_ranges(rewrite) {
            if paragraph.attributes_in(range.clone()).any(Attributes::is_revised) {
                needs.push(XmlNeed::of_words(range, LOSES_AUTHOR));
            }
        }
        for range in &anchors.outside_wrapper {
            needs.push(XmlNeed::of_words(range.clone(), LOSES_WRAPPER));
        }
        for range in &anchors.across_deletion {
            needs.push(XmlNeed::with_deletions(range.clone(), &paragraph.text, LOSES_ORDER));
        }
        if !can_reformat(&as_undone, &before, supports) {
            for range in removed_ranges(rewrite) {
                if as_undone.format_at(range.start) != before.format_at(range.start) {
                    needs.push(XmlNeed::of_words(range, LOSES_FORMAT));
                }
            }
        }
        let originals = self.originals(paragraph, needs);

        // The XML brings the formatting of its own words, and the API has to manage the rest.
        for run in &before.runs {
            for original in &originals {
                let copied = overlap(&run.range, &original.range);
                if !copied.is_empty() {
                    as_undone.format_range(copied, &|format| format.clone_from(&run.format));
                }
            }
        }
        if !can_reformat(&as_undone, &before, supports) {
            self.plan.lose(LOSES_FORMAT);
        }
        originals
    }

    /// The XML for a tracked edit whose changes may not be told from earlier ones, and so may not
    /// be rejected.
    pub(super) fn originals_for_tracked(
        &mut self,
        paragraph: &Paragraph,
        rewrite: &Rewrite,
    ) -> Vec<OriginalXml> {
        let need = |range| XmlNeed::with_deletions(range, &paragraph.text, LOSES_REVISIONS);
        self.originals(paragraph, removed_ranges(rewrite).map(need).collect())
    }

    fn originals(&mut self, paragraph: &Paragraph, needs: Vec<XmlNeed>) -> Vec<OriginalXml> {
        let mut originals = Vec::new();
        for need in merged(needs, paragraph) {
            let Some(Excerpt { xml, bookmarks }) = self.excerpt_for(paragraph, &need) else {
                self.plan.lose(need.loss);
                continue;
            };
            if xml.contains("<w:moveTo ") {
                self.plan.lose(LOSES_MOVE);
            }
            let XmlNeed { range, includes_deletions, reaches, .. } = need;
            originals.push(OriginalXml {
                range,
                includes_deletions,
                reaches,
                bookmarks,
                xml: Packed::new(&xml),
            });
        }
        originals
    }

    fn excerpt_for(&self, paragraph: &Paragraph, need: &XmlNeed) -> Option<Excerpt> {
        // XML has to be written with Track Changes known to be off, and where a search finds the
        // words.
        if self.document.is_tracking.is_none() || paragraph.has_hidden_text_in(need.range.clone()) {
            return None;
        }
        excerpt_of(
            self.tree()?,
            paragraph,
            need.range.clone(),
            need.reaches,
            Reformatted::AsTracked,
        )
    }
}

fn removed_ranges(rewrite: &Rewrite) -> impl Iterator<Item = Range<usize>> {
    rewrite.splices().iter().map(|splice| splice.range.clone()).filter(|range| !range.is_empty())
}

/// Whether the API can format one text exactly like the other.
fn can_reformat(
    from: &ParagraphFormatting,
    to: &ParagraphFormatting,
    supports: Capabilities,
) -> bool {
    let is_unsettable = |setting: &&Setting| !setting.property().is_settable();
    let differs_only_in_settable = |pair: &RunPair| {
        pair.from.iter().filter(is_unsettable).eq(pair.to.iter().filter(is_unsettable))
    };
    FormatObstacles::are_none(from, to, supports)
        && from.run_pairs(to).iter().all(differs_only_in_settable)
}

/// The needs in order, joined where they overlap or touch. Those that touch stay apart if something
/// lies between them that no excerpt can hold.
fn merged(mut needs: Vec<XmlNeed>, paragraph: &Paragraph) -> Vec<XmlNeed> {
    let mut barriers = Vec::new();
    for ((range, piece), next) in paragraph.placed_pieces().zip(paragraph.pieces.iter().skip(1)) {
        let left = &piece.attributes;
        let right = &next.attributes;
        if left.enclosure_key != right.enclosure_key
            || left.bookmark_edges != right.bookmark_edges
            || right.is_deleted()
        {
            barriers.push(range.end);
        }
    }
    sort_by_number(&mut needs, |need| need.range.start);
    needs.dedup_by(|next, kept| {
        let touches =
            next.range.start == kept.range.end && barriers.binary_search(&kept.range.end).is_err();
        let joins = touches || next.range.start < kept.range.end;
        if joins {
            kept.range.end = kept.range.end.max(next.range.end);
            kept.includes_deletions |= next.includes_deletions;
            kept.reaches.start |= next.reaches.start;
            kept.reaches.end |= next.reaches.end;
        }
        joins
    });
    needs
}
