//! Builds the add-in: the WebAssembly, its JavaScript glue and the static files, in one folder.

use std::path::{Path, PathBuf};
use std::{fs, thread};

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::setup::{node, rust};
use crate::{parts, project, shell};

/// Names a bundle that is already built, for the launcher to hold or the workbench to serve.
pub const VARIABLE: &str = "DESKHAND_BUNDLE";
const PACKAGES: [&str; 4] = ["--package", "deskhand", "--package", "deskhand-reader"];
/// What `assets/readers/pdf.js` needs of the package `pdfjs-dist`.
const PDF_JS: [&str; 6] = [
    "LICENSE",
    "legacy/build/pdf.min.mjs",
    "legacy/build/pdf.worker.min.mjs",
    "cmaps",
    "standard_fonts",
    "wasm",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Quick to rebuild: for `start`, `run` and the browser tests.
    Development,
    Release,
}

pub fn build(kind: Kind) -> Result<PathBuf> {
    let (profile, folder, out) = match kind {
        Kind::Development => ("dev", "debug", project::target("pane")),
        Kind::Release => ("release", "release", project::path("dist")),
    };
    let mut cargo = rust::wasm_cargo()?;
    shell::step(&format!("Building the pane ({profile})"));
    shell::run(cargo.arg("build").args(PACKAGES).args([
        "--target",
        rust::WASM,
        "--profile",
        profile,
    ]))?;

    let compiled = project::target(&format!("{}/{folder}", rust::WASM));
    let compiled = ["deskhand-pane.wasm", "deskhand_reader.wasm"].map(|name| compiled.join(name));
    // Shrinking takes minutes, so the release's modules are kept apart from `dist`, which is made afresh.
    let modules = if kind == Kind::Release { project::target("shrunk") } else { out.clone() };
    let is_stale = project::is_stale(&modules.join("deskhand_bg.wasm"), &compiled);
    if kind == Kind::Release {
        if is_stale {
            let unfinished = emptied(project::target("shrinking"))?;
            shrink(&write_modules(&compiled, &unfinished)?)?;
            fs::remove_dir(emptied(modules.clone())?)?;
            fs::rename(unfinished, &modules)?;
        }
        copy(&modules, &emptied(out.clone())?)?;
    } else if is_stale {
        write_modules(&compiled, &out)?;
    }
    let readers = out.join("assets/readers");
    for file in ["index.html", "manifest.xml", "assets"] {
        copy(&project::path(file), &out.join(file))
            .with_context(|| format!("could not copy {file}"))?;
    }
    write_allow_lists(&out.join("assets/sandbox"))?;
    fs::create_dir_all(readers.join("pdfjs"))?;
    for file in PDF_JS {
        copy(
            &project::path("node_modules/pdfjs-dist").join(file),
            &readers.join("pdfjs").join(file.trim_start_matches("legacy/build/")),
        )?;
    }
    if kind == Kind::Release {
        shell::step(&format!("Wrote {}", out.display()));
    }
    Ok(out)
}

fn emptied(folder: PathBuf) -> Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// The pane, its parts and the reader, with their JavaScript. Gives the paths of the WebAssembly.
fn write_modules([pane, reader]: &[PathBuf; 2], out: &Path) -> Result<Vec<PathBuf>> {
    let main = pane.with_file_name("deskhand-main.wasm");
    let parts = parts::cut(pane, &main, out)?;
    Ok([
        parts,
        vec![bind(reader, &out.join("assets/readers"), "reader")?, bind(&main, out, "deskhand")?],
    ]
    .concat())
}

/// Writes `name.js` and its WebAssembly, and gives the path of that.
fn bind(compiled: &Path, out: &Path, name: &str) -> Result<PathBuf> {
    // As a library, wasm-bindgen always has the version that Cargo.lock gave the add-in.
    Bindgen::new()
        .input_path(compiled)
        .out_name(name)
        // Names are most of a development build, and every test loads it.
        .remove_name_section(true)
        // The parts link to these.
        .keep_lld_exports(true)
        .demangle(false)
        .web(true)?
        .omit_default_module_path(false)
        .generate(out)?;
    Ok(out.join(format!("{name}_bg.wasm")))
}

/// What scripts may use of Office.js.
fn write_allow_lists(folder: &Path) -> Result<()> {
    let (typings, script) = (node::typings()?, project::path("crates/xtask/js/allow-list.js"));
    if project::is_stale(
        &folder.join("PowerPoint.json"),
        &[typings.join("PowerPoint.json"), script.clone()],
    ) {
        shell::run(shell::command("node").arg(script).arg(typings).arg(folder))?;
    }
    Ok(())
}

/// npm's wasm-opt uses one core, so all modules go at once.
fn shrink(modules: &[PathBuf]) -> Result<()> {
    node::packages()?;
    shell::step("Shrinking the WebAssembly");
    let one = |wasm| {
        shell::run(
            shell::npx("wasm-opt")
                .args(["-Oz", "--strip-debug", "--strip-producers", "-o"])
                .arg(wasm)
                .arg(wasm),
        )
    };
    thread::scope(|scope| {
        let runs = Vec::from_iter(modules.iter().map(|wasm| scope.spawn(move || one(wasm))));
        runs.into_iter().try_for_each(shell::wait)
    })
}

/// Leaves current files alone, because a workbench may be serving them.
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
