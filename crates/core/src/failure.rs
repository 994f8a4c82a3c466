//! What goes wrong in a tool or in the document.

use serde::{Deserialize, Serialize};

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Code decides by the kind. The message is for the person and the model, and the advice for the model alone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub advice: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FailureKind {
    /// The call cannot work as it is: bad arguments, or a target that is unknown, ambiguous or locked.
    Invalid,
    /// The document no longer is as it was when the change was planned.
    Conflict,
    /// Office cannot answer now, but may soon.
    Busy,
    /// A request or a reply is over one of Office's size limits.
    TooLarge,
    /// Any other error in Office.
    Host,
    Stopped,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), advice: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Invalid, message)
    }

    pub fn host(message: impl Into<String>) -> Self {
        Self::new(FailureKind::Host, message)
    }

    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// Says which part of a batch failed.
    pub fn within(self, part: &str) -> Self {
        Self { message: format!("{part}: {}", self.message), ..self }
    }

    /// Says which of several edits in one call failed, and that the others were not made either.
    pub fn within_batch(self, index: usize, edits: usize) -> Self {
        if edits > 1 { self.within(&format!("Edit {} of {edits}", index + 1)).and("No edit was made.") } else { self }
    }

    /// Adds a sentence to the message.
    pub fn and(self, sentence: &str) -> Self {
        Self { message: format!("{} {sentence}", self.message), ..self }
    }

    pub fn for_model(&self) -> String {
        match &self.advice {
            Some(advice) => format!("Error: {}\n{advice}", self.message),
            None => format!("Error: {}", self.message),
        }
    }
}
