//! Trunk, which only the test of `Trunk.toml` needs.

use std::path::PathBuf;

use anyhow::Result;

/// Gives nothing where there is neither Trunk nor micromamba, as compiling Trunk takes minutes.
pub fn find_or_install() -> Result<Option<PathBuf>> {
    if let Ok(trunk) = which::which("trunk") {
        return Ok(Some(trunk));
    }
    let _installing = super::lock();
    let prefix = super::cache("trunk")?;
    let trunk = prefix.join("bin/trunk");
    if !trunk.exists() && super::has_micromamba() {
        super::install_from_conda(&prefix, &["trunk"])?;
    }
    Ok(which::which(trunk).ok())
}
