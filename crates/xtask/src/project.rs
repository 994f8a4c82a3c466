//! Where things are, and whether a build product is older than its sources.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::Result;

pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).unwrap_or(xtask)
}

pub fn path(relative: &str) -> PathBuf {
    root().join(relative)
}

/// A path inside cargo's build folder.
pub fn target(relative: &str) -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join(relative)
}

pub fn is_stale(product: &Path, sources: &[PathBuf]) -> bool {
    match modified(product) {
        Some(built) => sources.iter().any(|source| modified(source) > Some(built)),
        None => true,
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
}

/// Every Rust file of the project, relative to its root.
pub fn rust_files() -> Result<Vec<PathBuf>> {
    let mut files = vec![PathBuf::from("build.rs")];
    let mut folders = Vec::from(["crates", "src", "tests"].map(PathBuf::from));
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(root().join(&folder))? {
            let entry = entry?;
            let path = folder.join(entry.file_name());
            if entry.file_type()?.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                files.push(path);
            }
        }
    }
    files.sort();
    Ok(files)
}
