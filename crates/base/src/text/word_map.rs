//! Where a place in a text is after someone has edited the text.

use std::ops::Range;

use super::Lean;
use super::align::{Alignment, Gap};

/// Maps byte offsets of an old text to a new one, word by word.
pub struct WordMap<'a>(Alignment<'a>);

impl<'a> WordMap<'a> {
    pub fn between(old: &'a str, new: &'a str) -> Self {
        Self(Alignment::between(old, new))
    }

    /// Where the position `at` is. If something was typed there, or its neighbours were replaced,
    /// `Lean::Left` gives the start of the new words and `Lean::Right` their end.
    pub fn offset(&self, at: usize, lean: Lean) -> usize {
        let Alignment { old, new, early, .. } = &self.0;
        let tokens = old.covering(&(at..at));
        let partner = early.partners.get(tokens.start).copied().flatten();
        match (partner, early.gap_at(tokens.start)) {
            (Some(partner), _) if !tokens.is_empty() => {
                new.start(partner) + at - old.start(tokens.start)
            }
            (_, Some(gap)) => {
                let is_start = !gap.old.is_empty() && at == old.start(gap.old.start);
                let is_end = !gap.old.is_empty() && at == old.start(gap.old.end);
                let goes_left = is_start || (lean == Lean::Left && !is_end);
                new.start(if goes_left { gap.new.start } else { gap.new.end })
            }
            (partner, None) => new.start(partner.unwrap_or(new.len())),
        }
    }

    /// From the first to the last surviving word of `range`, with what was typed between them.
    pub fn range(&self, range: Range<usize>) -> Option<Range<usize>> {
        let pieces = self.pieces(range);
        Some(pieces.first()?.start..pieces.last()?.end)
    }

    /// What is left of `range`, in order and without the words that were typed into it. There is
    /// nothing if its words are gone, or cannot be told from others like them.
    pub fn pieces(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let Alignment { old, new, early, .. } = &self.0;
        let tokens = old.covering(&range);
        let words: Vec<usize> = tokens.clone().filter(|token| !old.is_space(*token)).collect();
        if !words.is_empty() && !words.iter().any(|word| self.0.is_certain(*word)) {
            return Vec::new();
        }
        let mut found = self.0.surviving(early, &range);
        found.extend(early.gaps_in(&tokens).iter().filter_map(|gap| self.stem(gap, &range)));
        found.sort_by_key(|piece| piece.start);
        let mut pieces: Vec<Range<usize>> = Vec::new();
        for piece in found {
            match pieces.last_mut() {
                Some(last) if last.end == piece.start => last.end = piece.end,
                _ => pieces.push(piece),
            }
        }
        let is_blank = |piece: &Range<usize>| new.text[piece.clone()].trim().is_empty();
        if !old.text[range].trim().is_empty() && pieces.iter().all(is_blank) {
            pieces.clear();
        }
        pieces
    }

    /// What is left of `range` in a word that only gained or lost letters at one end, as "bold" is
    /// in "bolder".
    fn stem(&self, gap: &Gap, range: &Range<usize>) -> Option<Range<usize>> {
        let (old, new) = (self.0.old.bytes(&gap.old), self.0.new.bytes(&gap.new));
        let (old_text, new_text) = (&self.0.old.text[old.clone()], &self.0.new.text[new.clone()]);
        let length = old.len().min(new.len());
        let (from, to) = if new_text.starts_with(old_text) || old_text.starts_with(new_text) {
            (old.start, new.start)
        } else if new_text.ends_with(old_text) || old_text.ends_with(new_text) {
            (old.end - length, new.end - length)
        } else {
            return None;
        };
        let (start, end) = (range.start.max(from), range.end.min(from + length));
        (start < end).then(|| to + start - from..to + end - from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `old` has the range in brackets, and `expected` is the new text with its pieces in brackets.
    fn check(old: &str, expected: &str) {
        let plain = |text: &str| text.replace(['[', ']'], "");
        let range = old.find('[').unwrap()..old.find(']').unwrap() - 1;
        let (old, mut new) = (plain(old), plain(expected));
        for piece in WordMap::between(&old, &new).pieces(range).into_iter().rev() {
            new.insert(piece.end, ']');
            new.insert(piece.start, '[');
        }
        assert_eq!(new, expected);
    }

    #[test]
    fn a_range_follows_its_words() {
        check("a [big dog] ran", "Look, a [big dog] ran off");
        check("a [big dog] ran", "a [big ]old [dog] ran");
        check("a [bold] one", "a [bold]er one");
        check("a [big dog] ran", "a small cat ran");
        check("a [very] big dog", "a very very big dog");
        check("我们[今天]开会", "我们大家[今天]开会");
    }

    #[test]
    fn a_position_leans_around_what_was_typed_there() {
        let map = WordMap::between("One. Two.", "One. Two. Three.");
        assert_eq!([2, 5].map(|at| map.offset(at, Lean::Right)), [2, 5]);
        assert_eq!([Lean::Left, Lean::Right].map(|lean| map.offset(9, lean)), [9, 16]);
    }
}
