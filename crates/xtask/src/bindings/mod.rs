//! Generates each host's `bindings.rs` from the typings, for the members in its `office-members.txt`.

mod members;
mod render;
mod schema;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::setup::{node, rust};
use crate::{project, shell};

const APPLICATIONS: [&str; 3] = ["Word", "Excel", "PowerPoint"];

pub fn write() -> Result<()> {
    for application in APPLICATIONS {
        generate(application, &in_host(application, "src/bindings.rs"))?;
    }
    Ok(())
}

pub fn check_fresh() -> Result<()> {
    let scratch = project::target("bindings.rs");
    for application in APPLICATIONS {
        generate(application, &scratch)?;
        let committed = in_host(application, "src/bindings.rs");
        ensure!(
            fs::read(&committed).ok() == Some(fs::read(&scratch)?),
            "{} is stale: run `cargo xtask bindings`",
            committed.display()
        );
    }
    Ok(())
}

fn in_host(application: &str, file: &str) -> PathBuf {
    project::path(&format!("crates/{}/{file}", application.to_lowercase()))
}

fn generate(application: &str, file: &Path) -> Result<()> {
    let typings = fs::read(node::typings()?.join(format!("{application}.json")))?;
    let list = fs::read_to_string(in_host(application, "office-members.txt"))?;
    let wanted = members::parse(application, &list)?;
    fs::write(file, render::render(&wanted, &serde_json::from_slice(&typings)?)?)?;
    rust::linters()?;
    let flags = ["--edition", "2024", "--config-path", "rustfmt.toml"];
    shell::run(shell::command("rustfmt").args(flags).arg(file))
}
