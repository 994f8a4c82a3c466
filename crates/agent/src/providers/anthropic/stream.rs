//! The events of a reply from Anthropic's Messages API.
use std::collections::BTreeMap;

use serde_json::{Map, Value};

use crate::providers::decoder::{Draft, Reader};
use crate::providers::usage::number;
use crate::providers::{Call, ErrorKind, Finish, ProviderError, Reply, Usage};

#[derive(Default)]
pub struct Stream {
    blocks: BTreeMap<u64, Block>,
    /// Later figures replace earlier ones, and not all are repeated.
    usage: Map<String, Value>,
}

struct Block {
    content: Value,
    /// The block's index among the reply's calls, if it is a call.
    call: Option<usize>,
}

impl Reader for Stream {
    fn event(&mut self, event: &Value, draft: &mut Draft) {
        let index = event["index"].as_u64().unwrap_or_default();
        match event["type"].as_str() {
            Some("message_start") => self.count(&event["message"]["usage"], draft),
            Some("content_block_start") if event["content_block"].is_object() => {
                self.start(index, &event["content_block"], draft)
            }
            Some("content_block_delta") => self.extend(index, &event["delta"], draft),
            Some("message_delta") => {
                self.count(&event["usage"], draft);
                stop(&event["delta"], draft);
            }
            Some("message_stop") => {
                draft.end(Finish::Complete);
                draft.is_over = true;
            }
            _ if !event["error"].is_null() => {
                draft.end(Finish::Error(ProviderError::from_event(event)))
            }
            _ => {}
        }
    }

    fn native(&mut self, reply: &Reply) -> Value {
        let is_blank = |block: &Block| {
            block.content["type"] == "text"
                && block.content["text"].as_str().is_none_or(|text| text.trim().is_empty())
        };
        let content = |Block { mut content, call }| {
            if let Some(call) = call {
                content["input"] = reply.calls[call].replayable_arguments();
            }
            content
        };
        std::mem::take(&mut self.blocks)
            .into_values()
            .filter(|block| !is_blank(block))
            .map(content)
            .collect()
    }
}

impl Stream {
    fn start(&mut self, index: u64, content: &Value, draft: &mut Draft) {
        draft.text(&content["text"]);
        draft.reasoning(&content["thinking"]);
        let mut call = None;
        if content["type"] == "tool_use" {
            let text = |field: &str| content[field].as_str().unwrap_or_default().to_owned();
            // Anthropic starts with an empty input, and some imitations with the whole one.
            let has_input = content["input"].as_object().is_some_and(|input| !input.is_empty());
            let arguments = if has_input { content["input"].to_string() } else { String::new() };
            call = Some(draft.reply.calls.len());
            draft.reply.calls.push(Call { id: text("id"), name: text("name"), arguments });
        }
        self.blocks.insert(index, Block { content: content.clone(), call });
    }

    fn extend(&mut self, index: u64, delta: &Value, draft: &mut Draft) {
        let Some(block) = self.blocks.get_mut(&index) else { return };
        draft.text(&delta["text"]);
        draft.reasoning(&delta["thinking"]);
        for field in ["text", "thinking", "signature"] {
            let Some(piece) = delta[field].as_str() else { continue };
            match &mut block.content[field] {
                Value::String(text) => text.push_str(piece),
                absent => *absent = piece.into(),
            }
        }
        if let Some((call, piece)) = block.call.zip(delta["partial_json"].as_str()) {
            draft.reply.calls[call].arguments.push_str(piece);
        }
    }

    fn count(&mut self, usage: &Value, draft: &mut Draft) {
        for (name, count) in usage.as_object().into_iter().flatten() {
            if count.is_u64() {
                self.usage.insert(name.clone(), count.clone());
            }
        }
        let usage = Value::Object(self.usage.clone());
        let cached = number(&usage, "/cache_read_input_tokens");
        let stored = number(&usage, "/cache_creation_input_tokens");
        let input = number(&usage, "/input_tokens").saturating_add(cached).saturating_add(stored);
        draft.reply.usage =
            Usage { input, output: number(&usage, "/output_tokens"), cached, stored, cost: None };
    }
}

fn stop(delta: &Value, draft: &mut Draft) {
    let finish = match delta["stop_reason"].as_str() {
        None => return,
        Some("max_tokens" | "model_context_window_exceeded") => Finish::Length,
        Some("refusal") => {
            if draft.reply.text.is_empty() {
                draft.text(&delta["stop_details"]["explanation"]);
            }
            Finish::Refusal
        }
        Some(reason @ "schema_enforcement_failed") => Finish::Error(ProviderError::new(
            ErrorKind::Other,
            format!("The model wrote a broken tool call ({reason})."),
        )),
        Some(_) => Finish::Complete,
    };
    draft.end(finish);
}
