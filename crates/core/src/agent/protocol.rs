//! All that passes between the agent and its driver.

use serde::{Deserialize, Serialize};

use super::Size;
use super::approval::{Action, Mode};
use super::envelope::Snapshot;
use crate::Result;
use crate::changes::Direction;
use crate::providers::{Call, Reply};

#[derive(Clone, Debug)]
pub enum Event {
    /// Starts a turn.
    Message(String),
    /// Answers [`Command::ReadDocument`].
    Document(Result<Snapshot>),
    /// Answers [`Command::CallModel`].
    Reply(Reply),
    /// Answers [`Command::Prepare`], with the approval mode as it is at that moment.
    Prepared(Result<Prepared>, Mode),
    /// Answers [`Command::Ask`].
    Verdict(Verdict),
    /// Answers [`Command::Apply`], with the result for the model.
    Applied(Result<String>),
    /// Answers [`Command::Reverse`], with what to tell the person.
    Reversed(Result<String>),
    /// Can come in place of any answer. It holds the text of a reply that was still streaming.
    Stop(String),
}

#[derive(Clone, Debug)]
pub enum Prepared {
    /// The tool only reads, and this is its result.
    Finished(String),
    /// The tool has a plan, which the driver keeps.
    Planned(Action),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Approve,
    Reject { reason: String },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    ReadDocument,
    /// Send the history and stream the reply.
    CallModel,
    /// Run the half of the call that only reads.
    Prepare(Call),
    /// Show the card for the plan last prepared.
    Ask,
    /// Apply the plan last prepared.
    Apply,
    /// Undo the newest change, or redo the one last undone.
    Reverse(Direction),
}

/// What to show, and then the one thing to do. No command means that the turn is over.
#[derive(Debug, Default, PartialEq)]
pub struct Output {
    pub updates: Vec<Update>,
    pub command: Option<Command>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    Sized(Size),
    CallStarted(Call),
    /// Concerns the call last started. `reason` tells the person why it was not done.
    CallEnded {
        status: CallStatus,
        result: String,
        reason: Option<String>,
    },
    Notice(String),
    Ended(End),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallStatus {
    Done,
    Failed,
    Rejected,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Answered,
    Truncated,
    Empty,
    Refused,
    Error,
    RepeatedFailure,
    Denied,
    StepLimit,
    Stopped,
}

impl CallStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed => "failed",
            Self::Rejected => "rejected",
            Self::Cancelled => "cancelled",
        }
    }
}

impl End {
    pub fn name(self) -> &'static str {
        match self {
            Self::Answered => "answered",
            Self::Truncated => "truncated",
            Self::Empty => "empty",
            Self::Refused => "refused",
            Self::Error => "error",
            Self::RepeatedFailure => "repeated_failure",
            Self::Denied => "denied",
            Self::StepLimit => "step_limit",
            Self::Stopped => "stopped",
        }
    }
}
