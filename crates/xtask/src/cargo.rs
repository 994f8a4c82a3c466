//! The cargo commands of development builds, which all share their compiled libraries.
//!
//! Cargo gives a library the features that the selected packages ask for, and compiles it again for
//! each other set of features. So a native command always selects the whole workspace, and then
//! names the programs or tests that it wants.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{project, shell};

pub const HEADLESS: &str = "deskhand-headless";
pub const LAUNCHER: &str = "deskhand";
pub const WORKBENCH: &str = "workbench";

/// The variable that makes a command of xtask use [`Compiler::Clippy`]. The full `test` sets it for
/// the commands that its specs run, so that those find everything built.
pub const LINT_VARIABLE: &str = "DESKHAND_LINT";

/// What compiles the project's own crates. Cargo keeps the products of the two apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Compiler {
    Rustc,
    /// Clippy is rustc with more lints, so one pass builds and lints. A warning fails the build.
    Clippy,
}

impl Compiler {
    pub fn from_environment() -> Self {
        if env::var_os(LINT_VARIABLE).is_some() { Self::Clippy } else { Self::Rustc }
    }

    pub fn configure(self, cargo: &mut Command) {
        if self == Self::Clippy {
            // `cargo clippy -- -Dwarnings` sets the same two variables, but then only checks.
            cargo.env("RUSTC_WORKSPACE_WRAPPER", "clippy-driver").env("CLIPPY_ARGS", "-Dwarnings");
        }
    }
}

/// `cargo build` or `cargo test`, with the features of the whole workspace.
pub fn native(subcommand: &str, compiler: Compiler) -> Command {
    let mut cargo = shell::command("cargo");
    cargo.args([subcommand, "--workspace"]);
    compiler.configure(&mut cargo);
    cargo
}

pub fn build_programs(names: &[&str], compiler: Compiler) -> Result<()> {
    let mut cargo = native("build", compiler);
    for name in names {
        cargo.args(["--bin", name]);
    }
    shell::step(&format!("Building {}", names.join(" and ")), || shell::run(&mut cargo))
}

/// Builds the headless program with the project's own crates optimised, which pays for a long run.
/// The libraries stay those of every other build.
pub fn build_optimised_headless() -> Result<()> {
    let mut cargo = native("build", Compiler::Rustc);
    cargo.args(["--bin", HEADLESS, "--config", "profile.dev.opt-level=1"]);
    cargo.args(["--config", "profile.dev.package.'*'.opt-level=0"]);
    shell::step(&format!("Building {HEADLESS}, optimised"), || shell::run(&mut cargo))
}

/// Where [`build_programs`] leaves a program.
pub fn program(name: &str) -> PathBuf {
    project::target(&format!("debug/{name}{EXE_SUFFIX}"))
}
