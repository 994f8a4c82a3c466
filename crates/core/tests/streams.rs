//! Raw bytes through the decoder: real recordings, and the faults that they lack.
#![cfg(test)]

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use deskhand_core::providers::{Decoder, Delta, Finish, Reply};
use serde_json::{Value, json};

fn recordings() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/providers/streams");
    if !folder.is_dir() {
        assert!(std::env::var_os("CI").is_none(), "{} is absent", folder.display());
        writeln!(std::io::stderr(), "skipped: {} is absent", folder.display()).unwrap();
        return None;
    }
    Some(folder)
}

fn decode<'a>(chunks: impl Iterator<Item = &'a [u8]>) -> Reply {
    let mut decoder = Decoder::default();
    let mut deltas: Vec<Delta> = chunks.flat_map(|chunk| decoder.push(chunk)).collect();
    let (last, reply) = decoder.finish();
    deltas.extend(last);
    let (mut text, mut reasoning) = (String::new(), String::new());
    for delta in deltas {
        match delta {
            Delta::Text(piece) => text += &piece,
            Delta::Reasoning(piece) => reasoning += &piece,
        }
    }
    assert_eq!((&text, &reasoning), (&reply.text, &reply.reasoning), "the deltas add up to the reply");
    reply
}

fn summary(reply: &Reply) -> Value {
    let calls = reply.calls.iter().map(|call| match call.parse_arguments() {
        Ok(arguments) => json!({"name": call.name, "arguments": arguments}),
        Err(_) => json!({"name": call.name, "arguments": null, "raw_arguments": call.arguments}),
    });
    let usage = json!({"input": reply.usage.input, "output": reply.usage.output, "cached": reply.usage.cached});
    let mut summary = json!({"text": reply.text, "reasoning": reply.reasoning, "tool_calls": calls.collect::<Value>(), "usage": usage});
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

#[test]
fn recordings_decode_whole_and_split_at_every_byte() {
    let Some(folder) = recordings() else { return };
    let files = fs::read_dir(folder.join("openai-chat")).unwrap().map(|entry| entry.unwrap().path());
    let streams: Vec<PathBuf> = files.filter(|path| path.extension().unwrap() == "sse").collect();
    assert_eq!(streams.len(), 17);
    for path in streams {
        let expected: Value = serde_json::from_slice(&fs::read(path.with_extension("expected.json")).unwrap()).unwrap();
        let bytes = fs::read(&path).unwrap();
        for size in [bytes.len(), 1, 7] {
            assert_eq!(summary(&decode(bytes.chunks(size))), expected, "{} in chunks of {size}", path.display());
        }
    }
}

#[test]
fn a_reply_that_is_broken_or_cut_is_an_error_that_says_so() {
    let start = "data: {\"choices\":[{\"delta\":{\"content\":\"Hi\"}}]}\n\n";
    for (stream, expected) in [
        (start.to_owned(), "ended before the reply was complete"),
        (format!("{start}data: {{\"choi"), "ended before the reply was complete"),
        (format!("{start}data: {{oops\n\n"), "broken JSON"),
        (format!("data: {}", "x".repeat(8_000_001)), "more than 8 MB"),
        ("<!doctype html>\n<p>Sign in</p>".to_owned(), "a web page"),
        ("{\n \"error\": {\"message\": \"No credit\"}\n}".to_owned(), "No credit"),
    ] {
        let Finish::Error(error) = decode(stream.as_bytes().chunks(4096)).finish else { panic!("{expected}") };
        assert!(error.message.contains(expected), "{error}");
    }
}

#[test]
fn a_byte_order_mark_and_a_missing_last_line_do_no_harm() {
    let stream = "\u{FEFF}data: {\"choices\":[{\"delta\":{\"content\":\"é\"},\"finish_reason\":\"stop\"}]}";
    assert_eq!(decode(stream.as_bytes().chunks(1)), Reply { text: "é".into(), ..Reply::default() });
}

#[test]
fn calls_that_share_an_index_are_told_apart_by_their_ids() {
    let chunk = |id| json!({"choices": [{"delta": {"tool_calls": [{"index": 0, "id": id, "function": {"name": "f", "arguments": "{}"}}]}}]});
    let stream = format!("data: {}\n\ndata: {}\n\ndata: [DONE]\n\n", chunk("a"), chunk("b"));
    let ids: Vec<String> = decode([stream.as_bytes()].into_iter()).calls.into_iter().map(|call| call.id).collect();
    assert_eq!(ids, ["a", "b"]);
}
