//! Running other programs. Their output goes to standard error, which leaves standard output to `run`'s JSON.

use std::io::stderr;
use std::panic;
use std::process::Command;
use std::thread::ScopedJoinHandle;

use anyhow::{Context, Result, ensure};

use crate::project;

pub fn step(what: &str) {
    eprintln!("==> {what}");
}

/// A command that runs in the project's root. Looking it up first also finds Windows' `npm.cmd`.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    command.current_dir(project::path(""));
    command
}

/// A program that an npm package provides.
pub fn npx(program: &str) -> Command {
    let mut command = command("npm");
    command.args(["exec", "--no", "--", program]);
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let status = command
        .stdout(stderr())
        .status()
        .with_context(|| format!("could not start {}", shown(command)))?;
    ensure!(status.success(), "{} failed ({status})", shown(command));
    Ok(())
}

/// For work that runs beside other work.
pub fn wait<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}

/// What the command prints, if it starts and succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn shown(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    format!("`{}`", words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" "))
}
