//! The calls of the API that lead from one state of a slide to another, where there are any.
//!
//! Each call is simulated on a copy of the slide. The calls count only if that copy ends up looking
//! as wanted, so a difference that is overlooked here leads to an import, and never to a wrong
//! slide. Planning asks this to word the card, and applying asks it to write.

mod shapes;
mod step;
pub mod text;

pub use self::step::{ApiCall, ApiFill, ApiStep, NewShape, Substring};
use crate::model::ApiLevel;
use crate::model::pptx::{CellIndex, ResolvedShape, SlideXml, digest};

pub struct ApiDiff {
    pub steps: Vec<ApiStep>,
    /// The slide after the steps. It may set a value that the wanted slide inherits.
    pub result: SlideXml,
}

impl ApiDiff {
    /// `None` if this version of the API cannot make the change, or if there is nothing to do.
    pub fn between(current: &SlideXml, wanted: &SlideXml, level: ApiLevel) -> Option<Self> {
        let mut differ = Differ { slide: current.clone(), wanted, steps: Vec::new() };
        if current.layout.key == wanted.layout.key {
            differ.change_shapes()?;
        } else {
            // No step can follow, since PowerPoint chooses the ids of the placeholders that it
            // adds.
            differ.slide.change_layout(&wanted.layout);
            let call = ApiCall::ApplyLayout(wanted.layout.key.clone());
            differ.steps.push(ApiStep { id_path: Vec::new(), cell: None, call });
        }
        let Differ { slide, steps, .. } = differ;
        let is_possible = !steps.is_empty() && steps.iter().all(|step| step.needs() <= level);
        if is_possible && digest::look_same(&slide, wanted) {
            Some(Self { steps, result: slide })
        } else {
            None
        }
    }
}

/// Its methods give `None` once it is clear that the API cannot make the change.
struct Differ<'a> {
    /// The slide as it is after the steps so far.
    slide: SlideXml,
    wanted: &'a SlideXml,
    steps: Vec<ApiStep>,
}

impl Differ<'_> {
    fn push(&mut self, shape: &ResolvedShape, cell: Option<CellIndex>, call: ApiCall) {
        self.steps.push(ApiStep { id_path: shape.id_path(), cell, call });
    }
}
