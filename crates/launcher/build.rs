//! Puts the pane's bundle into the program.
//!
//! `DESKHAND_BUNDLE` names a folder that holds one. Without it, a release build, which is what
//! `cargo install` makes, builds the bundle, and any other build goes without.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

const BUNDLE: &str = "DESKHAND_BUNDLE";
const SKIPPED_FOLDERS: [&str; 4] = [".git", "dist", "node_modules", "target"];

/// The variables that cargo sets for this script, or the user for the launcher, and that are wrong
/// for WebAssembly.
const OUTER_VARIABLES: [&str; 9] = [
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
    "CARGO_CFG_",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_FEATURE_",
    "CARGO_PROFILE_",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

fn main() {
    if let Err(error) = embed() {
        println!("cargo::error={error}");
    }
}

fn embed() -> io::Result<()> {
    println!("cargo::rerun-if-env-changed={BUNDLE}");
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let bundle = match env::var_os(BUNDLE) {
        Some(folder) => {
            let folder = PathBuf::from(folder);
            if !folder.is_absolute() || !folder.join("index.html").is_file() {
                return Err(io::Error::other(format!(
                    "{BUNDLE} must be the absolute path of a built bundle"
                )));
            }
            println!("cargo::rerun-if-changed={}", folder.display());
            Some(folder)
        }
        None if env::var("PROFILE").is_ok_and(|profile| profile == "release") && !cfg!(clippy) => {
            Some(build(&out)?)
        }
        None => None,
    };
    let mut entries = String::new();
    if let Some(folder) = bundle {
        list(&folder, "", &mut entries)?;
    }
    fs::write(out.join("bundle.rs"), format!("&[{entries}]"))
}

/// Runs `cargo xtask build` in a copy of the project. That leaves the checkout alone, takes no lock
/// that the outer cargo holds, and keeps to `Cargo.lock`, which `cargo install` does not:
/// wasm-bindgen's two halves must match.
fn build(out: &Path) -> io::Result<PathBuf> {
    if Command::new("node").arg("--version").output().is_err() {
        return Err(io::Error::other(
            "Building Deskhand from source needs Node 20.19 or later, with npm, and it is not \
             installed. The finished program does not need it.",
        ));
    }
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let copy = out.join("project");
    copy_project(&project, &copy)?;

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    for (name, _) in env::vars_os() {
        if OUTER_VARIABLES.iter().any(|outer| name.to_string_lossy().starts_with(outer)) {
            cargo.env_remove(name);
        }
    }
    let target = out.join("target");
    cargo.current_dir(&copy).env("CARGO_TARGET_DIR", &target).env("CARGO_BUILD_BUILD_DIR", &target);
    cargo.args(["run", "--locked", "--package", "xtask", "--", "build"]).stdout(io::stderr());
    if cargo.status()?.success() {
        Ok(copy.join("dist"))
    } else {
        // Only a script that fails has its output shown.
        eprintln!("The pane could not be built; the cause is above.");
        std::process::exit(1)
    }
}

fn copy_project(project: &Path, to: &Path) -> io::Result<()> {
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(project)? {
        let (name, path) = entry.map(|entry| (entry.file_name(), entry.path()))?;
        // Cargo tags its build folder, whatever that is called.
        if !SKIPPED_FOLDERS.iter().any(|other| name == *other)
            && !path.join("CACHEDIR.TAG").exists()
        {
            println!("cargo::rerun-if-changed={}", path.display());
            copy(&path, &to.join(name))?;
        }
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))?;
    }
    Ok(())
}

fn list(folder: &Path, prefix: &str, entries: &mut String) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        let path = entry.path();
        if path.is_dir() {
            list(&path, &format!("{name}/"), entries)?;
        } else {
            entries.push_str(&format!("({name:?}, include_bytes!({path:?})),\n"));
        }
    }
    Ok(())
}
