//! System programs: a browser to drive the pane, and LibreOffice as a second reader of saved files.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shell;

pub struct Program {
    name: &'static str,
    /// The environment variable that names it, here and for the JavaScript that uses it.
    pub variable: &'static str,
    places: &'static [&'static str],
    debian: &'static [&'static str],
    homebrew: &'static str,
    winget: &'static str,
}

pub const CHROMIUM: Program = Program {
    name: "Chromium, Chrome or Edge",
    variable: "CHROMIUM",
    places: &[
        "chromium",
        "chromium-browser",
        "google-chrome",
        "microsoft-edge",
        "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
        "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
        r"C:\Program Files\Google\Chrome\Application\chrome.exe",
        r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
    ],
    debian: &["chromium", "fonts-dejavu-core"],
    homebrew: "google-chrome",
    winget: "Google.Chrome",
};

pub const LIBREOFFICE: Program = Program {
    name: "LibreOffice",
    variable: "SOFFICE",
    places: &[
        "soffice",
        "/Applications/LibreOffice.app/Contents/MacOS/soffice",
        r"C:\Program Files\LibreOffice\program\soffice.exe",
    ],
    debian: &["libreoffice-writer", "libreoffice-calc", "libreoffice-impress"],
    homebrew: "libreoffice",
    winget: "TheDocumentFoundation.LibreOffice",
};

impl Program {
    pub fn find_or_install(&self) -> Result<PathBuf> {
        if let Some(named) = env::var_os(self.variable) {
            return which::which(&named)
                .with_context(|| format!("{} is {named:?}, which is no program", self.variable));
        }
        let is_root = || shell::output(shell::command("id").arg("-u")).is_some_and(|user| user == "0");
        if self.find().is_none() && which::which("apt-get").is_ok() && is_root() {
            self.install_from_debian().with_context(|| self.advice())?;
        }
        self.find().with_context(|| self.advice())
    }

    fn find(&self) -> Option<PathBuf> {
        self.places.iter().find_map(|place| which::which(place).ok())
    }

    fn install_from_debian(&self) -> Result<()> {
        shell::step(&format!("Installing {}", self.debian.join(", ")));
        shell::run(shell::command("apt-get").arg("update"))?;
        let mut install = shell::command("apt-get");
        install.env("DEBIAN_FRONTEND", "noninteractive").args(["install", "-y", "--no-install-recommends"]);
        shell::run(install.args(self.debian))
    }

    fn advice(&self) -> String {
        let command = match env::consts::OS {
            "macos" => format!("brew install --cask {}", self.homebrew),
            "windows" => format!("winget install {}", self.winget),
            _ => format!("sudo apt-get install {}", self.debian.join(" ")),
        };
        format!("{} is missing. Install it with `{command}`, or set {} to its path.", self.name, self.variable)
    }
}
