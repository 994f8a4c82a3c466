//! Fitting the merged undo of tracked words to the paragraph's tracked changes.
//!
//! The merge sees only text, in which one space is as good as another. The tracked changes say
//! which characters are the original's, and those must neither go nor move.

use std::ops::Range;

use deskhand_base::text::{Rewrite, Splice, is_mark};

use crate::edit::{Edit, EditKind};
use crate::model::{Paragraph, sort_by_number};

/// The `splices` that take back the edits `made` in `now`, changed where they would remove a space
/// that is no tracked insertion, or would type one, or would bring words back beyond one.
pub fn fitted_to_revisions(made: &[&Edit], now: &Paragraph, splices: Vec<Splice>) -> Vec<Splice> {
    let Some(mut fitter) = Fitter::new(made, now) else { return splices };
    let is_pending = splices.iter().any(|splice| fitter.has_insertion(&splice.range));
    for splice in &splices {
        fitter.is_taken[splice.range.clone()].fill(true);
    }
    let mut fitted = Vec::new();
    let splices: Vec<Splice> =
        splices.into_iter().flat_map(|splice| fitter.without_typed_space(splice)).collect();
    for splice in splices {
        if !splice.text.is_empty() && !fitter.old_texts.contains(&splice.text.as_str()) {
            fitted.push(splice);
        } else if splice.range.is_empty() {
            fitted.push(fitter.at_deletion(splice));
        } else if is_pending {
            fitted.extend(fitter.within_insertions(splice));
        } else {
            fitted.push(splice);
        }
    }
    fitted.retain(|splice| !splice.range.is_empty() || !splice.text.is_empty());
    sort_by_number(&mut fitted, |splice| splice.range.start + splice.range.end);
    for next in 1..fitted.len() {
        if let [.., left, right] = &mut fitted[..=next] {
            fitter.space_typed_words(left, right);
        }
    }
    fitted
}

struct Fitter<'a> {
    text: &'a str,
    /// The words that the edits have removed.
    old_texts: Vec<&'a str>,
    /// The offsets and the words of the tracked deletions under our name.
    deletions: Vec<(usize, String)>,
    /// For each byte, whether it is a tracked insertion under our name.
    is_inserted: Vec<bool>,
    /// For each byte, whether a splice removes it.
    is_taken: Vec<bool>,
}

impl<'a> Fitter<'a> {
    /// There is none unless all are tracked edits of words that have been edited since.
    fn new(made: &[&'a Edit], now: &'a Paragraph) -> Option<Self> {
        let rewrite_of = |edit: &&'a Edit| match &edit.kind {
            EditKind::Text(text) if edit.is_tracked && !edit.is_undo() => Some(&text.rewrite),
            _ => None,
        };
        let rewrites: Vec<&Rewrite> = made.iter().map(rewrite_of).collect::<Option<_>>()?;
        if rewrites.iter().any(|rewrite| rewrite.after() == now.text) {
            return None;
        }
        let mut old_texts = Vec::new();
        for rewrite in rewrites {
            old_texts
                .extend(rewrite.splices().iter().map(|it| &rewrite.before()[it.range.clone()]));
        }
        let hints = &made.first()?.hints;
        let is_ours =
            |name: &Option<String>| name.as_ref().is_some_and(|it| hints.may_be_author(it));
        let mut deletions: Vec<(usize, String)> = Vec::new();
        let mut is_inserted = vec![false; now.text.len()];
        for (range, piece) in now.placed_pieces() {
            if is_ours(&piece.attributes.deleted_by) {
                match deletions.last_mut() {
                    Some((offset, words)) if *offset == range.start => words.push_str(&piece.text),
                    _ => deletions.push((range.start, piece.text.clone())),
                }
            }
            is_inserted[range].fill(is_ours(&piece.attributes.inserted_by));
        }
        let is_taken = vec![false; now.text.len()];
        Some(Self { text: &now.text, old_texts, deletions, is_inserted, is_taken })
    }

    fn has_insertion(&self, range: &Range<usize>) -> bool {
        self.is_inserted[range.clone()].contains(&true)
    }

    /// The characters of a range that are no tracked insertion of ours, less the marks.
    fn untracked(&self, range: Range<usize>) -> impl Iterator<Item = (usize, char)> {
        let all = self.text[range.clone()].char_indices().map(move |(at, c)| (range.start + at, c));
        all.filter(|&(at, character)| !self.is_inserted[at] && !is_mark(character))
    }

    fn has_untracked_word(&self, range: Range<usize>) -> bool {
        self.untracked(range).any(|(_, character)| !character.is_whitespace())
    }

    /// Where the merge types a space to keep words apart, this leaves one of those that it removes.
    fn without_typed_space(&self, splice: Splice) -> Vec<Splice> {
        let Splice { range, text, lean } = &splice;
        let is_old = |text: &str| text.is_empty() || self.old_texts.contains(&text);
        let words = text.strip_suffix(' ').filter(|words| !is_old(text) && is_old(words));
        let Some((words, space)) = words.zip(self.text[range.clone()].find(' ')) else {
            return vec![splice];
        };
        let space = range.start + space;
        vec![
            Splice { range: range.start..space, text: words.to_owned(), lean: *lean },
            Splice { range: space + 1..range.end, text: String::new(), lean: *lean },
        ]
    }

    /// Brings deleted words back at their deletion, if no word of the original lies on the way.
    fn at_deletion(&self, splice: Splice) -> Splice {
        let at = splice.range.start;
        let holding = self.deletions.iter().filter(|(_, words)| words.contains(&splice.text));
        let nearest = holding.map(|(offset, _)| *offset).min_by_key(|offset| offset.abs_diff(at));
        let is_in_reach = |&offset: &usize| {
            let way = at.min(offset)..at.max(offset);
            !self.is_taken[way.clone()].contains(&true) && !self.has_untracked_word(way)
        };
        let offset = nearest.filter(is_in_reach).unwrap_or(at);
        Splice { range: offset..offset, ..splice }
    }

    /// Spares the untracked spaces of a splice, and takes tracked ones beside it in their stead.
    /// One with untracked words has been accepted, or overwrites the user's, and stays as it is.
    fn within_insertions(&mut self, splice: Splice) -> Vec<Splice> {
        if self.has_untracked_word(splice.range.clone()) {
            return vec![splice];
        }
        let spared: Vec<(usize, char)> = self.untracked(splice.range.clone()).collect();
        let Splice { range: Range { mut start, mut end }, mut text, lean } = splice;
        for _ in &spared {
            if self.take_space(start.wrapping_sub(1)) {
                start -= 1;
            } else if self.take_space(end) {
                end += 1;
            }
        }
        let mut parts = Vec::new();
        for (stop, skip) in spared.iter().map(|(at, c)| (*at, c.len_utf8())).chain([(end, 0)]) {
            if start < stop || skip == 0 {
                parts.push(Splice { range: start..stop, text: std::mem::take(&mut text), lean });
            }
            start = stop + skip;
        }
        parts
    }

    /// Words typed between two of ours have a space on each side, of which one is ours. They keep
    /// the first, if they come to follow a word.
    fn space_typed_words(&self, left: &mut Splice, right: &mut Splice) {
        let text = self.text;
        let between = left.range.end..right.range.start;
        if between.is_empty() || right.range.is_empty() || self.untracked(between).next().is_some()
        {
            return;
        }
        let previous =
            left.text.chars().next_back().or(text[..left.range.start].chars().next_back());
        if previous.is_some_and(|character| !character.is_whitespace())
            && text[left.range.clone()].ends_with(' ')
            && !text[left.range.end..].starts_with(' ')
        {
            left.range.end -= 1;
        }
        let typed = &text[left.range.end..right.range.start];
        if typed.strip_prefix(' ').is_some_and(|rest| rest.ends_with(' '))
            && right.text.is_empty()
            && !text[right.range.clone()].starts_with(' ')
            && !text[right.range.clone()].ends_with(' ')
            && !text[right.range.end..].starts_with(char::is_alphanumeric)
        {
            right.range.start -= 1;
        }
    }

    /// Claims the byte at `at`, if it is a tracked space that no splice removes.
    fn take_space(&mut self, at: usize) -> bool {
        let is_free = self.text.as_bytes().get(at) == Some(&b' ')
            && self.is_inserted[at]
            && !self.is_taken[at];
        if is_free {
            self.is_taken[at] = true;
        }
        is_free
    }
}
