//! The colours that undo would have to write again.
//!
//! Excel tells only the colour that shows, and sets only fixed ones. So wherever undo writes a
//! colour, one of the theme may come back as a fixed one, and nothing can tell beforehand.

use std::collections::HashMap;

use deskhand_base::Result;
use deskhand_base::text::list;
use serde_json::Value;

use crate::edit::{CellFormats, ChangeKind, Command, FormatProperty, Patch, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::read::{RequestContext, cell_extras};

/// The loss, for a place such as "A1:B2".
pub fn fixed_colors(place: &str) -> String {
    format!(
        "any theme or automatic colour or gradient in {place} would come back as a fixed colour"
    )
}

/// The loss of undoing `edits`, if there is one.
pub async fn find(request: &RequestContext, edits: &[WorkbookEdit]) -> Result<Option<String>> {
    let mut places = Vec::new();
    for edit in edits {
        let mut areas = Vec::new();
        for change in &edit.changes {
            let ChangeKind::Formats(patch) = &change.kind else { continue };
            areas.extend(rewritten_colors(edit, patch));
            let black = black_fonts(patch);
            let sheet = request.assume_sheet(&change.sheet);
            if cell_extras::plain_cells(&sheet, &black).await?.cell_count() < black.len() {
                areas.extend(Area::around(black));
            }
        }
        places.extend(areas.into_iter().reduce(Area::union).map(|area| area.to_string()));
    }
    Ok((!places.is_empty()).then(|| fixed_colors(&list(places, 5))))
}

/// The loss of bringing back the colours that an undo or a redo writes over, if there is one.
pub fn of_overwriting(writes: &[WorkbookEdit]) -> Option<String> {
    let mut areas = Vec::new();
    for edit in writes {
        for change in &edit.changes {
            let ChangeKind::Formats(patch) = &change.kind else { continue };
            areas.extend(rewritten_colors(edit, patch));
        }
    }
    Some(fixed_colors(&areas.into_iter().reduce(Area::union)?.to_string()))
}

/// The cells whose black text gets another colour.
fn black_fonts(patch: &Patch<CellFormats>) -> Vec<Position> {
    let layer = &patch.layer;
    if !layer.properties.contains(&FormatProperty::FontColor) {
        return Vec::new();
    }
    let recolored = patch.changes().filter(|cell| layer.turns_black(&cell.after, &cell.before));
    recolored.map(|cell| cell.at).collect()
}

/// What one property is like in the cells among which it moves.
struct Group {
    first: Value,
    is_even: bool,
    colored: Option<Area>,
}

/// The area around the cells that have a colour which the edit changes, or lets Excel change.
fn rewritten_colors(edit: &WorkbookEdit, patch: &Patch<CellFormats>) -> Option<Area> {
    let properties = &patch.layer.properties;
    let may_have_color = |property: &FormatProperty| {
        matches!(property, FormatProperty::FontColor | FormatProperty::Fill) || property.is_border()
    };
    if !properties.iter().any(may_have_color) {
        return None;
    }
    let only_watches = patch.count_changes() == 0;
    let is_sort = matches!(edit.command, Some(Command::Sort { .. }));
    // A sort moves formats within each column, and a merge spreads that of its first cell.
    let only_spreads = is_sort || (only_watches && edit.command.is_none() && edit.shift.is_none());
    let mut groups = HashMap::new();
    for cell in patch.deltas().filter(|cell| only_watches || cell.is_change()) {
        let values = cell.before.values().into_iter().zip(cell.after.values());
        for (index, (property, (before, after))) in properties.iter().zip(values).enumerate() {
            if !may_have_color(property) {
                continue;
            }
            let key = (index, if is_sort { cell.at.column } else { 0 });
            let group = groups.entry(key).or_insert_with(|| Group {
                first: before.clone(),
                is_even: only_spreads && !property.is_border(),
                colored: None,
            });
            group.is_even &= group.first == before;
            let stays = only_spreads && !is_sort && !property.is_border() && group.first == before;
            if property.has_color(&before) && !stays && (only_watches || before != after) {
                group.colored = Some(Area::grown(group.colored, cell.at));
            }
        }
    }
    let uneven = groups.into_values().filter(|group| !group.is_even);
    uneven.filter_map(|group| group.colored).reduce(Area::union)
}
