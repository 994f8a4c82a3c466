//! Sentences on the ways in which a slide that was read back is not as it was planned.

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::clip;
use deskhand_ooxml::Element;

use super::preview::{all_properties, shape_facts};
use crate::describe::quoted_text;
use crate::describe::shapes::cell_suffix;
use crate::model::pptx::{ResolvedShape, SlideXml, TextHolder, TextLocation, text};

const MAX_TEXT_CHARS: usize = 150;

/// `words` are those that were planned, and those that are there.
pub(super) fn of_words(label: &str, words: BeforeAfter<String>) -> Option<String> {
    let BeforeAfter { before, after } = words.as_ref().map(|own| quoted_text(own, MAX_TEXT_CHARS));
    (!words.is_unchanged()).then(|| format!("{label} reads {after} instead of {before}."))
}

/// `sides` are the planned slide and the actual one. With `shape_ids`, only those shapes count.
pub(super) fn of_slide(
    number: usize,
    sides: BeforeAfter<&SlideXml>,
    shape_ids: Option<&[String]>,
) -> Vec<String> {
    let BeforeAfter { before: planned, after: actual } = sides;
    let is_in_scope = |id: &str| shape_ids.is_none_or(|ids| ids.iter().any(|own| own == id));
    let words = |name: &str, holder: &TextHolder| {
        // PowerPoint fills fields in.
        let present = actual.holder(&holder.location).filter(|own| own.find("fld").is_none())?;
        let label = format!("Slide {number}, {name}{}", cell_suffix(&holder.location));
        of_words(&label, BeforeAfter::new(holder.xml, present).map(text::plain))
    };
    let BeforeAfter { before: planned_shapes, after: actual_shapes } = sides.map(SlideXml::shapes);
    let mut sentences = Vec::new();
    for shape in planned_shapes.iter().filter(|shape| is_in_scope(shape.outermost_id())) {
        let name = clip(shape.name, 40);
        let Some(present) = actual_shapes.iter().find(|own| own.id == shape.id) else {
            sentences.push(format!("Slide {number} lacks {name}."));
            continue;
        };
        sentences.extend(shape.holders().iter().filter_map(|holder| words(&name, holder)));
        let facts =
            shape_facts(shape, &all_properties(planned, shape), &all_properties(actual, present));
        for fact in facts.into_iter().filter(|fact| fact.before != fact.after) {
            let [planned, actual] = [&fact.before, &fact.after].map(|value| match value.as_str() {
                "" => "none",
                value => value,
            });
            sentences
                .push(format!("Slide {number}, {}: {actual} instead of {planned}.", fact.what));
        }
    }
    let is_unplanned = |shape: &&ResolvedShape| planned_shapes.iter().all(|own| own.id != shape.id);
    for shape in actual_shapes.iter().filter(is_unplanned).filter(|shape| is_in_scope(shape.id)) {
        sentences
            .push(format!("Slide {number} has {}, which was not planned.", clip(shape.name, 40)));
    }
    let location = TextLocation::notes();
    if let Some(xml) = planned.holder(&location).filter(|_| is_in_scope(&location.shape_id)) {
        sentences.extend(words("notes", &TextHolder { location, xml }));
    }
    if planned.layout.key.name != actual.layout.key.name {
        sentences.push(format!("Slide {number} has the layout “{}”.", actual.layout.key.name));
    }
    sentences
}

/// A sentence for each thing that an import has not brought along.
pub(super) fn of_import(number: usize, sent: &SlideXml, copy: &SlideXml) -> Vec<String> {
    let mut losses = Vec::new();
    for (kind, noun) in
        [("tags", "tags"), ("comments", "comments"), ("slide", "links to other slides")]
    {
        let has_link = |slide: &SlideXml| slide.part.links_of_kind(kind).next().is_some();
        if has_link(sent) && !has_link(copy) {
            losses.push(format!("Slide {number} has lost its {noun}."));
        }
    }
    let master = &copy.layout.key.master_name;
    if sent.layout.key.name == copy.layout.key.name && sent.layout.key.master_name != *master {
        losses.push(format!("Slide {number} is now on the master “{master}”."));
    }
    losses
}
