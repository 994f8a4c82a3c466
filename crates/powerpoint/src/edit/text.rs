//! Words that are replaced in place, and can be put back in the same way.
//!
//! The API alone can check such an edit, which is much quicker than reading the file.

use deskhand_base::changes::{Change, Place};
use deskhand_base::text::{Rewrite, new_typos};

use crate::bindings::Shape;
use crate::describe::quoted_text;
use crate::describe::shapes::{cell_suffix, location_name};
use crate::model::pptx::TextLocation;
use crate::read::{Deck, shapes};
use crate::verify::VisualProblem;

#[derive(Clone, Debug)]
pub struct TextEdit {
    pub address: TextAddress,
    pub rewrite: Rewrite,
    /// What the plan expects the edit to do to the look of the slide.
    pub visual_problems: Vec<VisualProblem>,
}

/// Where in the deck a shape's text is, or that of one cell of a table.
#[derive(Clone, Debug)]
pub struct TextAddress {
    pub slide_id: String,
    pub slide_number: usize,
    pub location: TextLocation,
    pub shape_name: String,
    /// The groups around the shape, outermost first.
    pub group_ids: Vec<String>,
}

impl TextAddress {
    /// The address with the ids and the number that the deck has. `None` if the slide is gone.
    pub(super) fn resolve(&self, deck: &Deck) -> Option<Self> {
        let resolved = deck.resolve(&self.slide_id);
        Some(Self {
            slide_number: deck.with_id(&resolved.id)?.number,
            location: self.present_location(deck),
            shape_name: self.shape_name.clone(),
            group_ids: resolved.shape_ids(&self.group_ids),
            slide_id: resolved.id,
        })
    }

    /// The location with the id that the shape has got through the imports of its slide.
    pub(super) fn present_location(&self, deck: &Deck) -> TextLocation {
        let shape_id = deck.resolve(&self.slide_id).shape_id(&self.location.shape_id);
        TextLocation { shape_id, cell: self.location.cell }
    }

    /// The shape's handle. The address must have been resolved in this same deck.
    pub fn handle(&self, deck: &Deck) -> Shape {
        let mut id_path = self.group_ids.clone();
        id_path.push(self.location.shape_id.clone());
        shapes::handle(&deck.slides[self.slide_number - 1].handle, &id_path)
    }

    fn name_for_model(&self) -> String {
        format!("slide {}, {}", self.slide_number, location_name(&self.location))
    }

    pub(super) fn place(&self) -> Place {
        let Self { slide_number, shape_name, location, .. } = self;
        let label = format!("Slide {slide_number}, {shape_name}{}", cell_suffix(location));
        Place { label, reference: self.slide_id.clone() }
    }
}

impl TextEdit {
    pub(super) fn inverse(&self) -> Self {
        Self {
            address: self.address.clone(),
            rewrite: self.rewrite.inverse(),
            visual_problems: Vec::new(),
        }
    }

    pub(super) fn describe(&self) -> Change {
        Change { place: self.address.place(), preview: (&self.rewrite).into() }
    }

    pub(super) fn report(&self) -> String {
        let text = quoted_text(&self.rewrite.after(), usize::MAX);
        format!("{}: {text}", self.address.name_for_model())
    }

    pub(super) fn typos(&self) -> Vec<String> {
        let place = self.address.name_for_model();
        new_typos(&self.rewrite).iter().map(|typo| format!("{place} now has {typo}")).collect()
    }
}
