//! `cargo xtask fuzz`: libFuzzer on `tests/fuzz/main.rs`. Coverage needs no nightly compiler; only sanitizers do.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::{project, shell};

const COVERAGE: &str = "--cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=4 \
                        -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
                        -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(clap::Args)]
pub struct Arguments {
    /// Folders of tests/fuzz/seeds; all by default
    targets: Vec<String>,
    /// For each target
    #[arg(long, default_value_t = 180)]
    seconds: u32,
}

pub fn fuzz(Arguments { mut targets, seconds }: Arguments) -> Result<()> {
    let seeds = project::path("tests/fuzz/seeds");
    let known = Vec::from_iter(
        fs::read_dir(&seeds)?.flatten().map(|it| it.file_name().display().to_string()),
    );
    ensure!(
        targets.iter().all(|target| known.contains(target)),
        "the targets are {}",
        known.join(", ")
    );
    if targets.is_empty() {
        targets = known;
    }
    // Naming the platform keeps the flags off macros and build scripts, and the build in a folder of its own.
    let platform = shell::output(shell::command("rustc").args(["--print", "host-tuple"]))
        .context("no rustc")?;
    let mut cargo = shell::command("cargo");
    cargo.env("RUSTFLAGS", COVERAGE).args(["build", "--example=fuzz", "--target", &platform]);
    for package in ["deskhand", "deskhand-core"] {
        cargo.args(["--config", &format!("profile.dev.package.{package}.opt-level=1")]);
    }
    shell::run(&mut cargo)?;
    for target in targets {
        shell::step(&format!("Fuzzing {target} for {seconds} s"));
        let found = project::target(&format!("fuzz/{target}"));
        fs::create_dir_all(&found)?;
        let mut fuzzer = shell::command(
            &project::target(&format!("{platform}/debug/examples/fuzz")).to_string_lossy(),
        );
        fuzzer.env("TARGET", &target).arg(&found).arg(seeds.join(&target));
        fuzzer.args([
            format!("-max_total_time={seconds}"),
            format!("-artifact_prefix={}-", found.display()),
        ]);
        shell::run(fuzzer.args([
            "-timeout=10",
            "-max_len=8192",
            "-verbosity=0",
            "-print_funcs=0",
            "-print_final_stats=1",
        ]))?;
    }
    Ok(())
}
