//! `cargo xtask start`: the pane in Office where that is installed, or else in the workbench.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::cargo::Compiler;
use crate::workbench::{PROFILES, Workbench};
use crate::{bundle, launcher, project, shell};

const APPLICATIONS: [&str; 3] = ["Word", "Excel", "PowerPoint"];
const SAMPLES: [&str; 3] = ["docx", "xlsx", "pptx"];

#[derive(clap::Args)]
pub struct Arguments {
    /// A .docx, .xlsx or .pptx to open; it is never overwritten
    file: Option<PathBuf>,
    /// The sample to open when there is no FILE
    #[arg(long, default_value = SAMPLES[0], value_parser = SAMPLES, conflicts_with = "file")]
    sample: String,
    /// The version of Office to imitate
    #[arg(long, value_name = "PROFILE", default_value = PROFILES[0], value_parser = PROFILES)]
    office: String,
    /// The browser keeps settings by port, so this stays the same from one start to the next
    #[arg(long, default_value_t = 4180)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
}

pub fn start(arguments: Arguments) -> Result<()> {
    // Every argument is about the workbench, so any of them asks for it.
    let has_arguments = env::args_os().count() > 2;
    if !has_arguments && APPLICATIONS.into_iter().any(is_installed) {
        in_office()
    } else {
        in_workbench(arguments)
    }
}

fn is_installed(application: &str) -> bool {
    match env::consts::OS {
        "windows" => {
            let key = format!(r"HKCR\{application}.Application\CurVer");
            shell::output(shell::command("reg").args(["query", &key])).is_some()
        }
        "macos" => Path::new(&format!("/Applications/Microsoft {application}.app")).exists(),
        _ => false,
    }
}

fn in_office() -> Result<()> {
    let program = launcher::development(&bundle::development(Compiler::Rustc)?, Compiler::Rustc)?;
    shell::announce(
        "Installing this build into Office. \
         For the workbench, run `cargo xtask start --sample docx`",
    );
    shell::run(Command::new(&program).arg("install"))?;
    shell::announce(&format!("`{} uninstall` removes it", program.display()));
    Ok(())
}

fn in_workbench(Arguments { file, sample, office, port, no_browser }: Arguments) -> Result<()> {
    let file =
        file.unwrap_or_else(|| project::path(&format!("crates/workbench/samples/sample.{sample}")));
    ensure!(file.is_file(), "there is no file {}", file.display());
    let workbench = Workbench::for_development()?;
    let mut server = Command::new(workbench.program)
        .args(workbench.flags)
        .arg(&file)
        .args(["--profile", &office, "--port", &port.to_string()])
        .stdout(Stdio::piped())
        .spawn()?;

    let output = server.stdout.take().context("no output from the workbench")?;
    let first_line = BufReader::new(output).lines().next();
    if let Some(address) = first_line.transpose()? {
        println!("{address}");
        shell::announce(&format!("{} is open at {address} (Ctrl+C ends it)", file.display()));
        if !no_browser && open::that_detached(&address).is_err() {
            shell::announce("No browser could be started: open that address in one");
        }
    }
    ensure!(server.wait()?.success(), "the workbench stopped");
    Ok(())
}
