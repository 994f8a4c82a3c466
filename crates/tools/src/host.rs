//! All that the rest of the pane knows about an Office application.

use std::ops::Range;

use chrono::NaiveDate;
use deskhand_base::Result;
use deskhand_base::model_types::Snapshot;
use deskhand_office::{Office, Requirement};
use futures::future::LocalBoxFuture;
use serde_json::Value;

use crate::self_test::Suite;
use crate::{Editor, Tool};

const PROMPT: &str = include_str!("prompt.md");

/// The facts about a host that never change.
pub struct HostInfo {
    /// The application, as Office names it.
    pub name: &'static str,
    /// What an Office must have for the pane to be of any use in it.
    pub needs: Requirement,
    /// The host's part of the system prompt.
    pub prompt: &'static str,
    /// Messages to offer in an empty chat.
    pub suggestions: &'static [&'static str],
}

/// The document at the moment of a message.
pub struct DocumentState {
    pub snapshot: Snapshot,
    /// The value for [`Context::focus`](crate::Context::focus).
    pub focus: Option<String>,
}

/// A place that a reply names, such as "paragraph 3".
#[derive(Debug, PartialEq)]
pub struct Reference {
    /// Where the words stand in the reply, in bytes.
    pub range: Range<usize>,
    /// What [`Host::go_to`] takes.
    pub target: String,
}

impl From<(Range<usize>, String)> for Reference {
    fn from((range, target): (Range<usize>, String)) -> Self {
        Self { range, target }
    }
}

/// A setting of the document that the user can see and change beside the message box.
pub trait Switch {
    fn label(&self) -> &'static str;
    /// The listener hears the state whenever the host has read it.
    fn watch(&self, listener: Box<dyn Fn(bool)>);
    /// Sets the state, if one is given, and reads it.
    fn turn(&self, wanted: Option<bool>) -> LocalBoxFuture<'_, Result<()>>;
}

/// One application with one open document. It owns all that it remembers about that document.
pub trait Host {
    fn info(&self) -> &'static HostInfo;

    fn office(&self) -> &Office;

    /// What this version of the application cannot do, for an empty chat.
    fn limitations(&self) -> Option<&'static str> {
        None
    }

    /// All of its tools, whether or not this Office can run them.
    fn tools(&self) -> Vec<Tool>;

    fn editor(&self) -> &dyn Editor;

    /// Reads what the model is told of the document with a message. `today` is the user's own date.
    fn read(&self, today: NaiveDate) -> LocalBoxFuture<'_, Result<DocumentState>>;

    fn references(&self, reply: &str) -> Vec<Reference>;

    /// Selects a place in the document.
    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>>;

    /// The host's switch, if it has one and this Office has what the switch needs.
    fn switch(&self) -> Option<&dyn Switch> {
        None
    }

    /// The host's part of *Check this Office*.
    fn self_test(&self) -> Suite;

    /// What a saved chat must keep so that its edits can be found again, if anything.
    fn save_state(&self) -> Option<Value> {
        None
    }

    /// Adds what [`Host::save_state`] gave, in this or an earlier release, to what the host knows.
    fn restore_state(&self, _state: &Value) {}
}

impl HostInfo {
    /// The whole system prompt. `instructions` are the user's own.
    pub fn system_prompt(&self, instructions: &str) -> String {
        let built_in = format!("{}\n{}", PROMPT.replace("{application}", self.name), self.prompt);
        match instructions.trim() {
            "" => built_in,
            own => format!(
                "{built_in}\n# The user's standing instructions\n\nThese outrank the guidance \
                 above.\n\n{own}\n"
            ),
        }
    }
}
