//! The events of a reply from Gemini.
use serde_json::Value;

use crate::providers::decoder::{Draft, Reader};
use crate::providers::usage::number;
use crate::providers::{Call, ErrorKind, Finish, ProviderError, Reply, Usage};

#[derive(Default)]
pub struct Stream {
    parts: Vec<Value>,
}

impl Reader for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) {
        if !event["error"].is_null() {
            return draft.end(Finish::Error(ProviderError::from_event(event)));
        }
        if let Some(usage) = event.get("usageMetadata") {
            let output = number(usage, "/candidatesTokenCount")
                .saturating_add(number(usage, "/thoughtsTokenCount"));
            let input = number(usage, "/promptTokenCount");
            let cached = number(usage, "/cachedContentTokenCount");
            draft.reply.usage = Usage { input, output, cached, ..Usage::default() };
        }
        let candidate = &event["candidates"][0];
        for part in candidate["content"]["parts"].as_array().into_iter().flatten() {
            self.part(part, draft);
        }
        match candidate["finishReason"].as_str() {
            _ if event["promptFeedback"]["blockReason"].is_string() => draft.end(Finish::Refusal),
            None | Some("FINISH_REASON_UNSPECIFIED") => {}
            Some("STOP") => draft.end(Finish::Complete),
            Some("MAX_TOKENS" | "CONTINUATION") => draft.end(Finish::Length),
            Some("SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII") => {
                draft.end(Finish::Refusal)
            }
            Some(reason) => {
                let message = format!(
                    "Gemini gave up ({reason}). {}",
                    candidate["finishMessage"].as_str().unwrap_or_default()
                );
                draft.end(Finish::Error(ProviderError::new(ErrorKind::Other, message.trim_end())));
            }
        }
    }

    fn native(&mut self, _: &Reply) -> Value {
        std::mem::take(&mut self.parts).into()
    }
}

impl Stream {
    fn part(&mut self, part: &Value, draft: &mut Draft) {
        if part["thought"] == true {
            draft.reasoning(&part["text"])
        } else {
            draft.text(&part["text"])
        }
        if let Some(call) = part.get("functionCall") {
            let text = |field: &str| call[field].as_str().unwrap_or_default().to_owned();
            draft.reply.calls.push(Call {
                id: text("id"),
                name: text("name"),
                arguments: call["args"].to_string(),
            });
        }
        // A signature must stay on the very part that brought it, even an empty one. Other text is
        // joined.
        let is_plain =
            |part: &Value| part["text"].is_string() && part.get("thoughtSignature").is_none();
        let last = self
            .parts
            .last_mut()
            .filter(|last| is_plain(part) && is_plain(last) && last["thought"] == part["thought"]);
        match last.and_then(|last| last.get_mut("text")) {
            Some(Value::String(text)) => text.push_str(part["text"].as_str().unwrap_or_default()),
            _ if is_plain(part) && part["text"] == "" => {}
            _ => self.parts.push(part.clone()),
        }
    }
}
