//! What stands in the way of changing an area. It is found out before anything changes.

use deskhand_base::{Failure, Result};
use futures::future::try_join3;
use serde_json::Value;

use super::a1::Area;
use super::sheet::Sheet;
use super::things::Merges;
use crate::bindings::{FormatProtection, PivotTable, Range, WorksheetProtection};
use deskhand_office::{Class, Collection};

pub struct Terrain {
    pub area: Area,
    pub merges: Vec<Area>,
    pub protection: Protection,
    /// `None` where only some cells are.
    pub is_locked: Option<bool>,
    pub has_hidden_rows: bool,
    pub has_hidden_columns: bool,
    pub has_spills: bool,
    pub has_arrays: bool,
    pivots: Vec<String>,
}

/// What a protected sheet still allows, or `None` for one that is not.
pub struct Protection(Option<Value>);

impl Protection {
    pub async fn of(sheet: &Sheet) -> Result<Self> {
        let both = || {
            sheet
                .handle
                .protection()
                .load((WorksheetProtection::PROTECTED, WorksheetProtection::OPTIONS))
        };
        sheet.ask(both).await.map(|(is_on, options)| Self(is_on.then_some(options)))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// `option` is the one of Excel's that allows it, if there is one.
    pub fn allow(&self, option: &str, doing: &str) -> Result<()> {
        match &self.0 {
            Some(options) if options[option] != true => {
                Err(Failure::invalid(format!("The sheet is protected against {doing}."))
                    .advise("Ask the user to unprotect it."))
            }
            _ => Ok(()),
        }
    }
}

impl Terrain {
    /// One round trip.
    pub async fn read(sheet: &Sheet, area: Area) -> Result<Self> {
        let loads = || {
            let range = sheet.range(area);
            (
                range.load((
                    Range::ROW_HIDDEN,
                    Range::COLUMN_HIDDEN,
                    Range::HAS_SPILL,
                    Range::SAVED_AS_ARRAY,
                )),
                range.format().protection().load(FormatProtection::LOCKED),
                range.get_pivot_tables(Some(false)).items(PivotTable::NAME),
            )
        };
        let ((states, is_locked, pivots), merges, protection) =
            try_join3(sheet.ask(loads), Merges::find(sheet, area), Protection::of(sheet)).await?;
        let [has_hidden_rows, has_hidden_columns, has_spills, has_arrays] =
            <[_; 4]>::from(states).map(|state| state != Some(false));
        let pivots = pivots.into_iter().map(|(_, name)| name).collect();
        Ok(Self {
            area,
            merges,
            protection,
            is_locked,
            has_hidden_rows,
            has_hidden_columns,
            has_spills,
            has_arrays,
            pivots,
        })
    }

    pub fn refuse_locked(&self) -> Result<()> {
        if self.protection.is_on() && self.is_locked != Some(false) {
            return Err(Failure::invalid(format!(
                "The sheet is protected, and {} has locked cells.",
                self.area
            ))
            .advise("Change only unlocked cells, or ask the user to unprotect the sheet."));
        }
        Ok(())
    }

    pub fn refuse_pivots(&self) -> Result<()> {
        self.pivots.first().map_or(Ok(()), |name| {
            Err(Failure::invalid(format!("{} overlaps the pivot table “{name}”.", self.area))
                .advise("Change it with edit_pivot, or change its source."))
        })
    }

    /// For the line that new ones are inserted before, and the one that they are inserted after.
    pub fn refuse_shared_pivots(&self, other: &Self) -> Result<()> {
        if self.pivots.iter().any(|name| other.pivots.contains(name)) {
            self.refuse_pivots()
        } else {
            Ok(())
        }
    }

    /// The smallest area that holds this one and all of its merges.
    pub fn with_merges(&self) -> Area {
        Area::around(self.merges.iter().chain([&self.area]).flat_map(|it| [it.first, it.last]))
            .unwrap_or(self.area)
    }

    pub fn refuse_cut_merges(&self) -> Result<()> {
        self.merges.iter().find(|merge| !self.area.covers(**merge)).map_or(Ok(()), |merge| {
            Err(Failure::invalid(format!("{} cuts through the merged cell {merge}.", self.area))
                .advise(format!("Give {}.", self.with_merges())))
        })
    }

    /// For whatever needs each row to be a record by itself.
    pub fn refuse_bonds(&self) -> Result<()> {
        if let Some(merge) = self.merges.first() {
            return Err(Failure::invalid(format!(
                "{} has merged cells, such as {merge}.",
                self.area
            ))
            .advise("Leave them out, or unmerge them first."));
        }
        if self.has_spills {
            return Err(Failure::invalid(format!(
                "{} has cells that a formula spills into.",
                self.area
            ))
            .advise("Leave them out, or change that formula."));
        }
        self.refuse_pivots()
    }
}
