//! Records that are kept as Excel gives them, such as a fill or a filter's criteria.

use serde_json::Value;

/// Any such value in a few words: `{"pattern": "Solid", "color": "#FF0000"}` is "#FF0000".
pub fn spell(value: &Value) -> String {
    match value {
        Value::Null => "mixed".to_owned(),
        Value::Bool(true) => "yes".to_owned(),
        Value::Bool(false) => "no".to_owned(),
        Value::String(text) if text == "None" => "none".to_owned(),
        Value::String(text) => text.clone(),
        Value::Object(fields) => {
            let mut words = Vec::new();
            for (key, field) in fields {
                match field {
                    Value::Bool(true) => words.push(key.clone()),
                    Value::Bool(false) => {}
                    // The usual pattern of a fill and style of a line go without saying.
                    Value::String(text) if text == "Solid" || text == "Continuous" => {}
                    _ => words.push(spell(field)),
                }
            }
            words.join(" ")
        }
        other => other.to_string(),
    }
}

/// Like [`spell`], for a value in which a text is the user's own and no name of Office's.
pub fn spell_text(value: &Value) -> String {
    value.as_str().map_or_else(|| spell(value), str::to_owned)
}

/// The record without its nulls and type tags, which is the form in which it can be set again.
pub fn settable(mut record: Value) -> Value {
    if let Value::Object(fields) = &mut record {
        fields.retain(|key, field| !field.is_null() && !key.starts_with('@'));
        for field in fields.values_mut() {
            *field = settable(field.take());
        }
    }
    record
}

/// Every formula, and every source of a list, at any depth of a rule's record.
pub fn formulas(record: &Value) -> Vec<&str> {
    let mut found = Vec::new();
    for (key, field) in record.as_object().into_iter().flatten() {
        match field {
            Value::String(text) if holds_formula(key) => {
                found.push(text.as_str());
            }
            _ => found.extend(formulas(field)),
        }
    }
    found
}

/// Rewrites those of its [`formulas`] that are no plain numbers or lists.
pub fn rewrite_formulas(record: &mut Value, rewrite: &dyn Fn(&str) -> String) {
    for (key, field) in record.as_object_mut().into_iter().flatten() {
        match field {
            Value::String(text) if holds_formula(key) && text.starts_with('=') => {
                *text = rewrite(text);
            }
            _ => rewrite_formulas(field, rewrite),
        }
    }
}

fn holds_formula(key: &str) -> bool {
    key.starts_with("formula") || key == "source"
}

#[test]
fn only_the_formulas_of_a_rule_are_taken_for_formulas() {
    let scale = serde_json::json!({
        "minimum": {"type": "Formula", "formula": "=$B$1", "color": "#FFC107"},
        "list": {"source": "=Lists!$A$1:$A$9"},
        "formula2": 5,
    });
    assert_eq!(formulas(&scale), ["=$B$1", "=Lists!$A$1:$A$9"]);
}
