//! Deskhand in Word.
//!
//! The document's XML is the source of truth for reading. For writing, Office's paragraphs and its
//! search give the ranges.
//!
//! A change passes through the folders in this order: a file in `tools` takes the arguments, `read`
//! gives the `model` of the document, `plan` makes an `edit`, `apply` writes it, and `describe` and
//! `verify` tell what has landed.

mod apply;
#[allow(dead_code, reason = "each member comes with its requirement set, used or not")]
mod bindings;
mod describe;
mod edit;
#[cfg(not(target_arch = "wasm32"))]
pub mod fuzz;
mod plan;
mod read;
mod script;
mod self_test;
mod tools;
mod verify;

use deskhand_docx as model;
use std::rc::Rc;

use chrono::NaiveDate;
use deskhand_base::Result;
use deskhand_base::model_types::Snapshot;
use deskhand_base::text::numbered;
use deskhand_office::{Office, Requirement};
use deskhand_tools::self_test::Suite;
use deskhand_tools::{DocumentState, Editor, Host, HostInfo, Reference, Switch, Tool};
use futures::future::LocalBoxFuture;

use self::apply::{Readings, TrackChanges};
use self::read::{LoadedDocument, LocalStyleNames, Looks};

const APPLICATION: &str = "Word";
/// What Word must have for the pane, and for most tools.
const NEEDS: Requirement = bindings::Body::NEEDS_GET_RANGE;

static INFO: HostInfo = HostInfo {
    name: APPLICATION,
    needs: NEEDS,
    prompt: include_str!("prompt.md"),
    suggestions: &[
        "Fix the spelling and grammar",
        "Summarise this document",
        "Make the selection more concise",
    ],
};

impl deskhand_office::Root for bindings::Document {
    const APPLICATION: &str = APPLICATION;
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
    local_style_names: LocalStyleNames,
    readings: Readings,
    looks: Looks,
}

impl Word {
    pub fn new(office: Office) -> Self {
        let track_changes = TrackChanges::new(office.clone());
        let state = State {
            office,
            track_changes,
            local_style_names: LocalStyleNames::default(),
            readings: Readings::default(),
            looks: Looks::default(),
        };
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
        Box::pin(async {
            let LoadedDocument { document, .. } = LoadedDocument::read(self).await?;
            self.state.looks.start(&document);
            // A selected picture or shape can make the reading throw, which is no reason to refuse
            // the message.
            let selection = read::read_selection(self.office(), &document).await.ok();
            let snapshot = Snapshot {
                state: describe::doc_state(&document),
                selection: selection
                    .map(|selection| describe::user_selection(&document, &selection)),
            };
            Ok(DocumentState { snapshot, focus: None })
        })
    }

    fn references(&self, reply: &str) -> Vec<Reference> {
        numbered(reply, "paragraph").into_iter().map(Reference::from).collect()
    }

    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(apply::go_to(self, target))
    }

    fn switch(&self) -> Option<&dyn Switch> {
        if !self.office().supports(bindings::Document::NEEDS_CHANGE_TRACKING_MODE) {
            return None;
        }
        Some(&self.state.track_changes)
    }

    fn self_test(&self) -> Suite {
        self_test::suite(self)
    }
}
