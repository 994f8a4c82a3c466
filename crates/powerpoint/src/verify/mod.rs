//! What is wrong with the look of a slide, judged from its XML alone.
//!
//! Nothing here talks to Office, or knows edits and tools.

mod bounds;
mod contrast;
mod overlap;
mod text_extent;

use deskhand_ooxml::Element;

use self::text_extent::TextExtent;
use crate::describe::shapes::mention;
use crate::model::pptx::{EffectiveFormat, ResolvedShape, ShapeKind, SlideXml};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ProblemKind {
    Overlap,
    OutOfBounds,
    LowContrast,
    Overflow,
    EmptyPlaceholder,
    /// The XML does not show whether this is a problem.
    NotJudged,
}

#[derive(Clone, Debug)]
pub struct VisualProblem {
    pub kind: ProblemKind,
    pub shape_ids: Vec<String>,
    /// A sentence for the model.
    pub text: String,
}

impl VisualProblem {
    /// `predicate` finishes a sentence that starts with the shape.
    fn new(kind: ProblemKind, shape: &ResolvedShape, predicate: &str) -> Self {
        let heading = match kind {
            ProblemKind::Overlap => "Overlap",
            ProblemKind::OutOfBounds => "Out of bounds",
            ProblemKind::LowContrast => "Low contrast",
            ProblemKind::Overflow => "Overflow (an estimate)",
            ProblemKind::EmptyPlaceholder => "Empty placeholder",
            ProblemKind::NotJudged => "Not judged",
        };
        let text = format!("{heading}: {} {predicate}.", mention(shape));
        Self { kind, shape_ids: vec![shape.id.to_owned()], text }
    }

    /// Whether another is the same problem of the same shapes, whatever its figures.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.kind == other.kind && self.shape_ids.iter().all(|id| other.shape_ids.contains(id))
    }
}

/// A shape that shows on the slide, with an estimate of where its text lies.
struct VisibleShape<'a> {
    shape: &'a ResolvedShape<'a>,
    text: Option<TextExtent>,
}

pub fn problems(slide: &SlideXml) -> Vec<VisualProblem> {
    let shapes = slide.shapes();
    let mut problems = Vec::new();
    let mut visible = Vec::new();
    for shape in shapes.iter().filter(|shape| !shape.is_hidden && shape.kind != ShapeKind::Group) {
        if shape.is_empty_placeholder() {
            if !shape.is_header_footer() {
                let kind = ProblemKind::EmptyPlaceholder;
                problems.push(VisualProblem::new(kind, shape, "holds nothing"));
            }
            continue;
        }
        problems.extend(bounds::off_slide(shape, slide.size()));
        let mut text = None;
        if shape.xml.is("sp") {
            text = TextExtent::estimate(&EffectiveFormat::of_shape(slide, shape), shape.frame);
        }
        if let Some(text) = &text {
            problems.extend(bounds::text_overflow(shape, text, slide.size()));
        }
        match shape.kind {
            ShapeKind::Table => problems.extend(bounds::table_overflow(slide, shape)),
            ShapeKind::Chart | ShapeKind::SmartArt | ShapeKind::Object => {
                let kind = ProblemKind::NotJudged;
                problems.push(VisualProblem::new(kind, shape, "is not looked into"));
            }
            _ => {}
        }
        // A line's box says little of where the line is, so it neither covers nor is covered.
        if shape.kind != ShapeKind::Line {
            visible.push(VisibleShape { shape, text });
        }
    }
    problems.extend(overlap::problems(slide, &visible));
    problems.extend(contrast::problems(slide, &visible));
    problems
}

/// The certain problems that a change brings. `before` is `None` for a new slide.
pub fn new_problems(before: Option<&SlideXml>, after: &SlideXml) -> Vec<VisualProblem> {
    let mut new = problems(after);
    new.retain(|problem| problem.kind != ProblemKind::NotJudged);
    if let Some(before) = before
        && !new.is_empty()
    {
        let old = problems(before);
        new.retain(|problem| !old.iter().any(|old| old.is_same_as(problem)));
    }
    new
}
