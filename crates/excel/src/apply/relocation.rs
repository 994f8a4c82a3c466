//! Moving edits to where their cells are now. Nothing here reads.

use crate::edit::objects::Relocation;
use crate::edit::places::{CellMove, Route, Spot, WorkbookMap};
use crate::edit::{
    CellLayer, ChangeKind, Delta, KnownErrors, MergeLayer, Patch, PatchBuilder, SheetChange,
    WorkbookEdit,
};
use crate::model::a1::{Area, Position};
use crate::model::band::Axis;
use crate::model::sorting::sort_by_key;
use crate::model::workbook::SheetRef;

/// How the cells of a patch are found again.
#[derive(Clone, Copy)]
pub struct Finder {
    /// The axis whose whole lines the cells stand for, as they do for sizes.
    pub lines: Option<Axis>,
    /// Whether a sort leaves them where they are.
    pub stays_behind: bool,
}

impl Finder {
    pub const CELLS: Self = Self { lines: None, stays_behind: false };

    pub fn lines(axis: Axis) -> Self {
        Self { lines: Some(axis), ..Self::CELLS }
    }

    fn find(self, route: &Route, at: Position) -> Spot<Position> {
        let Some(axis) = self.lines else {
            if !self.stays_behind {
                return route.cell(at);
            }
            return route.unsorted_area(at.area()).map_or(Spot::Gone, |area| Spot::At(area.first));
        };
        let line = axis.line_of(at);
        let spot =
            if self.stays_behind { route.slot(axis, line) } else { route.line(axis, line, None) };
        // The size of a line does not depend on what is typed in it.
        spot.found().map_or(spot, Spot::At).then(|line| Spot::At(axis.position(line, 1)))
    }
}

/// A patch at the present positions of its cells, with its values as they were.
pub struct Located<L: CellLayer> {
    pub patch: Patch<L>,
    /// The earlier position of each cell, or nothing if none has moved.
    origins: Vec<Position>,
    /// The cells that are gone or unclear.
    pub lost: Vec<Lost<L::Value>>,
    /// Whether a cell that changes is in a line that was typed over.
    pub has_replaced: bool,
}

pub struct Lost<V> {
    pub cell: Delta<V>,
    pub spot: Spot<Position>,
}

impl<L: MergeLayer> Located<L> {
    pub fn new(patch: &Patch<L>, route: &Route, finder: Finder) -> Self {
        let mut located = Self {
            patch: patch.clone(),
            origins: Vec::new(),
            lost: Vec::new(),
            has_replaced: false,
        };
        if route.is_identity() {
            return located;
        }
        let mut found = Vec::new();
        for cell in patch.deltas() {
            let spot = finder.find(route, cell.at);
            located.has_replaced |= matches!(spot, Spot::Replaced(_)) && cell.is_change();
            match spot.found() {
                Some(to) => found.push((to, cell)),
                None => located.lost.push(Lost { cell, spot }),
            }
        }
        sort_by_key(&mut found, |(to, _)| *to);
        found.dedup_by_key(|(to, _)| *to);
        let mut builder = PatchBuilder::like(patch);
        for (to, cell) in found {
            located.origins.push(cell.at);
            builder.push(to, cell.before, cell.after);
        }
        located.patch = builder.finish();
        located
    }

    /// The move of the cell with this index, which is at `to`.
    pub fn cell_move<'a>(
        &self,
        index: usize,
        to: Position,
        map: &'a WorkbookMap,
        home: &'a SheetRef,
    ) -> CellMove<'a> {
        CellMove { map, home, from: self.origins.get(index).copied().unwrap_or(to), to }
    }

    /// The patch with its formulas as they have to read now.
    pub fn adjusted(self, map: &WorkbookMap, home: &SheetRef) -> Patch<L> {
        if map.is_still() {
            return self.patch;
        }
        let mut builder = PatchBuilder::like(&self.patch);
        for (index, cell) in self.patch.deltas().enumerate() {
            let moved = self.cell_move(index, cell.at, map, home);
            builder.push(cell.at, L::moved(&cell.before, moved), L::moved(&cell.after, moved));
        }
        builder.finish()
    }
}

/// What is left of a change, at its present place.
pub fn moved_change(change: &SheetChange, map: &WorkbookMap) -> Option<SheetChange> {
    let home = &change.sheet;
    let route = map.route(home);
    let kind: ChangeKind = match &change.kind {
        ChangeKind::Contents(patch) => {
            Located::new(patch, route, Finder::CELLS).adjusted(map, home).into()
        }
        ChangeKind::Formats(patch) => Located::new(patch, route, Finder::CELLS).patch.into(),
        ChangeKind::Sizes(patch) => {
            Located::new(patch, route, Finder::lines(patch.layer.axis)).patch.into()
        }
        ChangeKind::Object(edit) if map.is_still() => edit.clone().into(),
        ChangeKind::Object(edit) => edit.moved(home, map)?.into(),
    };
    Some(SheetChange { sheet: map.sheet(home)?, kind })
}

/// The edit without its changes, on its present sheet and area, unless that sheet is gone.
pub fn moved_frame(edit: &WorkbookEdit, map: &WorkbookMap) -> Option<WorkbookEdit> {
    let route = map.route(&edit.sheet);
    let hull = |area: Option<Area>| area.and_then(|area| route.hull(area));
    // What came with lines or with a sheet is known without its address.
    let original = if edit.shift.is_some() || edit.adds_or_deletes_sheet() {
        edit.original.clone()
    } else {
        edit.original.iter().filter_map(|change| moved_change(change, map)).collect()
    };
    Some(WorkbookEdit {
        original,
        sheet: map.sheet(&edit.sheet)?,
        area: hull(edit.area).or(edit.area),
        changes: Vec::new(),
        known_errors: edit.known_errors.clone().map(|known| moved_errors(known, map)),
        validate_in: hull(edit.validate_in),
        preserve_format_in: hull(edit.preserve_format_in),
        ..edit.clone()
    })
}

/// What is left of an edit, at its present place.
pub fn moved_edit(edit: &WorkbookEdit, map: &WorkbookMap) -> Option<WorkbookEdit> {
    let changes = edit.changes.iter().filter_map(|change| moved_change(change, map)).collect();
    Some(WorkbookEdit { changes, ..moved_frame(edit, map)? })
}

pub fn moved_errors(mut known: KnownErrors, map: &WorkbookMap) -> KnownErrors {
    known.sheets.retain_mut(|errors| {
        let route = map.route(&errors.sheet);
        errors.areas = errors.areas.iter().filter_map(|area| route.hull(*area)).collect();
        map.sheet(&errors.sheet).map(|sheet| errors.sheet = sheet).is_some()
    });
    known
}
