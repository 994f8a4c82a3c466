//! `cargo xtask run`: checks the command line, and hands it to a script that drives the pane.

use std::path::{PathBuf, absolute};

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::setup::programs::CHROMIUM;
use crate::workbench::{PROFILES, Workbench};
use crate::{project, shell};

const PROTOCOLS: [&str; 4] = ["openai-chat", "openai-responses", "anthropic", "gemini"];

#[derive(clap::Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Arguments {
    /// A .docx, .xlsx or .pptx; it is never overwritten
    file: PathBuf,
    /// A message to send; each is one turn
    #[arg(long, value_name = "TEXT", required = true, allow_hyphen_values = true)]
    #[arg(value_parser = parse_message)]
    say: Vec<String>,
    /// The provider's address. The key comes from DESKHAND_API_KEY
    #[arg(long, value_name = "URL", value_parser = parse_address)]
    base_url: String,
    #[arg(long, value_name = "NAME", default_value = "default")]
    model: String,
    #[arg(long, default_value = PROTOCOLS[0], value_parser = PROTOCOLS)]
    protocol: String,
    /// The version of Office to imitate
    #[arg(long, value_name = "PROFILE", default_value = PROFILES[0], value_parser = PROFILES)]
    office: String,
    /// Ask before edits, or accept all edits
    #[arg(long, default_value = "ask", value_parser = ["ask", "accept"])]
    mode: String,
    /// How each card is answered
    #[arg(long, default_value = "approve", value_parser = ["approve", "reject", "nobody"])]
    answer: String,
    /// What to select first: paragraphs (3, 3-5, "3:some words"), cells (Sheet1!A1:B2), a slide
    /// (2) or a shape (2/5)
    #[arg(long, value_name = "REF")]
    select: Option<String>,
    /// Custom instructions
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    instructions: Option<String>,
    /// A fixed step limit, in place of the automatic one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1000))]
    step_limit: Option<u32>,
    /// Switch Word's Track Changes on first
    #[arg(long)]
    track_changes: bool,
    /// Files to attach to the first message
    #[arg(long, value_name = "FILE", num_args = 1..)]
    attach: Vec<PathBuf>,
    /// Where to save the document afterwards
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
    /// Where to save a picture of the pane afterwards
    #[arg(long, value_name = "PNG")]
    screenshot: Option<PathBuf>,
}

fn parse_message(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("a message cannot be empty") } else { Ok(text.to_owned()) }
}

fn parse_address(text: &str) -> Result<String, &'static str> {
    let is_web =
        ["http://", "https://"].iter().any(|scheme| text.to_lowercase().starts_with(scheme));
    if is_web { Ok(text.to_owned()) } else { Err("it must start with http:// or https://") }
}

pub fn run(mut arguments: Arguments) -> Result<()> {
    for file in arguments.attach.iter_mut().chain([&mut arguments.file]) {
        ensure!(file.is_file(), "there is no file {}", file.display());
        *file = absolute(&*file)?;
    }
    for out in [&mut arguments.save, &mut arguments.screenshot].into_iter().flatten() {
        *out = absolute(&*out)?;
        ensure!(
            out.parent().is_some_and(|folder| folder.is_dir()),
            "the folder of {} does not exist",
            out.display()
        );
    }

    let mut script = shell::command("node");
    CHROMIUM.pass_to(&mut script)?;
    Workbench::for_development()?.pass_to(&mut script)?;
    script.arg(project::path("crates/xtask/js/run-turns.js"));
    // The script prints the JSON, so it keeps standard output, which `shell::run` would redirect.
    let status = script.arg(serde_json::to_string(&arguments)?).status()?;
    ensure!(status.success(), "the turns could not be run");
    Ok(())
}
