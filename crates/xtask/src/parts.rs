//! Cuts the pane's WebAssembly into what starts it and the parts that it fetches later.

use std::fs;
use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use wasm_split_cli_support::{Options, transform};

/// Writes the parts under `out`, and the rest to `main`, which wasm-bindgen has yet to process. Gives the parts' paths.
pub fn cut(compiled: &Path, main: &Path, out: &Path) -> Result<Vec<PathBuf>> {
    let wasm = fs::read(compiled)?;
    // Parts share memory by address, so a cache must never mix two builds: each has a folder of its own.
    let mut build = DefaultHasher::new();
    build.write(&wasm);
    let folder = format!("parts/{:016x}", build.finish());
    if out.join("parts").exists() {
        fs::remove_dir_all(out.join("parts"))?;
    }
    fs::create_dir_all(out.join(&folder))?;

    let (link, mut options) = (format!("./{folder}/link.js"), Options::new(&wasm));
    (options.output_dir, options.main_out_path) = (out, main);
    (options.link_name, options.main_module) = (&link, "../../deskhand.js");
    let parts = transform(options)
        .map_err(|error| anyhow!("could not cut the WebAssembly: {error:#}"))?
        .split_modules;
    let file = |part: PathBuf| {
        let to = out.join(&folder).join(part.file_name().context("a part has no name")?);
        fs::rename(part, &to)?;
        Ok(to)
    };
    parts.into_iter().map(file).collect()
}
