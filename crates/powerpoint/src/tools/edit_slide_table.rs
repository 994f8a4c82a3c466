use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::count;
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::PowerPoint;
use crate::file::table;
use crate::file::table::Axis;
use crate::self_test::cases::{READ, SECOND, slides};
use crate::{Edit, NEEDS, attached, content, draft};
use deskhand_tools::self_test::Case;
use deskhand_tools::{About, AttachedTable, Context, Id, Tool};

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
        description: "Changes a table's cells, rows and columns. Its look and, unless widths are given, its width \
                      stay. Numbers from a file come plain, as 1264: where cells show units or separators, give rows.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, host, plan)
}

async fn plan(
    host: PowerPoint,
    Arguments { slide, shape_id, lines, rows, from, cells, column_widths }: Arguments,
    context: Context,
) -> Result<Plan<Edit>> {
    let from = attached::table(from.as_ref(), &context).await?;
    let rows = super::rows(&rows, &from)?;
    let index = |number: usize| {
        number.checked_sub(1).ok_or_else(|| Failure::invalid("Rows and columns count from 1."))
    };
    draft::plan(&host, Some(&[&slide.0]), &|draft| {
        let slide = draft.deck.find(&slide.0)?;
        let shape = content::table_of(draft.canvas(slide)?, &shape_id.0)?;
        let old = table::sizes(shape, Axis::Column);
        for Line { action, index: number } in lines.iter().flatten() {
            let axis = if matches!(action, Action::InsertRow | Action::DeleteRow) {
                Axis::Row
            } else {
                Axis::Column
            };
            table::change(
                shape,
                axis,
                index(*number)?,
                matches!(action, Action::InsertRow | Action::InsertColumn),
            )?;
        }
        rows.iter().try_for_each(|it| table::refill(shape, it))?;
        cells.iter().flatten().try_for_each(|it| {
            table::set_cell(shape, (index(it.row)?, index(it.column)?), &it.text.0)
        })?;
        let new = table::sizes(shape, Axis::Column);
        let scale = old.iter().sum::<f64>() / new.iter().sum::<f64>().max(1.0);
        let widths = column_widths
            .clone()
            .or((old != new).then(|| new.iter().map(|it| it * scale).collect()));
        if widths.as_ref().is_some_and(|it| {
            it.len() != new.len() || it.iter().any(|it| !(1.0..=4_000.0).contains(it))
        }) {
            return Err(Failure::invalid(format!(
                "Give {}, each from 1 to 4000.",
                count(new.len(), "column width")
            )));
        }
        widths
            .iter()
            .flatten()
            .enumerate()
            .for_each(|(at, width)| table::set_size(shape, Axis::Column, at, *width));
        draft.warnings.extend(from.iter().flat_map(|it| it.notes.clone()));
        Ok(format!("Edit a table on slide {}", slide.number))
    })
    .await
}

pub fn cases(host: &PowerPoint) -> Vec<Case> {
    vec![
        Case::new(
            "Add a row",
            "edit_slide_table",
            r#"{"slide":"2","shape_id":"6","rows":[["Cell words"],["More"]]}"#,
        )
        .needs(crate::bindings::Table::NEEDS_ROWS)
        .after(host, slides)
        .shows(READ, SECOND, &["row 2: \"More\""]),
    ]
}
