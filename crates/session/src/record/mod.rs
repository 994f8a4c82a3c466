//! A chat as it is stored, and as it is exported for a bug report.

mod debug;
mod requests;

use serde::{Deserialize, Serialize};

pub use self::debug::{Detail, debug_export};
pub use self::requests::Requests;
use crate::agent::{CallStatus, End, Memory, Size};
use crate::attachments::Contents;
use crate::changes::Journal;
use crate::providers::{Call, Usage};
use crate::{Failure, Result};

/// Every stored value is wrapped in this. A new format gets a new variant, and the old one a migration.
#[derive(Serialize, Deserialize)]
#[serde(tag = "format", content = "value")]
enum Versioned<T> {
    #[serde(rename = "1")]
    First(T),
}

pub fn to_stored(value: &impl Serialize) -> String {
    serde_json::to_string(&Versioned::First(value)).unwrap_or_default()
}

pub fn from_stored<T: for<'a> Deserialize<'a>>(stored: &str) -> Result<T> {
    let unreadable = |error| {
        Failure::invalid(format!(
            "It is damaged, or was saved by a later version of Deskhand ({error})."
        ))
    };
    serde_json::from_str(stored).map(|Versioned::First(value)| value).map_err(unreadable)
}

#[derive(Default, Serialize, Deserialize)]
pub struct ChatRecord {
    pub turns: Vec<TurnRecord>,
    pub memory: Memory,
    pub journal: Journal,
    pub requests: Requests,
    pub log: Vec<LogLine>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct TurnRecord {
    pub message: String,
    #[serde(default)]
    pub files: Vec<Attached>,
    pub size: Size,
    pub reasoning: String,
    pub items: Vec<ItemRecord>,
    pub usage: Usage,
    /// `None` while it runs, and so for a turn that was cut off.
    pub end: Option<End>,
}

/// What the pane shows of a file that came with a message.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Attached {
    pub name: String,
    pub summary: String,
    pub remarks: Vec<String>,
}

impl Attached {
    pub fn of(name: &str, contents: &Contents) -> Self {
        Self {
            name: name.to_owned(),
            summary: contents.summary(),
            remarks: contents.remarks().take(3).cloned().collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum ItemRecord {
    Text(String),
    Call { call: Call, title: String, was_asked: bool, outcome: Option<(CallStatus, String)> },
    Notice(String),
}

/// Its text is the pane's own, with nothing from the document, the user or the model.
#[derive(Clone, Serialize, Deserialize)]
pub struct LogLine {
    pub time: String,
    pub text: String,
}

/// What the list of chats needs of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub id: String,
    pub title: String,
    pub application: String,
    /// The document's address. Empty if it had never been saved.
    pub document: String,
    /// In milliseconds since 1970.
    pub changed: f64,
    /// Goes up with each save, which shows a pane that another has been at the same chat.
    pub revision: u32,
    /// Where its attached files and bulk answers are stored.
    #[serde(default)]
    pub folder: String,
    /// The messages and replies, in lower case.
    pub words: String,
}

impl Listing {
    pub fn matches(&self, query: &str) -> bool {
        let names = format!("{} {}", self.title, self.document_name()).to_lowercase();
        query
            .to_lowercase()
            .split_whitespace()
            .all(|word| names.contains(word) || self.words.contains(word))
    }

    pub fn document_name(&self) -> String {
        Some(file_name(&self.document))
            .filter(|name| !name.is_empty())
            .unwrap_or_else(|| "Unsaved documents".to_owned())
    }
}

impl ChatRecord {
    pub fn words(&self) -> String {
        let replies = |turn: &'_ TurnRecord| {
            turn.items
                .iter()
                .filter_map(|item| {
                    if let ItemRecord::Text(text) = item { Some(text.clone()) } else { None }
                })
                .collect::<Vec<_>>()
        };
        self.turns
            .iter()
            .flat_map(|turn| [turn.message.clone()].into_iter().chain(replies(turn)))
            .collect::<Vec<_>>()
            .join("\n")
            .to_lowercase()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_carries_its_format_and_a_later_one_is_not_misread() {
        assert_eq!(to_stored(&[7]), r#"{"format":"1","value":[7]}"#);
        assert_eq!(from_stored::<Vec<u8>>(&to_stored(&[7])), Ok(vec![7]));
        assert!(
            from_stored::<Vec<u8>>(r#"{"format":"2","value":[7]}"#)
                .unwrap_err()
                .message
                .contains("a later version")
        );
    }
}
