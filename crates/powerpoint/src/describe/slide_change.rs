//! What the model is told of a slide that has been changed, added or deleted.

use std::collections::HashMap;

use deskhand_base::text::{Rewrite, list, new_typos};
use deskhand_ooxml::Element;

use super::deck::slide_heading;
use super::shapes::{self, Detail, NO_NOTES, location_name};
use crate::model::pptx::{ResolvedShape, SlideXml, digest, text};

const MAX_TEXT_CHARS: usize = 2_000;

pub fn deleted(number: usize, id: &str) -> String {
    format!("The slide that was number {number}, id {id}, is deleted.")
}

pub fn imported_again(number: usize, new_id: &str) -> String {
    format!(
        "Slide {number} was imported again, and its new id is {new_id}. Run list_slide_shapes \
         again before you use its shape ids."
    )
}

/// A heading, and the lines for what differs. `before` is `None` for a new slide. With `shape_ids`,
/// only those shapes and their members are looked at.
pub fn changed(
    number: usize,
    id: &str,
    before: Option<&SlideXml>,
    after: &SlideXml,
    shape_ids: Option<&[String]>,
) -> Vec<String> {
    let heading = slide_heading(number, id, after);
    let mut lines = vec![format!("{heading}{}:", if before.is_none() { ", new" } else { "" })];
    let old_shapes = before.map(SlideXml::shapes).unwrap_or_default();
    let new_shapes = after.shapes();
    for old in old_shapes.iter().filter(|old| new_shapes.iter().all(|new| new.id != old.id)) {
        lines.push(format!("Shape {} is gone.", old.id));
    }
    let is_in_scope = |shape: &ResolvedShape| {
        shape_ids.is_none_or(|ids| ids.iter().any(|id| id == shape.outermost_id()))
    };
    let is_unchanged = |shape: &ResolvedShape| {
        let old = before.zip(old_shapes.iter().find(|old| old.id == shape.id));
        old.is_some_and(|(before, old)| digest::is_same_shape(after, shape, before, old))
    };
    for shape in new_shapes.iter().filter(|shape| is_in_scope(shape) && !is_unchanged(shape)) {
        // The text on a new slide is formatted by its layout, so that need not be told.
        let is_new_text = before.is_none() && shape.xml.is("sp");
        let detail = if is_new_text { Detail::Brief } else { Detail::Full };
        lines.extend(shapes::lines(after, shape, detail, MAX_TEXT_CHARS));
    }
    let new_order = after.z_order();
    if let Some(old_order) = before.map(SlideXml::z_order)
        && old_order != new_order
        && old_order.len() == new_order.len()
    {
        lines.push(format!("Back to front: {}.", list(new_order, 100)));
    }
    let notes = shapes::notes(after, MAX_TEXT_CHARS);
    if notes != before.and_then(|before| shapes::notes(before, MAX_TEXT_CHARS)) {
        lines.push(notes.unwrap_or(NO_NOTES.to_owned()));
    }
    lines
}

/// A sentence for each typo in the slide's new words, such as a typed bullet. Notes are left out.
pub fn typos(number: usize, before: Option<&SlideXml>, after: &SlideXml) -> Vec<String> {
    // The list is reversed so that the first of two shapes with one id is the one that is kept.
    let old = before.map(SlideXml::holders).unwrap_or_default().into_iter().rev();
    let old: HashMap<_, _> = old.map(|holder| (holder.location, holder.xml)).collect();
    let mut sentences = Vec::new();
    for holder in after.holders().iter().filter(|holder| !holder.location.is_notes()) {
        let old_text = old.get(&holder.location).copied().map(text::plain).unwrap_or_default();
        for typo in new_typos(&Rewrite::between(&old_text, &text::plain(holder.xml))) {
            let place = location_name(&holder.location);
            sentences.push(format!("slide {number}, {place} now has {typo}"));
        }
    }
    sentences
}
