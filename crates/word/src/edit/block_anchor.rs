//! The place of some blocks, found again as a patch is: by what is on either side of it, and in it.
//!
//! Paragraphs that are tracked as deleted do not count here. An *index* counts all paragraphs of a
//! story, and a *position* only the others.

use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::hash::Fnv1a;
use deskhand_base::text::is_mark;

use crate::model::Paragraph;

/// The hash that stands for a neighbour that the same call changes, and so matches any paragraph.
const ANY: u32 = 0;
/// The hash that stands for the start or the end of the story.
const EDGE: u32 = 1;
/// An anchor's neighbours reach to the nearest paragraph with words, but no further than this.
const MAX_NEIGHBOURS: usize = 8;

/// The hash of a text without its marks, which is never [`ANY`] or [`EDGE`]. Journals hold it.
pub(super) fn text_hash(text: &str) -> u32 {
    Fnv1a::of(text.chars().filter(|&character| !is_mark(character))).max(EDGE + 1)
}

/// The paragraphs of a story, by position.
pub struct ParagraphHashes {
    indexes: Vec<usize>,
    hashes: Vec<u32>,
    /// The index after the story's last paragraph.
    end_index: usize,
}

impl ParagraphHashes {
    pub fn new<'a>(paragraphs: impl ExactSizeIterator<Item = &'a Paragraph>) -> Self {
        let end_index = paragraphs.len();
        let present = paragraphs.enumerate().filter(|(_, paragraph)| !paragraph.is_deleted());
        let (indexes, hashes) =
            present.map(|(index, paragraph)| (index, text_hash(&paragraph.text))).unzip();
        Self { indexes, hashes, end_index }
    }

    fn position_of(&self, index: usize) -> usize {
        self.indexes.partition_point(|&other| other < index)
    }

    /// The indexes of all that lies between the neighbours of these positions.
    fn indexes_of(&self, positions: Range<usize>) -> Range<usize> {
        let start = positions.start.checked_sub(1).map_or(0, |above| self.indexes[above] + 1);
        start..self.indexes.get(positions.end).copied().unwrap_or(self.end_index)
    }

    fn hash_at(&self, position: Option<usize>) -> u32 {
        position.and_then(|position| self.hashes.get(position).copied()).unwrap_or(EDGE)
    }
}

/// The way from a place to its neighbours on one side.
#[derive(Clone, Copy)]
enum Outward {
    /// Upwards, from a place that starts at this position.
    Above(usize),
    /// Downwards, from a place that ends at this position.
    Below(usize),
}

impl Outward {
    /// The position of a neighbour, of which the nearest is 0.
    fn position(self, nth: usize) -> Option<usize> {
        match self {
            Self::Above(start) => start.checked_sub(nth + 1),
            Self::Below(end) => Some(end + nth),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlockAnchor {
    /// The hashes of the neighbours on each side, the nearest first.
    pub(super) above: Vec<u32>,
    pub(super) below: Vec<u32>,
    /// The indexes of the place's paragraphs when it was last seen.
    pub range: Range<usize>,
    /// How many positions the place had then.
    pub(super) length: usize,
    /// How many positions the story had then.
    pub(super) story_length: usize,
    /// The place ends a story or a cell, or stands before a table. Word neither adds nor removes
    /// the last paragraph end there.
    pub has_fixed_end: bool,
}

impl BlockAnchor {
    /// An anchor that has no neighbours yet.
    pub fn new(story: &ParagraphHashes, range: Range<usize>, has_fixed_end: bool) -> Self {
        let positions = story.position_of(range.start)..story.position_of(range.end);
        Self {
            above: Vec::new(),
            below: Vec::new(),
            length: positions.len(),
            range: story.indexes_of(positions),
            story_length: story.hashes.len(),
            has_fixed_end,
        }
    }

    /// Records the neighbours. `free` are the indexes up to the places of the same call's other
    /// block edits, and `is_changed` says whether that call changes a paragraph's text.
    pub fn record_neighbours(
        &mut self,
        story: &ParagraphHashes,
        free: Range<usize>,
        is_changed: &dyn Fn(usize) -> bool,
    ) {
        let has_other_edits = free.start > 0 || free.end < story.end_index;
        let blank = text_hash("");
        let neighbours = |outward: Outward| {
            let mut hashes = Vec::new();
            for nth in 0..MAX_NEIGHBOURS {
                let position = outward.position(nth);
                let hash = match position.and_then(|position| story.indexes.get(position)) {
                    Some(index) if !free.contains(index) => break,
                    Some(&index) if is_changed(index) => ANY,
                    // Another edit may add blocks between the last neighbour and the story's edge.
                    None if nth > 0 && has_other_edits => break,
                    _ => story.hash_at(position),
                };
                hashes.push(hash);
                if hash != ANY && hash != blank {
                    break;
                }
            }
            hashes
        };
        let start = story.position_of(self.range.start);
        self.above = neighbours(Outward::Above(start));
        self.below = neighbours(Outward::Below(start + self.length));
    }

    /// The anchor at its present place, which may hold either of `sides`, or what somebody has made
    /// of them. `shift` is by how many paragraphs the same call's earlier edits have moved it.
    pub(super) fn find(
        &self,
        story: &ParagraphHashes,
        sides: &BeforeAfter<Vec<u32>>,
        shift: isize,
    ) -> Option<Self> {
        let search = PlaceSearch::new(self, story, sides, shift);
        let was_shifted_here = shift != 0 && search.fits_above(search.expected);
        let positions = search
            .exact(0)
            .or_else(|| if was_shifted_here { search.between_neighbours() } else { None })
            .or_else(|| search.exact(search.drift))
            .or_else(|| search.between_neighbours())
            .or_else(|| search.with_one_neighbour())
            .or_else(|| search.exact(story.hashes.len()))?;
        Some(Self {
            length: positions.len(),
            range: story.indexes_of(positions),
            story_length: story.hashes.len(),
            ..self.clone()
        })
    }
}

/// The ways to look for an anchor's place. Each gives the nearest positions that fit.
struct PlaceSearch<'a> {
    anchor: &'a BlockAnchor,
    story: &'a ParagraphHashes,
    /// The hashes of the edit's two sides, the likelier first.
    sides: [&'a [u32]; 2],
    /// The position at which the place starts if nobody has moved it.
    expected: usize,
    /// How far paragraphs that came or went can have moved it. Twins further away may fit too, so
    /// they are a last resort.
    drift: usize,
}

impl<'a> PlaceSearch<'a> {
    fn new(
        anchor: &'a BlockAnchor,
        story: &'a ParagraphHashes,
        sides: &'a BeforeAfter<Vec<u32>>,
        shift: isize,
    ) -> Self {
        let growth = story.hashes.len().abs_diff(anchor.story_length);
        let drift = growth + sides.before.len().max(sides.after.len());
        // Among equal paragraphs both sides can fit. The story's length then says whether the place
        // still is as it was last seen.
        let is_likely = |side: &[u32]| (side.len() == anchor.length) == (growth == 0);
        let BeforeAfter { before, after } = sides.as_ref().map(Vec::as_slice);
        let sides =
            if is_likely(after) && !is_likely(before) { [after, before] } else { [before, after] };
        let expected = story.position_of(anchor.range.start.saturating_add_signed(shift));
        Self { anchor, story, sides, expected, drift }
    }

    fn fits(&self, neighbours: &[u32], outward: Outward) -> bool {
        neighbours.iter().enumerate().all(|(nth, &recorded)| {
            let found = self.story.hash_at(outward.position(nth));
            found == recorded || (recorded == ANY && found != EDGE)
        })
    }

    fn fits_above(&self, start: usize) -> bool {
        self.fits(&self.anchor.above, Outward::Above(start))
    }

    fn fits_below(&self, end: usize) -> bool {
        self.fits(&self.anchor.below, Outward::Below(end))
    }

    /// The positions within `reach` of the expected one, the nearest first.
    fn starts(&self, reach: usize) -> impl Iterator<Item = usize> {
        let around = (1..=reach).flat_map(|distance| {
            [self.expected.checked_add(distance), self.expected.checked_sub(distance)]
        });
        let starts = std::iter::once(self.expected).chain(around.flatten());
        starts.filter(|&start| start <= self.story.hashes.len())
    }

    /// The places within `reach` that hold one of the sides.
    fn holding_a_side(&self, reach: usize) -> impl Iterator<Item = Range<usize>> {
        self.starts(reach).flat_map(move |start| {
            let held = self
                .sides
                .into_iter()
                .filter(move |side| self.story.hashes[start..].starts_with(side));
            held.map(move |side| start..start + side.len())
        })
    }

    /// A place that holds one of the sides, and has both neighbours.
    fn exact(&self, reach: usize) -> Option<Range<usize>> {
        self.holding_a_side(reach)
            .find(|place| self.fits_above(place.start) && self.fits_below(place.end))
    }

    /// A place that has both neighbours, whatever it holds.
    fn between_neighbours(&self) -> Option<Range<usize>> {
        self.starts(self.drift).filter(|&start| self.fits_above(start)).find_map(|start| {
            let last_end = (start + self.anchor.length + self.drift).min(self.story.hashes.len());
            Some(start..(start..=last_end).find(|&end| self.fits_below(end))?)
        })
    }

    /// A place that holds one of the sides, and has one neighbour or its old position. A side
    /// without words fits almost anywhere, so it counts only if nothing has moved.
    fn with_one_neighbour(&self) -> Option<Range<usize>> {
        let blank = text_hash("");
        let has_same_length = self.story.hashes.len() == self.anchor.story_length;
        self.holding_a_side(self.drift).find(|place| {
            let is_expected = place.start == self.expected;
            let has_words = self.story.hashes[place.clone()].iter().any(|&hash| hash != blank);
            let is_likely = has_words || (has_same_length && is_expected);
            is_likely && (is_expected || self.fits_above(place.start) || self.fits_below(place.end))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn story(texts: &str) -> ParagraphHashes {
        let paragraphs: Vec<_> =
            texts.split('|').map(|text| Paragraph::text_only(text.to_owned())).collect();
        ParagraphHashes::new(paragraphs.iter())
    }

    /// `range` of `then` is to become `new`. `|` separates paragraphs.
    #[track_caller]
    fn check(
        then: &str,
        range: Range<usize>,
        new: &[&str],
        now: &str,
        expected: Option<Range<usize>>,
    ) {
        let sides = BeforeAfter {
            before: then.split('|').skip(range.start).take(range.len()).map(text_hash).collect(),
            after: new.iter().copied().map(text_hash).collect(),
        };
        let mut anchor = BlockAnchor::new(&story(then), range, false);
        anchor.record_neighbours(&story(then), 0..usize::MAX, &|_| false);
        assert_eq!(anchor.find(&story(now), &sides, 0).map(|found| found.range), expected);
    }

    #[test]
    fn a_place_is_found_before_and_after_its_edit_and_among_twins() {
        check("a|b", 1..1, &["x"], "a|b", Some(1..1));
        check("a|b", 1..1, &["x"], "z|a|x|b", Some(2..3));
        check("a|||b", 1..2, &[], "a||b", Some(1..1));
        check("a|a|a", 1..1, &["a"], "a|a|a", Some(1..1));
        check("a|a|a", 1..1, &["a"], "a|a|a|a", Some(1..2));
        check("a", 1..1, &["x", "y"], "a|x|y", Some(1..3));
    }

    #[test]
    fn later_edits_in_it_or_beside_it_do_not_lose_it() {
        check("a|b", 1..1, &["x"], "a|typed|more|b", Some(1..3));
        check("a|b", 1..1, &["x"], "a|x|typed", Some(1..2));
        check("a|x|b", 1..2, &[], "c|d", None);
    }
}
