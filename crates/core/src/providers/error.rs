//! What goes wrong between the pane and a model.

use serde_json::Value;

use crate::text::clip;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ProviderError {
    pub kind: ErrorKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// No reply came, or it broke off.
    Network,
    /// The provider answered with an error.
    Reported,
    /// The reply is not in the protocol.
    Malformed,
}

const LONGEST_MESSAGE: usize = 1_000;

impl ProviderError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub fn from_response(status: u16, body: &str) -> Self {
        let said = match serde_json::from_str(body) {
            Ok(json) => message_in(&json),
            Err(_) if body.trim_start().starts_with('<') => "It sent a web page. Check the base URL.".to_owned(),
            Err(_) => clip(body.trim(), LONGEST_MESSAGE),
        };
        Self::new(ErrorKind::Reported, format!("The provider answered with status {status}. {said}").trim_end())
    }

    pub(super) fn from_event(event: &Value) -> Self {
        Self::new(ErrorKind::Reported, message_in(event))
    }
}

fn message_in(body: &Value) -> String {
    let places = ["/error/metadata/raw", "/error/message", "/error", "/message", "/detail"];
    let message = places.iter().find_map(|place| body.pointer(place)?.as_str());
    clip(message.unwrap_or(&body.to_string()), LONGEST_MESSAGE)
}
