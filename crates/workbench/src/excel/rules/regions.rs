//! The elements of a sheet that apply to a list of ranges: conditional formats, validation and the
//! like.

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formula::formulas::rewrite_tree;
use crate::excel::formula::syntax::copied;
use crate::excel::grid::addresses::joined;
use crate::excel::grid::area::{Area, Place};

pub const FORMATS: &str = "conditionalFormatting";
pub const VALIDATION: &str = "dataValidation";
pub const ALL: [&str; 5] = [FORMATS, VALIDATION, "protectedRange", "ignoredError", "sparkline"];
/// The lists that must not be empty.
const LISTS: &str = "conditionalFormattings dataValidations protectedRanges ignoredErrors \
                     sparklines sparklineGroups ext extLst";

/// Newer kinds have their list in a child, and older ones in an attribute.
pub fn areas(element: &Element, sheet: usize) -> Vec<Area> {
    let list =
        element.get("sqref").or(element.at("sqref").map(|child| &*child.text)).unwrap_or_default();
    list.split(' ').filter_map(|address| Area::parse(sheet, address)).collect()
}

pub fn set_areas(element: &mut Element, areas: &[Area]) {
    let list = Vec::from_iter(areas.iter().map(|area| area.corners())).join(" ");
    match element.at_mut("sqref") {
        Some(child) => child.text = list,
        None => element.set("sqref", list),
    }
}

/// The cell for which the element's formulas are written.
pub fn anchor(areas: &[Area]) -> Option<Place> {
    areas.iter().copied().reduce(Area::union).map(Area::first)
}

/// Removes what no longer applies to any cell, and the lists that are left empty.
pub fn prune(tree: &mut Element) {
    let is_void = |element: &Element| match element.local() {
        FORMATS if element.at("cfRule").is_none() => true,
        "sparklineGroup" => element.at("sparklines").is_none(),
        name if ALL.contains(&name) => areas(element, 0).is_empty(),
        name => element.children.is_empty() && LISTS.split(' ').any(|list| list == name),
    };
    tree.visit(&mut |parent| {
        parent.children.retain(|child| !is_void(child));
        if parent.is("dataValidations") {
            parent.recount();
        }
    });
}

impl Workbook {
    /// Takes `hole` out of the ranges of the elements of one kind.
    pub(crate) fn cut_regions(&mut self, kind: &str, hole: Area) {
        let tree = &mut self.sheets[hole.sheet].part.tree;
        for element in tree.find_mut(kind) {
            let old = areas(element, hole.sheet);
            if !old.iter().any(|area| area.overlaps(hole)) {
                continue;
            }
            let new = Vec::from_iter(old.iter().flat_map(|area| area.without(hole)));
            if let (Some(from), Some(to)) = (anchor(&old), anchor(&new))
                && kind != "sparkline"
            {
                rewrite_tree(element, &mut |text| {
                    Some(copied(text, [to.row - from.row, to.column - from.column]))
                });
            }
            set_areas(element, &new);
        }
        prune(tree);
    }

    pub(crate) fn move_regions(&mut self, sheet: usize, to: &dyn Fn(Area) -> Option<Area>) {
        let tree = &mut self.sheets[sheet].part.tree;
        for kind in ALL {
            for element in tree.find_mut(kind) {
                let old = areas(element, sheet);
                let new = Vec::from_iter(old.iter().copied().filter_map(to));
                if new != old {
                    set_areas(element, &joined(new));
                }
            }
        }
        prune(tree);
    }
}
