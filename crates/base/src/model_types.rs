//! The values that pass between a model and a tool, in no provider's form.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq)]
pub struct ToolDefinition {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// The media type, such as `image/png`.
    pub media_type: String,
    pub base64: String,
}

impl Image {
    pub fn url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// The arguments as the model wrote them, which may not be valid JSON.
    pub arguments: String,
}

impl Call {
    pub fn parse_arguments(&self) -> serde_json::Result<Value> {
        match self.arguments.trim() {
            "" | "null" => Ok(json!({})),
            text => serde_json::from_str(text),
        }
    }

    /// The arguments for the history. Providers refuse any that are no object, so those become
    /// `{}`.
    pub fn replayable_arguments(&self) -> Value {
        self.parse_arguments().ok().filter(Value::is_object).unwrap_or_else(|| json!({}))
    }

    /// The same as text. An object keeps the model's own spelling, because the provider's cache
    /// matches those very tokens.
    pub fn replayable_text(&self) -> &str {
        let parsed = serde_json::from_str::<Value>(&self.arguments);
        if parsed.is_ok_and(|value| value.is_object()) { &self.arguments } else { "{}" }
    }
}

/// What the model is told of the document at the moment of a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub state: String,
    pub selection: Option<String>,
}
