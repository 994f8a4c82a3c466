//! System programs: browsers to drive the pane, and LibreOffice as a second reader of saved files.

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
    /// Its names in Homebrew and in winget, if it exists for those systems.
    elsewhere: Option<[&'static str; 2]>,
}

/// The headless shell, and then the whole browsers.
const BROWSERS: &[&str] = &[
    "chromium-headless-shell",
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
];

pub const CHROMIUM: Program = Program {
    name: "Chromium, Chrome or Edge",
    variable: "CHROMIUM",
    places: BROWSERS.split_at(1).1,
    debian: &["chromium", "fonts-dejavu-core"],
    elsewhere: Some(["google-chrome", "Google.Chrome"]),
};

/// The same engine without a window to build for each page, which in a short test is a third of the work.
pub const LIGHT_CHROMIUM: Program = Program {
    places: BROWSERS,
    debian: &["chromium-headless-shell", "fonts-dejavu-core"],
    ..CHROMIUM
};

pub const WEBKIT: Program = Program {
    name: "WebKitGTK's driver, which runs only on Linux,",
    variable: "WEBKIT_DRIVER",
    places: &["WebKitWebDriver"],
    debian: &["webkit2gtk-driver", "xvfb", "xauth"],
    elsewhere: None,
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
    elsewhere: Some(["libreoffice", "TheDocumentFoundation.LibreOffice"]),
};

impl Program {
    pub fn find_or_install(&self) -> Result<PathBuf> {
        if let Some(named) = env::var_os(self.variable) {
            return which::which(&named)
                .with_context(|| format!("{} is {named:?}, which is no program", self.variable));
        }
        let is_root =
            || shell::output(shell::command("id").arg("-u")).is_some_and(|user| user == "0");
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
        install.env("DEBIAN_FRONTEND", "noninteractive").args([
            "install",
            "-y",
            "--no-install-recommends",
        ]);
        shell::run(install.args(self.debian))
    }

    fn advice(&self) -> String {
        let command = match (env::consts::OS, self.elsewhere) {
            ("macos", Some([cask, _])) => format!("brew install --cask {cask}"),
            ("windows", Some([_, package])) => format!("winget install {package}"),
            _ => format!("sudo apt-get install {}", self.debian.join(" ")),
        };
        format!(
            "{} is missing. Install it with `{command}`, or set {} to its path.",
            self.name, self.variable
        )
    }
}
