//! Words for what undo cannot put back. Each loss completes "Undo is approximate: …".

use deskhand_base::Result;
use deskhand_base::text::list;
use futures::future::try_join;

use crate::model::a1::{Area, Position};
use crate::read::{Sheet, cell_extras};

pub const RICH_VALUES: &str = "pictures and data types would come back as text";
pub const TOO_MANY_FORMATS: &str = "the formatting of so many cells would not come back";

/// Such as "A1, B2 and 7 more".
pub fn list_cells(cells: &[Position]) -> String {
    list(cells.iter().map(Position::to_string), 5)
}

pub fn rich_text(cells: &[Position]) -> Option<String> {
    if cells.is_empty() {
        return None;
    }
    Some(format!("the characters in {} would all be formatted alike", list_cells(cells)))
}

pub fn legacy_arrays(cells: &[Position]) -> Option<String> {
    if cells.is_empty() {
        return None;
    }
    Some(format!("the array formulas in {} would come back as ordinary ones", list_cells(cells)))
}

/// The links and the comments in an area, as subjects such as "the links in A1, B2".
pub async fn links_and_comments(sheet: &Sheet, area: Area) -> Result<Vec<String>> {
    let (links, comments) =
        try_join(cell_extras::links(sheet, area), cell_extras::comments(sheet, area)).await?;
    let mut subjects = Vec::new();
    for (kind, cells) in [("links", links), ("comments", comments)] {
        if !cells.is_empty() {
            subjects.push(format!("the {kind} in {}", list_cells(&cells)));
        }
    }
    Ok(subjects)
}
