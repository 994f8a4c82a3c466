//! Addresses that name their sheet, lists of areas, and the handles that follow cells as they move.

use ironcalc::base::expressions::utils::quote_name;

use super::area::{Area, Place};
use crate::excel::Workbook;
use crate::excel::formula::syntax::unquoted;
use crate::protocol::{Args, Error, Reply, Result, object_or_null};

/// The state of a `Range`. Like Excel's, it follows its cells when others are inserted or deleted.
#[derive(Clone, Copy)]
pub struct Range {
    area: Area,
    /// How many shifts the workbook had seen.
    shifts: usize,
}

/// Splits at the commas that are not inside a sheet's quoted name.
pub fn split_list(addresses: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let is_separator = move |character| {
        quoted ^= character == '\'';
        character == ',' && !quoted
    };
    addresses.split(is_separator).map(str::trim)
}

/// Joins areas that continue one another, across and then down. They must not overlap.
pub fn joined(mut areas: Vec<Area>) -> Vec<Area> {
    let join = |next: &mut Area, last: &mut Area| {
        let across = (last.top, last.bottom, last.right + 1) == (next.top, next.bottom, next.left);
        let down = (last.left, last.right, last.bottom + 1) == (next.left, next.right, next.top);
        if across || down {
            *last = last.union(*next);
        }
        across || down
    };
    areas.sort();
    areas.dedup_by(join);
    areas.sort_by_key(|area| (area.left, area.right, area.top));
    areas.dedup_by(join);
    areas.sort();
    areas
}

/// The areas that cells, which come row by row, make up.
pub fn areas_of(places: impl IntoIterator<Item = Place>) -> Vec<Area> {
    let mut runs: Vec<Area> = Vec::new();
    for place in places {
        match runs.last_mut() {
            Some(run) if (run.top, run.right + 1) == place.key() => run.right += 1,
            _ => runs.push(place.area()),
        }
    }
    joined(runs)
}

impl Workbook {
    pub(crate) fn address(&self, area: Area) -> String {
        format!("{}!{}", quote_name(&self.sheets[area.sheet].name), area.local_address())
    }

    pub(crate) fn absolute(&self, area: Area) -> String {
        format!("{}!{}", quote_name(&self.sheets[area.sheet].name), area.absolute())
    }

    pub(crate) fn addresses(&self, areas: &[Area], separator: &str) -> String {
        areas.iter().map(|area| self.address(*area)).collect::<Vec<_>>().join(separator)
    }

    /// An address, or a name or a table that stands for one. It is on `sheet` unless it says
    /// otherwise.
    pub(crate) fn resolve(&self, sheet: usize, reference: &str) -> Option<Area> {
        let reference =
            self.name_seen_from(sheet, reference).map_or(reference, |name| &name.formula);
        if let Some(table) = self.table_named(reference) {
            return Some(table.body());
        }
        let Some((name, address)) = reference.rsplit_once('!') else {
            return Area::parse(sheet, reference);
        };
        Area::parse(self.sheet_named(&unquoted(name))?, address)
    }

    /// The areas of a list of addresses, which must all be on `sheet`.
    pub(crate) fn resolve_all(&self, sheet: usize, list: &str) -> Result<Vec<Area>> {
        let areas = split_list(list)
            .map(|address| self.resolve(sheet, address).filter(|area| area.sheet == sheet));
        let areas = areas.collect::<Option<_>>();
        areas.ok_or_else(|| Error::invalid_argument(format!("This sheet has no range {list:?}.")))
    }

    pub(crate) fn handle(&self, area: Area) -> Range {
        Range { area, shifts: self.shifts.len() }
    }

    /// A `Range`, or the null object.
    pub(crate) fn range(&self, area: impl Into<Option<Area>>) -> Result<Reply> {
        object_or_null(area.into().map(|area| self.handle(area)))
    }

    /// A `RangeAreas`, or the null object if there are none.
    pub(crate) fn ranges(&self, areas: &[Area]) -> Result<Reply> {
        let handles = Vec::from_iter(areas.iter().map(|area| self.handle(*area)));
        object_or_null(if handles.is_empty() { None } else { Some(handles) })
    }

    pub(crate) fn area(&self, range: &Range) -> Result<Area> {
        self.live(&range.area.sheet)?;
        let area =
            self.shifts[range.shifts..].iter().try_fold(range.area, |area, shift| shift.area(area));
        area.ok_or_else(|| Error::new("InvalidReference", "The range's cells were deleted."))
    }

    /// An argument that is a `Range` or an address, which is on `sheet` unless it says otherwise.
    pub(crate) fn area_argument(&self, sheet: usize, args: &Args, index: usize) -> Result<Area> {
        let area = match args.json(index).as_str() {
            Some(address) => self.resolve(sheet, address),
            None => args.object(index)?.map(|range| self.area(range)).transpose()?,
        };
        area.ok_or_else(|| {
            Error::invalid_argument(format!("Argument {} is not a range.", index + 1))
        })
    }

    /// Like [`Workbook::area_argument`], for one that must be on `sheet`.
    pub(crate) fn own_area_argument(
        &self,
        sheet: usize,
        args: &Args,
        index: usize,
    ) -> Result<Area> {
        let area = Some(self.area_argument(sheet, args, index)?).filter(|area| area.sheet == sheet);
        area.ok_or_else(|| Error::invalid_argument("The range is on another sheet."))
    }
}
