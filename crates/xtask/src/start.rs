//! `cargo xtask start`: the pane in Office where that is installed, and otherwise in the workbench.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::workbench::{self, Profile};
use crate::{bundle, launcher, project, shell};

#[derive(clap::Args)]
pub struct Arguments {
    /// A .docx, .xlsx or .pptx to open; it is never overwritten
    file: Option<PathBuf>,
    /// The sample to open when there is no FILE
    #[arg(long, default_value = "docx", value_parser = ["docx", "xlsx", "pptx"], conflicts_with = "file")]
    sample: String,
    /// The version of Office to imitate
    #[arg(long, value_name = "PROFILE", value_enum, default_value_t)]
    office: Profile,
    /// The browser keeps settings by port, so this stays the same from one start to the next
    #[arg(long, default_value_t = 4180)]
    port: u16,
    /// Only print the address
    #[arg(long)]
    no_browser: bool,
}

pub fn start(arguments: Arguments) -> Result<()> {
    // Every argument is about the workbench, so any of them asks for it.
    let is_bare = std::env::args_os().count() == 2;
    if is_bare && has_office() { in_office() } else { in_workbench(arguments) }
}

fn has_office() -> bool {
    match std::env::consts::OS {
        "windows" => ["Word", "Excel", "PowerPoint"].iter().any(|name| {
            shell::output(
                shell::command("reg").args(["query", &format!(r"HKCR\{name}.Application\CurVer")]),
            )
            .is_some()
        }),
        "macos" => ["Word", "Excel", "PowerPoint"]
            .iter()
            .any(|name| Path::new(&format!("/Applications/Microsoft {name}.app")).exists()),
        _ => false,
    }
}

fn in_office() -> Result<()> {
    let program =
        launcher::build(bundle::Kind::Development, &bundle::build(bundle::Kind::Development)?)?;
    shell::step(
        "Installing this build into Office. For the workbench, run `cargo xtask start --sample docx`",
    );
    shell::run(Command::new(&program).arg("install"))?;
    shell::step(&format!("`{} uninstall` removes it", program.display()));
    Ok(())
}

fn in_workbench(Arguments { file, sample, office, port, no_browser }: Arguments) -> Result<()> {
    let file =
        file.unwrap_or_else(|| project::path(&format!("crates/workbench/samples/sample.{sample}")));
    ensure!(file.is_file(), "there is no file {}", file.display());
    let line = workbench::prepare()?;
    let mut server = Command::new(&line[0])
        .args(&line[1..])
        .arg(&file)
        .args(["--profile", &String::from(office), "--port", &port.to_string()])
        .stdout(Stdio::piped())
        .spawn()?;

    let printed = BufReader::new(server.stdout.take().context("no output from the workbench")?)
        .lines()
        .next();
    if let Some(address) = printed.transpose()? {
        println!("{address}");
        shell::step(&format!("{} is open at {address} (Ctrl+C ends it)", file.display()));
        if !no_browser && open::that_detached(&address).is_err() {
            shell::step("No browser could be started: open that address in one");
        }
    }
    ensure!(server.wait()?.success(), "the workbench stopped");
    Ok(())
}
