//! The deck as edits find it: as it is, or as it will be once some others are written.

use std::collections::HashMap;

use deskhand_base::Result;

use super::slide_change::{SlideChange, SlideOutcome};
use crate::edit::PositionedSlide;
use crate::model::pptx::SlideXml;
use crate::model::reorder::{index_after, moved_ids};
use crate::read::{Deck, SlideFiles};

pub(super) struct Present<'a> {
    pub deck: &'a Deck,
    pub files: &'a SlideFiles,
    /// The ids of the slides.
    pub order: Vec<String>,
    foreseen: HashMap<String, SlideXml>,
}

impl<'a> Present<'a> {
    pub fn new(deck: &'a Deck, files: &'a SlideFiles) -> Self {
        Self { deck, files, order: deck.ids(), foreseen: HashMap::new() }
    }

    /// A slide has the number that the person sees, unless it is yet to come back.
    pub fn slide(&self, id: &str) -> Result<Option<PositionedSlide>> {
        let Some(index) = self.order.iter().position(|own| own == id) else { return Ok(None) };
        let xml = match self.foreseen.get(id) {
            Some(xml) => xml.clone(),
            None => self.files.slide(id)?,
        };
        Ok(Some(match self.deck.with_id(id) {
            Some(slide) => PositionedSlide::in_deck(self.deck, slide.number, xml),
            None => PositionedSlide { xml, number: index + 1, previous_id: None },
        }))
    }

    /// `None` deletes the slide.
    pub fn set(&mut self, id: &str, xml: Option<SlideXml>) {
        match xml {
            Some(xml) => {
                if !self.order.iter().any(|own| own == id) {
                    self.order.push(id.to_owned());
                }
                self.foreseen.insert(id.to_owned(), xml);
            }
            None => self.order.retain(|own| own != id),
        }
    }

    /// A deleted slide comes back under a provisional id if another has taken its own.
    pub fn id_for_new_slide(&self, id: &str) -> String {
        if self.deck.has(id) {
            self.deck.host.state.slide_ids.borrow_mut().provisional_id(self.order.len() as u32)
        } else {
            id.to_owned()
        }
    }

    /// Puts each slide that is to be added behind the nearest of the slides before it that the
    /// user has neither deleted nor moved.
    pub fn place_new_slides(&self, changes: &[SlideChange], outcomes: &mut [SlideOutcome]) {
        let Some(surroundings) = changes.first().and_then(|own| own.set.surroundings.as_ref())
        else {
            return;
        };
        let mut new: Vec<(&String, &mut PositionedSlide)> = Vec::new();
        for (change, outcome) in changes.iter().zip(outcomes) {
            if let SlideOutcome::Added(slide) = outcome {
                new.push((&change.slide_id, slide));
            }
        }
        if new.is_empty() {
            return;
        }
        new.sort_by_key(|(_, slide)| slide.number);
        let mut then = self.deck.resolve_all(&surroundings.slide_ids);
        then.retain(|id| new.iter().all(|(own, _)| *own != id));
        let moved = moved_ids(&then, &self.order, &[]);
        let mut order = self.order.clone();
        for (id, slide) in new {
            let old_index = match &slide.previous_id {
                Some(previous) => then.iter().position(|own| own == previous).map(|at| at + 1),
                None => Some(0),
            };
            let old_index = old_index.unwrap_or(slide.number.saturating_sub(1).min(then.len()));
            let index = index_after(&order, &then[..old_index], &moved);
            slide.number = index + 1;
            slide.previous_id = order[..index].last().cloned();
            then.insert(old_index, id.clone());
            order.insert(index, id.clone());
        }
    }
}
