//! `cargo xtask fuzz`: libFuzzer on `tests/fuzz/main.rs`.
//!
//! Coverage needs no nightly compiler. Only sanitizers do.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::{project, shell};

const COVERAGE_FLAGS: [&str; 6] = [
    "--cfg=fuzzing",
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=4",
    "-Cllvm-args=-sanitizer-coverage-inline-8bit-counters",
    "-Cllvm-args=-sanitizer-coverage-pc-table",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of tests/fuzz/seeds; all by default
    targets: Vec<String>,
    /// For each target
    #[arg(long, default_value_t = 180)]
    seconds: u32,
}

pub fn fuzz(Arguments { mut targets, seconds }: Arguments) -> Result<()> {
    let mut known = Vec::new();
    for folder in fs::read_dir(seeds())? {
        known.push(folder?.file_name().display().to_string());
    }
    let are_known = targets.iter().all(|target| known.contains(target));
    ensure!(are_known, "the targets are {}", known.join(", "));
    if targets.is_empty() {
        targets = known;
    }

    let fuzzer = shell::step("Building the fuzzer", build)?;
    for target in targets {
        shell::announce(&format!("Fuzzing {target} for {seconds} s"));
        run(&fuzzer, &target, seconds)?;
    }
    Ok(())
}

fn seeds() -> PathBuf {
    project::path("tests/fuzz/seeds")
}

fn build() -> Result<PathBuf> {
    // Naming the platform keeps the flags off macros and build scripts, and gives the build a
    // folder of its own.
    let platform = shell::output(shell::command("rustc").args(["--print", "host-tuple"]))
        .context("no rustc")?;
    let mut cargo = shell::command("cargo");
    cargo.args(["build", "--example=fuzz", "--target", &platform]);
    cargo.args(["--config", "profile.dev.opt-level=1"]).env("RUSTFLAGS", COVERAGE_FLAGS.join(" "));
    shell::run(&mut cargo)?;
    Ok(project::target(&format!("{platform}/debug/examples/fuzz")))
}

fn run(fuzzer: &Path, target: &str, seconds: u32) -> Result<()> {
    let corpus = project::target(&format!("fuzz/{target}"));
    fs::create_dir_all(&corpus)?;
    let mut command = shell::command(fuzzer);
    command.env("TARGET", target).arg(&corpus).arg(seeds().join(target));
    command.arg(format!("-max_total_time={seconds}"));
    command.arg(format!("-artifact_prefix={}-", corpus.display()));
    command.args(["-timeout=10", "-max_len=8192"]);
    command.args(["-verbosity=0", "-print_funcs=0", "-print_final_stats=1"]);
    shell::run(&mut command)
}
