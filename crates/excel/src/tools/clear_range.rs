//! `clear_range`: removes the contents of cells, their formatting, or both.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, Context, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bindings::ClearApplyTo;
use crate::edit::objects::{ConditionalFormats, MergedAreas, Validations, WatchedField};
use crate::edit::{CellFormats, Command, SheetChange, WorkbookEdit};
use crate::model::a1::Area;
use crate::model::cell::{Cell, Content};
use crate::model::limits::{MAX_CELLS, MAX_FORMAT_BACKUP_CELLS, require_at_most};
use crate::plan::cell_writes::CellWritePlanner;
use crate::plan::constraints::RangeConstraints;
use crate::plan::{Draft, undo_losses};
use crate::read::objects::{self, ObjectLocation, ReadObject};
use crate::read::{Book, SheetRange, Used, cell_extras, patches, require_total_at_most};
use crate::self_test::setups::{READ_FORMATS, READ_VALUES, on_sales};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or several, with commas.
    range: String,
    /// Contents by default.
    what: Option<What>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum What {
    Contents,
    Formats,
    All,
}

pub fn tool(excel: &Excel) -> Tool {
    let about = About {
        name: "clear_range",
        title: "Clear cells",
        description: "Clears cells without moving any.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::High, excel, plan)
}

async fn plan(
    excel: Excel,
    Arguments { range, what }: Arguments,
    context: Context,
) -> Result<Plan<WorkbookEdit>> {
    let book = Book::open(&excel, &context).await?;
    let what = what.unwrap_or(What::Contents);
    let used = if what == What::Contents { Used::Values } else { Used::ValuesOrFormats };
    let ranges = book.locate_list(&range, Some(used)).await?;
    require_total_at_most(&ranges, MAX_CELLS)?;
    let mut draft = Draft::recalculating(&book, new_errors::read_known(&book).await?);
    for range in ranges {
        let mut edit = draft.edit_of_area(range.sheet, range.area);
        if let Some(filled) = range.sheet.filled_part(range.area).await?
            && what != What::Formats
        {
            edit.changes = clear_contents(range, filled, &mut draft).await?;
        }
        if what != What::Contents {
            clear_formats(range, what, &mut edit, &mut draft).await?;
        }
        draft.push(range.sheet, edit);
    }
    let label = match what {
        What::Contents => "Clear the contents",
        What::Formats => "Clear the formatting",
        What::All => "Clear contents and formatting",
    };
    draft.finish(label, "The range is empty already.").await
}

async fn clear_contents(
    SheetRange { sheet, area }: SheetRange<'_>,
    filled: Area,
    draft: &mut Draft<'_>,
) -> Result<Vec<SheetChange>> {
    let emptied = |_, before: &Cell| Ok(Some(before.with_content(Content::Empty)));
    let (planner, around) = CellWritePlanner::over(draft.book, sheet, filled, emptied).await?;
    for table in &around.tables {
        if table.has_header && area.overlaps(table.area.top_row()) {
            let message = format!("The header of the table {} cannot be empty.", table.name);
            return Err(
                Failure::invalid(message).advise("Leave it out, or unlist the table first.")
            );
        }
    }
    planner.warn_of_data_loss("removes", draft);
    Ok(planner.finish(sheet, &around, draft).await?.changes)
}

/// Leaves the clearing to Excel, and watches all that can go with the formats.
async fn clear_formats(
    SheetRange { sheet, area }: SheetRange<'_>,
    what: What,
    edit: &mut WorkbookEdit,
    draft: &mut Draft<'_>,
) -> Result<()> {
    let (constraints, conditional, rich_text, annotations) = futures::try_join!(
        RangeConstraints::read(sheet, area),
        ConditionalFormats::within(area).read_on(sheet),
        cell_extras::rich_text(sheet, area),
        undo_losses::links_and_comments(sheet, area)
    )?;
    constraints.protection.require_off("clearing formats")?;
    constraints.require_whole_merges()?;
    constraints.require_no_pivot()?;
    if constraints.has_hidden_rows {
        let message = format!("{area} has hidden or filtered rows, which Excel may pass over.");
        return Err(Failure::invalid(message).advise("Show them first, or leave them out."));
    }
    let apply_to = if what == What::All { ClearApplyTo::All } else { ClearApplyTo::Formats };
    edit.command = Some(Command::Clear { area, apply_to });

    if what == What::All && area.cell_count() > MAX_FORMAT_BACKUP_CELLS {
        draft.lose(undo_losses::TOO_MANY_FORMATS);
    } else {
        require_at_most(area, MAX_FORMAT_BACKUP_CELLS)?;
        edit.add(patches::watch(CellFormats::all(), sheet, area).await?);
    }
    // Undo goes in reverse order, and so merges cells before it formats them.
    let here = &ObjectLocation::on(sheet);
    edit.changes.push(objects::watch(here, MergedAreas::within(area), WatchedField::Merges).await?);
    let validations = Validations::within(area);
    edit.changes.push(objects::watch(here, validations, WatchedField::ValidationBlocks).await?);
    if !conditional.rules.is_empty() {
        let all = ConditionalFormats::within(Area::ALL);
        edit.changes.push(objects::watch(here, all, WatchedField::ConditionalRules).await?);
        draft.lose(ConditionalFormats::UNDO_LOSS);
    }
    if let Some(loss) = undo_losses::rich_text(&rich_text) {
        draft.lose_once(loss);
    }
    if what == What::All {
        for subject in annotations {
            draft.lose(format!("{subject} would be gone"));
        }
    }
    Ok(())
}

pub fn cases(_: &Excel) -> Vec<Case> {
    vec![
        Case::new("Clear text that looks like a formula", "clear_range", r#"{"range":"A1:A2"}"#)
            .given(
                "write_range",
                r#"{"range":"A1","values":[["'=AVERAGE([start]:[end])"],["007"]]}"#,
            )
            .shows("read_range", READ_VALUES, &["empty"]),
        on_sales("Clear formats", "clear_range", r#"{"range":"A1:D2","what":"formats"}"#)
            .given("format_range", r#"{"range":"A1:D3","italic":true}"#)
            .shows("read_range", READ_FORMATS, &["\nA3:D3: italic yes"]),
    ]
}
