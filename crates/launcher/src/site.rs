//! `deskhand site`: the pane as static files.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::bundle::{Bundle, OFFICE_JS, check_office_js};
use crate::folder::{self, Access};
use crate::manifest::{self, Address};

pub fn write(
    mut bundle: Bundle,
    address: &Address,
    out: &Path,
    office_js: Option<&Path>,
) -> Result<()> {
    let is_empty = fs::read_dir(out).ok().is_none_or(|mut entries| entries.next().is_none());
    let is_ours =
        fs::read_to_string(out.join("manifest.xml")).is_ok_and(|text| text.contains(manifest::ID));
    ensure!(
        is_empty || is_ours,
        "{} holds other files, which could be overwritten. Give --out a new or empty folder.",
        out.display()
    );
    if let Some(office_js) = office_js {
        check_office_js(office_js)?;
    }
    bundle.place_at(address);
    // The manifest comes first, so that a site that was written only in part is recognised later.
    folder::write(&out.join("manifest.xml"), &bundle.files["manifest.xml"], Access::Public)?;
    if let Some(office_js) = office_js {
        let is_inside = out.canonicalize()?.starts_with(office_js.canonicalize()?);
        ensure!(!is_inside, "--out cannot be inside the folder of --office-js");
        bundle.use_own_office_js();
        copy(office_js, &out.join(OFFICE_JS))?;
    }
    for (name, bytes) in &bundle.files {
        folder::write(&out.join(name), bytes, Access::Public)?;
    }
    Ok(())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    let unreadable = || format!("cannot read {}", from.display());
    if !from.is_dir() {
        return folder::write(to, &fs::read(from).with_context(unreadable)?, Access::Public);
    }
    for entry in fs::read_dir(from).with_context(unreadable)? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}
