//! `cargo xtask test`: every check, the quickest first.

use std::path::PathBuf;
use std::thread;

use anyhow::Result;

use crate::setup::programs::{LIBREOFFICE, LIGHT_CHROMIUM};
use crate::setup::{node, rust};
use crate::{bindings, bundle, launcher, shell, workbench};

/// The packages of the pane. Commands that name the same packages share their build.
pub const PANE: &[&str] =
    &["--package=deskhand-core", "--package=deskhand", "--package=deskhand-reader"];

#[derive(clap::Args)]
pub struct Arguments {
    /// Run only the browser tests, passing what follows to Playwright: `--browser word -g undo`
    #[arg(long, num_args = 0.., allow_hyphen_values = true, value_name = "FILTER")]
    browser: Option<Vec<String>>,
    /// With --browser: the tests of the release bundle and the launcher, in place of the others
    #[arg(long, requires = "browser")]
    release: bool,
}

pub fn check(Arguments { browser, release }: Arguments) -> Result<()> {
    let mut playwright = shell::npx("playwright");
    playwright.arg("test");
    for program in [LIGHT_CHROMIUM, LIBREOFFICE] {
        playwright.env(program.variable, program.find_or_install()?);
    }
    node::typings()?;

    let release_bundle = if let Some(filter) = browser {
        playwright
            .arg(if release { "--project=release" } else { "--project=development" })
            .args(filter);
        release.then(|| bundle::build(bundle::Kind::Release)).transpose()?
    } else {
        lint()?;
        playwright.args(["--project=development", "--project=release"]);
        Some(test_beside_release_build()?)
    };
    // With a release at hand, every test runs on what is shipped, and the pane is not built a second time.
    let command = match release_bundle {
        Some(bundle) => {
            playwright
                .env(launcher::VARIABLE, launcher::build(bundle::Kind::Development, &bundle)?);
            playwright.env(bundle::VARIABLE, &bundle);
            workbench::serving(bundle)?
        }
        None => workbench::prepare()?,
    };
    playwright.env(workbench::VARIABLE, serde_json::to_string(&command)?);
    playwright.env("DESKHAND_XTASK", std::env::current_exe()?);
    shell::step("Testing in the browser");
    shell::run(&mut playwright)
}

/// Linking and shrinking the release keep only one core busy, and cargo locks each profile's folder separately.
fn test_beside_release_build() -> Result<PathBuf> {
    thread::scope(|scope| {
        let release = scope.spawn(|| bundle::build(bundle::Kind::Release));
        // A program is tested alone, so that it is built with the features that the other commands give it.
        for packages in
            [PANE, &["--package=deskhand-launcher"], &["--package=workbench"], &["--package=xtask"]]
        {
            shell::step(&format!("Testing {}", packages.join(" and ").replace("--package=", "")));
            shell::run(shell::command("cargo").arg("test").args(packages))?;
        }
        shell::wait(release)
    })
}

fn lint() -> Result<()> {
    rust::linters()?;
    shell::step("Checking the format, the JavaScript and the bindings");
    shell::run(shell::command("cargo").args(["fmt", "--all", "--check"]))?;
    shell::run(shell::npx("biome").args(["ci", "--error-on-warnings"]))?;
    shell::run(&mut shell::npx("tsc"))?;
    bindings::check_fresh()?;

    let deny = ["--", "-D", "warnings"];
    shell::step("Running clippy");
    shell::run(
        shell::command("cargo").args(["clippy", "--workspace", "--all-targets"]).args(deny),
    )?;
    shell::run(
        rust::wasm_cargo()?
            .args(["clippy", "--package", "deskhand", "--target", rust::WASM])
            .args(deny),
    )
}
