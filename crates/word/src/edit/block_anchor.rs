//! The place between two paragraphs, found again as a patch is: by what is on either side of it, and in it.

use std::ops::Range;

use deskhand_base::hash::Fnv1a;
use deskhand_base::text::is_mark;
use serde::{Deserialize, Serialize};

use crate::paragraph::Paragraph;

/// In a context: a paragraph that the same call changes, and the start or the end of the story.
const ANY: u32 = 0;
const EDGE: u32 = 1;
/// A context reaches to the nearest paragraph with words, but no further than this.
const LONGEST_CONTEXT: usize = 8;

pub fn hash(text: &str) -> u32 {
    let letters = text.chars().filter(|&c| !is_mark(c));
    Fnv1a::of(letters).max(EDGE + 1)
}

/// The paragraphs of a story, without those that are tracked as deleted.
pub struct Outline {
    indexes: Vec<usize>,
    hashes: Vec<u32>,
    /// With the deleted ones.
    total: usize,
}

impl Outline {
    pub fn new<'a>(paragraphs: impl ExactSizeIterator<Item = &'a Paragraph>) -> Self {
        let total = paragraphs.len();
        let (indexes, hashes) = paragraphs
            .enumerate()
            .filter(|it| !it.1.is_gone())
            .map(|(at, it)| (at, hash(&it.text)))
            .unzip();
        Self { indexes, hashes, total }
    }

    fn position(&self, index: usize) -> usize {
        self.indexes.partition_point(|&it| it < index)
    }

    /// All that lies between the neighbours of these positions.
    fn between(&self, positions: Range<usize>) -> Range<usize> {
        let start = positions.start.checked_sub(1).map_or(0, |it| self.indexes[it] + 1);
        start..self.indexes.get(positions.end).copied().unwrap_or(self.total)
    }

    fn at(&self, position: Option<usize>) -> u32 {
        position.and_then(|it| self.hashes.get(it).copied()).unwrap_or(EDGE)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gap {
    /// The paragraphs on each side, the nearest first.
    left: Vec<u32>,
    right: Vec<u32>,
    /// As it was last seen: its paragraphs, how many of them were not deleted, and how many such the story had.
    pub range: Range<usize>,
    length: usize,
    total: usize,
    /// It ends a story or a cell, or stands before a table. Word neither adds nor removes the last paragraph end there.
    pub is_closed: bool,
}

impl Gap {
    pub fn new(outline: &Outline, range: Range<usize>, is_closed: bool) -> Self {
        let positions = outline.position(range.start)..outline.position(range.end);
        let (length, total) = (positions.len(), outline.hashes.len());
        Self {
            left: Vec::new(),
            right: Vec::new(),
            range: outline.between(positions),
            length,
            total,
            is_closed,
        }
    }

    /// Notes its neighbours, as far as the next other gap of the same call.
    pub fn anchor(
        &mut self,
        outline: &Outline,
        free: Range<usize>,
        is_changed: impl Fn(usize) -> bool,
    ) {
        let (start, blank) = (outline.position(self.range.start), hash(""));
        let context = |step: &dyn Fn(usize) -> Option<usize>| {
            let mut context = Vec::new();
            for position in (0..LONGEST_CONTEXT).map(step) {
                context.push(match position.and_then(|it| outline.indexes.get(it)) {
                    Some(index) if !free.contains(index) => break,
                    Some(&index) if is_changed(index) => ANY,
                    None if context.last().is_some()
                        && (free.start > 0 || free.end < outline.total) =>
                    {
                        break;
                    }
                    _ => outline.at(position),
                });
                if context.last().is_some_and(|it| ![ANY, blank].contains(it)) {
                    break;
                }
            }
            context
        };
        (self.left, self.right) = (
            context(&|it| start.checked_sub(it + 1)),
            context(&|it| Some(start + self.length + it)),
        );
    }

    /// Where it is now. It may hold either of `sides`, or what somebody has made of them.
    pub fn find(&self, outline: &Outline, sides: [Vec<u32>; 2], shift: isize) -> Option<Self> {
        let total = outline.hashes.len();
        let expected = outline.position(self.range.start.saturating_add_signed(shift));
        let fits = |context: &[u32], step: &dyn Fn(usize) -> Option<usize>| {
            context.iter().enumerate().all(|(nth, &it)| {
                (it == ANY && outline.at(step(nth)) != EDGE) || it == outline.at(step(nth))
            })
        };
        let left = |start: usize| fits(&self.left, &|it| start.checked_sub(it + 1));
        let right = |end: usize| fits(&self.right, &|it| Some(end + it));
        // Among equal paragraphs both sides can fit. Then the story's length says whether anything has happened.
        let mut sides = sides;
        sides.sort_by_key(|side| (side.len() == self.length) != (total == self.total));
        let holding = |start: usize| {
            let held = sides.iter().filter(move |side| outline.hashes[start..].starts_with(side));
            held.map(move |side| start..start + side.len())
        };
        // Twins elsewhere may fit too, so it is looked for only as far away as paragraphs can have come or gone.
        let drift = total.abs_diff(self.total) + sides[0].len().max(sides[1].len());
        let starts = |reach: usize| {
            let both = move |it: usize| {
                [expected.checked_add(it), expected.checked_sub(it).filter(|_| it > 0)]
            };
            (0..=reach).flat_map(both).flatten().filter(move |&it| it <= total)
        };
        let exact =
            |reach| starts(reach).flat_map(holding).find(|it| left(it.start) && right(it.end));
        let framed = || {
            let longest = |start: usize| (start + self.length + drift).min(total);
            let mut starts = starts(drift).filter(|&it| left(it));
            starts.find_map(|start| {
                (start..=longest(start)).find(|&end| right(end)).map(|end| start..end)
            })
        };
        let has_words =
            |it: &Range<usize>| outline.hashes[it.clone()].iter().any(|&it| it != hash(""));
        let one_sided = || {
            let is_likely =
                |it: &Range<usize>| has_words(it) || (total == self.total && it.start == expected);
            starts(drift).flat_map(holding).find(|it| {
                is_likely(it) && (left(it.start) || right(it.end) || it.start == expected)
            })
        };
        let in_place =
            || (left(expected) && shift != 0).then(|| exact(0).or_else(framed)).flatten();
        let positions = exact(0)
            .or_else(in_place)
            .or_else(|| exact(drift))
            .or_else(framed)
            .or_else(one_sided)
            .or_else(|| exact(total))?;
        Some(Self {
            length: positions.len(),
            range: outline.between(positions),
            total,
            ..self.clone()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(texts: &str) -> Outline {
        Outline::new(
            Vec::from_iter(texts.split('|').map(|it| Paragraph::plain(it.to_owned()))).iter(),
        )
    }

    /// `range` of `then` is to become `new`.
    #[track_caller]
    fn check(
        then: &str,
        range: Range<usize>,
        new: &[&str],
        now: &str,
        expected: Option<Range<usize>>,
    ) {
        let old = then.split('|').skip(range.start).take(range.len()).map(hash).collect();
        let mut gap = Gap::new(&outline(then), range, false);
        gap.anchor(&outline(then), 0..usize::MAX, |_| false);
        let found = gap.find(&outline(now), [old, new.iter().copied().map(hash).collect()], 0);
        assert_eq!(found.map(|it| it.range), expected);
    }

    #[test]
    fn a_gap_is_found_before_and_after_its_edit_and_among_twins() {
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
