//! Setting notes, fields and bookmarks into a paragraph, and taking them out again.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{Fact, Preview};
use deskhand_base::text::{Rewrite, excerpt, is_mark};
use serde::{Deserialize, Serialize};

use super::pen::{Calls, Desk, Job, moved, spanning};
use super::{Act, Course, review, words};
use crate::bindings::{self, Field, FieldType, InsertLocation, NoteItem, TrackedChangeType};
use crate::compose;
use crate::document::{Document, Flow};
use crate::paragraph::{Inlay, InlayKind, LAST_EDIT, Paragraph};
use deskhand_office::Collection;

/// What a paragraph holds: its text, and each inlay's kind with its note's text, its code or its name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inlaid {
    pub text: String,
    pub inlays: Vec<(InlayKind, String)>,
}

impl Inlaid {
    pub fn of(document: &Document, paragraph: &Paragraph) -> Self {
        let inlays = paragraph.inlays.iter().filter_map(|it| Self::entry(document, it)).collect();
        Self { text: paragraph.text.clone(), inlays }
    }

    pub fn entry(document: &Document, inlay: &Inlay) -> Option<(InlayKind, String)> {
        let key = match inlay.kind {
            InlayKind::Footnote | InlayKind::Endnote => document.note(inlay.kind, &inlay.key),
            InlayKind::Field => inlay.key.replace(r" \* MERGEFORMAT", ""),
            InlayKind::Bookmark if inlay.key != LAST_EDIT => inlay.key.clone(),
            _ => return None,
        };
        Some((inlay.kind, key))
    }

    fn count(&self, addition: &Addition) -> usize {
        self.inlays.iter().filter(|it| addition.is(it)).count()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Addition {
    pub kind: InlayKind,
    pub key: String,
    /// In the text without any of the additions. A note follows it, a field replaces it, and a bookmark covers it.
    pub range: Range<usize>,
    /// What a field will show.
    pub result: String,
    /// How many just like it come before it, once all are there.
    pub twins: usize,
}

impl Addition {
    fn is(&self, (kind, key): &(InlayKind, String)) -> bool {
        self.kind == *kind && self.key == *key
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inlays {
    pub sides: [Inlaid; 2],
    /// The text without the additions.
    pub bare: String,
    pub additions: Vec<Addition>,
}

impl Inlays {
    pub fn measured(&self, document: &Document, paragraph: &Paragraph) -> Self {
        Self { sides: [self.sides[0].clone(), Inlaid::of(document, paragraph)], ..self.clone() }
    }

    /// The additions of which the other side has more.
    fn towards(&self, side: usize) -> impl DoubleEndedIterator<Item = &Addition> {
        self.additions.iter().enumerate().filter_map(move |(nth, addition)| {
            let earlier = self.additions[..nth]
                .iter()
                .filter(|it| it.is(&(addition.kind, addition.key.clone())))
                .count();
            (self.sides[side].count(addition) > self.sides[1 - side].count(addition) + earlier)
                .then_some(addition)
        })
    }

    pub fn preview(&self) -> Preview {
        let fact = |it: &Addition, is_added: bool| {
            let words = self.bare[it.range.clone()].replace(is_mark, "");
            let (what, old, new) = match it.kind {
                InlayKind::Field => ("Field in", words, format!("{} {{{}}}", it.result, it.key)),
                InlayKind::Bookmark => ("Bookmark on", String::new(), it.key.clone()),
                InlayKind::Endnote => ("Endnote after", String::new(), it.key.clone()),
                _ => ("Footnote after", String::new(), it.key.clone()),
            };
            let end = if it.kind == InlayKind::Field { self.bare.len() } else { it.range.end };
            let what =
                format!("{what} “{}”", excerpt(&self.bare[..end], it.range.end..it.range.end, 30));
            if is_added {
                Fact { what, before: old, after: new }
            } else {
                Fact { what, before: new, after: old }
            }
        };
        let facts = self
            .towards(1)
            .map(|it| fact(it, true))
            .chain(self.towards(0).map(|it| fact(it, false)));
        Preview::Table { facts: facts.collect(), grid: None }
    }
}

pub async fn write(desk: &Desk<'_>, jobs: &[Job<'_>]) -> Result<()> {
    // Notes whose removal is all that a paragraph has of tracked deletions come back by a rejection.
    let is_withdrawn = |(edit, range): &&Job| {
        let mut deleted = desk
            .paragraph(Flow::Body, range.start)
            .pieces
            .iter()
            .filter(|it| it.format.deleted_by.is_some());
        edit.course == Course::Undo
            && edit.can_withdraw
            && deleted.clone().next().is_some()
            && deleted.all(|it| it.mark.is_some())
    };
    let (withdrawn, jobs): (Vec<&Job>, Vec<&Job>) = jobs.iter().partition(is_withdrawn);
    let withdrawn = withdrawn.into_iter().map(|(_, range)| (Flow::Body, range.clone())).collect();
    review::reject(desk, withdrawn, |kind, _| kind == TrackedChangeType::Deleted).await?;
    let mut all = Vec::new();
    for (edit, range) in &jobs {
        if let Act::Inlays(inlays) = &edit.act {
            all.push((range.start, inlays));
        }
    }
    let is_tracked = jobs.iter().any(|(edit, _)| edit.is_tracked);
    let is_undo = jobs.iter().any(|(edit, _)| edit.course == Course::Undo);
    let (adding, removing): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|it| it.1.towards(1).next().is_some());
    // A note that is taken back leaves no trace, even if it was added as a tracked change.
    let has_fields =
        removing.iter().any(|it| it.1.additions.iter().any(|it| it.kind == InlayKind::Field));
    remove(desk, &removing, is_tracked && (has_fields || !is_undo), is_undo).await?;
    let live = if adding.is_empty() { return Ok(()) } else { desk.pen.read().await? };
    add(&desk.pen.desk(&live, [Flow::Body].into_iter()).await?, &adding, is_tracked).await
}

async fn add(desk: &Desk<'_>, all: &[(usize, &Inlays)], is_tracked: bool) -> Result<()> {
    if all.iter().any(|(index, inlays)| desk.paragraph(Flow::Body, *index).text != inlays.bare) {
        return Err(moved().and("The words around a note or a field are no longer the same."));
    }
    let additions: Vec<(usize, &Addition)> =
        all.iter().flat_map(|(index, inlays)| inlays.towards(1).map(|it| (*index, it))).collect();
    let parts: Vec<_> =
        additions.iter().map(|(index, it)| (Flow::Body, *index, it.range.clone())).collect();
    let found = desk.find(&parts).await?;
    let mut ready = Vec::new();
    for (&(index, addition), hits) in additions.iter().zip(found) {
        let text = &desk.paragraph(Flow::Body, index).text;
        // A search cannot reach a field's end, so a bookmark that must hold one runs up to the character after it.
        let mut range = spanning(&hits)
            .filter(|_| addition.range.len() < text.len() || addition.kind == InlayKind::Field);
        if addition.kind == InlayKind::Bookmark
            && text[..addition.range.end].ends_with(is_mark)
            && range.is_some()
        {
            let next = text[addition.range.end..].chars().next().map_or(0, char::len_utf8);
            let after = desk
                .find(&[(Flow::Body, index, addition.range.end..addition.range.end + next)])
                .await?
                .concat();
            let edge =
                after.first().map(|it| it.get_range(Some(bindings::RangeGetRangeLocation::Start)));
            range = range.zip(edge).map(|(range, edge)| range.expand_to(&edge));
        }
        ready.push((index, addition, range.map_or_else(|| desk.content(Flow::Body, index), Ok)?));
    }
    // Numbers are counted in order, and a reference needs its bookmark.
    ready.sort_by_key(|(_, it, _)| (it.kind != InlayKind::Bookmark, !it.key.starts_with("SEQ")));
    let mut calls = Calls::default();
    for (index, Addition { kind, key, result, .. }, range) in ready {
        let is_above_table =
            desk.paragraph(Flow::Body, index + 1).cell != desk.paragraph(Flow::Body, index).cell;
        match (kind, key.split_once(' ')) {
            (InlayKind::Bookmark, _) => calls.add(move || range.insert_bookmark(key)),
            (InlayKind::Footnote, _) => calls.add(move || range.insert_footnote(Some(key))),
            (InlayKind::Endnote, _) => calls.add(move || range.insert_endnote(Some(key))),
            // `insertField` has failed for a caption above a table (office-js #5059).
            (_, Some(("SEQ", _))) if is_above_table => {
                calls.add(move || {
                    range.insert_ooxml(&compose::lone_field(key, result), InsertLocation::Replace)
                });
            }
            (_, Some((keyword, rest))) => {
                let kind = if keyword == "SEQ" { FieldType::Seq } else { FieldType::Ref };
                calls.add(move || {
                    range.insert_field(InsertLocation::Replace, Some(kind), Some(rest), Some(true))
                });
            }
            _ => {}
        }
    }
    desk.run(is_tracked, calls).await
}

async fn remove(
    desk: &Desk<'_>,
    all: &[(usize, &Inlays)],
    is_tracked: bool,
    is_undo: bool,
) -> Result<()> {
    let (mut calls, mut notes, mut fields) = (Calls::default(), Vec::new(), Vec::new());
    for &(index, inlays) in all {
        let content = desk.content(Flow::Body, index)?;
        for addition in inlays.towards(0).rev() {
            let of_kind =
                inlays.sides[0].inlays.iter().filter(|it| it.0 == addition.kind).enumerate();
            let twins: Vec<usize> = of_kind.filter(|it| addition.is(it.1)).map(|it| it.0).collect();
            let nth = twins.get(addition.twins).or(twins.last()).copied().ok_or_else(moved)?;
            match addition.kind {
                InlayKind::Bookmark => calls.add(|| desk.live.root.delete_bookmark(&addition.key)),
                InlayKind::Field => fields.push((content.fields().items(Field::CODE), addition)),
                InlayKind::Footnote => notes.push((content.footnotes().items(NoteItem::TYPE), nth)),
                _ => notes.push((content.endnotes().items(NoteItem::TYPE), nth)),
            }
        }
    }
    let ((note_loads, ordinals), (field_loads, additions)): ((Vec<_>, Vec<_>), (Vec<_>, Vec<_>)) =
        (notes.into_iter().unzip(), fields.into_iter().unzip());
    if !ordinals.is_empty() || !additions.is_empty() {
        let (notes, fields) = desk.live.batch.read((note_loads, field_loads)).await?;
        for (notes, nth) in notes.into_iter().zip(ordinals) {
            let (note, _) = notes.into_iter().nth(nth).ok_or_else(moved)?;
            calls.add(move || note.delete());
        }
        // Word lists links among the fields, so these go by their code.
        for (mut fields, addition) in fields.into_iter().zip(&additions) {
            fields.retain(|(_, code)| code.replace(r" \* MERGEFORMAT", "").trim() == addition.key);
            let nth = addition.twins.min(fields.len().saturating_sub(1));
            let (field, _) = fields.into_iter().nth(nth).ok_or_else(moved)?;
            calls.add(move || field.delete());
        }
    }
    desk.run(is_tracked, calls).await?;
    if additions.is_empty() || !is_undo {
        return Ok(());
    }
    // The words that the fields replaced come back.
    let live = desk.pen.read().await?;
    let desk = desk.pen.desk(&live, [Flow::Body].into_iter()).await?;
    let splices = |&(index, inlays): &(usize, &Inlays)| {
        (
            Flow::Body,
            index,
            Rewrite::between(&desk.paragraph(Flow::Body, index).text, &inlays.sides[1].text)
                .writes(),
        )
    };
    let splices: Vec<_> = all.iter().map(splices).collect();
    desk.run(is_tracked, words::ready(&desk, &splices, is_tracked).await?).await
}
