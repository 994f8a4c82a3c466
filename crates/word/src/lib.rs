//! Word. Its XML is the source of truth for reading; its paragraphs and its search give the ranges for writing.

mod address;
mod attached;
mod audit;
#[allow(dead_code, reason = "each member comes with its requirement set, used or not")]
mod bindings;
mod compose;
mod document;
mod draft;
mod edit;
mod emphasis;
mod formatting;
#[cfg(not(target_arch = "wasm32"))]
pub mod fuzz;
mod live;
mod locate;
mod look;
mod margins;
mod paragraph;
mod parse;
mod references;
mod render;
mod revisions;
mod selection;
mod self_test;
mod sheet;
mod state;
mod tools;
mod traces;
mod tracking;

use deskhand_base::model_types::Snapshot;
use deskhand_base::text::numbered;
use deskhand_base::{Failure, Result};

use self::live::Live;
use crate::bindings::{Body, Document, Paragraph};
use deskhand_office::{Batch, Collection, Requirement};
use deskhand_tools::{Host, Reading};

const NAME: &str = "Word";
const NEEDS: Requirement = Body::NEEDS_GET_RANGE;

impl deskhand_office::Root for bindings::Document {
    const APPLICATION: &str = NAME;
    const NAME: &str = "document";
}

pub fn host() -> Host {
    Host {
        name: NAME,
        needs: NEEDS,
        lacks: || None,
        prompt: include_str!("prompt.md"),
        suggestions: &[
            "Fix the spelling and grammar",
            "Summarise this document",
            "Make the selection more concise",
        ],
        tools: tools::all(),
        editor: Box::new(edit::Editor),
        read: || Box::pin(read()),
        references: |text| numbered(text, "paragraph"),
        go_to: |reference| Box::pin(go_to(reference)),
        switch: Some(tracking::SWITCH),
        check: self_test::suite,
    }
}

async fn read() -> Result<Reading> {
    let Live { document, .. } = Live::read().await?;
    // A selected picture or shape can make these calls throw, which is no reason to refuse the message.
    let selection = selection::read(&document).await.ok();
    Ok(Reading { snapshot: Snapshot { state: state::describe(&document), selection }, focus: None })
}

/// A reference is a paragraph's number, or the name of a note, a header or a footer.
async fn go_to(reference: String) -> Result<()> {
    let index = match reference.parse::<usize>() {
        Ok(number) => number.checked_sub(1),
        Err(_) => Live::read().await?.document.home_of(&reference),
    };
    let (batch, document) = Batch::open::<Document>().await?;
    let paragraphs =
        batch.read(document.body().paragraphs().items(Paragraph::TABLE_NESTING_LEVEL)).await?;
    let noun = if reference.starts_with(|c: char| c.is_ascii_digit()) { "paragraph " } else { "" };
    let found = index.and_then(|index| paragraphs.get(index));
    found
        .ok_or_else(|| Failure::invalid(format!("There is no {noun}{reference}.")))?
        .0
        .select(None);
    batch.send().await
}
