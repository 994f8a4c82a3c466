//! One state of a slide: unpacked for working on, or packed for an edit to keep.

use std::rc::Rc;

use deskhand_base::Result;
use deskhand_base::changes::{Packed, ShapeOutline};

use super::{preview, stored};
use crate::model::pptx::{Layout, LayoutKey, Part, SlideXml, Target};
use crate::model::slide_ids::ResolvedSlideId;
use crate::read::{Deck, SlideFiles};

/// A slide with the place that it has in the deck, or is to have.
#[derive(Clone)]
pub struct PositionedSlide {
    pub xml: SlideXml,
    /// Slides are counted from 1.
    pub number: usize,
    pub previous_id: Option<String>,
}

impl PositionedSlide {
    /// A state of the slide that has this number in the deck.
    pub fn in_deck(deck: &Deck, number: usize, xml: SlideXml) -> Self {
        let previous = number.checked_sub(2).map(|index| &deck.slides[index]);
        Self { xml, number, previous_id: previous.map(|slide| slide.id.clone()) }
    }
}

pub struct SlideToImport {
    /// The id of the slide that it replaces or brings back, or a provisional one for a new slide.
    pub id: String,
    pub slide: PositionedSlide,
}

/// A [`PositionedSlide`] that depends on no file, and so can be kept in the journal.
#[derive(Clone, Debug)]
pub struct SlideState {
    pub(super) part: Packed<stored::Part>,
    pub(super) layout: LayoutKey,
    pub number: usize,
    pub(super) previous_id: Option<String>,
    pub(super) diagram: Vec<ShapeOutline>,
}

impl SlideState {
    /// `other` is the edit's other state. The bytes of a picture or a film are kept only if that
    /// lacks them, since the deck has them otherwise.
    pub(super) fn pack(
        slide: &PositionedSlide,
        other: Option<&SlideXml>,
        files: &SlideFiles,
    ) -> Self {
        let shared_media = other.map(|other| other.part.media_keys()).unwrap_or_default();
        let mut part = slide.xml.part.clone();
        part.visit(&mut |part| {
            if shared_media.contains(&part.media_key.as_str()) {
                part.bytes = Rc::default();
            } else if part.is_media() && part.bytes.is_empty() {
                part.bytes = files.media(&part.media_key).unwrap_or_default().into();
            }
        });
        Self {
            part: Packed::new(&part.into()),
            layout: slide.xml.layout.key.clone(),
            number: slide.number,
            previous_id: slide.previous_id.clone(),
            diagram: preview::diagram(&slide.xml, other),
        }
    }

    /// The slide's part, with the ids that it had.
    pub fn part(&self) -> Result<Part> {
        Ok(Part::from(self.part.open()?))
    }

    /// The slide's part, with the ids that its shapes have got since.
    pub(super) fn renumbered_part(&self, resolved: &ResolvedSlideId) -> Result<Part> {
        let mut part = self.part()?;
        if !resolved.keeps_shape_ids() {
            part.renumber_shapes(&|id| resolved.shape_id(id));
        }
        Ok(part)
    }

    /// The slide, with the ids that its shapes and the slides that it names have in `deck`.
    pub(super) fn unpack(
        &self,
        deck: &Deck,
        resolved: &ResolvedSlideId,
        layout: Rc<Layout>,
    ) -> Result<PositionedSlide> {
        let mut part = self.renumbered_part(resolved)?;
        for link in &mut part.links {
            if let Target::Slide(id) = &mut link.target {
                *id = deck.resolve(id).id;
            }
        }
        Ok(PositionedSlide {
            xml: SlideXml { part, layout },
            number: self.number,
            previous_id: self.previous_id.as_ref().map(|id| deck.resolve(id).id),
        })
    }
}
