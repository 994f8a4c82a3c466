//! Reading what has become of edits that were sent, and comparing it with their plan.
//!
//! What landed is found by taking our change out of the slide as it is. So whatever the user did
//! during a long write is not put down to us, and Undo leaves it.

use deskhand_base::Result;
use deskhand_base::changes::path::ReadBack;
use deskhand_base::changes::{BeforeAfter, Edit as _, EditSet, Keep};
use deskhand_base::text::Rewrite;

use super::rebase::read_files;
use super::{
    Edit, LeftoverCopies, OrderEdit, PositionedSlide, Scope, SlideEdit, TextEdit, differences,
    present_texts,
};
use crate::describe::slide_change;
use crate::model::Sides;
use crate::model::pptx::merge::SlideMerge;
use crate::model::pptx::{ResolvedShape, SlideXml, digest, rounded, text};
use crate::read::{Deck, SlideFiles};

/// The id of a planned shape that did not arrive is raised by this much, as another may have it.
const ABSENT_ID_OFFSET: u64 = 2_000_000;

pub async fn read_back(deck: &Deck, written: &EditSet<Edit>) -> Result<ReadBack<Edit>> {
    let text_edits: Vec<&TextEdit> = written.edits.iter().filter_map(Edit::as_text).collect();
    let mut texts = present_texts::find(deck, &text_edits).await?.into_iter();
    let slide_edits: Vec<Edit> =
        written.edits.iter().filter(|edit| edit.as_slide().is_some()).cloned().collect();
    let files = read_files(deck, &slide_edits).await?;
    let mut read = ReadBack {
        landed: Vec::new(),
        unwritten: Vec::new(),
        surroundings: written.surroundings.as_ref().map(|own| own.in_deck(deck)),
        differences: Vec::new(),
    };
    for edit in &written.edits {
        match edit {
            Edit::Text(edit) => match texts.next().flatten() {
                Some((address, words)) => {
                    read_text(&TextEdit { address, ..edit.clone() }, &words, &mut read)
                }
                None => read.unwritten.push(Edit::Text(edit.clone())),
            },
            Edit::Slide(edit) => read_slide(edit, deck, &files, &mut read)?,
            Edit::Order(edit) => read_order(edit, deck, &mut read),
            Edit::LeftoverCopies(edit) => {
                let (left, gone) = edit.ids.before.iter().cloned().partition(|id| deck.has(id));
                read.landed.push(Edit::LeftoverCopies(LeftoverCopies::deletion(gone)));
                read.unwritten.push(Edit::LeftoverCopies(LeftoverCopies::deletion(left)));
            }
        }
    }
    read.landed.retain(|edit| !edit.is_empty());
    read.unwritten.retain(|edit| !edit.is_empty());
    Ok(read)
}

fn read_text(edit: &TextEdit, words: &str, read: &mut ReadBack<Edit>) {
    let with = |rewrite: Rewrite| Edit::Text(TextEdit { rewrite, ..edit.clone() });
    let landed = edit.rewrite.inverse().rebased(words, Keep::Ours).rewrite.inverse();
    let rest = edit.rewrite.rebased(words, Keep::Theirs).rewrite;
    if !landed.is_empty() {
        let planned = BeforeAfter::new(edit.rewrite.after(), rest.after());
        read.differences.extend(differences::of_words(&edit.address.place().label, planned));
    }
    // Where nothing landed, the place has been typed over, and the plan is still to do.
    let is_lost = landed.is_empty() && rest.is_empty();
    read.unwritten.push(with(if is_lost { edit.rewrite.clone() } else { rest }));
    read.landed.push(with(landed));
}

fn read_order(edit: &OrderEdit, deck: &Deck, read: &mut ReadBack<Edit>) {
    let edit = edit.resolve(deck);
    let BeforeAfter { before, after } = edit.slide_ids.clone();
    let mut now = deck.ids();
    now.retain(|id| before.contains(id));
    let start = if now == after { before } else { edit.inverse().made_in(&now, Keep::Ours) };
    let end = edit.made_in(&now, Keep::Ours);
    read.landed.push(Edit::Order(edit.between(BeforeAfter::new(start, now.clone()))));
    read.unwritten.push(Edit::Order(edit.between(BeforeAfter::new(now, end))));
}

fn read_slide(
    edit: &SlideEdit,
    deck: &Deck,
    files: &SlideFiles,
    read: &mut ReadBack<Edit>,
) -> Result<()> {
    let resolved = deck.resolve(&edit.slide_id);
    let actual = match deck.with_id(&resolved.id) {
        Some(slide) => Some(PositionedSlide::in_deck(deck, slide.number, files.slide(&slide.id)?)),
        None => None,
    };
    let was_imported = resolved.id != edit.slide_id;
    let BeforeAfter { mut before, after: mut planned } =
        edit.unpack(deck, files, actual.as_ref().map(|slide| &slide.xml))?;
    let mut scope = edit.scope.resolve(&resolved);
    if let (Some(before), Some(planned), Some(actual)) = (&before, &mut planned, &actual) {
        let new_ids = adopt_new_shapes(&before.xml, &mut planned.xml, &actual.xml);
        if let Scope::Shapes(ids) = &mut scope {
            ids.extend(new_ids);
        }
    }
    let is_unwritten = match (&before, &actual) {
        _ if planned.is_some() != actual.is_some() => true,
        (Some(before), Some(actual)) if scope == Scope::Xml => {
            !was_imported || before.xml.part.xml == actual.xml.part.xml
        }
        (Some(before), Some(actual)) => scope.looks_same(Some(&before.xml), Some(&actual.xml)),
        _ => false,
    };
    if is_unwritten {
        read.unwritten.push(edit.clone().into());
        return Ok(());
    }

    if let (Some(planned), Some(actual)) = (&planned, &actual) {
        if was_imported {
            read.differences.extend(differences::of_import(
                actual.number,
                &planned.xml,
                &actual.xml,
            ));
        }
        let mut finished = actual.clone();
        if !digest::look_same(&planned.xml, &actual.xml) {
            if let Some(before) = &mut before {
                let sides = Sides { base: &before.xml, ours: &planned.xml, theirs: &actual.xml };
                finished.xml = with_the_rest(sides);
                let back = Sides { base: sides.ours, ours: sides.base, ..sides };
                before.xml = SlideMerge::by_ids(back).merged(Keep::Ours).slide;
                let rest = BeforeAfter::new(Some(actual), Some(&finished));
                let scope = Scope::between(&actual.xml, &finished.xml);
                read.unwritten.push(SlideEdit::new(resolved.id.clone(), scope, rest, files).into());
            }
            let sides = BeforeAfter::new(&planned.xml, &finished.xml);
            read.differences.extend(differences::of_slide(actual.number, sides, scope.shape_ids()));
        }
    }

    let sides = BeforeAfter::new(before.as_ref(), actual.as_ref());
    let mut landed = SlideEdit::new(resolved.id.clone(), scope, sides, files);
    landed.remarks.clone_from(&edit.remarks);
    if was_imported && let (Some(_), Some(actual)) = (&before, &actual) {
        let notice = slide_change::imported_again(actual.number, &resolved.id);
        landed.report = format!("{notice}\n{}", landed.report);
        landed.renumbered_ids =
            actual.xml.shape_ids(&|shape| resolved.shape_id(shape.id) != shape.id);
    }
    read.landed.push(landed.into());
    Ok(())
}

/// Their slide, with whatever of our change has not reached it.
fn with_the_rest(sides: Sides<&SlideXml>) -> SlideXml {
    let slide = SlideMerge::by_ids(sides).merged(Keep::Theirs).slide;
    // The API adds a bare shape, and gives it its words in a later step.
    let has_words = |shape: &ResolvedShape| {
        shape.holders().iter().any(|holder| !text::plain(holder.xml).is_empty())
    };
    let old_ids = sides.base.z_order();
    let bare_ids = sides.ours.shape_ids(&|shape| {
        let is_new = shape.groups.is_empty() && !old_ids.iter().any(|id| id == shape.id);
        is_new && has_words(shape) && slide.shape(shape.id).is_ok_and(|own| !has_words(&own))
    });
    if bare_ids.is_empty() { slide } else { slide.with_shapes_of(sides.ours, Some(&bare_ids)) }
}

/// Gives the planned slide's new shapes the ids that PowerPoint chose for them, and the empty
/// placeholder that it puts where a full one is deleted. It gives the ids of all those.
fn adopt_new_shapes(before: &SlideXml, planned: &mut SlideXml, actual: &SlideXml) -> Vec<String> {
    let old_shapes = before.shapes();
    let is_new = |shape: &ResolvedShape| old_shapes.iter().all(|old| old.id != shape.id);
    let mut arrived = actual.shapes();
    arrived.retain(is_new);
    let mut expected = planned.shapes();
    expected.retain(is_new);
    let is_all_ours = arrived.len() <= expected.len();
    let mut ids: Vec<(String, String)> = Vec::new();
    for shape in &expected {
        let corner = |own: &ResolvedShape| [own.frame.left, own.frame.top].map(rounded);
        let likeness = |own: &ResolvedShape| (corner(own) == corner(shape), own.id == shape.id);
        let candidates = arrived.iter().enumerate().rev().filter(|(_, own)| {
            own.kind == shape.kind && (is_all_ours || corner(own) == corner(shape))
        });
        let id = match candidates.max_by_key(|(_, own)| likeness(own)) {
            Some((index, _)) => arrived.remove(index).id.to_owned(),
            None => (shape.id.parse().unwrap_or(0) + ABSENT_ID_OFFSET).to_string(),
        };
        ids.push((shape.id.to_owned(), id));
    }
    planned.part.renumber_shapes(&|id| {
        ids.iter().find(|(old, _)| old == id).map_or(id, |(_, new)| new).to_owned()
    });

    let planned_ids = planned.z_order();
    let is_planned = |shape: &ResolvedShape| planned_ids.iter().any(|id| id == shape.id);
    let refills = actual.shape_ids(&|shape| {
        let is_refilled = |old: &ResolvedShape| {
            old.placeholder() == shape.placeholder()
                && !old.is_empty_placeholder()
                && !is_planned(old)
        };
        shape.is_empty_placeholder() && !is_planned(shape) && old_shapes.iter().any(is_refilled)
    });
    if !refills.is_empty() {
        *planned = planned.with_shapes_of(actual, Some(&refills));
    }
    ids.into_iter().map(|(_, new)| new).chain(refills).collect()
}
