use serde_json::{Value, json};

use crate::providers::replay::{Answer, Said, arrange, with_ids};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Call, Image, Optional, Prompt, ToolDefinition};

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    // Otherwise OpenAI keeps the conversation for 30 days.
    body.json = json!({"model": connection.model, "stream": true, "store": false, "instructions": prompt.system});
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
    json!({"type": "function", "name": name, "description": description, "parameters": schema, "strict": false})
}

fn content(text: &str, images: &[Image]) -> Value {
    let images = images
        .iter()
        .map(|image| json!({"type": "input_image", "image_url": image.url(), "detail": "auto"}));
    [json!({"type": "input_text", "text": text})].into_iter().chain(images).collect()
}

fn items(said: &Said) -> Vec<Value> {
    match said {
        Said::User { text, images } => {
            vec![json!({"role": "user", "content": content(text, images)})]
        }
        Said::Assistant { calls, native: Some(native), .. } => {
            with_ids(native, calls, "function_call", "call_id")
        }
        Said::Assistant { text, calls, native: None } => {
            let call = |call: &Call| json!({"type": "function_call", "call_id": call.id, "name": call.name, "arguments": call.replayable_text()});
            let message = json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]});
            (!text.is_empty())
                .then_some(message)
                .into_iter()
                .chain(calls.iter().map(call))
                .collect()
        }
        Said::Results { answers, .. } => answers.iter().map(output).collect(),
    }
}

fn output(Answer { call, text, images, .. }: &Answer) -> Value {
    let output = if images.is_empty() { json!(text) } else { content(text, images) };
    json!({"type": "function_call_output", "call_id": call.id, "output": output})
}
