//! Builds the workbench with everything that it serves.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;

use crate::setup::node;
use crate::{bundle, project, shell};

#[derive(Clone, Copy, Default, Serialize, ValueEnum)]
#[serde(into = "String")]
pub enum Profile {
    #[default]
    #[value(name = "365-windows")]
    Windows,
    #[value(name = "365-mac")]
    Mac,
    Web,
    #[value(name = "2024")]
    Ltsc2024,
    #[value(name = "2021")]
    Ltsc2021,
}

impl From<Profile> for String {
    fn from(profile: Profile) -> Self {
        profile.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}

/// The variable in which JavaScript gets the result of [`prepare`], as a JSON array.
pub const VARIABLE: &str = "DESKHAND_WORKBENCH";

/// The workbench's command line, lacking only the file to open.
pub fn prepare() -> Result<Vec<PathBuf>> {
    match std::env::var_os(bundle::VARIABLE) {
        Some(folder) => serving(std::path::absolute(folder)?),
        None => serving(bundle::build(bundle::Kind::Development)?),
    }
}

pub fn serving(pane: PathBuf) -> Result<Vec<PathBuf>> {
    let typings = node::typings()?;
    shell::step("Building the workbench");
    shell::run(shell::command("cargo").args(["build", "--package", "workbench"]))?;
    let program = project::target(&format!("debug/workbench{}", std::env::consts::EXE_SUFFIX));
    let office_js = project::path("node_modules/@microsoft/office-js/dist");
    Ok(vec![
        program,
        "--pane".into(),
        pane,
        "--office-js".into(),
        office_js,
        "--typings".into(),
        typings,
    ])
}
