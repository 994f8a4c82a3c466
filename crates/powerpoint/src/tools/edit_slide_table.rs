//! `edit_slide_table`: the cells, rows and columns of a table.

use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::Xml;
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Id, Tool};
use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::table_rows;
use crate::bindings::Table;
use crate::edit::Edit;
use crate::model::pptx::CellIndex;
use crate::model::pptx::table::{self, Axis, GridChange};
use crate::plan::attached::Attached;
use crate::plan::{self, graphics};
use crate::self_test::setups::{SLIDE_2, add_specimen};
use crate::{NEEDS, PowerPoint};

const MAX_COLUMN_POINTS: f64 = 4_000.0;

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    InsertRow,
    DeleteRow,
    InsertColumn,
    DeleteColumn,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    slide: Id,
    shape_id: Id,
    /// Done first, in order.
    lines: Option<Vec<Line>>,
    /// All the text at once; the table grows or shrinks to it.
    rows: Option<Vec<Vec<Id>>>,
    from: Option<AttachedTable>,
    cells: Option<Vec<Cell>>,
    column_widths: Option<Vec<f64>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Line {
    action: Action,
    /// From 1. A new line gets this number.
    #[schemars(range(min = 1))]
    index: usize,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Cell {
    row: usize,
    column: usize,
    text: Id,
}

pub fn tool(host: &PowerPoint) -> Tool {
    let about = About {
        name: "edit_slide_table",
        title: "Edit a table",
        description: "Changes a table's cells, rows and columns. Its look and, unless widths are \
                      given, its width stay. Numbers from a file come plain, as 1264: where cells \
                      show units or separators, give rows.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(host: PowerPoint, arguments: Arguments, context: Context) -> Result<Plan<Edit>> {
    let Arguments { slide, shape_id, lines, rows, from, cells, column_widths } = &arguments;
    let attached = Attached::read(from.as_ref(), None, &context).await?;
    let rows = table_rows(rows.as_deref(), attached.table.as_ref())?;
    plan::with_slides(&host, &context, &[slide.as_str()], &|draft| {
        let slide = draft.deck.find(slide.as_str())?;
        let check = |axis, number| {
            draft.deck.shifts.check_line(&slide.id, Some(shape_id.as_str()), axis, Some(number))
        };
        for line in lines.iter().flatten() {
            check(line.action.on_grid().0, line.index)?;
        }
        for Cell { row, column, .. } in cells.iter().flatten() {
            check(Axis::Row, *row)?;
            check(Axis::Column, *column)?;
        }
        let shape = graphics::table_mut(draft.edit(slide)?, shape_id.as_str())?;
        let old_widths = table::sizes(shape, Axis::Column);
        for line in lines.iter().flatten() {
            let (axis, change) = line.action.on_grid();
            table::change_grid(shape, axis, index_of(line.index)?, change)?;
        }
        if let Some(rows) = &rows {
            table::set_rows(shape, rows)?;
        }
        for Cell { row, column, text } in cells.iter().flatten() {
            let index = CellIndex { row: index_of(*row)?, column: index_of(*column)? };
            table::set_cell(shape, index, text.as_str())?;
        }
        match column_widths {
            Some(widths) => set_widths(shape, widths)?,
            None => restore_total_width(shape, &old_widths)?,
        }
        attached.warn(draft);
        Ok(format!("Edit a table on slide {}", slide.number))
    })
    .await
}

impl Action {
    fn on_grid(&self) -> (Axis, GridChange) {
        match self {
            Self::InsertRow => (Axis::Row, GridChange::Insert),
            Self::DeleteRow => (Axis::Row, GridChange::Delete),
            Self::InsertColumn => (Axis::Column, GridChange::Insert),
            Self::DeleteColumn => (Axis::Column, GridChange::Delete),
        }
    }
}

fn index_of(number: usize) -> Result<usize> {
    number.checked_sub(1).ok_or_else(|| Failure::invalid("Rows and columns count from 1."))
}

/// After columns have come or gone, all are scaled so that the table is as wide as it was.
fn restore_total_width(shape: &mut Xml, old_widths: &[f64]) -> Result<()> {
    let widths = table::sizes(shape, Axis::Column);
    if widths == old_widths {
        return Ok(());
    }
    let scale = old_widths.iter().sum::<f64>() / widths.iter().sum::<f64>().max(1.0);
    set_widths(shape, &widths.iter().map(|width| width * scale).collect::<Vec<_>>())
}

fn set_widths(shape: &mut Xml, widths: &[f64]) -> Result<()> {
    let columns = table::sizes(shape, Axis::Column).len();
    let is_allowed = |width| (1.0..=MAX_COLUMN_POINTS).contains(width);
    if widths.len() != columns || !widths.iter().all(is_allowed) {
        let needed = count(columns, "column width");
        return Err(Failure::invalid(format!(
            "Give {needed}, each from 1 to {MAX_COLUMN_POINTS}."
        )));
    }
    for (index, width) in widths.iter().enumerate() {
        table::set_size(shape, Axis::Column, index, *width);
    }
    Ok(())
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    let arguments = r#"{"slide":"2","shape_id":"6","rows":[["Cell words"],["More"]]}"#;
    vec![
        Case::new("Add a row", "edit_slide_table", arguments)
            .needs(Table::NEEDS_ROWS)
            .after(host, add_specimen)
            .shows("list_slide_shapes", SLIDE_2, &["row 2: \"More\""]),
    ]
}
