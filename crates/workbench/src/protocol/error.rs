//! Errors, as office.js reports them to the add-in.

use std::borrow::Cow;
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    pub code: Cow<'static, str>,
    pub message: String,
    /// Set when the workbench, not Office, is what cannot do this.
    pub(super) lacking: Option<String>,
}

impl Error {
    pub fn new(code: impl Into<Cow<'static, str>>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into(), lacking: None }
    }

    pub fn general(message: impl Into<String>) -> Self {
        Self::new("GeneralException", message)
    }

    pub fn invalid_argument(message: impl Into<String>) -> Self {
        Self::new("InvalidArgument", message)
    }

    pub fn not_found() -> Self {
        Self::new("ItemNotFound", "The requested resource doesn't exist.")
    }

    /// Office has `what` and the workbench does not.
    pub fn lacks(what: impl Into<String>) -> Self {
        let what = what.into();
        Self {
            code: "NotImplemented".into(),
            message: format!("the workbench lacks {what}"),
            lacking: Some(what),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::general(format!("{error:#}"))
    }
}
