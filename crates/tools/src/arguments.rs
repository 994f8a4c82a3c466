//! A tool's arguments are a type: its schema is derived from it, and calls are checked against it.

use std::borrow::Cow;

use deskhand_base::model_types::Call;
use deskhand_base::{Failure, Result};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

/// Names a slide, a shape or the like. The schema says string, and models send `3` as often as
/// `"3"`.
pub struct Id(pub String);

impl Id {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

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

/// The schema of `A`, in the subset of JSON Schema that every provider accepts.
pub(super) fn schema<A: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings
        .with_transform(RecursiveTransform(simplify))
        .into_generator()
        .into_root_schema_for::<A>();
    schema.remove("title");
    schema.ensure_object().entry("properties").or_insert_with(|| Value::Object(Default::default()));
    schema.to_value()
}

fn simplify(schema: &mut Schema) {
    // Every request carries the schemas, so the keywords that tell a model nothing are dropped.
    // `typed` enforces them all the same.
    for noise in ["format", "default"] {
        schema.remove(noise);
    }
    let defaults = [
        ("additionalProperties", Value::Bool(false)),
        ("minimum", 0.into()),
        ("maximum", u8::MAX.into()),
        ("maximum", u16::MAX.into()),
    ];
    for (name, value) in defaults {
        if schema.get(name) == Some(&value) {
            schema.remove(name);
        }
    }
    // An optional argument is left out, not sent as null.
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema.insert("type".to_owned(), only.clone());
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
}

pub(super) fn object(call: &Call) -> Result<Value> {
    let arguments = call
        .parse_arguments()
        .map_err(|error| Failure::invalid(format!("The arguments are not valid JSON: {error}.")))?;
    if !arguments.is_object() {
        return Err(Failure::invalid("The arguments must be one JSON object."));
    }
    Ok(arguments)
}

pub(super) fn typed<A: DeserializeOwned>(arguments: Value) -> Result<A> {
    serde_path_to_error::deserialize(arguments).map_err(bad_arguments)
}

fn bad_arguments(error: serde_path_to_error::Error<serde_json::Error>) -> Failure {
    Failure::invalid(format!("Bad arguments: {error}."))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[derive(Debug, Deserialize, JsonSchema)]
    #[serde(deny_unknown_fields)]
    struct Arguments {
        /// The first
        /// one.
        from: Option<usize>,
        rows: Vec<bool>,
    }

    fn parsed(arguments: &str) -> Result<Arguments> {
        typed(object(&Call { arguments: arguments.into(), ..Call::default() })?)
    }

    #[test]
    fn the_schema_follows_the_type() {
        let properties = json!({
            "from": {"description": "The first one.", "type": "integer"},
            "rows": {"type": "array", "items": {"type": "boolean"}},
        });
        let expected = json!({"type": "object", "properties": properties, "required": ["rows"]});
        assert_eq!(schema::<Arguments>(), expected);
    }

    #[test]
    fn bad_arguments_are_named_and_never_run_as_none() {
        let Arguments { from, rows } = parsed(r#"{"from": null, "rows": [true]}"#).unwrap();
        assert_eq!((from, rows), (None, vec![true]));
        for (arguments, cause) in [
            (r#"{"rows": [tr"#, "not valid JSON"),
            ("[1, []]", "one JSON object"),
            ("", "missing field `rows`"),
            (r#"{"rows": [true, 2]}"#, "rows[1]"),
            (r#"{"rows": [], "form": 1}"#, "unknown field `form`"),
        ] {
            let message = parsed(arguments).unwrap_err().message;
            assert!(message.contains(cause), "{message}");
        }
    }
}
