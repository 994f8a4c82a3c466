//! What the model has been told. Between compactions it only grows, so that provider caches hit.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::providers::{Call, Image, Message, Usage};

/// This figure is low, so that an estimate errs towards a full context.
pub(super) const BYTES_PER_TOKEN: usize = 3;

/// About what providers charge for a picture that fills a screen.
const TOKENS_PER_IMAGE: u64 = 1_600;

#[derive(Clone, Default)]
pub struct History {
    pub messages: Vec<Message>,
    pub call_ids: BTreeSet<String>,
    pub prefix: String,
    /// The size of the messages: the provider's last count, and an estimate for what came after.
    pub tokens: u64,
}

fn estimate(bytes: usize) -> u64 {
    bytes.div_ceil(BYTES_PER_TOKEN) as u64 + 4
}

impl History {
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn prefix_tokens(&self) -> u64 {
        estimate(self.prefix.len())
    }

    /// The tokens of a whole request.
    pub fn tokens(&self) -> u64 {
        self.prefix_tokens() + self.tokens
    }

    /// Takes the provider's count of the tokens. A server that truncates in silence reports too
    /// few, so a count is believed only down to half the estimate.
    pub fn count(&mut self, usage: Usage) {
        let floor =
            self.messages.iter().map(|message| estimate(message.text().len())).sum::<u64>() / 2;
        if usage.input > 0 {
            // The count is capped, so that adding to it cannot overflow.
            self.tokens = usage
                .tokens()
                .min(u64::from(u32::MAX))
                .saturating_sub(self.prefix_tokens())
                .max(floor);
        }
    }

    /// Sets the prefix, and says whether it has changed. A change drops the replayed reasoning,
    /// whose signatures are valid only after the prefix that they were made with.
    pub fn set_prefix(&mut self, prefix: &str) -> bool {
        let is_new = self.prefix != prefix;
        if is_new {
            prefix.clone_into(&mut self.prefix);
            for message in &mut self.messages {
                if let Message::Assistant { native, .. } = message {
                    *native = None;
                }
            }
        }
        is_new
    }

    pub fn restart(&mut self, text: String) {
        self.messages = Vec::new();
        self.tokens = 0;
        self.user(text);
    }

    pub fn user(&mut self, text: String) {
        self.tokens += estimate(text.len());
        self.messages.push(Message::user(text));
    }

    /// Adds a reply, and gives a new id to each call that has none or repeats one. An empty reply
    /// is left out, as providers refuse it.
    pub fn assistant(&mut self, text: String, calls: &mut [Call], native: Option<Value>) {
        for call in calls.iter_mut() {
            let mut number = self.call_ids.len();
            while call.id.is_empty() || !self.call_ids.insert(call.id.clone()) {
                // The id has nine letters and digits, which is the only form that Mistral takes.
                call.id = format!("dh{number:07}");
                number += 1;
            }
        }
        if !text.trim().is_empty() || !calls.is_empty() {
            let call_bytes: usize =
                calls.iter().map(|call| call.name.len() + call.arguments.len()).sum();
            self.tokens += estimate(text.len() + call_bytes);
            self.messages.push(Message::Assistant { text, calls: calls.to_vec(), native });
        }
    }

    pub fn result(&mut self, call: &Call, text: String, is_error: bool) {
        self.tokens += estimate(text.len());
        self.messages.push(Message::Result {
            call_id: call.id.clone(),
            text,
            images: Vec::new(),
            is_error,
        });
    }

    /// Adds a picture to the result or the message that was just given.
    pub fn illustrate(&mut self, image: Image) {
        if let Some(Message::Result { images, .. } | Message::User { images, .. }) =
            self.messages.last_mut()
        {
            self.tokens += TOKENS_PER_IMAGE;
            images.push(image);
        }
    }

    /// The calls of the last reply that have no result yet.
    pub fn open_calls(&self) -> Vec<Call> {
        let answered = self
            .messages
            .iter()
            .rev()
            .take_while(|message| matches!(message, Message::Result { .. }))
            .count();
        match self.messages.iter().nth_back(answered) {
            Some(Message::Assistant { calls, .. }) => {
                calls.iter().skip(answered).cloned().collect()
            }
            _ => Vec::new(),
        }
    }
}
