//! Word's part of *Check this Office*. Each tool has its own cases; this folder has what they
//! share, the probes, and what a blank document is.
//!
//! The setups, the probes and the clearing write to the document directly, and not through `apply`.

mod blank_document;
mod probes;
pub mod setups;

use deskhand_base::Result;
use deskhand_tools::Host;
use deskhand_tools::self_test::{Case, Suite};

use crate::bindings::{self, Body};
use crate::{Word, tools};

const SCRIPT: &str =
    r#"{"code":"context.document.body.insertText('Scripted', 'End'); await context.sync();"}"#;

pub fn suite(word: &Word) -> Suite {
    let script = Case::new("Run a script in the sandbox", "execute_office_js", SCRIPT);
    let mut cases = tools::own_cases(word);
    cases.push(script.shows(setups::READ, "{}", &["[1] Scripted"]));
    Suite { document: Box::new(word.clone()), cases, probes: probes::all(word) }
}

/// Sends one batch of writes.
async fn write(word: &Word, queue: impl FnOnce(&bindings::Document, Body) + 'static) -> Result<()> {
    let (batch, document) = word.office().open::<bindings::Document>().await?;
    batch.commit(move || queue(&document, document.body())).await
}
