//! What all protocols' requests share.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{
    Connection, Message, Optional, Prompt, Protocol, Secrets, Vendor, anthropic, gemini,
    openai_chat, openai_responses,
};
use deskhand_base::base_url::encoded;

/// A connection, with all that it takes to use it.
#[derive(Clone)]
pub struct Client {
    pub connection: Connection,
    pub secrets: Secrets,
    pub refused: BTreeSet<Optional>,
}

pub struct Request {
    pub url: String,
    pub headers: Vec<(String, String)>,
    /// The JSON to post. A request without a body is a GET.
    pub body: Option<String>,
    /// The optional parts that it has.
    pub optional: Vec<Optional>,
}

/// A request's body, as a protocol fills it.
pub(super) struct Body<'a> {
    pub json: Value,
    pub connection: &'a Connection,
    refused: &'a BTreeSet<Optional>,
    sent: Vec<Optional>,
}

impl Body<'_> {
    /// Whether to include `part`, which the provider has not refused before. A yes is recorded as
    /// sending it.
    pub fn takes(&mut self, part: Optional) -> bool {
        let is_taken = !self.refused.contains(&part);
        if is_taken && !self.sent.contains(&part) {
            self.sent.push(part);
        }
        is_taken
    }

    /// Sets `field` to `value`, if there is one and the provider has not refused `part`.
    pub fn offer(&mut self, part: Optional, field: &str, value: Option<impl Into<Value>>) {
        if let Some(value) = value
            && self.takes(part)
        {
            self.json[field] = value.into();
        }
    }

    /// Marks the whole prompt for Anthropic's cache, which is the only one that must be asked for.
    pub fn offer_cache_control(&mut self) {
        let control = if self.connection.caches_long {
            json!({"type": "ephemeral", "ttl": "1h"})
        } else {
            json!({"type": "ephemeral"})
        };
        self.offer(Optional::Caching, "cache_control", Some(control));
    }
}

impl Client {
    pub fn request(&self, prompt: &Prompt) -> Request {
        let connection = &self.connection;
        let mut body =
            Body { json: json!({}), connection, refused: &self.refused, sent: Vec::new() };
        let (fill, path): (fn(&mut Body, &Prompt), _) = match connection.protocol {
            Protocol::OpenaiChat => (openai_chat::body, "/chat/completions".to_owned()),
            Protocol::OpenaiResponses => (openai_responses::body, "/responses".to_owned()),
            Protocol::Anthropic => (anthropic::body, "/messages".to_owned()),
            Protocol::Gemini => {
                let model = encoded(connection.model.trim_start_matches("models/"));
                (gemini::body, format!("/models/{model}:streamGenerateContent?alt=sse"))
            }
        };
        if prompt.messages.iter().any(Message::has_images) && !body.takes(Optional::Images) {
            let messages = &Vec::from_iter(prompt.messages.iter().map(Message::without_images));
            fill(&mut body, &Prompt { messages, ..*prompt });
        } else {
            fill(&mut body, prompt);
        }
        Request { optional: body.sent, ..self.addressed(&path, Some(body.json.to_string())) }
    }

    pub(super) fn addressed(&self, path: &str, body: Option<String>) -> Request {
        let Self { connection, secrets, .. } = self;
        let mut headers: Vec<(&str, String)> = Vec::new();
        if body.is_some() {
            headers.push(("Content-Type", "application/json".to_owned()));
        }
        if let Some(key) = secrets.key.clone() {
            headers.push(match (connection.protocol, connection.vendor()) {
                (Protocol::Anthropic, _) => ("x-api-key", key),
                (Protocol::Gemini, _) => ("x-goog-api-key", key),
                (_, Vendor::Azure) => ("api-key", key),
                _ => ("Authorization", format!("Bearer {key}")),
            });
        }
        if connection.protocol == Protocol::Anthropic {
            headers.push(("anthropic-version", "2023-06-01".to_owned()));
            headers.push(("anthropic-dangerous-direct-browser-access", "true".to_owned()));
        }
        // A custom header replaces the standard one of the same name.
        headers.retain(|(name, _)| {
            !secrets.headers.iter().any(|(custom, _)| custom.eq_ignore_ascii_case(name))
        });
        let headers = headers
            .into_iter()
            .map(|(name, value)| (name.to_owned(), value))
            .chain(secrets.headers.iter().cloned());
        Request {
            url: connection.base_url.join(path),
            headers: headers.collect(),
            body,
            optional: Vec::new(),
        }
    }
}
