//! Builds the add-in: the WebAssembly, its JavaScript glue and the static files, in one folder.

mod modules;
mod parts;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cargo::Compiler;
use crate::setup::node;
use crate::{project, shell};

/// The variable that names a built bundle, for the launcher to hold or the workbench to serve.
pub const VARIABLE: &str = "DESKHAND_BUNDLE";

/// What `assets/readers/pdf.js` needs of the package `pdfjs-dist`.
const PDF_JS: [&str; 6] = [
    "LICENSE",
    "legacy/build/pdf.min.mjs",
    "legacy/build/pdf.worker.min.mjs",
    "cmaps",
    "standard_fonts",
    "wasm",
];

/// Builds the bundle that is quick to rebuild, and gives its folder. The folder is updated in
/// place, because a workbench may be serving it.
pub fn development(compiler: Compiler) -> Result<PathBuf> {
    let out = project::target("pane");
    modules::write_development(&out, compiler)?;
    write_static_files(&out)?;
    Ok(out)
}

/// Builds the bundle that is shipped, and gives its folder.
pub fn release() -> Result<PathBuf> {
    let modules = modules::release()?;
    let out = release_folder();
    make_empty(&out)?;
    copy(&modules, &out)?;
    write_static_files(&out)?;
    shell::announce(&format!("Wrote {}", out.display()));
    Ok(out)
}

pub fn release_folder() -> PathBuf {
    project::path("dist")
}

/// The hook of `Trunk.toml`. It puts a bundle in the folder that Trunk is about to publish.
pub fn stage_for_trunk() -> Result<()> {
    let stage = std::env::var_os("TRUNK_STAGING_DIR").context("only Trunk runs this command")?;
    let stage = PathBuf::from(stage);
    // Trunk's own page is only a placeholder.
    make_empty(&stage)?;
    if std::env::var("TRUNK_PROFILE").is_ok_and(|profile| profile == "release") {
        copy(&modules::release()?, &stage)?;
        write_static_files(&stage)
    } else {
        copy(&development(Compiler::from_environment())?, &stage)
    }
}

fn write_static_files(out: &Path) -> Result<()> {
    for file in ["index.html", "manifest.xml", "assets"] {
        copy(&project::path(file), &out.join(file))
            .with_context(|| format!("could not copy {file}"))?;
    }
    write_allow_lists(&out.join("assets/sandbox"))?;

    let package = project::path("node_modules/pdfjs-dist");
    let pdf_js = out.join("assets/readers/pdfjs");
    fs::create_dir_all(&pdf_js)?;
    for file in PDF_JS {
        copy(&package.join(file), &pdf_js.join(file.trim_start_matches("legacy/build/")))?;
    }
    Ok(())
}

/// The lists say what scripts may use of Office.js.
fn write_allow_lists(folder: &Path) -> Result<()> {
    let typings = node::typings()?;
    let script = project::path("crates/xtask/js/allow-list.js");
    let sources = [typings.join("PowerPoint.json"), script.clone()];
    if project::is_stale(&folder.join("PowerPoint.json"), &sources) {
        shell::run(shell::command("node").arg(script).arg(typings).arg(folder))?;
    }
    Ok(())
}

fn make_empty(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(fs::create_dir_all(folder)?)
}

/// Copies a file or a folder, and leaves alone the files that are current.
fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            copy(&from.join(&name), &to.join(&name))?;
        }
    } else if project::is_stale(to, &[from.to_owned()]) {
        fs::copy(from, to)?;
    }
    Ok(())
}
