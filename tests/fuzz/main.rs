//! What `cargo xtask fuzz` runs. `TARGET` names the reader that gets the input, as the folders of
//! `seeds` do.
//!
//! Without libFuzzer it reads one input, so `TARGET=word cargo run --example fuzz < FILE` repeats a
//! finding.

#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use deskhand_agent::markdown::{Growing, parse};
use deskhand_agent::providers::{BaseUrl, Decoder, Protocol};
use deskhand_base::text::numbered;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").unwrap_or_default());

fn feed(bytes: &[u8]) {
    let text = &String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "streams" => {
            for protocol in Protocol::ALL {
                check_stream(protocol, bytes);
            }
        }
        "addresses" => check_addresses(text),
        "markdown" => check_markdown(text),
        "word" => deskhand_word::fuzz::package(text),
        "powerpoint" => deskhand_powerpoint::fuzz::slide(text),
        other => unimplemented!("there is no target {other:?}"),
    }
}

/// A stream decodes to the same reply however its bytes are cut into chunks.
fn check_stream(protocol: Protocol, bytes: &[u8]) {
    let decode = |chunk_size| {
        let mut decoder = Decoder::new(protocol);
        for chunk in bytes.chunks(chunk_size) {
            decoder.push(chunk);
        }
        let (_, reply) = decoder.finish();
        reply
    };
    assert_eq!(decode(usize::MAX), decode(1 + bytes.len() % 7));
}

/// An address reads back as it was written, and a reference lies on character boundaries.
fn check_addresses(text: &str) {
    if let Ok(address) = BaseUrl::parse(text) {
        assert!(BaseUrl::parse(&address.to_string()) == Ok(address));
    }
    deskhand_excel::fuzz::addresses(text);
    for (range, _) in numbered(text, "slide") {
        assert!(text.get(range).is_some());
    }
}

/// A reply that arrives in three pieces is shown as it would be had it arrived whole.
fn check_markdown(text: &str) {
    let mut growing = Growing::default();
    let mut shown = Vec::new();
    for thirds in 1..=3 {
        let end = text.floor_char_boundary(text.len() * thirds / 3);
        let (outdated, fresh) = growing.advance(&text[..end]);
        shown.truncate(shown.len() - outdated.len());
        shown.extend_from_slice(fresh);
    }
    assert_eq!(shown, parse(text));
}

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| feed(bytes));

#[cfg(not(fuzzing))]
fn main() -> std::io::Result<()> {
    use std::io::Read;

    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    feed(&bytes);
    Ok(())
}
