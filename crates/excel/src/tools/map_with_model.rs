use std::ops::ControlFlow;

use deskhand_base::bulk::{Field, Task};
use deskhand_base::text::{Utf16, count};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::NEEDS;
use crate::a1::{Area, COLUMNS, Position};
use crate::book::Book;
use crate::cell::{Cell, Content, LONGEST_TEXT};
use crate::data::{Frame, Row, fold};
use crate::draft::Draft;
use crate::edit::KnownErrors;
use crate::writing::Writing;
use deskhand_tools::{Context, Preparation, Tool, map_with_model};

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

pub fn tool(excel: &crate::Excel) -> Tool {
    let description = "Has a model apply an instruction to each row, outside this chat. The pane tells the user the cost first. \
                       The very same call resumes one that was cut off.";
    map_with_model::tool(description, NEEDS, excel, prepare)
}

async fn prepare(
    excel: crate::Excel,
    Arguments { range, columns, instruction, outputs }: Arguments,
    context: Context,
) -> Result<Preparation> {
    let names = Vec::from_iter(outputs.iter().map(|output| output.name.trim().to_owned()));
    let task = Task::new(
        instruction,
        outputs.into_iter().map(|Output { name, labels }| Field { name, labels }).collect(),
    )?;
    let book = Book::open(&excel, &context).await?;
    let (sheet, frame) = Frame::read(&book, &range, true).await?;
    let (top, bottom) = (frame.body.first.row - 1, frame.body.last.row);

    let own = |name: &String| {
        (0..frame.header.len())
            .find(|&at| fold(&frame.header[at].plain(frame.calendar)) == fold(name))
    };
    let mut last = sheet
        .filled(Area::new(top, 1, bottom, COLUMNS))
        .await?
        .map_or(0, |filled| filled.last.column);
    let mut target = |name| {
        last += u32::from(own(name).is_none());
        own(name).map_or(last, |at| frame.body.first.column + at as u32)
    };
    let targets = Vec::from_iter(names.iter().map(&mut target));
    if last > COLUMNS {
        return Err(Failure::invalid("The sheet has no room for more columns."));
    }

    let inputs = frame.columns(&columns)?;
    let (rows, items): (Vec<u32>, Vec<String>) =
        frame.rows.iter().filter_map(|row| Some((row.number, item(&frame, row, &inputs)?))).unzip();
    let answers = match map_with_model::answers(&context, task, &items, "row").await? {
        ControlFlow::Break(job) => return Ok(job),
        ControlFlow::Continue(answers) => answers,
    };

    let mut draft = Draft::calculating(&book, Some(KnownErrors::read(&book).await?));
    for (index, (name, &column)) in names.iter().zip(&targets).enumerate() {
        let cell = |at: Position, before: &Cell| {
            let answer = rows.binary_search(&at.row).ok().and_then(|row| answers[row].as_ref());
            let header = (at.row == top && before.is_empty()).then(|| Ok(Content::text(name)));
            Ok(header
                .or_else(|| answer.map(|answer| content(&answer[index], at)))
                .transpose()?
                .map(|it| before.holding(it)))
        };
        let (writing, around) =
            Writing::over(&book, sheet, Area::new(top, column, bottom, column), cell).await?;
        draft.warnings.extend(writing.displaced("overwrites"));
        let edit = writing.finish(&book, sheet, &around, &mut draft).await?;
        draft.push(sheet, edit);
    }
    let unanswered = Vec::from_iter(
        rows.iter().zip(&answers).filter(|it| it.1.is_none()).map(|(row, _)| format!("row {row}")),
    );
    let label = format!("Write the answers for {}", count(rows.len() - unanswered.len(), "row"));
    Ok(map_with_model::planned(draft.finish(label, "The answers change no cell.")?, unanswered))
}

/// `None` for a row that has nothing in these columns.
fn item(frame: &Frame, row: &Row, columns: &[usize]) -> Option<String> {
    let named = |column, text| {
        if columns.len() > 1 { format!("{}: {text}", frame.name(column)) } else { text }
    };
    let texts = columns.iter().map(|&column| (column, row.cells[column].plain(frame.calendar)));
    let lines = Vec::from_iter(
        texts.filter(|(_, text)| !text.trim().is_empty()).map(|(column, text)| named(column, text)),
    );
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Never a formula.
fn content(answer: &Value, at: Position) -> Result<Content> {
    match answer {
        Value::String(text) if Utf16::len(text) > LONGEST_TEXT => {
            Err(Failure::invalid(format!("The answer for {at} is too long for a cell.")))
        }
        Value::String(text) => Ok(Content::text(text)),
        Value::Bool(value) => Ok(Content::Bool(*value)),
        other => Ok(other.as_f64().map_or(Content::Empty, Content::Number)),
    }
}
