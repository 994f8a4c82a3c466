//! What the card shows of a change to a slide: its texts as redlines, and the rest as a diagram and
//! a list of facts.

use std::collections::HashMap;

use deskhand_base::changes::{Change, Fact, Place, Preview, ShapeOutline};
use deskhand_base::text::{LINE_BREAK, Rewrite, clip, is_mark};

use crate::describe::properties::{self, Property, PropertyName};
use crate::describe::shapes::kind_name;
use crate::model::pptx::{
    NOTES_ID, ResolvedShape, ShapeKind, Size, SlideXml, TextHolder, digest, rounded, text,
};
use crate::model::reorder::fewest_moves;

/// Further shapes are drawn only if they change.
const MAX_DIAGRAM_SHAPES: usize = 150;
const MAX_LABEL_CHARS: usize = 80;

/// The outlines of a slide's shapes, in which those that differ from `other` are marked.
pub fn diagram(slide: &SlideXml, other: Option<&SlideXml>) -> Vec<ShapeOutline> {
    let other_shapes = other.map(SlideXml::shapes).unwrap_or_default();
    let restacked = other.map(|other| fewest_moves(&other.z_order(), &slide.z_order()));
    let mut outlines = Vec::new();
    for shape in slide.shapes().iter().filter(|shape| !shape.is_hidden) {
        let is_group = shape.kind == ShapeKind::Group;
        let counterpart = other.zip(other_shapes.iter().find(|other| other.id == shape.id));
        // A change inside a group shows on its members.
        let differs = counterpart.is_none_or(|(other, counterpart)| {
            !is_group && !digest::is_same_shape(slide, shape, other, counterpart)
        });
        let is_changed = differs || restacked.iter().flatten().any(|moved| moved.id == shape.id);
        if is_changed || (!is_group && outlines.len() < MAX_DIAGRAM_SHAPES) {
            outlines.push(outline(shape, slide.size(), is_changed));
        }
    }
    outlines
}

fn outline(shape: &ResolvedShape, Size { width, height }: Size, is_changed: bool) -> ShapeOutline {
    let label = match shape.kind {
        ShapeKind::Shape | ShapeKind::TextBox | ShapeKind::Line | ShapeKind::Group => {
            let text = text::plain(shape.xml).replace(is_mark, "");
            clip(&text.replace(['\n', LINE_BREAK], " "), MAX_LABEL_CHARS)
        }
        kind => kind_name(kind).to_owned(),
    };
    let frame = shape.frame;
    let shares =
        [frame.left / width, frame.top / height, frame.width / width, frame.height / height];
    let bounds = shares.map(|share| rounded(share * 100.0));
    ShapeOutline { bounds, rotation: rounded(frame.rotation), label, is_changed }
}

/// The card's rows for one slide. `described` is what the edit says of itself, and its diagram is
/// left out where no shape comes, goes or moves.
pub fn card_rows(
    described: Change,
    before: Option<&SlideXml>,
    after: Option<&SlideXml>,
) -> Vec<Change> {
    let (Some(after), Preview::Slide { aspect, sides, .. }) = (after, described.preview.clone())
    else {
        return vec![described];
    };
    let facts = facts(before, after);
    let mut rows = redlines(&described.place, before, after);
    let keeps_places = before.is_some_and(|before| have_same_places(before, after));
    let preview = if keeps_places && !facts.is_empty() {
        Preview::Table { facts, grid: None }
    } else if keeps_places && !rows.is_empty() {
        return rows;
    } else {
        Preview::Slide { aspect, sides, facts }
    };
    rows.insert(0, Change { place: described.place, preview });
    rows
}

fn have_same_places(before: &SlideXml, after: &SlideXml) -> bool {
    let old = before.shapes();
    let new = after.shapes();
    old.len() == new.len()
        && old
            .iter()
            .zip(&new)
            .all(|(old, new)| old.id == new.id && old.frame.looks_same(new.frame))
}

pub(super) fn facts(before: Option<&SlideXml>, after: &SlideXml) -> Vec<Fact> {
    let layout_name =
        |slide: &SlideXml| format!("{} ({})", slide.layout.key.name, slide.layout.key.master_name);
    let mut facts = vec![Fact {
        what: "Layout".to_owned(),
        before: before.map(layout_name).unwrap_or_default(),
        after: layout_name(after),
    }];
    let old_shapes = before.map(SlideXml::shapes).unwrap_or_default();
    for shape in &after.shapes() {
        let old_shape = old_shapes.iter().find(|old| old.id == shape.id);
        facts.extend(match (before, old_shape) {
            (None, _) => shape_facts(shape, &[], &properties::contents(after, shape)),
            (Some(_), None) => shape_facts(shape, &[], &properties_of_new_shape(after, shape)),
            // A new layout changes the formatting of everything, so only the layout is named.
            (Some(before), Some(_)) if before.layout.key != after.layout.key => continue,
            (Some(before), Some(old)) => {
                shape_facts(shape, &all_properties(before, old), &all_properties(after, shape))
            }
        });
    }
    facts.retain(|fact| fact.before != fact.after);
    facts
}

pub(super) fn all_properties(slide: &SlideXml, shape: &ResolvedShape) -> Vec<Property> {
    let mut all = properties::formatting(slide, shape);
    all.extend(properties::contents(slide, shape));
    all.push(Property::new(PropertyName::Place, shape.frame.to_string()));
    all
}

/// What the diagram shows, and what every new shape has, is left out.
fn properties_of_new_shape(slide: &SlideXml, shape: &ResolvedShape) -> Vec<Property> {
    use PropertyName::{Alignment, Anchor, ColumnWidths, Place};
    let mut all = all_properties(slide, shape);
    all.retain(|property| !matches!(property.name, Alignment | Anchor | ColumnWidths | Place));
    all
}

pub(super) fn shape_facts(shape: &ResolvedShape, old: &[Property], new: &[Property]) -> Vec<Fact> {
    let value_in = |side: &[Property], name: &PropertyName| {
        let property = side.iter().find(|property| property.name == *name);
        property.map(|property| property.value.clone()).unwrap_or_default()
    };
    let removed = old.iter().filter(|old| new.iter().all(|new| new.name != old.name));
    let facts = new.iter().chain(removed).map(|Property { name, .. }| Fact {
        what: format!("{}, {name}", clip(shape.name, 40)),
        before: value_in(old, name),
        after: value_in(new, name),
    });
    facts.collect()
}

/// The text of each shape by its id. A table has a line for each row.
pub(super) fn texts(slide: &SlideXml) -> HashMap<String, String> {
    let row_of = |holder: &TextHolder| holder.location.cell.map(|cell| cell.row);
    let is_same_row = |one: &TextHolder, next: &TextHolder| {
        one.location.shape_id == next.location.shape_id && row_of(one) == row_of(next)
    };
    let mut texts = HashMap::<String, String>::new();
    for row in slide.holders().chunk_by(is_same_row) {
        let line = row.iter().map(|holder| text::plain(holder.xml)).collect::<Vec<_>>().join(" | ");
        let entry = texts.entry(row[0].location.shape_id.clone());
        entry.and_modify(|text| *text += &format!("\n{line}")).or_insert(line);
    }
    texts
}

pub(super) fn redlines(place: &Place, before: Option<&SlideXml>, after: &SlideXml) -> Vec<Change> {
    let old = before.map(texts).unwrap_or_default();
    let new = texts(after);
    let mut redlines = Vec::new();
    let mut compare = |id: &str, name: &str| {
        let old = old.get(id).map_or("", String::as_str);
        let rewrite = Rewrite::between(old, new.get(id).map_or("", String::as_str));
        if !rewrite.is_empty() {
            let place = Place { label: format!("{}, {name}", place.label), ..place.clone() };
            redlines.push(Change { place, preview: (&rewrite).into() });
        }
    };
    for shape in after.shapes() {
        compare(shape.id, shape.name);
    }
    compare(NOTES_ID, "notes");
    redlines
}
