//! The formatting that a replacement marks, as in `⟦b⟧now⟦/b⟧`, and keeping raised, lowered and
//! struck text on its own words where a replacement marks nothing.

use std::ops::Range;

use super::markers::{self, marker};
use super::{Case, Rewrite, Splice, clip, find_all};
use crate::{Failure, Result};

/// One replacement as it was asked for, with its markers.
#[derive(Clone, Copy)]
pub struct MarkedReplacement<'a> {
    pub old: &'a str,
    pub new: &'a str,
}

/// A range of the rewritten text that is to have some formatting, or to lack it.
#[derive(Debug, PartialEq)]
pub struct Switch {
    pub range: Range<usize>,
    pub is_on: bool,
}

/// Formatting that changes what words say: 10⁶ is not 106.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Raised,
    Lowered,
    Struck,
}

/// Whether a typed text has the opening or the closing marker of this name.
pub fn is_marked(typed: &str, name: &str) -> bool {
    typed.contains(&marker(name)) || typed.contains(&marker(&format!("/{name}")))
}

/// The parts of a typed text inside and outside the markers of this name, with their other markers.
/// The text may start or end inside them, as in "a⟦/b⟧ b ⟦b⟧c".
fn stretches<'a>(typed: &'a str, name: &str) -> Vec<(&'a str, bool)> {
    let (opening, closing) = (marker(name), marker(&format!("/{name}")));
    let mut stretches = Vec::new();
    for (nth, part) in typed.split(&opening).enumerate() {
        match part.split_once(&closing) {
            Some((inside, after)) => stretches.extend([(inside, true), (after, false)]),
            None => stretches.push((part, nth > 0)),
        }
    }
    stretches
}

impl MarkedReplacement<'_> {
    /// What the markers of this name ask for, wherever the replacement was made. That is nothing
    /// if the new text has none of them.
    pub fn switches(self, name: &str, rewrite: &Rewrite) -> Vec<Switch> {
        if !is_marked(self.new, name) {
            return Vec::new();
        }
        let text = rewrite.after();
        let mut switches = Vec::new();
        for place in self.new_places(&text, rewrite) {
            let mut offset = place.start;
            for (words, is_on) in stretches(self.new, name) {
                let words = markers::strip(words);
                let found = find_all(&text[offset..place.end], &words, Case::Sensitive);
                let Some(found) = found.first() else { continue };
                switches.push(Switch { range: offset + found.start..offset + found.end, is_on });
                offset += found.end;
            }
        }
        switches
    }

    fn old_places(self, rewrite: &Rewrite) -> Vec<Range<usize>> {
        find_all(rewrite.before(), &markers::strip(self.old), Case::Sensitive)
    }

    /// For each match of the old text, the nearest match of the new one in the rewritten `text`.
    fn new_places(self, text: &str, rewrite: &Rewrite) -> Vec<Range<usize>> {
        let new_matches = find_all(text, &markers::strip(self.new), Case::Sensitive);
        let mut old_starts = Vec::from_iter(self.old_places(rewrite).iter().map(|old| old.start));
        if self.old.is_empty() {
            old_starts.push(0);
        }
        let nearest = |old_start: usize| {
            let start = moved(rewrite, old_start);
            new_matches.iter().min_by_key(|found| found.start.abs_diff(start)).cloned()
        };
        old_starts.into_iter().filter_map(nearest).collect()
    }
}

/// Where an offset of the old text is in the new.
fn moved(rewrite: &Rewrite, offset: usize) -> usize {
    let earlier = rewrite.splices().iter().filter(|splice| splice.range.start < offset);
    earlier.fold(offset, |at, splice| (at + splice.text.len()).saturating_sub(splice.range.len()))
}

impl Effect {
    pub const ALL: [Self; 3] = [Self::Raised, Self::Lowered, Self::Struck];

    pub fn marker_name(self) -> &'static str {
        match self {
            Self::Raised => "sup",
            Self::Lowered => "sub",
            Self::Struck => "strike",
        }
    }

    /// What has to be switched for the effect to stay on its own words. `ranges` are those of the
    /// old text that have it. It refuses where that cannot be told from the `typed` replacements.
    pub fn switches(
        self,
        rewrite: &Rewrite,
        ranges: &[Range<usize>],
        typed: &[MarkedReplacement],
    ) -> Result<Vec<Switch>> {
        let mut unmarked = joined(ranges);
        let mut marked = Vec::new();
        for replacement in typed.iter().filter(|typed| is_marked(typed.new, self.marker_name())) {
            let places = replacement.old_places(rewrite);
            let is_covered =
                |range: &mut Range<usize>| places.iter().any(|place| overlaps(place, range));
            let covered = Vec::from_iter(unmarked.extract_if(.., is_covered));
            self.require_marked(rewrite.before(), &covered, replacement.new)?;
            marked.extend(replacement.switches(self.marker_name(), rewrite));
        }
        let mut switches = Vec::new();
        for range in unmarked {
            let plain = self.plain_ranges(rewrite, range)?;
            switches.extend(plain.into_iter().map(|range| Switch { range, is_on: false }));
        }
        switches.extend(marked);
        Ok(switches)
    }

    /// Refuses a new text that has a word without the effect which that has at one of `ranges`.
    pub fn require_marked(self, old: &str, ranges: &[Range<usize>], new: &str) -> Result<()> {
        let ranges = joined(ranges);
        let parts = stretches(new, self.marker_name());
        // The sign keeps the two sides of a marked part from reading as one word.
        let unmarked = parts.iter().map(|&(part, is_on)| if is_on { "0_0" } else { part });
        let unmarked = markers::strip(&String::from_iter(unmarked));
        for range in ranges.iter().filter(|range| !is_ordinal(old, range)) {
            let word = &old[word_around(old, range)];
            let is_plain = |found: &Range<usize>| !ranges.iter().any(|own| overlaps(own, found));
            let were_plain = occurrences(old, word).filter(is_plain).count();
            if occurrences(&unmarked, word).count() > were_plain {
                return Err(self.refusal(old, range));
            }
        }
        Ok(())
    }

    /// The parts of the new text that would take the effect over from `range`, and must not.
    fn plain_ranges(self, rewrite: &Rewrite, range: Range<usize>) -> Result<Vec<Range<usize>>> {
        let (old, new) = (rewrite.before(), rewrite.after());
        let word = word_around(old, &range);
        let is_mixed = word != range;
        let inverse = rewrite.inverse();
        let written = || inverse.splices().iter().map(|splice| splice.range.clone());
        let changes =
            |splice: &Splice| splice.range.start < word.end && word.start < splice.range.end;
        let changing = || rewrite.splices().iter().filter(|splice| changes(splice));
        if changing().next().is_some() {
            if is_ordinal(old, &range) {
                let end = moved(rewrite, word.end).min(new.len());
                let start = moved(rewrite, word.start).min(end);
                let rest = new.floor_char_boundary(start)..new.floor_char_boundary(end);
                let pairs = rewrite.splices().iter().zip(written());
                let own = pairs.filter(|(splice, _)| changes(splice)).map(|(_, range)| range);
                return Ok(own.chain([rest]).collect());
            }
            let removed: usize = changing()
                .map(|splice| splice.range.end.min(word.end) - splice.range.start.max(word.start))
                .sum();
            let mut found = occurrences(&new, &old[word.clone()]);
            let is_retyped = found.any(|found| written().any(|range| overlaps(&range, &found)));
            if is_retyped || (is_mixed && removed < word.len()) {
                return Err(self.refusal(old, &range));
            }
        }
        let takes_over = |splice: &Splice| match changes(splice) {
            true => is_mixed,
            false => splice.range.is_empty() && [word.start, word.end].contains(&splice.range.end),
        };
        let pairs = rewrite.splices().iter().zip(written());
        Ok(pairs.filter(|(splice, _)| takes_over(splice)).map(|(_, range)| range).collect())
    }

    fn refusal(self, text: &str, range: &Range<usize>) -> Failure {
        let word = word_around(text, range);
        let name = self.marker_name();
        let [before, own, after] = [word.start..range.start, range.clone(), range.end..word.end]
            .map(|part| markers::escape(&clip(&text[part], 60)));
        let state = match self {
            Self::Raised => "raised",
            Self::Lowered => "lowered",
            Self::Struck => "struck through",
        };
        Failure::invalid(format!(
            "“{own}” in “{before}{own}{after}” is {state}, and the new text does not say where \
             that is to stay."
        ))
        .advise(format!("Mark it in the new text, as in {before}⟦{name}⟧{own}⟦/{name}⟧{after}."))
    }
}

/// Whether the range is the ending of a number such as 1st, which says the same when it is plain.
pub fn is_ordinal(text: &str, range: &Range<usize>) -> bool {
    matches!(text[range.clone()].trim_end(), "st" | "nd" | "rd" | "th")
        && text[..range.start].ends_with(|c: char| c.is_ascii_digit())
}

fn overlaps(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

fn joined(ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let touching = ranges.chunk_by(|range, next| range.end == next.start);
    touching.map(|all| all[0].start..all[all.len() - 1].end).collect()
}

/// Chinese and Japanese have no spaces, so their characters are no part of a neighbour's word.
fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && character < '\u{2E80}'
}

fn word_around(text: &str, range: &Range<usize>) -> Range<usize> {
    let own = &text[range.clone()];
    let mut word = range.clone();
    if !own.starts_with(char::is_whitespace) {
        word.start = text[..range.start].trim_end_matches(is_in_word).len();
    }
    if !own.ends_with(char::is_whitespace) {
        word.end = text.len() - text[range.end..].trim_start_matches(is_in_word).len();
    }
    word
}

/// Where `word` stands as a whole. A blank one stands nowhere.
fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> {
    let word = word.trim();
    let found = text.match_indices(word).map(|(at, word)| at..at + word.len());
    found.filter(|range| {
        !range.is_empty()
            && !text[..range.start].ends_with(is_in_word)
            && !text[range.end..].starts_with(is_in_word)
    })
}

#[test]
fn a_text_can_start_inside_a_stretch() {
    assert_eq!(stretches("a⟦/b⟧ ⟦i⟧b⟦b⟧c", "b"), [("a", true), (" ⟦i⟧b", false), ("c", true)]);
}
