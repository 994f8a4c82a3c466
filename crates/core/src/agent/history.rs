//! What the model has been told. It only ever grows, so that provider caches hit.

use std::collections::HashSet;

use crate::providers::{Call, Message};

#[derive(Default)]
pub(super) struct History {
    messages: Vec<Message>,
    call_ids: HashSet<String>,
}

impl History {
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    pub fn user(&mut self, text: String) {
        self.messages.push(Message::User { text });
    }

    /// Gives a new id to each call that has none or repeats one. An empty reply is left out, as providers refuse it.
    pub fn assistant(&mut self, text: String, calls: &mut [Call]) {
        for call in calls.iter_mut() {
            let mut number = self.call_ids.len();
            while call.id.is_empty() || !self.call_ids.insert(call.id.clone()) {
                // Nine letters and digits, which is all that Mistral takes.
                call.id = format!("dh{number:07}");
                number += 1;
            }
        }
        if !text.trim().is_empty() || !calls.is_empty() {
            self.messages.push(Message::Assistant { text, calls: calls.to_vec() });
        }
    }

    pub fn result(&mut self, call: &Call, text: String, is_error: bool) {
        self.messages.push(Message::Result { call_id: call.id.clone(), text, is_error });
    }
}
