//! The link between a long job and the person: Stop goes in, and progress comes out.

use std::cell::Cell;
use std::rc::Rc;

use crate::{Failure, FailureKind, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    /// The job's present activity, such as "Reading cells".
    pub doing: &'static str,
    pub done: u64,
    pub total: u64,
}

#[derive(Clone, Default)]
pub struct JobControl {
    is_halted: Rc<Cell<bool>>,
    listener: Option<Rc<dyn Fn(Progress)>>,
}

impl JobControl {
    pub fn new(listener: impl Fn(Progress) + 'static) -> Self {
        Self { is_halted: Rc::default(), listener: Some(Rc::new(listener)) }
    }

    /// A control for the next job, which has the same listener and is not halted with this one.
    pub fn successor(&self) -> Self {
        Self { is_halted: Rc::default(), listener: self.listener.clone() }
    }

    /// Keeps any further write from starting.
    pub fn halt(&self) {
        self.is_halted.set(true);
    }

    pub fn is_halted(&self) -> bool {
        self.is_halted.get()
    }

    pub fn allow_write(&self) -> Result<()> {
        if self.is_halted() { Err(Failure::new(FailureKind::Stopped, "Stopped.")) } else { Ok(()) }
    }

    /// Reports progress. A job calls this after each of its pieces, which also gives the next piece
    /// its own time limit.
    pub fn report(&self, doing: &'static str, done: u64, total: u64) {
        if let Some(listener) = &self.listener
            && !self.is_halted()
        {
            listener(Progress { doing, done, total });
        }
    }
}
