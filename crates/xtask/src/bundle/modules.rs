//! Makes the WebAssembly modules of the pane and the reader, with their JavaScript glue.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use wasm_bindgen_cli_support::Bindgen;

use super::{make_empty, parts};
use crate::cargo::Compiler;
use crate::setup::{node, rust};
use crate::{project, shell};

/// The pane's main module, which is written last.
const MAIN_MODULE: &str = "deskhand_bg.wasm";

pub fn write_development(out: &Path, compiler: Compiler) -> Result<()> {
    let mut cargo = wasm_build()?;
    compiler.configure(&mut cargo);
    shell::step("Building the pane (dev)", || shell::run(&mut cargo))?;

    let compiled = Compiled::in_folder("debug");
    if compiled.is_newer_than(out) {
        shell::step("Splitting and binding the pane (dev)", || compiled.split_and_bind(out))?;
    }
    Ok(())
}

/// Gives the folder of the release's modules. They are kept apart from `dist`, which is made afresh
/// each time, because shrinking them is slow.
pub fn release() -> Result<PathBuf> {
    let mut cargo = wasm_build()?;
    shell::step("Building the pane (release)", || shell::run(cargo.arg("--release")))?;

    let compiled = Compiled::in_folder("release");
    let finished = project::target("shrunk");
    if compiled.is_newer_than(&finished) {
        // An interrupted build must not leave modules that look finished.
        let unfinished = project::target("shrinking");
        make_empty(&unfinished)?;
        let modules = shell::step("Splitting and binding the pane (release)", || {
            compiled.split_and_bind(&unfinished)
        })?;
        shrink(&modules)?;
        if finished.exists() {
            fs::remove_dir_all(&finished)?;
        }
        fs::rename(unfinished, &finished)?;
    }
    Ok(finished)
}

fn wasm_build() -> Result<std::process::Command> {
    let mut cargo = rust::wasm_cargo()?;
    cargo.args(["build", "--package", "deskhand", "--package", "deskhand-reader"]);
    cargo.args(["--target", rust::WASM]);
    Ok(cargo)
}

/// The files that the compiler has written.
struct Compiled {
    pane: PathBuf,
    reader: PathBuf,
}

impl Compiled {
    fn in_folder(profile_folder: &str) -> Self {
        let folder = project::target(rust::WASM).join(profile_folder);
        Self {
            pane: folder.join("deskhand-pane.wasm"),
            reader: folder.join("deskhand-reader.wasm"),
        }
    }

    fn is_newer_than(&self, modules: &Path) -> bool {
        project::is_stale(&modules.join(MAIN_MODULE), &[self.pane.clone(), self.reader.clone()])
    }

    /// Gives the paths of all the WebAssembly that it writes under `out`.
    fn split_and_bind(&self, out: &Path) -> Result<Vec<PathBuf>> {
        let main = self.pane.with_file_name("deskhand-main.wasm");
        let mut modules = parts::split(&self.pane, &main, out)?;
        modules.push(bind(&self.reader, &out.join("assets/readers"), "reader")?);
        modules.push(bind(&main, out, "deskhand")?);
        Ok(modules)
    }
}

/// Writes `name.js` and its WebAssembly, and gives the path of the latter.
fn bind(compiled: &Path, out: &Path, name: &str) -> Result<PathBuf> {
    // As a library, wasm-bindgen always has the version that Cargo.lock gave the add-in.
    Bindgen::new()
        .input_path(compiled)
        .out_name(name)
        // Names are most of a development build, and every test loads it.
        .remove_name_section(true)
        // The parts link to these exports.
        .keep_lld_exports(true)
        .demangle(false)
        .web(true)?
        .omit_default_module_path(false)
        .generate(out)?;
    Ok(out.join(format!("{name}_bg.wasm")))
}

fn shrink(modules: &[PathBuf]) -> Result<()> {
    node::packages()?;
    let mut script = shell::command("node");
    script.arg("crates/xtask/js/shrink.js").args(modules);
    shell::step("Shrinking the WebAssembly", || shell::run(&mut script))
}
