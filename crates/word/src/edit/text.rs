//! A change to the words of one paragraph, and where in the paragraph Word has to write it.

use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{Lean, Rewrite, Splice, is_mark};

use super::original_xml::nearby_revisions_hash;
use super::{OriginalXml, Phase};
use crate::model::{Attributes, InlineObject, ObjectKind, Paragraph, ParagraphFormatting, overlap};

#[derive(Clone, Debug, PartialEq)]
pub struct TextEdit {
    pub rewrite: Rewrite,
    /// The paragraph's formatting, on each side where writing the words does not give it by itself.
    pub formatting: BeforeAfter<Option<ParagraphFormatting>>,
    /// The XML that undo puts over the old words once it has written them as text.
    pub originals: Vec<OriginalXml>,
    /// The hash of the tracked changes around the new words, as the edit left them. It is 0 unless
    /// one of the originals includes deletions.
    pub revisions_hash: u32,
}

impl TextEdit {
    /// The edit from its start to what `paragraph` holds.
    pub(super) fn measured(&self, paragraph: &Paragraph, phase: Phase) -> Self {
        let mut edit = Self { rewrite: self.rewrite.measured(&paragraph.text), ..self.clone() };
        if edit.originals.iter().any(|original| original.includes_deletions) {
            let hash = nearby_revisions_hash(paragraph, &edit.rewrite);
            match phase {
                Phase::First => edit.revisions_hash = hash,
                // Someone has resolved a change beside the words, and the XML would bring it back.
                Phase::Redo if hash != self.revisions_hash => {
                    edit.originals.retain(|original| !original.includes_deletions)
                }
                Phase::Redo | Phase::Undo => {}
            }
        }
        edit
    }
}

/// Where a splice is written. New text can go only at a hit of Word's search, or at either end of
/// the paragraph.
#[derive(Debug, PartialEq)]
pub enum WriteSite {
    Over(Range<usize>),
    AtStartOf(Range<usize>),
    AtEndOf(Range<usize>),
    ParagraphStart,
    ParagraphEnd,
}

impl WriteSite {
    pub fn of(splice: &Splice, text: &str) -> Self {
        if !splice.range.is_empty() {
            return Self::Over(splice.range.clone());
        }
        let offset = splice.range.start;
        match splice.anchor(text) {
            Some((anchor, Lean::Left)) => Self::AtEndOf(anchor),
            Some((anchor, Lean::Right)) => Self::AtStartOf(anchor),
            None if offset == text.len() => Self::ParagraphEnd,
            // No search reaches between two marks, so the words go before the first of them.
            None => {
                match text[..offset].char_indices().rfind(|&(_, character)| !is_mark(character)) {
                    Some((start, character)) => Self::AtEndOf(start..start + character.len_utf8()),
                    None => Self::ParagraphStart,
                }
            }
        }
    }

    /// The text that has to be searched for.
    pub fn searched(self) -> Option<Range<usize>> {
        match self {
            Self::Over(range) | Self::AtStartOf(range) | Self::AtEndOf(range) => Some(range),
            Self::ParagraphStart | Self::ParagraphEnd => None,
        }
    }
}

/// The attributes of all the text that has to be searched for in order to write `splices`.
pub fn attributes_at_sites<'a>(
    paragraph: &'a Paragraph,
    splices: &[Splice],
) -> impl Iterator<Item = &'a Attributes> {
    let searched =
        splices.iter().filter_map(|splice| WriteSite::of(splice, &paragraph.text).searched());
    searched.flat_map(|range| paragraph.attributes_in(range))
}

/// Whether writing `splices` needs hidden text, which Word's search skips.
pub fn touches_hidden_text(paragraph: &Paragraph, splices: &[Splice]) -> bool {
    attributes_at_sites(paragraph, splices).any(|attributes| attributes.is_hidden)
}

/// The bookmarks whose whole text `splices` replace, and which Word would therefore drop.
pub fn overwritten_bookmarks<'a>(
    paragraph: &'a Paragraph,
    splices: &[Splice],
) -> Vec<&'a InlineObject> {
    let is_overwritten = |bookmark: &&InlineObject| {
        let replaced: usize =
            splices.iter().map(|splice| overlap(&splice.range, &bookmark.range).len()).sum();
        replaced > 0
            && replaced == bookmark.range.len()
            && paragraph.deletions_in(bookmark).is_empty()
    };
    paragraph.objects_of(ObjectKind::Bookmark).filter(is_overwritten).collect()
}
