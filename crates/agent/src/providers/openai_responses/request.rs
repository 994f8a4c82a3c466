//! The body of a request to OpenAI's Responses API.
use serde_json::{Value, json};

use crate::providers::replay::{CallResult, Entry, arrange, with_ids};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Image, Optional, Prompt, ToolDefinition};

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    // Without `store: false`, OpenAI keeps the conversation for 30 days.
    body.json = json!({
        "model": connection.model,
        "stream": true,
        "store": false,
        "instructions": prompt.system,
    });
    body.offer(Optional::MaxTokens, "max_output_tokens", connection.max_tokens);
    body.offer(Optional::Caching, "prompt_cache_key", Some(prompt.cache_key));
    body.offer(Optional::EncryptedReasoning, "include", Some(["reasoning.encrypted_content"]));
    match connection.thinking() {
        Thinking::Disabled => {
            body.offer(Optional::Effort, "reasoning", Some(json!({"effort": "none"})))
        }
        Thinking::Level(level) if body.takes(Optional::Effort) => {
            body.json["reasoning"] = json!({"effort": level});
            if body.takes(Optional::ReasoningSummary) {
                body.json["reasoning"]["summary"] = "auto".into();
            }
        }
        _ => {}
    }
    if !prompt.tools.is_empty() {
        body.json["tools"] = prompt.tools.iter().map(tool).collect();
    }
    body.json["input"] = arrange(prompt.messages).iter().flat_map(items).collect();
}

fn tool(ToolDefinition { name, description, schema }: &ToolDefinition) -> Value {
    // Strict mode would make every argument required.
    json!({
        "type": "function",
        "name": name,
        "description": description,
        "parameters": schema,
        "strict": false,
    })
}

fn content(text: &str, images: &[Image]) -> Value {
    let images = images
        .iter()
        .map(|image| json!({"type": "input_image", "image_url": image.url(), "detail": "auto"}));
    [json!({"type": "input_text", "text": text})].into_iter().chain(images).collect()
}

fn items(entry: &Entry) -> Vec<Value> {
    match entry {
        Entry::User { text, images } => {
            vec![json!({"role": "user", "content": content(text, images)})]
        }
        Entry::Assistant { calls, native: Some(native), .. } => {
            with_ids(native, calls, "function_call", "call_id")
        }
        Entry::Assistant { text, calls, native: None } => {
            let mut items = Vec::new();
            if !text.is_empty() {
                let content = json!([{"type": "output_text", "text": text}]);
                items.push(json!({"type": "message", "role": "assistant", "content": content}));
            }
            for call in calls {
                items.push(json!({
                    "type": "function_call",
                    "call_id": call.id,
                    "name": call.name,
                    "arguments": call.replayable_text(),
                }));
            }
            items
        }
        Entry::Results { results, .. } => results.iter().map(output).collect(),
    }
}

fn output(CallResult { call, text, images, .. }: &CallResult) -> Value {
    let output = if images.is_empty() { json!(text) } else { content(text, images) };
    json!({"type": "function_call_output", "call_id": call.id, "output": output})
}
