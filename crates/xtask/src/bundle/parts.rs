//! Splits the pane's WebAssembly into the module that starts it and the parts that it fetches later.

use std::fs;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use fnv::FnvHasher;
use wasm_split_cli_support::{Options, transform};

/// Writes the parts under `out`, and gives their paths. The rest goes to `main`, which wasm-bindgen
/// has yet to process.
pub fn split(compiled: &Path, main: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    let wasm = fs::read(compiled)?;
    // Parts share memory by address, so a browser's cache must never mix two builds. Each build has
    // a folder that is named after its content.
    let mut hasher = FnvHasher::default();
    hasher.write(&wasm);
    let folder = format!("parts/{:016x}", hasher.finish());
    super::make_empty(&out.join("parts"))?;
    fs::create_dir_all(out.join(&folder))?;

    let link = format!("./{folder}/link.js");
    let mut options = Options::new(&wasm);
    options.output_dir = out;
    options.main_out_path = main;
    options.link_name = &link;
    options.main_module = "../../deskhand.js";
    let split = transform(options)
        .map_err(|error| anyhow!("could not split the WebAssembly: {error:#}"))?;

    let mut parts = Vec::new();
    for written in split.split_modules {
        let part = out.join(&folder).join(written.file_name().context("a part has no name")?);
        fs::rename(written, &part)?;
        parts.push(part);
    }
    Ok(parts)
}
