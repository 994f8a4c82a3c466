//! Word's edits as data: their inverse, their preview, and finding their place again. Nothing here
//! knows Office, plans or tools.
//!
//! Each edit holds two states of one place. Measuring it replaces the second with what the document
//! has, and its inverse swaps the two.

mod blocks;
mod format_diff;
mod format_limits;
mod hash;
mod inline_objects;
mod landing;
mod locate;
mod original_xml;
pub mod places;
mod properties;
mod reach;
mod recorded_places;
pub mod stored;
mod text;
pub mod undo;

use std::ops::Range;

use deskhand_base::changes::{self, BeforeAfter, Change, Place, Preview};
use serde::{Deserialize, Serialize};

pub use self::blocks::{BlockSource, Blocks, BlocksEdit, attached_hash, comment_texts};
pub use self::format_diff::direct_format_facts;
use self::format_diff::format_facts;
pub use self::format_limits::{
    FormatObstacles, can_take_over_end, name_list, resets_font, resets_paragraph, sets_style,
    unforeseen_formatting, unmet_formatting,
};
pub use self::inline_objects::{
    InlineObjectsEdit, Insertion, ObjectIdentity, ParagraphObjects, without_merge_format,
};
pub use self::locate::{Located, ParagraphIndex, StoryIndex};
pub use self::original_xml::{OriginalXml, ParagraphEnds};
pub use self::properties::{
    Columns, CommentAnchor, PickedRevision, PropertyEdit, Resolution, RevisionTally, TableAddress,
    Thread, Verdict, comments_with_text, fields_hash, thread_status,
};
pub use self::recorded_places::at_recorded_places;
pub use self::stored::UndoHints;
pub use self::text::{
    TextEdit, WriteSite, attributes_at_sites, overwritten_bookmarks, touches_hidden_text,
};
use crate::model::{ParagraphFormatting, StoryId};

#[derive(Clone, Debug, PartialEq)]
pub enum EditKind {
    /// The words within one paragraph.
    Text(TextEdit),
    /// One paragraph's style, list and direct formatting.
    Format(BeforeAfter<ParagraphFormatting>),
    /// The notes, fields and bookmarks in one paragraph.
    InlineObjects(InlineObjectsEdit),
    /// The whole paragraphs, tables or rows between two paragraphs.
    Blocks(BlocksEdit),
    /// The settings of one thing, such as a comment, a style, a table or a page.
    Properties(PropertyEdit),
}

/// Why an edit is written, which decides how it treats Track Changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    /// The edit is as it was planned. It is written only if Track Changes still is as it was then.
    First,
    /// The edit has been made before. Track Changes is switched to suit it, and then back.
    Redo,
    /// The edit takes another back. Track Changes is switched as for a redo.
    Undo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "stored::Edit", into = "stored::Edit")]
pub struct Edit {
    pub kind: EditKind,
    pub story: StoryId,
    /// The indexes of its paragraphs in its set's surroundings. An edit of a table has all of the
    /// table's, and one that is in no paragraph has the paragraph that its link leads to.
    pub range: Range<usize>,
    /// What a journal of format 1 has in place of surroundings.
    pub old_place: Option<stored::OldPlace>,
    pub place: Place,
    pub phase: Phase,
    /// Track Changes was on when the edit was planned.
    pub is_tracked: bool,
    /// Undo may reject the tracked changes that the edit leaves, as they cannot be mistaken for
    /// earlier ones.
    pub can_reject: bool,
    /// What was wrong at its place before it.
    pub earlier_faults: Vec<String>,
    /// What was wrong at its place when it was read back, and not before it.
    pub problems: Vec<String>,
    /// What the person and the model must both be told about the whole call. Only a call's first
    /// edit has any.
    pub notes: Vec<String>,
    pub hints: UndoHints,
    /// What its place held when it was last read back. This is not stored.
    pub report: String,
}

impl Edit {
    /// The edit that takes this one back by making the change `kind`.
    pub fn taken_back_by(&self, kind: EditKind) -> Self {
        let phase = if self.is_undo() { Phase::Redo } else { Phase::Undo };
        Self { phase, ..self.with_kind(kind) }
    }

    /// Another change at the same place, of which nothing has been read back.
    pub fn with_kind(&self, kind: EditKind) -> Self {
        Self {
            kind,
            range: self.range.clone(),
            old_place: self.old_place.clone(),
            place: self.place.clone(),
            earlier_faults: self.earlier_faults.clone(),
            problems: Vec::new(),
            notes: self.notes.clone(),
            hints: self.hints.clone(),
            report: String::new(),
            ..*self
        }
    }

    pub fn is_undo(&self) -> bool {
        self.phase == Phase::Undo
    }

    /// Whether it takes an edit back, and may do so by rejecting that edit's tracked changes.
    pub fn is_undo_by_rejection(&self) -> bool {
        self.is_undo() && self.can_reject
    }
}

impl EditKind {
    pub fn blocks(&self) -> Option<&BlocksEdit> {
        if let Self::Blocks(blocks) = self { Some(blocks) } else { None }
    }

    /// The table that it changes as a whole.
    pub fn table(&self) -> Option<TableAddress> {
        match self {
            Self::Properties(
                PropertyEdit::Table { table, .. } | PropertyEdit::Columns { table, .. },
            ) => Some(*table),
            _ => None,
        }
    }

    pub fn is_in_paragraph(&self) -> bool {
        match self {
            Self::Text(_) | Self::Format(_) | Self::InlineObjects(_) => true,
            Self::Properties(edit) => matches!(edit, PropertyEdit::Comment { .. }),
            Self::Blocks(_) => false,
        }
    }

    /// The text of its paragraph, for an edit that changes it.
    pub fn rewritten_texts(&self) -> Option<BeforeAfter<String>> {
        match self {
            Self::Text(_) | Self::InlineObjects(_) => self.paragraph_texts(),
            _ => None,
        }
    }

    /// The text of its paragraph, for an edit that is in one.
    pub fn paragraph_texts(&self) -> Option<BeforeAfter<String>> {
        match self {
            Self::Text(TextEdit { rewrite, .. }) => {
                Some(BeforeAfter::new(rewrite.before().to_owned(), rewrite.after()))
            }
            Self::Format(sides) => Some(sides.as_ref().map(|side| side.text.clone())),
            Self::InlineObjects(edit) => Some(edit.sides.as_ref().map(|side| side.text.clone())),
            Self::Properties(PropertyEdit::Comment { anchor, .. }) => {
                Some(BeforeAfter::new(anchor.paragraph_text.clone(), anchor.paragraph_text.clone()))
            }
            Self::Blocks(_) | Self::Properties(_) => None,
        }
    }

    fn reverse(&mut self) {
        match self {
            Self::Text(edit) => {
                edit.rewrite = edit.rewrite.inverse();
                swap_sides(&mut edit.formatting);
            }
            Self::Format(sides) => swap_sides(sides),
            Self::InlineObjects(edit) => swap_sides(&mut edit.sides),
            Self::Blocks(edit) => swap_sides(&mut edit.sides),
            Self::Properties(edit) => edit.reverse(),
        }
    }
}

fn swap_sides<T>(sides: &mut BeforeAfter<T>) {
    std::mem::swap(&mut sides.before, &mut sides.after);
}

impl changes::Edit for Edit {
    type Surroundings = stored::Surroundings;

    fn inverse(&self) -> Self {
        let mut inverse = self.taken_back_by(self.kind.clone());
        inverse.kind.reverse();
        inverse
    }

    fn is_empty(&self) -> bool {
        match &self.kind {
            EditKind::Text(edit) => edit.rewrite.is_empty(),
            EditKind::Format(sides) => sides.is_unchanged(),
            EditKind::InlineObjects(edit) => edit.sides.is_unchanged(),
            EditKind::Blocks(edit) => edit.sides.before.reads_as(&edit.sides.after),
            EditKind::Properties(edit) => edit.is_unchanged(),
        }
    }

    fn place(&self) -> Place {
        self.place.clone()
    }

    fn describe(&self) -> Change {
        let table = |facts| Preview::Table { facts, grid: None };
        let preview = match &self.kind {
            EditKind::Text(edit) => Preview::from(&edit.rewrite),
            EditKind::Format(sides) => table(format_facts(sides)),
            EditKind::InlineObjects(edit) => table(edit.facts()),
            EditKind::Blocks(edit) => Preview::Text(edit.segments()),
            EditKind::Properties(edit) => table(edit.facts()),
        };
        Change { place: self.place.clone(), preview }
    }

    fn reaches(&self) -> Vec<String> {
        reach::reaches(self)
    }

    fn report(&self) -> String {
        let mut lines = self.notes.clone();
        lines.push(self.report.clone());
        lines.join("\n")
    }

    fn remarks(&self) -> Vec<String> {
        self.notes.clone()
    }
}
