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
use self::sheet::Excel;
use crate::bindings::Range;
use deskhand_office::Requirement;
use deskhand_tools::Host;

const NAME: &str = "Excel";
const NEEDS: Requirement = Range::NEEDS_GET_MERGED_AREAS_OR_NULL_OBJECT;

impl deskhand_office::Root for bindings::Workbook {
    const APPLICATION: &str = NAME;
    const NAME: &str = "workbook";
}

pub fn host() -> Host {
    Host {
        name: NAME,
        needs: NEEDS,
        lacks: || None,
        prompt: include_str!("prompt.md"),
        suggestions: &[
            "Explain this workbook",
            "Add a total under each column of numbers",
            "Check the selected formulas",
        ],
        tools: tools::all(),
        editor: Box::new(edit::Editor),
        read: || Box::pin(state::read()),
        references: a1::references,
        go_to: |reference| Box::pin(go_to(reference)),
        switch: None,
        check: self_test::suite,
    }
}

async fn go_to(reference: String) -> Result<()> {
    let book = Book::on(&Excel::open(&JobControl::default()).await?).await?;
    let (sheet, area) = book.locate(&reference).await?;
    if sheet.is_hidden() {
        return Err(Failure::invalid(format!("The sheet “{}” is hidden.", sheet.name)));
    }
    sheet.handle.activate();
    sheet.range(area).select();
    book.excel.batch.send().await
}
