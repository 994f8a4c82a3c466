//! What must hold for every tool and every case that a host declares.

mod common;

use serde_json::Value;

use self::common::hosts;

/// Each of these is refused or ignored by some provider.
const UNPORTABLE_KEYWORDS: [&str; 9] =
    ["$ref", "$defs", "oneOf", "allOf", "anyOf", "propertyNames", "pattern", "format", "title"];

fn assert_portable(tool: &str, schema: &Value) {
    for keyword in UNPORTABLE_KEYWORDS {
        assert!(schema.get(keyword).is_none(), "{tool}: {keyword} in {schema}");
    }
    assert!(schema["type"].is_string() || schema["type"].is_array(), "{tool}: no type in {schema}");
    if schema["type"] == "array" {
        assert_portable(tool, &schema["items"]);
    }
    for (_, property) in schema["properties"].as_object().into_iter().flatten() {
        assert_portable(tool, property);
    }
}

#[test]
fn every_schema_is_one_that_all_providers_take() {
    for tool in hosts().iter().flat_map(|host| host.tools()) {
        let name = tool.definition.name;
        let schema = &tool.definition.schema;
        assert!(schema["type"] == "object" && schema["properties"].is_object(), "{name}: {schema}");
        assert_portable(name, schema);
    }
}

#[test]
fn every_case_calls_real_tools_with_json_and_expects_something() {
    for host in hosts() {
        let tools: Vec<&str> = host.tools().iter().map(|tool| tool.definition.name).collect();
        let cases = host.self_test().cases;
        assert!(!cases.is_empty(), "{} has no cases", host.info().name);
        for case in cases {
            let name = case.name;
            assert!(!case.expected.is_empty() || case.refusal.is_some(), "{name} expects nothing");
            for call in case.calls() {
                assert!(tools.contains(&call.tool), "{name}: there is no tool {}", call.tool);
                assert!(call.arguments.parse::<Value>().is_ok(), "{name}: {}", call.arguments);
            }
        }
    }
}
