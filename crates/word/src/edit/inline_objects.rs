//! A change to the notes, fields and bookmarks of one paragraph.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::text::{CLOSING_MARK, MARK, excerpt};

use crate::model::{
    Document, InlineObject, LAST_EDIT_BOOKMARK, ObjectKind, Paragraph, sort_by_number,
    without_marks,
};

/// What a note, a field or a bookmark is known by, wherever it stands.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectIdentity {
    pub kind: ObjectKind,
    /// A note's text, a field's code, or a bookmark's name.
    pub content: String,
}

impl ObjectIdentity {
    /// Comments and Word's bookmark of the last edit have none, as these edits leave them alone.
    pub fn of(document: &Document, object: &InlineObject) -> Option<Self> {
        let content = match object.kind {
            ObjectKind::Footnote | ObjectKind::Endnote => document.note_text(object),
            ObjectKind::Field => without_merge_format(&object.key),
            ObjectKind::Bookmark if object.key != LAST_EDIT_BOOKMARK => object.key.clone(),
            ObjectKind::Bookmark | ObjectKind::Comment => return None,
        };
        Some(Self { kind: object.kind, content })
    }
}

/// A field's code without the switch that Word may add to it by itself.
pub fn without_merge_format(code: &str) -> String {
    code.replace(r" \* MERGEFORMAT", "")
}

/// A paragraph's text with its objects.
#[derive(Clone, Debug, PartialEq)]
pub struct ParagraphObjects {
    pub text: String,
    pub objects: Vec<ObjectIdentity>,
}

impl ParagraphObjects {
    pub fn of(document: &Document, paragraph: &Paragraph) -> Self {
        let objects =
            paragraph.objects.iter().filter_map(|object| ObjectIdentity::of(document, object));
        Self { text: paragraph.text.clone(), objects: objects.collect() }
    }

    pub(super) fn count(&self, identity: &ObjectIdentity) -> usize {
        self.objects.iter().filter(|object| *object == identity).count()
    }
}

/// An object that one side of an edit has and the other lacks, with all that is needed to insert
/// it.
#[derive(Clone, Debug, PartialEq)]
pub struct Insertion {
    pub object: ObjectIdentity,
    /// A range of [`InlineObjectsEdit::bare_text`]. A note follows it, a field replaces it, and a
    /// bookmark covers it.
    pub range: Range<usize>,
    /// What a field will show.
    pub field_result: String,
    /// How many objects with the same identity come before it, once all are there.
    pub earlier_twin_count: usize,
}

impl Insertion {
    pub fn new(kind: ObjectKind, content: String, range: Range<usize>) -> Self {
        let object = ObjectIdentity { kind, content };
        Self { object, range, field_result: String::new(), earlier_twin_count: 0 }
    }

    pub fn field(code: String, range: Range<usize>, result: String) -> Self {
        Self { field_result: result, ..Self::new(ObjectKind::Field, code, range) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct InlineObjectsEdit {
    pub sides: BeforeAfter<ParagraphObjects>,
    /// The paragraph's text without any of the insertions.
    pub bare_text: String,
    /// The objects that come or go. The sides say which of the two they do.
    pub insertions: Vec<Insertion>,
}

/// How many of the paragraph's objects with this identity start before `offset`.
fn twins_before(
    document: &Document,
    paragraph: &Paragraph,
    identity: &ObjectIdentity,
    offset: usize,
) -> usize {
    let earlier = paragraph.objects_of(identity.kind).filter(|object| object.range.start < offset);
    earlier.filter(|object| ObjectIdentity::of(document, object).as_ref() == Some(identity)).count()
}

impl InlineObjectsEdit {
    /// The edit that gives a paragraph more objects. The words of new fields do not overlap.
    pub fn adding(
        document: &Document,
        paragraph: &Paragraph,
        mut insertions: Vec<Insertion>,
    ) -> Self {
        let before = ParagraphObjects::of(document, paragraph);
        let mut after = ParagraphObjects { text: String::new(), objects: before.objects.clone() };
        // The old text up to this offset has been copied or replaced.
        let mut offset = 0;
        sort_by_number(&mut insertions, |insertion| insertion.range.end);
        for insertion in &mut insertions {
            let Range { start, end } = insertion.range;
            let object = &insertion.object;
            insertion.earlier_twin_count = twins_before(document, paragraph, object, end)
                + after.count(object)
                - before.count(object);
            after.objects.push(object.clone());
            let (kept, new) = match object.kind {
                ObjectKind::Bookmark => continue,
                ObjectKind::Field => {
                    (offset..start, format!("{MARK}{}{CLOSING_MARK}", insertion.field_result))
                }
                _ => (offset..end, CLOSING_MARK.to_string()),
            };
            after.text.extend([before.text.get(kept).unwrap_or_default(), &new]);
            offset = end;
        }
        after.text += before.text.get(offset..).unwrap_or_default();
        Self { bare_text: before.text.clone(), sides: BeforeAfter { before, after }, insertions }
    }

    /// The edit that takes objects out of a paragraph. Each comes with the words that take its
    /// place, which only a field has.
    pub fn removing(
        document: &Document,
        paragraph: &Paragraph,
        objects: &[(&InlineObject, &str)],
    ) -> Self {
        let before = ParagraphObjects::of(document, paragraph);
        let mut after = before.clone();
        let mut in_text = objects.to_vec();
        in_text.retain(|(object, _)| object.kind != ObjectKind::Bookmark);
        sort_by_number(&mut in_text, |(object, _)| object.range.start);
        in_text.retain(|(object, _)| before.text.get(object.range.clone()).is_some());
        for (object, words) in in_text.iter().rev() {
            after.text.replace_range(object.range.clone(), words);
        }
        let moved = |offset: usize| {
            let earlier = in_text.iter().filter(|(object, _)| object.range.end <= offset);
            earlier
                .fold(offset, |offset, (object, words)| offset + words.len() - object.range.len())
        };

        let mut insertions = Vec::new();
        for (object, _) in objects {
            let Some(identity) = ObjectIdentity::of(document, object) else { continue };
            if let Some(position) = after.objects.iter().position(|other| *other == identity) {
                after.objects.remove(position);
            }
            let Range { start, end } = object.range;
            let start_of_words = if object.kind.is_note() { 0 } else { moved(start) };
            let shown = before.text.get(start..end).filter(|_| object.kind == ObjectKind::Field);
            insertions.push(Insertion {
                earlier_twin_count: twins_before(document, paragraph, &identity, start),
                object: identity,
                range: start_of_words..moved(end).min(after.text.len()),
                field_result: without_marks(shown.unwrap_or_default()),
            });
        }
        sort_by_number(&mut insertions, |insertion| insertion.range.end);
        Self { bare_text: after.text.clone(), sides: BeforeAfter { before, after }, insertions }
    }

    /// The edit from its start to what `paragraph` holds.
    pub(super) fn measured(&self, document: &Document, paragraph: &Paragraph) -> Self {
        let mut edit = self.clone();
        edit.sides.after = ParagraphObjects::of(document, paragraph);
        edit
    }

    pub fn added(&self) -> Vec<&Insertion> {
        self.surplus(&self.sides.after, &self.sides.before)
    }

    pub fn removed(&self) -> Vec<&Insertion> {
        self.surplus(&self.sides.before, &self.sides.after)
    }

    /// The insertions that `side` has and `other` lacks. Of three equal notes, only the first two
    /// are taken if `side` has two more than `other`.
    fn surplus(&self, side: &ParagraphObjects, other: &ParagraphObjects) -> Vec<&Insertion> {
        let mut surplus = Vec::new();
        for (index, insertion) in self.insertions.iter().enumerate() {
            let object = &insertion.object;
            let earlier =
                self.insertions[..index].iter().filter(|earlier| earlier.object == *object);
            if side.count(object) > other.count(object) + earlier.count() {
                surplus.push(insertion);
            }
        }
        surplus
    }

    pub(super) fn facts(&self) -> Vec<Fact> {
        let mut facts: Vec<Fact> =
            self.added().into_iter().map(|added| self.fact_of_adding(added)).collect();
        for removed in self.removed() {
            let Fact { what, before, after } = self.fact_of_adding(removed);
            facts.push(Fact { what, before: after, after: before });
        }
        facts
    }

    fn fact_of_adding(&self, Insertion { object, range, field_result, .. }: &Insertion) -> Fact {
        let at_end = |text: &str| excerpt(text, range.end..range.end, 30);
        let opening = match object.kind {
            ObjectKind::Field => {
                return Fact {
                    what: format!("Field in “{}”", at_end(&self.bare_text)),
                    before: without_marks(&self.bare_text[range.clone()]),
                    after: format!("{field_result} {{{}}}", object.content),
                };
            }
            ObjectKind::Bookmark => "Bookmark on",
            ObjectKind::Endnote => "Endnote after",
            ObjectKind::Footnote | ObjectKind::Comment => "Footnote after",
        };
        let what = format!("{opening} “{}”", at_end(&self.bare_text[..range.end]));
        Fact { what, before: String::new(), after: object.content.clone() }
    }
}
