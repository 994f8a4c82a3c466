//! `verify_workbook`: finds errors, broken names, and cells that break the pattern around them.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, list};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::describe::cells::{CELL_SEPARATOR, describe_cell};
use crate::describe::overview::name_line;
use crate::model::grid::PlacedCell;
use crate::read::cells::{self, Detail};
use crate::read::{Book, SheetRange};
use crate::self_test::setups::on_sales;
use crate::verify::audit::{Audit, Fault, Findings};
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// All sheets by default.
    range: Option<String>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "verify_workbook",
        title: "Check the workbook",
        description: "Finds errors, constants among formulas, inconsistent formulas, numbers \
            stored as text and broken names.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(excel: Excel, Arguments { range }: Arguments, context: Context) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let mut lines = Vec::from_iter(broken_names(&book).await?);
    let mut is_incomplete = false;
    for range in book.filled_ranges(range.as_deref()).await? {
        let faults = audit(range).await?;
        if !faults.is_empty() {
            lines.push(range.sheet.title());
        }
        for (fault, Findings { count, first }) in faults {
            let describe = |PlacedCell { at, cell }: &PlacedCell| {
                format!("{at} {}", describe_cell(cell, book.date_system, 100).unwrap_or_default())
            };
            let mut cells: Vec<String> = first.iter().map(describe).collect();
            if count > first.len() {
                cells.push("…".to_owned());
                is_incomplete = true;
            }
            lines.push(format!("  {} ({count}): {}", fault.heading(), cells.join(CELL_SEPARATOR)));
        }
    }

    let mut page = Page::new(RESULT_LIMIT);
    if book.is_calculation_manual() {
        page.push("Calculation is manual, so results may be stale.");
    }
    if lines.is_empty() {
        page.push("No problems found.");
    }
    if page.fill(&lines) < lines.len() || is_incomplete {
        let left_out = "Not all are listed. Check a smaller range for the rest.";
        return Ok(page.finish(Some(left_out.to_owned())));
    }
    Ok(page.finish(None))
}

async fn broken_names(book: &Book) -> Result<Option<String>> {
    let local_names = book.local_names().await?;
    let names = book.names.iter().chain(local_names.iter().flatten());
    let broken = names.filter(|name| name.is_visible && name.formula.contains("#REF!"));
    let broken = list(broken.map(|name| name_line(name, 80)), 20);
    Ok(if broken.is_empty() { None } else { Some(format!("Broken names: {broken}")) })
}

async fn audit(SheetRange { sheet, area }: SheetRange<'_>) -> Result<BTreeMap<Fault, Findings>> {
    let mut audit = Audit::default();
    for piece in cells::scan(sheet, area)? {
        let grid = cells::grid(sheet, piece, Detail::Values).await?;
        for row in piece.first.row..=piece.last.row {
            audit.push_row(piece.row(row).positions().map(|at| (at, grid.at(at))));
        }
    }
    Ok(audit.finish())
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales("Find a constant among formulas", "verify_workbook", "{}")
            .given("write_range", r#"{"range":"D3","values":[[20]]}"#)
            .says(&["Constants among formulas (1): D3"]),
    ]
}
