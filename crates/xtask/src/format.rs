//! `cargo xtask fmt`: rustfmt for Rust, and Biome for JavaScript and CSS.
//!
//! `cargo fmt` is not enough, because it does not see the modules that `tool_list!` declares.

use std::process::Command;

use anyhow::{Context, Result};

use crate::setup::{node, rust};
use crate::{project, shell};

/// Windows limits a command line to 32,767 characters.
const MAX_FILES_PER_COMMAND: usize = 300;

pub fn write() -> Result<()> {
    format_rust_files(&[])?;
    node::packages()?;
    shell::run(shell::npx("biome").args(["check", "--write"]))
}

pub fn check() -> Result<()> {
    format_rust_files(&["--check"]).context("`cargo xtask fmt` mends the format")?;
    node::packages()?;
    shell::run(shell::npx("biome").args(["ci", "--error-on-warnings"]))
}

pub fn rustfmt() -> Result<Command> {
    rust::linters()?;
    let mut rustfmt = shell::command("rustfmt");
    rustfmt.args(["--edition", "2024", "--config-path", "rustfmt.toml"]);
    Ok(rustfmt)
}

fn format_rust_files(flags: &[&str]) -> Result<()> {
    for files in project::rust_files()?.chunks(MAX_FILES_PER_COMMAND) {
        // Every file is named, so rustfmt need not follow `mod` and format each one several times.
        shell::run(rustfmt()?.args(["--config", "skip_children=true"]).args(flags).args(files))?;
    }
    Ok(())
}
