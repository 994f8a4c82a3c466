//! Steps, and carrying them out. Each can be repeated, so the remedy for any failure is to run the
//! command again.

use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Result, anyhow, bail};

use super::{Line, Probe, System, ThisComputer};
use crate::folder::{self, Access, DataFolder};
use crate::presence;

pub enum Step {
    Write(PathBuf, Vec<u8>, Access),
    Remove(PathBuf),
    RemoveIfEmpty(PathBuf),
    Run(Line),
    If(Probe, Line),
    Unless(Probe, Line),
    Spawn(Line),
    /// Stops every server of this data folder.
    Stop(DataFolder),
    Await(DataFolder, u16),
}

impl Step {
    pub fn text(path: PathBuf, text: &str) -> Self {
        Self::Write(path, text.into(), Access::Public)
    }

    fn carry_out(&self, system: &mut dyn System) -> Result<()> {
        match self {
            Self::Write(path, bytes, access) => folder::write(path, bytes, *access),
            Self::Remove(path) => folder::remove(path),
            Self::RemoveIfEmpty(path)
                if fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none()) =>
            {
                Ok(fs::remove_dir(path)?)
            }
            Self::RemoveIfEmpty(_) => Ok(()),
            Self::If(probe, _) if !probe.ask(system)? => Ok(()),
            Self::Unless(probe, _) if probe.ask(system)? => Ok(()),
            Self::Run(line) | Self::If(_, line) | Self::Unless(_, line) => system
                .run(line)?
                .map(drop)
                .map_err(|printed| anyhow!("{} failed: {printed}", line.program())),
            Self::Spawn(line) => system.spawn(line),
            Self::Stop(folder) => presence::stop_all(folder),
            Self::Await(folder, port) => presence::await_start(folder, *port),
        }
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Write(path, _, Access::Private) => {
                write!(formatter, "Write {}, which holds the private key", path.display())
            }
            Self::Write(path, _, Access::Program) => {
                write!(formatter, "Copy this program to {}", path.display())
            }
            Self::Write(path, ..) => write!(formatter, "Write {}", path.display()),
            Self::Remove(path) => write!(formatter, "Remove {}", path.display()),
            Self::RemoveIfEmpty(path) => {
                write!(formatter, "Remove {}, if it is empty", path.display())
            }
            Self::Run(line) => write!(formatter, "Run {line}"),
            Self::If(_, line) => write!(formatter, "Run {line}, if that is there"),
            Self::Unless(_, line) => write!(formatter, "Run {line}, unless that is done already"),
            Self::Spawn(line) => write!(formatter, "Start {line}"),
            Self::Stop(_) => write!(formatter, "Stop Deskhand, if it is serving"),
            Self::Await(_, port) => write!(formatter, "Wait until it serves on port {port}"),
        }
    }
}

pub struct Plan {
    pub command: &'static str,
    pub steps: Vec<Step>,
    /// What the user is told at the end.
    pub closing: String,
}

impl Plan {
    pub fn present(&self, is_dry_run: bool) -> Result<()> {
        if is_dry_run {
            for step in &self.steps {
                println!("{step}");
            }
            println!("\nNothing was changed. After these steps it would say:\n{}", self.closing);
        } else {
            self.carry_out(&mut ThisComputer, |step| println!("{step}"))?;
            println!("\n{}", self.closing);
        }
        Ok(())
    }

    pub fn carry_out(&self, system: &mut dyn System, announce: impl Fn(&Step)) -> Result<()> {
        for (index, step) in self.steps.iter().enumerate() {
            announce(step);
            if let Err(error) = step.carry_out(system) {
                let remaining: String =
                    self.steps[index..].iter().map(|step| format!("\n  {step}")).collect();
                let way_back = if self.command == "install" && index > 0 {
                    " `deskhand uninstall` reverses what is done."
                } else {
                    ""
                };
                bail!(
                    "{error:#}\n{index} of {} steps are done. These remain:{remaining}\n\
                     Mend the cause and repeat `deskhand {}`, with the same options.{way_back}",
                    self.steps.len(),
                    self.command
                );
            }
        }
        Ok(())
    }
}
