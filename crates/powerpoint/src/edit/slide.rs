//! A slide that is changed, added or deleted, as its whole state before and after.

use std::collections::BTreeSet;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Change, Place, Preview};

use super::{PositionedSlide, SlideState};
use crate::describe::slide_change;
use crate::model::pptx::merge::NamedWords;
use crate::model::pptx::{SlideXml, digest, reaches};
use crate::model::slide_ids::ResolvedSlideId;
use crate::read::{Deck, SlideFiles};
use crate::verify::{self, VisualProblem};

/// How much of a slide an edit is about. The user can change the rest without getting in its way.
#[derive(Clone, Debug, PartialEq)]
pub enum Scope {
    /// The ids of some shapes that are in no group. The notes can be among them.
    Shapes(Vec<String>),
    /// All that shows.
    Slide,
    /// Even what does not show.
    Xml,
}

impl Scope {
    /// The narrowest scope in which each state can be made from the other.
    pub fn between(before: &SlideXml, after: &SlideXml) -> Self {
        let old = digest::of_each_shape(before);
        let new = digest::of_each_shape(after);
        let differing = old.keys().chain(new.keys()).filter(|&id| old.get(id) != new.get(id));
        let ids: Vec<String> = BTreeSet::from_iter(differing).into_iter().cloned().collect();
        let suffices = |from: &SlideXml, to: &SlideXml| {
            digest::look_same(&from.with_shapes_of(to, Some(&ids)), to)
        };
        if suffices(before, after) && suffices(after, before) {
            Self::Shapes(ids)
        } else {
            Self::Slide
        }
    }

    /// `None` stands for the whole slide.
    pub fn shape_ids(&self) -> Option<&[String]> {
        if let Self::Shapes(ids) = self { Some(ids) } else { None }
    }

    /// The scope with the ids that its shapes have after the slide's imports.
    pub fn resolve(&self, resolved: &ResolvedSlideId) -> Self {
        match self {
            Self::Shapes(ids) => Self::Shapes(resolved.shape_ids(ids)),
            whole => whole.clone(),
        }
    }

    /// Whether two states look the same within this scope. `None` stands for no slide.
    pub(super) fn looks_same(&self, one: Option<&SlideXml>, other: Option<&SlideXml>) -> bool {
        let digest = |slide| digest::of_slide(slide, self.shape_ids());
        one.map(digest) == other.map(digest)
    }
}

#[derive(Clone, Debug)]
pub struct SlideEdit {
    /// A slide that is yet to be made has a provisional id.
    pub slide_id: String,
    pub scope: Scope,
    /// A side is `None` where there is no slide. An empty edit keeps neither side.
    pub states: BeforeAfter<Option<SlideState>>,
    pub(super) aspect_ratio: f64,
    pub is_empty: bool,
    /// Only format 1 gives this a meaning.
    pub(super) is_as_planned: bool,
    /// What the model is told.
    pub report: String,
    /// What the person is told on the receipt.
    pub remarks: Vec<String>,
    pub visual_problems: Vec<VisualProblem>,
    /// A sentence for each typo in the new words.
    pub typos: Vec<String>,
    /// The ids that meant other shapes, or none, before the edit's import.
    pub renumbered_ids: Vec<String>,
    /// What it adds that can reach the network or run code. Only a plan needs it, so it is not
    /// stored.
    pub reaches: Vec<String>,
    /// The words that must still be there when it is approved.
    pub named_words: Vec<NamedWords>,
}

impl SlideEdit {
    pub fn new(
        slide_id: String,
        scope: Scope,
        BeforeAfter { before, after }: BeforeAfter<Option<&PositionedSlide>>,
        files: &SlideFiles,
    ) -> Self {
        let old = before.map(|slide| &slide.xml);
        let new = after.map(|slide| &slide.xml);
        let is_empty = match (&scope, old, new) {
            (Scope::Xml, Some(old), Some(new)) => old.part.xml == new.part.xml,
            _ => scope.looks_same(old, new),
        };
        let size = old.or(new).map(SlideXml::size);
        let mut edit = Self {
            slide_id,
            scope,
            states: BeforeAfter::default(),
            aspect_ratio: size.map_or(1.0, |size| size.width / size.height.max(1.0)),
            is_empty,
            is_as_planned: true,
            report: String::new(),
            remarks: Vec::new(),
            visual_problems: Vec::new(),
            typos: Vec::new(),
            renumbered_ids: Vec::new(),
            reaches: Vec::new(),
            named_words: Vec::new(),
        };
        if is_empty {
            return edit;
        }
        edit.states.before = before.map(|slide| SlideState::pack(slide, new, files));
        edit.states.after = after.map(|slide| SlideState::pack(slide, old, files));
        let Some(PositionedSlide { xml, number, .. }) = after else {
            let number = before.map_or(0, |slide| slide.number);
            edit.report = slide_change::deleted(number, &edit.slide_id);
            return edit;
        };
        edit.reaches = reaches::added(old.map(|old| &old.part), &xml.part);
        edit.visual_problems = verify::new_problems(old, xml);
        edit.typos = slide_change::typos(*number, old, xml);
        let mut lines =
            slide_change::changed(*number, &edit.slide_id, old, xml, edit.scope.shape_ids());
        lines.extend(edit.visual_problems.iter().map(|problem| problem.text.clone()));
        edit.report = lines.join("\n");
        edit
    }

    pub(super) fn inverse(&self) -> Self {
        Self {
            states: self.states.clone().reversed(),
            remarks: Vec::new(),
            visual_problems: Vec::new(),
            typos: Vec::new(),
            renumbered_ids: Vec::new(),
            reaches: Vec::new(),
            named_words: Vec::new(),
            ..self.clone()
        }
    }

    /// Both states, with the ids that their shapes and the slides that they name have in `deck`. A
    /// layout that is gone is stood in for by that of the `present` slide, unless the edit changes it.
    pub fn unpack(
        &self,
        deck: &Deck,
        files: &SlideFiles,
        present: Option<&SlideXml>,
    ) -> Result<BeforeAfter<Option<PositionedSlide>>> {
        let resolved = deck.resolve(&self.slide_id);
        let layouts = self.states.as_ref().map(|state| Some(&state.as_ref()?.layout));
        let keeps_layout = layouts.is_unchanged() || layouts.after.is_none();
        let unpack = |state: &SlideState| {
            let found =
                files.with_layouts_for(&resolved.id).and_then(|file| file.layout(&state.layout));
            let layout = match (found, present) {
                (Err(_), Some(present)) if keeps_layout => &present.layout,
                (found, _) => found?,
            };
            state.unpack(deck, &resolved, layout.clone())
        };
        let BeforeAfter { before, after } =
            self.states.as_ref().map(|own| own.as_ref().map(unpack));
        Ok(BeforeAfter::new(before.transpose()?, after.transpose()?))
    }

    pub(super) fn place(&self) -> Place {
        let state = self.states.after.as_ref().or(self.states.before.as_ref());
        let label = format!("Slide {}", state.map_or(0, |state| state.number));
        Place { label, reference: self.slide_id.clone() }
    }

    /// The diagram before and after, which is all that can be shown without unpacking the states.
    pub fn describe(&self) -> Change {
        let sides = self.states.as_ref().map(|side| Some(side.as_ref()?.diagram.clone()));
        let preview = Preview::Slide { aspect: self.aspect_ratio, sides, facts: Vec::new() };
        Change { place: self.place(), preview }
    }
}
