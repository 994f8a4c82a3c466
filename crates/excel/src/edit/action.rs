//! What is left to Excel's own commands, because only Excel knows the outcome. The edit's parts watch for it.

use deskhand_base::text::list;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::a1::Area;
use crate::band::Axis;
use crate::bindings::ClearApplyTo;
use crate::sheet::Sheet;

#[derive(Clone, Serialize, Deserialize)]
pub enum Action {
    /// Each key is a column's number on the sheet, and whether it descends.
    Sort(Area, Vec<(u32, bool)>),
    Fit(Axis, Vec<Area>),
    Clear(Area, ClearApplyTo),
    RefreshPivot(String),
}

impl Action {
    /// Only queues.
    pub fn write(&self, sheet: &Sheet) {
        match self {
            Self::Sort(area, keys) => {
                let field = |&(column, descends): &(u32, bool)| json!({"key": column - area.first.column, "ascending": !descends});
                sheet.range(*area).sort().apply(
                    &Vec::from_iter(keys.iter().map(field)),
                    Some(false),
                    Some(false),
                    None,
                    None,
                );
            }
            Self::Fit(Axis::Rows, areas) => {
                areas.iter().for_each(|area| sheet.range(*area).format().autofit_rows())
            }
            Self::Fit(Axis::Columns, areas) => {
                areas.iter().for_each(|area| sheet.range(*area).format().autofit_columns())
            }
            Self::Clear(area, what) => sheet.range(*area).clear(Some(*what)),
            Self::RefreshPivot(name) => sheet.handle.pivot_tables().get_item(name).refresh(),
        }
    }

    /// For the card, where the parts cannot show it: what, and what it becomes.
    pub fn fact(&self) -> Option<(String, &'static str)> {
        match self {
            Self::Fit(axis, areas) => Some((
                super::capital(list(areas.iter().map(|area| axis.band(*area).to_string()), 5)),
                "fitted to the contents",
            )),
            Self::Clear(_, ClearApplyTo::Formats | ClearApplyTo::All) => {
                Some(("All formatting".to_owned(), "removed"))
            }
            Self::RefreshPivot(name) => {
                Some((format!("Pivot table “{name}”"), "refreshed from its source"))
            }
            _ => None,
        }
    }
}
