//! What `cargo xtask fuzz` runs. `TARGET` names the reader that gets the input: a folder of `seeds`.
//! Without libFuzzer it reads one input, so a finding is repeated with `TARGET=word cargo run --example fuzz < FILE`.

#![cfg_attr(fuzzing, no_main)]

use std::sync::LazyLock;

use deskhand::{excel, powerpoint, word};
use deskhand_agent::markdown::{Growing, parse};
use deskhand_agent::providers::{BaseUrl, Decoder, Protocol};
use deskhand_base::text::numbered;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("TARGET").unwrap_or_default());

fn feed(bytes: &[u8]) {
    let text = &String::from_utf8_lossy(bytes);
    match TARGET.as_str() {
        "streams" => Protocol::ALL.into_iter().for_each(|protocol| stream(protocol, bytes)),
        "addresses" => {
            if let Ok(address) = BaseUrl::parse(text) {
                assert!(BaseUrl::parse(&address.to_string()) == Ok(address));
            }
            excel::fuzz::addresses(text);
            assert!(
                numbered(text, "slide").into_iter().all(|(range, _)| text.get(range).is_some())
            );
        }
        "markdown" => markdown(text),
        "word" => word::fuzz::package(text),
        "powerpoint" => powerpoint::fuzz::slide(text),
        other => unimplemented!("there is no target {other:?}"),
    }
}

/// How the bytes are cut makes no difference.
fn stream(protocol: Protocol, bytes: &[u8]) {
    let [whole, cut] = [usize::MAX, 1 + bytes.len() % 7].map(|size| {
        let mut decoder = Decoder::new(protocol);
        bytes.chunks(size).for_each(|chunk| drop(decoder.push(chunk)));
        decoder.finish().1
    });
    assert_eq!(whole, cut);
}

/// Nor does the way in which a reply arrives.
fn markdown(text: &str) {
    let (mut growing, mut shown) = (Growing::default(), Vec::new());
    for end in [1, 2, 3].map(|thirds| text.floor_char_boundary(text.len() * thirds / 3)) {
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
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut std::io::stdin(), &mut bytes).map(|_| feed(&bytes))
}
