//! Where the sheets and the cells that a write knew are now.

use std::rc::Rc;

use deskhand_base::changes::{EditSet, Later};

use super::{Route, SheetMap, Snapshot};
use crate::edit::objects::Relocation;
use crate::edit::{BandShift, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;

#[derive(Clone, Default)]
pub struct WorkbookMap {
    sheets: Vec<MappedSheet>,
    present: Vec<SheetRef>,
    unmoved: Route,
    /// Whether every sheet has its name and every cell its address, so that no formula has changed.
    is_still: bool,
}

#[derive(Clone)]
struct MappedSheet {
    then: SheetRef,
    now: Option<SheetRef>,
    route: Option<Route>,
}

/// The sheet with this id, or else one of its name that has taken its place. That is none of the
/// `earlier` sheets.
pub(super) fn find_again<'a>(
    sheet: &SheetRef,
    earlier: &[SheetRef],
    present: &'a [SheetRef],
) -> Option<&'a SheetRef> {
    let is_successor = |other: &&SheetRef| {
        same_name(&other.name, &sheet.name) && earlier.iter().all(|old| old.id != other.id)
    };
    present.iter().find(|other| other.id == sheet.id).or_else(|| present.iter().find(is_successor))
}

impl WorkbookMap {
    /// A map of the sheets alone, on which no cell has moved so far.
    pub fn new(
        set: &EditSet<WorkbookEdit>,
        later: &[Later<WorkbookEdit>],
        present: Vec<SheetRef>,
    ) -> Self {
        let earlier = set.surroundings.as_ref().map_or(&[][..], |seen| &seen.sheets);
        let mut sheets = Vec::new();
        for then in earlier {
            // A sheet that was deleted and rebuilt has another id, and may be renamed after that.
            let mut last_seen = then;
            for seen in later.iter().filter_map(|later| later.set.surroundings.as_ref()) {
                last_seen = find_again(last_seen, earlier, &seen.sheets).unwrap_or(last_seen);
            }
            let now = find_again(last_seen, earlier, &present).cloned();
            sheets.push(MappedSheet { then: then.clone(), now, route: None });
        }
        let is_still = sheets
            .iter()
            .all(|sheet| sheet.now.as_ref().is_some_and(|now| now.name == sheet.then.name));
        Self { sheets, present, unmoved: Route::default(), is_still }
    }

    /// The map that starts from the workbook as it is, with these moves still to come on `sheet`.
    pub fn onward(&self, sheet: &SheetRef, route: Route) -> Self {
        let same = |sheet: &SheetRef| MappedSheet {
            then: sheet.clone(),
            now: Some(sheet.clone()),
            route: None,
        };
        let sheets = self.present.iter().map(same).collect();
        Self { sheets, is_still: true, ..self.clone() }.with_route(sheet, route)
    }

    /// The map that only gives each sheet its present name, and leaves formulas as they are spelt.
    pub fn of_sheets_alone(self) -> Self {
        Self { is_still: true, ..self }
    }

    /// The map that starts before a shift on `sheet`, where this one starts after it.
    pub fn starting_before(self, sheet: &SheetRef, shift: &BandShift) -> Self {
        let first = vec![SheetMap::of_shift(shift.band, shift.is_insertion)];
        let route = self.route(sheet).extended(first, Vec::new());
        self.with_route(sheet, route)
    }

    pub fn with_route(mut self, sheet: &SheetRef, route: Route) -> Self {
        self.is_still &= route.is_still();
        match self.index_of(sheet) {
            Some(index) => self.sheets[index].route = Some(route),
            None => {
                let now = self.sheet(sheet);
                self.sheets.push(MappedSheet { then: sheet.clone(), now, route: Some(route) });
            }
        }
        self
    }

    fn index_of(&self, sheet: &SheetRef) -> Option<usize> {
        self.sheets.iter().position(|mapped| match sheet.id.as_str() {
            "" => same_name(&mapped.then.name, &sheet.name),
            id => mapped.then.id == id,
        })
    }

    /// The sheet with its id and its name as the write knew them.
    pub fn earlier_sheet(&self, sheet: &SheetRef) -> Option<&SheetRef> {
        Some(&self.sheets[self.index_of(sheet)?].then)
    }

    pub fn route(&self, sheet: &SheetRef) -> &Route {
        let route = self.index_of(sheet).and_then(|index| self.sheets[index].route.as_ref());
        route.unwrap_or(&self.unmoved)
    }

    pub fn is_still(&self) -> bool {
        self.is_still
    }

    /// Like [`Self::is_still`], and no line was typed over.
    pub fn is_identity(&self) -> bool {
        let mut routes = self.sheets.iter().filter_map(|sheet| sheet.route.as_ref());
        self.is_still && routes.all(Route::is_identity)
    }

    /// What was read of the sheets to make the map.
    pub fn snapshots(&self) -> Vec<(SheetRef, Rc<Snapshot>)> {
        let read = |sheet: &MappedSheet| {
            Some((sheet.now.clone()?, sheet.route.as_ref()?.ends.now.clone()))
        };
        self.sheets.iter().filter_map(read).collect()
    }
}

impl Relocation for WorkbookMap {
    fn sheet(&self, sheet: &SheetRef) -> Option<SheetRef> {
        match self.index_of(sheet) {
            _ if sheet.is_workbook() => Some(SheetRef::WORKBOOK),
            Some(index) => self.sheets[index].now.clone(),
            None => find_again(sheet, &[], &self.present).cloned(),
        }
    }

    fn area(&self, sheet: &SheetRef, area: Area) -> Option<Area> {
        // A rule, a name or a merge stays where it is when its cells are sorted.
        let route = self.route(sheet);
        if route.is_reordered() && area.height() == 1 {
            return route.unsorted_area(area).or_else(|| route.area(area));
        }
        route.area(area)
    }

    fn cell(&self, sheet: &SheetRef, at: Position) -> Option<Position> {
        self.route(sheet).cell(at).found()
    }

    fn formula(&self, formula: &str, home: &SheetRef) -> String {
        self.formula_of_object(formula, home)
    }
}
