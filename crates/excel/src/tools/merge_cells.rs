//! `merge_cells`: merges or unmerges cells.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::objects::{MergedAreas, ObjectEdit};
use crate::edit::{CellFormats, WorkbookEdit};
use crate::model::cell::{Cell, Content};
use crate::model::limits::MAX_FORMAT_BACKUP_CELLS;
use crate::plan::cell_writes::CellWritePlanner;
use crate::plan::constraints::RangeConstraints;
use crate::plan::{Draft, undo_losses};
use crate::read::{Book, Sheet, SheetRange, Used, patches, require_total_at_most};
use crate::self_test::setups::{READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or several, with commas.
    range: String,
    unmerge: Option<bool>,
    /// Allows losing all values but the top left one.
    discard: Option<bool>,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "merge_cells",
        title: "Merge cells",
        description: "Merges or unmerges cells.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(excel: Excel, arguments: Arguments, context: Context) -> Result<Plan<WorkbookEdit>> {
    let unmerges = arguments.unmerge == Some(true);
    let book = Book::open(&excel, &context).await?;
    let ranges = book.locate_list(&arguments.range, Some(Used::ValuesOrFormats)).await?;
    require_total_at_most(&ranges, MAX_FORMAT_BACKUP_CELLS)?;
    let mut draft = Draft::recalculating(&book, new_errors::read_known(&book).await?);
    for SheetRange { sheet, area } in ranges {
        let constraints = RangeConstraints::read(sheet, area).await?;
        constraints.protection.require_off("merging and unmerging")?;
        let affected = constraints.area_with_merges();
        let mut edit = draft.edit_of_area(sheet, affected);
        let mut after = MergedAreas::within(area);
        if unmerges {
            edit.preserve_format_in = Some(affected);
        } else {
            edit = arguments.prepare_cells(sheet, &constraints, &mut draft).await?;
            edit.area = Some(affected);
            after.merges.push(area);
        }
        let before = MergedAreas { area, merges: constraints.merges };
        edit.add(ObjectEdit::new(Some(&before), Some(&after)));
        draft.push(sheet, edit);
    }
    if unmerges {
        draft.finish("Unmerge cells", "Nothing is merged there.").await
    } else {
        draft.finish("Merge cells", "That is merged already.").await
    }
}

impl Arguments {
    /// Empties the cells that will be covered, and watches the formats that Excel spreads over
    /// them.
    async fn prepare_cells(
        &self,
        sheet: &Sheet,
        constraints: &RangeConstraints,
        draft: &mut Draft<'_>,
    ) -> Result<WorkbookEdit> {
        let area = constraints.area;
        if area.cell_count() == 1 {
            return Err(Failure::invalid(format!("{area} is one cell.")));
        }
        constraints.require_whole_merges()?;
        constraints.require_no_pivot()?;
        let emptied = |at, before: &Cell| {
            Ok(if at == area.first { None } else { Some(before.with_content(Content::Empty)) })
        };
        let (planner, around) = CellWritePlanner::over(draft.book, sheet, area, emptied).await?;
        if constraints.has_spills || around.tables.iter().any(|table| table.area.overlaps(area)) {
            return Err(Failure::invalid(format!(
                "{area} overlaps a table or a spill, where cells cannot be merged."
            )));
        }
        if let Some(loss) = planner.data_loss("discards") {
            if self.discard != Some(true) {
                let advice = format!(
                    "Only {} keeps its value. Move the others, or set discard.",
                    area.first
                );
                return Err(Failure::invalid(loss).advise(advice));
            }
            draft.warn(loss);
        }
        let mut edit = planner.finish(sheet, &around, draft).await?;
        for subject in undo_losses::links_and_comments(sheet, area).await? {
            draft.lose(format!("{subject} may be gone"));
        }
        if !constraints.merges.is_empty() {
            draft.lose("the cells under earlier merges may be formatted otherwise");
        }
        edit.add(patches::watch(CellFormats::all(), sheet, area).await?);
        Ok(edit)
    }
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![on_sales("Merge cells", "merge_cells", r#"{"range":"A1:B1","discard":true}"#).shows(
        "read_range",
        READ_VALUES,
        &["Merged: A1:B1"],
    )]
}
