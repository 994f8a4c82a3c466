//! The merge of a paragraph's notes, fields and bookmarks.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Fact, Keep};
use deskhand_base::text::{Lean, WordMap};

use super::Merge;
use crate::edit::{EditKind, InlineObjectsEdit, Insertion, ObjectIdentity, ParagraphObjects};
use crate::model::{InlineObject, ObjectKind, Paragraph, ParagraphId};

/// One of the paragraphs that hold the words, with its start in their joined text.
struct Half<'a> {
    id: ParagraphId,
    paragraph: &'a Paragraph,
    start: usize,
}

/// An object that the paragraphs have now.
struct Present<'a> {
    id: ParagraphId,
    object: &'a InlineObject,
    identity: ObjectIdentity,
    /// Its end in the joined text.
    end: usize,
}

impl<'a> Merge<'a> {
    pub(super) fn objects(&mut self, made: &InlineObjectsEdit) {
        let document = self.index.document;
        let mut halves = Vec::new();
        let mut present = Vec::new();
        let mut text = String::new();
        for &id in self.now {
            let paragraph = self.index.paragraph(id);
            for object in &paragraph.objects {
                let end = text.len() + object.range.end;
                let identity = ObjectIdentity::of(document, object);
                present.extend(identity.map(|identity| Present { id, object, identity, end }));
            }
            halves.push(Half { id, paragraph, start: text.len() });
            text += &paragraph.text;
        }
        let map = WordMap::between(&made.bare_text, &text);

        let going = self.going_objects(made, &present, &map);
        let mut returning = Vec::new();
        for removed in made.removed() {
            let twins = present.iter().filter(|other| other.identity == removed.object).count()
                + returning
                    .iter()
                    .filter(|other: &&Insertion| other.object == removed.object)
                    .count();
            if twins >= made.sides.before.count(&removed.object) {
                continue;
            }
            match returning_range(removed, &made.bare_text, &text, &map) {
                Some(range) => returning.push(Insertion { range, ..removed.clone() }),
                None => self.back.is_missing = true,
            }
        }

        for Half { id, paragraph, start } in halves {
            let here = going.iter().filter(|(present, _)| present.id == id);
            let here: Vec<_> = here.map(|(present, words)| (present.object, *words)).collect();
            let end = start + paragraph.text.len();
            let within = |mut insertion: Insertion| {
                let Range { start: from, end: to } = insertion.range;
                insertion.range = from.saturating_sub(start)..to.saturating_sub(start);
                insertion
            };
            let new = returning.extract_if(.., |insertion| insertion.range.end <= end);
            let new: Vec<Insertion> = new.map(within).collect();
            let edit = if new.is_empty() {
                InlineObjectsEdit::removing(document, paragraph, &here)
            } else {
                InlineObjectsEdit::adding(document, paragraph, new)
            };
            if !edit.sides.is_unchanged() {
                self.back.writes.push((id, EditKind::InlineObjects(edit)));
            }
        }
    }

    /// The objects that the edit added, each with the words that a field had replaced.
    fn going_objects<'b, 'c>(
        &mut self,
        made: &'c InlineObjectsEdit,
        present: &'b [Present<'a>],
        map: &WordMap,
    ) -> Vec<(&'b Present<'a>, &'c str)> {
        let mut left: Vec<&Present> = present.iter().collect();
        let mut going = Vec::new();
        for Insertion { object, range, earlier_twin_count, .. } in made.added().into_iter().rev() {
            let expected = map.offset(range.end, Lean::Right);
            let distance = |present: &&&Present| present.end.abs_diff(expected);
            let twins = || present.iter().filter(|other| other.identity == *object);
            let twins_left = || left.iter().filter(|other| other.identity == *object);
            let found = if twins().count() == made.sides.after.count(object) {
                twins().nth(*earlier_twin_count)
            } else if twins_left().count() > made.sides.before.count(object) {
                twins_left().min_by_key(distance).copied()
            } else {
                let is_new_note = |other: &&&Present| {
                    object.kind.is_note()
                        && other.identity.kind == object.kind
                        && made.sides.after.count(&other.identity) == 0
                        && (map.offset(range.end, Lean::Left)..=expected)
                            .contains(&(other.end - other.object.range.len()))
                };
                let reworded = left.iter().filter(is_new_note).min_by_key(distance).copied();
                reworded.filter(|note| self.removes_reworded(note))
            };
            let Some(found) = found else { continue };
            left.retain(|other| !std::ptr::eq(*other, found));
            let words =
                made.bare_text.get(range.clone()).filter(|_| object.kind == ObjectKind::Field);
            going.push((found, words.unwrap_or_default()));
        }
        going
    }

    /// Whether a note goes although its text has changed, which collides unless we changed it.
    fn removes_reworded(&mut self, note: &Present) -> bool {
        let text = &note.identity.content;
        let is_ours = self.goes_first.iter().any(|later| {
            matches!(&later.kind, EditKind::Text(later) if later.rewrite.after().trim() == text)
        });
        if !is_ours {
            let what = format!("Your text of {}", note.object.note_name());
            let fact = Fact { what, before: text.clone(), after: "deleted".to_owned() };
            self.collide(self.place_at(note.id), vec![fact]);
        }
        is_ours || self.keep == Keep::Ours
    }
}

/// The range in `text` for an object that is to come back. A field needs its very words.
fn returning_range(
    insertion: &Insertion,
    bare_text: &str,
    text: &str,
    map: &WordMap,
) -> Option<Range<usize>> {
    let range = insertion.range.clone();
    if bare_text == text {
        return Some(range);
    }
    match insertion.object.kind {
        ObjectKind::Field => {
            map.range(range.clone()).filter(|found| text.get(found.clone()) == bare_text.get(range))
        }
        ObjectKind::Bookmark => map.range(range),
        _ => Some(0..map.offset(range.end, Lean::Left)),
    }
}

/// The rest of an edit whose paragraph is `now`.
pub(super) fn rest_of(
    planned: &InlineObjectsEdit,
    now: &ParagraphObjects,
) -> Option<InlineObjectsEdit> {
    let sides = BeforeAfter::new(now.clone(), planned.sides.after.clone());
    let rest = InlineObjectsEdit { sides, ..planned.clone() };
    (!rest.added().is_empty() || !rest.removed().is_empty()).then_some(rest)
}
