//! The edits of one write, together with what is needed to find their places again.

use std::rc::Rc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Edit, Place};
use crate::{Failure, Result};

/// When a set's surroundings were read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seen {
    /// The set is a plan, or a write that was never confirmed.
    #[default]
    Before,
    /// The set was read back from the document.
    After,
}

impl Seen {
    fn opposite(self) -> Self {
        if self == Self::Before { Self::After } else { Self::Before }
    }
}

/// Edits whose addresses hold in a document that looks like `surroundings`.
#[derive(Clone)]
pub struct EditSet<E: Edit> {
    pub edits: Vec<E>,
    /// A journal of format 1 has none.
    pub surroundings: Option<E::Surroundings>,
    pub seen: Seen,
}

impl<E: Edit> EditSet<E> {
    pub fn planned(edits: Vec<E>, surroundings: Option<E::Surroundings>) -> Self {
        Self { edits, surroundings, seen: Seen::Before }
    }

    pub fn landed(edits: Vec<E>, surroundings: Option<E::Surroundings>) -> Self {
        Self { edits, surroundings, seen: Seen::After }
    }

    pub fn inverse(&self) -> Self {
        Self {
            edits: self.edits.iter().rev().map(Edit::inverse).collect(),
            surroundings: self.surroundings.clone(),
            seen: self.seen.opposite(),
        }
    }

    pub fn to_json(&self) -> JsonSet {
        JsonSet {
            edits: self.edits.iter().map(|edit| json!(edit)).collect(),
            surroundings: self.surroundings.as_ref().map(|seen| Rc::new(json!(seen))),
            places: self.edits.iter().map(Edit::place).collect(),
            seen: self.seen,
            is_inverted: false,
        }
    }
}

/// An [`EditSet`] without its host's types, as the session and the journal hold it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JsonSet {
    pub edits: Rc<[Value]>,
    pub surroundings: Option<Rc<Value>>,
    pub places: Rc<[Place]>,
    pub seen: Seen,
    /// Whether it stands for the inverse of the other fields, which only its host can work out.
    pub is_inverted: bool,
}

impl JsonSet {
    pub fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    pub fn inverse(&self) -> Self {
        Self { is_inverted: !self.is_inverted, ..self.clone() }
    }

    pub fn open<E: Edit>(&self) -> Result<EditSet<E>> {
        let edits: serde_json::Result<_> = self.edits.iter().map(E::deserialize).collect();
        let surroundings = self.surroundings.as_deref().map(Deserialize::deserialize).transpose();
        let set = EditSet {
            edits: edits.map_err(unreadable)?,
            surroundings: surroundings.map_err(unreadable)?,
            seen: self.seen,
        };
        Ok(if self.is_inverted { set.inverse() } else { set })
    }
}

fn unreadable(error: serde_json::Error) -> Failure {
    Failure::invalid(format!("The record of this change cannot be read: {error}."))
}

/// One of our own writes that came after another, and is still in effect. `S` is its set.
#[derive(Clone)]
pub struct LaterWrite<S> {
    pub set: S,
    /// Whether it will have been taken back by the time the earlier write is. What it explains is
    /// then neither a collision nor missing.
    pub goes_first: bool,
}

pub type Later<E> = LaterWrite<EditSet<E>>;

/// Whose version stands where Deskhand and somebody else changed the same thing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    Theirs,
    Ours,
}
