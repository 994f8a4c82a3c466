//! The body of a request to Gemini.
use serde_json::{Value, json};

use crate::providers::replay::{CallResult, Entry, arrange};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Image, Optional, Prompt, ToolDefinition};

/// The signature that Google says to put on a call that Gemini did not make.
const FOREIGN_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    body.json = json!({"systemInstruction": {"parts": [{"text": prompt.system}]}});
    if let Some(max_tokens) = connection.max_tokens
        && body.takes(Optional::MaxTokens)
    {
        body.json["generationConfig"]["maxOutputTokens"] = max_tokens.into();
    }
    let thinking = match connection.thinking() {
        Thinking::Unspecified => None,
        Thinking::Disabled => Some(json!({"thinkingBudget": 0})),
        Thinking::Level(level) => Some(match connection.thinking_budget(level) {
            Some(budget) => json!({"includeThoughts": true, "thinkingBudget": budget}),
            None => json!({"includeThoughts": true, "thinkingLevel": level}),
        }),
    };
    if let Some(thinking) = thinking
        && body.takes(Optional::Effort)
    {
        body.json["generationConfig"]["thinkingConfig"] = thinking;
    }
    if !prompt.tools.is_empty() {
        body.json["tools"] =
            json!([{"functionDeclarations": prompt.tools.iter().map(tool).collect::<Value>()}]);
    }
    body.json["contents"] = arrange(prompt.messages).iter().map(content).collect();
}

fn tool(ToolDefinition { name, description, schema }: &ToolDefinition) -> Value {
    // The older `parameters` takes only a part of JSON Schema.
    json!({"name": name, "description": description, "parametersJsonSchema": schema})
}

fn image(image: &Image) -> Value {
    json!({"inlineData": {"mimeType": image.media_type, "data": image.base64}})
}

fn content(entry: &Entry) -> Value {
    let (role, parts): (_, Value) = match entry {
        Entry::User { text, images } => {
            ("user", [json!({"text": text})].into_iter().chain(images.iter().map(image)).collect())
        }
        Entry::Assistant { native: Some(native), .. } => ("model", (*native).clone()),
        Entry::Assistant { text, calls, native: None } => {
            let mut parts = Vec::new();
            if !text.is_empty() {
                parts.push(json!({"text": text}));
            }
            for call in calls {
                let call = json!({"name": call.name, "args": call.replayable_arguments()});
                parts.push(json!({"functionCall": call, "thoughtSignature": FOREIGN_SIGNATURE}));
            }
            ("model", parts.into())
        }
        Entry::Results { results, native } => {
            let parts = native.and_then(Value::as_array).into_iter().flatten();
            let mut ids =
                parts.filter_map(|part| part.get("functionCall")).map(|call| call.get("id"));
            ("user", results.iter().map(|result| response(result, ids.next().flatten())).collect())
        }
    };
    json!({"role": role, "parts": parts})
}

/// `id` is echoed only where Gemini gave one.
fn response(CallResult { call, text, images, is_error }: &CallResult, id: Option<&Value>) -> Value {
    let mut response =
        json!({"name": call.name, "response": {if *is_error { "error" } else { "output" }: text}});
    if let Some(id) = id {
        response["id"] = id.clone();
    }
    if !images.is_empty() {
        response["parts"] = images.iter().map(image).collect();
    }
    json!({"functionResponse": response})
}
