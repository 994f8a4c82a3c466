use deskhand_base::Result;
use deskhand_base::limits::RESULT_LIMIT;
use deskhand_base::text::{Page, clip, list};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::NEEDS;
use crate::audit::Audit;
use crate::bindings::CalculationMode;
use crate::book::Book;
use crate::grid::{self, Detail};
use deskhand_tools::{About, Context, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// All sheets by default.
    range: Option<String>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "verify_workbook",
        title: "Check the workbook",
        description: "Finds errors, constants among formulas, inconsistent formulas, numbers stored as text and broken names.",
        needs: NEEDS,
    };
    Tool::reads(about, excel, read)
}

async fn read(
    excel: crate::Excel,
    Arguments { range }: Arguments,
    context: Context,
) -> Result<String> {
    let book = Book::open(&excel, &context).await?;
    let local = book.local_names().await?;
    let broken = book
        .names
        .iter()
        .chain(local.iter().flatten())
        .filter(|it| it.is_visible && it.formula.contains("#REF!"));
    let broken = list(broken.map(|it| clip(&format!("{} {}", it.name, it.formula), 80)), 20);
    let mut lines = Vec::from_iter((!broken.is_empty()).then(|| format!("Broken names: {broken}")));
    for (sheet, area) in book.filled(range.as_deref()).await? {
        let mut audit = Audit::default();
        for piece in grid::scan(sheet, area)? {
            let grid = grid::read(sheet, piece, Detail::Values).await?;
            (piece.first.row..=piece.last.row).for_each(|row| {
                audit.push_row(piece.row(row).positions().map(|at| (at, grid.at(at))))
            });
        }
        let found = audit.finish();
        lines.extend((!found.is_empty()).then(|| sheet.title()));
        for (fault, (all, first)) in found {
            let cells = first.iter().map(|(at, cell)| {
                format!("{at} {}", cell.describe(book.calendar, 100).unwrap_or_default())
            });
            let more = if all > first.len() { " | …" } else { "" };
            lines.push(format!(
                "  {} ({all}): {}{more}",
                fault.heading(),
                Vec::from_iter(cells).join(" | ")
            ));
        }
    }
    let mut page = Page::new(RESULT_LIMIT);
    page.fill(
        (book.calculation == CalculationMode::Manual)
            .then_some("Calculation is manual, so results may be stale."),
    );
    page.fill(lines.is_empty().then_some("No problems found."));
    let is_cut = page.fill(&lines) < lines.len() || lines.iter().any(|line| line.ends_with(" | …"));
    Ok(page.finish(
        is_cut.then(|| "Not all are listed. Check a smaller range for the rest.".to_owned()),
    ))
}
