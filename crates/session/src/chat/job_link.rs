//! A running script's or export's link to the user and to its own entry in the journal.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{CallStatus, Verdict};
use deskhand_base::changes::{
    Entry, EntryId, EntryStatus, JsonSet, Proposal, TurnId, UndoPromise, Write,
};
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_tools::RunningCall;
use futures::future::LocalBoxFuture;

use super::{Chat, Question};

/// What a running job can reach of its call.
pub(super) struct JobLink {
    pub chat: Rc<Chat>,
    pub turn: TurnId,
    pub call: Call,
    pub entry: Cell<Option<EntryId>>,
    pub writes: RefCell<JobWrites>,
}

#[derive(Default)]
pub(super) struct JobWrites {
    were_sent: bool,
    have_failed: bool,
}

impl JobLink {
    fn update_entry(&self, change: impl FnOnce(&mut Entry)) {
        if let Some(id) = self.entry.get() {
            self.chat.update_entry(id, change);
            self.chat.touch();
        }
    }
}

/// What the entry of a script or an export becomes when its call ends.
pub(super) fn settle_job(
    entry: Entry,
    writes: &JobWrites,
    status: CallStatus,
    reason: String,
) -> Entry {
    match status {
        CallStatus::Done if entry.is_write && !writes.were_sent => Entry {
            is_write: false,
            details: vec!["It wrote nothing.".to_owned()],
            status: EntryStatus::Applied,
            ..entry
        },
        CallStatus::Done if !writes.have_failed => Entry { status: EntryStatus::Applied, ..entry },
        _ if writes.were_sent => Entry { status: EntryStatus::Unconfirmed, ..entry },
        _ => Entry::failed(entry.turn, entry.label, entry.is_write, reason),
    }
}

impl RunningCall for JobLink {
    fn confirm(&self, proposal: Proposal) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let rest = if self.writes.borrow().were_sent {
                "The script was stopped there; its earlier writes stand."
            } else {
                "The script was stopped before it wrote."
            };
            let question = Question::Change { proposal, call: self.call.clone() };
            match self.chat.activity.verdict(self.turn, question).await {
                Verdict::Approve => Ok(()),
                Verdict::Reject { reason } => {
                    let failure =
                        Failure::new(FailureKind::Rejected, "You rejected one of its writes.");
                    Err(failure.advise(format!("{reason}\n{rest}")))
                }
                _ => {
                    let message =
                        format!("A write needed the user, and nobody could answer. {rest}");
                    Err(Failure::new(FailureKind::Refused, message))
                }
            }
        })
    }

    fn wait_for_user<'a>(
        &'a self,
        dialog: LocalBoxFuture<'a, Result<String>>,
    ) -> LocalBoxFuture<'a, Result<String>> {
        Box::pin(async move {
            self.chat.activity.is_in_dialog.set(true);
            let outcome = dialog.await;
            self.chat.activity.is_in_dialog.set(false);
            outcome
        })
    }

    fn set_receipt_details(&self, details: Vec<String>) {
        self.update_entry(|entry| entry.details = details);
    }

    fn journal(&self, landed: JsonSet) {
        let write = Write::first(landed, self.chat.next_time());
        self.update_entry(|entry| entry.writes.push(write));
    }

    fn set_undo(&self, promise: UndoPromise, left: Vec<String>) {
        self.update_entry(|entry| {
            entry.undo = promise;
            entry.left_in = left;
        });
    }

    fn mark_written(&self) {
        self.writes.borrow_mut().were_sent = true;
    }

    fn mark_partial(&self) {
        self.writes.borrow_mut().have_failed = true;
    }
}

#[test]
fn a_job_is_settled_by_what_it_wrote() {
    use EntryStatus::{Applied, Failed, Unconfirmed};
    let failed = || Failed("Why.".to_owned());
    // Whether it is a write, sent writes, had writes fail; how its call ended; what the entry says.
    for (is_write, were_sent, have_failed, status, expected, stays_a_write) in [
        (true, true, false, CallStatus::Done, Applied, true),
        (true, false, false, CallStatus::Done, Applied, false),
        (true, true, true, CallStatus::Done, Unconfirmed, true),
        (true, true, false, CallStatus::Cancelled, Unconfirmed, true),
        (true, false, false, CallStatus::Failed, failed(), true),
        (false, false, false, CallStatus::Done, Applied, false),
        (false, false, false, CallStatus::Failed, failed(), false),
    ] {
        let entry = Entry::failed(TurnId(0), "Job".to_owned(), is_write, String::new());
        let settled =
            settle_job(entry, &JobWrites { were_sent, have_failed }, status, "Why.".to_owned());
        assert_eq!((settled.status, settled.is_write), (expected, stays_a_write));
    }
}
