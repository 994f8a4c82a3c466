//! What cells can carry besides their content and formatting: rich text, links, comments, legacy
//! array formulas and the theme's font. Undo cannot simply put these back, so plans look for them.

use std::collections::BTreeMap;

use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Collection, Loads, Requirement};
use futures::future::try_join;
use serde_json::{Value, json};

use super::{ReadLayer, Sheet, cells, load_area, patches};
use crate::bindings::{Comment, Note, Range, RangeFont, Worksheet};
use crate::edit::{CellFormat, CellFormats, FormatProperty, Patch, PatchBuilder};
use crate::model::a1::{Area, Position};
use crate::model::limits::MAX_PIECE_CELLS;

/// Up to this many cells, asking about each is as quick as asking about the whole range.
pub const MAX_INDIVIDUAL_CELLS: u64 = 2_000;
/// Text runs came with notes. They are a record's field, so the bindings name no requirement.
pub(super) const NEEDS_TEXT_RUNS: Requirement = Worksheet::NEEDS_NOTES;

/// The cells whose `CellProperties`, loaded with `options`, are wanted.
async fn cells_where(
    sheet: &Sheet,
    area: Area,
    options: Value,
    is_wanted: fn(&Value) -> bool,
) -> Result<Vec<Position>> {
    let load = |range: &Range| {
        let properties = range.get_cell_properties(options.clone());
        properties.then(move |rows| rows.iter().flatten().map(is_wanted).collect())
    };
    let mut found = Vec::new();
    for piece in cells::scan(sheet, area)? {
        for (at, is_wanted) in piece.positions().zip(cells::per_cell(sheet, piece, load).await?) {
            if is_wanted {
                found.push(at);
            }
        }
    }
    Ok(found)
}

/// The cells whose characters are not all formatted alike.
pub async fn rich_text(sheet: &Sheet, area: Area) -> Result<Vec<Position>> {
    if area.cell_count() > MAX_INDIVIDUAL_CELLS && has_one_font(sheet, area).await? {
        return Ok(Vec::new());
    }
    if sheet.request.supports(NEEDS_TEXT_RUNS) {
        let has_runs = |cell: &Value| cell["textRuns"].as_array().is_some_and(|all| all.len() > 1);
        return cells_where(sheet, area, json!({"textRuns": true}), has_runs).await;
    }
    // Excel gives null for a property of the font that varies within the cell.
    let font = json!({
        "bold": true, "italic": true, "underline": true, "color": true, "size": true, "name": true,
    });
    let is_mixed = |cell: &Value| {
        cell["format"]["font"].as_object().is_some_and(|font| font.values().any(Value::is_null))
    };
    cells_where(sheet, area, json!({"format": {"font": font}}), is_mixed).await
}

pub async fn has_one_font(sheet: &Sheet, area: Area) -> Result<bool> {
    let load = || {
        sheet.range(area).format().font().load((
            RangeFont::BOLD,
            RangeFont::ITALIC,
            RangeFont::UNDERLINE,
            RangeFont::STRIKETHROUGH,
            RangeFont::COLOR,
            RangeFont::NAME,
            RangeFont::SIZE,
        ))
    };
    let font = sheet.ask(load).await?;
    Ok(matches!(font, (Some(_), Some(_), Some(_), Some(_), Some(_), Some(_), Some(_))))
}

pub async fn links(sheet: &Sheet, area: Area) -> Result<Vec<Position>> {
    let has_link = |cell: &Value| {
        let has = |key| cell["hyperlink"][key].as_str().is_some_and(|target| !target.is_empty());
        has("address") || has("documentReference")
    };
    cells_where(sheet, area, json!({"hyperlink": true}), has_link).await
}

/// The cells with a comment or a note. Notes are invisible to the API before ExcelApi 1.18.
pub async fn comments(sheet: &Sheet, area: Area) -> Result<Vec<Position>> {
    let has_notes = sheet.request.supports(Worksheet::NEEDS_NOTES);
    let load_items = || {
        let comments = sheet.handle.comments().items(Comment::ID);
        let notes = if has_notes { Some(sheet.handle.notes().items(Note::VISIBLE)) } else { None };
        (comments, notes)
    };
    let (comments, notes) = sheet.ask(load_items).await?;
    let load_locations = || {
        let of_comments = comments.iter().map(|(comment, _)| comment.get_location());
        let of_notes = notes.iter().flatten().map(|(note, _)| note.get_location());
        Vec::from_iter(of_comments.chain(of_notes).map(|location| load_area(&location)))
    };
    let locations = sheet.ask(load_locations).await?;
    Ok(locations.iter().map(|location| location.first).filter(|&at| area.contains(at)).collect())
}

/// A cell that may hold an array formula of the kind entered with Ctrl+Shift+Enter.
pub struct LegacyArrayCell {
    pub at: Position,
    /// Whether the formula spans several cells.
    pub is_shared: bool,
}

/// Those of `formulas` that may be legacy array formulas, which the API cannot enter, row by row.
///
/// Excel says of dynamic array formulas too that it saves them as arrays. One that stands alone and
/// mentions no range or array constant is therefore taken for dynamic.
pub async fn legacy_arrays(sheet: &Sheet, formulas: &[Position]) -> Result<Vec<LegacyArrayCell>> {
    let Some(around) = Area::around(formulas.iter().copied()) else { return Ok(Vec::new()) };
    if sheet.ask(|| sheet.range(around).load(Range::SAVED_AS_ARRAY)).await? == Some(false) {
        return Ok(Vec::new());
    }
    let load = |at: &Position| {
        sheet.range(at.area()).load((Range::SAVED_AS_ARRAY, Range::HAS_SPILL, Range::FORMULAS))
    };
    let mut candidates = BTreeMap::new();
    for chunk in formulas.chunks(MAX_INDIVIDUAL_CELLS as usize) {
        let loaded = sheet.ask(|| Vec::from_iter(chunk.iter().map(load))).await?;
        for (at, (is_array, has_spill, formula)) in chunk.iter().zip(loaded) {
            if is_array == Some(true) && has_spill == Some(false) {
                candidates.insert(*at, json!(formula).to_string());
            }
        }
    }
    let mut arrays = Vec::new();
    for (&at, formula) in &candidates {
        let Position { row, column } = at;
        let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        let is_shared = beside
            .into_iter()
            .any(|(row, column)| candidates.get(&Position { row, column }) == Some(formula));
        if is_shared || formula.contains([':', '{']) {
            arrays.push(LegacyArrayCell { at, is_shared });
        }
    }
    Ok(arrays)
}

/// The positions of [`legacy_arrays`].
pub async fn legacy_array_cells(sheet: &Sheet, formulas: &[Position]) -> Result<Vec<Position>> {
    Ok(legacy_arrays(sheet, formulas).await?.iter().map(|array| array.at).collect())
}

/// The formatting of a cell that nobody has formatted, which the last of a sheet nearly always is.
pub async fn default_format(sheet: &Sheet) -> Result<CellFormat> {
    let last = CellFormats::all().read(sheet, Area::ALL.last.area()).await?.pop();
    last.ok_or_else(|| Failure::host("Excel did not tell the format of a cell."))
}

/// Watches those of `cells` that can be given their style afresh without harm, which is the only
/// way to the theme's font. They have the default font, and no fill or border that may be the
/// theme's.
pub async fn plain_cells(sheet: &Sheet, cells: &[Position]) -> Result<Patch<CellFormats>> {
    use FormatProperty::{FontColor, FontName, Protection};
    let layer = CellFormats::all();
    let area = Area::around(cells.iter().copied());
    let Some(area) = area.filter(|area| area.cell_count() <= MAX_PIECE_CELLS.into()) else {
        return Ok(PatchBuilder::new(layer).finish());
    };
    let (default, present) =
        try_join(default_format(sheet), patches::watch(layer.clone(), sheet, area)).await?;
    let default = default.values();
    let mut plain = PatchBuilder::new(layer.clone());
    for cell in present.deltas().filter(|cell| cells.binary_search(&cell.at).is_ok()) {
        let mut values = layer.properties.iter().zip(cell.before.values()).zip(&default);
        let is_plain = values.all(|((property, value), default)| match property {
            FontColor | FontName | Protection => value == *default,
            _ => !value.is_null() && !property.has_color(&value),
        });
        if is_plain {
            plain.push(cell.at, cell.before, cell.after);
        }
    }
    Ok(plain.finish())
}
