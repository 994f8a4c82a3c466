//! What is left to Excel's own commands, because only Excel knows the outcome.

use deskhand_base::changes::Fact;
use deskhand_base::text::list;

use super::workbook_edit::outcome_fact;
use crate::bindings::ClearApplyTo;
use crate::model::a1::Area;
use crate::model::band::Axis;
use crate::model::data::SortKey;
use crate::model::text::capitalize;

/// A command has no inverse. The changes of its edit watch all that it may affect, and undo writes
/// back what they saw before.
#[derive(Clone)]
pub enum Command {
    Sort { area: Area, keys: Vec<SortKey> },
    Autofit { axis: Axis, areas: Vec<Area> },
    Clear { area: Area, apply_to: ClearApplyTo },
    RefreshPivot { name: String },
}

impl Command {
    /// A row for the card, where the edit's changes cannot show what the command will do.
    pub fn fact(&self) -> Option<Fact> {
        match self {
            Self::Autofit { axis, areas } => {
                let bands = list(areas.iter().map(|area| axis.band(*area).to_string()), 5);
                Some(outcome_fact(capitalize(&bands), "fitted to the contents"))
            }
            Self::Clear { apply_to: ClearApplyTo::Formats | ClearApplyTo::All, .. } => {
                Some(outcome_fact("All formatting".to_owned(), "removed"))
            }
            Self::RefreshPivot { name } => {
                Some(outcome_fact(format!("Pivot table “{name}”"), "refreshed from its source"))
            }
            Self::Sort { .. } | Self::Clear { .. } => None,
        }
    }
}
