//! The body of a Chat Completions request, with the quirks of each vendor.
use serde_json::{Value, json};

use crate::providers::replay::{CallResult, Entry, arrange};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Call, Image, Optional, Prompt, ToolDefinition, Vendor};

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    let vendor = connection.vendor();
    let is_openai = matches!(vendor, Vendor::OpenAi | Vendor::Azure);
    body.json = json!({"model": connection.model, "stream": true});
    // Mistral sends the usage anyway, and can refuse the option.
    if vendor != Vendor::Mistral {
        body.offer(Optional::Usage, "stream_options", Some(json!({"include_usage": true})));
    }
    body.offer(
        Optional::MaxTokens,
        if is_openai { "max_completion_tokens" } else { "max_tokens" },
        connection.max_tokens,
    );
    if is_openai || vendor == Vendor::Mistral {
        body.offer(Optional::Caching, "prompt_cache_key", Some(prompt.cache_key));
    }
    if connection.has_cache_lifetime() {
        body.offer_cache_control();
    }
    effort(body);
    if !prompt.tools.is_empty() {
        body.json["tools"] = prompt.tools.iter().map(tool).collect();
    }

    let mut messages = vec![json!({"role": "system", "content": prompt.system})];
    for entry in arrange(prompt.messages) {
        match entry {
            Entry::User { text, images } => user(&mut messages, text, images, vendor),
            Entry::Assistant { text, calls, native } => {
                messages.push(assistant(body, text, &calls, native))
            }
            Entry::Results { results, .. } => {
                for CallResult { call, text, .. } in &results {
                    messages
                        .push(json!({"role": "tool", "tool_call_id": call.id, "content": text}));
                }
                // A tool's message holds only text.
                let images: Vec<Image> =
                    results.iter().flat_map(|result| result.images).cloned().collect();
                if !images.is_empty() {
                    user(&mut messages, "The images of the results above:", &images, vendor);
                }
            }
        }
    }
    body.json["messages"] = messages.into();
}

fn effort(body: &mut Body) {
    let vendor = body.connection.vendor();
    let model = body.connection.model.to_lowercase();
    let level = match body.connection.thinking() {
        Thinking::Unspecified => return,
        Thinking::Disabled => "none",
        Thinking::Level(level) => level,
    };
    let level = match (vendor, level) {
        (Vendor::OpenRouter, _) => {
            return body.offer(Optional::Effort, "reasoning", Some(json!({"effort": level})));
        }
        (Vendor::DeepSeek, "none") => {
            return body.offer(Optional::Effort, "thinking", Some(json!({"type": "disabled"})));
        }
        (Vendor::DeepSeek, "medium") => "high",
        (Vendor::Groq, _) if level != "none" && model.contains("qwen") => "default",
        (Vendor::Mistral, _) if !model.contains("large") => "high",
        _ => level,
    };
    body.offer(Optional::Effort, "reasoning_effort", Some(level));
}

fn tool(ToolDefinition { name, description, schema }: &ToolDefinition) -> Value {
    let function = json!({"name": name, "description": description, "parameters": schema});
    json!({"type": "function", "function": function})
}

fn user(messages: &mut Vec<Value>, text: &str, images: &[Image], vendor: Vendor) {
    // Mistral refuses a user's message straight after a tool's.
    if vendor == Vendor::Mistral && messages.last().is_some_and(|last| last["role"] == "tool") {
        messages.push(json!({"role": "assistant", "content": "Noted."}));
    }
    let pictures =
        images.iter().map(|image| json!({"type": "image_url", "image_url": {"url": image.url()}}));
    let content = if images.is_empty() {
        json!(text)
    } else {
        [json!({"type": "text", "text": text})].into_iter().chain(pictures).collect()
    };
    messages.push(json!({"role": "user", "content": content}));
}

fn assistant(body: &mut Body, text: &str, calls: &[Call], native: Option<&Value>) -> Value {
    let native = native.unwrap_or(&Value::Null);
    let content = if text.is_empty() { Value::Null } else { text.into() };
    let mut message = json!({"role": "assistant", "content": content});
    // DeepSeek wants the field on every reply, whoever wrote it.
    if body.connection.vendor() == Vendor::DeepSeek && body.takes(Optional::EarlierReasoning) {
        message["reasoning_content"] = "".into();
    }
    for (name, value) in native["fields"].as_object().into_iter().flatten() {
        if body.takes(Optional::EarlierReasoning) {
            message[name] = value.clone();
        }
    }
    let call = |(index, call): (usize, &Call)| {
        let function = json!({"name": call.name, "arguments": call.replayable_text()});
        let mut call = json!({"id": call.id, "type": "function", "function": function});
        if let Some(extra) = native["extras"].get(index).filter(|extra| !extra.is_null()) {
            call["extra_content"] = extra.clone();
        }
        call
    };
    if !calls.is_empty() {
        message["tool_calls"] = calls.iter().enumerate().map(call).collect();
    }
    message
}
