//! One tool call, from its preparation to its entry in the journal. Turns and the self-test both
//! run calls through this.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{CallStatus, Prepared, Verdict};
use deskhand_base::approval::{Action, ActionKind};
use deskhand_base::changes::path::Outcome;
use deskhand_base::changes::{Entry, EntryId, EntryStatus, Proposal, TurnId};
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_tools::{Context, Device, Job, Preparation, RunningCall, Tool, report};
use futures::future::LocalBoxFuture;
use serde_json::Value;

use super::bulk::BulkJob;
use super::{Chat, Question};

pub(crate) struct ActiveCall {
    chat: Rc<Chat>,
    turn: TurnId,
    call: Call,
    device: Rc<dyn Device>,
    bulk_job: Rc<BulkJob>,
    line: Rc<CallLine>,
    /// What was last prepared. A job leaves it when it starts.
    preparation: Option<Preparation>,
    /// Whether a job was started. Edits settle their own entry, and a job's is settled by `end`.
    has_started_job: bool,
}

/// What comes of applying a call.
pub(crate) struct Applied {
    /// The result for the model.
    pub result: String,
    /// Whether every planned edit was read back from the document.
    pub is_verified: bool,
}

/// What a running job can reach of its call.
struct CallLine {
    chat: Rc<Chat>,
    turn: TurnId,
    call: Call,
    entry: Cell<Option<EntryId>>,
    writes: RefCell<JobWrites>,
}

#[derive(Default)]
struct JobWrites {
    were_sent: bool,
    have_failed: bool,
}

impl ActiveCall {
    pub fn new(chat: Rc<Chat>, turn: TurnId, call: Call, device: Rc<dyn Device>) -> Self {
        let line = CallLine {
            chat: chat.clone(),
            turn,
            call: call.clone(),
            entry: Cell::default(),
            writes: RefCell::default(),
        };
        Self {
            bulk_job: Rc::new(BulkJob::new(chat.clone(), turn)),
            line: Rc::new(line),
            chat,
            turn,
            call,
            device,
            preparation: None,
            has_started_job: false,
        }
    }

    pub fn tool(&self) -> Result<&Tool> {
        self.chat.services.tools.get(&self.call.name)
    }

    pub fn title(&self) -> &'static str {
        self.tool().map_or("Unknown tool", |tool| tool.title)
    }

    /// Its entry in the journal, once it has one.
    pub fn entry(&self) -> Option<EntryId> {
        self.line.entry.get()
    }

    /// A call to an unknown tool counts as a write, so that the receipt says that nothing changed.
    fn is_write(&self) -> bool {
        self.tool().ok().is_none_or(|tool| tool.labels.changes_document)
    }

    fn proposal(&self) -> Option<&Proposal> {
        match self.preparation.as_ref()? {
            Preparation::Planned { proposal, .. } | Preparation::Job(Job { proposal, .. }) => {
                Some(proposal)
            }
            Preparation::Finished(_) | Preparation::Shown(..) | Preparation::Questions(_) => None,
        }
    }

    /// Runs the half of the tool that only reads, and gives what the policy needs to know of it.
    pub async fn prepare(&mut self) -> Result<Prepared> {
        let context = Context {
            focus: self.chat.focus.borrow().clone(),
            job_control: self.chat.activity.job_control(),
            attachments: self.chat.attachments.clone(),
            bulk_model: self.bulk_job.clone(),
            device: self.device.clone(),
            call: self.line.clone(),
        };
        let tool = self.tool()?;
        let preparation = tool.prepare(self.call.clone(), context).await?;
        let action = |proposal: &Proposal, kind| {
            let reaches_out = !proposal.reaches.is_empty();
            Prepared::Planned(Action { labels: tool.labels, kind, reaches_out })
        };
        let prepared = match &preparation {
            Preparation::Finished(result) => Prepared::Finished(result.clone()),
            Preparation::Shown(result, image) => Prepared::Shown(result.clone(), image.clone()),
            Preparation::Questions(_) => Prepared::Questions,
            Preparation::Planned { proposal, .. } if proposal.is_tracked => {
                action(proposal, ActionKind::Tracked)
            }
            Preparation::Planned { proposal, .. } => action(proposal, ActionKind::Ordinary),
            Preparation::Job(job) => action(&job.proposal, job.kind.clone()),
        };
        self.preparation = Some(preparation);
        Ok(prepared)
    }

    /// What the card for the last preparation asks.
    pub fn question(&self) -> Option<Question> {
        if let Some(Preparation::Questions(questions)) = &self.preparation {
            return Some(Question::Choices(questions.clone()));
        }
        Some(Question::Change { proposal: self.proposal()?.clone(), call: self.call.clone() })
    }

    /// Makes the edits that were planned, or runs the job.
    pub async fn apply(&mut self) -> Result<Applied> {
        if let Some(Preparation::Planned { proposal, edits, note }) = &self.preparation {
            let id = self.record(proposal, edits.clone());
            let outcome = self.chat.apply_entry(id).await;
            let result = report(&outcome, edits.len())?;
            return Ok(Applied {
                result: note.as_ref().map(|note| format!("{note}\n")).unwrap_or_default() + &result,
                is_verified: matches!(outcome, Outcome::Applied(made) if made.len() == edits.len()),
            });
        }
        let Some(Preparation::Job(job)) = self.preparation.take() else {
            return Err(Failure::invalid("Nothing was planned."));
        };
        Ok(Applied { result: self.run_job(job).await?, is_verified: true })
    }

    async fn run_job(&mut self, job: Job) -> Result<String> {
        // A bulk job only fetches answers, so it has no place in the journal.
        if job.kind == ActionKind::BulkModelJob {
            return job.run.await;
        }
        self.record(&job.proposal, Vec::new());
        self.has_started_job = true;
        let _only_writer = self.chat.services.write_lock.lock().await;
        self.chat.save().await;
        job.run.await.map_err(|mut failure| {
            // A job may have done part of its work, so it must not be tried again as merely busy.
            if failure.kind == FailureKind::Busy {
                failure.kind = FailureKind::Host;
            }
            failure
        })
    }

    /// Enters the call in the journal as being written. Another try takes over the first's entry.
    fn record(&self, proposal: &Proposal, edits: Vec<Value>) -> EntryId {
        let entry = Entry {
            turn: self.turn,
            label: proposal.label.clone(),
            is_write: self.is_write(),
            places: proposal.changes.iter().map(|change| change.place.clone()).collect(),
            details: Vec::new(),
            undo: proposal.undo.clone(),
            status: EntryStatus::Writing,
            edits,
        };
        let id = match self.entry() {
            Some(id) => {
                self.chat.settle(id, entry);
                id
            }
            None => self.chat.record_entry(entry),
        };
        self.line.entry.set(Some(id));
        id
    }

    /// Settles the call in the journal. `reason` tells the person why it was not done.
    pub fn end(self, status: CallStatus, reason: String) {
        let was_tried = self.is_write() || self.proposal().is_some();
        match self.entry() {
            Some(id) if self.has_started_job => {
                let entry =
                    settle_job(self.chat.entry(id), &self.line.writes.borrow(), status, reason);
                self.chat.settle(id, entry);
            }
            None if status == CallStatus::Failed || was_tried && status != CallStatus::Done => {
                let label = self.proposal().map_or(self.title(), |proposal| &proposal.label);
                self.chat.record_entry(Entry::failed(
                    self.turn,
                    label.to_owned(),
                    self.is_write(),
                    reason,
                ));
            }
            _ => {}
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
        _ if writes.were_sent => Entry { status: EntryStatus::Partial, ..entry },
        _ => Entry::failed(entry.turn, entry.label, entry.is_write, reason),
    }
}

impl RunningCall for CallLine {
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
        if let Some(id) = self.entry.get() {
            self.chat.settle(id, Entry { details, ..self.chat.entry(id) });
            self.chat.touch();
        }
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
    use EntryStatus::{Applied, Failed, Partial};
    let failed = || Failed("Why.".to_owned());
    // Whether it is a write, sent writes, had writes fail; how its call ended; what the entry says.
    for (is_write, were_sent, have_failed, status, expected, stays_a_write) in [
        (true, true, false, CallStatus::Done, Applied, true),
        (true, false, false, CallStatus::Done, Applied, false),
        (true, true, true, CallStatus::Done, Partial, true),
        (true, true, false, CallStatus::Cancelled, Partial, true),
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
