//! What a tool means to do, as data.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Change, EditSet, Place};

/// A change to one place in a document, from what is there to what should be.
///
/// Its JSON is what the journal stores, so each host serialises it through its `edit::stored`.
pub trait Edit: Clone + Serialize + DeserializeOwned + 'static {
    /// What a host keeps of the document, so that it can find the places of one write again.
    type Surroundings: Clone + Serialize + DeserializeOwned;

    fn inverse(&self) -> Self;
    /// Whether the edit changes nothing, because its before and after are equal.
    fn is_empty(&self) -> bool;
    fn place(&self) -> Place;
    /// The place and its preview, for the person.
    fn describe(&self) -> Change;
    /// The text that tells the model what the place holds once the edit is made.
    fn report(&self) -> String;
    /// The problems that the edit brings, for the polish pass. What was already wrong is left out.
    fn problems(&self) -> Vec<String> {
        Vec::new()
    }
    /// What the person should not overlook, on the card and again on the receipt.
    fn remarks(&self) -> Vec<String> {
        Vec::new()
    }
    /// What it writes that can reach the network or run code. A plan with any always asks.
    fn reaches(&self) -> Vec<String> {
        Vec::new()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum UndoPromise {
    Exact,
    /// Undo would lose the things that are named.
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
#[derive(Clone, Debug, PartialEq)]
pub struct Proposal {
    pub label: String,
    pub changes: Vec<Change>,
    pub undo: UndoPromise,
    pub warnings: Vec<String>,
    /// What is written that can reach the network or run code, with its address.
    pub reaches: Vec<String>,
    /// Whether Word will record the whole change as tracked changes.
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

/// What a tool that writes returns. [`PlanBuilder`](super::PlanBuilder) makes it.
#[non_exhaustive]
pub struct Plan<E: Edit> {
    pub proposal: Proposal,
    pub set: EditSet<E>,
}
