//! Writing to the document and keeping the journal true: apply, undo and redo.

use std::rc::Rc;

use deskhand_agent::Verdict;
use deskhand_base::changes::path::{Outcome, Reversal};
use deskhand_base::changes::{Change, Direction, Entry, EntryId, EntryStatus, TurnId, UndoPromise};
use deskhand_base::text::list;
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_tools::AppliedEdit;
use futures::channel::oneshot;
use serde_json::Value;

use super::{Chat, Question};
use crate::ChatEvent;

/// A problem is compared with so many earlier ones, which keeps the cost linear.
const MAX_PROBLEMS_COMPARED: usize = 100;

/// Why an undo or a redo must ask first.
pub(crate) struct Doubt {
    /// The writes that would overwrite a later edit.
    pub overwrites: Vec<Change>,
    /// The places that are gone.
    pub missing: Vec<String>,
}

/// Which write of an entry is being made.
#[derive(Clone, Copy)]
enum Write {
    First,
    Reverse { direction: Direction, planned: usize },
}

impl Chat {
    pub(super) fn entry(&self, id: EntryId) -> Entry {
        self.journal.borrow().entry(id).clone()
    }

    pub(crate) fn can_undo(&self, id: EntryId) -> bool {
        self.journal.borrow().entry(id).allows(Direction::Undo)
    }

    pub(super) fn record_entry(&self, entry: Entry) -> EntryId {
        let id = self.journal.borrow_mut().record(entry);
        self.listener.emit(ChatEvent::JournalChanged);
        id
    }

    pub(super) fn settle(&self, id: EntryId, entry: Entry) {
        self.journal.borrow_mut().settle(id, entry);
        self.listener.emit(ChatEvent::JournalChanged);
    }

    /// What the host's checker finds at the places that a turn changed. A check that fails finds
    /// nothing.
    pub(super) async fn problems(&self, turn: TurnId) -> Vec<String> {
        let newest_first = self.journal.borrow().to_reverse(turn, Direction::Undo);
        let mut problems: Vec<String> = Vec::new();
        // A later entry can be at the place of an earlier one, so each is measured by itself.
        for id in newest_first.into_iter().rev() {
            let checking =
                self.host().editor().problems(self.entry(id).edits, self.activity.job_control());
            let mut found = checking.await.unwrap_or_default();
            let known = &problems[..problems.len().min(MAX_PROBLEMS_COMPARED)];
            found.retain(|problem| !known.contains(problem));
            problems.extend(found);
        }
        problems
    }

    /// Makes the edits of an entry that has just been recorded.
    pub(super) async fn apply_entry(self: &Rc<Self>, id: EntryId) -> Outcome<AppliedEdit> {
        self.write(id, self.entry(id).edits, Write::First).await
    }

    /// Undoes or redoes a turn. Any card stands under the turn `asker`. The result is for the person.
    pub(super) async fn reverse_turn(
        self: &Rc<Self>,
        turn: TurnId,
        direction: Direction,
        asker: TurnId,
    ) -> Result<String> {
        let verb = direction.verb();
        if let Some(reason) = &self.read_only_reason {
            return Err(Failure::invalid(format!("Cannot {verb}. {reason}")));
        }
        let ask = async |Doubt { overwrites, missing }| {
            let question = Question::Reversal { direction, overwrites, missing };
            match self.activity.verdict(asker, question).await {
                Verdict::Approve => Ok(()),
                _ => Err(Failure::new(FailureKind::Stopped, "Left as it is.")),
            }
        };
        let mut done = Vec::new();
        let mut failures = Vec::new();
        let entries = self.journal.borrow().to_reverse(turn, direction);
        for id in entries {
            let what = self.journal.borrow().entry(id).label_and_places();
            match self.reverse_entry(id, direction, ask).await {
                Ok(remark) => {
                    self.agent
                        .borrow_mut()
                        .mention(format!("The user chose to {verb} this: {what}."));
                    done.push(format!("{what}.{remark}"));
                }
                Err(failure) => {
                    failures.push(failure.message);
                    // A place that is gone is no obstacle to the other entries. All else is.
                    if failure.kind != FailureKind::Invalid {
                        break;
                    }
                }
            }
        }
        let heading = if direction == Direction::Undo { "Undone" } else { "Redone" };
        let told = format!("{heading}: {}", done.join(" "));
        if failures.is_empty() {
            Ok(told)
        } else if done.is_empty() {
            Err(Failure::host(failures.join(" ")))
        } else {
            Err(Failure::host(format!("{told} The rest: {}", failures.join(" "))))
        }
    }

    /// Undoes or redoes one entry. Where there is a doubt, `ask` decides whether it goes on. The
    /// result is what there is to add about the outcome, if anything.
    pub(crate) async fn reverse_entry(
        self: &Rc<Self>,
        id: EntryId,
        direction: Direction,
        ask: impl AsyncFnOnce(Doubt) -> Result<()>,
    ) -> Result<String> {
        let entry = self.entry(id);
        let reversal = self.host().editor().reversal(
            entry.edits.clone(),
            direction,
            self.activity.job_control(),
        );
        let Reversal { writes, overwrites, missing } = reversal.await?;
        if writes.is_empty() && !missing.is_empty() {
            let verb = direction.verb();
            let missing = list(missing, 5);
            return Err(Failure::invalid(format!(
                "Cannot {verb}: {missing} cannot be found any more."
            )));
        }
        if !overwrites.is_empty() || !missing.is_empty() {
            ask(Doubt { overwrites, missing }).await?;
        }
        if writes.is_empty() {
            self.settle(id, Entry { status: status_after(direction), ..entry });
            return Ok(" The document already was that way.".to_owned());
        }
        let planned = writes.len();
        match self.write(id, writes, Write::Reverse { direction, planned }).await {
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

    /// The write goes on to its end even when this future is dropped, so that the journal learns
    /// what landed.
    async fn write(
        self: &Rc<Self>,
        id: EntryId,
        edits: Vec<Value>,
        write: Write,
    ) -> Outcome<AppliedEdit> {
        let chat = self.clone();
        let job_control = self.activity.job_control();
        let (sender, ended) = oneshot::channel();
        self.services.ports.platform.spawn(Box::pin(async move {
            let _only_writer = chat.services.write_lock.lock().await;
            // A reload in the middle of the write then finds a record of it.
            chat.journal.borrow_mut().open(id);
            chat.save().await;
            let editor = chat.host().editor();
            let outcome = editor.apply(edits, job_control).await;
            let entry =
                settle_write(chat.entry(id), write, &outcome, &|edits| editor.invert(edits));
            let late = format!(
                "After it was stopped, “{}” ended like this: {}",
                entry.label,
                entry.status.sentence()
            );
            chat.settle(id, entry);
            if sender.send(outcome).is_err() {
                chat.agent.borrow_mut().mention(late);
            }
            chat.touch();
        }));
        ended
            .await
            .unwrap_or_else(|_| Outcome::Untouched(Failure::new(FailureKind::Stopped, "Stopped.")))
    }
}

fn status_after(direction: Direction) -> EntryStatus {
    match direction {
        Direction::Undo => EntryStatus::Undone,
        Direction::Redo => EntryStatus::Applied,
    }
}

type Invert<'a> = &'a dyn Fn(&[Value]) -> Result<Vec<Value>>;

/// What an entry becomes once Office has answered a write for it.
fn settle_write(
    entry: Entry,
    write: Write,
    outcome: &Outcome<AppliedEdit>,
    invert: Invert,
) -> Entry {
    let Write::Reverse { direction, planned } = write else {
        return match outcome {
            Outcome::Applied(made) | Outcome::Unverified(made, _) => {
                holding(entry, made, EntryStatus::Applied)
            }
            Outcome::Partial(made, _) => holding(entry, made, EntryStatus::Partial),
            Outcome::Untouched(failure) => {
                Entry::failed(entry.turn, entry.label, true, failure.message.clone())
            }
        };
    };
    let made = match outcome {
        Outcome::Untouched(_) => return entry,
        Outcome::Applied(made) if made.len() >= planned => made,
        Outcome::Unverified(made, _) => made,
        Outcome::Applied(_) | Outcome::Partial(..) => {
            return Entry { status: EntryStatus::Partial, ..entry };
        }
    };
    let status = status_after(direction);
    if direction == Direction::Redo {
        return holding(entry, made, status);
    }
    if entry.status == EntryStatus::Partial || made.len() < entry.edits.len() {
        // Some of the entry was already back before this undo, and Redo has to bring that too.
        return Entry { status, ..entry };
    }
    // Redo then brings back what this undo took, the user's later edits included.
    let undone: Vec<Value> = made.iter().map(|made| made.edit.clone()).collect();
    Entry { edits: invert(&undone).unwrap_or(entry.edits), status, ..entry }
}

/// The entry with the edits that were read back, in place of those that were planned.
fn holding(entry: Entry, made: &[AppliedEdit], status: EntryStatus) -> Entry {
    Entry {
        edits: made.iter().map(|made| made.edit.clone()).collect(),
        places: made.iter().map(|made| made.place.clone()).collect(),
        details: made.iter().flat_map(|made| made.remarks.clone()).collect(),
        status,
        ..entry
    }
}

#[cfg(test)]
mod tests {
    use deskhand_base::changes::Place;
    use serde_json::json;

    use super::EntryStatus::{Applied, Failed, Partial, Undone, Writing};
    use super::*;

    /// Edits are numbers here, and an edit's inverse is its negative.
    fn made(edits: &[i64]) -> Vec<AppliedEdit> {
        let applied = |edit: &i64| AppliedEdit {
            edit: json!(edit),
            place: Place { label: String::new(), reference: String::new() },
            remarks: Vec::new(),
            report: String::new(),
        };
        edits.iter().map(applied).collect()
    }

    #[test]
    fn an_entry_is_settled_by_what_was_read_back() {
        let invert = |edits: &[Value]| {
            Ok(edits.iter().rev().map(|edit| json!(-edit.as_i64().unwrap())).collect())
        };
        let why = || Failure::host("Why.");
        let undo = |planned| Write::Reverse { direction: Direction::Undo, planned };
        let redo = |planned| Write::Reverse { direction: Direction::Redo, planned };
        // The entry holds the edits 1 and 2 before each write.
        for (before, write, outcome, after, edits) in [
            (Writing, Write::First, Outcome::Applied(made(&[1, 3])), Applied, json!([1, 3])),
            (Writing, Write::First, Outcome::Partial(made(&[1]), why()), Partial, json!([1])),
            (Writing, Write::First, Outcome::Untouched(why()), Failed("Why.".into()), json!([])),
            (Applied, undo(2), Outcome::Applied(made(&[-5, -1])), Undone, json!([1, 5])),
            (Applied, undo(1), Outcome::Applied(made(&[-1])), Undone, json!([1, 2])),
            (Partial, undo(2), Outcome::Applied(made(&[-5, -1])), Undone, json!([1, 2])),
            (Applied, undo(2), Outcome::Applied(made(&[-1])), Partial, json!([1, 2])),
            (Applied, undo(2), Outcome::Partial(made(&[-1]), why()), Partial, json!([1, 2])),
            (Applied, undo(2), Outcome::Untouched(why()), Applied, json!([1, 2])),
            (Undone, redo(2), Outcome::Unverified(made(&[1, 4]), why()), Applied, json!([1, 4])),
        ] {
            let entry = Entry::failed(TurnId(0), "Edit".to_owned(), true, String::new());
            let entry = Entry { status: before, edits: vec![json!(1), json!(2)], ..entry };
            let settled = settle_write(entry, write, &outcome, &invert);
            assert_eq!((settled.status, json!(settled.edits)), (after, edits));
        }
    }
}
