//! The copies that a failed import has left beside their originals.

use deskhand_base::changes::{BeforeAfter, Change, Fact, Place, Preview};
use deskhand_base::text::count;

use crate::model::slide_ids::IdChange;
use crate::read::Deck;

/// No plan holds this edit. Measuring finds it, so that rollback or Undo can delete the copies.
/// They cannot be brought back.
#[derive(Clone, Debug)]
pub struct LeftoverCopies {
    /// The ids of the copies that are in the deck.
    pub ids: BeforeAfter<Vec<String>>,
}

impl LeftoverCopies {
    fn all_ids(&self) -> impl Iterator<Item = &String> {
        self.ids.before.iter().chain(&self.ids.after)
    }

    pub(super) fn measure(&self, deck: &Deck) -> Self {
        let present = self.all_ids().filter(|id| deck.has(id)).cloned().collect();
        Self { ids: BeforeAfter::new(self.ids.before.clone(), present) }
    }

    pub(super) fn describe(&self) -> Change {
        let BeforeAfter { before, after } = self.ids.as_ref().map(|ids| ids.len().to_string());
        let facts = vec![Fact { what: "Slides".to_owned(), before, after }];
        let reference = self.all_ids().next().cloned().unwrap_or_default();
        Change {
            place: Place { label: "Spare copies of slides".to_owned(), reference },
            preview: Preview::Table { facts, grid: None },
        }
    }

    pub(super) fn report(&self) -> String {
        format!("{} left beside the originals.", count(self.ids.after.len(), "spare slide"))
    }
}

/// What the last import may have put into the deck.
#[derive(Default)]
pub struct ImportAttempt {
    ids_before: Vec<String>,
    insertions: Vec<Insertion>,
    /// Each original with its copy, once the copies have been found and checked.
    copies: Vec<IdChange>,
}

struct Insertion {
    /// `None` is the start of the deck.
    after_id: Option<String>,
    slide_count: usize,
}

impl ImportAttempt {
    pub fn new(ids_before: Vec<String>) -> Self {
        Self { ids_before, ..Self::default() }
    }

    /// This is called before the slides are sent, since a batch that fails may still insert them.
    pub fn record_insertion(&mut self, after_id: Option<String>, slide_count: usize) {
        self.insertions.push(Insertion { after_id, slide_count });
    }

    pub fn record_copies(&mut self, copies: Vec<IdChange>) {
        self.copies = copies;
    }

    /// The ids of the copies that should not be in a deck with these slides.
    pub(super) fn leftovers(self, ids: &[String]) -> Vec<String> {
        if !self.copies.is_empty() {
            let copies = self.copies.into_iter();
            let doubled = copies.filter(|copy| ids.contains(&copy.from) && ids.contains(&copy.to));
            return doubled.map(|copy| copy.to).collect();
        }
        // The copies' ids are not known, so the new slides where they were sent are taken for them.
        let mut found = Vec::new();
        for Insertion { after_id, .. } in &self.insertions {
            let start = match after_id {
                None => 0,
                Some(after) => ids.iter().position(|id| id == after).map_or(ids.len(), |at| at + 1),
            };
            let sent_there = self.insertions.iter().filter(|other| other.after_id == *after_id);
            let new = ids[start..].iter().take_while(|id| !self.ids_before.contains(id));
            found.extend(new.take(sent_there.map(|other| other.slide_count).sum()));
        }
        ids.iter().filter(|id| found.contains(id)).cloned().collect()
    }
}
