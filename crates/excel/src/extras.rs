//! What cells can carry besides their content and looks. Undo cannot put these back, so plans look for them.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::future::try_join;
use serde_json::{Value, json};

use super::a1::{Area, Position};
use super::grid::{self, flat};
use super::sheet::{Sheet, extent};
use crate::bindings::{Comment, Note, Range, RangeFont, Worksheet};
use deskhand_office::{Class, Collection, Loads, Requirement};

/// Up to here, asking about each cell is as quick as asking about the range.
pub const FEW: u64 = 2_000;
/// Text runs came with notes. Being a record's field, they have no requirement of their own in the bindings.
const NEEDS_RUNS: Requirement = Worksheet::NEEDS_NOTES;

async fn having(
    sheet: &Sheet,
    area: Area,
    options: Value,
    has: fn(&Value) -> bool,
) -> Result<Vec<Position>> {
    let mut found = Vec::new();
    for piece in grid::scan(sheet, area)? {
        let load = |range: &Range| {
            range
                .get_cell_properties(options.clone())
                .then(move |cells| flat(cells).iter().map(has).collect())
        };
        found.extend(
            piece
                .positions()
                .zip(grid::each(sheet, piece, load).await?)
                .filter_map(|(at, has)| has.then_some(at)),
        );
    }
    Ok(found)
}

/// The cells whose characters are not all formatted alike.
pub async fn rich_text(sheet: &Sheet, area: Area) -> Result<Vec<Position>> {
    if area.cells() > FEW && has_one_font(sheet, area).await? {
        return Ok(Vec::new());
    }
    if sheet.supports(NEEDS_RUNS) {
        return having(sheet, area, json!({"textRuns": true}), |cell| {
            cell["textRuns"].as_array().is_some_and(|runs| runs.len() > 1)
        })
        .await;
    }
    let font = json!({"bold": true, "italic": true, "underline": true, "color": true, "size": true, "name": true});
    let is_mixed = |cell: &Value| {
        cell["format"]["font"].as_object().is_some_and(|font| font.values().any(Value::is_null))
    };
    having(sheet, area, json!({"format": {"font": font}}), is_mixed).await
}

pub async fn has_one_font(sheet: &Sheet, area: Area) -> Result<bool> {
    use RangeFont as Font;
    let all = || {
        (
            Font::BOLD,
            Font::ITALIC,
            Font::UNDERLINE,
            Font::STRIKETHROUGH,
            Font::COLOR,
            Font::NAME,
            Font::SIZE,
        )
    };
    let font = sheet.ask(|| sheet.range(area).format().font().load(all())).await?;
    Ok(matches!(font, (Some(_), Some(_), Some(_), Some(_), Some(_), Some(_), Some(_))))
}

async fn links(sheet: &Sheet, area: Area) -> Result<Vec<Position>> {
    let leads = |cell: &Value| {
        ["address", "documentReference"]
            .iter()
            .any(|key| cell["hyperlink"][key].as_str().is_some_and(|it| !it.is_empty()))
    };
    having(sheet, area, json!({"hyperlink": true}), leads).await
}

/// Notes are invisible to the API before ExcelApi 1.18.
async fn comments(sheet: &Sheet, area: Area) -> Result<Vec<Position>> {
    let notes = || {
        sheet.supports(Worksheet::NEEDS_NOTES).then(|| sheet.handle.notes().items(Note::VISIBLE))
    };
    let (comments, notes) =
        sheet.ask(|| (sheet.handle.comments().items(Comment::ID), notes())).await?;
    let places = || {
        comments
            .iter()
            .map(|it| it.0.get_location())
            .chain(notes.iter().flatten().map(|it| it.0.get_location()))
    };
    let places = sheet.ask(|| Vec::from_iter(places().map(|place| extent(&place)))).await?;
    Ok(places.into_iter().map(|place| place.first).filter(|&at| area.contains(at)).collect())
}

/// Those of `formulas` that may be old-style array formulas, which the API cannot enter.
pub async fn legacy_arrays(sheet: &Sheet, formulas: &[Position]) -> Result<Vec<Position>> {
    Ok(arrays(sheet, formulas).await?.into_iter().map(|it| it.0).collect())
}

/// The same, each with whether it spans several cells. Excel says of new formulas too that it saves them as arrays, so
/// one that stands alone and has no range is taken for new.
pub async fn arrays(sheet: &Sheet, formulas: &[Position]) -> Result<Vec<(Position, bool)>> {
    let Some(around) = Area::around(formulas.iter().copied()) else { return Ok(Vec::new()) };
    let mut found = BTreeMap::new();
    if sheet.ask(|| sheet.range(around).load(Range::SAVED_AS_ARRAY)).await? != Some(false) {
        for some in formulas.chunks(FEW as usize) {
            let load = |at: &Position| {
                sheet.range(at.area()).load((
                    Range::SAVED_AS_ARRAY,
                    Range::HAS_SPILL,
                    Range::FORMULAS,
                ))
            };
            let states =
                some.iter().zip(sheet.ask(|| Vec::from_iter(some.iter().map(load))).await?);
            found.extend(
                states
                    .filter(|(_, it)| (it.0, it.1) == (Some(true), Some(false)))
                    .map(|(at, it)| (*at, json!(it.2).to_string())),
            );
        }
    }
    let judge = |(&at, text): (&Position, &String)| {
        let Position { row, column } = at;
        let beside = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)];
        let spans = beside
            .into_iter()
            .any(|(row, column)| found.get(&Position { row, column }) == Some(text));
        (spans || text.contains([':', '{'])).then_some((at, spans))
    };
    Ok(found.iter().filter_map(judge).collect())
}

pub fn named(cells: &[Position]) -> String {
    list(cells.iter().map(Position::to_string), 5)
}

pub fn rich_text_loss(cells: &[Position]) -> Option<String> {
    (!cells.is_empty())
        .then(|| format!("the characters in {} would all be formatted alike", named(cells)))
}

/// The links and the comments in an area, as "the links in A1, B2".
pub async fn attached(sheet: &Sheet, area: Area) -> Result<Vec<String>> {
    let (links, comments) = try_join(links(sheet, area), comments(sheet, area)).await?;
    let kinds =
        [("links", links), ("comments", comments)].into_iter().filter(|it| !it.1.is_empty());
    Ok(kinds.map(|(kind, cells)| format!("the {kind} in {}", named(&cells))).collect())
}
