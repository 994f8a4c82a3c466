//! Real recordings through the decoder, and the cases that they lack.

use std::fs;

use deskhand_agent::providers::Finish;
use deskhand_agent::providers::Protocol::{Anthropic, Gemini, OpenaiChat, OpenaiResponses};
use serde_json::{Value, json};

use super::*;

fn summary(reply: &Reply) -> Value {
    let calls = reply.calls.iter().map(|call| match call.parse_arguments() {
        Ok(arguments) => json!({"name": call.name, "arguments": arguments}),
        Err(_) => json!({"name": call.name, "arguments": null, "raw_arguments": call.arguments}),
    });
    let usage = json!({
        "input": reply.usage.input,
        "output": reply.usage.output,
        "cached": reply.usage.cached,
    });
    let mut summary = json!({
        "text": reply.text,
        "reasoning": reply.reasoning,
        "tool_calls": calls.collect::<Value>(),
        "usage": usage,
    });
    summary["finish"] = json!(match &reply.finish {
        Finish::Error(error) => {
            summary["error"] = json!(error.message);
            "error"
        }
        Finish::Refusal => "refusal",
        Finish::Length => "length",
        Finish::Complete if reply.calls.is_empty() => "stop",
        Finish::Complete => "tool_calls",
    });
    summary
}

fn events(protocol: Protocol, events: &[Value]) -> Reply {
    let stream: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
    decode(protocol, stream.as_bytes().chunks(3))
}

#[test]
fn recordings_decode_whole_and_split_at_every_byte() {
    let Some(folder) = recordings() else { return };
    let mut decoded = 0;
    for protocol in Protocol::ALL {
        let files = fs::read_dir(folder.join(folder_name(protocol)))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        for path in files.filter(|path| path.extension().unwrap() == "sse") {
            let expected: Value =
                serde_json::from_slice(&fs::read(path.with_extension("expected.json")).unwrap())
                    .unwrap();
            let bytes = fs::read(&path).unwrap();
            let whole = decode(protocol, [&bytes[..]].into_iter());
            assert_eq!(summary(&whole), expected, "{}", path.display());
            for size in [1, 7] {
                assert_eq!(
                    decode(protocol, bytes.chunks(size)),
                    whole,
                    "{} in chunks of {size}",
                    path.display()
                );
            }
            decoded += 1;
        }
    }
    assert_eq!(decoded, 39);
}

#[test]
fn a_reply_that_is_broken_or_cut_is_an_error_that_says_so() {
    let start = "data: {}\n\n";
    for (stream, expected) in [
        (start.to_owned(), "ended before the reply was complete"),
        (format!("{start}data: {{\"choi"), "ended before the reply was complete"),
        (format!("{start}data: {{oops\n\n"), "broken JSON"),
        (format!("data: {}", "x".repeat(8_000_001)), "more than 8 MB"),
        ("<!doctype html>\n<p>Sign in</p>".to_owned(), "a web page"),
        ("{\n \"error\": {\"message\": \"No credit\"}\n}".to_owned(), "No credit"),
        (
            "data: {\"type\": \"error\", \"error\": {\"message\": \"Overloaded\"}}\n\n".to_owned(),
            "Overloaded",
        ),
    ] {
        for protocol in Protocol::ALL {
            let Finish::Error(error) = decode(protocol, stream.as_bytes().chunks(1 << 16)).finish
            else {
                panic!("{expected}")
            };
            assert!(error.message.contains(expected), "{protocol:?}: {error}");
        }
    }
}

#[test]
fn every_way_to_end_is_told_apart() {
    let anthropic = |reason| json!({"type": "message_delta", "delta": {"stop_reason": reason}});
    let gemini =
        |reason| json!({"candidates": [{"finishReason": reason, "finishMessage": "Bad call."}]});
    let responses = |reason| {
        json!({
            "type": "response.incomplete",
            "response": {"incomplete_details": {"reason": reason}},
        })
    };
    for (protocol, event, finish) in [
        (Anthropic, anthropic("refusal"), "refusal"),
        (Anthropic, anthropic("model_context_window_exceeded"), "length"),
        (Anthropic, anthropic("schema_enforcement_failed"), "error"),
        (Gemini, gemini("SAFETY"), "refusal"),
        (Gemini, json!({"promptFeedback": {"blockReason": "OTHER"}}), "refusal"),
        (Gemini, gemini("MALFORMED_FUNCTION_CALL"), "error"),
        (OpenaiResponses, responses("content_filter"), "refusal"),
        (OpenaiResponses, responses("reasoning_deadline_exceeded"), "length"),
        (
            OpenaiResponses,
            json!({"type": "error", "code": "server_error", "message": "Flat"}),
            "error",
        ),
    ] {
        let reply = events(protocol, std::slice::from_ref(&event));
        assert_eq!((&summary(&reply)["finish"], reply.native), (&json!(finish), None), "{event}");
    }
}

#[test]
fn the_parts_of_a_reasoning_summary_are_kept_apart() {
    let part = |index, text| {
        json!({
            "type": "response.reasoning_summary_text.delta",
            "summary_index": index,
            "delta": text,
        })
    };
    assert_eq!(
        events(OpenaiResponses, &[part(0, "a"), part(0, "b"), part(1, "c")]).reasoning,
        "ab\n\nc"
    );
}

#[test]
fn events_of_any_shape_do_no_harm() {
    let odd = [
        json!(null),
        json!(1),
        json!("text"),
        json!([1]),
        json!({"type": "text", "text": 1, "parts": [1], "content": 2}),
    ];
    for (protocol, value) in Protocol::ALL
        .into_iter()
        .flat_map(|protocol| odd.iter().map(move |value| (protocol, value)))
    {
        let delta = json!({
            "tool_calls": [value],
            "content": [value],
            "reasoning_details": [value, value],
            "text": "a",
        });
        let kinds = [
            "content_block_start",
            "content_block_delta",
            "message_delta",
            "response.output_item.done",
            "response.completed",
        ];
        let event = |kind| {
            json!({
                "type": kind,
                "content_block": value,
                "item": value,
                "usage": value,
                "response": {"output": [value]},
                "delta": delta,
                "choices": [{"delta": delta, "finish_reason": "stop"}],
                "candidates": [{"content": {"parts": [value]}, "finishReason": "STOP"}],
            })
        };
        let stream: Vec<Value> = [value.clone()]
            .into_iter()
            .chain(kinds.map(event))
            .chain([json!({"type": "message_stop"})])
            .collect();
        assert_eq!(events(protocol, &stream).finish, Finish::Complete);
    }
}

#[test]
fn a_byte_order_mark_and_a_missing_last_line_do_no_harm() {
    let stream =
        "\u{FEFF}data: {\"choices\":[{\"delta\":{\"content\":\"é\"},\"finish_reason\":\"stop\"}]}";
    let reply = decode(OpenaiChat, stream.as_bytes().chunks(1));
    assert_eq!((reply.text.as_str(), reply.finish), ("é", Finish::Complete));
}

#[test]
fn calls_that_share_an_index_are_told_apart_by_their_ids() {
    let chunk = |id| {
        json!({
            "choices": [{
                "delta": {
                    "tool_calls": [{
                        "index": 0,
                        "id": id,
                        "function": {"name": "f", "arguments": "{}"},
                    }],
                },
            }],
        })
    };
    let ids: Vec<String> = events(OpenaiChat, &[chunk("a"), chunk("b")])
        .calls
        .into_iter()
        .map(|call| call.id)
        .collect();
    assert_eq!(ids, ["a", "b"]);
}
