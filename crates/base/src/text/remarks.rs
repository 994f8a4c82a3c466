//! What is said of a cell besides its value, in the same words for an open and an attached sheet.

use serde_json::json;

use super::clip;

/// Such as `note by Ada "Provisional"`.
#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    label: String,
    /// The user's own words, which a search looks at.
    pub words: Option<String>,
}

impl Remark {
    pub fn plain(label: impl Into<String>) -> Self {
        Self { label: label.into(), words: None }
    }

    pub fn quoting(label: impl Into<String>, words: impl Into<String>) -> Self {
        Self { label: label.into(), words: Some(words.into()) }
    }

    /// On one line, with the words cut to `max_length`.
    pub fn line(&self, max_length: usize) -> String {
        match &self.words {
            Some(words) => format!("{} {}", self.label, json!(clip(words, max_length))),
            None => self.label.clone(),
        }
    }
}

pub fn note(author: &str, words: impl Into<String>) -> Remark {
    Remark::quoting(format!("note{}", by(author)), words)
}

pub fn comment(author: &str, is_resolved: bool, words: impl Into<String>) -> Remark {
    let state = if is_resolved { ", resolved" } else { "" };
    Remark::quoting(format!("comment{}{state}", by(author)), words)
}

pub fn reply(author: &str, words: impl Into<String>) -> Remark {
    Remark::quoting(format!("reply{}", by(author)), words)
}

/// A link goes to an address, to a place in the workbook, or to a place at an address.
pub fn link(address: Option<&str>, place: Option<&str>) -> Option<Remark> {
    let target = address.map(str::to_owned).into_iter().chain(place.map(|own| format!("#{own}")));
    let target = Some(String::from_iter(target)).filter(|target| !target.is_empty());
    target.map(|target| Remark::quoting("link to", target))
}

fn by(author: &str) -> String {
    if author.is_empty() {
        return String::new();
    }
    format!(" by {}", clip(author, 80).replace('\n', " "))
}
