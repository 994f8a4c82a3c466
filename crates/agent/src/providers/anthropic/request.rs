use serde_json::{Value, json};

use crate::providers::replay::{Answer, Said, arrange, with_ids};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Call, Image, Optional, Prompt, ToolDefinition};

/// `max_tokens` is required. Every model takes the lower figure.
const USUAL_TOKENS: u32 = 16_384;
const SAFE_TOKENS: u32 = 4_096;
const LEAST_BUDGET: u32 = 1_024;

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    let wanted = connection
        .max_tokens
        .unwrap_or(USUAL_TOKENS.min(connection.facts.max_output.unwrap_or(u32::MAX)));
    let max_tokens =
        if wanted <= SAFE_TOKENS || body.takes(Optional::MaxTokens) { wanted } else { SAFE_TOKENS };
    body.json = json!({"model": connection.model, "stream": true, "max_tokens": max_tokens, "system": prompt.system});
    body.offer_cache_control();
    match connection.thinking() {
        Thinking::Disabled => {
            body.offer(Optional::Effort, "thinking", Some(json!({"type": "disabled"})))
        }
        Thinking::Level(level) => think(body, level, max_tokens),
        Thinking::Unsaid => {}
    }
    if !prompt.tools.is_empty() {
        body.json["tools"] = prompt.tools.iter().map(tool).collect();
    }
    body.json["messages"] = arrange(prompt.messages).iter().map(message).collect();
}

fn think(body: &mut Body, level: &'static str, max_tokens: u32) {
    if let Some(budget) = body.connection.thinking_budget(level) {
        // Thinking counts towards `max_tokens`, so half is kept for the answer.
        let budget = Some(budget.min(max_tokens / 2).max(LEAST_BUDGET))
            .filter(|&budget| budget < max_tokens);
        body.offer(
            Optional::Effort,
            "thinking",
            budget.map(|budget| json!({"type": "enabled", "budget_tokens": budget})),
        );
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

/// A text block without text is refused.
fn blocks(text: &str, images: &[Image]) -> Vec<Value> {
    let image = |it: &Image| json!({"type": "image", "source": {"type": "base64", "media_type": it.media_type, "data": it.base64}});
    (!text.trim().is_empty())
        .then(|| json!({"type": "text", "text": text}))
        .into_iter()
        .chain(images.iter().map(image))
        .collect()
}

fn message(said: &Said) -> Value {
    let (role, content) = match said {
        Said::User { text, images } => ("user", blocks(text, images)),
        Said::Assistant { calls, native: Some(native), .. } => {
            ("assistant", with_ids(native, calls, "tool_use", "id"))
        }
        Said::Assistant { text, calls, native: None } => {
            let call = |call: &Call| json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.replayable_arguments()});
            ("assistant", blocks(text, &[]).into_iter().chain(calls.iter().map(call)).collect())
        }
        Said::Results { answers, .. } => ("user", answers.iter().map(result).collect()),
    };
    json!({"role": role, "content": content})
}

fn result(Answer { call, text, images, is_error }: &Answer) -> Value {
    let content = if images.is_empty() { json!(text) } else { blocks(text, images).into() };
    json!({"type": "tool_result", "tool_use_id": call.id, "content": content, "is_error": is_error})
}
