use deskhand_base::approval::Risk;
use deskhand_base::changes::Plan;
use deskhand_base::text::{Utf16, count};
use deskhand_base::{Failure, Result};
use futures::future::{try_join, try_join_all};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use crate::a1::{Area, Position};
use crate::book::{self, Book};
use crate::cell::{Cell, Content, LONGEST_TEXT};
use crate::data::Scalar;
use crate::dates::{self, Calendar};
use crate::draft::Draft;
use crate::edit::{BookEdit, KnownErrors};
use crate::sheet::Sheet;
use crate::writing::Writing;
use crate::{NEEDS, formula, grid};
use deskhand_tools::{About, Context, Tool};

const MOST_BLOCKS: usize = 200;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// Or just its first cell.
    range: String,
    /// Rows, all of one length. A column is [[1], [2]].
    values: Vec<Vec<Scalar>>,
    /// Repeats the values over the range, moving references as copying does. One formula alone always does.
    fill: Option<bool>,
    /// Further ranges, on any sheet.
    #[serde(default)]
    more: Vec<Block>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Block {
    range: String,
    values: Vec<Vec<Scalar>>,
    fill: Option<bool>,
}

pub fn tool(excel: &crate::Excel) -> Tool {
    let about = About {
        name: "write_range",
        title: "Write cells",
        description: "Writes cells and keeps their formatting. null skips a cell and \"\" clears it. A string that starts with = is a formula, an ISO date \
            is a date, and any other string is exactly that text: \"5%\" and \"007\" stay text. \
            A leading ' forces text.",
        needs: NEEDS,
    };
    Tool::writes(about, Risk::Medium, excel, plan)
}

async fn plan(
    excel: crate::Excel,
    Arguments { range, values, fill, mut more }: Arguments,
    context: Context,
) -> Result<Plan<BookEdit>> {
    more.insert(0, Block { range, values, fill });
    if more.len() > MOST_BLOCKS {
        return Err(Failure::invalid(format!("One call writes at most {MOST_BLOCKS} ranges.")));
    }
    let (book, mut places) = (&Book::open(&excel, &context).await?, Vec::new());
    for block in &more {
        let (sheet, range) = book.locate_bounded(&block.range, true).await?;
        let area = extent(block, range).map_err(|failure| failure.within(&block.range))?;
        book::refuse_overlap(&places, (sheet, area))?;
        places.push((sheet, area));
    }
    grid::refuse_too_many_in(&places, grid::MOST_CELLS)?;

    let read = async |(block, &(sheet, area)): (&Block, &(&Sheet, Area))| {
        Writing::over(book, sheet, area, |at, before| {
            entered(&block.values, area.first, at, before, book.calendar)
                .map_err(|failure| failure.within(&at.to_string()))
        })
        .await
    };
    let (writings, errors) =
        try_join(try_join_all(more.iter().zip(&places).map(read)), KnownErrors::read(book)).await?;
    let (mut draft, mut changed) = (Draft::calculating(book, Some(errors)), 0);
    for ((block, (sheet, area)), (writing, around)) in more.iter().zip(places).zip(writings) {
        // A fill only moves references, so its first copy stands for all.
        let given = area
            .corner(block.values.len() as u32, block.values[0].len() as u32)
            .positions()
            .zip(block.values.iter().flatten());
        for (at, text) in given
            .filter_map(|(at, value)| Some((at, value.0.as_str().filter(|text| is_formula(text))?)))
        {
            draft.admit(book, &at.to_string(), text, &[])?;
        }
        changed += writing.changed;
        draft.warnings.extend(writing.displaced("overwrites"));
        let edit = writing.finish(book, sheet, &around, &mut draft).await?;
        draft.push(sheet, edit);
    }
    draft.finish(
        format!("Write {}", count(changed, "cell")),
        "The range already holds these values.",
    )
}

fn is_formula(text: &str) -> bool {
    text.starts_with('=') && text.len() > 1
}

/// The cells that the call covers.
fn extent(Block { values, fill, .. }: &Block, range: Area) -> Result<Area> {
    let (height, width) = (values.len(), values.first().map_or(0, Vec::len));
    if width == 0 {
        return Err(Failure::invalid("There are no values."));
    }
    if let Some(row) = values.iter().position(|row| row.len() != width) {
        let message = format!(
            "Row {} of the values has {}, but the first has {width}.",
            row + 1,
            count(values[row].len(), "cell")
        );
        return Err(Failure::invalid(message).advise("Use null for a cell to skip."));
    }
    let (rows, columns) = (range.height() as usize, range.width() as usize);
    let is_one_formula = (height, width) == (1, 1)
        && values[0][0].0.as_str().is_some_and(|text| text.starts_with('='));
    let fills = fill.unwrap_or(is_one_formula) && rows % height == 0 && columns % width == 0;
    let area = match range.first {
        Position { row, column } if range.cells() == 1 => {
            Area::new(row, column, row + height as u32 - 1, column + width as u32 - 1)
        }
        _ if fills || (rows, columns) == (height, width) => range,
        _ => {
            return Err(Failure::invalid(format!(
                "{range} is {rows} rows by {columns} columns, but the values are {height} by {width}."
            ))
            .advise("Name only the first cell, or set fill to repeat values that divide the range evenly."));
        }
    };
    if !Area::ALL.contains(area.last) {
        return Err(Failure::invalid("The values would run off the sheet."));
    }
    grid::refuse_too_many(area, grid::MOST_CELLS).map(|()| area)
}

/// What the cell `at` is to hold, when the values start at `origin` and repeat. `None` skips it.
fn entered(
    values: &[Vec<Scalar>],
    origin: Position,
    at: Position,
    before: &Cell,
    calendar: Calendar,
) -> Result<Option<Cell>> {
    let (down, right) = (at.row - origin.row, at.column - origin.column);
    let (row, column) = (down % values.len() as u32, right % values[0].len() as u32);
    let content = match &values[row as usize][column as usize].0 {
        Value::Null => return Ok(None),
        Value::Bool(value) => Content::Bool(*value),
        Value::Number(number) => Content::Number(number.as_f64().unwrap_or_default()),
        Value::String(text) if is_formula(text) && (down, right) == (row, column) => {
            Content::Formula(text[..].into())
        }
        Value::String(text) if is_formula(text) => Content::Formula(
            formula::moved(text, (down - row) as i32, (right - column) as i32)?.into(),
        ),
        Value::String(text) => {
            if let Some((serial, format)) = dates::parse(text)
                .and_then(|(moment, format)| Some((calendar.serial(moment)?, format)))
            {
                return Ok(Some(before.dated(serial, &format.into())));
            }
            match text.strip_prefix('\'').unwrap_or(text) {
                text if Utf16::len(text) <= LONGEST_TEXT => Content::text(text),
                _ => {
                    return Err(Failure::invalid(format!(
                        "A cell holds at most {} characters.",
                        LONGEST_TEXT.0
                    )));
                }
            }
        }
        _ => {
            return Err(Failure::invalid("A value must be a string, a number, a boolean or null."));
        }
    };
    Ok(Some(before.holding(content)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The cells as the card names them, or the error.
    fn written(range: &str, values: Value, fill: Option<bool>) -> String {
        let arguments: Block =
            serde_json::from_value(json!({"range": "", "values": values, "fill": fill})).unwrap();
        let blank = Cell::new(Content::Empty, crate::cell::GENERAL.into());
        let labels = extent(&arguments, Area::parse(range).unwrap()).and_then(|area| {
            let cell = |at| entered(&arguments.values, area.first, at, &blank, Calendar::default());
            area.positions()
                .map(|at| {
                    Ok(cell(at)?.map_or("skip".into(), |it| {
                        format!("{at} {}", it.label(Calendar::default()))
                    }))
                })
                .collect::<Result<Vec<_>>>()
        });
        labels.map_or_else(|failure| failure.message, |labels| labels.join(", "))
    }

    #[test]
    fn each_kind_of_value_stays_what_it_is() {
        assert_eq!(
            written(
                "B2",
                json!([[7, "007", true, null], ["2025-04-03", "'2025-04-03", "'=x", "=A1"]]),
                None
            ),
            "B2 7, C2 “007”, D2 TRUE, skip, B3 2025-04-03, C3 “2025-04-03”, D3 “=x”, E3 =A1"
        );
    }

    #[test]
    fn filling_moves_references() {
        assert_eq!(written("C2:C3", json!([["=A2*$B$1"]]), None), "C2 =A2*$B$1, C3 =A3*$B$1");
        assert_eq!(
            written("C2:D3", json!([["x", "=C2"]]), Some(true)),
            "C2 x, D2 =C2, C3 x, D3 =C3"
        );
    }

    #[test]
    fn values_that_do_not_fit_are_refused() {
        for (range, values, cause) in [
            ("A1:B2", json!([[1, 2]]), "2 rows by 2 columns, but the values are 1 by 2"),
            ("A1:A2", json!([[1]]), "the values are 1 by 1"),
            ("A1", json!([[1, 2], [3]]), "Row 2 of the values has 1 cell"),
            ("A1", json!([]), "no values"),
            ("A1", json!([[[1]]]), "must be a string"),
            ("XFD1", json!([[1, 2]]), "off the sheet"),
            ("A:E", json!([["=1"]]), "at most 5000000"),
            ("A1", json!([["x".repeat(32_768)]]), "at most 32767"),
        ] {
            let message = written(range, values, None);
            assert!(message.contains(cause), "{message}");
        }
    }
}
