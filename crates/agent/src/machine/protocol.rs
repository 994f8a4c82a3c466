//! All that passes between the agent and its driver.

use super::Size;
use crate::providers::{Call, Image, Reply};
use deskhand_base::Result;
use deskhand_base::approval::{Action, Mode};
use deskhand_base::changes::Direction;
use deskhand_base::model_types::Snapshot;

/// The settings that hold for one turn.
#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// A fixed step limit. Without one, the limit follows the size of the message.
    pub fixed_steps: Option<u32>,
    pub token_cap: Option<u64>,
    /// The model's context, in tokens.
    pub context: Option<u32>,
    /// All that stands before the history in a request: the model, the system prompt and the tools.
    pub prefix: String,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// Starts a turn.
    Message(String, Rules),
    /// Takes up a turn that ended in an error or at its fixed limit.
    Resume(Rules),
    /// Answers [`Command::ReadDocument`].
    Document(Result<Snapshot>),
    /// Answers [`Command::CallModel`].
    Reply(Reply),
    /// Answers [`Command::Summarise`], with the journal's list of what is done.
    Summary(Reply, Vec<String>),
    /// Answers [`Command::Prepare`], with the approval mode as it is at that moment.
    Prepared(Result<Prepared>, Mode),
    /// Answers [`Command::Ask`].
    Verdict(Verdict),
    /// Answers [`Command::Apply`], with the result for the model. Only `Busy` promises that nothing
    /// was written.
    Applied(Result<String>),
    /// Answers [`Command::Check`].
    Checked(Vec<String>),
    /// Answers [`Command::Consult`].
    Chosen(Choice),
    /// Answers [`Command::Wait`].
    Waited,
    /// Answers [`Command::Reverse`], with what to tell the person.
    Reversed(Result<String>),
    /// Comes in place of the answer to a command that has a time limit.
    TimedOut,
    /// Can come in place of any answer. It holds the text of a reply that was still streaming.
    Stop(String),
}

#[derive(Clone, Debug)]
pub enum Prepared {
    /// The tool only reads, and this is its result.
    Finished(String),
    /// The same, with a picture.
    Shown(String, Image),
    /// The tool has a plan, which the driver keeps.
    Planned(Action),
    /// The tool has questions for the user.
    Questions,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    Approve,
    Reject {
        reason: String,
    },
    /// The answer to questions, as the model is to read it.
    Answer(String),
    Nobody,
}

/// Why a turn waits for the user's word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pause {
    Steps(u32),
    Tokens(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Continue,
    WrapUp,
    Cancel,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    ReadDocument,
    /// Send the history and stream the reply.
    CallModel,
    /// Have the model summarise this transcript, outside the history.
    Summarise(String),
    /// Run the half of the call that only reads.
    Prepare(Call),
    /// Show the card for what was last prepared.
    Ask,
    /// Apply the plan last prepared.
    Apply,
    /// Look for problems in what this turn changed.
    Check,
    Consult(Pause),
    /// Wait before another try.
    Wait {
        seconds: u32,
        cause: String,
    },
    /// Undo the newest change, or redo the one last undone.
    Reverse(Direction),
}

impl Command {
    pub const TIME_LIMIT_SECONDS: u32 = 120;

    /// Whether the command is stopped after the time limit. Waiting for the user has no limit, and
    /// a stream has limits of its own.
    pub fn has_time_limit(&self) -> bool {
        matches!(
            self,
            Self::ReadDocument | Self::Prepare(_) | Self::Apply | Self::Check | Self::Reverse(_)
        )
    }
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
    /// The call that was last started has ended. `reason` tells the person why it was not done.
    CallEnded {
        status: CallStatus,
        result: String,
        reason: Option<String>,
    },
    Notice(String),
    Ended(End),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallStatus {
    Done,
    Failed,
    Rejected,
    /// Nobody could answer, or asking was blocked.
    Refused,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
            Self::Refused => "refused",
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
