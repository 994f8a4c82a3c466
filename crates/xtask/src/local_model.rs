//! `cargo xtask local-model`: a tiny real model behind a real llama.cpp server. It downloads much, so `test` leaves it out.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::setup::programs::CHROMIUM;
use crate::{project, shell, workbench};

const MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

pub fn check() -> Result<()> {
    let recipe = project::path("../shared/providers/local-model");
    ensure!(
        recipe.is_dir(),
        "{} is absent; it has the converter and the chat template",
        recipe.display()
    );
    let folder = dirs::cache_dir().context("no cache folder")?.join("deskhand/local-model");
    let model = install(&folder, &recipe)?;

    let mut playwright = shell::npx("playwright");
    playwright
        .args(["test", "--project=local-model"])
        .env(CHROMIUM.variable, CHROMIUM.find_or_install()?);
    playwright.env(workbench::VARIABLE, serde_json::to_string(&workbench::prepare()?)?);
    let server = [
        folder.join("llama/bin/llama-server"),
        "-m".into(),
        model,
        "--chat-template-file".into(),
        recipe.join("tools.jinja"),
    ];
    shell::run(playwright.env("DESKHAND_LLAMA", serde_json::to_string(&server)?))
}

/// Gives the model's file.
fn install(folder: &Path, recipe: &Path) -> Result<PathBuf> {
    let [llama, python, source, model] =
        ["llama", "venv/bin/python", "source", "model.gguf"].map(|name| folder.join(name));
    if !llama.join("bin/llama-server").exists() {
        ensure!(
            which::which("micromamba").is_ok(),
            "micromamba is missing, and llama.cpp comes from conda-forge"
        );
        shell::step("Installing llama.cpp");
        shell::run(
            shell::command("micromamba")
                .args(["create", "-y", "-c", "conda-forge", "llama.cpp", "-p"])
                .arg(&llama),
        )?;
    }
    if !model.exists() {
        shell::step(&format!("Downloading and converting {MODEL}"));
        shell::run(shell::command("python3").args(["-m", "venv"]).arg(folder.join("venv")))?;
        shell::run(Command::new(&python).args([
            "-m",
            "pip",
            "install",
            "--quiet",
            "gguf",
            "numpy",
            "huggingface_hub",
        ]))?;
        let download = "import sys, huggingface_hub as hub; hub.snapshot_download(sys.argv[1], local_dir=sys.argv[2], allow_patterns=['*.json', '*.safetensors'])";
        shell::run(Command::new(&python).args(["-c", download, MODEL]).arg(&source))?;
        let [full, small] = ["full.gguf", "small.gguf"].map(|name| folder.join(name));
        shell::run(
            Command::new(&python).arg(recipe.join("smollm2_to_gguf.py")).args([&source, &full]),
        )?;
        shell::run(
            Command::new(llama.join("bin/llama-quantize")).args([&full, &small]).arg("Q8_0"),
        )?;
        fs::rename(small, &model)?;
    }
    Ok(model)
}
