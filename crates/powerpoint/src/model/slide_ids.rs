//! Following a slide through changes of its id.
//!
//! PowerPoint gives an imported slide a new id, and may give its shapes new ones too. Edits and
//! replies keep the ids that they were made with, so each import is logged here.

use std::collections::HashSet;

use super::pptx::{Part, shapes_of};

/// A shape that an import did not bring along gets its id raised by this much, if another shape has
/// taken that id.
const DISPLACED_ID_OFFSET: u64 = 100_000;

const PROVISIONAL_PREFIX: &str = "new ";

/// Whether an id names a slide that was yet to be made.
pub fn is_provisional(id: &str) -> bool {
    id.starts_with(PROVISIONAL_PREFIX)
}

/// One import of one slide, or the finding of one under another id.
#[derive(Clone, Debug, PartialEq)]
pub struct IdChange {
    pub from: String,
    pub to: String,
    /// Every shape of the slide, or none if they all kept their ids.
    pub shapes: Vec<ShapeIdChange>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShapeIdChange {
    pub from: String,
    pub to: String,
}

impl ShapeIdChange {
    /// The changes from a slide to a copy that has the same shapes in the same order.
    pub fn all_between(original: &Part, copy: &Part) -> Vec<Self> {
        let [old, new] = [original, copy].map(|slide| shapes_of(&slide.xml, &[]));
        let pairs = || old.iter().zip(&new);
        if pairs().all(|(old, new)| old.id == new.id) {
            return Vec::new();
        }
        pairs().map(|(old, new)| Self { from: old.id.to_owned(), to: new.id.to_owned() }).collect()
    }
}

/// All known changes of ids, oldest first.
#[derive(Default)]
pub struct SlideIdLog {
    changes: Vec<IdChange>,
    provisional_ids_issued: u32,
}

impl SlideIdLog {
    pub fn changes(&self) -> &[IdChange] {
        &self.changes
    }

    /// Adds those of the changes that are not known yet.
    pub fn record(&mut self, changes: Vec<IdChange>) {
        let key = |change: &IdChange| (change.from.clone(), change.to.clone());
        let mut known: HashSet<_> = self.changes.iter().map(key).collect();
        self.changes.extend(changes.into_iter().filter(|change| known.insert(key(change))));
    }

    /// An id by which an edit names a slide that is yet to be made.
    ///
    /// The id differs from all that this log has issued or recorded. A saved chat can also hold ids
    /// that the log has never seen, since its import may have been cut off. `salt` keeps those
    /// apart, and should depend on the new slide and on the state of the deck.
    pub fn provisional_id(&mut self, salt: u32) -> String {
        loop {
            self.provisional_ids_issued += 1;
            let id = format!("{PROVISIONAL_PREFIX}{salt:08x}.{}", self.provisional_ids_issued);
            if self.changes.iter().all(|change| change.from != id) {
                return id;
            }
        }
    }

    /// Whether a slide is one that an edit added, or a later copy of one.
    pub fn is_added_by_us(&self, id: &str) -> bool {
        let older = |id: &&str| Some(self.changes.iter().rfind(|own| own.to == *id)?.from.as_str());
        std::iter::successors(Some(id), older).take(self.changes.len() + 1).any(is_provisional)
    }

    /// Follows an id to the first slide that exists, or else to the last that is known.
    pub fn resolve(&self, id: &str, exists: &dyn Fn(&str) -> bool) -> ResolvedSlideId {
        let mut resolved = ResolvedSlideId { id: id.to_owned(), renumberings: Vec::new() };
        // The bound ends a cycle, which arises if PowerPoint uses an id again.
        for _ in &self.changes {
            if exists(&resolved.id) {
                break;
            }
            let Some(change) = self.changes.iter().rfind(|change| change.from == resolved.id)
            else {
                break;
            };
            resolved.id.clone_from(&change.to);
            if !change.shapes.is_empty() {
                resolved.renumberings.push(change.shapes.clone());
            }
        }
        resolved
    }
}

/// The id that a slide has after all its imports, and the way to those of its shapes.
pub struct ResolvedSlideId {
    pub id: String,
    renumberings: Vec<Vec<ShapeIdChange>>,
}

impl ResolvedSlideId {
    pub fn keeps_shape_ids(&self) -> bool {
        self.renumberings.is_empty()
    }

    pub fn shape_id(&self, original: &str) -> String {
        let mut id = original.to_owned();
        for changes in &self.renumberings {
            if let Some(change) = changes.iter().find(|change| change.from == id) {
                id.clone_from(&change.to);
            } else if changes.iter().any(|change| change.to == id)
                && let Ok(number) = id.parse::<u64>()
            {
                id = (number + DISPLACED_ID_OFFSET).to_string();
            }
        }
        id
    }

    pub fn shape_ids(&self, originals: &[String]) -> Vec<String> {
        originals.iter().map(|id| self.shape_id(id)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(from: &str, to: &str, shapes: &[(&str, &str)]) -> IdChange {
        let shape = |&(from, to): &(&str, &str)| ShapeIdChange { from: from.into(), to: to.into() };
        IdChange { from: from.into(), to: to.into(), shapes: shapes.iter().map(shape).collect() }
    }

    #[test]
    fn a_slide_and_its_shapes_are_followed_to_the_one_that_exists() {
        let mut log = SlideIdLog::default();
        log.record(vec![
            change("a", "x", &[]),
            change("a", "b", &[("6", "5")]),
            change("b", "c", &[("100005", "5"), ("5", "6")]),
            change("c", "a", &[]),
        ]);
        let ids_if_only = |existing: &str| {
            let resolved = log.resolve("a", &|id| id == existing);
            [resolved.id.clone(), resolved.shape_id("6"), resolved.shape_id("5")]
        };
        assert_eq!(ids_if_only("b"), ["b", "5", "100005"]);
        assert_eq!(ids_if_only("c"), ["c", "6", "5"]);
        assert!(log.resolve("a", &|id| id == "a").keeps_shape_ids());
        assert!(!log.resolve("a", &|_| false).keeps_shape_ids());
    }

    #[test]
    fn a_provisional_id_is_never_one_of_a_saved_chat() {
        let mut earlier = SlideIdLog::default();
        let saved = earlier.provisional_id(7);
        assert_ne!(earlier.provisional_id(7), saved);
        assert_ne!(SlideIdLog::default().provisional_id(8), saved);

        let mut reopened = SlideIdLog::default();
        reopened.record(vec![change(&saved, "256#1", &[])]);
        assert_ne!(reopened.provisional_id(7), saved);
    }
}
