//! The npm packages, and the object model that is read from their typings.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::{project, shell};

/// The major and the minor version, as in `engines` of package.json.
const MIN_NODE_VERSION: [u32; 2] = [20, 19];

pub fn packages() -> Result<()> {
    let [major, minor] = MIN_NODE_VERSION;
    let advice =
        format!("Install Node {major}.{minor} or later, for instance with `nvm install --lts`.");
    let version = shell::output(shell::command("node").arg("--version"))
        .with_context(|| format!("Node is not installed. {advice}"))?;
    ensure!(is_new_enough(&version), "Node {version} is too old. {advice}");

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

fn is_new_enough(version: &str) -> bool {
    let numbers = version.trim_start_matches('v').split('.');
    numbers.map_while(|number| number.parse::<u32>().ok()).ge(MIN_NODE_VERSION)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_minor_version_counts() {
        for version in ["v20.19.0", "v20.100.1", "v22.0.0"] {
            assert!(is_new_enough(version), "{version}");
        }
        for version in ["v18.20.0", "v20.9.0", "v20.18.3", ""] {
            assert!(!is_new_enough(version), "{version}");
        }
    }
}
