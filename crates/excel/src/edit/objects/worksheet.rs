//! A worksheet itself: whether it exists, its name and its view.

use super::{ObjectKind, Property, WorkbookObject};
use crate::bindings::SheetVisibility;
use crate::edit::{Fingerprint, SheetChange, stored};
use crate::model::a1::Area;
use crate::model::band::Axis;
use crate::model::workbook::SheetRef;

#[derive(Clone, Default)]
pub struct WorksheetState {
    pub name: Option<String>,
    pub visibility: Option<SheetVisibility>,
    pub tab_color: Option<String>,
    pub has_gridlines: Option<bool>,
    /// The address of the frozen panes, which is empty if there are none.
    pub frozen: Option<String>,
    /// The sheet that a new one is a copy of.
    pub copy_of: Option<SheetRef>,
    /// The place of a new sheet, from 0.
    pub position: Option<u32>,
    /// The sheets just before one that has a position, in their order.
    pub preceding: Vec<SheetRef>,
    /// This is read only for an edit that adds or deletes the sheet.
    pub contents: Option<SheetContents>,
    /// What it takes to rebuild the sheet, and the references to it, as changes that only watch. A
    /// sheet that is too large has none, and neither has one that the edit leaves in place.
    pub backup: Option<Vec<SheetChange>>,
}

/// What deleting a sheet would take along. A difference shows that the user has worked on it.
#[derive(Clone, Default)]
pub struct SheetContents {
    pub used: Option<Area>,
    pub chart_count: usize,
    pub fingerprint: Fingerprint,
    /// A short list of the formulas on other sheets that refer to it.
    pub dependents: String,
    /// The titles of what no backup can hold: pivot tables, slicers, pictures and comments.
    pub others: Vec<String>,
}

impl WorksheetState {
    pub fn named(name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..Self::default() }
    }

    /// The same state, asking for the sheet's contents to be read with it.
    pub fn with_contents(self) -> Self {
        Self { contents: Some(SheetContents::default()), ..self }
    }
}

impl WorkbookObject for WorksheetState {
    const KIND: ObjectKind = ObjectKind::Worksheet;
    type Stored = stored::Tab;

    fn title(&self) -> String {
        format!("Sheet “{}”", self.name.as_deref().unwrap_or_default())
    }

    fn properties(&self) -> Vec<Property> {
        let contents = self.contents.clone().unwrap_or_default();
        let frozen = self.frozen.as_deref().and_then(Area::parse).map(spell_frozen);
        let charts = if contents.chart_count > 0 { Some(contents.chart_count) } else { None };
        vec![
            Property::displayed(Property::NAME, self.name.as_ref()),
            Property::displayed("Copy of", self.copy_of.as_ref().map(|original| &original.name)),
            Property::displayed("Position", self.position.map(|position| position + 1)),
            Property::spelt("Visibility", &self.visibility),
            Property::displayed("Tab colour", self.tab_color.as_ref()),
            Property::spelt("Gridlines", &self.has_gridlines),
            Property::displayed("Frozen", frozen),
            Property::displayed("Values in", contents.used),
            Property::displayed("Charts", charts),
            Property::new("Used by", contents.dependents),
        ]
    }
}

/// Such as "row 1 and columns A:B".
fn spell_frozen(area: Area) -> String {
    let bands: Vec<String> = [Axis::Rows.band(area), Axis::Columns.band(area)]
        .iter()
        .filter(|band| band.count() < band.axis.length())
        .map(ToString::to_string)
        .collect();
    bands.join(" and ")
}
