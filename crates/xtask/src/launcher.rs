//! Builds the `deskhand` program with a bundle inside.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cargo::{self, Compiler};
use crate::{bundle, project, shell};

/// `cargo xtask package`.
pub fn package() -> Result<()> {
    let mut cargo = shell::command("cargo");
    cargo.args(["build", "--release", "--package", "deskhand-launcher"]);
    cargo.env(bundle::VARIABLE, bundle::release()?);
    shell::step("Building the launcher (release)", || shell::run(&mut cargo))?;

    let built = project::target(&format!("release/{}{EXE_SUFFIX}", cargo::LAUNCHER));
    let program = set_aside(&built, &project::target("package"))?;
    let kilobytes = fs::metadata(&program)?.len() / 1000;
    shell::announce(&format!("Wrote {} ({kilobytes} kB)", program.display()));
    Ok(())
}

/// A development build of the program, which may hold any bundle.
pub fn development(bundle: &Path, compiler: Compiler) -> Result<PathBuf> {
    let mut cargo = cargo::native("build", compiler);
    cargo.args(["--bin", cargo::LAUNCHER]).env(bundle::VARIABLE, bundle);
    shell::step("Building the launcher (dev)", || shell::run(&mut cargo))?;
    set_aside(&cargo::program(cargo::LAUNCHER), &project::target("launcher"))
}

/// Copies the program out of the way of cargo, whose next build may have no bundle.
fn set_aside(built: &Path, folder: &Path) -> Result<PathBuf> {
    let program = folder.join(built.file_name().context("the program has no name")?);
    fs::create_dir_all(folder)?;
    // A program that is running cannot be overwritten, but it can be replaced.
    let draft = folder.join("draft");
    fs::copy(built, &draft)?;
    fs::rename(draft, &program)?;
    Ok(program)
}
