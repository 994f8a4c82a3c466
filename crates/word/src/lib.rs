//! Word. Its XML is the source of truth for reading; its paragraphs and its search give the ranges for writing.

#[path = "model/address.rs"]
mod address;
#[path = "plan/attached_table.rs"]
mod attached;
#[path = "verify/audit.rs"]
mod audit;
#[allow(dead_code, reason = "each member comes with its requirement set, used or not")]
mod bindings;
#[path = "plan/compose/mod.rs"]
mod compose;
#[path = "model/document.rs"]
mod document;
#[path = "plan/mod.rs"]
mod draft;
mod edit;
#[path = "plan/emphasis.rs"]
mod emphasis;
#[path = "plan/format_effects.rs"]
mod formatting;
#[cfg(not(target_arch = "wasm32"))]
pub mod fuzz;
#[path = "read/document.rs"]
mod live;
#[path = "apply/search_patterns.rs"]
mod locate;
#[path = "model/format.rs"]
mod look;
#[path = "plan/headers_footers.rs"]
mod margins;
#[path = "model/paragraph.rs"]
mod paragraph;
#[path = "model/parse/mod.rs"]
mod parse;
#[path = "plan/references.rs"]
mod references;
#[path = "describe/paragraphs.rs"]
mod render;
#[path = "model/revisions.rs"]
mod revisions;
#[path = "describe/selection.rs"]
mod selection;
mod self_test;
#[path = "model/styles.rs"]
mod sheet;
#[path = "describe/state.rs"]
mod state;
mod tools;
#[path = "describe/uneditable_matches.rs"]
mod traces;
#[path = "apply/track_changes.rs"]
mod tracking;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use chrono::NaiveDate;
use deskhand_base::model_types::Snapshot;
use deskhand_base::text::numbered;
use deskhand_base::{Failure, Result};
use deskhand_office::{Collection, Office, Requirement};
use deskhand_tools::self_test::Suite;
use deskhand_tools::{DocumentState, Editor, Host, HostInfo, Reference, Switch, Tool};
use futures::future::LocalBoxFuture;

use self::bindings::{Body, Document, Paragraph};
use self::live::Live;
use self::tracking::TrackChanges;

const NAME: &str = "Word";
const NEEDS: Requirement = Body::NEEDS_GET_RANGE;

static INFO: HostInfo = HostInfo {
    name: NAME,
    needs: NEEDS,
    prompt: include_str!("prompt.md"),
    suggestions: &[
        "Fix the spelling and grammar",
        "Summarise this document",
        "Make the selection more concise",
    ],
};

impl deskhand_office::Root for bindings::Document {
    const APPLICATION: &str = NAME;
    const NAME: &str = "document";
}

/// Word with one open document. Its clones share their state.
#[derive(Clone)]
pub struct Word {
    state: Rc<State>,
}

struct State {
    office: Office,
    track_changes: TrackChanges,
    /// The names of built-in styles in Word's language, by their English names. Undo needs a name
    /// after the last paragraph that could tell it has lost the style.
    local_style_names: RefCell<HashMap<String, String>>,
}

impl Word {
    pub fn new(office: Office) -> Self {
        let track_changes = TrackChanges::new(office.clone());
        let state = State { office, track_changes, local_style_names: RefCell::default() };
        Self { state: Rc::new(state) }
    }
}

impl Host for Word {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn office(&self) -> &Office {
        &self.state.office
    }

    fn tools(&self) -> Vec<Tool> {
        tools::all(self)
    }

    fn editor(&self) -> &dyn Editor {
        self
    }

    fn read(&self, _today: NaiveDate) -> LocalBoxFuture<'_, Result<DocumentState>> {
        Box::pin(read(self))
    }

    fn references(&self, reply: &str) -> Vec<Reference> {
        numbered(reply, "paragraph").into_iter().map(Reference::from).collect()
    }

    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(go_to(self, target))
    }

    fn switch(&self) -> Option<&dyn Switch> {
        if self.office().supports(Document::NEEDS_CHANGE_TRACKING_MODE) {
            Some(&self.state.track_changes)
        } else {
            None
        }
    }

    fn self_test(&self) -> Suite {
        self_test::suite(self)
    }
}

async fn read(word: &Word) -> Result<DocumentState> {
    let Live { document, .. } = Live::read(word).await?;
    // A selected picture or shape can make these calls throw, which is no reason to refuse the message.
    let selection = selection::read(word.office(), &document).await.ok();
    Ok(DocumentState {
        snapshot: Snapshot { state: state::describe(&document), selection },
        focus: None,
    })
}

/// A reference is a paragraph's number, or the name of a note, a header or a footer.
async fn go_to(word: &Word, reference: String) -> Result<()> {
    let index = match reference.parse::<usize>() {
        Ok(number) => number.checked_sub(1),
        Err(_) => Live::read(word).await?.document.home_of(&reference),
    };
    let (batch, document) = word.office().open::<Document>().await?;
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
