//! `transform_data`: cleans a table in steps, in place or as a copy, or imports an attached one.

use std::collections::BTreeMap;

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::WorkbookEdit;
use crate::model::a1::{Area, Position};
use crate::model::data::{DataTable, Step, StepReport};
use crate::plan::{Draft, table_writes};
use crate::read::{Book, SheetRange, records};
use crate::self_test::setups::{READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

const MAX_STEPS: usize = 50;
const MAX_SKIPPED_CELLS_NAMED: usize = 10;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// All columns of the table, with its header; or file:…, to import it.
    range: String,
    has_header: Option<bool>,
    #[serde(default)]
    steps: Vec<Step>,
    /// A cell at which to put the result as values, leaving the original.
    to: Option<String>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "transform_data",
        title: "Transform a table",
        description: "Cleans a table of any size in steps, and reports on each. Formulas stay. \
            When rows are removed, the others move up.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, has_header, steps, to }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    if steps.len() > MAX_STEPS {
        return Err(Failure::invalid(format!("One call takes at most {MAX_STEPS} steps.")));
    }
    let book = Book::open(&excel, &context).await?;
    let (source_sheet, mut table) =
        records::from_range_or_file(&book, &context, &range, has_header != Some(false)).await?;
    // A table can be large, so its original is kept only where it is to be written over.
    let original = match source_sheet {
        Some(sheet) if to.is_none() => Some((sheet, table.clone())),
        _ => None,
    };
    let reports = run_steps(&steps, &mut table, &book, &context).await?;
    table.require_texts_fit()?;
    if let Some(sheet) = source_sheet {
        book.note_columns(sheet, table.lettered.take());
    }

    let header_rows = u32::from(table.has_header);
    let mut draft = Draft::recalculating(&book, new_errors::read_known(&book).await?);
    let (sheet, top_left, mut edit) = match (to, original) {
        (Some(to), _) => {
            let SheetRange { sheet, area } = book.locate(&to).await?;
            (sheet, area.first, table_writes::copy(&table, sheet, area.first, &mut draft).await?)
        }
        (None, Some((sheet, original))) => {
            let edit = table_writes::replace(original, &table, sheet, &context, &mut draft).await?;
            let first = table.body.first;
            (sheet, Position { row: first.row - header_rows, ..first }, edit)
        }
        (None, None) => {
            return Err(Failure::invalid("A file cannot be changed.")
                .advise("Give to: the cell at which to import it."));
        }
    };

    let remarks =
        remarks(&reports, &table, Position { row: top_left.row + header_rows, ..top_left });
    let details = details(&reports);
    let if_unchanged =
        format!("Nothing would change.\n{}", [&remarks[..], &details].concat().join("\n"));
    let height = (table.rows.len() as u32 + header_rows).max(1);
    let result = Area::sized(top_left, height, table.width() as u32);
    edit.remarks.splice(0..0, remarks);
    edit.notes.push(format!("The data is now in {}.", result.on(&sheet.name)));
    edit.notes.extend(details);
    draft.push(sheet, edit);
    context.device.pause().await;
    let verb = if source_sheet.is_some() { "Transform" } else { "Import" };
    draft
        .finish(format!("{verb} {}", count(table.body.height() as usize, "row")), &if_unchanged)
        .await
}

async fn run_steps(
    steps: &[Step],
    table: &mut DataTable,
    book: &Book,
    context: &Context,
) -> Result<Vec<StepReport>> {
    let mut reports = Vec::new();
    for (number, step) in (1..).zip(steps) {
        context.job_control.report("Transforming", number - 1, steps.len() as u64);
        context.device.pause().await;
        let other = records::joined_table(book, context, step.join.as_ref()).await?;
        if let Some(other) = &other {
            table.notes.extend(other.notes.iter().cloned());
        }
        let report = step.run(table, other.as_ref());
        reports.push(report.map_err(|failure| failure.within(&format!("Step {number}")))?);
    }
    Ok(reports)
}

/// What the person and the model are told of the steps. The records end up from `first_record` on.
fn remarks(reports: &[StepReport], table: &DataTable, first_record: Position) -> Vec<String> {
    let mut remarks = Vec::new();
    if !reports.is_empty() {
        let summaries: Vec<&str> = reports.iter().map(|report| report.summary.as_str()).collect();
        remarks.push(summaries.join(" "));
    }
    for report in reports {
        let mut by_reason = BTreeMap::<&str, Vec<Position>>::new();
        for cell in &report.skipped {
            // A later step may have removed the cell's row, or rows above it.
            if let Ok(index) = table.rows.binary_search_by_key(&cell.row, |row| row.number) {
                let row = first_record.row + index as u32;
                let column = first_record.column + cell.column as u32;
                by_reason.entry(cell.reason).or_default().push(Position { row, column });
            }
        }
        for (reason, cells) in by_reason {
            let addresses = list(cells.iter().map(Position::to_string), MAX_SKIPPED_CELLS_NAMED);
            remarks.push(format!("Left {} ({reason}): {addresses}.", count(cells.len(), "cell")));
        }
    }
    remarks.extend(table.notes.iter().cloned());
    remarks
}

/// What the model alone is told of the steps.
fn details(reports: &[StepReport]) -> Vec<String> {
    (1..)
        .zip(reports)
        .filter(|(_, report)| !report.details.is_empty())
        .map(|(number, report)| format!("Step {number}: {}", report.details.join("; ")))
        .collect()
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales(
            "Remove duplicates",
            "transform_data",
            r#"{"range":"A1:D4","steps":[{"op":"dedupe","columns":["Product"]}]}"#,
        )
        .shows("read_range", READ_VALUES, &["B3 \"Jam\" | C3 20 | D3 =C3*2"]),
    ]
}
