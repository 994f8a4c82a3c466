//! Shapes that get in each other's way. One that sits on another, as a label does on its box, is
//! taken to be meant.

use deskhand_ooxml::Element;

use super::{ProblemKind, VisibleShape, VisualProblem};
use crate::describe::shapes::mention;
use crate::model::pptx::{EffectiveFormat, Frame, Paint, ShapeKind, SlideXml};

const MAX_REPORTED_OVERLAPS: usize = 200;
/// Two boxes that share a thinner strip than this only touch.
const MIN_OVERLAP_POINTS: f64 = 2.0;

enum Overlap {
    CoversText,
    CoversShape,
    /// The boxes overlap, but only where a transparent one has no text.
    OnlyEmptyPart,
}

/// `shapes` are from back to front.
pub(super) fn problems(slide: &SlideXml, shapes: &[VisibleShape]) -> Vec<VisualProblem> {
    let boxes: Vec<Frame> = shapes.iter().map(|own| own.shape.frame.bounding_box()).collect();
    let mut problems = Vec::new();
    for (index, (lower, lower_box)) in shapes.iter().zip(&boxes).enumerate() {
        for (upper, upper_box) in shapes.iter().zip(&boxes).skip(index + 1) {
            if upright_boxes_meet(lower_box, upper_box)
                && let Some(overlap) = overlap(slide, lower, upper)
            {
                problems.push(problem(lower, upper, overlap));
                if problems.len() == MAX_REPORTED_OVERLAPS {
                    return problems;
                }
            }
        }
    }
    problems
}

fn problem(lower: &VisibleShape, upper: &VisibleShape, overlap: Overlap) -> VisualProblem {
    let detail = match overlap {
        Overlap::CoversText => ", and its text is covered",
        Overlap::CoversShape => "",
        Overlap::OnlyEmptyPart => ", though only with the empty part of a box",
    };
    let predicate = format!("lies under {}{detail}", mention(upper.shape));
    let mut problem = VisualProblem::new(ProblemKind::Overlap, lower.shape, &predicate);
    problem.shape_ids.push(upper.shape.id.to_owned());
    problem
}

/// This cheap test spares most pairs the exact one.
fn upright_boxes_meet(one: &Frame, other: &Frame) -> bool {
    one.left < other.right()
        && other.left < one.right()
        && one.top < other.bottom()
        && other.top < one.bottom()
}

fn frames_overlap(one: Frame, other: Frame) -> bool {
    let longest_strip = one.width.min(other.width).max(one.height.min(other.height));
    one.shared_area(other) > longest_strip * MIN_OVERLAP_POINTS
}

fn lies_in(inner: Frame, outer: Frame) -> bool {
    inner.shared_area(outer) >= inner.area() * 0.9
}

fn overlap(slide: &SlideXml, lower: &VisibleShape, upper: &VisibleShape) -> Option<Overlap> {
    let lower_frame = lower.shape.frame;
    let upper_frame = upper.shape.frame;
    if !frames_overlap(lower_frame, upper_frame) {
        return None;
    }
    let is_transparent = |VisibleShape { shape, .. }: &VisibleShape| {
        shape.xml.is("sp") && EffectiveFormat::of_shape(slide, shape).fill() == Paint::Transparent
    };
    // Of a transparent shape only the text is opaque. Without text it just frames what is there.
    let opaque_part = |own: &VisibleShape| {
        Some(if is_transparent(own) { own.text.as_ref()?.frame } else { own.shape.frame })
    };
    let cover = opaque_part(upper)?;
    let covered = opaque_part(lower)?;
    if lower.text.as_ref().is_some_and(|text| frames_overlap(text.frame, cover)) {
        return Some(Overlap::CoversText);
    }
    let is_one_drawing = match (lower.shape.group_ids().first(), upper.shape.group_ids().first()) {
        (Some(one), Some(other)) => one == other,
        _ => false,
    };
    let is_text_on_fill =
        is_transparent(upper) && !is_transparent(lower) && lies_in(cover, lower_frame);
    let is_nested = lies_in(upper_frame, lower_frame)
        && (upper.text.is_some() || !lies_in(lower_frame, upper_frame));
    let is_backdrop = lower.shape.kind != ShapeKind::Table && (is_text_on_fill || is_nested);
    if is_one_drawing || is_backdrop {
        None
    } else if frames_overlap(covered, cover) {
        Some(Overlap::CoversShape)
    } else {
        Some(Overlap::OnlyEmptyPart)
    }
}
