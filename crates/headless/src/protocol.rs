//! The lines of JSON between a test and this program.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ports::StoreContents;

#[derive(Deserialize)]
pub struct Request {
    pub id: u64,
    #[serde(flatten)]
    pub command: Command,
}

/// Most are the methods of a desk, which `tests/support/desks/base.js` describes. A turn is its
/// number.
#[derive(Deserialize)]
#[serde(tag = "command", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    /// Starts the pane. It comes before all others.
    Open {
        /// The workbench's, as this program printed it.
        address: String,
        /// What `tests/support/object-model.js` gives.
        object_model: String,
        store: StoreContents,
        /// The id of the saved chat to open.
        chat: Option<String>,
    },
    /// Starts a new host and session on the same store and document.
    Reload,
    Store,
    FastForward {
        milliseconds: f64,
    },
    /// While this is on, each batch is shown to the test, and waits for `Release`.
    Intercept {
        on: bool,
    },
    Release {
        batch: u64,
        /// What to send in place of the batch.
        body: Option<String>,
        /// What to answer in place of Office.
        reply: Option<Value>,
    },
    Attach {
        name: String,
        base64: String,
    },
    Say {
        message: String,
    },
    Card,
    Answer {
        choice: CardButton,
        reason: String,
    },
    Stop,
    Resume {
        turn: u32,
    },
    Read {
        turn: u32,
    },
    Transcript,
    Progress,
    Receipt {
        turn: Option<u32>,
    },
    Reverse {
        button: ReceiptButton,
        turn: Option<u32>,
    },
    Follow {
        turn: u32,
        label: String,
    },
    TurnSwitchOn,
    Limitations,
    KnowsContextSize,
    SelfTest,
    /// The host's tools that no case of *Check this Office* sees succeed.
    ToolsWithoutCase,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CardButton {
    Approve,
    /// Undoes or redoes over the later edits.
    Overwrite,
    Reject,
    Continue,
    #[serde(rename = "wrap up")]
    WrapUp,
    /// Answers each question with its first option.
    #[serde(rename = "first options")]
    FirstOptions,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ReceiptButton {
    Undo,
    Redo,
}

pub fn reply(id: u64, outcome: Result<Value>) {
    let line = match outcome {
        Ok(value) => json!({"id": id, "value": value}),
        Err(error) => json!({"id": id, "error": format!("{error:#}")}),
    };
    println!("{line}");
}

pub fn show_batch(batch: u64, body: &str) {
    println!("{}", json!({"batch": batch, "body": body}));
}
