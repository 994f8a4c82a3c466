//! The three-way merge of words: our rewrite, made in a text that the user has edited since.

mod already_made;

use std::ops::Range;

use super::align::{Alignment, Matching, Tokens};
use super::rewrite::spliced;
use super::{Lean, Rewrite, Splice};
use crate::changes::Keep;

#[derive(Clone, Debug, PartialEq)]
pub struct Merged {
    /// Leads from the present text to the merged one.
    pub rewrite: Rewrite,
    /// The places that both changed, in order, whichever version is kept. Each is a rewrite of the
    /// present text with one splice, which puts our version there.
    pub collisions: Vec<Rewrite>,
}

impl Merged {
    /// All the collisions as one rewrite of the present text.
    pub fn overwritten(&self) -> Rewrite {
        let splices = self.collisions.iter().flat_map(Rewrite::splices).cloned();
        Rewrite::new(self.rewrite.before(), splices.collect())
    }
}

impl Rewrite {
    /// This rewrite for a text that has become `now`: it makes the splices that are not made yet,
    /// and leaves the user's words. A word that both changed, or that cannot be told from its
    /// repetition, is a collision, which `keep` settles.
    pub fn rebased(&self, now: &str, keep: Keep) -> Merged {
        self.merged_into(now, keep, true)
    }

    /// The same, but the text of a splice stays in one piece where the user has typed between the
    /// words that it replaces. It is taken word by word only if it would collide.
    pub fn rebased_whole(&self, now: &str, keep: Keep) -> Merged {
        let whole = self.merged_into(now, keep, false);
        if whole.collisions.is_empty() { whole } else { self.rebased(now, keep) }
    }

    fn merged_into(&self, now: &str, keep: Keep, may_split: bool) -> Merged {
        if now == self.before() {
            return Merged { rewrite: self.clone(), collisions: Vec::new() };
        }
        if now == self.after() {
            return Merged { rewrite: Rewrite::new(now, Vec::new()), collisions: Vec::new() };
        }
        let alignment = Alignment::between(self.before(), now);
        match self.without_made(&alignment) {
            Some(rest) => {
                merge(&Alignment::between(rest.before(), now), rest.splices(), keep, may_split)
            }
            None => merge(&alignment, self.splices(), keep, may_split),
        }
    }
}

fn relative(splice: &Splice, origin: usize) -> Splice {
    Splice { range: splice.range.start - origin..splice.range.end - origin, ..splice.clone() }
}

/// The tokens that a splice changes, with a word that its text would become part of.
fn footprint(tokens: &Tokens, splice: &Splice) -> Range<usize> {
    let joins = |left: Option<char>, right: Option<char>| {
        let pair: String = left.into_iter().chain(right).collect();
        left.is_some() && right.is_some() && Tokens::new(&pair).len() == 1
    };
    let Range { mut start, mut end } = splice.range.clone();
    let previous = tokens.text[..start].chars().next_back();
    if joins(previous, splice.text.chars().next()) {
        start -= previous.map_or(0, char::len_utf8);
    }
    let next = tokens.text[end..].chars().next();
    if joins(splice.text.chars().next_back(), next) {
        end += next.map_or(0, char::len_utf8);
    }
    tokens.covering(&(start..end))
}

fn merge(alignment: &Alignment, splices: &[Splice], keep: Keep, may_split: bool) -> Merged {
    let mut merger = Merger { alignment, keep, writes: Vec::new(), clashes: Vec::new() };
    for splice in splices {
        merger.add(splice, may_split);
    }
    let now = alignment.new.text;
    let collisions: Vec<Splice> =
        merger.clashes.iter().map(|clash| clash.ours(alignment)).collect();
    let collisions = in_order(collisions, now);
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

/// Old tokens that both sides changed, the new tokens in their place, and our splices of them.
struct Clash {
    old: Range<usize>,
    new: Range<usize>,
    splices: Vec<Splice>,
}

impl Clash {
    fn ours(&self, alignment: &Alignment) -> Splice {
        let old = alignment.old.bytes(&self.old);
        let splices: Vec<_> =
            self.splices.iter().map(|splice| relative(splice, old.start)).collect();
        Splice {
            range: alignment.new.bytes(&self.new),
            text: spliced(&alignment.old.text[old], &splices),
            lean: splices.first().map_or(Lean::Left, |splice| splice.lean),
        }
    }
}

struct Merger<'a> {
    alignment: &'a Alignment<'a>,
    keep: Keep,
    /// Splices of the new text.
    writes: Vec<Splice>,
    clashes: Vec<Clash>,
}

impl Merger<'_> {
    fn add(&mut self, splice: &Splice, may_split: bool) {
        let Alignment { old, early, late, .. } = self.alignment;
        let tokens = footprint(old, splice);
        if tokens.is_empty() {
            return self.insert(splice, tokens.start);
        }
        let mut words = tokens.clone().filter(|token| !old.is_space(*token));
        let is_certain = words.all(|word| self.alignment.is_certain(word));
        match [early, late].map(|matching| self.moved(matching, splice, &tokens)) {
            [Some(first), Some(second)]
                if !is_certain && !self.have_one_result(&first, &second) =>
            {
                self.clash(splice.clone(), tokens)
            }
            [Some(moved), _] | [_, Some(moved)] if self.deletes_paragraphs(splice) => {
                self.write_pieces(splice, vec![moved.range]);
            }
            [Some(moved), _] | [_, Some(moved)] => self.writes.push(moved),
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

    /// Whether a splice deletes whole paragraphs, each with the line feed before it or after it.
    fn deletes_paragraphs(&self, Splice { range, text, .. }: &Splice) -> bool {
        let old = self.alignment.old.text;
        let is_edge = |next: Option<char>| next.is_none_or(|c| c == '\n');
        let removed = &old[range.clone()];
        text.is_empty()
            && ((removed.starts_with('\n') && is_edge(old[range.end..].chars().next()))
                || (removed.ends_with('\n') && is_edge(old[..range.start].chars().next_back())))
    }

    fn have_one_result(&self, first: &Splice, second: &Splice) -> bool {
        let result = |splice| spliced(self.alignment.new.text, std::slice::from_ref(splice));
        result(first) == result(second)
    }

    /// Places whole words before the old token `at`, beside a neighbour that is still there.
    fn insert(&mut self, splice: &Splice, at: usize) {
        let Alignment { old, new, early, late } = self.alignment;
        let previous = (0..at).rfind(|token| !old.is_space(*token));
        let next = (at..old.len()).find(|token| !old.is_space(*token));
        let is_lost = |word: Option<usize>| {
            word.is_some_and(|word| {
                early.partners[word].is_none() || !self.alignment.is_certain(word)
            })
        };
        let position = |matching: &Matching| {
            let left = match at.checked_sub(1) {
                Some(previous) => matching.partners[previous].map(|partner| partner + 1),
                None => Some(0),
            };
            let right = matching.partners.get(at).copied().unwrap_or(Some(new.len()));
            let goes_left = !is_lost(previous) && (splice.lean == Lean::Left || is_lost(next));
            if goes_left { left.or(right) } else { right.or(left) }
        };
        match position(early).or_else(|| position(late)) {
            Some(token) if !is_lost(previous) || !is_lost(next) => {
                let at = new.start(token);
                self.writes.push(Splice { range: at..at, ..splice.clone() });
            }
            _ => self.clash(splice.clone(), at..at),
        }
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
            self.add_clash(Clash { old: gap.old.clone(), new: gap.new.clone(), splices });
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
            return self.clash(splice.clone(), tokens);
        }
        self.write_pieces(splice, pieces);
    }

    /// Removes `pieces` of the new text, and puts the splice's text in the first. The user's words
    /// between them end up one space, or one line feed, from their new neighbours.
    fn write_pieces(&mut self, splice: &Splice, pieces: Vec<Range<usize>>) {
        let now = self.alignment.new.text;
        let mut text = splice.text.clone();
        // A collision that we win touches the pieces around it, and goes with them.
        for touching in pieces.chunk_by(|left, right| left.end == right.start) {
            let (Some(first), Some(last)) = (touching.first(), touching.last()) else { continue };
            let mut range = first.start..last.end;
            let mut text = std::mem::take(&mut text);
            let removed = &now[range.clone()];
            let left = text.chars().next_back().or(now[..range.start].chars().next_back());
            let right = now[range.end..].chars().next();
            let separator = ['\n', ' '].into_iter().find(|separator| removed.contains(*separator));
            // What was typed in a paragraph that goes stays a paragraph of its own.
            let is_in_paragraph = |side: Option<char>| side.is_some_and(|c| c != '\n');
            let would_join = if separator == Some('\n') && self.deletes_paragraphs(splice) {
                is_in_paragraph(left) && is_in_paragraph(right)
            } else {
                left.is_some_and(|c| !c.is_whitespace()) && right.is_some_and(char::is_alphanumeric)
            };
            match separator {
                Some(separator) if would_join && removed.ends_with(separator) => range.end -= 1,
                Some(separator)
                    if would_join && removed.starts_with(separator) && text.is_empty() =>
                {
                    range.start += 1
                }
                Some(separator) if would_join => text.push(separator),
                _ if left == Some(' ') && right == Some(' ') => range.end += 1,
                _ => {}
            }
            self.writes.push(Splice { range, text, lean: splice.lean });
        }
    }

    /// Notes that the old `tokens`, which `splice` changes, collide with all that replaced them.
    fn clash(&mut self, splice: Splice, tokens: Range<usize>) {
        let Alignment { new, early, .. } = self.alignment;
        let partner = |token: usize| early.partners.get(token).copied().flatten();
        let last = tokens.end.checked_sub(1).filter(|_| !tokens.is_empty());
        let (old_start, new_start) = match (partner(tokens.start), early.gap_at(tokens.start)) {
            (None, Some(gap)) => (gap.old.start, gap.new.start),
            (partner, _) => (tokens.start, partner.unwrap_or(new.len())),
        };
        let (old_end, new_end) = match (last.and_then(partner), early.gap_at(tokens.end)) {
            (Some(partner), _) => (tokens.end, partner + 1),
            (None, Some(gap)) if gap.old.end > old_start => (gap.old.end, gap.new.end),
            (None, _) => (old_start, new_start),
        };
        let splices = vec![splice];
        self.add_clash(Clash { old: old_start..old_end, new: new_start..new_end, splices });
    }

    fn add_clash(&mut self, clash: Clash) {
        match self.clashes.last_mut() {
            Some(last) if clash.old.start < last.old.end => {
                last.old = last.old.start.min(clash.old.start)..last.old.end.max(clash.old.end);
                last.new = last.new.start.min(clash.new.start)..last.new.end.max(clash.new.end);
                last.splices.extend(clash.splices);
            }
            _ => self.clashes.push(clash),
        }
    }
}

#[cfg(test)]
mod tests;
