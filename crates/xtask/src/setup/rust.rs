//! A Rust toolchain that can lint, and build for the browser.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell;

pub const WASM: &str = "wasm32-unknown-unknown";

/// A version for which conda-forge has both the compiler and the WebAssembly standard library.
const CONDA_RUST: &str = "1.96.0";

/// A `cargo` that has the WebAssembly target. It is the user's own, or conda-forge's where rustup
/// cannot download.
pub fn wasm_cargo() -> Result<Command> {
    let _installing = super::lock();
    if has_wasm(Path::new("rustc")) {
        return Ok(shell::command("cargo"));
    }
    let prefix = super::cache(&format!("rust-{CONDA_RUST}"))?;
    let bin = prefix.join("bin");
    if !has_wasm(&bin.join("rustc")) {
        shell::announce("Adding Rust's WebAssembly target");
        if shell::run(shell::command("rustup").args(["target", "add", WASM])).is_ok() {
            return Ok(shell::command("cargo"));
        }
        ensure!(
            super::has_micromamba(),
            "Rust's WebAssembly target is missing. Run `rustup target add {WASM}`, \
             or install micromamba so that it can be taken from conda-forge."
        );
        let compiler = format!("rust={CONDA_RUST}");
        let library = format!("rust-std-{WASM}={CONDA_RUST}");
        super::install_from_conda(&prefix, &[&compiler, &library])?;
    }

    // The toolchain comes first on the path, so that its own `clippy-driver` is found.
    let mut path = vec![bin.clone()];
    path.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let mut cargo = shell::command(bin.join("cargo"));
    cargo.env("PATH", env::join_paths(path)?);
    cargo.env("CARGO", bin.join("cargo")).env("RUSTC", bin.join("rustc"));
    Ok(cargo)
}

/// Makes sure that rustfmt and clippy exist.
pub fn linters() -> Result<()> {
    let _installing = super::lock();
    for (program, component) in [("rustfmt", "rustfmt"), ("clippy-driver", "clippy")] {
        if shell::output(shell::command(program).arg("--version")).is_none() {
            shell::step(&format!("Adding {component}"), || {
                shell::run(shell::command("rustup").args(["component", "add", component]))
            })?;
        }
    }
    Ok(())
}

fn has_wasm(rustc: &Path) -> bool {
    shell::output(shell::command(rustc).args(["--print", "target-libdir", "--target", WASM]))
        .is_some_and(|folder| PathBuf::from(folder).is_dir())
}
