//! What goes wrong between the pane and a model.
//!
//! Providers agree on neither statuses nor codes: a wrong key is 400 at two of them. So here, and
//! only here, the words of an error decide its kind.

use serde_json::Value;

use deskhand_base::text::clip;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ProviderError {
    pub kind: ErrorKind,
    pub message: String,
    pub status: Option<u16>,
    /// How many seconds the provider asks to wait.
    pub retry_after: Option<f64>,
    /// The whole body in lower case, with its codes.
    body: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    WrongKey,
    /// The key is good, but its organisation allows no browser.
    BrowserBlocked,
    Forbidden,
    NoCredit,
    UnknownModel,
    NoTools,
    ContextOverflow,
    RateLimit,
    Overloaded,
    /// Nothing of this protocol is at the address.
    NotFound,
    Redirected,
    /// Something else in the request is not accepted.
    Refused,
    /// The browser gave no response, and no reason.
    Unreachable,
    Interrupted,
    TimedOut,
    /// The reply is not in the protocol.
    Malformed,
    Other,
}

const MAX_MESSAGE_LENGTH: usize = 1_000;
const MAX_BODY_LENGTH: usize = 8_000;

/// The words that tell each kind, in the order in which they are tried: an error about tools may
/// name the model, and one about credit comes as a rate limit.
const KEYWORDS: [(ErrorKind, &[&str]); 6] = [
    (ErrorKind::BrowserBlocked, &["cors requests are not allowed"]),
    (
        ErrorKind::NoCredit,
        &[
            "insufficient_quota",
            "credit balance",
            "insufficient balance",
            "insufficient credit",
            "any credits",
            "billing_error",
            "billing_not_active",
        ],
    ),
    (
        ErrorKind::WrongKey,
        &[
            "api_key_invalid",
            "invalid_api_key",
            "invalid api key",
            "incorrect api key",
            "authentication_error",
        ],
    ),
    (
        ErrorKind::ContextOverflow,
        &[
            "context_length_exceeded",
            "exceeds the context window",
            "maximum context length",
            "prompt is too long",
            "exceeds the maximum number of tokens allowed",
            "maximum prompt length",
            "reduce the length of the messages",
            "greater than the context length",
            "exceed_context_size_error",
        ],
    ),
    (
        ErrorKind::NoTools,
        &[
            "does not support tools",
            "support tool use",
            "tools is not supported",
            "tool calling is not supported",
            "`tool calling` is not supported",
            "function calling is not",
            "does not support function calling",
            "tools param requires",
            "tool choice requires",
        ],
    ),
    (
        ErrorKind::UnknownModel,
        &[
            "model_not_found",
            "invalid_model",
            "invalid model",
            "not a valid model",
            "model not exist",
            "deploymentnotfound",
            "model_decommissioned",
        ],
    ),
];

impl ProviderError {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), status: None, retry_after: None, body: String::new() }
    }

    /// The error of a failed response. `retry_after` is from the headers, where the browser shows
    /// them.
    pub fn from_response(status: u16, body: &str, retry_after: Option<f64>) -> Self {
        let error = match serde_json::from_str::<Value>(body) {
            // Gemini can wrap its error in a list.
            Ok(json) => Self::read(Some(status), json.get(0).unwrap_or(&json)),
            Err(_) if body.trim_start().starts_with('<') => {
                Self::classify(Some(status), "It sent a web page.".to_owned(), "")
            }
            Err(_) => Self::classify(Some(status), clip(body.trim(), MAX_MESSAGE_LENGTH), body),
        };
        Self { retry_after: retry_after.or(error.retry_after), ..error }
    }

    /// An error inside a stream, which may carry a status of its own.
    pub(super) fn from_event(event: &Value) -> Self {
        let status = ["/error/code", "/error/status_code"]
            .iter()
            .find_map(|place| event.pointer(place)?.as_u64()?.try_into().ok());
        Self::read(status, event)
    }

    fn read(status: Option<u16>, json: &Value) -> Self {
        let places = ["/error/metadata/raw", "/error/message", "/error", "/message", "/detail"];
        let body = json.get("error").filter(|error| error.is_object()).unwrap_or(json).to_string();
        let message =
            places.iter().find_map(|place| json.pointer(place)?.as_str()).unwrap_or(&body);
        let mut details = json["error"]["details"].as_array().into_iter().flatten();
        let retry_after = details
            .find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok());
        Self { retry_after, ..Self::classify(status, clip(message, MAX_MESSAGE_LENGTH), &body) }
    }

    fn classify(status: Option<u16>, message: String, body: &str) -> Self {
        let body = clip(body, MAX_BODY_LENGTH).to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| body.contains(word));
        let kind = KEYWORDS.iter().find(|(_, words)| has(words)).map(|(kind, _)| *kind).unwrap_or(
            match status {
                Some(0 | 300..400) => ErrorKind::Redirected,
                Some(401) => ErrorKind::WrongKey,
                Some(402) => ErrorKind::NoCredit,
                Some(403) => ErrorKind::Forbidden,
                Some(404) if has(&["model"]) && !has(&["cannot get", "cannot post"]) => {
                    ErrorKind::UnknownModel
                }
                Some(404 | 405) => ErrorKind::NotFound,
                Some(413) => ErrorKind::ContextOverflow,
                Some(429) => ErrorKind::RateLimit,
                Some(408 | 500..600) => ErrorKind::Overloaded,
                Some(400 | 422) => ErrorKind::Refused,
                _ if has(&["rate_limit"]) => ErrorKind::RateLimit,
                _ if has(&["overloaded", "server_error", "api_error"]) => ErrorKind::Overloaded,
                _ => ErrorKind::Other,
            },
        );
        Self { kind, message, status, retry_after: None, body }
    }

    pub(super) fn mentions(&self, word: &str) -> bool {
        self.body.contains(word)
    }

    /// Whether the same request may well work a little later.
    pub fn is_transient(&self) -> bool {
        matches!(self.kind, ErrorKind::RateLimit | ErrorKind::Overloaded)
    }
}
