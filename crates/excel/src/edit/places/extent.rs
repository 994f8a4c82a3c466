//! Which rows of which sheets have to be read, to find the places of some edits again.

use crate::edit::outline::ReferredRows;
use crate::edit::{ChangeKind, WorkbookEdit};
use crate::model::a1::{Area, COLUMNS, ROWS};
use crate::model::band::{Axis, Band};
use crate::model::sorting::sort_by_key;
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;

/// The rows on each side of a place that are read, in the hope that this is all of the sheet.
const READ_MARGIN: u32 = 300;
/// So many rows at the top are always read, so that a short sheet is known whole.
const TOP_ROWS: u32 = 600;
/// The rows on each side of a place that are kept of a larger sheet.
const KEPT_MARGIN: u32 = 40;
/// Many places share so many rows of margin, and so cost no more to read than one.
const MAX_MARGIN_ROWS: u32 = 1_200;
const MIN_MARGIN: u32 = 3;
/// So many columns are read, and so many more beyond the last place.
const MIN_WIDTH: u32 = 200;
const COLUMN_MARGIN: u32 = 50;

#[derive(Default)]
pub struct Extent {
    pub sheets: Vec<SheetExtent>,
}

pub struct SheetExtent {
    pub sheet: SheetRef,
    pub width: u32,
    /// The rows of the places, in no order. The first is the top, where the headers are.
    bands: Vec<Band>,
}

impl Extent {
    pub fn of(edits: &[WorkbookEdit]) -> Self {
        let mut extent = Self::default();
        for edit in edits {
            if let Some(area) = edit.area {
                extent.add_ends(&edit.sheet, area);
            }
            for change in &edit.changes {
                let areas = match &change.kind {
                    ChangeKind::Contents(patch) => {
                        for outline in patch.outlines() {
                            extent.add_references(&change.sheet, outline.references);
                        }
                        patch.areas()
                    }
                    ChangeKind::Formats(patch) => patch.areas(),
                    ChangeKind::Sizes(patch) => patch.areas(),
                    ChangeKind::Object(object) => {
                        for (sheet, area) in object.places(&change.sheet) {
                            extent.add_ends(&sheet, area);
                        }
                        Vec::new()
                    }
                };
                for area in areas {
                    extent.add(&change.sheet, area);
                }
            }
        }
        for edit in edits {
            if edit.adds_or_deletes_sheet() {
                extent.sheets.retain(|extent| !extent.is_of(&edit.sheet));
            }
            // The places are those with the band, and the sheet may be read without it.
            if let Some(shift) = edit.shift.as_ref().filter(|shift| shift.band.axis == Axis::Rows) {
                for extent in extent.sheets.iter_mut().filter(|extent| extent.is_of(&edit.sheet)) {
                    extent.add_rows_without(shift.band);
                }
            }
        }
        extent
    }

    pub fn of_sheet(&self, sheet: &SheetRef) -> Option<&SheetExtent> {
        self.sheets.iter().find(|extent| extent.is_of(sheet))
    }

    pub fn add(&mut self, sheet: &SheetRef, area: Area) {
        if sheet.is_workbook() {
            return;
        }
        let index =
            self.sheets.iter().position(|extent| extent.is_of(sheet)).unwrap_or_else(|| {
                let bands = vec![Axis::Rows.line(1)];
                self.sheets.push(SheetExtent { sheet: sheet.clone(), width: MIN_WIDTH, bands });
                self.sheets.len() - 1
            });
        let extent = &mut self.sheets[index];
        if extent.sheet.id.is_empty() {
            extent.sheet = sheet.clone();
        }
        if area.width() < COLUMNS {
            extent.width = extent.width.max(area.last.column + COLUMN_MARGIN).min(COLUMNS);
        }
        extent.bands.push(Axis::Rows.band(area));
    }

    /// What lies between the ends of a range goes along with them.
    pub fn add_ends(&mut self, sheet: &SheetRef, area: Area) {
        self.add(sheet, area.top_row());
        if area.last.row < ROWS {
            self.add(sheet, area.row(area.last.row));
        }
    }

    /// `home` is the sheet of the formulas.
    pub fn add_references(&mut self, home: &SheetRef, references: Vec<ReferredRows>) {
        for ReferredRows { sheet, area } in references {
            self.add(sheet.as_deref().map(SheetRef::by_name).as_ref().unwrap_or(home), area);
        }
    }
}

impl SheetExtent {
    fn is_of(&self, sheet: &SheetRef) -> bool {
        if self.sheet.id.is_empty() || sheet.id.is_empty() {
            return same_name(&self.sheet.name, &sheet.name);
        }
        self.sheet.id == sheet.id
    }

    fn add_rows_without(&mut self, band: Band) {
        let raised = |row: u32| band.line_after_deletion(row).unwrap_or(band.first);
        let without =
            |own: &Band| Band { first: raised(own.first), last: raised(own.last), ..*own };
        self.bands.extend(Vec::from_iter(self.windows(0).iter().map(without)));
    }

    pub fn rows_to_read(&self) -> Vec<Band> {
        let mut windows = self.windows(self.margin(READ_MARGIN));
        let near_top = windows.iter().take_while(|window| window.first <= TOP_ROWS + 1).count();
        let last = windows.drain(..near_top).map(|window| window.last).fold(TOP_ROWS, u32::max);
        windows.insert(0, Band { axis: Axis::Rows, first: 1, last });
        windows
    }

    pub fn rows_to_keep(&self) -> Vec<Band> {
        self.windows(self.margin(KEPT_MARGIN))
    }

    fn margin(&self, most: u32) -> u32 {
        let sides = 2 * self.windows(MIN_MARGIN).len() as u32;
        (MAX_MARGIN_ROWS / sides.max(1)).clamp(MIN_MARGIN, most)
    }

    /// The rows of the places with a margin, in ascending order and apart from each other.
    fn windows(&self, margin: u32) -> Vec<Band> {
        let mut bands = self.bands.clone();
        sort_by_key(&mut bands, |band| band.first);
        let mut windows: Vec<Band> = Vec::new();
        for band in bands {
            let first = band.first.saturating_sub(margin).max(1);
            let last = (band.last + margin).min(ROWS);
            match windows.last_mut() {
                Some(previous) if previous.last + 1 >= first => {
                    previous.last = previous.last.max(last);
                }
                _ => windows.push(Band { first, last, ..band }),
            }
        }
        windows
    }
}
