//! Where things are, and whether a build product is older than its sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub fn path(relative: &str) -> PathBuf {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.ancestors().nth(2).unwrap_or(xtask).join(relative)
}

/// A path inside cargo's build folder.
pub fn target(relative: &str) -> PathBuf {
    path("").join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join(relative)
}

pub fn is_stale(product: &Path, sources: &[PathBuf]) -> bool {
    fn modified(path: &Path) -> Option<SystemTime> {
        fs::metadata(path).and_then(|metadata| metadata.modified()).ok()
    }
    modified(product)
        .is_none_or(|built| sources.iter().any(|source| modified(source) > Some(built)))
}
