//! Written cells that break a validation rule which only Excel can judge.

use deskhand_base::Result;
use deskhand_base::text::list;

use super::MAX_NAMED_CELLS;
use crate::edit::WorkbookEdit;
use crate::model::a1::{Area, Position};
use crate::model::sorting::sort_and_dedup;
use crate::read::{RequestContext, load_areas};

/// The cells in the edit's [`validate_in`](WorkbookEdit::validate_in) that Excel finds invalid.
pub async fn read(request: &RequestContext, edit: &WorkbookEdit) -> Result<Vec<Area>> {
    let Some(area) = edit.validate_in else { return Ok(Vec::new()) };
    let sheet = request.assume_sheet(&edit.sheet);
    let load = || sheet.range(area).data_validation().get_invalid_cells_or_null_object();
    sheet.ask(|| load_areas(load())).await
}

/// The problem to report, if `landed` wrote any of the `invalid` cells.
pub fn problem(landed: &WorkbookEdit, invalid: &[Area]) -> Option<String> {
    if invalid.is_empty() {
        return None;
    }
    let mut invalid: Vec<Position> = invalid.iter().flat_map(|area| area.positions()).collect();
    sort_and_dedup(&mut invalid);
    let written = landed.changed_cells().filter(|delta| invalid.binary_search(&delta.at).is_ok());
    let cells = list(written.map(|delta| delta.at.to_string()), MAX_NAMED_CELLS);
    if cells.is_empty() {
        return None;
    }
    let sheet = &landed.sheet.name;
    Some(format!("On “{sheet}”, the validation rule does not allow what is now in {cells}"))
}
