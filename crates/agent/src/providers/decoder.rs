//! From the bytes of a streamed reply to its deltas and, at the end, the reply.

use serde_json::Value;

use super::sse::Framer;
use super::{
    Delta, ErrorKind, Finish, Protocol, ProviderError, Reply, anthropic, gemini, openai_chat,
    openai_responses,
};
use deskhand_base::text::clip;

const MAX_STREAM_BYTES: usize = 100_000_000;

/// What a protocol makes of the events of one stream.
pub(super) trait Reader {
    fn event(&mut self, event: &Value, draft: &mut Draft);
    /// The finished reply in the provider's own form, as it is to be sent back. It is null where
    /// only its text and calls can be sent back.
    fn native(&mut self, reply: &Reply) -> Value;
}

/// The reply so far, as a protocol's reader builds it.
#[derive(Default)]
pub(super) struct Draft {
    pub reply: Reply,
    /// The provider has said why the reply ends, or that it has ended.
    pub is_whole: bool,
    /// Nothing more will come.
    pub is_over: bool,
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

    /// Records why the reply ends. A more severe reason outranks a milder one, whichever comes
    /// first.
    pub fn end(&mut self, finish: Finish) {
        let severity = |finish: &Finish| match finish {
            Finish::Complete => 0,
            Finish::Length => 1,
            Finish::Refusal => 2,
            Finish::Error(_) => 3,
        };
        if severity(&finish) > severity(&self.reply.finish) {
            self.reply.finish = finish;
        }
        self.is_whole = true;
    }
}

pub struct Decoder {
    framer: Framer,
    reader: Box<dyn Reader>,
    draft: Draft,
    received: usize,
}

impl Decoder {
    pub fn new(protocol: Protocol) -> Self {
        let reader: Box<dyn Reader> = match protocol {
            Protocol::OpenaiChat => Box::<openai_chat::Stream>::default(),
            Protocol::OpenaiResponses => Box::<openai_responses::Stream>::default(),
            Protocol::Anthropic => Box::<anthropic::Stream>::default(),
            Protocol::Gemini => Box::<gemini::Stream>::default(),
        };
        Self { framer: Framer::default(), reader, draft: Draft::default(), received: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Vec<Delta> {
        self.received = self.received.saturating_add(bytes.len());
        match self.framer.push(bytes) {
            Ok(_) if self.received > MAX_STREAM_BYTES => self.fail(malformed("more than 100 MB")),
            Ok(events) => {
                for data in &events {
                    self.event(data);
                }
            }
            Err(error) => self.fail(error),
        }
        std::mem::take(&mut self.draft.deltas)
    }

    /// Whether the rest of the stream can be left unread.
    pub fn is_done(&self) -> bool {
        self.draft.is_over
    }

    pub fn fail(&mut self, error: ProviderError) {
        self.draft.end(Finish::Error(error));
        self.draft.is_over = true;
    }

    /// The deltas that were still held back, and the reply.
    pub fn finish(mut self) -> (Vec<Delta>, Reply) {
        // A last event that is not JSON was cut off, which is reported below.
        let last = self
            .framer
            .finish()
            .filter(|data| data.trim() == "[DONE]" || serde_json::from_str::<Value>(data).is_ok());
        if let Some(data) = last {
            self.event(&data);
        }
        let stray = self.framer.stray.trim();
        let error = match serde_json::from_str::<Value>(stray) {
            Ok(json) if !json["error"].is_null() => Some(ProviderError::from_event(&json)),
            _ if self.draft.is_whole => None,
            _ if stray.is_empty() || self.draft.reply != Reply::default() => {
                Some(ProviderError::new(
                    ErrorKind::Interrupted,
                    "The connection ended before the reply was complete.",
                ))
            }
            _ if stray.starts_with('<') => Some(malformed("a web page. Check the base URL")),
            _ => Some(malformed(&format!("“{}”", clip(stray, 200)))),
        };
        if let Some(error) = error {
            self.fail(error);
        }
        let native = match self.draft.reply.finish {
            Finish::Complete => self.reader.native(&self.draft.reply),
            _ => Value::Null,
        };
        let native = if native.is_null() { None } else { Some(native) };
        (self.draft.deltas, Reply { native, ..self.draft.reply })
    }

    fn event(&mut self, data: &str) {
        if self.draft.is_over {
            return;
        }
        if data.trim() == "[DONE]" {
            self.draft.is_over = true;
            return self.draft.end(Finish::Complete);
        }
        match serde_json::from_str(data) {
            Ok(event) => self.reader.event(&event, &mut self.draft),
            Err(error) => self.fail(malformed(&format!("broken JSON ({error})"))),
        }
    }
}

fn malformed(what: &str) -> ProviderError {
    ProviderError::new(
        ErrorKind::Malformed,
        format!("In place of a streamed reply, the provider sent {what}."),
    )
}
