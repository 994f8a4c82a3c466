//! `cargo xtask test`: every check, or only some of the specs.

mod crate_rules;
mod line_width;
mod shared_features;

use anyhow::Result;

use crate::branches::{self, Branch};
use crate::cargo::{self, Compiler};
use crate::setup::programs::{LIBREOFFICE, LIGHT_CHROMIUM};
use crate::setup::{node, rust, trunk};
use crate::workbench::Workbench;
use crate::{bindings, bundle, format, playwright, shell};

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the specs of the pane and the tools, all in the browser, on the development bundle
    #[arg(long)]
    browser: bool,
    /// With --browser: run the specs of the release bundle and the launcher, in place of those
    #[arg(long, requires = "browser")]
    release: bool,
    /// Passed to Playwright, such as `excel -g merge`. Without --browser, only the matching specs
    /// of the tools run, natively
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    filter: Vec<String>,
}

pub fn test(Arguments { browser, release, filter }: Arguments) -> Result<()> {
    let mut playwright = if release {
        bundle::release()?;
        playwright::on_release(&["release"], Compiler::Rustc)?
    } else if browser {
        let workbench = Workbench::for_development()?;
        let projects = ["pane", "tools-in-browser"];
        let mut playwright = playwright::in_browser(&projects, &workbench, Compiler::Rustc)?;
        playwright.env("DESK", "browser");
        playwright
    } else if !filter.is_empty() {
        playwright::headless(&["tools"], Compiler::Rustc)?
    } else {
        return shell::step("Running every check", everything);
    };
    shell::step("Running the specs", || shell::run(playwright.args(filter)))
}

/// Every branch has long stretches that keep only one core busy, so they run side by side. The
/// specs in the browser come last and alone, because some of them depend on timing.
fn everything() -> Result<()> {
    rust::linters()?;
    branches::run([
        Branch { name: "sources", work: check_sources },
        Branch { name: "dev", work: build_and_test_natively },
        Branch { name: "release", work: || bundle::release().map(drop) },
    ])?;
    let projects = ["pane", "tools-in-browser", "release"];
    let mut playwright = playwright::on_release(&projects, Compiler::Clippy)?;
    shell::step("Running the specs in the browser", || shell::run(&mut playwright))
}

/// The checks that compile nothing, and then the installing that later steps would wait for.
fn check_sources() -> Result<()> {
    shell::step("Checking the crates' rules and the lines' width", || {
        crate_rules::check()?;
        shared_features::warn_of_drift()?;
        line_width::check()
    })?;
    node::packages()?;
    shell::step("Checking the format and the JavaScript", || {
        format::check()?;
        shell::run(&mut shell::npx("tsc"))
    })?;
    shell::step("Checking the bindings", bindings::check_fresh)?;

    LIBREOFFICE.find_or_install()?;
    LIGHT_CHROMIUM.find_or_install()?;
    trunk::find_or_install()?;
    Ok(())
}

/// Everything in the dev profile. Cargo locks a profile's folder, so these builds cannot overlap.
fn build_and_test_natively() -> Result<()> {
    shell::step("Building and linting the native crates", || {
        shell::run(cargo::native("test", Compiler::Clippy).arg("--no-run"))
    })?;
    // The workbench's tests read the typings, and have LibreOffice draw slides.
    node::packages()?;
    let mut tests = cargo::native("test", Compiler::Clippy);
    LIBREOFFICE.pass_to(&mut tests)?;
    shell::step("Running the native tests", || shell::run(&mut tests))?;

    bundle::development(Compiler::Clippy)?;

    let mut playwright = playwright::headless(&["tools"], Compiler::Clippy)?;
    shell::step("Running the specs of the tools", || shell::run(&mut playwright))
}
