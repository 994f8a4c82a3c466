//! Shapes that reach past the slide's edge, and text that does not fit its box.

use deskhand_ooxml::Element;

use super::text_extent::{Autofit, TextExtent};
use super::{ProblemKind, VisualProblem};
use crate::model::pptx::table::{self, Axis, Cell};
use crate::model::pptx::{EffectiveFormat, Frame, ResolvedShape, Size, SlideXml, rounded};

/// Anything less than this past an edge is put down to rounding.
const TOLERANCE_POINTS: f64 = 1.0;

pub(super) fn off_slide(shape: &ResolvedShape, slide: Size) -> Option<VisualProblem> {
    let bounds = shape.frame.bounding_box();
    let mut excesses = Vec::new();
    for (edge, excess) in [
        ("left", -bounds.left),
        ("top", -bounds.top),
        ("right", bounds.right() - slide.width),
        ("bottom", bounds.bottom() - slide.height),
    ] {
        if excess > TOLERANCE_POINTS {
            excesses.push(format!("{} past the {edge} edge", rounded(excess)));
        }
    }
    if excesses.is_empty() {
        return None;
    }
    let predicate = format!("reaches {}", excesses.join(" and "));
    Some(VisualProblem::new(ProblemKind::OutOfBounds, shape, &predicate))
}

pub(super) fn text_overflow(
    shape: &ResolvedShape,
    text: &TextExtent,
    slide: Size,
) -> Option<VisualProblem> {
    let tolerance = match text.autofit {
        // Such a box was last sized by PowerPoint, which knows the font, so it is trusted more.
        Autofit::ResizeShape => text.last_line_height + text.available_height * 0.2,
        Autofit::ShrinkText | Autofit::None => text.last_line_height * 0.6,
    };
    if text.needed_height > text.available_height + tolerance {
        let remedy = match text.autofit {
            Autofit::ShrinkText => ", unless PowerPoint shrinks it",
            Autofit::ResizeShape => ", unless PowerPoint lets the box grow",
            Autofit::None => "",
        };
        let predicate = format!(
            "needs a height of about {} for its text and has {}{remedy}",
            text.needed_height.round(),
            text.available_height.round()
        );
        return Some(VisualProblem::new(ProblemKind::Overflow, shape, &predicate));
    }
    let of_text = text.frame.bounding_box();
    let of_shape = shape.frame.bounding_box();
    if of_text.right() > slide.width.max(of_shape.right()) + text.last_line_height
        || of_text.left < of_shape.left.min(0.0) - text.last_line_height
    {
        let predicate = "has a line that runs off the slide";
        return Some(VisualProblem::new(ProblemKind::Overflow, shape, predicate));
    }
    None
}

/// Rows grow with their text, so only the slide's edge limits a table.
pub(super) fn table_overflow(slide: &SlideXml, shape: &ResolvedShape) -> Option<VisualProblem> {
    let mut heights = table::sizes(shape.xml, Axis::Row);
    let widths = table::sizes(shape.xml, Axis::Column);
    for Cell { index, xml } in table::cells(shape.xml) {
        if table::is_covered(xml) || xml.attr("rowSpan").is_some() {
            continue;
        }
        let columns = xml.number("gridSpan").unwrap_or(1.0) as usize;
        let width = widths.iter().skip(index.column).take(columns).sum();
        let height = &mut heights[index.row];
        let format = EffectiveFormat::new(slide, shape, xml, Some(index));
        let text = TextExtent::estimate(&format, Frame::new(0.0, 0.0, width, *height));
        *height = height.max(text.map_or(0.0, |text| text.needed_height));
    }
    let height: f64 = heights.iter().sum();
    let edge = slide.size().height + TOLERANCE_POINTS;
    // A table whose frame is already past the edge is reported as out of bounds.
    if shape.frame.bottom() > edge || shape.frame.top + height <= edge {
        return None;
    }
    let predicate = format!(
        "grows to a height of about {} with its text, past the bottom edge",
        height.round()
    );
    Some(VisualProblem::new(ProblemKind::Overflow, shape, &predicate))
}
