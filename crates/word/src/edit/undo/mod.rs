//! Taking an edit back as a merge of its before, its after and what its place holds now.
//!
//! The caller has found the place, and merges words and whole blocks itself. Here is all else:
//! formatting, objects within a paragraph, comments and settings.

mod comments;
mod formatting;
mod objects;
mod properties;
mod text;
mod tracked_text;

use std::collections::BTreeSet;

use deskhand_base::changes::{BeforeAfter, Change, Fact, Keep, Place, Preview};

pub use self::formatting::formatted_as_planned;
pub use self::text::{only_removes_somewhere, text_back};
pub use self::tracked_text::fitted_to_revisions;
use super::{Edit, EditKind, ParagraphIndex, UndoHints};
use crate::model::{Document, Paragraph, ParagraphId, place_of};

/// The way back from one edit.
#[derive(Default)]
pub struct TakenBack {
    /// Each leads from what its paragraph holds now to the merged state.
    pub writes: Vec<(ParagraphId, EditKind)>,
    pub collisions: Vec<Change>,
    pub is_missing: bool,
    /// A sentence for each thing that the writes cannot bring back.
    pub remarks: Vec<String>,
}

/// One edit that is to be taken back, at its present place.
struct Merge<'a> {
    made: &'a Edit,
    index: &'a ParagraphIndex<'a>,
    now: &'a [ParagraphId],
    goes_first: &'a [&'a Edit],
    keep: Keep,
    back: TakenBack,
}

/// Plans to take back an edit of formatting, objects or properties.
///
/// `now` are the paragraphs that hold its paragraph's words, of which a split leaves several.
/// `goes_first` are later edits that will be taken back before it, oldest first.
pub fn take_back(
    made: &Edit,
    index: &ParagraphIndex,
    now: &[ParagraphId],
    goes_first: &[&Edit],
    keep: Keep,
) -> TakenBack {
    let mut merge = Merge { made, index, now, goes_first, keep, back: TakenBack::default() };
    match &made.kind {
        EditKind::Format(sides) => merge.formatting(sides),
        EditKind::InlineObjects(edit) => merge.objects(edit),
        EditKind::Properties(edit) => merge.properties(edit),
        EditKind::Text(_) | EditKind::Blocks(_) => merge.back.is_missing = true,
    }
    merge.back
}

impl Merge<'_> {
    fn place_at(&self, id: ParagraphId) -> Place {
        place_of(self.index.part_name(id), id.index)
    }

    /// Records what both have changed. What nobody could see on a card is no collision.
    fn collide(&mut self, place: Place, facts: Vec<Fact>) {
        if !facts.is_empty() {
            let preview = Preview::Table { facts, grid: None };
            self.back.collisions.push(Change { place, preview });
        }
    }
}

/// Whether a value that an edit took from `before` to `after` is to go back.
fn goes_back<T: PartialEq>(keep: Keep, before: &T, after: &T, now: &T) -> bool {
    before != after && now != before && (now == after || keep == Keep::Ours)
}

fn merge_value<T: PartialEq + Clone>(keep: Keep, before: &T, after: &T, now: &mut T) {
    if goes_back(keep, before, after, now) {
        now.clone_from(before);
    }
}

/// What is still to be written of an edit of formatting, objects or properties, as an edit from
/// what has landed. A value that Word has changed into another counts as written.
pub fn rest_of(planned: &EditKind, landed: &EditKind, document: &Document) -> Option<EditKind> {
    match (planned, landed) {
        (EditKind::Format(planned), EditKind::Format(BeforeAfter { after: now, .. })) => {
            formatting::rest_of(planned, now, document).map(EditKind::Format)
        }
        (EditKind::InlineObjects(planned), EditKind::InlineObjects(landed)) => {
            objects::rest_of(planned, &landed.sides.after).map(EditKind::InlineObjects)
        }
        (EditKind::Properties(planned), EditKind::Properties(landed)) => {
            properties::rest_of(planned, landed).map(EditKind::Properties)
        }
        _ => None,
    }
}

/// Tells tracked edits the name under which Word has recorded them. No API gives that name, but it
/// is the one author whose tracked changes differ between the readings before and after the write.
pub fn learn_author(landed: &mut [Edit], before: &Document, now: &Document) {
    if !landed.iter().any(|edit| edit.is_tracked && !edit.is_undo()) {
        return;
    }
    let (before, now) = (before.revised_lengths(), now.revised_lengths());
    let differs = |author: &&&str| before.get(**author) != now.get(**author);
    let mut changed = before.keys().chain(now.keys()).filter(differs);
    if let Some(&author) = changed.next()
        && changed.all(|&other| other == author)
    {
        for edit in landed.iter_mut().filter(|edit| edit.is_tracked) {
            edit.hints.author = Some(author.to_owned());
        }
    }
}

impl UndoHints {
    /// The hints for an edit at these paragraphs.
    pub fn new(kind: &EditKind, paragraphs: &[&Paragraph]) -> Self {
        let mut authors = BTreeSet::new();
        for paragraph in paragraphs {
            let all = paragraph.all_attributes();
            match kind {
                EditKind::Text(edit) => {
                    let splices = edit.rewrite.splices().iter();
                    let removed =
                        splices.flat_map(|splice| paragraph.attributes_in(splice.range.clone()));
                    authors.extend(removed.filter_map(|removed| removed.inserted_by.as_ref()));
                }
                EditKind::Format(_) => {
                    authors.extend(all.filter_map(|all| all.reformatted_by.as_ref()))
                }
                _ => authors.extend(all.filter_map(|all| all.inserted_by.as_ref())),
            }
        }
        Self { overwritten_authors: authors.into_iter().cloned().collect(), ..Self::default() }
    }

    /// Whether the edit overwrote a tracked change under its own name, which leaves no trace.
    pub fn overwrote_own_change(&self) -> bool {
        self.overwritten_authors.iter().any(|author| self.may_be_author(author))
    }

    pub fn may_be_author(&self, name: &str) -> bool {
        self.author.as_ref().is_none_or(|author| author == name)
    }
}
