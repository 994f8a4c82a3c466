//! What goes wrong in a tool or in the document.

pub type Result<T, E = Failure> = std::result::Result<T, E>;

/// Code decides by the kind. The message is for the person and the model, and the advice for the
/// model alone.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    pub kind: FailureKind,
    pub message: String,
    pub advice: Option<String>,
    /// Whether the message is for a bug report, which gives Office's error code and nothing after it.
    pub is_code_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// The call cannot work as it is: bad arguments, or a target that is unknown, ambiguous or
    /// locked.
    Invalid,
    /// The document no longer is as it was when the change was planned.
    Conflict,
    /// Office cannot answer now, but may soon.
    Busy,
    /// A request or a reply is over one of Office's size limits.
    TooLarge,
    /// Office refuses a write to what is protected or locked.
    AccessDenied,
    /// Any other error in Office.
    Host,
    Stopped,
    /// The user rejected something that a running call asked for.
    Rejected,
    /// A running call needed approval, and the user could not be asked.
    Refused,
}

impl FailureKind {
    /// Whether Office failed the request itself, so that waiting or sending less would not help.
    pub fn is_rejection_by_office(self) -> bool {
        matches!(self, Self::AccessDenied | Self::Host)
    }
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), advice: None, is_code_only: false }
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

    /// Fails with all that is wrong with the edits of one call, so that one more try can mend it
    /// all.
    pub fn of_batch(mut outcomes: impl ExactSizeIterator<Item = Result<()>>) -> Result<()> {
        const MAX_FAILURES_NAMED: usize = 10;
        let edits = outcomes.len();
        if edits == 1 {
            return outcomes.next().unwrap_or(Ok(()));
        }
        // Advice is costly to work out, so the edits after the last named failure are not tried.
        let failures =
            outcomes.zip(1..).filter_map(|(outcome, number)| Some((number, outcome.err()?)));
        let failures: Vec<(usize, Self)> = failures.take(MAX_FAILURES_NAMED).collect();
        let Some((_, first)) = failures.first() else { return Ok(()) };
        let lines = failures.iter().map(|(number, Self { message, advice, .. })| {
            format!("Edit {number}: {message} {}", advice.as_deref().unwrap_or_default())
                .trim_end()
                .to_owned()
        });
        let or_more = if failures.len() == MAX_FAILURES_NAMED { " or more" } else { "" };
        let message = format!(
            "{}{or_more} of {edits} edits cannot be made, so none was. {first}",
            failures.len()
        );
        Err(Self::new(first.kind, message).advise(lines.collect::<Vec<_>>().join("\n")))
    }

    /// Adds a sentence to the message.
    pub fn and(self, sentence: &str) -> Self {
        if self.is_code_only {
            return self;
        }
        Self { message: format!("{} {sentence}", self.message), ..self }
    }

    pub fn for_model(&self) -> String {
        match &self.advice {
            Some(advice) => format!("Error: {}\n{advice}", self.message),
            None => format!("Error: {}", self.message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_names_every_edit_that_fails() {
        let outcomes =
            [Err(Failure::invalid("A.").advise("Do b.")), Ok(()), Err(Failure::invalid("C."))];
        let expected =
            "Error: 2 of 3 edits cannot be made, so none was. A.\nEdit 1: A. Do b.\nEdit 3: C.";
        assert_eq!(Failure::of_batch(outcomes.into_iter()).unwrap_err().for_model(), expected);
        assert_eq!(Failure::of_batch([Ok(()), Ok(())].into_iter()), Ok(()));
    }
}
