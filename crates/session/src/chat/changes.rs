//! Writing to the document, and keeping the journal true of it.

use std::rc::Rc;

use deskhand_base::changes::path::Outcome;
use deskhand_base::changes::{Direction, Entry, EntryId, JsonSet, Time, TurnId, Write};
use deskhand_base::{Failure, FailureKind};
use deskhand_tools::{Made, WriteOutcome};
use futures::channel::oneshot;

use super::Chat;
use crate::ChatEvent;

/// A problem is compared with so many earlier ones, which keeps the cost linear.
const MAX_PROBLEMS_COMPARED: usize = 100;

/// What an entry gains once some of its write is known to be in the document.
pub(super) type Amend = Box<dyn FnOnce(&mut Entry)>;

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

    pub(super) fn update_entry(&self, id: EntryId, change: impl FnOnce(&mut Entry)) {
        self.journal.borrow_mut().update(id, change);
        self.listener.emit(ChatEvent::JournalChanged);
    }

    pub(super) fn next_time(&self) -> Time {
        self.journal.borrow_mut().next_time()
    }

    pub(super) fn made(&self, write: &Write, going_first: &[Time]) -> Made {
        Made { set: write.set.clone(), later: self.journal.borrow().later_than(write, going_first) }
    }

    /// What has been written since the model's last reply.
    pub(super) fn written_in_reply(&self) -> Vec<JsonSet> {
        let journal = self.journal.borrow();
        let Some(start) = self.reply_time.get() else { return Vec::new() };
        let writes = journal.entries.iter().flat_map(|entry| &entry.writes);
        writes.filter(|write| write.time() > start).map(|write| write.set.clone()).collect()
    }

    /// What the host's checker finds at the places that a turn changed. A check that fails finds
    /// nothing.
    pub(super) async fn problems(&self, turn: TurnId) -> Vec<String> {
        let newest_first = self.journal.borrow().to_reverse(turn, Direction::Undo);
        let mut problems: Vec<String> = Vec::new();
        // A later write can be at the place of an earlier one, so each is measured by itself.
        for (_, write) in newest_first.iter().rev() {
            let checking =
                self.host().editor().problems(self.made(write, &[]), self.activity.job_control());
            let mut found = checking.await.unwrap_or_default();
            let known = &problems[..problems.len().min(MAX_PROBLEMS_COMPARED)];
            found.retain(|problem| !known.contains(problem));
            problems.extend(found);
        }
        problems
    }

    /// Makes a write for an entry. It goes on to its end even when this future is dropped, so that
    /// the journal learns what landed.
    pub(super) async fn write(
        self: &Rc<Self>,
        id: EntryId,
        write: Write,
        amend: Amend,
    ) -> WriteOutcome {
        let chat = self.clone();
        let job_control = self.activity.job_control();
        let (sender, ended) = oneshot::channel();
        self.services.ports.platform.spawn(Box::pin(async move {
            let _only_writer = chat.services.write_lock.lock().await;
            chat.close_overdue().await;
            let planned = write.set.clone();
            // A reload in the middle of the write then finds a record of it.
            chat.update_entry(id, |entry| entry.pending = Some(write));
            chat.save().await;
            let outcome = chat.host().editor().apply(planned, job_control.clone()).await;
            chat.update_entry(id, |entry| settle(entry, &outcome, job_control.is_halted(), amend));
            if sender.send(outcome).is_err() {
                chat.mention_ending(id, "After it was stopped");
            }
            chat.touch();
        }));
        ended
            .await
            .unwrap_or_else(|_| Outcome::Untouched(Failure::new(FailureKind::Stopped, "Stopped.")))
    }

    /// Tells the model how a write ended that it has not heard the end of.
    pub(super) fn mention_ending(&self, id: EntryId, when: &str) {
        let entry = self.entry(id);
        let sentences = [vec![entry.status.sentence()], entry.caveats()].concat().join(" ");
        let event = format!("{when}, “{}” ended like this: {sentences}", entry.label);
        self.agent.borrow_mut().mention(event);
    }
}

/// Enters Office's answer to the entry's pending write.
fn settle(entry: &mut Entry, outcome: &WriteOutcome, was_halted: bool, amend: Amend) {
    let is_first = entry.writes.is_empty();
    match outcome {
        Outcome::Applied(written) | Outcome::Partial(written, _) => {
            entry.notes.clone_from(&written.differences);
            if is_first {
                entry.details.clone_from(&written.remarks);
                if was_halted && written.unwritten.is_empty() {
                    entry.notes.push("Office had all of it before it could be stopped.".to_owned());
                }
            }
            amend(entry);
            entry.confirm(written.landed.clone(), written.unwritten.clone());
        }
        Outcome::Unverified(set, _) | Outcome::Unknown(set, _) => {
            if let Some(pending) = &mut entry.pending {
                pending.set = set.clone();
            }
            entry.notes.clear();
            amend(entry);
            entry.doubt();
        }
        Outcome::Untouched(failure) if is_first => {
            *entry = Entry::failed(entry.turn, entry.label.clone(), true, failure.message.clone());
        }
        Outcome::Untouched(_) => entry.pending = None,
    }
}
