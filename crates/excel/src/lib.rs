//! Deskhand in Excel.
//!
//! A tool in `tools` turns its arguments into edits with the help of `plan`. The edits are the data
//! of `edit`, and `apply` is the only code that writes them. `read` gets the types of `model` from
//! Office, `describe` puts them into words for the language model, and `verify` finds what is
//! wrong.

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

use std::rc::Rc;

use chrono::NaiveDate;
use deskhand_base::Result;
use deskhand_office::{Office, Requirement, Root};
use deskhand_tools::self_test::Suite;
use deskhand_tools::{DocumentState, Editor, Host, HostInfo, Reference, Tool};
use futures::future::LocalBoxFuture;

const NAME: &str = "Excel";
const NEEDS: Requirement = bindings::Range::NEEDS_GET_MERGED_AREAS_OR_NULL_OBJECT;

static INFO: HostInfo = HostInfo {
    name: NAME,
    needs: NEEDS,
    prompt: include_str!("prompt.md"),
    suggestions: &[
        "Explain this workbook",
        "Add a total under each column of numbers",
        "Check the selected formulas",
    ],
};

impl Root for bindings::Workbook {
    const APPLICATION: &str = NAME;
    const NAME: &str = "workbook";
}

/// Excel with one open workbook. It is cheap to clone.
#[derive(Clone)]
pub struct Excel {
    office: Office,
    looks: Rc<read::Looks>,
}

impl Excel {
    pub fn new(office: Office) -> Self {
        Self { office, looks: Rc::default() }
    }
}

impl Host for Excel {
    fn info(&self) -> &'static HostInfo {
        &INFO
    }

    fn office(&self) -> &Office {
        &self.office
    }

    fn tools(&self) -> Vec<Tool> {
        tools::all(self)
    }

    fn editor(&self) -> &dyn Editor {
        self
    }

    fn read(&self, today: NaiveDate) -> LocalBoxFuture<'_, Result<DocumentState>> {
        Box::pin(describe::state::document_state(self, today))
    }

    fn references(&self, reply: &str) -> Vec<Reference> {
        model::a1::find_references(reply)
            .into_iter()
            .map(|range| Reference { target: reply[range.clone()].to_owned(), range })
            .collect()
    }

    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(apply::select(self, target))
    }

    fn self_test(&self) -> Suite {
        self_test::suite(self)
    }
}
