//! The history, arranged as every protocol needs it.

use serde_json::Value;

use super::{Call, Image, Message};

/// A message of the history, with the results of one reply gathered into one entry.
pub(super) enum Entry<'a> {
    User {
        text: &'a str,
        images: &'a [Image],
    },
    Assistant {
        text: &'a str,
        calls: Vec<Call>,
        native: Option<&'a Value>,
    },
    /// All results for the calls of one reply, and that reply's own form.
    Results {
        results: Vec<CallResult<'a>>,
        native: Option<&'a Value>,
    },
}

pub(super) struct CallResult<'a> {
    pub call: Call,
    pub text: &'a str,
    pub images: &'a [Image],
    pub is_error: bool,
}

pub(super) fn arrange(messages: &[Message]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    let mut calls_so_far = 0;
    let mut rest = messages.iter().peekable();
    while let Some(message) = rest.next() {
        match message {
            Message::User { text, images } => entries.push(Entry::User { text, images }),
            Message::Result { .. } => {}
            Message::Assistant { text, calls, native } => {
                // Providers refuse each other's ids. Nine letters and digits suit them all, even
                // Mistral.
                let portable = |(call, number): (&Call, usize)| Call {
                    id: format!("dx{number:07}"),
                    ..call.clone()
                };
                let calls: Vec<Call> = if native.is_some() {
                    calls.clone()
                } else {
                    calls.iter().zip(calls_so_far..).map(portable).collect()
                };
                calls_so_far += calls.len();
                let result_of = |call: &Call| match rest
                    .next_if(|next| matches!(next, Message::Result { .. }))?
                {
                    Message::Result { text, images, is_error, .. } => {
                        Some(CallResult { call: call.clone(), text, images, is_error: *is_error })
                    }
                    _ => None,
                };
                let results: Vec<_> = calls.iter().filter_map(result_of).collect();
                let native = native.as_ref();
                entries.push(Entry::Assistant { text, calls, native });
                if !results.is_empty() {
                    entries.push(Entry::Results { results, native });
                }
            }
        }
    }
    entries
}

/// A reply's items in the provider's own form, in which each call has the id that its result names.
/// That id differs from the original where a provider repeats ids.
pub(super) fn with_ids(native: &Value, calls: &[Call], kind: &str, id: &str) -> Vec<Value> {
    let mut items = native.as_array().cloned().unwrap_or_default();
    for (item, call) in items.iter_mut().filter(|item| item["type"] == kind).zip(calls) {
        item[id] = call.id.as_str().into();
    }
    items
}
