mod edit_slide_text;
mod get_presentation_structure;
mod list_slide_shapes;

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::tools::Tool;

pub fn all() -> Vec<Tool> {
    vec![get_presentation_structure::tool(), list_slide_shapes::tool(), edit_slide_text::tool()]
}

/// Names a slide or a shape. The schema says string, and models send `3` as often as `"3"`.
struct Id(String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err(serde::de::Error::custom("expected a string")),
        }
    }
}

impl JsonSchema for Id {
    fn schema_name() -> Cow<'static, str> {
        "Id".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        String::json_schema(generator)
    }
}

#[test]
fn the_schemas_are_portable() {
    crate::tools::assert_portable(&all());
}
