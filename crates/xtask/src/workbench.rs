//! Builds the workbench, and writes its command line.

use std::env;
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::cargo::{self, Compiler};
use crate::setup::node;
use crate::{bundle, project};

/// The versions of Office that the workbench's `--profile` takes. The first is the default.
pub const PROFILES: [&str; 5] = ["365-windows", "365-mac", "web", "2024", "2021"];

/// The workbench's command line, which lacks only the file to open.
pub struct Workbench {
    pub program: PathBuf,
    pub flags: Vec<PathBuf>,
}

impl Workbench {
    /// Serves the bundle that `DESKHAND_BUNDLE` names, or else a development build.
    pub fn for_development() -> Result<Self> {
        let compiler = Compiler::from_environment();
        let pane = match env::var_os(bundle::VARIABLE) {
            Some(folder) => path::absolute(folder)?,
            None => bundle::development(compiler)?,
        };
        Self::serving(&pane, compiler)
    }

    pub fn serving(pane: &Path, compiler: Compiler) -> Result<Self> {
        let flags = vec![
            "--pane".into(),
            pane.into(),
            "--office-js".into(),
            project::path("node_modules/@microsoft/office-js/dist"),
            "--typings".into(),
            node::typings()?,
        ];
        cargo::build_programs(&[cargo::WORKBENCH], compiler)?;
        Ok(Self { program: cargo::program(cargo::WORKBENCH), flags })
    }

    /// Hands the command line to `js/workbench.js`, as a JSON array.
    pub fn pass_to(&self, script: &mut Command) -> Result<()> {
        let mut words = vec![&self.program];
        words.extend(&self.flags);
        script.env("DESKHAND_WORKBENCH", serde_json::to_string(&words)?);
        Ok(())
    }
}
