//! Which words differ between two texts.

use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};
use unicode_segmentation::UnicodeSegmentation;

/// A byte range of the old text, and the range of the new text that replaces it.
pub(super) struct Difference {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// The differences by whole words, in order. No two of them touch.
pub(super) fn differences(old: &str, new: &str) -> Vec<Difference> {
    let (old_starts, old_words) = words(old);
    let (new_starts, new_words) = words(new);
    let mut found: Vec<Difference> = Vec::new();
    let mut old_at = 0;
    let mut new_at = 0;
    for operation in capture_diff_slices(Algorithm::Myers, &old_words, &new_words) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let old = old_starts[old_at]..old_starts[old_at + old_range.len()];
        let new = new_starts[new_at]..new_starts[new_at + new_range.len()];
        old_at += old_range.len();
        new_at += new_range.len();
        if tag == DiffTag::Equal {
            continue;
        }
        match found.last_mut() {
            Some(last) if last.old.end == old.start => {
                last.old.end = old.end;
                last.new.end = new.end;
            }
            _ => found.push(Difference { old, new }),
        }
    }
    found
}

/// Splits `text` into words, spaces and punctuation. The offsets are where each of them starts,
/// followed by the length of `text`.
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
