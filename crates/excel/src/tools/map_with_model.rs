//! `map_with_model`: has a model answer for each row, and writes the answers to columns.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use deskhand_base::bulk::{Field, Task};
use deskhand_base::text::{count, list};
use deskhand_base::{Failure, Result};
use deskhand_tools::self_test::Case;
use deskhand_tools::{Context, Preparation, Tool, map_with_model};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::model::a1::{Area, COLUMNS, Position};
use crate::model::cell::{Cell, Content, fits_in_cell};
use crate::model::data::{DataTable, Row};
use crate::plan::Draft;
use crate::plan::cell_writes::CellWritePlanner;
use crate::read::{Book, Sheet, records, remarks};
use crate::verify::new_errors;
use crate::{Excel, NEEDS};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// With its header.
    range: String,
    /// Those to send; default all.
    #[serde(default)]
    columns: Vec<String>,
    instruction: String,
    outputs: Vec<Output>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Output {
    /// The header of a column to overwrite, or of a new one.
    name: String,
    /// The only answers allowed.
    #[serde(default)]
    labels: Vec<String>,
}

pub fn tool(excel: &Excel) -> Tool {
    let description = "Has a model apply an instruction to each row, outside this chat. The pane \
        tells the user the cost first. The very same call resumes one that was cut off.";
    map_with_model::tool(description, NEEDS, excel, prepare)
}

async fn prepare(
    excel: Excel,
    Arguments { range, columns, instruction, outputs }: Arguments,
    context: Context,
) -> Result<Preparation> {
    let headers: Vec<String> = outputs.iter().map(|output| output.name.trim().to_owned()).collect();
    let fields = outputs.into_iter().map(|Output { name, labels }| Field { name, labels });
    let task = Task::new(instruction, fields.collect())?;
    let book = Book::open(&excel, &context).await?;
    let (sheet, mut table) = records::from_range(&book, &range, true).await?;
    let targets = output_areas(sheet, &table, &headers).await?;

    let inputs = table.columns(&columns)?;
    book.note_columns(sheet, table.lettered.take());
    let mut left_out = show_exponents(sheet, &mut table, &inputs).await?;
    let (rows, items): (Vec<u32>, Vec<String>) =
        table.rows.iter().filter_map(|row| Some((row.number, item(&table, row, &inputs)?))).unzip();
    let answers = match map_with_model::answers(&context, task, &items, "row").await? {
        ControlFlow::Break(job) => return Ok(job),
        ControlFlow::Continue(answers) => answers,
    };

    let mut draft = Draft::recalculating(&book, new_errors::read_known(&book).await?);
    for (output, (header, area)) in headers.iter().zip(targets).enumerate() {
        let after = |at: Position, before: &Cell| {
            if at == area.first && before.is_empty() {
                return Ok(Some(before.with_content(Content::text(header))));
            }
            match rows.binary_search(&at.row).ok().and_then(|index| answers[index].as_ref()) {
                Some(answer) => Ok(Some(before.with_content(to_content(&answer[output], at)?))),
                None => Ok(None),
            }
        };
        let (planner, around) = CellWritePlanner::over(&book, sheet, area, after).await?;
        planner.warn_of_data_loss("overwrites", &mut draft);
        let mut edit = planner.finish(sheet, &around, &mut draft).await?;
        edit.remarks.extend(left_out.take());
        draft.push(sheet, edit);
    }
    let unanswered: Vec<String> = (rows.iter().zip(&answers))
        .filter(|(_, answer)| answer.is_none())
        .map(|(row, _)| format!("row {row}"))
        .collect();
    let label = format!("Write the answers for {}", count(rows.len() - unanswered.len(), "row"));
    Ok(map_with_model::planned(
        draft.finish(label, "The answers change no cell.").await?,
        unanswered,
    ))
}

/// Puts 10⁶ in place of the 106 that such a cell holds. It takes out the rows for which that cannot
/// be done, and gives a sentence on them.
async fn show_exponents(
    sheet: &Sheet,
    table: &mut DataTable,
    inputs: &[usize],
) -> Result<Option<String>> {
    let mut unreadable = BTreeSet::new();
    for (at, text) in remarks::shifted_texts(sheet, table.body).await? {
        let column = (at.column - table.body.first.column) as usize;
        let Ok(row) = table.rows.binary_search_by_key(&at.row, |row| row.number) else { continue };
        let cell = &mut table.rows[row].cells[column];
        match text {
            _ if !inputs.contains(&column) => {}
            Some(text) => *cell = cell.with_content(Content::text(&text)),
            None => _ = unreadable.insert(at.row),
        }
    }
    table.rows.retain(|row| !unreadable.contains(&row.number));
    let rows = list(unreadable.iter().map(|row| format!("row {row}")), 10);
    let cause = "this Excel does not tell which characters are raised or lowered";
    Ok((!unreadable.is_empty()).then(|| format!("Left out, as {cause}: {rows}.")))
}

/// The column of each output, from its header down: that of the table which has this header, or
/// else a new one to the right of all values in the table's rows.
async fn output_areas(sheet: &Sheet, table: &DataTable, headers: &[String]) -> Result<Vec<Area>> {
    let body = table.body;
    let rows = Area::new(body.first.row - 1, 1, body.last.row, COLUMNS);
    let mut last_column = sheet.filled_part(rows).await?.map_or(0, |filled| filled.last.column);
    let mut areas = Vec::new();
    for header in headers {
        if let Some(index) = table.columns_headed(header).next() {
            areas.push(rows.column(body.first.column + index as u32));
        } else {
            last_column += 1;
            areas.push(rows.column(last_column));
        }
    }
    if last_column > COLUMNS {
        return Err(Failure::invalid("The sheet has no room for more columns."));
    }
    Ok(areas)
}

/// What the model is sent of a row, or `None` if the row has nothing in these columns.
fn item(table: &DataTable, row: &Row, columns: &[usize]) -> Option<String> {
    let mut lines = Vec::new();
    for &column in columns {
        let text = row.cells[column].plain(table.date_system);
        if text.trim().is_empty() {
            continue;
        }
        let needs_label = columns.len() > 1;
        lines.push(if needs_label { format!("{}: {text}", table.name(column)) } else { text });
    }
    if lines.is_empty() { None } else { Some(lines.join("\n")) }
}

/// An answer never becomes a formula, whatever it starts with.
fn to_content(answer: &Value, at: Position) -> Result<Content> {
    match answer {
        Value::String(text) if fits_in_cell(text) => Ok(Content::text(text)),
        Value::String(_) => {
            Err(Failure::invalid(format!("The answer for {at} is too long for a cell.")))
        }
        Value::Bool(value) => Ok(Content::Bool(*value)),
        other => Ok(other.as_f64().map_or(Content::Empty, Content::Number)),
    }
}

/// A case cannot call the model.
pub fn cases(_: &Excel) -> Vec<Case> {
    Vec::new()
}
