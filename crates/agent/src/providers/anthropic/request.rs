//! The body of a request to Anthropic's Messages API.
use serde_json::{Value, json};

use crate::providers::replay::{CallResult, Entry, arrange, with_ids};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Call, Image, Optional, Prompt, ToolDefinition};

/// Anthropic requires `max_tokens`, so a request has this figure unless the user gives one.
const DEFAULT_MAX_TOKENS: u32 = 16_384;
/// Every model accepts this figure.
const SAFE_MAX_TOKENS: u32 = 4_096;
const MIN_THINKING_TOKENS: u32 = 1_024;

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    let wanted = connection
        .max_tokens
        .unwrap_or(DEFAULT_MAX_TOKENS.min(connection.facts.max_output.unwrap_or(u32::MAX)));
    let max_tokens = if wanted <= SAFE_MAX_TOKENS || body.takes(Optional::MaxTokens) {
        wanted
    } else {
        SAFE_MAX_TOKENS
    };
    body.json = json!({
        "model": connection.model,
        "stream": true,
        "max_tokens": max_tokens,
        "system": prompt.system,
    });
    body.offer_cache_control();
    match connection.thinking() {
        Thinking::Disabled => {
            body.offer(Optional::Effort, "thinking", Some(json!({"type": "disabled"})))
        }
        Thinking::Level(level) => think(body, level, max_tokens),
        Thinking::Unspecified => {}
    }
    if !prompt.tools.is_empty() {
        body.json["tools"] = prompt.tools.iter().map(tool).collect();
    }
    body.json["messages"] = arrange(prompt.messages).iter().map(message).collect();
}

fn think(body: &mut Body, level: &'static str, max_tokens: u32) {
    if let Some(budget) = body.connection.thinking_budget(level) {
        // Thinking counts towards `max_tokens`, so half is kept for the answer.
        let budget = budget.min(max_tokens / 2).max(MIN_THINKING_TOKENS);
        if budget < max_tokens {
            let thinking = json!({"type": "enabled", "budget_tokens": budget});
            body.offer(Optional::Effort, "thinking", Some(thinking));
        }
    } else if body.takes(Optional::Effort) {
        body.json["thinking"] = json!({"type": "adaptive"});
        body.json["output_config"] = json!({"effort": level});
        if body.takes(Optional::ReasoningSummary) {
            body.json["thinking"]["display"] = "summarized".into();
        }
    }
}

fn tool(ToolDefinition { name, description, schema }: &ToolDefinition) -> Value {
    json!({"name": name, "description": description, "input_schema": schema})
}

fn blocks(text: &str, images: &[Image]) -> Vec<Value> {
    let mut blocks = Vec::new();
    // Anthropic refuses a text block without text.
    if !text.trim().is_empty() {
        blocks.push(json!({"type": "text", "text": text}));
    }
    for image in images {
        let source =
            json!({"type": "base64", "media_type": image.media_type, "data": image.base64});
        blocks.push(json!({"type": "image", "source": source}));
    }
    blocks
}

fn message(entry: &Entry) -> Value {
    let (role, content) = match entry {
        Entry::User { text, images } => ("user", blocks(text, images)),
        Entry::Assistant { calls, native: Some(native), .. } => {
            ("assistant", with_ids(native, calls, "tool_use", "id"))
        }
        Entry::Assistant { text, calls, native: None } => {
            let call = |call: &Call| {
                let input = call.replayable_arguments();
                json!({"type": "tool_use", "id": call.id, "name": call.name, "input": input})
            };
            ("assistant", blocks(text, &[]).into_iter().chain(calls.iter().map(call)).collect())
        }
        Entry::Results { results, .. } => ("user", results.iter().map(result).collect()),
    };
    json!({"role": role, "content": content})
}

fn result(CallResult { call, text, images, is_error }: &CallResult) -> Value {
    let content = if images.is_empty() { json!(text) } else { blocks(text, images).into() };
    json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error})
}
