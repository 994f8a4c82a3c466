//! Runs the projects of `playwright.config.js`, each with what its specs need.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::cargo::{self, Compiler};
use crate::setup::programs::{CHROMIUM, LIBREOFFICE, LIGHT_CHROMIUM, Program, WEBKIT};
use crate::setup::{node, trunk};
use crate::workbench::Workbench;
use crate::{bundle, launcher, shell};

pub fn command(projects: &[&str]) -> Result<Command> {
    node::packages()?;
    let mut playwright = shell::npx("playwright");
    playwright.arg("test");
    for project in projects {
        playwright.arg(format!("--project={project}"));
    }
    Ok(playwright)
}

/// For specs that need the headless program, and neither WebAssembly nor a browser.
pub fn headless(projects: &[&str], compiler: Compiler) -> Result<Command> {
    let mut playwright = command(projects)?;
    LIBREOFFICE.pass_to(&mut playwright)?;
    playwright.env("DESKHAND_TYPINGS", node::typings()?);
    cargo::build_programs(&[cargo::HEADLESS], compiler)?;
    playwright.env("DESKHAND_HEADLESS", cargo::program(cargo::HEADLESS));
    Ok(playwright)
}

/// For specs that open the pane, in the bundle that `workbench` serves.
pub fn in_browser(projects: &[&str], workbench: &Workbench, compiler: Compiler) -> Result<Command> {
    let mut playwright = headless(projects, compiler)?;
    LIGHT_CHROMIUM.pass_to(&mut playwright)?;
    workbench.pass_to(&mut playwright)?;
    playwright.env("DESKHAND_XTASK", env::current_exe()?);
    if let Some(trunk) = trunk::find_or_install()? {
        playwright.env("TRUNK", trunk);
    }
    if compiler == Compiler::Clippy {
        playwright.env(cargo::LINT_VARIABLE, "1");
    }
    Ok(playwright)
}

/// For specs that run on the release bundle, which must have been built, and on the launcher.
pub fn on_release(projects: &[&str], compiler: Compiler) -> Result<Command> {
    let release = bundle::release_folder();
    let mut playwright = in_browser(projects, &Workbench::serving(&release, compiler)?, compiler)?;
    playwright.env("DESKHAND_LAUNCHER", launcher::development(&release, compiler)?);
    playwright.env(bundle::VARIABLE, release);
    Ok(playwright)
}

/// A project that takes too long for `test`. Each runs on the release bundle.
#[derive(clap::Args)]
pub struct LongSuite {
    /// Passed to Playwright, such as a part of a file's name, or `-g WORDS`
    #[arg(allow_hyphen_values = true)]
    filter: Vec<String>,
}

impl LongSuite {
    pub fn bench(self) -> Result<()> {
        self.run("bench", &CHROMIUM)
    }

    pub fn webkit(self) -> Result<()> {
        self.run("webkit", &WEBKIT)
    }

    fn run(self, project: &str, browser: &Program) -> Result<()> {
        let mut playwright = command(&[project])?;
        browser.pass_to(&mut playwright)?;
        Workbench::serving(&bundle::release()?, Compiler::Rustc)?.pass_to(&mut playwright)?;
        shell::run(playwright.args(self.filter))
    }
}

#[derive(clap::Args)]
pub struct Soak {
    /// Run only the headless turns, which need no bundle
    #[arg(long, conflicts_with = "browser")]
    headless: bool,
    /// Run only the turns in the browser
    #[arg(long)]
    browser: bool,
    #[command(flatten)]
    suite: LongSuite,
}

impl Soak {
    pub fn run(self) -> Result<()> {
        let Self { headless: is_only_headless, browser: is_only_in_browser, mut suite } = self;
        if !is_only_headless && !is_only_in_browser {
            // A filter may match the tests of only one of the two.
            suite.filter.push("--pass-with-no-tests".to_owned());
        }
        if !is_only_in_browser {
            let mut playwright = headless(&["headless-soak"], Compiler::Rustc)?;
            // A shorter run would not earn back the time of this build.
            if env::var_os("TURNS").is_none() {
                cargo::build_optimised_headless()?;
            }
            shell::run(playwright.args(&suite.filter))?;
        }
        if is_only_headless { Ok(()) } else { suite.run("soak", &CHROMIUM) }
    }
}

#[derive(clap::Args)]
pub struct Comparison {
    /// A folder of .docx, .xlsx and .pptx files
    folder: PathBuf,
}

impl Comparison {
    pub fn run(self) -> Result<()> {
        let folder = self.folder.canonicalize();
        let folder = folder.with_context(|| format!("cannot open {}", self.folder.display()))?;
        shell::run(headless(&["compare"], Compiler::Rustc)?.env("DESKHAND_FOLDER", folder))
    }
}
