//! Formulas across a [`WorkbookMap`]: how one has to read to mean the same records, and whether one
//! differs from its earlier text only by what Excel itself rewrote.

use super::{Route, Spot, WorkbookMap};
use crate::edit::objects::Relocation;
use crate::model::a1::{Area, Position};
use crate::model::cell::Content;
use crate::model::formula::{self, Part, WrittenReference};
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;

/// A cell of the sheet `home` that has gone from one position to another, or has stayed.
#[derive(Clone, Copy)]
pub struct CellMove<'a> {
    pub map: &'a WorkbookMap,
    pub home: &'a SheetRef,
    pub from: Position,
    pub to: Position,
}

/// The sheet that a reference is to.
struct Target<'a> {
    route: &'a Route,
    /// Its present name, or `None` if it was deleted.
    name: Option<String>,
    is_home: bool,
}

impl WorkbookMap {
    fn target(&self, reference: &WrittenReference, home: &SheetRef) -> Target<'_> {
        let Some(name) = &reference.sheet else {
            return Target { route: self.route(home), name: Some(String::new()), is_home: true };
        };
        let named = SheetRef::by_name(name);
        let now = match self.earlier_sheet(&named) {
            Some(earlier) => self.sheet(earlier).map(|now| match now.name == earlier.name {
                true => name.clone(),
                false => now.name,
            }),
            None => Some(name.clone()),
        };
        Target { route: self.route(&named), name: now, is_home: same_name(name, &home.name) }
    }

    fn rewritten(
        &self,
        text: &str,
        home: &SheetRef,
        rewrite: &dyn Fn(&WrittenReference, &Target, &str) -> String,
    ) -> String {
        if self.is_still() {
            return text.to_owned();
        }
        let mut rewritten = String::new();
        for part in formula::parts(text) {
            match part {
                Part::Text(text) => rewritten += text,
                Part::Reference(reference) => {
                    let target = self.target(&reference, home);
                    match &target.name {
                        Some(name) => rewritten += &rewrite(&reference, &target, name),
                        None => rewritten += "#REF!",
                    }
                }
            }
        }
        rewritten
    }

    /// A formula that is in no cell, such as that of a name or a rule.
    pub(super) fn formula_of_object(&self, text: &str, home: &SheetRef) -> String {
        self.rewritten(text, home, &|reference, _, name| {
            let sheet = reference.sheet.as_deref().map(SheetRef::by_name);
            let area = reference.area();
            reference
                .spelt(name, area.and_then(|area| self.area(sheet.as_ref().unwrap_or(home), area)))
        })
    }
}

impl CellMove<'_> {
    /// The content as it has to read in the cell's new place.
    pub fn moved(&self, content: &Content) -> Content {
        self.moved_like(content, &[])
    }

    /// `known` are references with how Excel itself has rewritten them, which beats working it out.
    pub fn moved_like(&self, content: &Content, known: &[(&str, &str)]) -> Content {
        let Some(text) = content.formula().filter(|_| !self.map.is_still()) else {
            return content.clone();
        };
        let moved = self.map.rewritten(text, self.home, &|reference, target, name| match known
            .iter()
            .find(|(then, _)| *then == reference.text)
        {
            Some((_, now)) => (*now).to_owned(),
            None => reference.spelt(name, reference.area().and_then(|at| self.area(at, target))),
        });
        Content::Formula(moved.into())
    }

    /// A reference to the cell's own row stays in it, and so does the end of a running total.
    fn area(&self, area: Area, target: &Target) -> Option<Area> {
        let moved = target.route.area(area)?;
        if !target.is_home || !target.route.is_reordered() {
            return Some(moved);
        }
        if area.height() == 1 {
            return Some(if area.first.row == self.from.row {
                moved.row(self.to.row)
            } else {
                moved
            });
        }
        let has_left_slot = |row: u32| {
            let own = target.route.unsorted_area(self.from.area());
            row == self.from.row && own.is_some_and(|own| own.first.row != self.to.row)
        };
        let end = |then: Position, now: Position| match has_left_slot(then.row) {
            true => Position { row: self.to.row, ..now },
            false => now,
        };
        Area::around([end(area.first, moved.first), end(area.last, moved.last)])
    }

    /// Each reference of `then` with its text in `now`, if nobody but Excel has changed the cell.
    pub fn rewriting<'t>(
        &self,
        then: &'t Content,
        now: &'t Content,
    ) -> Option<Vec<(&'t str, &'t str)>> {
        let (Some(then), Some(now), false) = (then.formula(), now.formula(), self.map.is_still())
        else {
            return (then == now).then(Vec::new);
        };
        let (then, now) = (formula::parts(then), formula::parts(now));
        if then.len() != now.len() {
            return None;
        }
        let mut rewritten = Vec::new();
        for pair in then.iter().zip(&now) {
            match pair {
                (Part::Text(then), Part::Text(now)) if then == now => {}
                (Part::Reference(then), Part::Reference(now))
                    if self.may_have_become(then, now) =>
                {
                    rewritten.push((then.text, now.text));
                }
                _ => return None,
            }
        }
        Some(rewritten)
    }

    fn may_have_become(&self, then: &WrittenReference, now: &WrittenReference) -> bool {
        let target = self.map.target(then, self.home);
        let Some(name) = &target.name else { return now.is_lost };
        let Some(area) = then.area() else { return then.is_lost == now.is_lost };
        let route = target.route;
        let is_unsure = [area.first, area.last].iter().any(|end| {
            route.area(end.area()).is_some() && !matches!(route.cell(*end), Spot::At(_))
        });
        let expected = self.area(area, &target);
        let was_sorted = self.map.route(self.home).is_reordered();
        let down = self.to.row as i32 - self.from.row as i32;
        let Some(found) = now.area() else {
            let is_off_sheet = was_sorted && area.first.row as i32 + down < 1;
            return now.is_lost && (expected.is_none() || is_unsure || is_off_sheet);
        };
        if !same_name(now.sheet.as_deref().unwrap_or_default(), name) || !then.has_dollars_of(now) {
            return false;
        }
        if expected == Some(found) {
            return true;
        }
        // A sort leaves references to its cells alone, and copies the formulas that it moves. Where
        // lines also came or went, it cannot be told which happened first.
        let is_reordered = was_sorted || route.is_reordered();
        let unsorted = route.unsorted_area(area);
        let slack =
            if is_reordered || is_unsure { route.slack() + u32::from(is_unsure) } else { 0 };
        let (Some(known), true) = (expected.or(unsorted), is_reordered || is_unsure) else {
            return was_sorted && route.slack() > 0;
        };
        let ends = |area: Area| [area.first, area.last];
        (0..2).all(|index| {
            let found = ends(found)[index];
            let old = ends(area)[index];
            let copied =
                Position { row: old.row.saturating_add_signed(down), ..ends(known)[index] };
            let mut candidates = vec![ends(known)[index]];
            candidates.extend(route.area(area).map(|area| ends(area)[index]));
            candidates.extend(unsorted.map(|area| ends(area)[index]));
            candidates.extend(was_sorted.then_some(copied));
            candidates
                .iter()
                .any(|at| at.row.abs_diff(found.row) + at.column.abs_diff(found.column) <= slack)
        })
    }
}
