//! From the bytes of a streamed reply to its deltas and, at the end, the reply.

use serde_json::Value;

use super::sse::Framer;
use super::{Delta, ErrorKind, Finish, ProviderError, Reply, openai_chat};
use crate::text::clip;

/// The reply so far, as a protocol's reader builds it.
#[derive(Default)]
pub(super) struct Draft {
    pub reply: Reply,
    /// The provider has said why the reply ends, or that it has ended.
    pub is_whole: bool,
    deltas: Vec<Delta>,
}

impl Draft {
    pub fn text(&mut self, text: &Value) {
        if let Some(text) = text.as_str().filter(|text| !text.is_empty()) {
            self.reply.text.push_str(text);
            self.deltas.push(Delta::Text(text.to_owned()));
        }
    }

    pub fn reasoning(&mut self, text: &Value) {
        if let Some(text) = text.as_str().filter(|text| !text.is_empty()) {
            self.reply.reasoning.push_str(text);
            self.deltas.push(Delta::Reasoning(text.to_owned()));
        }
    }

    /// A graver reason outranks a milder one, whichever comes first.
    pub fn end(&mut self, finish: Finish) {
        let gravity = |finish: &Finish| match finish {
            Finish::Complete => 0,
            Finish::Length => 1,
            Finish::Refusal => 2,
            Finish::Error(_) => 3,
        };
        if gravity(&finish) > gravity(&self.reply.finish) {
            self.reply.finish = finish;
        }
        self.is_whole = true;
    }
}

#[derive(Default)]
pub struct Decoder {
    framer: Framer,
    reader: openai_chat::Reader,
    draft: Draft,
    is_done: bool,
}

impl Decoder {
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Delta> {
        match self.framer.push(bytes) {
            Ok(events) => events.iter().for_each(|data| self.event(data)),
            Err(error) => self.fail(error),
        }
        std::mem::take(&mut self.draft.deltas)
    }

    /// Nothing more is worth reading.
    pub fn is_done(&self) -> bool {
        self.is_done
    }

    pub fn fail(&mut self, error: ProviderError) {
        self.draft.end(Finish::Error(error));
        self.is_done = true;
    }

    /// The deltas that were still held back, and the reply.
    pub fn finish(mut self) -> (Vec<Delta>, Reply) {
        // What is no JSON here was cut off, which is reported below.
        let last =
            self.framer.finish().filter(|data| data.trim() == "[DONE]" || serde_json::from_str::<Value>(data).is_ok());
        if let Some(data) = last {
            self.event(&data);
        }
        let stray = self.framer.stray.trim();
        let error = match serde_json::from_str::<Value>(stray) {
            Ok(json) if !json["error"].is_null() => Some(ProviderError::from_event(&json)),
            _ if self.draft.is_whole => None,
            _ if stray.is_empty() || self.draft.reply != Reply::default() => {
                Some(ProviderError::new(ErrorKind::Network, "The connection ended before the reply was complete."))
            }
            _ if stray.starts_with('<') => Some(malformed("a web page. Check the base URL")),
            _ => Some(malformed(&format!("“{}”", clip(stray, 200)))),
        };
        if let Some(error) = error {
            self.fail(error);
        }
        (self.draft.deltas, self.draft.reply)
    }

    fn event(&mut self, data: &str) {
        if self.is_done {
            return;
        }
        if data.trim() == "[DONE]" {
            self.is_done = true;
            return self.draft.end(Finish::Complete);
        }
        match serde_json::from_str(data) {
            Ok(event) => self.reader.event(&event, &mut self.draft),
            Err(error) => self.fail(malformed(&format!("broken JSON ({error})"))),
        }
    }
}

fn malformed(what: &str) -> ProviderError {
    ProviderError::new(ErrorKind::Malformed, format!("In place of a streamed reply, the provider sent {what}."))
}
