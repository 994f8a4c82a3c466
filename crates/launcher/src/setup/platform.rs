//! What differs between the systems.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::mac::Mac;
use super::windows::Windows;
use super::{Line, Probe, Step, System, ThisComputer};
use crate::folder::DataFolder;

/// A system that has desktop Office.
pub trait Desktop {
    /// The command that trusts a certificate. It prompts the user, without elevation, and so does
    /// [`Desktop::distrust`].
    fn trust(&self, certificate: &Path) -> Line;
    fn is_trusted(&self, certificate: &Path, thumbprint: &str) -> Probe;
    fn distrust(&self, thumbprint: &str) -> Step;

    /// Where the copy of this program that serves in the background is kept.
    fn program(&self, folder: &DataFolder) -> PathBuf;
    /// That copy, from this program's own bytes.
    fn background(&self, program: Vec<u8>) -> Result<Vec<u8>>;

    fn register(&self, folder: &DataFolder, manifest: &str) -> Vec<Step>;
    fn is_registered(&self, folder: &DataFolder, manifest: &str) -> Vec<Probe>;
    /// The steps that start the server now and at each login.
    fn start(&self, folder: &DataFolder) -> Result<Vec<Step>>;
    fn starts_at_login(&self, folder: &DataFolder) -> Probe;
    /// Reverses both `register` and `start`.
    fn unregister(&self) -> Vec<Step>;

    fn where_to_look(&self) -> &'static str;
}

pub struct Platform(Option<Box<dyn Desktop>>);

impl Platform {
    pub const LINUX: Self = Self(None);

    pub fn windows() -> Self {
        Self(Some(Box::new(Windows)))
    }

    /// `user` is the numeric id.
    pub fn mac(home: PathBuf, user: String) -> Self {
        Self(Some(Box::new(Mac { home, user })))
    }

    pub fn current() -> Result<Self> {
        Ok(match std::env::consts::OS {
            "windows" => Self::windows(),
            "macos" => {
                let user =
                    ThisComputer.run(&Line::new(["id", "-u"]))?.map_err(anyhow::Error::msg)?;
                anyhow::ensure!(
                    user.trim() != "0",
                    "Deskhand is installed for one user. Run this without sudo."
                );
                Self::mac(
                    dirs::home_dir().context("this user has no home folder")?,
                    user.trim().to_owned(),
                )
            }
            _ => Self::LINUX,
        })
    }

    pub fn desktop(&self) -> Option<&dyn Desktop> {
        self.0.as_deref()
    }
}

/// The command that starts the server. The options are in the folder, which keeps the command short
/// and the same from one `install` to the next.
pub fn serve_line(program: &Path, folder: &DataFolder) -> Line {
    Line::new([
        &*program.to_string_lossy(),
        "serve",
        "--data-dir",
        &folder.path().to_string_lossy(),
    ])
}
