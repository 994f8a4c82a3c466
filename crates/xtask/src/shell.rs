//! Runs other programs, and reports progress.
//!
//! Everything goes to standard error, which leaves standard output to the JSON of `run`.

use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{env, iter, thread};

use anyhow::{Context, Result, ensure};

use crate::{branches, project};

/// How much of a failed program's output is repeated at the end of a run with several branches.
const MAX_REPEATED_LINES: usize = 60;

pub fn announce(message: &str) {
    print_line(branches::current().as_deref(), &format!("==> {message}"));
}

/// Announces a piece of work, does it, and says how long it took.
pub fn step<T>(title: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    announce(title);
    let started = Instant::now();
    let outcome = work()?;
    announce(&format!("{title} took {:.1} s", started.elapsed().as_secs_f32()));
    Ok(outcome)
}

/// A command that runs in the project's root.
pub fn command(program: impl AsRef<Path>) -> Command {
    let program = program.as_ref();
    // The look-up also finds `npm.cmd` on Windows, which `Command` does not.
    let mut command = Command::new(which::which(program).unwrap_or_else(|_| program.into()));
    command.current_dir(project::root());
    // Cargo describes xtask's own package in these variables. Some build scripts watch them, and
    // would run again whenever a build by hand followed one by xtask.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            command.env_remove(&name);
        }
    }
    command
}

/// A program that an npm package provides.
pub fn npx(program: &str) -> Command {
    let mut command = command("npm");
    command.args(["exec", "--no", "--", program]);
    command
}

pub fn run(command: &mut Command) -> Result<()> {
    let shown = shown(command);
    let ended = match branches::current() {
        Some(branch) => run_labelled(command, branch),
        None => command.stdout(io::stderr()).status().map(|status| Ended { status, tail: None }),
    };
    let Ended { status, tail } = ended.with_context(|| format!("could not start {shown}"))?;
    let tail = tail.map(|lines| format!(". Its last lines were:\n{lines}")).unwrap_or_default();
    ensure!(status.success(), "{shown} failed ({status}){tail}");
    Ok(())
}

/// What the command prints, if it starts and succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

struct Ended {
    status: ExitStatus,
    /// The end of the program's output, where that was mixed with the output of others.
    tail: Option<String>,
}

/// Puts the name of the branch before each line that the program prints.
fn run_labelled(command: &mut Command, branch: String) -> io::Result<Ended> {
    let (reader, writer) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
    let mut child = command.spawn()?;
    // The command holds the pipe open until it is given something else to write to.
    command.stdout(Stdio::null()).stderr(Stdio::null());

    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        for line in BufReader::new(reader).split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line).into_owned();
            print_line(Some(&branch), &line);
            sender.send(line).ok();
        }
    });
    let status = child.wait()?;
    // A process that the program left behind may keep the pipe open, so the wait has a limit.
    let lines: Vec<String> =
        iter::from_fn(|| receiver.recv_timeout(Duration::from_secs(1)).ok()).collect();
    let tail = lines[lines.len().saturating_sub(MAX_REPEATED_LINES)..].join("\n");
    Ok(Ended { status, tail: Some(tail) })
}

fn print_line(branch: Option<&str>, line: &str) {
    match branch {
        Some(_) if branches::is_ending() => {}
        Some(branch) => eprintln!("{branch:>8} | {line}"),
        None => eprintln!("{line}"),
    }
}

/// The command line, without the end of a long list of files.
fn shown(command: &Command) -> String {
    const MAX_WORDS: usize = 14;
    let words = iter::once(command.get_program()).chain(command.get_args());
    let mut words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    if words.len() > MAX_WORDS {
        words.truncate(MAX_WORDS);
        words.push("…".into());
    }
    format!("`{}`", words.join(" "))
}
