//! Excel.

mod a1;
mod audit;
mod band;
#[allow(dead_code, reason = "each member comes with its requirement set, used or not")]
mod bindings;
mod book;
mod cell;
mod colour;
mod data;
mod dates;
mod draft;
mod edit;
mod export;
mod extras;
mod fingerprint;
mod formatting;
mod formula;
#[cfg(not(target_arch = "wasm32"))]
pub mod fuzz;
mod grid;
mod moving;
mod overview;
mod placement;
mod referrers;
mod resolver;
mod self_test;
mod sheet;
mod state;
mod terrain;
mod things;
mod tools;
mod validity;
mod writing;

use deskhand_base::changes::JobControl;
use deskhand_base::{Failure, Result};

use self::book::Book;
use self::sheet::RequestContext;
use crate::bindings::Range;
use chrono::NaiveDate;
use deskhand_office::{Office, Requirement};
use deskhand_tools::self_test::Suite;
use deskhand_tools::{DocumentState, Editor, Host, HostInfo, Reference, Tool};
use futures::future::LocalBoxFuture;

const NAME: &str = "Excel";
const NEEDS: Requirement = Range::NEEDS_GET_MERGED_AREAS_OR_NULL_OBJECT;

impl deskhand_office::Root for bindings::Workbook {
    const APPLICATION: &str = NAME;
    const NAME: &str = "workbook";
}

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

/// Excel with one open workbook. It remembers nothing between calls, and is cheap to clone.
#[derive(Clone)]
pub struct Excel {
    office: Office,
}

impl Excel {
    pub fn new(office: Office) -> Self {
        Self { office }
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
        Box::pin(state::read(&self.office, today))
    }

    fn references(&self, reply: &str) -> Vec<Reference> {
        a1::references(reply).into_iter().map(Reference::from).collect()
    }

    fn go_to(&self, target: String) -> LocalBoxFuture<'_, Result<()>> {
        Box::pin(go_to(&self.office, target))
    }

    fn self_test(&self) -> Suite {
        self_test::suite(self)
    }
}

async fn go_to(office: &Office, reference: String) -> Result<()> {
    let book = Book::on(&RequestContext::open(office, &JobControl::default()).await?).await?;
    let (sheet, area) = book.locate(&reference).await?;
    if sheet.is_hidden() {
        return Err(Failure::invalid(format!("The sheet “{}” is hidden.", sheet.name)));
    }
    sheet.handle.activate();
    sheet.range(area).select();
    book.excel.batch.send().await
}
