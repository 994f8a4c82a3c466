//! What a tool means to do, as data.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Change;
use crate::text::replace::Replaced;
use crate::text::{clip, list};

/// A change to one place in a document, from what is there to what should be.
pub trait Edit: Clone + Serialize + DeserializeOwned + 'static {
    fn inverse(&self) -> Self;
    /// It ends where it starts.
    fn is_empty(&self) -> bool;
    /// It does some or all of what `whole` does, and nothing else.
    fn is_part_of(&self, whole: &Self) -> bool;
    /// For the person.
    fn describe(&self) -> Change;
    /// For the model: what the place holds once the edit is made.
    fn report(&self) -> String;
    /// For the polish pass: what is wrong after the edit that was not wrong before it.
    fn problems(&self) -> Vec<String>;
    /// What the person should not overlook, on the card and again on the receipt.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum UndoPromise {
    Exact,
    /// Names what undo would lose.
    Approximate(Vec<String>),
    Impossible,
}

impl UndoPromise {
    pub fn sentence(&self) -> String {
        match self {
            Self::Exact => "Undo restores this exactly.".to_owned(),
            Self::Approximate(losses) => format!("Undo is approximate: {}.", losses.join("; ")),
            Self::Impossible => "This cannot be undone.".to_owned(),
        }
    }
}

/// All that the card shows and the policy reads. Only the script is written by the model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proposal {
    pub label: String,
    pub changes: Vec<Change>,
    pub undo: UndoPromise,
    pub warnings: Vec<String>,
    /// What is written that can reach the network or run code, with its address.
    pub reaches: Vec<String>,
    /// Word will record all of it as tracked changes.
    pub is_tracked: bool,
    /// Code to run, which the card shows in full.
    pub script: Option<String>,
}

impl Proposal {
    pub fn new(label: String, undo: UndoPromise) -> Self {
        Self {
            label,
            changes: Vec::new(),
            undo,
            warnings: Vec::new(),
            reaches: Vec::new(),
            is_tracked: false,
            script: None,
        }
    }
}

pub struct Plan<E> {
    pub proposal: Proposal,
    pub edits: Vec<E>,
}

impl<E: Edit> Plan<E> {
    pub fn new(label: String, edits: Vec<E>) -> Self {
        let changes = edits.iter().map(Edit::describe).collect();
        let warnings = edits.iter().flat_map(Edit::remarks).collect();
        Self { proposal: Proposal { changes, warnings, ..Proposal::new(label, UndoPromise::Exact) }, edits }
    }

    /// Weakens the promise, naming what undo would lose.
    pub fn loses(&mut self, loss: impl Into<String>) {
        match &mut self.proposal.undo {
            UndoPromise::Exact => self.proposal.undo = UndoPromise::Approximate(vec![loss.into()]),
            UndoPromise::Approximate(losses) => losses.push(loss.into()),
            UndoPromise::Impossible => {}
        }
    }

    /// Names what the user should know of replacements whose formatting is known.
    pub fn weigh<'a>(&mut self, replaced: impl Iterator<Item = &'a Replaced> + Clone) {
        if replaced.clone().any(|replaced| replaced.extends_link) {
            self.proposal.warnings.push("Words are added at the end of a link, and may become part of it.".to_owned());
        }
        let texts = replaced.flat_map(|replaced| &replaced.lost);
        let quoted =
            texts.map(|text| if text == "\n" { "a paragraph".to_owned() } else { format!("“{}”", clip(text, 40)) });
        let named = list(quoted, 3);
        if !named.is_empty() {
            self.loses(format!("{named} would come back with the formatting of the text nearby, and without any link"));
        }
    }
}
