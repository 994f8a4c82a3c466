//! All that the rest of the pane knows about an Office application.

use std::ops::Range;

use deskhand_core::agent::envelope::Snapshot;
use deskhand_core::providers::ToolDefinition;
use deskhand_core::text::list;
use deskhand_core::{Failure, Result};
use futures::future::LocalBoxFuture;

use super::check::Suite;
use super::{Editor, Tool};
use crate::office::Requirement;

const PROMPT: &str = include_str!("prompt.md");

/// The places that a reply names: where each stands in the text, and its reference for `go_to`.
type References = Vec<(Range<usize>, String)>;

/// The document at the moment of a message.
pub struct Reading {
    pub snapshot: Snapshot,
    /// For [`Context::focus`](super::Context::focus).
    pub focus: Option<String>,
}

/// A setting of the document that the user can see and change beside the composer.
#[derive(Clone, Copy)]
pub struct Switch {
    pub label: &'static str,
    pub needs: Requirement,
    /// The listener hears its state whenever the host has read that.
    pub watch: fn(Box<dyn Fn(bool)>),
    /// Sets it, if a state is given, and reads it.
    pub turn: fn(Option<bool>) -> LocalBoxFuture<'static, Result<()>>,
}

pub struct Host {
    /// As Office names it.
    pub name: &'static str,
    /// What an Office must have for the pane to be of any use in it.
    pub needs: Requirement,
    /// What this version of the application cannot do, for an empty chat.
    pub lacks: fn() -> Option<&'static str>,
    pub prompt: &'static str,
    /// For an empty chat.
    pub suggestions: &'static [&'static str],
    pub tools: Vec<Tool>,
    pub editor: Box<dyn Editor>,
    pub read: fn() -> LocalBoxFuture<'static, Result<Reading>>,
    pub references: fn(&str) -> References,
    pub go_to: fn(String) -> LocalBoxFuture<'static, Result<()>>,
    pub switch: Option<Switch>,
    /// For *Check this Office*.
    pub check: fn() -> Suite,
}

impl Host {
    pub fn system_prompt(&self, instructions: &str) -> String {
        let built_in = format!("{}\n{}", PROMPT.replace("{application}", self.name), self.prompt);
        match instructions.trim() {
            "" => built_in,
            own => format!(
                "{built_in}\n# The user's standing instructions\n\nThese outrank the guidance above.\n\n{own}\n"
            ),
        }
    }

    pub fn definitions(&self) -> Vec<ToolDefinition> {
        self.tools.iter().map(|tool| tool.definition.clone()).collect()
    }

    pub fn tool(&self, name: &str) -> Result<&Tool> {
        self.tools.iter().find(|tool| tool.definition.name == name).ok_or_else(|| {
            let names = list(self.tools.iter().map(|tool| tool.definition.name), usize::MAX);
            Failure::invalid(format!("There is no tool “{name}” in this version of {}.", self.name))
                .advise(format!("The tools are {names}."))
        })
    }
}
