//! Warns when a change of dependencies makes cargo compile a library twice.
//!
//! Three builds share their libraries: that of xtask, that of the workspace's programs, and that of
//! its tests. They do so only while they agree on each library's features, and nothing else shows
//! when they have drifted apart, other than a cold build that takes a minute longer.

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use crate::shell;

pub fn warn_of_drift() -> Result<()> {
    let for_tests = libraries(&["--workspace"])?;
    let mut others = libraries(&["--workspace", "--edges=no-dev"])?;
    others.extend(libraries(&["--package=xtask"])?);
    for library in others.difference(&for_tests) {
        shell::announce(&format!(
            "Warning: {library} has more features in the tests, so it is compiled twice. \
             Add those in crates/xtask/Cargo.toml."
        ));
    }
    Ok(())
}

/// Each library of a build, with its features.
fn libraries(selection: &[&str]) -> Result<BTreeSet<String>> {
    let mut cargo = shell::command("cargo");
    cargo.args(["tree", "--prefix=none", "--format={p} [{f}]"]).args(selection);
    let tree = shell::output(&mut cargo).context("`cargo tree` cannot read the manifests")?;
    // The mark stands for the dependencies of a library that is listed further up.
    Ok(tree.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect())
}
