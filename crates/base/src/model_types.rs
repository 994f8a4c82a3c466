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
    /// Such as `image/png`.
    pub media_type: String,
    pub base64: String,
}

impl Image {
    pub fn url(&self) -> String {
        format!("data:{};base64,{}", self.media_type, self.base64)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Call {
    pub id: String,
    pub name: String,
    /// As the model wrote them, so perhaps not JSON.
    pub arguments: String,
}

impl Call {
    pub fn parse_arguments(&self) -> serde_json::Result<Value> {
        match self.arguments.trim() {
            "" | "null" => Ok(json!({})),
            text => serde_json::from_str(text),
        }
    }

    /// Providers refuse a history in which a call's arguments are no object.
    pub fn replayable_arguments(&self) -> Value {
        self.parse_arguments().ok().filter(Value::is_object).unwrap_or_else(|| json!({}))
    }

    /// As the model wrote them, where that is an object: a cache knows those very tokens.
    pub fn replayable_text(&self) -> &str {
        if serde_json::from_str::<Value>(&self.arguments).is_ok_and(|it| it.is_object()) {
            &self.arguments
        } else {
            "{}"
        }
    }
}

/// What the model is told of the document at the moment of a message.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Snapshot {
    pub state: String,
    pub selection: Option<String>,
}
