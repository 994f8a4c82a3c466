//! A change to the notes, fields and bookmarks of one paragraph.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::text::excerpt;

use crate::model::{
    Document, InlineObject, LAST_EDIT_BOOKMARK, ObjectKind, Paragraph, without_marks,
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

    fn count(&self, identity: &ObjectIdentity) -> usize {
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

impl InlineObjectsEdit {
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
