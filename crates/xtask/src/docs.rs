//! `cargo xtask docs`: rewrites the files that tests compare with the tools' declarations.

use anyhow::Result;

use crate::cargo::{self, Compiler};
use crate::{playwright, shell};

pub fn regenerate() -> Result<()> {
    let mut page = cargo::native("test", Compiler::Rustc);
    page.args(["--test", "tools_page"]).env("REGENERATE", "1");
    shell::step("Writing docs/user/tools.md", || shell::run(&mut page))?;

    let mut snapshots = playwright::headless(&["tools"], Compiler::Rustc)?;
    snapshots.arg("prompts").env("REGENERATE", "1");
    shell::step("Writing the snapshots of the prompts", || shell::run(&mut snapshots))
}
