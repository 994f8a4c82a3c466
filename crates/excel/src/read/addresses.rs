//! Loading the addresses of ranges as areas.

use deskhand_office::{Class, Load, Loads, OrNull};

use crate::bindings::{Range, RangeAreas};
use crate::model::a1::Area;

pub fn load_area(range: &Range) -> Load<Area> {
    range.load(Range::ADDRESS).then(|address| Area::all_in(&address).pop().unwrap_or(Area::ALL))
}

pub fn load_optional_area(range: OrNull<Range>) -> Load<Option<Area>> {
    range.load(Range::ADDRESS).then(|found| {
        let (_, address) = found?;
        Area::all_in(&address).pop()
    })
}

pub fn load_areas(ranges: OrNull<RangeAreas>) -> Load<Vec<Area>> {
    ranges
        .load(RangeAreas::ADDRESS)
        .then(|found| found.map(|(_, address)| Area::all_in(&address)).unwrap_or_default())
}
