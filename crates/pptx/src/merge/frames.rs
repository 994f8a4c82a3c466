//! Merging the places of shapes. Left, top, width, height and rotation are each a property.

use deskhand_ooxml::Xml;

use super::Merger;
use super::shapes::State;
use crate::Sides;
use crate::geometry::{FLIPS, is_flipped, transform, transform_mut};
use crate::table::{self, Axis};
use crate::{Frame, ResolvedShape, ShapeKind, SlideXml, rounded};

/// Where a shape is, and how that is said: by its own transform, or by its groups or its layout.
fn has_place_of(shape: &ResolvedShape, other: &ResolvedShape) -> bool {
    let flips = |shape: &ResolvedShape| FLIPS.map(|flip| is_flipped(shape.xml, flip));
    let inherits = |shape: &ResolvedShape| transform(shape.xml).is_none();
    (inherits(shape) && inherits(other))
        || (shape.frame.looks_same(other.frame) && flips(shape) == flips(other))
}

impl Merger<'_> {
    pub(super) fn merge_frames(&self, states: Sides<&State>, slide: &mut SlideXml) {
        for unit in states.base.shapes.chunk_by(|_, next| !next.groups.is_empty()) {
            let sides_of = |shape: &ResolvedShape| states.map(|state| state.shape(shape.id));
            let shapes: Vec<Sides<&ResolvedShape>> =
                unit.iter().filter_map(|shape| sides_of(shape).transpose()).collect();
            if shapes.iter().all(|own| transform(own.base.xml) == transform(own.ours.xml)) {
                continue;
            }
            let members = |state: &State| -> Vec<Vec<String>> {
                let within = state.shapes.iter().filter(|shape| shape.is_within(unit[0].id));
                within.map(ResolvedShape::id_path).collect()
            };
            let is_untouched = members(states.base) == members(states.theirs)
                && shapes.iter().all(|own| has_place_of(own.base, own.theirs));
            for shape in shapes {
                // A table is as large as the rows and columns that the merge has left it.
                let has_our_grid = |axis| {
                    let merged = slide.shape(shape.base.id).map(|own| table::sizes(own.xml, axis));
                    merged.is_ok_and(|sizes| sizes == table::sizes(shape.ours.xml, axis))
                };
                let is_table = shape.base.kind == ShapeKind::Table;
                if is_untouched && (!is_table || Axis::BOTH.into_iter().all(has_our_grid)) {
                    copy_transform(shape.ours, slide);
                } else if shape.base.kind != ShapeKind::Group {
                    self.merge_frame(shape, slide);
                }
            }
        }
    }

    /// It goes by the places on the slide, since their groups may not be ours.
    fn merge_frame(&self, shapes: Sides<&ResolvedShape>, slide: &mut SlideXml) {
        if has_place_of(shapes.base, shapes.ours) {
            return;
        }
        let merged = |property: fn(Frame) -> f64| {
            let values = shapes.map(|shape| property(shape.frame));
            if values.map(rounded).takes_ours(self.keep) { values.ours } else { values.theirs }
        };
        let mut frame = Frame {
            left: merged(|frame| frame.left),
            top: merged(|frame| frame.top),
            width: merged(|frame| frame.width),
            height: merged(|frame| frame.height),
            rotation: merged(|frame| frame.rotation),
        };
        let id = shapes.base.id;
        let Some(xml) = slide.shape_mut(id) else { return };
        for flip in FLIPS {
            let flips = shapes.map(|shape| is_flipped(shape.xml, flip));
            if flips.takes_ours(self.keep) {
                transform_mut(xml).set_attr(flip, u8::from(flips.ours));
            }
        }
        if shapes.base.kind == ShapeKind::Table {
            let size = |axis, own: f64| {
                let total = |table: &Xml| table::sizes(table, axis).iter().sum::<f64>();
                own + total(xml) - total(shapes.theirs.xml)
            };
            frame.width = size(Axis::Column, shapes.theirs.frame.width);
            frame.height = size(Axis::Row, shapes.theirs.frame.height);
            frame.write(xml);
        } else if slide.shape(id).is_ok_and(|present| !present.frame.looks_same(frame))
            && slide.set_frame(id, frame).is_err()
            && let Some(xml) = slide.shape_mut(id)
            && let Some(own) = Frame::of(shapes.ours.xml)
        {
            // They have turned its group, within which it goes back to where it was.
            own.write(xml);
        }
        slide.fit_groups(&shapes.theirs.group_ids());
    }
}

fn copy_transform(ours: &ResolvedShape, slide: &mut SlideXml) {
    let Some(xml) = slide.shape_mut(ours.id) else { return };
    match transform(ours.xml) {
        Some(own) => *transform_mut(xml) = own.clone(),
        None => xml.named_mut("spPr").for_each(|properties| properties.remove_children("xfrm")),
    }
}
