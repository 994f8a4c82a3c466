//! Writing to the document and keeping the journal true: apply, undo and redo.

use std::rc::Rc;
use std::sync::LazyLock;

use deskhand_agent::Verdict;
use deskhand_base::changes::path::{Outcome, Reversal};
use deskhand_base::changes::{Direction, Entry, EntryId, EntryStatus, TurnId, UndoPromise};
use deskhand_base::text::list;
use deskhand_base::{Failure, FailureKind, Result};
use futures::channel::oneshot;
use futures::lock::Mutex;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::Value;

use super::{Chat, Question};
use deskhand_tools::{AppliedEdit, report};

/// A batch cannot be called back, so after Stop the next write waits until Office has answered the last.
pub(super) static WRITING: LazyLock<Mutex<()>> = LazyLock::new(Mutex::default);

impl Chat {
    /// Runs a script or an export, which Stop ends by dropping it.
    pub(super) async fn run_job(
        &self,
        job: impl Future<Output = Result<String>>,
    ) -> Result<String> {
        let _only_writer = WRITING.lock().await;
        self.save().await;
        job.await
    }

    /// What the host's checker finds at the places that a turn changed. A check that fails finds nothing.
    pub(super) async fn problems(&self, turn: TurnId) -> Vec<String> {
        let mut problems = Vec::new();
        // A later entry can be at the place of an earlier one, so each is measured by itself.
        for id in self
            .journal
            .with_untracked(|journal| journal.to_reverse(turn, Direction::Undo))
            .into_iter()
            .rev()
        {
            let found = self
                .host
                .editor
                .problems(self.entry(id).edits, self.job_control())
                .await
                .unwrap_or_default();
            let new: Vec<String> = found
                .into_iter()
                .filter(|problem| !problems.iter().take(100).any(|known| known == problem))
                .collect();
            problems.extend(new);
        }
        problems
    }

    /// Makes the edits of an entry that has just been recorded.
    pub(super) async fn apply(self: &Rc<Self>, id: EntryId) -> Result<String> {
        let edits = self.entry(id).edits;
        let planned = edits.len();
        let outcome = self.write(id, edits, |entry, outcome| match outcome {
            Outcome::Applied(made) | Outcome::Unverified(made, _) => {
                holding(entry, made, EntryStatus::Applied)
            }
            Outcome::Partial(made, _) => holding(entry, made, EntryStatus::Partial),
            Outcome::Untouched(failure) => {
                Entry::failed(entry.turn, entry.label, true, failure.message.clone())
            }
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
        if let Some(foreign) = &self.foreign {
            return Err(Failure::invalid(format!("Cannot {}. {foreign}", direction.verb())));
        }
        let (mut done, mut failures) = (Vec::new(), Vec::new());
        for id in self.journal.with_untracked(|journal| journal.to_reverse(turn, direction)) {
            let (label, places) = self.journal.with_untracked(|journal| {
                (journal.entry(id).label.clone(), journal.entry(id).whereabouts())
            });
            match self.reverse_entry(id, direction, asker).await {
                Ok(loss) => {
                    self.agent.borrow_mut().mention(format!(
                        "The user chose to {} this: {label} ({places}).",
                        direction.verb()
                    ));
                    done.push(format!("{label} ({places}).{loss}"));
                }
                // A place that is gone is no obstacle to the other entries.
                Err(failure) if failure.kind == FailureKind::Invalid => {
                    failures.push(failure.message)
                }
                Err(failure) => {
                    failures.push(failure.message);
                    break;
                }
            }
        }
        let verb = if direction == Direction::Undo { "Undone" } else { "Redone" };
        match (format!("{verb}: {}", done.join(" ")), failures.join(" ")) {
            (told, _) if failures.is_empty() => Ok(told),
            (_, failures) if done.is_empty() => Err(Failure::host(failures)),
            (told, failures) => Err(Failure::host(format!("{told} The rest: {failures}"))),
        }
    }

    /// Returns what there is to add about the outcome, if anything.
    async fn reverse_entry(
        self: &Rc<Self>,
        id: EntryId,
        direction: Direction,
        asker: TurnId,
    ) -> Result<String> {
        let entry = self.entry(id);
        let Reversal { writes, overwrites, missing } =
            self.host.editor.reversal(entry.edits.clone(), direction, self.job_control()).await?;
        if writes.is_empty() && !missing.is_empty() {
            return Err(Failure::invalid(format!(
                "Cannot {}: {} cannot be found any more.",
                direction.verb(),
                list(missing, 5)
            )));
        }
        let is_in_doubt = !overwrites.is_empty() || !missing.is_empty();
        if is_in_doubt
            && self.verdict(asker, Question::Reversal { direction, overwrites, missing }).await
                != Verdict::Approve
        {
            return Err(Failure::new(FailureKind::Stopped, "Left as it is."));
        }
        let status =
            if direction == Direction::Undo { EntryStatus::Undone } else { EntryStatus::Applied };
        if writes.is_empty() {
            self.journal.write().settle(id, Entry { status, ..entry });
            return Ok(" The document already was that way.".to_owned());
        }
        let (planned, host) = (writes.len(), self.host.clone());
        let outcome = self.write(id, writes, move |entry, outcome| match (outcome, direction) {
            (Outcome::Untouched(_), _) => entry,
            (Outcome::Partial(..), _) => Entry { status: EntryStatus::Partial, ..entry },
            (Outcome::Applied(made), _) if made.len() < planned => {
                Entry { status: EntryStatus::Partial, ..entry }
            }
            (Outcome::Applied(made) | Outcome::Unverified(made, _), Direction::Redo) => {
                holding(entry, made, status)
            }
            // Some of it was already back, and Redo has to bring that too.
            (Outcome::Applied(made) | Outcome::Unverified(made, _), Direction::Undo)
                if entry.status == EntryStatus::Partial || made.len() < entry.edits.len() =>
            {
                Entry { status, ..entry }
            }
            // Redo then brings back what was there, later edits included.
            (Outcome::Applied(made) | Outcome::Unverified(made, _), Direction::Undo) => {
                let edits =
                    host.editor.invert(&Vec::from_iter(made.iter().map(|made| made.edit.clone())));
                Entry { edits: edits.unwrap_or(entry.edits), status, ..entry }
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
        settle: impl FnOnce(Entry, &Outcome<AppliedEdit>) -> Entry + 'static,
    ) -> Outcome<AppliedEdit> {
        let (chat, job_control, (sender, ended)) =
            (self.clone(), self.job_control(), oneshot::channel());
        spawn_local(async move {
            let _only_writer = WRITING.lock().await;
            // So that a reload in the middle of the write leaves a record of it.
            chat.journal.write().open(id);
            chat.save().await;
            let outcome = chat.host.editor.apply(edits, job_control).await;
            let entry = settle(chat.entry(id), &outcome);
            let late = format!(
                "After it was stopped, “{}” ended like this: {}",
                entry.label,
                entry.status.sentence()
            );
            chat.journal.write().settle(id, entry);
            if sender.send(outcome).is_err() {
                chat.agent.borrow_mut().mention(late);
            }
            chat.touch();
        });
        ended
            .await
            .unwrap_or_else(|_| Outcome::Untouched(Failure::new(FailureKind::Stopped, "Stopped.")))
    }
}

fn holding(entry: Entry, made: &[AppliedEdit], status: EntryStatus) -> Entry {
    let (edits, places) = made.iter().map(|made| (made.edit.clone(), made.place.clone())).unzip();
    let details = made.iter().flat_map(|made| made.remarks.clone()).collect();
    Entry { edits, places, details, status, ..entry }
}
