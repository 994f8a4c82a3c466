//! The npm packages, and the object model read from their typings.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{project, shell};

const OLDEST_NODE: u32 = 20;

pub fn packages() -> Result<()> {
    let advice =
        format!("Install Node {OLDEST_NODE} or later, for instance with `nvm install --lts`.");
    let version = shell::output(shell::command("node").arg("--version"))
        .with_context(|| format!("Node is not installed. {advice}"))?;
    let major =
        version.trim_start_matches('v').split('.').next().and_then(|major| major.parse().ok());
    ensure!(major >= Some(OLDEST_NODE), "Node {version} is too old. {advice}");

    if project::is_stale(
        &project::path("node_modules/.package-lock.json"),
        &[project::path("package-lock.json")],
    ) {
        shell::step("Installing the npm packages");
        shell::run(shell::command("npm").arg("ci"))?;
    }
    Ok(())
}

/// The folder that holds one JSON object model per application.
pub fn typings() -> Result<PathBuf> {
    packages()?;
    let (folder, reader) =
        (project::target("typings"), project::path("crates/xtask/js/read-typings.js"));
    if project::is_stale(
        &folder.join("PowerPoint.json"),
        &[reader.clone(), project::path("package-lock.json")],
    ) {
        shell::step("Reading the Office.js typings");
        shell::run(shell::command("node").arg(reader).arg(&folder))?;
    }
    Ok(folder)
}
