//! Deskhand in PowerPoint.
//!
//! PowerPoint's API tells little and can change little. So tools read the deck as a file, and plan
//! by changing a copy of a slide's XML. An edit is then made through the API wherever that gives
//! the same slide, and otherwise by importing the changed slide in place of the original.

mod apply;
#[allow(dead_code, reason = "each member comes with its requirement set, used or not")]
mod bindings;
mod describe;
mod edit;
#[cfg(not(target_arch = "wasm32"))]
pub mod fuzz;
mod model;
mod plan;
mod read;
mod script;
mod self_test;
mod tools;
mod verify;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use chrono::NaiveDate;
use deskhand_base::Result;
use deskhand_base::text::numbered;
use deskhand_office::{Office, Requirement, Root};
use deskhand_tools::self_test::Suite;
use deskhand_tools::{DocumentState, Editor, Host, HostInfo, Reference, Tool};
use futures::future::LocalBoxFuture;
use serde_json::Value;

use crate::bindings::Presentation;
use crate::edit::{ImportAttempt, stored};
use crate::model::slide_ids::SlideIdLog;

const NAME: &str = "PowerPoint";
const NEEDS: Requirement = Presentation::NEEDS_SLIDES;

static INFO: HostInfo = HostInfo {
    name: NAME,
    needs: NEEDS,
    prompt: include_str!("prompt.md"),
    suggestions: &[
        "Fix the spelling on every slide",
        "Summarise this deck",
        "Check the layout of every slide",
    ],
};

impl Root for Presentation {
    const APPLICATION: &str = NAME;
    const NAME: &str = "presentation";
}

/// PowerPoint with one open deck. Its clones share all that it remembers.
#[derive(Clone)]
pub struct PowerPoint {
    state: Rc<State>,
}

struct State {
    office: Office,
    slide_ids: RefCell<SlideIdLog>,
    last_import: RefCell<ImportAttempt>,
    /// The slides in the order in which the model knows them, once it has looked.
    seen_ids: RefCell<Option<Vec<String>>>,
    /// The whole file was large when it was last read, or could not be had.
    is_file_costly: Cell<bool>,
}

impl PowerPoint {
    pub fn new(office: Office) -> Self {
        let state = State {
            office,
            slide_ids: RefCell::default(),
            last_import: RefCell::default(),
            seen_ids: RefCell::default(),
            is_file_costly: Cell::new(false),
        };
        Self { state: Rc::new(state) }
    }
}

impl Host for PowerPoint {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn office(&self) -> &Office {
        &self.state.office
    }

    fn limitations(&self) -> Option<&'static str> {
        describe::limitations(self.api_level())
    }

    fn tools(&self) -> Vec<Tool> {
        tools::all(self)
    }

    fn editor(&self) -> &dyn Editor {
        self
    }

    fn read(&self, _today: NaiveDate) -> LocalBoxFuture<'_, Result<DocumentState>> {
        Box::pin(async {
            let overview = read::overview(self).await?;
            let snapshot = describe::snapshot(&overview, self.api_level());
            Ok(DocumentState { snapshot, focus: overview.selection.slide_ids.first().cloned() })
        })
    }

    fn references(&self, reply: &str) -> Vec<Reference> {
        numbered(reply, "slide").into_iter().map(Reference::from).collect()
    }

    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(apply::select_slide(self, target))
    }

    fn self_test(&self) -> Suite {
        self_test::suite(self)
    }

    fn save_state(&self) -> Option<Value> {
        stored::save_id_changes(self.state.slide_ids.borrow().changes())
    }

    fn restore_state(&self, state: &Value) {
        self.state.slide_ids.borrow_mut().record(stored::restore_id_changes(state));
    }
}
