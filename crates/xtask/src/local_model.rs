//! `cargo xtask local-model`: a tiny real model behind a real llama.cpp server.
//!
//! It downloads much, so `test` leaves it out.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::setup::programs::CHROMIUM;
use crate::workbench::Workbench;
use crate::{playwright, project, setup, shell};

const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";
const DOWNLOAD_SCRIPT: &str = "import sys, huggingface_hub as hub; hub.snapshot_download(\
    sys.argv[1], local_dir=sys.argv[2], allow_patterns=['*.json', '*.safetensors'])";

pub fn check() -> Result<()> {
    let recipe = project::path("../shared/providers/local-model");
    ensure!(
        recipe.is_dir(),
        "{} is absent; it has the converter and the chat template",
        recipe.display()
    );
    let folder = setup::cache("local-model")?;
    let server = folder.join("llama/bin/llama-server");
    if !server.exists() {
        ensure!(
            setup::has_micromamba(),
            "micromamba is missing, and llama.cpp comes from conda-forge"
        );
        setup::install_from_conda(&folder.join("llama"), &["llama.cpp"])?;
    }
    let model = folder.join("model.gguf");
    if !model.exists() {
        let title = format!("Downloading and converting {MODEL}");
        let converted = shell::step(&title, || download_and_convert(&folder, &recipe))?;
        fs::rename(converted, &model)?;
    }

    let mut playwright = playwright::command(&["local-model"])?;
    CHROMIUM.pass_to(&mut playwright)?;
    Workbench::for_development()?.pass_to(&mut playwright)?;
    let template = recipe.join("tools.jinja");
    let command_line = [server, "-m".into(), model, "--chat-template-file".into(), template];
    shell::run(playwright.env("DESKHAND_LLAMA", serde_json::to_string(&command_line)?))
}

/// Gives the file of the quantised model.
fn download_and_convert(folder: &Path, recipe: &Path) -> Result<PathBuf> {
    shell::run(shell::command("python3").args(["-m", "venv"]).arg(folder.join("venv")))?;
    let python = || shell::command(folder.join("venv/bin/python"));
    let packages = ["gguf", "numpy", "huggingface_hub"];
    shell::run(python().args(["-m", "pip", "install", "--quiet"]).args(packages))?;

    let source = folder.join("source");
    shell::run(python().args(["-c", DOWNLOAD_SCRIPT, MODEL]).arg(&source))?;
    let full = folder.join("full.gguf");
    shell::run(python().arg(recipe.join("smollm2_to_gguf.py")).args([&source, &full]))?;
    let quantised = folder.join("small.gguf");
    let mut quantise = shell::command(folder.join("llama/bin/llama-quantize"));
    shell::run(quantise.args([&full, &quantised]).arg("Q8_0"))?;
    Ok(quantised)
}
