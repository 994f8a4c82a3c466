use serde_json::{Value, json};

use crate::providers::{Call, Connection, Message, Prompt, Request, ToolDefinition};

pub fn request(connection: &Connection, prompt: &Prompt) -> Request {
    let system = json!({"role": "system", "content": prompt.system});
    let messages: Vec<Value> = [system].into_iter().chain(prompt.messages.iter().map(message)).collect();
    let mut body = json!({"model": connection.model, "stream": true, "stream_options": {"include_usage": true}});
    if !prompt.tools.is_empty() {
        body["tools"] = prompt.tools.iter().map(tool).collect();
    }
    body["messages"] = messages.into();

    let mut headers = vec![("Content-Type".to_owned(), "application/json".to_owned())];
    headers.extend(connection.key.iter().map(|key| ("Authorization".to_owned(), format!("Bearer {key}"))));
    Request { url: connection.base_url.join("/chat/completions"), headers, body: body.to_string() }
}

fn tool(ToolDefinition { name, description, schema }: &ToolDefinition) -> Value {
    json!({"type": "function", "function": {"name": name, "description": description, "parameters": schema}})
}

fn message(message: &Message) -> Value {
    match message {
        Message::User { text } => json!({"role": "user", "content": text}),
        Message::Assistant { text, calls } if calls.is_empty() => json!({"role": "assistant", "content": text}),
        Message::Assistant { text, calls } => json!({
            "role": "assistant",
            "content": (!text.is_empty()).then_some(text),
            "tool_calls": calls.iter().map(call).collect::<Value>(),
        }),
        Message::Result { call_id, text, .. } => json!({"role": "tool", "tool_call_id": call_id, "content": text}),
    }
}

fn call(call: &Call) -> Value {
    let function = json!({"name": call.name, "arguments": call.replayable_arguments().to_string()});
    json!({"id": call.id, "type": "function", "function": function})
}
