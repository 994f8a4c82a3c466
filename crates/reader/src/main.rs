//! The reader as a WebAssembly module, which `assets/readers/worker.js` calls.
//!
//! It is a program, and not a second crate type of the library, because cargo leaves link-time
//! optimisation out for a library that other crates use.

/// Gives the contents as JSON, or throws the reason for refusing the file.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn read(name: &str, bytes: &[u8]) -> Result<String, String> {
    deskhand_reader::read(name, bytes)
}

fn main() {}
