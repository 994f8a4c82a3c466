//! Builds the `deskhand` program with a bundle inside.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::bundle::{self, Kind};
use crate::{project, shell};

/// The variable in which the browser tests get the program's path.
pub const VARIABLE: &str = "DESKHAND_LAUNCHER";

/// `cargo xtask package`.
pub fn package() -> Result<()> {
    let program = build(Kind::Release, &bundle::build(Kind::Release)?)?;
    shell::step(&format!(
        "Wrote {} ({} kB)",
        program.display(),
        fs::metadata(&program)?.len() / 1000
    ));
    Ok(())
}

/// `kind` is the program's own. It is copied out of the way of cargo, whose next build may have no bundle.
pub fn build(kind: Kind, bundle: &Path) -> Result<PathBuf> {
    let (profile, folder, out) = match kind {
        Kind::Development => ("dev", "debug", project::target("launcher")),
        Kind::Release => ("release", "release", project::target("package")),
    };
    shell::step(&format!("Building the launcher ({profile})"));
    let mut cargo = shell::command("cargo");
    shell::run(cargo.env(bundle::VARIABLE, bundle).args([
        "build",
        "--package",
        "deskhand-launcher",
        "--profile",
        profile,
    ]))?;
    let name = format!("deskhand{EXE_SUFFIX}");
    // A program that is running cannot be overwritten, but it can be replaced.
    let (draft, program) = (out.join("draft"), out.join(&name));
    fs::create_dir_all(&out)?;
    fs::copy(project::target(folder).join(name), &draft)?;
    fs::rename(draft, &program)?;
    Ok(program)
}
