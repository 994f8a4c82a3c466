//! Reading the cells of an area, in pieces that Excel will answer.

use std::rc::Rc;

use deskhand_base::{Failure, FailureKind, Result};
use deskhand_office::{Class, Load, Loads};
use serde_json::Value;

use super::{Sheet, Used, patches, try_join_all};
use crate::bindings::{Range, RangeAreas, RangeValueType, SpecialCellType};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content, GENERAL};
use crate::model::grid::Grid;
use crate::model::limits::{MAX_PIECE_CELLS, MAX_SCANNED_CELLS, require_at_most};

/// Displayed text costs Excel time and the pane memory, so bulk reads go without.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Values,
    ValuesAndText,
}

/// Loads one value for each cell, row by row. An answer that is too large is asked for in halves.
pub async fn per_cell<T>(
    sheet: &Sheet,
    area: Area,
    load: impl Fn(&Range) -> Load<Vec<T>>,
) -> Result<Vec<T>> {
    let mut pending = vec![area];
    let mut all = Vec::new();
    while let Some(part) = pending.pop() {
        let load_part = || {
            let range = sheet.range(part);
            range.untrack();
            load(&range)
        };
        match sheet.ask(load_part).await {
            Ok(values) if values.len() as u64 == part.cell_count() => all.extend(values),
            Ok(_) => return Err(Failure::host("Excel returned other cells than were asked for.")),
            Err(failure) if failure.kind == FailureKind::TooLarge => {
                let [first, second] = part.halves().ok_or(failure)?;
                pending.extend([second, first]);
            }
            Err(failure) => return Err(failure),
        }
    }
    Ok(all)
}

pub fn flatten<T>(rows: Vec<Vec<T>>) -> Vec<T> {
    rows.into_iter().flatten().collect()
}

/// Reads an area of at most [`MAX_PIECE_CELLS`].
pub async fn grid(sheet: &Sheet, area: Area, detail: Detail) -> Result<Grid> {
    Ok(Grid { area, cells: per_cell(sheet, area, |range| load_cells(range, detail)).await? })
}

fn load_cells(range: &Range, detail: Detail) -> Load<Vec<Cell>> {
    let entered =
        range.load((Range::FORMULAS, Range::VALUES, Range::VALUE_TYPES, Range::NUMBER_FORMAT));
    let texts = match detail {
        Detail::Values => None,
        Detail::ValuesAndText => Some(range.load(Range::TEXT)),
    };
    (entered, texts).then(|((formulas, values, types, formats), texts)| {
        let mut texts = texts.into_iter().flatten().flatten();
        let mut known_formats = Vec::new();
        let values = values.iter().flatten().zip(types.into_iter().flatten());
        let cells = formulas.iter().flatten().zip(values).zip(formats.iter().flatten());
        cells
            .map(|((formula, (value, value_type)), format)| {
                let format = intern(&mut known_formats, format.as_str().unwrap_or(GENERAL));
                to_cell(formula, value, value_type, format, texts.next().unwrap_or_default())
            })
            .collect()
    })
}

/// Cells share their number formats: a workbook has at most a few hundred, and most are the same.
pub fn intern(known: &mut Vec<Rc<str>>, format: &str) -> Rc<str> {
    if let Some(shared) = known.iter().find(|shared| &***shared == format) {
        return shared.clone();
    }
    let shared = Rc::<str>::from(format);
    known.push(shared.clone());
    shared
}

fn to_cell(
    formula: &Value,
    value: &Value,
    value_type: RangeValueType,
    format: Rc<str>,
    shown: String,
) -> Cell {
    let computed = to_content(value, value_type);
    let (content, result) = match formula.as_str() {
        // Text that only looks like a formula has itself as its value (office-js #6687).
        Some(text) if text.starts_with('=') && formula != value => {
            (Content::Formula(text.into()), Some(computed))
        }
        // A value without a formula has spilled from another cell.
        Some("") if computed != Content::Empty => (Content::Empty, Some(computed)),
        _ => (computed, None),
    };
    Cell::new(content, format).with_computed(result, shown)
}

fn to_content(value: &Value, value_type: RangeValueType) -> Content {
    match (value, value_type) {
        (Value::Bool(value), _) => Content::Bool(*value),
        (Value::Number(number), _) => Content::Number(number.as_f64().unwrap_or_default()),
        (Value::String(text), RangeValueType::Error) => Content::Error(text[..].into()),
        (Value::String(text), RangeValueType::RichValue) => Content::RichValue(text[..].into()),
        (Value::String(text), _) => Content::text(text),
        _ => Content::Empty,
    }
}

/// `Range.formulas` for each cell of a piece, as Excel gives it.
pub async fn entered_values(sheet: &Sheet, piece: Area) -> Result<Vec<Value>> {
    per_cell(sheet, piece, |range| range.load(Range::FORMULAS).then(flatten)).await
}

/// The pieces in which to read an area. Where there are several, each reports the progress.
pub fn pieces(sheet: &Sheet, area: Area) -> impl Iterator<Item = Area> {
    pieces_of_at_most(sheet, area, MAX_PIECE_CELLS)
}

pub fn pieces_of_at_most(sheet: &Sheet, area: Area, cells: u32) -> impl Iterator<Item = Area> {
    area.pieces(cells).inspect(move |piece| {
        if *piece != area {
            let done = area.index(piece.first) as u64;
            sheet.request.job_control.report("Reading cells", done, area.cell_count());
        }
    })
}

/// The pieces of an area that is looked through and not kept, which may therefore be larger.
pub fn scan(sheet: &Sheet, area: Area) -> Result<impl Iterator<Item = Area>> {
    require_scannable(sheet, area)?;
    Ok(pieces(sheet, area))
}

fn require_scannable(sheet: &Sheet, area: Area) -> Result<()> {
    require_at_most(area, MAX_SCANNED_CELLS).map_err(|failure| failure.within(&sheet.title()))
}

/// Calls `visit` with every formula of the sheets, and with any text that looks like one. It also
/// gets the index of the sheet. Small sheets share a round trip.
pub async fn visit_formulas(
    sheets: &[Sheet],
    visit: &mut dyn FnMut(usize, Position, &str),
) -> Result<()> {
    let mut pieces = Vec::new();
    for (index, used) in try_join_all(sheets.iter().map(formula_area)).await?.iter().enumerate() {
        if let Some(used) = *used {
            require_scannable(&sheets[index], used)?;
            pieces.extend(used.pieces(MAX_PIECE_CELLS).map(|piece| (index, piece)));
        }
    }
    let mut rest = &pieces[..];
    while let Some(&(first, _)) = rest.first() {
        if rest.len() < pieces.len() {
            let done = (pieces.len() - rest.len()) as u64;
            sheets[first].request.job_control.report("Reading formulas", done, pieces.len() as u64);
        }
        let areas = rest.iter().map(|(_, piece)| *piece);
        let (group, later) = rest.split_at(patches::pieces_in_one_trip(areas, MAX_PIECE_CELLS));
        rest = later;
        let reads = group.iter().map(|&(index, piece)| entered_values(&sheets[index], piece));
        for (&(index, piece), values) in group.iter().zip(try_join_all(reads).await?) {
            for (at, entered) in piece.positions().zip(&values) {
                if let Some(text) = entered.as_str().filter(|text| text.starts_with('=')) {
                    visit(index, at, text);
                }
            }
        }
    }
    Ok(())
}

/// The used area of a sheet that has formulas.
async fn formula_area(sheet: &Sheet) -> Result<Option<Area>> {
    let loads = || {
        let used = sheet.load_used_area(Used::Values);
        let all = sheet.handle.get_range(None);
        let formulas = all.get_special_cells_or_null_object(SpecialCellType::Formulas, None);
        (used, formulas.load(RangeAreas::CELL_COUNT))
    };
    let (used, formulas) = sheet.ask(loads).await?;
    Ok(formulas.and(used))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::RangeValueType::{Double, Error, String as Text};
    use super::*;
    use crate::describe::cells::describe_cell;
    use crate::model::dates::DateSystem;

    #[test]
    fn what_office_returns_is_told_apart() {
        for (formula, value, value_type, shown, expected) in [
            (json!("=SUM("), json!("=SUM("), Text, "=SUM(", "\"=SUM(\""),
            (json!("=A1"), json!(1200), Double, "$1,200 ", "=A1 → 1200 shown \"$1,200\""),
            (json!("=1/0"), json!("#DIV/0!"), Error, "#DIV/0!", "=1/0 → #DIV/0!"),
            (json!("#N/A"), json!("#N/A"), Text, "#N/A", "\"#N/A\""),
            (json!(""), json!(2.5), Double, "2.5", "2.5 (spilled)"),
        ] {
            let cell = to_cell(&formula, &value, value_type, GENERAL.into(), shown.into());
            assert_eq!(describe_cell(&cell, DateSystem::default(), 99).unwrap(), expected);
        }
    }
}
