//! The thin layer that runs the system's own programs. No shell is involved, so no path needs
//! quoting for one.

use std::fmt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

/// A program and its arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Line(pub Vec<String>);

impl Line {
    pub fn new<const N: usize>(words: [&str; N]) -> Self {
        Self(words.map(str::to_owned).into())
    }

    pub(super) fn program(&self) -> &str {
        &self.0[0]
    }

    fn arguments(&self) -> &[String] {
        &self.0[1..]
    }
}

impl fmt::Display for Line {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let shown =
            |word: &String| if word.contains(' ') { format!("'{word}'") } else { word.clone() };
        write!(formatter, "`{}`", self.0.iter().map(shown).collect::<Vec<_>>().join(" "))
    }
}

pub trait System {
    /// What the program printed: as `Ok` if it succeeded, and as `Err` if not.
    fn run(&mut self, line: &Line) -> Result<Result<String, String>>;
    /// Starts the program, and leaves it running.
    fn spawn(&mut self, line: &Line) -> Result<()>;
}

pub struct ThisComputer;

fn command(line: &Line) -> Command {
    let mut command = Command::new(line.program());
    command.args(line.arguments());
    command
}

impl System for ThisComputer {
    fn run(&mut self, line: &Line) -> Result<Result<String, String>> {
        let output =
            command(line).output().with_context(|| format!("cannot start {}", line.program()))?;
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).trim().to_owned();
        Ok(if output.status.success() {
            Ok(printed)
        } else {
            Err(format!("{} ({})", printed, output.status))
        })
    }

    fn spawn(&mut self, line: &Line) -> Result<()> {
        #[cfg(windows)]
        keep_output_to_ourselves();
        let mut command = command(line);
        // Windows would not let the user delete the folder that it was started in.
        command
            .current_dir(std::env::temp_dir())
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        command.spawn().map(drop).with_context(|| format!("cannot start {}", line.program()))
    }
}

/// On Windows a child inherits our output even when it is given another. A script that reads it
/// would wait for ever.
#[cfg(windows)]
fn keep_output_to_ourselves() {
    use std::os::windows::io::{AsRawHandle, RawHandle};

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    const INHERIT: u32 = 1;
    for handle in [std::io::stdout().as_raw_handle(), std::io::stderr().as_raw_handle()] {
        SetHandleInformation(handle, INHERIT, 0);
    }
}

/// A question about the system that changes nothing. Messages are localised, so none depends on
/// their words.
pub enum Probe {
    Succeeds(Line),
    Prints(Line, String),
    Holds(PathBuf, String),
}

impl Probe {
    pub fn ask(&self, system: &mut dyn System) -> Result<bool> {
        Ok(match self {
            Self::Succeeds(line) => system.run(line)?.is_ok(),
            Self::Prints(line, text) => {
                system.run(line)?.is_ok_and(|printed| printed.contains(text))
            }
            Self::Holds(path, text) => {
                std::fs::read_to_string(path).is_ok_and(|held| held == *text)
            }
        })
    }
}
