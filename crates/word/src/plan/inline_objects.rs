//! Planning notes, fields and bookmarks within the body's paragraphs.

use std::ops::Range;

use deskhand_base::{Failure, Result};

use super::Planner;
use crate::edit::{EditKind, InlineObjectsEdit, Insertion};
use crate::model::{Attributes, InlineObject, ObjectKind, StoryId};

impl Planner<'_> {
    /// Plans all the objects that one paragraph gets, and gives its text afterwards.
    pub fn insert_objects(&mut self, index: usize, insertions: Vec<Insertion>) -> Result<String> {
        let paragraph = self.document.editable(index)?;
        let edit = InlineObjectsEdit::adding(self.document, paragraph, insertions);
        // The end of the last object that stands in the text.
        let mut offset = 0;
        for insertion in &edit.insertions {
            let Range { start, end } = insertion.range;
            match insertion.object.kind {
                ObjectKind::Bookmark => {
                    self.escapes_tracking = true;
                    continue;
                }
                ObjectKind::Field => {
                    let mut words = paragraph.attributes_in(start..end);
                    if start < offset || words.any(|words| words.is_field_result || words.is_hidden)
                    {
                        let number = index + 1;
                        return Err(Failure::invalid(format!(
                            "Those words in paragraph {number} are hidden, or a field already."
                        )));
                    }
                    self.escapes_tracking |=
                        paragraph.attributes_in(start..end).any(Attributes::is_inserted);
                    self.plan.lose(
                        "words that became a field come back with the formatting of the text \
                         before them",
                    );
                    self.undo_may_be_tracked();
                }
                ObjectKind::Footnote | ObjectKind::Endnote | ObjectKind::Comment => {}
            }
            offset = end;
        }

        let new_text = edit.sides.after.text.clone();
        self.push(EditKind::InlineObjects(edit), &StoryId::Body.at(index).span());
        Ok(new_text)
    }

    /// Plans the removal of some notes of one paragraph.
    pub fn remove_notes(&mut self, index: usize, notes: &[&InlineObject]) -> Result<()> {
        let paragraph = self.document.editable(index)?;
        let span = StoryId::Body.at(index).span();
        let can_reject = self.can_reject(&span);
        if !can_reject {
            self.plan.lose("a note would come back as plain text");
            self.undo_may_be_tracked();
        }
        self.escapes_tracking |= paragraph.has_revisions();
        let notes: Vec<_> = notes.iter().map(|&note| (note, "")).collect();
        let edit = InlineObjectsEdit::removing(self.document, paragraph, &notes);
        self.push(EditKind::InlineObjects(edit), &span).can_reject = can_reject;
        Ok(())
    }
}
