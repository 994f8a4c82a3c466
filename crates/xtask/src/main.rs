//! Every project command: `cargo xtask --help`.

mod bindings;
mod branches;
mod bundle;
mod cargo;
mod check;
mod docs;
mod format;
mod fuzz;
mod launcher;
mod local_model;
mod playwright;
mod project;
mod run;
mod setup;
mod shell;
mod start;
mod workbench;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    about = "Deskhand's project commands. Each installs what it needs."
)]
enum Command {
    /// Build the pane and install it into Office. Without Office, or with any argument, open it in
    /// the workbench
    Start(start::Arguments),
    /// Run the formatters, linters, type checks and all tests, or with a filter only some specs
    Test(check::Arguments),
    /// Format all Rust, JavaScript and CSS
    Fmt,
    /// Write the release bundle to dist/
    Build,
    /// Print the performance figures of the release bundle
    Bench(playwright::LongSuite),
    /// Run seeded turns with faults, Stops and reloads: 20,000 headless, and 1,000 in a browser
    Soak(playwright::Soak),
    /// Compare what the model reads in a folder of files with what LibreOffice shows of them
    Compare(playwright::Comparison),
    /// Run the main flows and the sandbox's isolation in WebKit, on Linux
    Webkit(playwright::LongSuite),
    /// Fuzz the stream decoders and the readers of addresses, Markdown and XML
    Fuzz(fuzz::Arguments),
    /// Build the deskhand program, with the release bundle inside, into target/package/
    Package,
    /// Run turns through the real pane, headless, and print them as JSON
    Run(Box<run::Arguments>),
    /// Stream replies from a real llama.cpp server into the pane, over each of its protocols
    LocalModel,
    /// Regenerate each host's src/bindings.rs from its office-members.txt
    Bindings,
    /// Regenerate docs/user/tools.md and the snapshots of the prompts
    Docs,
    /// Put the bundle into Trunk's staging folder; Trunk.toml runs this
    #[command(hide = true)]
    TrunkHook,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Start(arguments) => start::start(arguments),
        Command::Test(arguments) => check::test(arguments),
        Command::Fmt => format::write(),
        Command::Build => bundle::release().map(drop),
        Command::Bench(suite) => suite.bench(),
        Command::Soak(soak) => soak.run(),
        Command::Compare(comparison) => comparison.run(),
        Command::Webkit(suite) => suite.webkit(),
        Command::Fuzz(arguments) => fuzz::fuzz(arguments),
        Command::Package => launcher::package(),
        Command::Run(arguments) => run::run(*arguments),
        Command::LocalModel => local_model::check(),
        Command::Bindings => bindings::write(),
        Command::Docs => docs::regenerate(),
        Command::TrunkHook => bundle::stage_for_trunk(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
