//! A change to one text, as data that can be previewed, written, measured and inverted.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;

use super::diff::{Difference, differences};
use super::{is_mark, same_characters};

/// The neighbour whose formatting inserted text takes. A deletion keeps it for its inverse.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lean {
    Left,
    Right,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
    pub lean: Lean,
}

impl Splice {
    /// The character of `before` that an insertion is written next to, and the side on which that
    /// character lies. A mark or a paragraph's end cannot serve.
    pub fn anchor(&self, before: &str) -> Option<(Range<usize>, Lean)> {
        let at = self.range.start;
        let is_text = |grapheme: &&str| !grapheme.contains(is_mark) && *grapheme != "\n";
        let left = before[..at]
            .graphemes(true)
            .next_back()
            .filter(is_text)
            .map(|grapheme| (at - grapheme.len()..at, Lean::Left));
        let right = before[at..]
            .graphemes(true)
            .next()
            .filter(is_text)
            .map(|grapheme| (at..at + grapheme.len(), Lean::Right));
        if self.lean == Lean::Left { left.or(right) } else { right.or(left) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rewrite {
    before: String,
    /// The splices, which are in order and do not overlap.
    splices: Vec<Splice>,
}

impl Rewrite {
    /// `splices` are in order, and do not overlap.
    pub fn new(before: &str, splices: Vec<Splice>) -> Self {
        Self { before: before.to_owned(), splices }
    }

    pub fn between(before: &str, after: &str) -> Self {
        let splice = |Difference { old, new }| Splice {
            range: old,
            text: after[new].to_owned(),
            lean: Lean::Left,
        };
        Self::new(before, differences(before, after).into_iter().map(splice).collect())
    }

    pub fn before(&self) -> &str {
        &self.before
    }

    pub fn after(&self) -> String {
        spliced(&self.before, &self.splices)
    }

    pub fn splices(&self) -> &[Splice] {
        &self.splices
    }

    pub fn is_empty(&self) -> bool {
        self.splices.is_empty()
    }

    pub fn inverse(&self) -> Self {
        let mut added = 0;
        let mut removed = 0;
        let splices = self.splices.iter().map(|Splice { range, text, lean }| {
            let start = range.start + added - removed;
            added += text.len();
            removed += range.len();
            Splice {
                range: start..start + text.len(),
                text: self.before[range.clone()].to_owned(),
                lean: *lean,
            }
        });
        Self { before: self.after(), splices: splices.collect() }
    }

    /// The same change to a text that has other characters in some places, but as many.
    pub fn on(&self, twin: &str) -> Self {
        let moved = |splice: &Splice| Splice {
            range: same_characters(&self.before, twin, splice.range.clone()),
            ..splice.clone()
        };
        Self::new(twin, self.splices.iter().map(moved).collect())
    }

    /// The rewrite that leads from this one's start to `now`.
    pub fn measured(&self, now: &str) -> Self {
        if now == self.before {
            return Self::new(now, Vec::new());
        }
        // Splices are written last first, so a batch that failed leaves a tail of them. A tail that
        // gives `now` is better than a fresh diff, because its splices fit the formatting.
        let mut length = self.before.len();
        let mut tails_of_right_length = Vec::new();
        for (first, splice) in self.splices.iter().enumerate().rev() {
            length = length + splice.text.len() - splice.range.len();
            if length == now.len() {
                tails_of_right_length.push(&self.splices[first..]);
            }
        }
        match tails_of_right_length.into_iter().rfind(|tail| spliced(&self.before, tail) == now) {
            Some(tail) => Self::new(&self.before, tail.to_vec()),
            None => Self::between(&self.before, now),
        }
    }

    /// The splices to write, last first so that offsets hold. None adds or removes a mark, and no
    /// insertion leans on text that another replaces.
    pub fn writes(&self) -> Vec<Splice> {
        let mut writes: Vec<Splice> = Vec::new();
        for splice in self.splices.iter().flat_map(|splice| self.around_marks(splice)) {
            let leans = |write: &Splice, side| {
                write.range.is_empty()
                    && write.anchor(&self.before).is_none_or(|(_, anchored)| anchored == side)
            };
            match writes.last_mut() {
                Some(last)
                    if last.range.end == splice.range.start
                        && (leans(&splice, Lean::Left) || leans(last, Lean::Right)) =>
                {
                    last.range.end = splice.range.end;
                    last.text.push_str(&splice.text);
                }
                _ => writes.push(splice),
            }
        }
        writes.reverse();
        writes
    }

    /// Splits a splice into pieces that leave its marks in place. The first piece takes the text.
    fn around_marks(&self, splice: &Splice) -> Vec<Splice> {
        let old = &self.before[splice.range.clone()];
        let mut text = splice.text.replace(is_mark, "");
        let mut pieces = Vec::new();
        let mut start = splice.range.start;
        let marks =
            old.match_indices(is_mark).map(|(at, mark)| (splice.range.start + at, mark.len()));
        for (end, skip) in marks.chain([(splice.range.end, 0)]) {
            if start < end || (skip == 0 && !text.is_empty()) {
                pieces.push(Splice {
                    range: start..end,
                    text: std::mem::take(&mut text),
                    lean: splice.lean,
                });
            }
            start = end + skip;
        }
        pieces
    }
}

pub(super) fn spliced(before: &str, splices: &[Splice]) -> String {
    let mut after = String::with_capacity(before.len());
    let mut at = 0;
    for splice in splices {
        after.push_str(&before[at..splice.range.start]);
        after.push_str(&splice.text);
        at = splice.range.end;
    }
    after + &before[at..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn written(rewrite: &Rewrite) -> String {
        let mut text = rewrite.before().to_owned();
        for splice in rewrite.writes() {
            text.replace_range(splice.range, &splice.text);
        }
        text
    }

    #[test]
    fn only_the_words_that_differ_change() {
        let rewrite = Rewrite::between("Sales rose in teh spring.", "Sales rose in the spring.");
        assert_eq!(
            rewrite.splices(),
            [Splice { range: 14..17, text: "the".into(), lean: Lean::Left }]
        );
    }

    #[test]
    fn a_half_written_rewrite_is_measured_as_its_tail() {
        let whole = Rewrite::between("a b c", "x b y");
        assert_eq!(whole.measured("a b y").splices(), &whole.splices()[1..]);
        assert!(whole.measured("a b c").is_empty());
        assert_eq!(whole.measured("x B y").splices().len(), 3);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn writing_gives_the_new_text_and_the_inverse_the_old(
            old in "[ab é中😀.\n]{0,24}",
            new in "[ab é中😀.\n]{0,24}",
        ) {
            let rewrite = Rewrite::between(&old, &new);
            prop_assert_eq!(written(&rewrite), new);
            prop_assert_eq!(written(&rewrite.inverse()), old);
            prop_assert_eq!(rewrite.inverse().inverse(), rewrite);
        }

        #[test]
        fn writing_never_adds_or_removes_a_mark(
            old in "[ab \u{FFFB}]{0,16}",
            new in "[ab \u{FFFB}]{0,16}",
        ) {
            let result = written(&Rewrite::between(&old, &new));
            prop_assert_eq!(result.matches(is_mark).count(), old.matches(is_mark).count());
            prop_assert_eq!(result.replace(is_mark, ""), new.replace(is_mark, ""));
        }
    }
}
