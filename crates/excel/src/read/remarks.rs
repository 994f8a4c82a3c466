//! What a person sees at a cell besides its value: comments, notes, links, and raised, lowered or
//! struck characters. Each is put in words for the model.

use std::collections::BTreeMap;

use deskhand_base::Result;
use deskhand_base::text::emphasis::Effect;
use deskhand_base::text::flat;
use deskhand_base::text::remarks::{self, Remark};
use deskhand_office::{Class, Collection, Loads};
use serde_json::{Value, json};

use super::cell_extras::NEEDS_TEXT_RUNS;
use super::{Sheet, cells, load_area};
use crate::bindings::{Comment, CommentReply, Note, Range, RangeFont, Worksheet};
use crate::model::a1::{Area, Position};

pub type Remarks = BTreeMap<Position, Vec<Remark>>;

/// What the model is told where [`can_see_notes`] is false.
pub const NOTES_UNSEEN: &str = "This Excel shows an add-in comments, but no notes.";

pub fn can_see_notes(sheet: &Sheet) -> bool {
    sheet.request.supports(Worksheet::NEEDS_NOTES)
}

/// All comments, replies and notes of a sheet. Their cells take a second round trip.
pub async fn written(sheet: &Sheet) -> Result<Remarks> {
    let load_items = || {
        let of_comment = (Comment::AUTHOR_NAME, Comment::CONTENT, Comment::RESOLVED);
        let notes = || sheet.handle.notes().items((Note::AUTHOR_NAME, Note::CONTENT));
        (sheet.handle.comments().items(of_comment), can_see_notes(sheet).then(notes))
    };
    let (comments, notes) = sheet.ask(load_items).await?;
    let notes = notes.unwrap_or_default();
    let mut found = Remarks::new();
    if comments.is_empty() && notes.is_empty() {
        return Ok(found);
    }
    let load_thread = |comment: &Comment| {
        let replies = comment.replies().items((CommentReply::AUTHOR_NAME, CommentReply::CONTENT));
        (load_area(&comment.get_location()), replies)
    };
    let load_places = || {
        let threads = Vec::from_iter(comments.iter().map(|(comment, _)| load_thread(comment)));
        (threads, Vec::from_iter(notes.iter().map(|(note, _)| load_area(&note.get_location()))))
    };
    let (threads, places) = sheet.ask(load_places).await?;
    for ((_, (author, words, is_resolved)), (place, replies)) in comments.into_iter().zip(threads) {
        let thread = found.entry(place.first).or_default();
        thread.push(remarks::comment(&author, is_resolved, words));
        thread
            .extend(replies.into_iter().map(|(_, (author, words))| remarks::reply(&author, words)));
    }
    for ((_, (author, words)), place) in notes.into_iter().zip(places) {
        found.entry(place.first).or_default().push(remarks::note(&author, words));
    }
    Ok(found)
}

/// Adds those of the `written` remarks that are in an area.
pub fn add_written(remarks: &mut Remarks, written: &Remarks, area: Area) {
    for (&at, own) in written.range(area.first..=area.last).filter(|(at, _)| area.contains(**at)) {
        remarks.entry(at).or_default().extend_from_slice(own);
    }
}

/// The links of a piece.
pub async fn links(sheet: &Sheet, piece: Area) -> Result<Remarks> {
    from_properties(sheet, piece, json!({"hyperlink": true}), remarks_of).await
}

/// The links of a piece, and its characters that have an effect.
pub async fn links_and_effects(sheet: &Sheet, piece: Area) -> Result<Remarks> {
    let mut options = options_for_effects(sheet);
    options["hyperlink"] = true.into();
    from_properties(sheet, piece, options, remarks_of).await
}

/// The cells in which some characters are raised or lowered, each with its text as it is shown.
/// That is `None` where Excel does not tell which characters those are.
pub async fn shifted_texts(
    sheet: &Sheet,
    area: Area,
) -> Result<BTreeMap<Position, Option<String>>> {
    let load =
        || sheet.range(area).format().font().load((RangeFont::SUPERSCRIPT, RangeFont::SUBSCRIPT));
    let mut found = BTreeMap::new();
    if let (Some(_), Some(_)) = sheet.ask(load).await? {
        return Ok(found);
    }
    let text = |cell: &Value| {
        let is_mixed = varies(cell, "superscript") || varies(cell, "subscript");
        if let Some(runs) = runs_of(cell) {
            shown(runs).map(Some)
        } else {
            is_mixed.then_some(None)
        }
    };
    for piece in cells::scan(sheet, area)? {
        found.extend(from_properties(sheet, piece, options_for_effects(sheet), text).await?);
    }
    Ok(found)
}

fn options_for_effects(sheet: &Sheet) -> Value {
    let font = json!({"superscript": true, "subscript": true, "strikethrough": true});
    let mut options = json!({"format": {"font": font}});
    if sheet.request.supports(NEEDS_TEXT_RUNS) {
        options["textRuns"] = true.into();
    }
    options
}

async fn from_properties<T: 'static>(
    sheet: &Sheet,
    piece: Area,
    options: Value,
    of_cell: fn(&Value) -> Option<T>,
) -> Result<BTreeMap<Position, T>> {
    let load = |range: &Range| {
        let properties = range.get_cell_properties(options.clone());
        properties.then(move |rows| rows.iter().flatten().map(of_cell).collect())
    };
    let all = piece.positions().zip(cells::per_cell(sheet, piece, load).await?);
    Ok(all.filter_map(|(at, found)| Some((at, found?))).collect())
}

fn remarks_of(cell: &Value) -> Option<Vec<Remark>> {
    Some(Vec::from_iter(effect(cell).into_iter().chain(link(cell)))).filter(|all| !all.is_empty())
}

fn link(cell: &Value) -> Option<Remark> {
    let part = |key| cell["hyperlink"][key].as_str().filter(|part| !part.is_empty());
    remarks::link(part("address"), part("documentReference"))
}

const EFFECTS: [(Effect, &str, &str); 3] = [
    (Effect::Struck, "strikethrough", "struck through"),
    (Effect::Raised, "superscript", "raised"),
    (Effect::Lowered, "subscript", "lowered"),
];

fn effect(cell: &Value) -> Option<Remark> {
    if let Some(runs) = runs_of(cell) {
        return shown(runs).map(|text| Remark::quoting("shown", text));
    }
    let font = &cell["format"]["font"];
    EFFECTS.into_iter().find_map(|(_, key, name)| match font[key] == true {
        true => Some(Remark::plain(name)),
        false => varies(cell, key).then(|| Remark::plain(format!("{name} in part"))),
    })
}

/// Excel gives null for a property of the font that varies within the cell.
fn varies(cell: &Value, key: &str) -> bool {
    cell["format"]["font"].get(key) == Some(&Value::Null)
}

fn runs_of(cell: &Value) -> Option<&Vec<Value>> {
    cell["textRuns"].as_array().filter(|runs| runs.len() > 1)
}

/// The text of the runs with their effects, if any has one.
fn shown(runs: &[Value]) -> Option<String> {
    let (mut plain, mut shown) = (String::new(), String::new());
    for run in runs {
        let words = run["text"].as_str().unwrap_or_default();
        let effect = EFFECTS.into_iter().find(|(_, key, _)| run["font"][key] == true);
        plain += words;
        flat::push(&mut shown, words, effect.map(|(effect, ..)| effect));
    }
    (shown != plain).then_some(shown)
}
