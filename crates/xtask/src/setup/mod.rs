//! Installs what a command needs, or names it with the command that installs it.

pub mod node;
pub mod programs;
pub mod rust;
pub mod trunk;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};

use crate::shell;

/// Any branch of `test` may ask for anything, so whoever installs something holds this lock.
static INSTALLING: Mutex<()> = Mutex::new(());

fn lock() -> MutexGuard<'static, ()> {
    INSTALLING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for the installer that is running, and lets no other start. An installer such as apt must
/// not be ended half-way.
pub fn finish_installing() {
    std::mem::forget(lock());
}

/// A folder in the user's cache, which every clone of the project shares.
pub fn cache(name: &str) -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("no cache folder")?.join("deskhand").join(name))
}

pub fn has_micromamba() -> bool {
    which::which("micromamba").is_ok()
}

pub fn install_from_conda(prefix: &Path, packages: &[&str]) -> Result<()> {
    let mut micromamba = shell::command("micromamba");
    micromamba.args(["create", "-y", "-q", "-c", "conda-forge", "-p"]).arg(prefix).args(packages);
    let title = format!("Installing {} from conda-forge", packages.join(", "));
    shell::step(&title, || shell::run(&mut micromamba))
}
