//! A conversation, in no provider's form.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::ProviderError;

pub struct Prompt<'a> {
    pub system: &'a str,
    pub tools: &'a [ToolDefinition],
    pub messages: &'a [Message],
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolDefinition {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message {
    User { text: String },
    Assistant { text: String, calls: Vec<Call> },
    Result { call_id: String, text: String, is_error: bool },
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
    pub(super) fn replayable_arguments(&self) -> Value {
        self.parse_arguments().ok().filter(Value::is_object).unwrap_or_else(|| json!({}))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Delta {
    Text(String),
    Reasoning(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<Call>,
    pub finish: Finish,
    pub usage: Usage,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Finish {
    #[default]
    Complete,
    /// Cut by the token limit.
    Length,
    Refusal,
    Error(ProviderError),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// The whole prompt, cached or not.
    pub input: u64,
    /// Reasoning included.
    pub output: u64,
    /// Read from the cache.
    pub cached: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.output = self.output.saturating_add(other.output);
        self.cached = self.cached.saturating_add(other.cached);
    }
}
