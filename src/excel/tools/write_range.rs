use std::borrow::Cow;

use deskhand_core::agent::approval::Risk;
use deskhand_core::changes::Plan;
use deskhand_core::text::{Utf16, count, list};
use deskhand_core::{Failure, Result};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::Value;

use crate::excel::a1::{Area, Position};
use crate::excel::book::{Book, Sheet};
use crate::excel::cell::{Cell, Content, GENERAL, TEXT_FORMAT};
use crate::excel::dates::{self, Calendar};
use crate::excel::edit::{CellEdit, CellsEdit};
use crate::excel::{formula, grid};
use crate::office::Class;
use crate::office::excel::{Application, CalculationMode, FormatProtection, Range, WorksheetProtection};
use crate::tools::{About, Context, Tool};

const MOST_CELLS: u64 = 20_000;
/// Excel on the web takes 5 MB in one request, and the write and its undo are one each.
const MOST_BYTES: usize = 4_000_000;
/// Excel's own limits.
const LONGEST_TEXT: Utf16 = Utf16(32_767);
const LONGEST_FORMULA: Utf16 = Utf16(8_192);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    /// The range to write, or just its first cell.
    range: String,
    /// Rows of cells, all of one length. A column is [["a"], ["b"]].
    values: Vec<Vec<Entry>>,
    /// Repeats the values over all of the range, moving relative references as copying does. One formula alone always fills its range.
    fill: Option<bool>,
}

#[derive(Deserialize)]
struct Entry(Value);

impl JsonSchema for Entry {
    fn schema_name() -> Cow<'static, str> {
        "Entry".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number", "boolean", "null"]})
    }
}

pub fn tool() -> Tool {
    let about = About {
        name: "write_range",
        title: "Write cells",
        description: "Writes up to 20,000 cells and keeps their formatting. Numbers and booleans are stored as such, null \
                      skips a cell and \"\" clears it. A string that starts with = is a formula in English syntax, an ISO date \
                      (2025-04-03) is a date, and any other string is exactly that text: \"5%\" and \"007\" stay text. \
                      A leading ' forces text. The result shows what the cells now hold, with any errors.",
        needs: Range::NEEDS_GET_MERGED_AREAS_OR_NULL_OBJECT,
    };
    Tool::writes(about, Risk::Medium, plan)
}

async fn plan(arguments: Arguments, context: Context) -> Result<Plan<CellsEdit>> {
    let book = Book::open().await?;
    let (sheet, range) = book.resolve(&arguments.range, context.focus.as_deref())?;
    let area = extent(&arguments, range)?;
    let grid = grid::read_one(&book, sheet, area).await?;
    let has_dates = arguments.values.iter().flatten().any(|entry| entry.0.as_str().and_then(dates::parse).is_some());
    let calendar = if has_dates { Some(book.calendar().await?) } else { None };

    let mut cells = Vec::new();
    for at in area.positions() {
        let before = grid.at(at);
        let after = entered(&arguments.values, area.first, at, before, calendar)
            .map_err(|failure| failure.within(&at.to_string()))?;
        let after = after.filter(|after| !after.holds_the_same(before));
        cells.extend(after.map(|after| CellEdit { at, before: before.clone(), after }));
    }
    if cells.is_empty() {
        return Err(Failure::invalid(format!("{} already holds these values.", area.on(&sheet.name))));
    }
    let edit = CellsEdit { sheet_id: sheet.id.clone(), sheet_name: sheet.name.clone(), cells, restores: false };
    refuse_obstacles(&book, sheet, &edit).await?;
    let mut plan = Plan::new(format!("Write {}", count(edit.cells.len(), "cell")), vec![edit]);
    weigh(&book, sheet, &mut plan).await?;
    Ok(plan)
}

/// The cells that the call covers.
fn extent(Arguments { values, fill, .. }: &Arguments, range: Area) -> Result<Area> {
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
    let is_one_formula = (height, width) == (1, 1) && values[0][0].0.as_str().is_some_and(|text| text.starts_with('='));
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
    match area {
        _ if !Area::ALL.contains(area.last) => Err(Failure::invalid("The values would run off the sheet.")),
        _ if area.cells() > MOST_CELLS => Err(Failure::invalid(format!(
            "{area} has {} cells, and one call writes at most {MOST_CELLS}.",
            area.cells()
        ))),
        _ => Ok(area),
    }
}

/// What the cell `at` is to hold, when the values start at `origin` and repeat. `None` skips it.
fn entered(
    values: &[Vec<Entry>],
    origin: Position,
    at: Position,
    before: &Cell,
    calendar: Option<Calendar>,
) -> Result<Option<Cell>> {
    let (down, right) = (at.row - origin.row, at.column - origin.column);
    let (row, column) = (down % values.len() as u32, right % values[0].len() as u32);
    let mut cell = Cell { format: before.format.clone(), ..Cell::default() };
    cell.content = match &values[row as usize][column as usize].0 {
        Value::Null => return Ok(None),
        Value::Bool(value) => Content::Bool(*value),
        Value::Number(number) => Content::Number(number.as_f64().unwrap_or_default()),
        Value::String(text) if text.starts_with('=') && text.len() > 1 => {
            if Utf16::len(text) > LONGEST_FORMULA {
                return Err(Failure::invalid(format!("A formula can have at most {} characters.", LONGEST_FORMULA.0)));
            }
            formula::check_pairs(text)?;
            Content::Formula(if (down, right) == (row, column) {
                text.clone()
            } else {
                formula::moved(text, down - row, right - column)?
            })
        }
        Value::String(text) => {
            match dates::parse(text).and_then(|(moment, format)| Some((calendar?.serial(moment)?, format))) {
                Some((serial, format)) => {
                    cell.format = if dates::is_date_format(&before.format) { cell.format } else { format.to_owned() };
                    Content::Number(serial)
                }
                None => match text.strip_prefix('\'').unwrap_or(text) {
                    "" => Content::Empty,
                    text if Utf16::len(text) <= LONGEST_TEXT => Content::Text(text.to_owned()),
                    _ => return Err(Failure::invalid(format!("A cell holds at most {} characters.", LONGEST_TEXT.0))),
                },
            }
        }
        _ => return Err(Failure::invalid("A value must be a string, a number, a boolean or null.")),
    };
    if cell.format == TEXT_FORMAT && cell.content.needs_parsing() && cell.content != before.content {
        GENERAL.clone_into(&mut cell.format);
    }
    if let (Content::Number(serial), true) = (&cell.content, dates::is_date_format(&cell.format)) {
        cell.date = calendar.and_then(|calendar| calendar.iso(*serial));
    }
    Ok(Some(cell))
}

async fn refuse_obstacles(book: &Book, sheet: &Sheet, edit: &CellsEdit) -> Result<()> {
    let bytes = |side: fn(&CellEdit) -> &Cell| {
        edit.cells.iter().map(|cell| side(cell).content.to_office(GENERAL).to_string().len()).sum::<usize>()
    };
    if bytes(|cell| &cell.before).max(bytes(|cell| &cell.after)) > MOST_BYTES {
        return Err(Failure::invalid("One call writes or overwrites at most 4 MB.").advise("Write the range in parts."));
    }
    if let Some(cell) = edit.cells.iter().find(|cell| cell.before.is_spilled()) {
        return Err(Failure::invalid(format!(
            "{} is filled by a formula that spills into it, which a value there would break.",
            cell.at
        ))
        .advise("Change or clear that formula, in the top left cell of its spill."));
    }
    let area = edit.area();
    let loads = (
        sheet.handle.protection().load(WorksheetProtection::PROTECTED),
        sheet.range(area).format().protection().load(FormatProtection::LOCKED),
    );
    if let (true, None | Some(true)) = book.batch.read(loads).await? {
        return Err(Failure::invalid(format!(
            "The sheet is protected, and {} has locked cells.",
            area.on(&sheet.name)
        ))
        .advise("Write only unlocked cells, or ask the user to unprotect the sheet."));
    }
    for merge in grid::merges(book, sheet, area).await? {
        let is_written =
            |at: &Position| *at != merge.first && edit.cells.binary_search_by_key(at, |cell| cell.at).is_ok();
        if let Some(at) = merge.overlap(area).into_iter().flat_map(Area::positions).find(is_written) {
            return Err(Failure::invalid(format!(
                "{at} lies under the merged cell {merge}, where nobody would see a value."
            ))
            .advise(format!("Write to {}, and skip the others with null.", merge.first)));
        }
    }
    Ok(())
}

/// Names what the user should know before approving.
async fn weigh(book: &Book, sheet: &Sheet, plan: &mut Plan<CellsEdit>) -> Result<()> {
    let cells = &plan.edits[0].cells;
    for cell in cells {
        let Content::Formula(text) = &cell.after.content else { continue };
        if formula::reaches_out(text) {
            plan.proposal.reaches.push(format!("{}: {text}", cell.at));
        } else {
            // Excel would take an unknown sheet for another workbook, and ask the user for the file.
            formula::sheets(text)
                .iter()
                .try_for_each(|name| book.named(name).map(drop))
                .map_err(|it| it.within(&cell.at.to_string()))?;
        }
    }
    let held = |is: fn(&Content) -> bool| {
        cells.iter().filter(|cell| is(&cell.before.content)).map(|cell| cell.at.to_string()).collect::<Vec<_>>()
    };
    let (formulas, rich) = (held(|it| matches!(it, Content::Formula(_))), held(|it| matches!(it, Content::Rich(_))));
    let loads = (
        book.root.application().load(Application::CALCULATION_MODE),
        sheet.range(plan.edits[0].area()).load((Range::ROW_HIDDEN, Range::COLUMN_HIDDEN)),
    );
    let (calculation, hidden) = book.batch.read(loads).await?;

    let warnings = [
        (
            !formulas.is_empty(),
            format!("This overwrites {}: {}.", count(formulas.len(), "formula"), list(&formulas, 5)),
        ),
        (sheet.is_hidden(), "This sheet is hidden.".to_owned()),
        (hidden != (Some(false), Some(false)), "The range has hidden or filtered rows or columns.".to_owned()),
        (
            calculation == CalculationMode::Manual,
            "Calculation is manual: formulas that use these cells stay stale until F9.".to_owned(),
        ),
    ];
    plan.proposal.warnings.extend(warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)));
    if !rich.is_empty() {
        plan.loses(format!("the pictures or data types in {} would come back as text", list(rich, 5)));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// The cells as the card names them, or the error.
    fn written(range: &str, values: Value, fill: Option<bool>) -> String {
        let arguments: Arguments =
            serde_json::from_value(json!({"range": "", "values": values, "fill": fill})).unwrap();
        let blank = Cell { format: GENERAL.into(), ..Cell::default() };
        let labels = extent(&arguments, Area::parse(range).unwrap()).and_then(|area| {
            let cell = |at| entered(&arguments.values, area.first, at, &blank, Some(Calendar(36_526.0)));
            area.positions()
                .map(|at| Ok(cell(at)?.map_or("skip".into(), |it| format!("{at} {}", it.label()))))
                .collect::<Result<Vec<_>>>()
        });
        labels.map_or_else(|failure| failure.message, |labels| labels.join(", "))
    }

    #[test]
    fn each_kind_of_value_stays_what_it_is() {
        assert_eq!(
            written("B2", json!([[7, "007", true, null], ["2025-04-03", "'2025-04-03", "'=x", "=A1"]]), None),
            "B2 7, C2 “007”, D2 TRUE, skip, B3 2025-04-03, C3 “2025-04-03”, D3 “=x”, E3 =A1"
        );
    }

    #[test]
    fn filling_moves_references() {
        assert_eq!(written("C2:C3", json!([["=A2*$B$1"]]), None), "C2 =A2*$B$1, C3 =A3*$B$1");
        assert_eq!(written("C2:D3", json!([["x", "=C2"]]), Some(true)), "C2 x, D2 =C2, C3 x, D3 =C3");
    }

    #[test]
    fn values_that_do_not_fit_are_refused() {
        for (range, values, cause) in [
            ("A1:B2", json!([[1, 2]]), "2 rows by 2 columns, but the values are 1 by 2"),
            ("A1:A2", json!([[1]]), "the values are 1 by 1"),
            ("A1", json!([[1, 2], [3]]), "Row 2 of the values has 1 cell"),
            ("A1", json!([]), "no values"),
            ("A1", json!([[[1]]]), "must be a string"),
            ("A1", json!([["=SUM(\")\",A2"]]), "do not pair up"),
            ("XFD1", json!([[1, 2]]), "off the sheet"),
            ("A:A", json!([["=1"]]), "at most 20000"),
            ("A1", json!([["x".repeat(32_768)]]), "at most 32767"),
        ] {
            let message = written(range, values, None);
            assert!(message.contains(cause), "{message}");
        }
    }
}
