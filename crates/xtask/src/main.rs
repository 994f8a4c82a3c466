//! Every project command: `cargo xtask --help`.

mod bindings;
mod bundle;
mod check;
mod fuzz;
mod launcher;
mod local_model;
mod parts;
mod project;
mod run;
mod setup;
mod shell;
mod start;
mod suites;
mod workbench;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(
    bin_name = "cargo xtask",
    about = "Deskhand's project commands. Each installs what it needs."
)]
enum Command {
    /// Build the pane and install it into Office. Without Office, or with any argument, open it in the workbench
    Start(start::Arguments),
    /// Run the formatters, linters, type checks and all tests
    Test(check::Arguments),
    /// Write the release bundle to dist/
    Build,
    /// Print the performance figures of the release bundle
    Bench(suites::Arguments),
    /// Run 1,000 seeded turns with faults, Stops and reloads
    Soak(suites::Arguments),
    /// Run the main flows and the sandbox's isolation in WebKit, on Linux
    Webkit(suites::Arguments),
    /// Fuzz the stream decoders and the readers of addresses, Markdown and XML
    Fuzz(fuzz::Arguments),
    /// Build the deskhand program, with the release bundle inside, into target/package/
    Package,
    /// Run turns through the real pane, headless, and print them as JSON
    Run(Box<run::Arguments>),
    /// Stream replies from a real llama.cpp server into the pane, over each of its protocols
    LocalModel,
    /// Regenerate src/office/generated from src/office/members/
    Bindings,
    /// Regenerate docs/tools.md from the tools' declarations
    Docs,
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Start(arguments) => start::start(arguments),
        Command::Test(arguments) => check::check(arguments),
        Command::Build => bundle::build(bundle::Kind::Release).map(drop),
        Command::Bench(arguments) => arguments.bench(),
        Command::Soak(arguments) => arguments.soak(),
        Command::Webkit(arguments) => arguments.webkit(),
        Command::Fuzz(arguments) => fuzz::fuzz(arguments),
        Command::Package => launcher::package(),
        Command::Run(arguments) => run::run(*arguments),
        Command::LocalModel => local_model::check(),
        Command::Bindings => bindings::write(),
        Command::Docs => shell::run(
            shell::command("cargo")
                .arg("test")
                .args(check::PANE)
                .args(["--bins", "tools_page"])
                .env("REGENERATE", "1"),
        ),
    };
    match outcome.map_err(|error| error.downcast::<clap::Error>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Ok(usage)) => usage.exit(),
        Err(Err(error)) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
