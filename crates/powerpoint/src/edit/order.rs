//! A change to the order of the slides.

use deskhand_base::changes::{BeforeAfter, Change, Fact, Place, Preview};
use deskhand_base::text::list;

use crate::model::reorder::fewest_moves;
use crate::read::Deck;

#[derive(Clone, Debug)]
pub struct OrderEdit {
    /// Both sides have the same slides.
    pub slide_ids: BeforeAfter<Vec<String>>,
}

struct MovedSlide {
    id: String,
    number: BeforeAfter<usize>,
}

impl OrderEdit {
    pub fn new(slide_ids: BeforeAfter<Vec<String>>) -> Self {
        Self { slide_ids }
    }

    /// Both orders with only the slides that the deck still has, under the ids that they have
    /// there.
    pub fn resolve(&self, deck: &Deck) -> BeforeAfter<Vec<String>> {
        self.slide_ids.as_ref().map(|ids| {
            ids.iter().filter_map(|id| Some(deck.successor_of(id)?.id.clone())).collect()
        })
    }

    fn moved_slides(&self) -> Vec<MovedSlide> {
        let moves = fewest_moves(&self.slide_ids.before, &self.slide_ids.after);
        let moved = moves.into_iter().map(|moved| {
            let number_in = |ids: &Vec<String>| {
                ids.iter().position(|id| *id == moved.id).map_or(0, |index| index + 1)
            };
            MovedSlide { number: self.slide_ids.as_ref().map(number_in), id: moved.id }
        });
        moved.collect()
    }

    pub(super) fn describe(&self) -> Change {
        let moved = self.moved_slides();
        let fact = |MovedSlide { number, .. }: &MovedSlide| Fact {
            what: "Slide".to_owned(),
            before: number.before.to_string(),
            after: number.after.to_string(),
        };
        let reference = moved.first().map(|slide| slide.id.clone()).unwrap_or_default();
        Change {
            place: Place { label: "The order of the slides".to_owned(), reference },
            preview: Preview::Table { facts: moved.iter().map(fact).collect(), grid: None },
        }
    }

    pub(super) fn report(&self) -> String {
        let moved = self.moved_slides().into_iter().map(|MovedSlide { id, number }| {
            format!("slide {}, id {id}, is now slide {}", number.before, number.after)
        });
        format!("Moved: {}. The slides between have new numbers too.", list(moved, 200))
    }
}
