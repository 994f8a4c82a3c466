//! The history, arranged as every protocol needs it.

use serde_json::Value;

use super::{Call, Image, Message};

pub(super) enum Said<'a> {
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
        answers: Vec<Answer<'a>>,
        native: Option<&'a Value>,
    },
}

pub(super) struct Answer<'a> {
    pub call: Call,
    pub text: &'a str,
    pub images: &'a [Image],
    pub is_error: bool,
}

pub(super) fn arrange(messages: &[Message]) -> Vec<Said<'_>> {
    let (mut said, mut calls_so_far) = (Vec::new(), 0);
    let mut rest = messages.iter().peekable();
    while let Some(message) = rest.next() {
        match message {
            Message::User { text, images } => said.push(Said::User { text, images }),
            Message::Result { .. } => {}
            Message::Assistant { text, calls, native } => {
                // Providers refuse each other's ids. Nine letters and digits suit them all, even Mistral.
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
                let answer = |call: &Call| match rest
                    .next_if(|next| matches!(next, Message::Result { .. }))?
                {
                    Message::Result { text, images, is_error, .. } => {
                        Some(Answer { call: call.clone(), text, images, is_error: *is_error })
                    }
                    _ => None,
                };
                let (answers, native): (Vec<_>, _) =
                    (calls.iter().filter_map(answer).collect(), native.as_ref());
                said.push(Said::Assistant { text, calls, native });
                said.extend((!answers.is_empty()).then_some(Said::Results { answers, native }));
            }
        }
    }
    said
}

/// A reply's own items, in which each call has the id that its result names. That differs where a provider repeats ids.
pub(super) fn with_ids(native: &Value, calls: &[Call], kind: &str, id: &str) -> Vec<Value> {
    let mut items = native.as_array().cloned().unwrap_or_default();
    items
        .iter_mut()
        .filter(|item| item["type"] == kind)
        .zip(calls)
        .for_each(|(item, call)| item[id] = call.id.as_str().into());
    items
}
