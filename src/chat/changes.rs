//! Writing to the document and keeping the journal true: apply, undo and redo.

use std::rc::Rc;
use std::sync::LazyLock;

use deskhand_core::agent::Verdict;
use deskhand_core::changes::path::{Outcome, Reversal};
use deskhand_core::changes::{Direction, Entry, EntryId, Proposal, Standing, TurnId, UndoPromise};
use deskhand_core::text::list;
use deskhand_core::{Failure, FailureKind, Result};
use futures::channel::oneshot;
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use super::{Chat, Question};
use crate::tools::{Made, report};

/// A batch cannot be called back, so after Stop the next write waits until Office has answered the last.
static WRITING: LazyLock<Mutex<()>> = LazyLock::new(Mutex::default);

impl Chat {
    pub(super) async fn apply(self: &Rc<Self>, turn: TurnId, proposal: Proposal, edits: Vec<Value>) -> Result<String> {
        let Proposal { label, changes, undo, .. } = proposal;
        let places = changes.into_iter().map(|change| change.place).collect();
        let entry =
            Entry { turn, label, is_write: true, places, undo, standing: Standing::Writing, edits: edits.clone() };
        let (id, planned) = (self.journal.write().record(entry), edits.len());
        let outcome = self.write(id, edits, |entry, outcome| match outcome {
            Outcome::Applied(made) | Outcome::Unverified(made, _) => holding(entry, made, Standing::Applied),
            Outcome::Partial(made, _) => holding(entry, made, Standing::Partial),
            Outcome::Untouched(failure) => Entry::failed(entry.turn, entry.label, true, failure.message.clone()),
        });
        report(&outcome.await, planned)
    }

    /// Any question stands under the turn `asker`. The result is for the person.
    pub(super) async fn reverse_turn(
        self: &Rc<Self>,
        turn: TurnId,
        direction: Direction,
        asker: TurnId,
    ) -> Result<String> {
        let mut done = Vec::new();
        for id in self.journal.with_untracked(|journal| journal.to_reverse(turn, direction)) {
            let entry = self.entry(id);
            let loss = self.reverse_entry(id, direction, asker).await?;
            let places = list(entry.places.iter().map(|place| &place.label), 10);
            let told = format!("The user chose to {} this: {} ({places}).", direction.verb(), entry.label);
            self.agent.borrow_mut().mention(told);
            done.push(format!("{} ({places}).{loss}", entry.label));
        }
        Ok(format!("{}: {}", if direction == Direction::Undo { "Undone" } else { "Redone" }, done.join(" ")))
    }

    /// Returns what there is to add about the outcome, if anything.
    async fn reverse_entry(self: &Rc<Self>, id: EntryId, direction: Direction, asker: TurnId) -> Result<String> {
        let entry = self.entry(id);
        let Reversal { writes, overwrites, missing } =
            self.host.editor.reversal(entry.edits.clone(), direction).await?;
        if writes.is_empty() && !missing.is_empty() {
            return Err(Failure::invalid(format!(
                "Cannot {}: {} cannot be found any more.",
                direction.verb(),
                list(missing, 5)
            )));
        }
        let is_in_doubt = !overwrites.is_empty() || !missing.is_empty();
        if is_in_doubt
            && self.ask(asker, Question::Reversal { direction, overwrites, missing }).await != Verdict::Approve
        {
            return Err(Failure::new(FailureKind::Stopped, "Left as it is."));
        }
        let standing = if direction == Direction::Undo { Standing::Undone } else { Standing::Applied };
        if writes.is_empty() {
            self.journal.write().settle(id, Entry { standing, ..entry });
            return Ok(" The document already was that way.".to_owned());
        }
        let planned = writes.len();
        let outcome = self.write(id, writes, move |entry, outcome| match (outcome, direction) {
            (Outcome::Untouched(_), _) => entry,
            (Outcome::Partial(..), _) => Entry { standing: Standing::Partial, ..entry },
            (Outcome::Applied(made), _) if made.len() < planned => Entry { standing: Standing::Partial, ..entry },
            (Outcome::Applied(made) | Outcome::Unverified(made, _), Direction::Redo) => holding(entry, made, standing),
            // Redo then brings back what was there, later edits included.
            (Outcome::Applied(made) | Outcome::Unverified(made, _), Direction::Undo) => {
                Entry { edits: made.iter().rev().map(|made| made.inverse.clone()).collect(), standing, ..entry }
            }
        });
        match outcome.await {
            Outcome::Untouched(failure) | Outcome::Partial(_, failure) => Err(failure),
            Outcome::Applied(made) if made.len() < planned => {
                Err(Failure::host("Office left some of the places as they were."))
            }
            _ if direction == Direction::Undo && entry.undo != UndoPromise::Exact => {
                Ok(format!(" {}", entry.undo.sentence()))
            }
            _ => Ok(String::new()),
        }
    }

    fn entry(&self, id: EntryId) -> Entry {
        self.journal.with_untracked(|journal| journal.entry(id).clone())
    }

    /// The write goes on to its end even when this future is dropped, so that the journal learns what landed.
    async fn write(
        self: &Rc<Self>,
        id: EntryId,
        edits: Vec<Value>,
        settle: impl FnOnce(Entry, &Outcome<Made>) -> Entry + 'static,
    ) -> Outcome<Made> {
        let (chat, halt, (sender, ended)) = (self.clone(), self.halt.borrow().clone(), oneshot::channel());
        spawn_local(async move {
            let _only_writer = WRITING.lock().await;
            let outcome = chat.host.editor.apply(edits, halt).await;
            let entry = settle(chat.entry(id), &outcome);
            let late = format!("After Stop, “{}” ended like this: {}", entry.label, entry.standing.sentence());
            chat.journal.write().settle(id, entry);
            if sender.send(outcome).is_err() {
                chat.agent.borrow_mut().mention(late);
            }
        });
        ended.await.unwrap_or_else(|_| Outcome::Untouched(Failure::new(FailureKind::Stopped, "Stopped.")))
    }
}

fn holding(entry: Entry, made: &[Made], standing: Standing) -> Entry {
    let (edits, places) = made.iter().map(|made| (made.edit.clone(), made.place.clone())).unzip();
    Entry { edits, places, standing, ..entry }
}
