//! `delete_rows_columns`: deletes one band of whole rows or columns, with a backup for undo.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::WorkbookEdit;
use crate::edit::objects::FilterState;
use crate::model::band::{Axis, Band};
use crate::plan::constraints::RangeConstraints;
use crate::plan::deletion_backup::BandDeletion;
use crate::plan::{Draft, deletion_effects, shift};
use crate::read::objects::ReadObject;
use crate::read::{Book, Permission, SheetRange};
use crate::self_test::setups::{READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// One stretch: Sheet1!3:5 or Sheet1!B:C. For scattered rows, use transform_data.
    range: String,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "delete_rows_columns",
        title: "Delete rows or columns",
        description: "Deletes whole rows or columns.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let SheetRange { sheet, area } = book.locate(&range).await?;
    let band = Band::of(area)?;
    let (shift, constraints, known_errors, deletion, filter) = futures::try_join!(
        shift::deletion(sheet, band),
        RangeConstraints::read(sheet, area),
        new_errors::read_known(&book),
        BandDeletion::new(&book, sheet, band),
        FilterState::of_sheet().find_on(sheet),
    )?;
    let crosses_filter = filter.is_some_and(|filter| filter.area.overlaps(area));
    constraints.protection.require(Permission::DeleteLines(band.axis), "deleting")?;
    constraints.require_unlocked()?;
    constraints.require_no_pivot()?;
    if band.axis == Axis::Rows {
        let may_be_filtered = crosses_filter || !deletion.tables.is_empty();
        if constraints.has_hidden_rows && may_be_filtered {
            let message = "Some of these rows are filtered out, and Excel would pass over them.";
            return Err(Failure::invalid(message).advise("Clear the filter first."));
        }
        require_headers_stay(&deletion)?;
    }

    let mut draft = Draft::recalculating(&book, known_errors);
    let contents = deletion.back_up_contents().await?;
    let mut edit = draft.edit_of_area(sheet, area);
    edit.remarks = deletion_effects::damage_remarks(&deletion, &contents).await?;
    // Undo would have to insert lines and write to them, which the protection may not allow.
    if constraints.protection.is_on() {
        draft.set_irreversible();
    }
    deletion_effects::name_losses(&deletion, &constraints, &contents, &mut draft).await?;
    if crosses_filter {
        draft.lose("the filter may come back on another range");
    }
    edit.changes = deletion.back_up_all(contents).await?;
    edit.shift = Some(shift);
    draft.push(sheet, edit);
    draft.finish(format!("Delete {}", count(band.count() as usize, band.axis.noun())), "").await
}

/// The header row of a table can go only with all of the table.
fn require_headers_stay(BandDeletion { band, tables, .. }: &BandDeletion) -> Result<()> {
    for table in tables {
        let loses_header = table.has_header && band.contains(table.area.first.row);
        if loses_header && !band.area().covers(table.area) {
            let message = format!("That would delete the header of the table {}.", table.name);
            return Err(
                Failure::invalid(message).advise("Leave it out, or unlist the table first.")
            );
        }
    }
    Ok(())
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        on_sales("Delete a column that formulas use", "delete_rows_columns", r#"{"range":"C:C"}"#)
            .shows("read_range", READ_VALUES, &["C2 =#REF!*2"]),
        on_sales("Delete the last row of a sum", "delete_rows_columns", r#"{"range":"4:4"}"#)
            .shows("read_range", READ_VALUES, &["C4 =SUM(C2:C3) → 40"]),
    ]
}
