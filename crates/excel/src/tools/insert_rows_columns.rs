//! `insert_rows_columns`: inserts one band of empty rows or columns.

use deskhand_base::Result;
use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::WorkbookEdit;
use crate::model::band::Band;
use crate::plan::constraints::RangeConstraints;
use crate::plan::{Draft, shift};
use crate::read::{Book, Permission, SheetRange};
use crate::self_test::setups::{READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Where the new ones will be: Sheet1!3:5 or Sheet1!B:C.
    range: String,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "insert_rows_columns",
        title: "Insert rows or columns",
        description: "Inserts empty rows or columns, formatted like the one before. References \
            adjust, but a range that ends just before them, as in a total, does not grow.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let SheetRange { sheet, area } = book.locate(&range).await?;
    let band = Band::of(area)?;
    let axis = band.axis;
    let (shift, next_line, known_errors) = futures::try_join!(
        shift::insertion(sheet, band),
        RangeConstraints::read(sheet, axis.line(band.first).area()),
        new_errors::read_known(&book)
    )?;
    next_line.protection.require(Permission::InsertLines(axis), "inserting")?;
    // New lines can go before or after a pivot table, but not through it.
    if band.first > 1 {
        let previous_line = RangeConstraints::read(sheet, axis.line(band.first - 1).area()).await?;
        if next_line.shares_pivot_with(&previous_line) {
            next_line.require_no_pivot()?;
        }
    }
    let mut draft = Draft::recalculating(&book, known_errors);
    // Undo would have to delete the lines, which the protection may not allow.
    if next_line.protection.is_on() {
        draft.set_irreversible();
    }
    let mut edit = draft.edit_of_area(sheet, area);
    edit.shift = Some(shift);
    draft.push(sheet, edit);
    draft.finish(format!("Insert {}", count(band.count() as usize, axis.noun())), "").await
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![on_sales("Insert a column", "insert_rows_columns", r#"{"range":"B:B"}"#).shows(
        "read_range",
        READ_VALUES,
        &["E2 =D2*2"],
    )]
}
