//! `cargo xtask start`: the workbench, in the user's browser.

use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::workbench::{self, Profile};
use crate::{project, shell};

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

pub fn start(Arguments { file, sample, office, port, no_browser }: Arguments) -> Result<()> {
    let file = file.unwrap_or_else(|| project::path(&format!("crates/workbench/samples/sample.{sample}")));
    ensure!(file.is_file(), "there is no file {}", file.display());
    let line = workbench::prepare()?;
    let mut server = Command::new(&line[0])
        .args(&line[1..])
        .arg(&file)
        .args(["--profile", &String::from(office), "--port", &port.to_string()])
        .stdout(Stdio::piped())
        .spawn()?;

    let printed = BufReader::new(server.stdout.take().context("no output from the workbench")?).lines().next();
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
