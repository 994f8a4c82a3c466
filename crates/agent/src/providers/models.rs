//! A provider's list of models.

use serde_json::Value;

use super::{Client, ErrorKind, Protocol, ProviderError, Request};
use deskhand_base::base_url::encoded;

/// What a provider's list says about a model. A fact is `None` where the provider does not tell it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Facts {
    pub context: Option<u32>,
    pub max_output: Option<u32>,
    pub has_tools: Option<bool>,
    pub thinks: Option<bool>,
    pub can_stop_thinking: Option<bool>,
    /// Whether the model takes Anthropic's newer, adaptive form of thinking.
    pub is_adaptive: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub name: String,
    pub facts: Facts,
}

pub struct Page {
    pub models: Vec<Model>,
    /// The cursor for the next page. It is never an address, so the key goes only to the base URL.
    pub next: Option<String>,
}

pub fn request(client: &Client, cursor: Option<&str>) -> Request {
    let after = |name: &str| {
        cursor.map(|cursor| format!("&{name}={}", encoded(cursor))).unwrap_or_default()
    };
    let query = match client.connection.protocol {
        Protocol::OpenaiChat | Protocol::OpenaiResponses => String::new(),
        Protocol::Anthropic => format!("?limit=1000{}", after("after_id")),
        Protocol::Gemini => format!("?pageSize=1000{}", after("pageToken")),
    };
    client.addressed(&format!("/models{query}"), None)
}

pub fn parse(protocol: Protocol, body: &str) -> Result<Page, ProviderError> {
    let json: Value = serde_json::from_str(body).unwrap_or_default();
    let entries = [&json["data"], &json["models"], &json].into_iter().find_map(Value::as_array);
    let entries = entries.ok_or_else(|| {
        ProviderError::new(
            ErrorKind::Malformed,
            "The address gave no list of models. Check the base URL, or type the model's name.",
        )
    })?;
    let next = match protocol {
        Protocol::Anthropic if json["has_more"] == true => json["last_id"].as_str(),
        Protocol::Gemini => json["nextPageToken"].as_str().filter(|token| !token.is_empty()),
        _ => None,
    };
    Ok(Page { models: entries.iter().filter_map(model).collect(), next: next.map(str::to_owned) })
}

fn model(entry: &Value) -> Option<Model> {
    let lists = |field: &str, item: &str| {
        entry[field].as_array().map(|items| items.iter().any(|listed| listed == item))
    };
    let number = |places: &[&str]| {
        places
            .iter()
            .find_map(|place| entry.pointer(place)?.as_u64()?.try_into().ok())
            .filter(|&number| number > 0)
    };
    let flag = |places: &[&str]| places.iter().find_map(|place| entry.pointer(place)?.as_bool());
    let facts = Facts {
        context: number(&[
            "/context_length",
            "/max_input_tokens",
            "/inputTokenLimit",
            "/context_window",
            "/max_context_length",
        ]),
        max_output: number(&["/max_tokens", "/outputTokenLimit"]),
        has_tools: lists("supported_parameters", "tools")
            .or_else(|| flag(&["/capabilities/function_calling"])),
        thinks: lists("supported_parameters", "reasoning")
            .or_else(|| flag(&["/capabilities/thinking/supported", "/thinking"])),
        can_stop_thinking: flag(&["/capabilities/thinking/types/disabled/supported"]),
        is_adaptive: flag(&["/capabilities/thinking/types/adaptive/supported"]),
    };
    let name = entry["id"]
        .as_str()
        .or_else(|| Some(entry["name"].as_str()?.trim_start_matches("models/")))?;
    // Gemini also lists models that cannot chat, such as those for embeddings.
    if lists("supportedGenerationMethods", "generateContent") == Some(false) {
        return None;
    }
    Some(Model { name: name.to_owned(), facts })
}
