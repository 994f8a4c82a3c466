//! A Rust toolchain that can build for the browser.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell;

pub const WASM: &str = "wasm32-unknown-unknown";

/// A version for which conda-forge has both the compiler and the WebAssembly standard library.
const CONDA_RUST: &str = "1.96.0";

/// A `cargo` that has the WebAssembly target: the user's own, or conda-forge's where rustup cannot download.
pub fn wasm_cargo() -> Result<Command> {
    if has_wasm(&mut shell::command("rustc")) {
        return Ok(shell::command("cargo"));
    }
    let prefix =
        dirs::cache_dir().context("no cache folder")?.join(format!("deskhand/rust-{CONDA_RUST}"));
    let bin = prefix.join("bin");
    if !has_wasm(&mut Command::new(bin.join("rustc"))) {
        shell::step("Adding Rust's WebAssembly target");
        if shell::run(shell::command("rustup").args(["target", "add", WASM])).is_ok() {
            return Ok(shell::command("cargo"));
        }
        install_from_conda(&prefix)?;
    }
    let mut cargo = shell::command(&bin.join("cargo").to_string_lossy());
    let inherited = env::var_os("PATH").unwrap_or_default();
    cargo.env(
        "PATH",
        env::join_paths([bin.clone()].into_iter().chain(env::split_paths(&inherited)))?,
    );
    // Cargo looks for subcommands in its home folder first, where rustup's belong to the other compiler.
    cargo.env("CARGO", bin.join("cargo")).env("RUSTC", bin.join("rustc"));
    Ok(cargo)
}

/// Makes sure that `cargo fmt` and `cargo clippy` exist.
pub fn linters() -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if shell::output(shell::command("cargo").args([subcommand, "--version"])).is_none() {
            shell::step(&format!("Adding {component}"));
            shell::run(shell::command("rustup").args(["component", "add", component]))?;
        }
    }
    Ok(())
}

fn has_wasm(rustc: &mut Command) -> bool {
    shell::output(rustc.args(["--print", "target-libdir", "--target", WASM]))
        .is_some_and(|folder| PathBuf::from(folder).is_dir())
}

fn install_from_conda(prefix: &Path) -> Result<()> {
    ensure!(
        which::which("micromamba").is_ok(),
        "Rust's WebAssembly target is missing. Run `rustup target add {WASM}`, \
         or install micromamba so that it can be taken from conda-forge."
    );
    shell::step("rustup could not add it: installing a toolchain from conda-forge");
    let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}")];
    shell::run(
        shell::command("micromamba")
            .args(["create", "-y", "-c", "conda-forge", "-p"])
            .arg(prefix)
            .args(packages),
    )
}
