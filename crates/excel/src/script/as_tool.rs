//! A script's write as the call of a tool that would make the same change. That tool's plan has all
//! that Undo needs, such as the formulas that deleting a row breaks.

use deskhand_base::Result;
use deskhand_tools::script::Step;
use serde_json::{Value, json};

use super::targets::Target;
use crate::model::a1::{Area, COLUMNS, Position, ROWS, column_letters};
use crate::model::band::Axis;
use crate::read::{Book, Used};

pub struct ToolCall {
    pub tool: &'static str,
    pub arguments: Value,
    /// What undo loses because the script's write is not quite the tool's.
    pub loss: Option<&'static str>,
}

fn call(tool: &'static str, arguments: Value) -> Option<ToolCall> {
    Some(ToolCall { tool, arguments, loss: None })
}

/// Whether [`equivalent`] may have a call for the step.
pub fn is_candidate(step: &Step) -> bool {
    match (step.class.as_str(), step.name.as_str()) {
        ("Range" | "RangeAreas", "clear") => cleared(step).is_some(),
        ("NamedItemCollection", "add") => step.owner_class == "Workbook",
        ("Range", "merge" | "unmerge")
        | ("RangeSort" | "TableSort", "apply")
        | ("WorksheetCollection", "add")
        | ("Worksheet", "delete" | "name" | "visibility" | "tabColor" | "showGridlines")
        | ("WorksheetFreezePanes", "freezeRows" | "freezeColumns" | "unfreeze") => true,
        _ => false,
    }
}

/// What a clearing takes, if that is more than the contents.
fn cleared(step: &Step) -> Option<&'static str> {
    let what = step.value(0).as_str().unwrap_or("all");
    ["all", "formats"].into_iter().find(|known| known.eq_ignore_ascii_case(what))
}

/// The call for any write but an insertion or a deletion of cells. `own` are its areas.
pub fn equivalent(step: &Step, own: &[Target]) -> Option<ToolCall> {
    let value = step.value(0);
    let change_sheet = |change: Value| call("edit_sheets", json!({"sheets": [change]}));
    if step.class == "WorksheetCollection" {
        return change_sheet(json!({"name": value.as_str()?, "action": "add"}));
    }
    if step.class == "NamedItemCollection" {
        // What the name really stands for is read back.
        return call("edit_sheets", json!({"names": [{"name": value, "refers_to": "=0"}]}));
    }
    let Target { sheet, area } = own.first()?;
    let range = Vec::from_iter(own.iter().map(|target| target.area.on(&target.sheet))).join(",");
    let freeze = |row, column| {
        change_sheet(json!({"name": sheet, "freeze": Position { row, column }.to_string()}))
    };
    let first_unfrozen = value.as_u64().unwrap_or(1).min(COLUMNS.into()) as u32 + 1;
    match step.name.as_str() {
        "clear" => call("clear_range", json!({"range": range, "what": cleared(step)?})),
        "merge" if value != true => call("merge_cells", json!({"range": range, "discard": true})),
        "unmerge" => call("merge_cells", json!({"range": range, "unmerge": true})),
        "apply" => sort(step, sheet, *area),
        "delete" => change_sheet(json!({"name": sheet, "action": "delete"})),
        "name" => change_sheet(json!({"name": sheet, "new_name": value})),
        "visibility" => change_sheet(json!({"name": sheet, "hidden": value != "Visible"})),
        "tabColor" => change_sheet(json!({"name": sheet, "tab_color": value})),
        "showGridlines" => change_sheet(json!({"name": sheet, "gridlines": value})),
        "freezeRows" => freeze(first_unfrozen, 1),
        "freezeColumns" => freeze(1, first_unfrozen),
        "unfreeze" => freeze(1, 1),
        _ => None,
    }
}

fn sort(step: &Step, sheet: &str, area: Area) -> Option<ToolCall> {
    let is_of_range = step.class == "RangeSort";
    if is_of_range && step.value(3) == "Columns" {
        return None;
    }
    let has_header = is_of_range && step.value(2) == true;
    let body = area.rows_from(area.first.row + u32::from(has_header))?;
    let mut keys = Vec::new();
    for field in step.value(0).as_array()? {
        let column = area.first.column + field["key"].as_u64()?.min(COLUMNS.into()) as u32;
        let is_descending = field["ascending"] == false;
        keys.push(json!({"column": column_letters(column), "descending": is_descending}));
    }
    call("sort_range", json!({"range": body.on(sheet), "keys": keys, "has_header": false}))
}

/// What an insertion or a deletion of cells comes to.
pub enum Shift {
    Lines(ToolCall),
    /// No value is in it or beyond it.
    Empty,
    /// It moves only some of the cells of its lines.
    Partial,
}

pub async fn shift(step: &Step, Target { sheet, area }: &Target, book: &Book) -> Result<Shift> {
    let is_sideways = ["Left", "Right"].iter().any(|direction| step.value(0) == direction);
    let is_of_columns = area.width() < COLUMNS && (area.height() == ROWS || is_sideways);
    let axis = if is_of_columns { Axis::Columns } else { Axis::Rows };
    let band = axis.band(*area);
    let rest = band.area().union(Area::ALL.last.area());
    let handle = book.sheet_named(sheet)?;
    let (moved, used) =
        futures::try_join!(handle.filled_part(rest), handle.used_area(Used::ValuesOrFormats))?;
    if moved.is_none() {
        return Ok(Shift::Empty);
    }
    // Where there is nothing beside the cells, it is as if whole lines had moved.
    let across = axis.other();
    if !used.is_some_and(|used| across.band(*area).area().covers(across.band(used).area())) {
        return Ok(Shift::Partial);
    }
    Ok(Shift::Lines(ToolCall {
        tool: if step.name == "insert" { "insert_rows_columns" } else { "delete_rows_columns" },
        arguments: json!({"range": band.area().on(sheet)}),
        loss: (band.area() != *area).then_some(
            "it moves whole rows or columns, with their sizes and pictures, where the script \
             moved only cells",
        ),
    }))
}
