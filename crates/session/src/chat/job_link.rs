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
use futures::FutureExt;
use futures::channel::oneshot;
use futures::future::{LocalBoxFuture, Shared, pending};

use super::{Chat, Question};

/// What a running job can reach of its call.
pub(super) struct JobLink {
    pub chat: Rc<Chat>,
    pub turn: TurnId,
    pub call: Call,
    pub entry: Cell<Option<EntryId>>,
    writes: RefCell<JobWrites>,
    /// While a script runs, this ends when its call is stopped.
    stop: RefCell<Option<Shared<oneshot::Receiver<()>>>>,
    /// How the call ended, for as long as its script runs on.
    ending: Cell<Option<(CallStatus, String)>>,
}

#[derive(Default)]
struct JobWrites {
    were_sent: bool,
    have_failed: bool,
    were_read_back: bool,
}

impl JobLink {
    pub fn new(chat: Rc<Chat>, turn: TurnId, call: Call) -> Self {
        Self {
            chat,
            turn,
            call,
            entry: Cell::default(),
            writes: RefCell::default(),
            stop: RefCell::default(),
            ending: Cell::default(),
        }
    }

    /// Runs a job as the only writer, once a reload would find its entry.
    pub async fn run(&self, job: LocalBoxFuture<'static, Result<String>>) -> Result<String> {
        let _only_writer = self.chat.services.write_lock.lock().await;
        self.chat.close_overdue().await;
        self.chat.save().await;
        let result = job.await;
        self.stop.take();
        if let Some((status, reason)) = self.ending.take() {
            self.settle(status, reason);
            self.chat.touch();
        }
        result
    }

    /// Like [`Self::run`], but the job goes on to its end when this future is dropped, so that the
    /// journal learns what landed.
    pub async fn run_past_stop(
        self: &Rc<Self>,
        job: LocalBoxFuture<'static, Result<String>>,
    ) -> Result<String> {
        let (_dropped_on_stop, stop) = oneshot::channel();
        self.stop.replace(Some(stop.shared()));
        let (sender, ended) = oneshot::channel();
        let link = self.clone();
        self.chat.services.ports.platform.spawn(Box::pin(async move {
            sender.send(link.run(job).await).ok();
        }));
        ended.await.unwrap_or_else(|_| Err(Failure::new(FailureKind::Stopped, "Stopped.")))
    }

    /// Settles the job's entry, as soon as the job itself has ended too.
    pub fn settle(&self, status: CallStatus, reason: String) {
        if self.stop.borrow().is_some() {
            self.ending.set(Some((status, reason)));
        } else if let Some(id) = self.entry.get() {
            let entry = settle_job(self.chat.entry(id), &self.writes.borrow(), status, reason);
            self.chat.update_entry(id, |old| *old = entry);
        }
    }

    fn update_entry(&self, change: impl FnOnce(&mut Entry)) {
        if let Some(id) = self.entry.get() {
            self.chat.update_entry(id, change);
            self.chat.touch();
        }
    }
}

/// What the entry of a script or an export becomes when its call ends.
fn settle_job(entry: Entry, writes: &JobWrites, status: CallStatus, reason: String) -> Entry {
    match status {
        CallStatus::Done if entry.is_write && !writes.were_sent => Entry {
            is_write: false,
            details: vec!["It wrote nothing.".to_owned()],
            status: EntryStatus::Applied,
            ..entry
        },
        CallStatus::Done if !writes.have_failed => Entry { status: EntryStatus::Applied, ..entry },
        _ if writes.were_sent => {
            let status =
                if writes.were_read_back { EntryStatus::Partial } else { EntryStatus::Unconfirmed };
            let left_out = vec!["The script was stopped or met an error.".to_owned()];
            Entry { status, left_out, ..entry }
        }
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

    fn mark_read_back(&self) {
        self.writes.borrow_mut().were_read_back = true;
    }

    fn stopped(&self) -> LocalBoxFuture<'static, ()> {
        match self.stop.borrow().clone() {
            Some(stop) => Box::pin(stop.map(drop)),
            None => Box::pin(pending()),
        }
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
        let settled = settle_job(
            entry,
            &JobWrites { were_sent, have_failed, were_read_back: false },
            status,
            "Why.".to_owned(),
        );
        assert_eq!((settled.status, settled.is_write), (expected, stays_a_write));
    }
}
