use deskhand_agent::providers::Protocol::{Anthropic, Gemini, OpenaiChat, OpenaiResponses};
use deskhand_agent::providers::{
    Call, Effort, Finish, Image, Message, Optional, Prices, Prompt, Usage, models,
};
use serde_json::{Value, json};

use super::*;

fn body(client: &Client, messages: &[Message]) -> Value {
    let request = client.request(&Prompt { system: "S", tools: &[], messages, cache_key: "chat" });
    serde_json::from_str(&request.body.unwrap()).unwrap()
}

fn exchange(Reply { text, calls, native, .. }: Reply, images: &[Image]) -> Vec<Message> {
    let result = |call: &Call| Message::Result {
        call_id: call.id.clone(),
        text: "R".into(),
        images: images.to_vec(),
        is_error: false,
    };
    let results: Vec<Message> = calls.iter().map(result).collect();
    [
        Message::User { text: "U".into(), images: images.to_vec() },
        Message::Assistant { text, calls, native },
    ]
    .into_iter()
    .chain(results)
    .collect()
}

/// Every non-empty string under one of `fields`.
fn strings<'a>(value: &'a Value, fields: &[&str], found: &mut Vec<&'a str>) {
    for (name, value) in value.as_object().into_iter().flatten() {
        found.extend(
            value.as_str().filter(|text| !text.is_empty() && fields.contains(&name.as_str())),
        );
        strings(value, fields, found);
    }
    value.as_array().into_iter().flatten().for_each(|item| strings(item, fields, found));
}

#[test]
fn what_a_provider_signed_goes_back_intact() {
    let Some(folder) = recordings() else { return };
    for (protocol, name, field) in [
        (OpenaiChat, "openrouter-signed-reasoning-parallel-tools", "signature"),
        (OpenaiChat, "openrouter-encrypted-reasoning-tool", "data"),
        (OpenaiResponses, "openai-encrypted-reasoning-commentary-tool", "encrypted_content"),
        (OpenaiResponses, "openai-encrypted-reasoning-commentary-tool", "phase"),
        (Anthropic, "thinking-tool", "signature"),
        (Anthropic, "thinking-text", "signature"),
        (Anthropic, "redacted-thinking", "data"),
        (Gemini, "tool-signature-without-id", "thoughtSignature"),
        (Gemini, "tool-with-id", "thoughtSignature"),
    ] {
        let stream = std::fs::read_to_string(
            folder.join(folder_name(protocol)).join(name).with_extension("sse"),
        )
        .unwrap();
        let events = stream
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
        let events: Value = events
            .filter(|event| {
                protocol != OpenaiResponses || event["type"] == "response.output_item.done"
            })
            .collect();
        let sent = body(
            &client(Vendor::Custom, protocol, "m"),
            &exchange(decode(protocol, [stream.as_bytes()].into_iter()), &[]),
        );
        let mut received = Vec::new();
        let mut replayed = Vec::new();
        strings(&events, &[field], &mut received);
        strings(&sent, &[field], &mut replayed);
        assert!(
            !received.is_empty() && received == replayed,
            "{name}: {received:?} went back as {replayed:?}"
        );
    }
}

#[test]
fn reasoning_text_goes_back_where_it_came() {
    let Some(folder) = recordings() else { return };
    for (protocol, name, place) in [
        (
            OpenaiChat,
            "openai-chat/deepseek-reasoning-tool-cached.sse",
            "/messages/2/reasoning_content",
        ),
        (
            OpenaiChat,
            "openai-chat/mistral-thinking-content-parts.sse",
            "/messages/2/content/0/thinking/0/text",
        ),
        (
            OpenaiChat,
            "openai-chat/openrouter-signed-reasoning-parallel-tools.sse",
            "/messages/2/reasoning_details/0/text",
        ),
        (Anthropic, "anthropic/thinking-tool.sse", "/messages/1/content/0/thinking"),
    ] {
        let reply = decode(protocol, std::fs::read(folder.join(name)).unwrap().chunks(99));
        let reasoning = json!(reply.reasoning);
        assert_eq!(
            body(&client(Vendor::Custom, protocol, "m"), &exchange(reply, &[])).pointer(place),
            Some(&reasoning),
            "{name}"
        );
    }
}

#[test]
fn another_models_calls_and_any_images_take_each_protocols_form() {
    let calls =
        vec![Call { id: "call:odd.id".into(), name: "f".into(), arguments: "{\"a\": 1".into() }];
    let messages = exchange(
        Reply { calls, ..Reply::default() },
        &[Image { media_type: "image/png".into(), base64: "AAAA".into() }],
    );
    let url = json!("data:image/png;base64,AAAA");
    for (protocol, place, expected) in [
        (OpenaiChat, "/messages/1/content/1/image_url/url", url.clone()),
        (
            OpenaiChat,
            "/messages/2/tool_calls/0",
            json!({
                "id": "dx0000000",
                "type": "function",
                "function": {"name": "f", "arguments": "{}"},
            }),
        ),
        (
            OpenaiChat,
            "/messages/3",
            json!({"role": "tool", "tool_call_id": "dx0000000", "content": "R"}),
        ),
        (OpenaiChat, "/messages/4/content/1/image_url/url", url.clone()),
        (OpenaiResponses, "/input/0/content/1/image_url", url.clone()),
        (
            OpenaiResponses,
            "/input/1",
            json!({
                "type": "function_call",
                "call_id": "dx0000000",
                "name": "f",
                "arguments": "{}",
            }),
        ),
        (OpenaiResponses, "/input/2/output/1/image_url", url),
        (Anthropic, "/messages/0/content/1/source/data", json!("AAAA")),
        (
            Anthropic,
            "/messages/1/content",
            json!([{"type": "tool_use", "id": "dx0000000", "name": "f", "input": {}}]),
        ),
        (Anthropic, "/messages/2/content/0/content/1/source/media_type", json!("image/png")),
        (Gemini, "/contents/0/parts/1/inlineData/data", json!("AAAA")),
        (Gemini, "/contents/1/parts/0/thoughtSignature", json!("skip_thought_signature_validator")),
        (Gemini, "/contents/2/parts/0/functionResponse/parts/0/inlineData/data", json!("AAAA")),
    ] {
        assert_eq!(
            body(&client(Vendor::Custom, protocol, "m"), &messages).pointer(place),
            Some(&expected),
            "{protocol:?} {place}"
        );
    }
    let sent = body(&client(Vendor::DeepSeek, OpenaiChat, "m"), &messages);
    assert_eq!(sent["messages"][2]["reasoning_content"], "");
    assert_eq!(
        body(&client(Vendor::Mistral, OpenaiChat, "m"), &messages)["messages"][4]["role"],
        "assistant"
    );
}

#[test]
fn the_effort_takes_each_models_form() {
    use Effort::{High, Low, Medium, Off};
    let level = |level| {
        json!({
            "generationConfig": {
                "thinkingConfig": {"includeThoughts": true, "thinkingLevel": level},
            },
        })
    };
    let adaptive = |effort| {
        json!({
            "thinking": {"type": "adaptive", "display": "summarized"},
            "output_config": {"effort": effort},
        })
    };
    for (vendor, model, effort, expected) in [
        (Vendor::Custom, "local", Off, json!({})),
        (Vendor::Custom, "local", High, json!({"reasoning_effort": "high"})),
        (Vendor::DeepSeek, "deepseek-v4", Off, json!({"thinking": {"type": "disabled"}})),
        (Vendor::DeepSeek, "deepseek-v4", Medium, json!({"reasoning_effort": "high"})),
        (Vendor::OpenRouter, "qwen/qwen4", Off, json!({"reasoning": {"effort": "none"}})),
        (Vendor::Groq, "qwen/qwen3-32b", Low, json!({"reasoning_effort": "default"})),
        (Vendor::OpenAi, "gpt-4.1", High, json!({})),
        (Vendor::OpenAi, "gpt-5.5", Off, json!({"reasoning": {"effort": "none"}})),
        (
            Vendor::OpenAi,
            "gpt-5-mini",
            Off,
            json!({"reasoning": {"effort": "minimal", "summary": "auto"}}),
        ),
        (Vendor::Anthropic, "claude-sonnet-4-5", Off, json!({})),
        (
            Vendor::Anthropic,
            "claude-sonnet-4-5",
            High,
            json!({"thinking": {"type": "enabled", "budget_tokens": 8192}}),
        ),
        (Vendor::Anthropic, "claude-sonnet-5", Off, json!({"thinking": {"type": "disabled"}})),
        (Vendor::Anthropic, "claude-opus-4-7", Medium, adaptive("medium")),
        (Vendor::Anthropic, "claude-opus-5-5", Off, adaptive("low")),
        (
            Vendor::Gemini,
            "gemini-2.5-flash",
            Off,
            json!({"generationConfig": {"thinkingConfig": {"thinkingBudget": 0}}}),
        ),
        (Vendor::Gemini, "gemini-3.1-pro", Off, level("low")),
        (Vendor::Gemini, "gemini-3.5-flash", High, level("high")),
    ] {
        let mut client = client(vendor, vendor.preset().protocols[0], model);
        client.connection.effort = effort;
        let about_thinking = |client: &Client| {
            let mut body = body(client, &[]);
            let fields =
                ["reasoning", "reasoning_effort", "thinking", "output_config", "generationConfig"];
            body.as_object_mut().unwrap().retain(|name, _| fields.contains(&name.as_str()));
            body
        };
        assert_eq!(about_thinking(&client), expected, "{model} {effort:?}");
        client.refused.insert(Optional::Effort);
        assert_eq!(about_thinking(&client), json!({}), "{model} {effort:?}");
    }
}

#[test]
fn what_the_provider_reports_outranks_the_name() {
    let capabilities = json!({
        "thinking": {
            "supported": true,
            "types": {"adaptive": {"supported": true}, "disabled": {"supported": false}},
        },
    });
    let list = json!({
        "data": [{
            "id": "claude-3-new",
            "max_tokens": 5000,
            "max_input_tokens": 9000,
            "capabilities": capabilities,
        }],
        "has_more": true,
        "last_id": "a&b",
    });
    let page = models::parse(Anthropic, &list.to_string()).unwrap();
    let mut client = client(Vendor::Anthropic, Anthropic, &page.models[0].name);
    client.connection.facts = page.models[0].facts;
    let sent = body(&client, &[]);
    assert_eq!(
        (&sent["thinking"]["type"], &sent["max_tokens"], client.connection.context()),
        (&json!("adaptive"), &json!(5000), Some(9000))
    );
    assert!(client.connection.effort_caveat().unwrap().contains("cannot switch thinking off"));
    assert_eq!(
        models::request(&client, page.next.as_deref()).url,
        "https://provider.test/v1/models?limit=1000&after_id=a%26b"
    );

    let entry = |name, method| json!({"name": name, "supportedGenerationMethods": [method]});
    let list = json!({
        "models": [entry("models/a", "embedContent"), entry("models/b", "generateContent")],
        "nextPageToken": "t",
    });
    let page = models::parse(Gemini, &list.to_string()).unwrap();
    assert_eq!(
        (page.models.len(), page.models[0].name.as_str(), page.next.as_deref()),
        (1, "b", Some("t"))
    );
    assert!(models::parse(OpenaiChat, "<html>").is_err());
}

#[test]
fn caching_is_on_wherever_it_must_be_asked_for() {
    let mut claude = client(Vendor::OpenRouter, OpenaiChat, "anthropic/claude-sonnet-5");
    assert_eq!(body(&claude, &[])["cache_control"], json!({"type": "ephemeral"}));
    claude.connection.protocol = Anthropic;
    claude.connection.caches_long = true;
    assert_eq!(body(&claude, &[])["cache_control"]["ttl"], "1h");
    for (vendor, protocol) in [
        (Vendor::OpenAi, OpenaiResponses),
        (Vendor::OpenAi, OpenaiChat),
        (Vendor::Mistral, OpenaiChat),
    ] {
        assert_eq!(body(&client(vendor, protocol, "m"), &[])["prompt_cache_key"], "chat");
    }
}

#[test]
fn a_models_name_stays_text_and_a_custom_header_replaces_ours() {
    let mut client = client(Vendor::Gemini, Gemini, "models/../x?y");
    client.secrets = Secrets::parse("sk-secret", "X-GOOG-API-KEY: other").unwrap();
    let request = client.request(&Prompt { system: "", tools: &[], messages: &[], cache_key: "" });
    assert_eq!(
        request.url,
        "https://provider.test/v1/models/..%2Fx%3Fy:streamGenerateContent?alt=sse"
    );
    assert_eq!(request.headers[1..], [("X-GOOG-API-KEY".to_owned(), "other".to_owned())]);
}

#[test]
fn the_cost_is_the_providers_or_else_follows_the_users_prices() {
    let mut connection = client(Vendor::Anthropic, Anthropic, "m").connection;
    let usage = Usage {
        input: 3_000_000,
        cached: 1_000_000,
        stored: 1_000_000,
        output: 1_000_000,
        cost: None,
    };
    assert_eq!(connection.priced(usage).cost, None);
    connection.prices = Prices { input: Some(4.0), cached: Some(0.5), output: Some(10.0) };
    assert_eq!(connection.priced(usage).cost, Some(4.0 + 5.0 + 0.5 + 10.0));
    assert_eq!(connection.priced(Usage { cost: Some(1.0), ..usage }).cost, Some(1.0));
}

#[test]
fn a_response_that_used_every_token_was_cut_whatever_the_server_says() {
    let mut connection = client(Vendor::LlamaCpp, OpenaiResponses, "m").connection;
    connection.max_tokens = Some(48);
    let finish = |output| {
        connection
            .conclude(Reply { usage: Usage { output, ..Usage::default() }, ..Reply::default() })
            .finish
    };
    assert_eq!([47, 48].map(finish), [Finish::Complete, Finish::Length]);
}

#[test]
fn newer_models_of_openai_get_no_effort_over_chat_completions() {
    let mut client = client(Vendor::OpenAi, OpenaiChat, "gpt-5.5");
    client.connection.effort = Effort::High;
    assert_eq!(body(&client, &[])["reasoning_effort"], "none");
    assert!(client.connection.effort_caveat().unwrap().contains("Choose the Responses protocol"));
}

#[test]
fn reasoning_that_lacks_the_signature_it_needs_does_not_go_back() {
    let details =
        json!([{"type": "reasoning.text", "format": "anthropic-claude-v1", "text": "Hm"}]);
    let event = json!({
        "choices": [{
            "delta": {"content": "Hi", "reasoning": "Hm", "reasoning_details": details},
            "finish_reason": "stop",
        }],
    });
    let reply = decode(OpenaiChat, [format!("data: {event}\n\n").as_bytes()].into_iter());
    let sent = body(&client(Vendor::OpenRouter, OpenaiChat, "m"), &exchange(reply, &[]));
    assert_eq!(sent["messages"][2], json!({"role": "assistant", "content": "Hi"}));
}
