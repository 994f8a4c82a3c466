//! What is kept of the deck with the edits of one write, to find their places again.

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

use super::stored;
use crate::model::pptx::{Part, SlideXml};
use crate::read::Deck;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "stored::Surroundings", into = "stored::Surroundings")]
pub struct Surroundings {
    /// All slides of the deck, in order.
    pub slide_ids: Vec<String>,
    /// The slides that have edits of texts, since those edits keep nothing but their words.
    pub snapshots: Vec<Snapshot>,
}

/// The shapes of a slide, without its notes, charts and pictures. An edited text may be as it was
/// before the edit or after it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(super) slide_id: String,
    pub(super) part: Packed<stored::Part>,
}

impl Snapshot {
    pub fn new(slide_id: &str, slide: &SlideXml) -> Self {
        let part = Part { xml: slide.part.xml.clone(), ..Part::default() };
        Self { slide_id: slide_id.to_owned(), part: Packed::new(&part.into()) }
    }
}

impl Surroundings {
    pub fn new(deck: &Deck, snapshots: Vec<Snapshot>) -> Self {
        Self { slide_ids: deck.ids(), snapshots }
    }

    /// The same snapshots, among the slides that the deck has now.
    pub fn in_deck(&self, deck: &Deck) -> Self {
        Self::new(deck, self.snapshots.clone())
    }

    /// The snapshot of the slide that has this id now, with the ids that its shapes have got.
    pub(super) fn snapshot(&self, deck: &Deck, slide_id: &str) -> Result<Option<Part>> {
        for snapshot in &self.snapshots {
            let resolved = deck.resolve(&snapshot.slide_id);
            if resolved.id == slide_id {
                let mut part = Part::from(snapshot.part.open()?);
                part.renumber_shapes(&|id| resolved.shape_id(id));
                return Ok(Some(part));
            }
        }
        Ok(None)
    }
}
