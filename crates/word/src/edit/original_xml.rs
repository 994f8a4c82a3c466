//! The XML of removed words, which undo needs where writing them as text would lose something, such
//! as their link or the author of their tracked insertion.

use std::ops::Range;

use deskhand_base::changes::Packed;
use deskhand_base::text::Rewrite;

use super::hash::text_hash;
use crate::model::{Paragraph, Piece};

/// Whether a stretch of XML runs from the very start of its paragraph, and to its very end.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ParagraphEnds {
    pub start: bool,
    pub end: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct OriginalXml {
    /// The words' range in the paragraph's old text.
    pub range: Range<usize>,
    /// The XML also has the tracked deletions beside the words. A search cannot find those, so the
    /// range has one more character on each side.
    pub includes_deletions: bool,
    /// The sides on which there was no such character, so that the paragraph's own start or end
    /// bounds the deletions.
    pub reaches: ParagraphEnds,
    /// The names of the bookmarks in the XML. Word would leave out one whose name is taken.
    pub bookmarks: Vec<String>,
    /// A flat package.
    pub xml: Packed<String>,
}

/// A hash that stays the same while the tracked changes around the words that `rewrite` has written
/// do. Its input must not change, as journals hold its values.
pub(super) fn nearby_revisions_hash(paragraph: &Paragraph, rewrite: &Rewrite) -> u32 {
    // The splices of the inverse have the ranges of the new words.
    let inverse = rewrite.inverse();
    let written = inverse.splices();
    let mut input = String::new();
    for (range, Piece { text, attributes, .. }) in paragraph.placed_pieces() {
        let next = written.get(written.partition_point(|splice| splice.range.end < range.start));
        let touches_written = next.is_some_and(|splice| splice.range.start <= range.end);
        if touches_written && attributes.is_revised() {
            input.extend([text, "|"]);
            for author in
                [&attributes.inserted_by, &attributes.deleted_by, &attributes.reformatted_by]
            {
                input.extend([author.as_deref().unwrap_or("-"), "|"]);
            }
        }
    }
    text_hash(&input)
}
