//! Which slides an import sends, in which files, and where they end up.

use deskhand_base::Result;

use crate::bindings as api;
use crate::edit::linked_slides::{links_after_import, tied_slides};
use crate::edit::{PositionedSlide, SlideToImport};
use crate::model::pptx::{PresentationFile, SlideLink};
use crate::read::Deck;

pub(super) struct ImportPlan {
    pub slides: Vec<SlideToImport>,
    /// The last in the deck is sent first.
    pub insertions: Vec<Insertion>,
    /// The order of the deck with the imported slides in it, each copy after its original.
    pub order: Vec<Slot>,
}

/// Slides that arrive together, in one file.
pub(super) struct Insertion {
    /// `None` is the start of the deck.
    pub after_id: Option<String>,
    /// These are indexes into [`ImportPlan::slides`].
    pub slides: Vec<usize>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Slot {
    Existing {
        id: String,
    },
    /// The index is into [`ImportPlan::slides`].
    Imported {
        index: usize,
    },
}

impl Slot {
    pub fn all_of(deck: &Deck) -> Vec<Self> {
        deck.ids().into_iter().map(|id| Self::Existing { id }).collect()
    }
}

impl ImportPlan {
    pub fn new(
        deck: &Deck,
        file: &PresentationFile,
        mut slides: Vec<SlideToImport>,
    ) -> Result<Self> {
        // Linked slides arrive in one file, and must then be moved to their places. A PowerPoint
        // that cannot move slides loses the links instead.
        let mut links = Vec::new();
        if deck.host.supports(api::Slide::NEEDS_MOVE_TO) {
            links = links_after_import(file, &slides)?;
            for tied in tied_slides(deck, &links, &slides) {
                let slide = PositionedSlide::in_deck(deck, tied.number, file.slide(&tied.id)?);
                slides.push(SlideToImport { id: tied.id.clone(), slide });
            }
        }
        slides.sort_by_key(|import| import.slide.number);
        let order = final_order(deck, &slides);
        let insertions = insertions(&order, &slides, &links);
        Ok(Self { slides, insertions, order })
    }
}

/// A slide goes after its original, or else after the slide before it, or else to its number.
fn final_order(deck: &Deck, slides: &[SlideToImport]) -> Vec<Slot> {
    let mut order = Slot::all_of(deck);
    for (index, SlideToImport { id, slide }) in slides.iter().enumerate() {
        let position_after = |wanted: &String| {
            let is_wanted = |slot: &Slot| match slot {
                Slot::Existing { id } => id == wanted,
                Slot::Imported { index } => slides[*index].id == *wanted,
            };
            order.iter().rposition(is_wanted).map(|position| position + 1)
        };
        let after_previous = slide.previous_id.as_ref().map_or(Some(0), position_after);
        let by_number = (slide.number - 1).min(order.len());
        let position = position_after(id).or(after_previous).unwrap_or(by_number);
        order.insert(position, Slot::Imported { index });
    }
    order
}

/// Neighbors share an insertion, and so do all slides that have links.
fn insertions(order: &[Slot], slides: &[SlideToImport], links: &[SlideLink]) -> Vec<Insertion> {
    let mut insertions: Vec<Insertion> = Vec::new();
    let mut after_id = None;
    let mut with_links: Option<usize> = None;
    for slot in order {
        let index = match slot {
            Slot::Existing { id } => {
                after_id = Some(id.clone());
                continue;
            }
            Slot::Imported { index } => *index,
        };
        let id = &slides[index].id;
        let has_links = links.iter().any(|link| link.from == *id || link.to == *id);
        if has_links && let Some(shared) = with_links {
            insertions[shared].slides.push(index);
            continue;
        }
        match insertions.last_mut() {
            Some(last) if last.after_id == after_id => last.slides.push(index),
            _ => insertions.push(Insertion { after_id: after_id.clone(), slides: vec![index] }),
        }
        if has_links {
            with_links = Some(insertions.len() - 1);
        }
    }
    insertions.reverse();
    insertions
}
