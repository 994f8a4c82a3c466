//! Planning notes, fields and bookmarks within the body's paragraphs.

use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{CLOSING_MARK, MARK};
use deskhand_base::{Failure, Result};

use super::Planner;
use crate::edit::{EditKind, InlineObjectsEdit, Insertion, ObjectIdentity, ParagraphObjects};
use crate::model::{Attributes, InlineObject, ObjectKind, Paragraph, StoryId, sort_by_number};

impl Planner<'_> {
    /// Plans all the objects that one paragraph gets, and gives its text afterwards.
    pub fn insert_objects(
        &mut self,
        index: usize,
        mut insertions: Vec<Insertion>,
    ) -> Result<String> {
        let paragraph = self.document.editable(index)?;
        let before = ParagraphObjects::of(self.document, paragraph);
        let mut after = ParagraphObjects { text: String::new(), objects: before.objects.clone() };
        // The old text up to this offset has been copied or replaced.
        let mut offset = 0;
        sort_by_number(&mut insertions, |insertion| insertion.range.end);
        for insertion in &mut insertions {
            let Range { start, end } = insertion.range;
            let inserted = &after.objects[before.objects.len()..];
            let inserted_twins =
                inserted.iter().filter(|other| **other == insertion.object).count();
            insertion.earlier_twin_count =
                self.twins_before(paragraph, &insertion.object, end) + inserted_twins;
            match insertion.object.kind {
                ObjectKind::Bookmark => self.escapes_tracking = true,
                ObjectKind::Field => {
                    let mut words = paragraph.attributes_in(start..end);
                    if start < offset || words.any(|words| words.is_field_result || words.is_hidden)
                    {
                        let number = index + 1;
                        return Err(Failure::invalid(format!(
                            "Those words in paragraph {number} are hidden, or a field already."
                        )));
                    }
                    after.text += &before.text[offset..start];
                    after.text += &format!("{MARK}{}{CLOSING_MARK}", insertion.field_result);
                    offset = end;
                    self.escapes_tracking |=
                        paragraph.attributes_in(start..end).any(Attributes::is_inserted);
                    self.plan.lose(
                        "words that became a field come back with the formatting of the text \
                         before them",
                    );
                    self.undo_may_be_tracked();
                }
                ObjectKind::Footnote | ObjectKind::Endnote | ObjectKind::Comment => {
                    after.text += &before.text[offset..end];
                    after.text.push(CLOSING_MARK);
                    offset = end;
                }
            }
            after.objects.push(insertion.object.clone());
        }
        after.text += &before.text[offset..];

        let new_text = after.text.clone();
        let bare_text = before.text.clone();
        let edit =
            InlineObjectsEdit { sides: BeforeAfter { before, after }, bare_text, insertions };
        self.push(EditKind::InlineObjects(edit), &StoryId::Body.at(index).span());
        Ok(new_text)
    }

    /// Plans the removal of some notes of one paragraph, which are in order.
    pub fn remove_notes(&mut self, index: usize, notes: &[&InlineObject]) -> Result<()> {
        let paragraph = self.document.editable(index)?;
        let before = ParagraphObjects::of(self.document, paragraph);
        let mut after = before.clone();
        let mut insertions = Vec::new();
        for (removed, note) in notes.iter().enumerate() {
            let Some(object) = ObjectIdentity::of(self.document, note) else { continue };
            let offset = note.range.start - removed * CLOSING_MARK.len_utf8();
            after.text.remove(offset);
            if let Some(position) = after.objects.iter().position(|other| *other == object) {
                after.objects.remove(position);
            }
            insertions.push(Insertion {
                earlier_twin_count: self.twins_before(paragraph, &object, note.range.start),
                ..Insertion::new(object.kind, object.content, 0..offset)
            });
        }

        let span = StoryId::Body.at(index).span();
        let can_reject = self.can_reject(&span);
        if !can_reject {
            self.plan.lose("a note would come back as plain text");
            self.undo_may_be_tracked();
        }
        self.escapes_tracking |= paragraph.has_revisions();
        let bare_text = after.text.clone();
        let edit =
            InlineObjectsEdit { sides: BeforeAfter { before, after }, bare_text, insertions };
        self.push(EditKind::InlineObjects(edit), &span).can_reject = can_reject;
        Ok(())
    }

    /// How many of the paragraph's objects with this identity start before `offset`.
    fn twins_before(
        &self,
        paragraph: &Paragraph,
        identity: &ObjectIdentity,
        offset: usize,
    ) -> usize {
        let earlier =
            paragraph.objects_of(identity.kind).filter(|object| object.range.start < offset);
        earlier
            .filter(|object| ObjectIdentity::of(self.document, object).as_ref() == Some(identity))
            .count()
    }
}
