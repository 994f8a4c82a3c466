//! What the model has been told in a chat.

use std::collections::BTreeSet;

use deskhand_agent as agent;
use deskhand_agent::providers;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{convert_all, stored_struct};

#[derive(Serialize, Deserialize)]
pub(super) struct Memory {
    history: History,
    events: Vec<String>,
    #[serde(default)]
    files: Vec<String>,
    /// How many files the model has heard of, and the pictures that go with the others.
    #[serde(default)]
    untold: (usize, Vec<Image>),
    denials: u32,
    overflowed_at: Option<u64>,
    context: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct History {
    messages: Vec<Message>,
    call_ids: BTreeSet<String>,
    prefix: String,
    tokens: u64,
}

#[derive(Serialize, Deserialize)]
enum Message {
    User { text: String, images: Vec<Image> },
    Assistant { text: String, calls: Vec<Call>, native: Option<Value> },
    Result { call_id: String, text: String, images: Vec<Image>, is_error: bool },
}

stored_struct!(Image for providers::Image {
    media_type: String = "media_type",
    base64: String = "base64",
});

stored_struct!(Call for providers::Call {
    id: String = "id",
    name: String = "name",
    arguments: String = "arguments",
});

impl From<agent::Memory> for Memory {
    fn from(memory: agent::Memory) -> Self {
        Self {
            events: memory.events,
            files: memory.files,
            denials: memory.denials,
            overflowed_at: memory.overflowed_at,
            context: memory.context,
            history: memory.history.into(),
            untold: (memory.files_told, convert_all(memory.untold_images)),
        }
    }
}

impl From<Memory> for agent::Memory {
    fn from(memory: Memory) -> Self {
        let (files_told, untold_images) = memory.untold;
        Self {
            events: memory.events,
            files: memory.files,
            denials: memory.denials,
            overflowed_at: memory.overflowed_at,
            context: memory.context,
            history: memory.history.into(),
            files_told,
            untold_images: convert_all(untold_images),
        }
    }
}

impl From<agent::History> for History {
    fn from(history: agent::History) -> Self {
        Self {
            call_ids: history.call_ids,
            prefix: history.prefix,
            tokens: history.tokens,
            messages: convert_all(history.messages),
        }
    }
}

impl From<History> for agent::History {
    fn from(history: History) -> Self {
        Self {
            call_ids: history.call_ids,
            prefix: history.prefix,
            tokens: history.tokens,
            messages: convert_all(history.messages),
        }
    }
}

impl From<providers::Message> for Message {
    fn from(message: providers::Message) -> Self {
        match message {
            providers::Message::User { text, images } => {
                Self::User { text, images: convert_all(images) }
            }
            providers::Message::Assistant { text, calls, native } => {
                Self::Assistant { text, calls: convert_all(calls), native }
            }
            providers::Message::Result { call_id, text, images, is_error } => {
                Self::Result { call_id, text, images: convert_all(images), is_error }
            }
        }
    }
}

impl From<Message> for providers::Message {
    fn from(message: Message) -> Self {
        match message {
            Message::User { text, images } => Self::User { text, images: convert_all(images) },
            Message::Assistant { text, calls, native } => {
                Self::Assistant { text, calls: convert_all(calls), native }
            }
            Message::Result { call_id, text, images, is_error } => {
                Self::Result { call_id, text, images: convert_all(images), is_error }
            }
        }
    }
}
