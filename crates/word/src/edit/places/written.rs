//! Where the edits of a write are while it is under way, or just over.
//!
//! All between the edits is still as it was, so counting tells even repeated paragraphs apart. Only
//! if somebody has worked on in those moments are the paragraphs looked for.

use std::collections::HashSet;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, EditSet};

use super::crossing::block_order;
use super::trails::trail;
use super::{Entry, StoryOutline, outline_after};
use crate::edit::{BlockSource, Edit, ParagraphIndex};

/// The present indexes of the place of each edit of `written`, or `None` where it is not found.
pub fn written_ranges(
    written: &EditSet<Edit>,
    index: &ParagraphIndex,
) -> Result<Vec<Option<Range<usize>>>> {
    let mut ranges = vec![None; written.edits.len()];
    let Some(surroundings) = &written.surroundings else { return Ok(ranges) };
    for story in surroundings.stories() {
        let pairs = written.edits.iter().zip(&mut ranges);
        let (edits, ranges): (Vec<_>, Vec<_>) =
            pairs.filter(|(edit, _)| edit.story == story).unzip();
        if edits.is_empty() {
            continue;
        }
        let before = surroundings.story(story)?.unwrap_or_default();
        let now = index.story(story).outline();
        let count = Count::new(&before, &edits, now);
        let found = match count.lengths() {
            Some(lengths) => count.ranges(&edits, &lengths),
            None => looked_for(&before, &edits, now),
        };
        for (range, found) in ranges.into_iter().zip(found) {
            *range = found;
        }
    }
    Ok(ranges)
}

/// An edit of blocks, by its index among the story's edits.
struct Exchange {
    nth: usize,
    positions: Range<usize>,
    sides: BeforeAfter<Vec<Entry>>,
}

struct Count<'a> {
    before: &'a StoryOutline,
    now: &'a StoryOutline,
    /// The exchanges from the top down.
    exchanges: Vec<Exchange>,
    /// Whether the write changes the words at each position.
    is_rewritten: Vec<bool>,
}

impl<'a> Count<'a> {
    fn new(before: &'a StoryOutline, edits: &[&Edit], now: &'a StoryOutline) -> Self {
        let exchange = |nth: usize| {
            let sides = edits[nth].kind.blocks()?.sides.as_ref().map(Entry::of_blocks);
            Some(Exchange { nth, positions: before.positions(&edits[nth].range), sides })
        };
        let mut is_rewritten = vec![false; before.len()];
        for edit in edits.iter().filter(|edit| edit.kind.rewritten_texts().is_some()) {
            is_rewritten.get_mut(before.positions(&edit.range)).unwrap_or_default().fill(true);
        }
        let exchanges = block_order(edits).into_iter().filter_map(exchange).collect();
        Self { before, now, exchanges, is_rewritten }
    }

    /// The earlier positions between an exchange and the one above it.
    fn stretch_above(&self, exchange: usize) -> Range<usize> {
        let start = exchange.checked_sub(1).map_or(0, |above| self.exchanges[above].positions.end);
        start..self.exchanges.get(exchange).map_or(self.before.len(), |own| own.positions.start)
    }

    /// Whether the stretch above an exchange is at `start` now. The last has to end the story.
    fn fits(&self, exchange: usize, start: usize) -> bool {
        let stretch = self.stretch_above(exchange);
        let end = start + stretch.len();
        let has_room = if exchange == self.exchanges.len() {
            end == self.now.len()
        } else {
            end <= self.now.len()
        };
        has_room
            && stretch.zip(start..).all(|(old, new)| {
                self.is_rewritten[old] || self.before.entries[old].reads_as(&self.now.entries[new])
            })
    }

    /// How many paragraphs the place of each exchange has now.
    fn lengths(&self) -> Option<Vec<usize>> {
        let holding = |side: &[Entry], nth: usize, start: usize| {
            let fits = self.now.holds(start, side) && self.fits(nth + 1, start + side.len());
            fits.then_some(side.len())
        };
        let written = |nth: usize, start| holding(&self.exchanges[nth].sides.after, nth, start);
        let unwritten = |nth: usize, start| holding(&self.exchanges[nth].sides.before, nth, start);
        let anything = |nth: usize, start: usize| {
            let mut lengths = 0..=self.now.len().checked_sub(start)?;
            written(nth, start)
                .or_else(|| unwritten(nth, start))
                .or_else(|| lengths.find(|length| self.fits(nth + 1, start + length)))
        };
        self.walk(&written).or_else(|| self.walk(&unwritten)).or_else(|| self.walk(&anything))
    }

    fn walk(&self, length_at: &dyn Fn(usize, usize) -> Option<usize>) -> Option<Vec<usize>> {
        let mut lengths = Vec::new();
        let mut start = 0;
        for nth in 0..self.exchanges.len() {
            start += self.stretch_above(nth).len();
            let length = length_at(nth, start)?;
            lengths.push(length);
            start += length;
        }
        self.fits(0, 0).then_some(lengths)
    }

    fn ranges(&self, edits: &[&Edit], lengths: &[usize]) -> Vec<Option<Range<usize>>> {
        let mut ranges = vec![None; edits.len()];
        // For each exchange, this is where the stretch below it starts now.
        let mut ends = Vec::new();
        for (nth, (exchange, length)) in self.exchanges.iter().zip(lengths).enumerate() {
            let start = ends.last().unwrap_or(&0) + self.stretch_above(nth).len();
            ends.push(start + length);
            let own = own_part(edits[exchange.nth], start..start + length, self.now);
            ranges[exchange.nth] = Some(self.now.indexes(&own));
        }
        for (edit, range) in edits.iter().zip(&mut ranges).filter(|(_, range)| range.is_none()) {
            let old = self.before.positions(&edit.range);
            let above = self.exchanges.partition_point(|above| above.positions.end <= old.start);
            let start = above.checked_sub(1).map_or(0, |above| ends[above]);
            let new = start + old.start - self.stretch_above(above).start;
            let index = if old.is_empty() {
                self.now.deleted_index(self.before, edit.range.start, new)
            } else {
                (new < self.now.len()).then(|| self.now.index(new))
            };
            *range = index.map(|index| index..index + 1);
        }
        ranges
    }
}

/// The positions of an edit's blocks among `found`, without paragraphs that somebody has typed
/// beside them. Word itself adds only blank ones, and the entries of a table of contents.
fn own_part(edit: &Edit, found: Range<usize>, now: &StoryOutline) -> Range<usize> {
    let Some(blocks) = edit.kind.blocks() else { return found };
    if matches!(blocks.sides.after.source, BlockSource::TableOfContents(_)) {
        return found;
    }
    let mut sides = [&blocks.sides.after, &blocks.sides.before].map(Entry::of_blocks);
    if sides[0].len() == found.len() {
        return found;
    }
    sides.sort_by_key(|side| std::cmp::Reverse(side.len()));
    let is_typed = |position: usize| {
        !now.entries[position].line.is_blank() && !now.slot(position).is_in_table()
    };
    let lines: HashSet<u64> = sides.iter().flatten().map(|entry| entry.line.hash()).collect();
    let is_known = |position: usize| lines.contains(&now.entries[position].line.hash());
    let own = sides.iter().filter(|side| side.len() < found.len());
    let own = own.filter(|side| !side.is_empty() || blocks.sides.after.is_empty());
    let own = own.filter_map(|side| now.search(&found, side)).find(|own| {
        let mut others = (found.start..own.start).chain(own.end..found.end);
        others.any(|position| is_typed(position) && !is_known(position))
    });
    own.unwrap_or(found)
}

/// The places of the edits in a story that has changed in other ways too.
fn looked_for(
    before: &StoryOutline,
    edits: &[&Edit],
    now: &StoryOutline,
) -> Vec<Option<Range<usize>>> {
    let (after, places) = outline_after(before.clone(), edits);
    let written = trail(after, edits, &places, Vec::new(), now);
    let old_places: Vec<_> = edits.iter().map(|edit| before.positions(&edit.range)).collect();
    let unwritten = trail(before.clone(), edits, &old_places, Vec::new(), now);
    let keeps_indexes = before.index(before.len()) == now.index(now.len())
        && edits.iter().all(|edit| edit.kind.blocks().is_none());

    let mut ranges = Vec::new();
    for ((edit, new), old) in edits.iter().zip(&places).zip(&old_places) {
        let intact = [(&written, new), (&unwritten, old)]
            .into_iter()
            .find_map(|(trail, place)| trail.unchanged(place).filter(|_| !place.is_empty()));
        ranges.push(if edit.kind.blocks().is_some() {
            let between = || written.gap(new).between().or_else(|| unwritten.gap(old).between());
            let found = intact.or_else(|| Some(own_part(edit, between()?, now)));
            found.map(|found| now.indexes(&found))
        } else {
            let position = intact.map(|intact| intact.start);
            let position =
                position.or_else(|| written.position(new.start)).filter(|_| !old.is_empty());
            // A paragraph whose end is tracked as deleted has no position once its words have gone.
            let index = position.map(|position| now.index(position));
            index.or(keeps_indexes.then_some(edit.range.start)).map(|index| index..index + 1)
        });
    }
    ranges
}
