//! Which words differ between two texts.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_segmentation::UnicodeSegmentation;

/// Pairs of a range in `old` and the range of `new` that replaces it, in order. No two touch.
pub(super) fn differences(old: &str, new: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let ((old_starts, old_words), (new_starts, new_words)) = (words(old), words(new));
    let mut found: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for operation in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let from = old_starts[old_at]..old_starts[old_at + old_range.len()];
        let to = new_starts[new_at]..new_starts[new_at + new_range.len()];
        (old_at, new_at) = (old_at + old_range.len(), new_at + new_range.len());
        match found.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some(last) if last.0.end == from.start => (last.0.end, last.1.end) = (from.end, to.end),
            _ => found.push((from, to)),
        }
    }
    found
}

/// The words, spaces and punctuation of `text`, and where each starts, followed by its length.
fn words(text: &str) -> (Vec<usize>, Vec<&str>) {
    let (mut starts, words): (Vec<_>, Vec<_>) = text.split_word_bound_indices().unzip();
    starts.push(text.len());
    (starts, words)
}

/// The bytes that two texts share at their start and then at their end, in whole graphemes.
pub(super) fn shared_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(a, b)| a == b).map(|(a, _)| a.len()).sum()
    }
    let start = shared(old.graphemes(true).zip(new.graphemes(true)));
    (start, shared(old[start..].graphemes(true).rev().zip(new[start..].graphemes(true).rev())))
}
