//! The editions of Office that the workbench imitates.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Profile {
    #[value(name = "365-windows")]
    Windows,
    #[value(name = "365-mac")]
    Mac,
    Web,
    #[value(name = "2024")]
    Ltsc2024,
    #[value(name = "2021")]
    Ltsc2021,
}

/// The user's regional settings and display language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Locale {
    #[value(name = "en-US")]
    American,
    #[value(name = "nl-NL")]
    Dutch,
}

impl Profile {
    /// The highest version of each requirement set that `app` has in this edition.
    pub fn sets(self, app: &str) -> Vec<(&'static str, &'static str)> {
        let (excel, word, word_desktop, powerpoint) = match self {
            Self::Windows | Self::Mac => ("1.21", "1.9", Some("1.5"), "1.10"),
            Self::Web => ("1.21", "1.9", None, "1.10"),
            Self::Ltsc2024 => ("1.17", "1.8", Some("1.1"), "1.5"),
            Self::Ltsc2021 => ("1.14", "1.3", None, "1.2"),
        };
        let old = self == Self::Ltsc2021;
        let mut sets = match app {
            "Excel" => vec![("ExcelApi", excel)],
            "Word" => vec![("WordApi", word)],
            "PowerPoint" => vec![("PowerPointApi", powerpoint)],
            _ => Vec::new(),
        };
        if app == "Word"
            && let Some(version) = word_desktop
        {
            sets.push(("WordApiDesktop", version));
        }
        if !old || app != "Word" {
            sets.push(("SharedRuntime", "1.1"));
        }
        if !old {
            sets.push(("KeyboardShortcuts", "1.1"));
        }
        sets
    }

    /// What `Office.context.platform` reads.
    pub fn platform(self) -> &'static str {
        match self {
            Self::Mac => "Mac",
            Self::Web => "OfficeOnline",
            Self::Windows | Self::Ltsc2024 | Self::Ltsc2021 => "PC",
        }
    }

    /// The name that `--profile` takes.
    pub fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
    }
}
