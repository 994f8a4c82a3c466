//! The one way to make a [`Plan`]. The policy reads what is gathered here, so no host folds it by
//! itself.

use super::{Change, Edit, EditSet, Plan, Proposal, UndoPromise};
use crate::text::replace::Replaced;
use crate::text::{clip, list};

/// The edits of one call, and all that its card has to say of them.
pub struct PlanBuilder<E: Edit> {
    pub edits: Vec<E>,
    surroundings: Option<E::Surroundings>,
    warnings: Vec<String>,
    losses: Vec<String>,
    reaches: Vec<String>,
    preview: Option<Vec<Change>>,
    is_irreversible: bool,
    is_tracked: bool,
}

impl<E: Edit> Default for PlanBuilder<E> {
    fn default() -> Self {
        Self {
            edits: Vec::new(),
            surroundings: None,
            warnings: Vec::new(),
            losses: Vec::new(),
            reaches: Vec::new(),
            preview: None,
            is_irreversible: false,
            is_tracked: false,
        }
    }
}

fn push_once(all: &mut Vec<String>, text: String) {
    if !all.contains(&text) {
        all.push(text);
    }
}

impl<E: Edit> PlanBuilder<E> {
    /// Keeps what the document looked like when the edits were planned.
    pub fn set_surroundings(&mut self, surroundings: E::Surroundings) {
        self.surroundings = Some(surroundings);
    }

    /// Adds a sentence to the card, unless it is there already.
    pub fn warn(&mut self, warning: impl Into<String>) {
        push_once(&mut self.warnings, warning.into());
    }

    /// Adds a sentence even if the card has it, for a warning that counts once for each place.
    pub fn warn_always(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }
    /// Names something that undo would not bring back, which makes the promise approximate.
    pub fn lose(&mut self, loss: impl Into<String>) {
        push_once(&mut self.losses, loss.into());
    }

    /// Names a loss even if it is named already, for one that counts once for each place.
    pub fn lose_always(&mut self, loss: impl Into<String>) {
        self.losses.push(loss.into());
    }
    /// Names something written that can reach the network or run code. The call then always asks.
    pub fn reach(&mut self, what: impl Into<String>) {
        self.reaches.push(what.into());
    }

    /// Says that the change cannot be undone at all.
    pub fn set_irreversible(&mut self) {
        self.is_irreversible = true;
    }

    /// Says whether Word will record all of it as tracked changes, in which case it needs no card.
    pub fn set_tracked(&mut self, is_tracked: bool) {
        self.is_tracked = is_tracked;
    }

    /// Shows these on the card, in place of one change for each edit.
    pub fn set_preview(&mut self, changes: Vec<Change>) {
        self.preview = Some(changes);
    }

    /// Warns of links that text replacements extend, and names the formatting that undo would lose.
    pub fn add_replacement_effects<'a>(
        &mut self,
        replaced: impl Iterator<Item = &'a Replaced> + Clone,
    ) {
        if replaced.clone().any(|replaced| replaced.extends_link) {
            self.warn("Words are added at the end of a link, and may become part of it.");
        }
        let quote = |text: &String| match text.as_str() {
            "\n" => "a paragraph".to_owned(),
            text => format!("“{}”", clip(text, 40)),
        };
        let named = list(replaced.flat_map(|replaced| &replaced.lost).map(quote), 3);
        if !named.is_empty() {
            self.lose(format!(
                "{named} would come back with the formatting of the text nearby, and without any \
                 link"
            ));
        }
    }

    /// The edits' own remarks come first among the warnings.
    pub fn build(self, label: String) -> Plan<E> {
        let undo = if self.is_irreversible {
            UndoPromise::Impossible
        } else if self.losses.is_empty() {
            UndoPromise::Exact
        } else {
            UndoPromise::Approximate(self.losses)
        };
        let changes =
            self.preview.unwrap_or_else(|| self.edits.iter().map(Edit::describe).collect());
        let proposal = Proposal {
            changes,
            warnings: self.edits.iter().flat_map(Edit::remarks).chain(self.warnings).collect(),
            reaches: self.edits.iter().flat_map(Edit::reaches).chain(self.reaches).collect(),
            is_tracked: self.is_tracked,
            ..Proposal::new(label, undo)
        };
        Plan { proposal, set: EditSet::planned(self.edits, self.surroundings) }
    }
}

#[cfg(test)]
mod tests;
