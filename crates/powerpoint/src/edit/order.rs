//! A change to the order of the slides.

use deskhand_base::changes::{BeforeAfter, Change, Fact, Keep, Place, Preview};
use deskhand_base::text::list;

use crate::model::Sides;
use crate::model::reorder::{merge_order_knowing, moved_ids};
use crate::read::Deck;

#[derive(Clone, Debug)]
pub struct OrderEdit {
    /// Both sides have the same slides.
    pub slide_ids: BeforeAfter<Vec<String>>,
    /// The slides that the call named, if that is known. Of two neighbours that change places, the
    /// orders do not tell which was moved.
    pub named_ids: Vec<String>,
}

struct MovedSlide {
    id: String,
    number: BeforeAfter<usize>,
}

impl OrderEdit {
    /// The move of the same slides, between other orders.
    pub fn between(&self, slide_ids: BeforeAfter<Vec<String>>) -> Self {
        Self { slide_ids, named_ids: self.named_ids.clone() }
    }

    pub fn inverse(&self) -> Self {
        self.between(self.slide_ids.clone().reversed())
    }

    /// The edit with only the slides that the deck still has, under the ids that they have there.
    pub fn resolve(&self, deck: &Deck) -> Self {
        let present = |ids: &Vec<String>| {
            ids.iter().filter_map(|id| Some(deck.successor_of(id)?.id.clone())).collect()
        };
        Self {
            slide_ids: self.slide_ids.as_ref().map(present),
            named_ids: present(&self.named_ids),
        }
    }

    /// An order that may have changed since, with this edit's moves made in it.
    pub fn made_in(&self, order: &[String], keep: Keep) -> Vec<String> {
        let BeforeAfter { before, after } = &self.slide_ids;
        let sides = Sides { base: &before[..], ours: after, theirs: order };
        merge_order_knowing(sides, &self.unnamed_ids(), keep)
    }

    /// There are none if the named ones are not known.
    fn unnamed_ids(&self) -> Vec<String> {
        let mut ids = self.slide_ids.before.clone();
        ids.retain(|id| !self.named_ids.is_empty() && !self.named_ids.contains(id));
        ids
    }

    fn moved_slides(&self) -> Vec<MovedSlide> {
        let ids = moved_ids(&self.slide_ids.before, &self.slide_ids.after, &self.unnamed_ids());
        let moved = ids.into_iter().map(|id| {
            let number_in = |ids: &Vec<String>| {
                ids.iter().position(|other| *other == id).map_or(0, |index| index + 1)
            };
            MovedSlide { number: self.slide_ids.as_ref().map(number_in), id }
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
