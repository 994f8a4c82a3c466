//! All that is known of undoing one script, which is kept in step with its entry in the journal.

use std::rc::Rc;

use deskhand_base::changes::path::{Executor, ReadBack};
use deskhand_base::changes::{EditSet, JobControl, JsonSet, UndoPromise};
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};

use super::Step;
use super::wording::{in_words, is_detail_of_addition};
use crate::RunningCall;

/// Undo reads the document for each set, and each keeps its own surroundings.
const MAX_SETS: usize = 100;
const MAX_NAMED: usize = 8;

pub struct Record {
    call: Rc<dyn RunningCall>,
    set_count: usize,
    /// What undoing the recorded writes would not bring back.
    losses: Vec<String>,
    /// The writes that are not recorded, such as "adding a chart".
    left: Vec<String>,
    /// Why none of the script can be undone.
    obstacle: Option<String>,
}

fn push_once(all: &mut Vec<String>, text: String) {
    if !all.contains(&text) {
        all.push(text);
    }
}

impl Record {
    pub(super) fn new(call: Rc<dyn RunningCall>) -> Self {
        Self { call, set_count: 0, losses: Vec::new(), left: Vec::new(), obstacle: None }
    }

    pub fn is_given_up(&self) -> bool {
        self.obstacle.is_some()
    }

    pub fn set_count(&self) -> usize {
        self.set_count
    }

    /// Journals edits that were read back.
    pub fn add(&mut self, landed: JsonSet) {
        if landed.is_empty() {
            return;
        }
        self.set_count += 1;
        self.call.mark_written();
        self.call.journal(landed);
        if self.set_count > MAX_SETS {
            self.give_up(format!("it made more than {MAX_SETS} separate changes"));
        }
    }

    /// Journals what there is in the document of a plan for the script's writes, and gives the
    /// edits of which there is nothing.
    pub async fn add_planned<X: Executor>(
        &mut self,
        executor: &X,
        planned: &EditSet<X::Edit>,
        promise: UndoPromise,
    ) -> Result<Vec<X::Edit>> {
        let ReadBack { landed, unwritten, surroundings, .. } =
            executor.read_back(planned, &JobControl::default()).await?;
        match promise {
            _ if landed.is_empty() => {}
            UndoPromise::Exact => {}
            UndoPromise::Approximate(losses) => losses.into_iter().for_each(|loss| self.lose(loss)),
            UndoPromise::Impossible => self.give_up("one of its changes has no way back"),
        }
        self.add(EditSet::landed(landed, surroundings).to_json());
        Ok(unwritten)
    }

    /// Names something that undo would not bring back. It completes "Undo is approximate: …".
    pub fn lose(&mut self, loss: impl Into<String>) {
        self.call.mark_written();
        push_once(&mut self.losses, loss.into());
    }

    /// Names a change that Undo leaves in the document, such as "the changes to header 1".
    pub fn leave(&mut self, what: impl Into<String>) {
        self.call.mark_written();
        push_once(&mut self.left, what.into());
    }

    /// Names a write that is not recorded, and does the others no harm.
    pub fn leave_step(&mut self, step: &Step) {
        if !is_detail_of_addition(step, &self.left) {
            self.leave(in_words(step));
        }
    }

    /// Names a write that is not recorded, and removes or moves content. Undoing the others might
    /// then take away the only copy of it.
    pub fn give_up_at(&mut self, step: &Step) {
        self.give_up(format!(
            "{} cannot be taken back, and undoing only the rest could lose data",
            in_words(step)
        ));
    }

    /// Rules out undoing any of the script. `reason` completes "Undo is not offered, because …".
    pub fn give_up(&mut self, reason: impl Into<String>) {
        self.call.mark_written();
        self.obstacle.get_or_insert(reason.into());
    }

    pub(super) fn give_up_on_failure(&mut self, outcome: Result<()>) {
        if let Err(Failure { message, .. }) = outcome {
            let cause = message.trim_end_matches('.');
            self.give_up(format!("its writes could not be recorded ({cause})"));
        }
    }

    /// What there is to say of the writes that Undo does not cover, to the person and the model.
    pub(super) fn caveat(&self) -> Option<String> {
        match &self.obstacle {
            Some(reason) => Some(format!("Undo is not offered, because {reason}.")),
            None if self.left.is_empty() => None,
            None => Some(format!("Undo does not cover {}.", list(&self.left, MAX_NAMED))),
        }
    }

    /// What the entry says while the script runs, which is what a reload would leave of it.
    pub(super) fn promise_nothing_yet(&self) {
        self.call.set_undo(UndoPromise::Impossible, Vec::new());
    }

    /// Makes the promise, once the script has ended.
    pub(super) fn settle(&self) {
        let mut losses = self.losses.clone();
        losses.truncate(MAX_NAMED);
        let mut left = Vec::new();
        if !self.left.is_empty() {
            losses.insert(0, "some of the script's changes stay".to_owned());
            left.push("What Undo does not cover is still in the document.".to_owned());
        }
        let promise = if self.is_given_up() || (self.set_count == 0 && !losses.is_empty()) {
            UndoPromise::Impossible
        } else if losses.is_empty() {
            UndoPromise::Exact
        } else {
            UndoPromise::Approximate(losses)
        };
        if self.caveat().is_none() {
            self.call.mark_read_back();
        }
        self.call.set_undo(promise, left);
    }
}
