//! The spaces and line feeds around words that the user typed into a passage that we replace.

use std::ops::Range;

use super::joins;
use crate::text::Splice;
use crate::text::align::Alignment;

/// The signs that follow a word without a space.
const CLOSING: &str = ".,;:!?…)]}”’\u{FFFB}";

/// Whether a splice of `old` deletes whole paragraphs, each with a line feed before or after it.
pub(super) fn deletes_paragraphs(old: &str, Splice { range, text, .. }: &Splice) -> bool {
    let is_edge = |next: Option<char>| next.is_none_or(|c| c == '\n');
    let removed = &old[range.clone()];
    text.is_empty()
        && ((removed.starts_with('\n') && is_edge(old[range.end..].chars().next()))
            || (removed.ends_with('\n') && is_edge(old[..range.start].chars().next_back())))
}

/// `placed`, which is `splice` in the new text, with a space where it would run into a typed word.
pub(super) fn apart(alignment: &Alignment, splice: &Splice, mut placed: Splice) -> Splice {
    let joined_ends = |text: &str, Splice { range, text: words, .. }: &Splice| {
        let of_word = |end: Option<char>| end.filter(|c| !c.is_whitespace());
        [
            joins(text[..range.start].chars().next_back(), of_word(words.chars().next())),
            joins(of_word(words.chars().next_back()), text[range.end..].chars().next()),
        ]
    };
    let [joined_start, joined_end] = joined_ends(alignment.old.text, splice);
    let [joins_start, joins_end] = joined_ends(alignment.new.text, &placed);
    if joins_start && !joined_start {
        placed.text.insert(0, ' ');
    }
    if joins_end && !joined_end {
        placed.text.push(' ');
    }
    placed
}

/// The splices that remove `pieces` of the new text, and put the text of `splice` in the first. The
/// user's words between them end up one space, or one line feed, from their new neighbours.
pub(super) fn spaced(
    alignment: &Alignment,
    splice: &Splice,
    pieces: &[Range<usize>],
) -> Vec<Splice> {
    let now = alignment.new.text;
    let mut writes = Vec::new();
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
        // A sign such as "(" or "$" that was typed after a space belongs to the next word.
        let starts_word = |c: char| {
            c.is_alphanumeric()
                || (removed.ends_with(' ') && !c.is_whitespace() && !CLOSING.contains(c))
        };
        let would_join =
            if separator == Some('\n') && deletes_paragraphs(alignment.old.text, splice) {
                is_in_paragraph(left) && is_in_paragraph(right)
            } else {
                left.is_some_and(|c| !c.is_whitespace()) && right.is_some_and(starts_word)
            };
        match separator {
            Some(separator) if would_join && removed.ends_with(separator) => range.end -= 1,
            Some(separator) if would_join && removed.starts_with(separator) && text.is_empty() => {
                range.start += 1
            }
            Some(separator) if would_join => text.push(separator),
            _ if left == Some(' ') && right == Some(' ') => range.end += 1,
            _ => {}
        }
        writes.push(Splice { range, text, lean: splice.lean });
    }
    writes
}
