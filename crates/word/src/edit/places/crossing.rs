//! A story on both sides of one of our own writes, of which a journal keeps only one. Where each
//! paragraph went is known here, however much the write changed it.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Seen};

use super::{Entry, StoryOutline};
use crate::edit::{BlockSource, Blocks, Edit};
use crate::model::sort_by_number;

/// Two edits of one call, of which one adds the paragraphs that the other removes.
#[derive(Clone, Copy)]
pub struct Move {
    /// The indexes of the two edits.
    pub departure: usize,
    pub arrival: usize,
}

impl Move {
    pub fn among(edits: &[&Edit]) -> Option<Self> {
        let sides = |nth: usize| Some(&edits.get(nth)?.kind.blocks()?.sides);
        let is_move = |&Self { departure, arrival }: &Self| {
            let Some((from, to)) = sides(departure).zip(sides(arrival)) else { return false };
            from.after.is_blank()
                && to.before.is_blank()
                && !filled_lines(&to.after).is_empty()
                && filled_lines(&from.before) == filled_lines(&to.after)
        };
        let candidates = [Self { departure: 0, arrival: 1 }, Self { departure: 1, arrival: 0 }];
        candidates.into_iter().filter(|_| edits.len() == 2).find(is_move)
    }
}

/// At a fixed end, a copy may have one more empty paragraph than its original.
fn filled_lines(blocks: &Blocks) -> Vec<u64> {
    let entries = Entry::of_blocks(blocks).into_iter();
    entries.filter(|entry| !entry.line.is_blank()).map(|entry| entry.line.hash()).collect()
}

pub struct Crossing {
    pub outlines: BeforeAfter<StoryOutline>,
    /// For each position before, the position after, unless the write removed its paragraph.
    pub moves: Vec<Option<usize>>,
    /// The positions of each edit's place.
    pub places: Vec<BeforeAfter<Range<usize>>>,
}

impl Crossing {
    /// `edits` are those in the story, of which `outline` was read when `seen` says.
    pub fn new(outline: StoryOutline, edits: &[&Edit], seen: Seen) -> Self {
        let Other { outline: other, positions, places } = Other::new(&outline, edits, seen);
        let mut crossing =
            Self { outlines: BeforeAfter::new(outline, other), moves: positions, places };
        if seen == Seen::After {
            crossing.outlines = crossing.outlines.reversed();
            crossing.places = crossing.places.into_iter().map(BeforeAfter::reversed).collect();
            let mut moves = vec![None; crossing.outlines.before.len()];
            for (after, before) in crossing.moves.into_iter().enumerate() {
                if let Some(before) = before {
                    moves[before] = Some(after);
                }
            }
            crossing.moves = moves;
        }
        if let Some(Move { departure, arrival }) = Move::among(edits) {
            let left = crossing.places[departure].before.clone();
            for (before, after) in left.zip(crossing.places[arrival].after.clone()) {
                crossing.moves[before] = Some(after);
            }
        }
        crossing
    }
}

/// The story on the side of a write that was not seen.
struct Other {
    outline: StoryOutline,
    /// The position here of each position that was seen.
    positions: Vec<Option<usize>>,
    /// Each edit's positions as they were seen, and here.
    places: Vec<BeforeAfter<Range<usize>>>,
}

impl Other {
    fn new(outline: &StoryOutline, edits: &[&Edit], seen: Seen) -> Self {
        let place = |edit: &&Edit| BeforeAfter::new(outline.positions(&edit.range), 0..0);
        let mut other = Self {
            outline: StoryOutline::default(),
            positions: Vec::new(),
            places: edits.iter().map(place).collect(),
        };
        for nth in block_order(edits) {
            let Some(blocks) = edits[nth].kind.blocks() else { continue };
            let old = other.places[nth].before.clone();
            other.copy(outline, old.start);
            other.positions.resize(old.end.max(other.positions.len()), None);
            let start = other.outline.len();
            other.outline.entries.extend(Entry::of_blocks(unseen(blocks.sides.as_ref(), seen)));
            other.places[nth].after = start..other.outline.len();
        }
        other.copy(outline, outline.len());

        for (edit, place) in edits.iter().zip(&mut other.places) {
            let start = other.positions.get(place.before.start).copied().flatten();
            let Some(start) = start.filter(|_| edit.kind.blocks().is_none()) else { continue };
            place.after = start..start + place.before.len();
            if let Some(texts) = edit.kind.rewritten_texts()
                && let Some(entry) = other.outline.entries.get_mut(start)
                && !place.before.is_empty()
            {
                *entry = Entry::new(&unseen(texts, seen), entry.slot);
            }
        }
        other
    }

    /// Takes over the paragraphs up to the position `end`.
    fn copy(&mut self, outline: &StoryOutline, end: usize) {
        for entry in outline.entries.get(self.positions.len()..end).unwrap_or_default() {
            self.positions.push(Some(self.outline.len()));
            self.outline.entries.push(entry.clone());
        }
    }
}

fn unseen<T>(sides: BeforeAfter<T>, seen: Seen) -> T {
    if seen == Seen::Before { sides.after } else { sides.before }
}

/// The indexes of the edits of blocks, from the top of their story down.
pub(super) fn block_order(edits: &[&Edit]) -> Vec<usize> {
    let mut order: Vec<usize> =
        (0..edits.len()).filter(|&nth| edits[nth].kind.blocks().is_some()).collect();
    // Where several meet, rows stay next to the table that they belong to.
    sort_by_number(&mut order, |&nth| {
        let sides =
            edits[nth].kind.blocks().map(|blocks| [&blocks.sides.before, &blocks.sides.after]);
        let is_above = sides.into_iter().flatten().find_map(|side| match side.source {
            BlockSource::Rows { is_above, .. } => Some(is_above),
            _ => None,
        });
        is_above.map_or(1, |is_above| if is_above { 2 } else { 0 })
    });
    sort_by_number(&mut order, |&nth| edits[nth].range.end);
    sort_by_number(&mut order, |&nth| edits[nth].range.start);
    order
}

/// The story as it is once all of `edits` are written, with the positions of each edit there.
pub fn outline_after(before: StoryOutline, edits: &[&Edit]) -> (StoryOutline, Vec<Range<usize>>) {
    let Other { outline, places, .. } = Other::new(&before, edits, Seen::Before);
    (outline, places.into_iter().map(|place| place.after).collect())
}
