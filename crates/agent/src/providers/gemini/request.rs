use serde_json::{Value, json};

use crate::providers::replay::{Answer, Said, arrange};
use crate::providers::request::Body;
use crate::providers::thinking::Thinking;
use crate::providers::{Call, Image, Optional, Prompt, ToolDefinition};

/// What Google says to put on a call that Gemini did not make.
const FOREIGN_SIGNATURE: &str = "skip_thought_signature_validator";

pub fn body(body: &mut Body, prompt: &Prompt) {
    let connection = body.connection;
    body.json = json!({"systemInstruction": {"parts": [{"text": prompt.system}]}});
    if let Some(max_tokens) = connection.max_tokens.filter(|_| body.takes(Optional::MaxTokens)) {
        body.json["generationConfig"]["maxOutputTokens"] = max_tokens.into();
    }
    let thinking = match connection.thinking() {
        Thinking::Unsaid => None,
        Thinking::Disabled => Some(json!({"thinkingBudget": 0})),
        Thinking::Level(level) => Some(match connection.thinking_budget(level) {
            Some(budget) => json!({"includeThoughts": true, "thinkingBudget": budget}),
            None => json!({"includeThoughts": true, "thinkingLevel": level}),
        }),
    };
    if let Some(thinking) = thinking.filter(|_| body.takes(Optional::Effort)) {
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

fn content(said: &Said) -> Value {
    let (role, parts): (_, Value) = match said {
        Said::User { text, images } => {
            ("user", [json!({"text": text})].into_iter().chain(images.iter().map(image)).collect())
        }
        Said::Assistant { native: Some(native), .. } => ("model", (*native).clone()),
        Said::Assistant { text, calls, native: None } => {
            let call = |call: &Call| json!({"functionCall": {"name": call.name, "args": call.replayable_arguments()}, "thoughtSignature": FOREIGN_SIGNATURE});
            (
                "model",
                (!text.is_empty())
                    .then(|| json!({"text": text}))
                    .into_iter()
                    .chain(calls.iter().map(call))
                    .collect(),
            )
        }
        Said::Results { answers, native } => {
            let parts = native.and_then(Value::as_array).into_iter().flatten();
            let mut ids =
                parts.filter_map(|part| part.get("functionCall")).map(|call| call.get("id"));
            ("user", answers.iter().map(|answer| response(answer, ids.next().flatten())).collect())
        }
    };
    json!({"role": role, "parts": parts})
}

/// `id` is echoed only where Gemini gave one.
fn response(Answer { call, text, images, is_error }: &Answer, id: Option<&Value>) -> Value {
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
