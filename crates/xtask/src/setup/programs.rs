//! System programs: browsers to drive the pane, and LibreOffice as a second reader of files.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

pub struct Program {
    name: &'static str,
    /// The environment variable that names it, here and for the JavaScript that uses it.
    variable: &'static str,
    /// Lists of its names and paths, the preferred ones first.
    places: &'static [&'static [&'static str]],
    debian_packages: &'static [&'static str],
    homebrew_cask: Option<&'static str>,
    winget_package: Option<&'static str>,
}

/// The browser that has no window to build for each page, which is a third of a short test's work.
const HEADLESS_SHELL: &str = "chromium-headless-shell";
const BROWSERS: &[&str] = &[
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
    places: &[BROWSERS],
    debian_packages: &["chromium", "fonts-dejavu-core"],
    homebrew_cask: Some("google-chrome"),
    winget_package: Some("Google.Chrome"),
};

pub const LIGHT_CHROMIUM: Program = Program {
    places: &[&[HEADLESS_SHELL], BROWSERS],
    debian_packages: &[HEADLESS_SHELL, "fonts-dejavu-core"],
    ..CHROMIUM
};

pub const WEBKIT: Program = Program {
    name: "WebKitGTK's driver, which runs only on Linux,",
    variable: "WEBKIT_DRIVER",
    places: &[&["WebKitWebDriver"]],
    debian_packages: &["webkit2gtk-driver", "xvfb", "xauth"],
    homebrew_cask: None,
    winget_package: None,
};

pub const LIBREOFFICE: Program = Program {
    name: "LibreOffice",
    variable: "SOFFICE",
    places: &[&[
        "soffice",
        "/Applications/LibreOffice.app/Contents/MacOS/soffice",
        r"C:\Program Files\LibreOffice\program\soffice.exe",
    ]],
    debian_packages: &["libreoffice-writer", "libreoffice-calc", "libreoffice-impress"],
    homebrew_cask: Some("libreoffice"),
    winget_package: Some("TheDocumentFoundation.LibreOffice"),
};

impl Program {
    /// Names the program in the environment of a script or a test.
    pub fn pass_to(&self, command: &mut Command) -> Result<()> {
        command.env(self.variable, self.find_or_install()?);
        Ok(())
    }

    pub fn find_or_install(&self) -> Result<PathBuf> {
        if let Some(named) = env::var_os(self.variable) {
            return which::which(&named)
                .with_context(|| format!("{} is {named:?}, which is no program", self.variable));
        }
        let _installing = super::lock();
        if self.find().is_none() && can_use_apt() {
            let title = format!("Installing {}", self.debian_packages.join(", "));
            shell::step(&title, || self.install_with_apt()).with_context(|| self.advice())?;
        }
        self.find().with_context(|| self.advice())
    }

    fn find(&self) -> Option<PathBuf> {
        self.places.concat().into_iter().find_map(|place| which::which(place).ok())
    }

    fn install_with_apt(&self) -> Result<()> {
        shell::run(shell::command("apt-get").args(["update", "-qq"]))?;
        let mut apt = shell::command("apt-get");
        apt.args(["install", "-qq", "--no-install-recommends"]).args(self.debian_packages);
        shell::run(apt.env("DEBIAN_FRONTEND", "noninteractive"))
    }

    fn advice(&self) -> String {
        let command = match (env::consts::OS, self.homebrew_cask, self.winget_package) {
            ("macos", Some(cask), _) => format!("brew install --cask {cask}"),
            ("windows", _, Some(package)) => format!("winget install {package}"),
            _ => format!("sudo apt-get install {}", self.debian_packages.join(" ")),
        };
        format!(
            "{} is missing. Install it with `{command}`, or set {} to its path.",
            self.name, self.variable
        )
    }
}

fn can_use_apt() -> bool {
    which::which("apt-get").is_ok()
        && shell::output(shell::command("id").arg("-u")).is_some_and(|user| user == "0")
}
