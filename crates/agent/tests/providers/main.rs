//! Every protocol from outside: bytes in, requests out.
#![cfg(test)]

mod errors;
mod requests;
mod streams;

use std::io::Write;
use std::path::{Path, PathBuf};

use deskhand_agent::providers::{
    BaseUrl, Client, Connection, Decoder, Delta, Protocol, Reply, Secrets, Vendor,
};

fn recordings() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/providers/streams");
    if !folder.is_dir() {
        assert!(std::env::var_os("CI").is_none(), "{} is absent", folder.display());
        writeln!(std::io::stderr(), "skipped: {} is absent", folder.display()).unwrap();
        return None;
    }
    Some(folder)
}

fn decode<'a>(protocol: Protocol, chunks: impl Iterator<Item = &'a [u8]>) -> Reply {
    let mut decoder = Decoder::new(protocol);
    let mut deltas: Vec<Delta> = chunks.flat_map(|chunk| decoder.push(chunk)).collect();
    let (last, reply) = decoder.finish();
    deltas.extend(last);
    let mut text = String::new();
    let mut reasoning = String::new();
    for delta in deltas {
        match delta {
            Delta::Text(piece) => text += &piece,
            Delta::Reasoning(piece) => reasoning += &piece,
        }
    }
    assert_eq!(
        (&text, &reasoning),
        (&reply.text, &reply.reasoning),
        "the deltas add up to the reply"
    );
    reply
}

/// No request is ever sent, so the address is a name that cannot exist.
/// The folder of a protocol's recordings.
fn folder_name(protocol: Protocol) -> &'static str {
    match protocol {
        Protocol::OpenaiChat => "openai-chat",
        Protocol::OpenaiResponses => "openai-responses",
        Protocol::Anthropic => "anthropic",
        Protocol::Gemini => "gemini",
    }
}

fn client(vendor: Vendor, protocol: Protocol, model: &str) -> Client {
    let connection = Connection::new(
        "id".into(),
        vendor,
        protocol,
        BaseUrl::parse("https://provider.test/v1").unwrap(),
        model.into(),
    );
    Client {
        connection,
        secrets: Secrets::parse("sk-secret", "").unwrap(),
        refused: Default::default(),
    }
}
