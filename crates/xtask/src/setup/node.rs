//! The npm packages, and the object model that is read from their typings.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{project, shell};

const MIN_NODE_VERSION: u32 = 20;

pub fn packages() -> Result<()> {
    let advice =
        format!("Install Node {MIN_NODE_VERSION} or later, for instance with `nvm install --lts`.");
    let version = shell::output(shell::command("node").arg("--version"))
        .with_context(|| format!("Node is not installed. {advice}"))?;
    let major =
        version.trim_start_matches('v').split('.').next().and_then(|major| major.parse().ok());
    ensure!(major >= Some(MIN_NODE_VERSION), "Node {version} is too old. {advice}");

    let _installing = super::lock();
    let installed = project::path("node_modules/.package-lock.json");
    if project::is_stale(&installed, &[project::path("package-lock.json")]) {
        shell::step("Installing the npm packages", || shell::run(shell::command("npm").arg("ci")))?;
    }
    Ok(())
}

/// Gives the folder that holds one JSON object model for each application.
pub fn typings() -> Result<PathBuf> {
    packages()?;
    let _installing = super::lock();
    let folder = project::target("typings");
    let script = project::path("crates/xtask/js/read-typings.js");
    let sources = [script.clone(), project::path("package-lock.json")];
    if project::is_stale(&folder.join("PowerPoint.json"), &sources) {
        shell::step("Reading the Office.js typings", || {
            shell::run(shell::command("node").arg(script).arg(&folder))
        })?;
    }
    Ok(folder)
}
