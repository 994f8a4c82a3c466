//! The data folder, and how files are written.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf, absolute};
use std::{fs, process};

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

#[derive(Clone)]
pub struct DataFolder(PathBuf);

impl DataFolder {
    pub fn new(given: Option<&Path>) -> Result<Self> {
        let path = match given {
            Some(path) => absolute(path)?,
            None => dirs::data_local_dir()
                .context("this user has no home folder: give --data-dir")?
                .join("deskhand"),
        };
        // The path is written into the registry or a property list, so it must be plain text.
        ensure!(
            path.to_str().is_some_and(|text| !text.contains(char::is_control)),
            "the data folder {path:?} has an unusual character in its name: give another with \
             --data-dir"
        );
        Ok(Self(path.components().collect()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The certificate with its private key.
    pub fn identity(&self) -> PathBuf {
        self.0.join("identity.json")
    }

    /// The certificate alone, for those who trust it by hand.
    pub fn certificate(&self) -> PathBuf {
        self.0.join("localhost.crt")
    }

    /// A copy of each certificate that may be in the system's trust, so that none is ever left
    /// behind there.
    pub fn trusted(&self) -> PathBuf {
        self.0.join("trusted")
    }

    /// The folder in which running servers announce themselves.
    pub fn running(&self) -> PathBuf {
        self.0.join("running")
    }

    pub fn options(&self) -> PathBuf {
        self.0.join("options.json")
    }

    pub fn manifest(&self) -> PathBuf {
        self.0.join("manifest.xml")
    }
}

/// Who may use a file. On Windows its folder decides, and the default one is the user's own.
#[derive(Clone, Copy)]
pub enum Access {
    Public = 0o644,
    Private = 0o600,
    Program = 0o755,
}

/// Writes the whole file or nothing, by way of a temporary file beside it.
pub fn write(path: &Path, bytes: &[u8], access: Access) -> Result<()> {
    let temporary = path.with_added_extension(format!("{}.tmp", process::id()));
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| {
        create(&temporary, access)?.write_all(bytes)?;
        fs::rename(&temporary, path)
    });
    written
        .inspect_err(|_| _ = fs::remove_file(&temporary))
        .with_context(|| format!("cannot write {}", path.display()))
}

#[cfg_attr(not(unix), expect(unused_variables))]
fn create(path: &Path, access: Access) -> io::Result<fs::File> {
    let mut options = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, access as u32);
    options.write(true).create_new(true).open(path)
}

/// Turns the error for a missing file into `None`.
fn if_present<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let bytes =
        if_present(fs::read(path)).with_context(|| format!("cannot read {}", path.display()))?;
    let parsed = bytes.map(|bytes| serde_json::from_slice(&bytes)).transpose();
    parsed.with_context(|| {
        format!("{} is damaged. Delete it and run `deskhand install`", path.display())
    })
}

pub fn remove(path: &Path) -> Result<()> {
    if_present(fs::remove_file(path))
        .map(drop)
        .with_context(|| format!("cannot remove {}", path.display()))
}

/// The names, without the extension, of a folder's files that have it.
pub fn stems(folder: &Path, extension: &str) -> Result<Vec<String>> {
    let entries = if_present(fs::read_dir(folder))
        .with_context(|| format!("cannot read {}", folder.display()))?;
    let names = entries
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| entry.file_name().into_string().ok());
    let mut stems: Vec<_> =
        names.filter_map(|name| name.strip_suffix(extension).map(str::to_owned)).collect();
    stems.sort();
    Ok(stems)
}
