//! What a bug report should say about this Office. Nothing here is about the document or the user.

use super::proxy::json;
use super::runtime::office;

const SETS: [&str; 6] =
    ["WordApi", "WordApiDesktop", "ExcelApi", "PowerPointApi", "SharedRuntime", "KeyboardShortcuts"];
/// Well above the newest of any set. Office can only be asked about one version at a time.
const LAST_MINOR: u8 = 50;

pub struct About {
    pub platform: String,
    pub version: String,
    pub display_language: String,
    pub content_language: String,
    /// Each requirement set that it has, with its highest version.
    pub sets: Vec<String>,
    /// As [`Running::partition`](super::Running::partition).
    pub partition: String,
}

pub fn about() -> About {
    let context = office().get("context");
    let or_unknown = |value: deskhand_core::Result<String>| value.unwrap_or_else(|_| "unknown".to_owned());
    let has = |set: &str, minor: &u8| {
        let version = json(format!("1.{minor}"));
        context.get("requirements").call("isSetSupported", &[json(set), version]).value().is_truthy()
    };
    let highest = |set| (1..=LAST_MINOR).rev().find(|minor| has(set, minor)).map(|minor| format!("{set} 1.{minor}"));
    About {
        platform: or_unknown(context.scalar("platform")),
        version: or_unknown(context.get("diagnostics").scalar("version")),
        display_language: or_unknown(context.scalar("displayLanguage")),
        content_language: or_unknown(context.scalar("contentLanguage")),
        sets: SETS.into_iter().filter_map(highest).collect(),
        partition: context.scalar("partitionKey").unwrap_or_default(),
    }
}
