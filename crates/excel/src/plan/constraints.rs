//! What stands in the way of changing an area. It is found out before anything changes.

use deskhand_base::{Failure, Result};
use deskhand_office::{Class, Collection};
use futures::future::try_join3;

use crate::bindings::{FormatProtection, PivotTable, Range};
use crate::model::a1::Area;
use crate::model::band::Axis;
use crate::read::objects::find_merges;
use crate::read::{Protection, Sheet};

pub struct RangeConstraints {
    pub area: Area,
    pub merges: Vec<Area>,
    pub protection: Protection,
    /// This is `None` where only some of the cells are locked.
    pub is_locked: Option<bool>,
    pub has_hidden_rows: bool,
    pub has_hidden_columns: bool,
    pub has_spills: bool,
    pub has_array_formulas: bool,
    /// The names of the pivot tables that overlap the area.
    pivots: Vec<String>,
}

impl RangeConstraints {
    /// This takes one round trip.
    pub async fn read(sheet: &Sheet, area: Area) -> Result<Self> {
        let loads = || {
            let range = sheet.range(area);
            let flags =
                (Range::ROW_HIDDEN, Range::COLUMN_HIDDEN, Range::HAS_SPILL, Range::SAVED_AS_ARRAY);
            (
                range.load(flags),
                range.format().protection().load(FormatProtection::LOCKED),
                range.get_pivot_tables(Some(false)).items(PivotTable::NAME),
            )
        };
        let ((flags, is_locked, pivots), merges, protection) =
            try_join3(sheet.ask(loads), find_merges(sheet, area), Protection::read(sheet)).await?;
        // Excel gives null for a flag that only some of the cells have.
        let (row_hidden, column_hidden, has_spill, saved_as_array) = flags;
        Ok(Self {
            area,
            merges,
            protection,
            is_locked,
            has_hidden_rows: row_hidden != Some(false),
            has_hidden_columns: column_hidden != Some(false),
            has_spills: has_spill != Some(false),
            has_array_formulas: saved_as_array != Some(false),
            pivots: pivots.into_iter().map(|(_, name)| name).collect(),
        })
    }

    pub fn has_hidden_lines(&self, axis: Axis) -> bool {
        match axis {
            Axis::Rows => self.has_hidden_rows,
            Axis::Columns => self.has_hidden_columns,
        }
    }

    /// The smallest area that holds this one and all of its merges.
    pub fn area_with_merges(&self) -> Area {
        self.merges.iter().copied().fold(self.area, Area::union)
    }

    /// Whether one pivot table overlaps both areas.
    pub fn shares_pivot_with(&self, other: &Self) -> bool {
        self.pivots.iter().any(|name| other.pivots.contains(name))
    }

    pub fn require_unlocked(&self) -> Result<()> {
        if self.protection.is_on() && self.is_locked != Some(false) {
            let message = format!("The sheet is protected, and {} has locked cells.", self.area);
            return Err(Failure::invalid(message)
                .advise("Change only unlocked cells, or ask the user to unprotect the sheet."));
        }
        Ok(())
    }

    pub fn require_no_pivot(&self) -> Result<()> {
        if let Some(name) = self.pivots.first() {
            let message = format!("{} overlaps the pivot table “{name}”.", self.area);
            return Err(Failure::invalid(message)
                .advise("Change it with edit_pivot, or change its source."));
        }
        Ok(())
    }

    pub fn require_whole_merges(&self) -> Result<()> {
        if let Some(merge) = self.merges.iter().find(|merge| !self.area.covers(**merge)) {
            let message = format!("{} cuts through the merged cell {merge}.", self.area);
            let advice = format!("Give {}.", self.area_with_merges());
            return Err(Failure::invalid(message).advise(advice));
        }
        Ok(())
    }

    /// Refuses merges, spills and pivot tables, for work that needs each row to stand by itself.
    pub fn require_independent_rows(&self) -> Result<()> {
        let area = self.area;
        if let Some(merge) = self.merges.first() {
            return Err(Failure::invalid(format!("{area} has merged cells, such as {merge}."))
                .advise("Leave them out, or unmerge them first."));
        }
        if self.has_spills {
            return Err(Failure::invalid(format!("{area} has cells that a formula spills into."))
                .advise("Leave them out, or change that formula."));
        }
        self.require_no_pivot()
    }

    /// Refuses whatever keeps rows from changing places.
    pub fn require_movable_rows(&self) -> Result<()> {
        if self.has_hidden_rows {
            let message = format!(
                "{} has hidden or filtered rows, which would not move with the others.",
                self.area
            );
            return Err(
                Failure::invalid(message).advise("Clear the filter or show the rows first.")
            );
        }
        self.require_independent_rows()?;
        self.require_unlocked()
    }
}
