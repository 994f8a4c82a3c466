//! One tool call, from its preparation to its entry in the journal. Turns and the self-test both
//! run calls through this.

use std::rc::Rc;

use deskhand_agent::providers::Call;
use deskhand_agent::{CallStatus, Prepared};
use deskhand_base::approval::{Action, ActionKind};
use deskhand_base::changes::path::Outcome;
use deskhand_base::changes::{
    Entry, EntryId, EntryStatus, JsonSet, Proposal, TurnId, UndoPromise, Write,
};
use deskhand_base::{Failure, FailureKind, Result};
use deskhand_tools::{Context, Device, Job, Preparation, Tool, report};

use super::bulk::BulkJob;
use super::job_link::JobLink;
use super::{Chat, Question};

pub(crate) struct ActiveCall {
    device: Rc<dyn Device>,
    bulk_job: Rc<BulkJob>,
    link: Rc<JobLink>,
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

impl ActiveCall {
    pub fn new(chat: Rc<Chat>, turn: TurnId, call: Call, device: Rc<dyn Device>) -> Self {
        let link = JobLink::new(chat.clone(), turn, call);
        Self {
            bulk_job: Rc::new(BulkJob::new(chat.clone(), turn)),
            link: Rc::new(link),
            device,
            preparation: None,
            has_started_job: false,
        }
    }

    pub fn tool(&self) -> Result<&Tool> {
        self.link.chat.services.tools.get(&self.link.call.name)
    }

    pub fn title(&self) -> &'static str {
        self.tool().map_or("Unknown tool", |tool| tool.title)
    }

    /// Its entry in the journal, once it has one.
    pub fn entry(&self) -> Option<EntryId> {
        self.link.entry.get()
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
        if self.is_write() {
            // A write that ran out of time can still land, and shift what this call names.
            drop(self.link.chat.services.write_lock.lock().await);
        }
        let context = Context {
            focus: self.link.chat.focus.borrow().clone(),
            reply: self.link.chat.services.replies.get(),
            written_in_reply: self.link.chat.written_in_reply(),
            job_control: self.link.chat.activity.job_control(),
            attachments: self.link.chat.attachments.clone(),
            bulk_model: self.bulk_job.clone(),
            device: self.device.clone(),
            call: self.link.clone(),
        };
        let tool = self.tool()?;
        let preparation = tool.prepare(self.link.call.clone(), context).await?;
        let action = |proposal: &Proposal, kind| {
            let reaches_out = !proposal.reaches.is_empty();
            let is_irreversible =
                tool.labels.changes_document && proposal.undo == UndoPromise::Impossible;
            Prepared::Planned(Action { labels: tool.labels, kind, reaches_out, is_irreversible })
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

    pub fn planned(&self) -> Option<JsonSet> {
        match &self.preparation {
            Some(Preparation::Planned { set, .. }) => Some(set.clone()),
            _ => None,
        }
    }

    /// What the card for the last preparation asks.
    pub fn question(&self) -> Option<Question> {
        if let Some(Preparation::Questions(questions)) = &self.preparation {
            return Some(Question::Choices(questions.clone()));
        }
        Some(Question::Change { proposal: self.proposal()?.clone(), call: self.link.call.clone() })
    }

    /// Makes the edits that were planned, or runs the job.
    pub async fn apply(&mut self) -> Result<Applied> {
        if let Some(Preparation::Planned { proposal, set, note }) = &self.preparation {
            let id = self.record(proposal);
            let write = Write::first(set.clone(), self.link.chat.next_time());
            let outcome = self.link.chat.write(id, write, Box::new(|_| {})).await;
            let result = report(&outcome)?;
            return Ok(Applied {
                result: note.as_ref().map(|note| format!("{note}\n")).unwrap_or_default() + &result,
                is_verified: matches!(outcome, Outcome::Applied(made) if made.unwritten.is_empty()),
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
        self.record(&job.proposal);
        self.has_started_job = true;
        let result = if job.kind == ActionKind::Script {
            self.link.run_past_stop(job.run).await
        } else {
            self.link.run(job.run).await
        };
        result.map_err(|mut failure| {
            // A job may have done part of its work, so it must not be tried again as merely busy.
            if failure.kind == FailureKind::Busy {
                failure.kind = FailureKind::Host;
            }
            failure
        })
    }

    /// Enters the call in the journal as being written. Another try takes over the first's entry.
    fn record(&self, proposal: &Proposal) -> EntryId {
        let label = proposal.label.clone();
        let entry = Entry {
            undo: proposal.undo.clone(),
            ..Entry::new(self.link.turn, label, self.is_write(), EntryStatus::Writing)
        };
        let id = match self.entry() {
            Some(id) => {
                self.link.chat.update_entry(id, |old| *old = entry);
                id
            }
            None => self.link.chat.record_entry(entry),
        };
        self.link.entry.set(Some(id));
        id
    }

    /// Settles the call in the journal. `reason` tells the person why it was not done.
    pub fn end(self, status: CallStatus, reason: String) {
        let was_tried = self.is_write() || self.proposal().is_some();
        match self.entry() {
            Some(_) if self.has_started_job => self.link.settle(status, reason),
            None if status == CallStatus::Failed || was_tried && status != CallStatus::Done => {
                let label = self.proposal().map_or(self.title(), |proposal| &proposal.label);
                self.link.chat.record_entry(Entry::failed(
                    self.link.turn,
                    label.to_owned(),
                    self.is_write(),
                    reason,
                ));
            }
            _ => {}
        }
    }
}
