//! Finding where each of our splices goes in the text that the user has edited.

use std::ops::Range;

use super::clashes::{Clash, Clashes};
use super::spacing::{apart, deletes_paragraphs, spaced};
use super::{Merged, footprint};
use crate::changes::Keep;
use crate::text::align::{Alignment, Matching};
use crate::text::rewrite::spliced;
use crate::text::{Lean, Rewrite, Splice};

pub(super) fn merge(
    alignment: &Alignment,
    splices: &[Splice],
    keep: Keep,
    may_split: bool,
) -> Merged {
    let mut merger = Merger { alignment, keep, writes: Vec::new(), clashes: Clashes::default() };
    for splice in splices {
        merger.add(splice, may_split);
    }
    let now = alignment.new.text;
    let collisions = in_order(merger.clashes.ours(alignment), now);
    let mut writes = merger.writes;
    if keep == Keep::Ours {
        writes.extend(collisions.iter().cloned());
    }
    Merged {
        rewrite: Rewrite::new(now, in_order(writes, now)),
        collisions: collisions.into_iter().map(|ours| Rewrite::new(now, vec![ours])).collect(),
    }
}

/// Sorts splices, gives a space that two of them claim to the first, and drops those that change
/// nothing.
fn in_order(mut splices: Vec<Splice>, text: &str) -> Vec<Splice> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let mut at = 0;
    for splice in &mut splices {
        splice.range = splice.range.start.max(at)..splice.range.end.max(at);
        at = splice.range.end;
    }
    splices.retain(|splice| text[splice.range.clone()] != splice.text);
    splices
}

struct Merger<'a> {
    alignment: &'a Alignment<'a>,
    keep: Keep,
    /// Splices of the new text.
    writes: Vec<Splice>,
    clashes: Clashes,
}

impl Merger<'_> {
    fn add(&mut self, splice: &Splice, may_split: bool) {
        let Alignment { old, early, late, .. } = self.alignment;
        let tokens = footprint(old, splice);
        if tokens.is_empty() {
            return self.insert(splice, tokens.start);
        }
        // One space is like another, so words that go among spaces need a neighbour to go by.
        let is_among_spaces = !old.has_word(tokens.clone()) && !splice.text.trim().is_empty();
        if is_among_spaces && self.lost_neighbours(&tokens) == [true, true] {
            return self.clash_among_lost(splice, tokens);
        }
        let mut words = tokens.clone().filter(|token| !old.is_space(*token));
        let is_certain = words.all(|word| self.alignment.is_certain(word));
        match [early, late].map(|matching| self.moved(matching, splice, &tokens)) {
            [Some(first), Some(second)]
                if !is_certain && !self.have_one_result(&first, &second) =>
            {
                self.clashes.add_at(self.alignment, splice.clone(), tokens)
            }
            [Some(moved), _] | [_, Some(moved)] if deletes_paragraphs(old.text, splice) => {
                self.write_pieces(splice, vec![moved.range]);
            }
            [Some(moved), _] | [_, Some(moved)] => {
                self.writes.push(apart(self.alignment, splice, moved))
            }
            _ if splice.text.is_empty() => self.delete_around_theirs(splice, &tokens),
            _ if may_split => self.add_word_by_word(splice),
            _ => self.replace_around_theirs(splice, tokens),
        }
    }

    /// The splice in the new text, if `matching` finds its tokens there untouched.
    fn moved(&self, matching: &Matching, splice: &Splice, tokens: &Range<usize>) -> Option<Splice> {
        let first =
            matching.partners[tokens.start].filter(|_| matching.gaps_in(tokens).is_empty())?;
        let Alignment { old, new, .. } = self.alignment;
        let start = new.start(first) + splice.range.start - old.start(tokens.start);
        Some(Splice { range: start..start + splice.range.len(), ..splice.clone() })
    }

    fn have_one_result(&self, first: &Splice, second: &Splice) -> bool {
        let result = |splice| spliced(self.alignment.new.text, std::slice::from_ref(splice));
        result(first) == result(second)
    }

    /// Whether the word before these old tokens is gone or unclear, and whether the next one is.
    fn lost_neighbours(&self, tokens: &Range<usize>) -> [bool; 2] {
        let Alignment { old, early, .. } = self.alignment;
        let previous = (0..tokens.start).rfind(|token| !old.is_space(*token));
        let next = (tokens.end..old.len()).find(|token| !old.is_space(*token));
        let is_lost =
            |word: usize| early.partners[word].is_none() || !self.alignment.is_certain(word);
        [previous, next].map(|word| word.is_some_and(is_lost))
    }

    /// Places whole words before the old token `at`, beside a neighbour that is still there.
    fn insert(&mut self, splice: &Splice, at: usize) {
        let Alignment { new, early, late, .. } = self.alignment;
        let [is_previous_lost, is_next_lost] = self.lost_neighbours(&(at..at));
        let position = |matching: &Matching| {
            let left = match at.checked_sub(1) {
                Some(previous) => matching.partners[previous].map(|partner| partner + 1),
                None => Some(0),
            };
            let right = matching.partners.get(at).copied().unwrap_or(Some(new.len()));
            let goes_left = !is_previous_lost && (splice.lean == Lean::Left || is_next_lost);
            if goes_left { left.or(right) } else { right.or(left) }
        };
        match position(early).or_else(|| position(late)) {
            Some(token) if !is_previous_lost || !is_next_lost => {
                let at = new.start(token);
                let placed = Splice { range: at..at, ..splice.clone() };
                self.writes.push(apart(self.alignment, splice, placed));
            }
            _ => self.clash_among_lost(splice, at..at),
        }
    }

    /// Words that have no neighbour left make sense only with the passage that was around them.
    fn clash_among_lost(&mut self, splice: &Splice, tokens: Range<usize>) {
        let Alignment { old, early, .. } = self.alignment;
        let is_word = |token: &usize| !old.is_space(*token);
        let is_gone = |token: &usize| early.partners[*token].is_none();
        let first = (0..tokens.start).rev().filter(is_word).take_while(is_gone).last();
        let last = (tokens.end..old.len()).filter(is_word).take_while(is_gone).last();
        let passage = first.unwrap_or(tokens.start)..last.map_or(tokens.end, |last| last + 1);
        self.clashes.add_at(self.alignment, splice.clone(), passage);
    }

    fn add_word_by_word(&mut self, splice: &Splice) {
        let origin = splice.range.start;
        let words = Rewrite::between(&self.alignment.old.text[splice.range.clone()], &splice.text);
        for Splice { range, text, .. } in words.splices().iter().cloned() {
            let range = origin + range.start..origin + range.end;
            self.add(&Splice { range, text, lean: splice.lean }, false);
        }
    }

    /// Deletes what is left of a passage. A word of it that the user replaced is a collision.
    fn delete_around_theirs(&mut self, splice: &Splice, tokens: &Range<usize>) {
        let Alignment { old, new, early, late } = self.alignment;
        // A space that either side may have deleted counts as one of the passage's.
        let left_over = |matching: &Matching| {
            tokens.clone().filter(|token| matching.partners[*token].is_some()).count()
        };
        let matching = if left_over(late) < left_over(early) { late } else { early };
        let mut pieces = self.alignment.surviving(matching, &splice.range);
        for gap in matching.gaps_in(tokens) {
            let ours = gap.old.start.max(tokens.start)..gap.old.end.min(tokens.end);
            if !old.has_word(ours.clone()) || !new.has_word(gap.new.clone()) {
                continue;
            }
            let bytes = old.bytes(&ours);
            let range = bytes.start.max(splice.range.start)..bytes.end.min(splice.range.end);
            let splices = vec![Splice { range, ..splice.clone() }];
            self.clashes.add(Clash { old: gap.old.clone(), new: gap.new.clone(), splices });
            if self.keep == Keep::Ours {
                pieces.push(new.bytes(&gap.new));
            }
        }
        pieces.sort_by_key(|piece| piece.start);
        self.write_pieces(splice, pieces);
    }

    /// Replaces words between which the user typed. If one of them is gone, it is a collision.
    fn replace_around_theirs(&mut self, splice: &Splice, tokens: Range<usize>) {
        let Alignment { old, early, .. } = self.alignment;
        let pieces = self.alignment.surviving(early, &splice.range);
        let is_lost = |token: usize| !old.is_space(token) && early.partners[token].is_none();
        if pieces.is_empty() || tokens.clone().any(is_lost) {
            return self.clashes.add_at(self.alignment, splice.clone(), tokens);
        }
        self.write_pieces(splice, pieces);
    }

    fn write_pieces(&mut self, splice: &Splice, pieces: Vec<Range<usize>>) {
        self.writes.extend(spaced(self.alignment, splice, &pieces));
    }
}
