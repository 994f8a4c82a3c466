//! A single value as a tool's argument.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::model::dates::DateSystem;

/// A string, a number, a Boolean or null.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct Scalar {
    pub value: Value,
}

impl JsonSchema for Scalar {
    fn schema_name() -> Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "null"]})
    }
}

impl Scalar {
    /// The number, even if it was sent as a string, or the serial number of an ISO date.
    pub fn number(&self, date_system: DateSystem) -> Option<f64> {
        let number = match &self.value {
            Value::String(text) => text.parse().ok().or_else(|| date_system.serial_of_iso(text)),
            other => other.as_f64(),
        };
        number.filter(|number| number.is_finite())
    }

    pub fn text(&self) -> String {
        match &self.value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        }
    }
}
