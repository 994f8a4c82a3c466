//! The filters of sheets and tables, which hide rows when they are applied and not again until the
//! next time.

use serde_json::Value;

use super::{criteria, tables};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formula::names::FILTER_RANGE;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::worksheets::sheet::{self, invalid_operation};
use crate::protocol::{Error, Result};

/// What has a filter, or could have.
#[derive(Clone, Copy)]
pub struct Owner {
    pub sheet: usize,
    pub table: Option<u32>,
}

/// The criteria for the column that is `index` from the left.
pub fn criteria_of(filter: &Element, index: usize) -> Option<&Element> {
    filter
        .all("filterColumn")
        .find(|column| column.number("colId") == Some(index))?
        .children
        .first()
}

impl Workbook {
    /// The areas on which a filter has criteria.
    pub(crate) fn filtered_areas(&self, sheet: usize) -> Vec<Area> {
        let part = &self.sheets[sheet].part;
        let filters =
            part.all("table").chain([part]).filter_map(|owner| owner.tree.at("autoFilter"));
        filters
            .filter(|filter| filter.all("filterColumn").any(|column| !column.children.is_empty()))
            .filter_map(|filter| Area::parse(sheet, filter.get("ref")?))
            .collect()
    }

    /// The stretches of `area` that no filter hides, or all of it if there are none.
    pub(crate) fn unfiltered_parts(&self, area: Area) -> Vec<Area> {
        let filters = self.filtered_areas(area.sheet);
        let mut parts = Vec::new();
        let mut top = area.top;
        for (&row, line) in self.sheets[area.sheet].rows.range(area.rows()) {
            if line.hidden && filters.iter().any(|filter| filter.rows().contains(&row)) {
                if top < row {
                    parts.push(area.with_span(Axis::Rows, (top, row - 1)));
                }
                top = row + 1;
            }
        }
        if top <= area.bottom {
            parts.push(Area { top, ..area });
        }
        if parts.is_empty() { vec![area] } else { parts }
    }

    /// The filter's element and area, if there is one.
    pub(crate) fn filter(&self, owner: Owner) -> Option<(&Element, Area)> {
        let tree = match owner.table {
            Some(id) => self.table_tree(&self.table(&id).ok()?),
            None => &self.sheets[owner.sheet].part.tree,
        };
        let filter = tree.at("autoFilter")?;
        Some((filter, Area::parse(owner.sheet, filter.get("ref")?)?))
    }

    /// An `Excel.FilterCriteria` for each column.
    pub(crate) fn all_criteria(&self, owner: Owner) -> Vec<Value> {
        let Some((filter, area)) = self.filter(owner) else { return Vec::new() };
        (0..area.width()).map(|index| criteria::read(criteria_of(filter, index))).collect()
    }

    /// Replaces the filter, and shows or hides each of its rows.
    fn put_filter(&mut self, owner: Owner, area: Area, filter: Option<Element>) -> Result<()> {
        let has_criteria = |filter: &Element| filter.at("filterColumn").is_some();
        if filter.iter().chain(self.filter(owner).map(|(current, _)| current)).any(has_criteria)
            && area.height() > 1
        {
            let body = Area { top: area.top + 1, ..area };
            self.calculate_for(body);
            let mut shown = vec![true; body.height()];
            for (index, column) in area.columns().enumerate() {
                let Some(criteria) = filter.as_ref().and_then(|filter| criteria_of(filter, index))
                else {
                    continue;
                };
                let cells = Vec::from_iter(
                    body.line(Axis::Columns, column)
                        .places()
                        .map(|place| (self.content(place), self.text(place))),
                );
                for (shown, passes) in shown.iter_mut().zip(criteria::passes(criteria, &cells)?) {
                    *shown &= passes;
                }
            }
            for (row, shown) in body.rows().zip(shown) {
                self.sheets[owner.sheet].edit_line(Axis::Rows, row, |line| line.hidden = !shown);
            }
            self.engine.touch();
        }
        let (tree, order) = match owner.table {
            Some(id) => (self.table_tree_mut(&self.table(&id)?), tables::ORDER),
            None => (&mut self.sheets[owner.sheet].part.tree, sheet::ORDER),
        };
        tree.remove("autoFilter");
        filter.map(|filter| tree.insert(filter.with("ref", area.corners()), order));
        Ok(())
    }

    /// Gives `area` a filter without criteria, unless it has a filter.
    pub(crate) fn start_filter(&mut self, owner: Owner, area: Area) -> Result<()> {
        let area = match owner.table {
            Some(id) => {
                let table = self.table(&id)?;
                Area { bottom: table.body().bottom, ..table.area }
            }
            None if area.size() == 1 => {
                return Err(Error::lacks("a filter on the region around one cell"));
            }
            None if area.is_unbounded() => {
                self.used_part(area, false).unwrap_or(area.first().area())
            }
            None => area,
        };
        match self.filter(owner) {
            Some((_, old)) if owner.table.is_some() || old == area => return Ok(()),
            Some(_) => {
                return Err(invalid_operation("The sheet already has a filter on another range."));
            }
            None => self.sheets[owner.sheet].check_unprotected()?,
        }
        if owner.table.is_none() {
            self.check_table_room(area, None)?;
            self.set_named_areas(owner.sheet, FILTER_RANGE, &[area])?;
            if let Some(name) = self.names.last_mut() {
                name.element.set("hidden", 1);
            }
        }
        self.put_filter(owner, area, Some(Element::new("autoFilter")))
    }

    /// Sets or clears the criteria for one column.
    pub(crate) fn set_criteria(
        &mut self,
        owner: Owner,
        index: usize,
        criteria: Option<Element>,
    ) -> Result<()> {
        self.sheets[owner.sheet].check_allows("autoFilter")?;
        let found = self.filter(owner).filter(|(_, area)| index < area.width());
        let (filter, area) =
            found.ok_or_else(|| Error::invalid_argument("The filter has no such column."))?;
        let mut filter = filter.clone();
        filter.children.retain(|column| column.number("colId") != Some(index));
        filter.children.extend(
            criteria.map(|criteria| {
                Element::new("filterColumn").with("colId", index).holding([criteria])
            }),
        );
        filter.children.sort_by_key(|column| column.number("colId").unwrap_or(usize::MAX));
        self.put_filter(owner, area, Some(filter))
    }

    /// Shows every row, and takes the buttons away too unless `keeps_buttons`.
    pub(crate) fn clear_filter(&mut self, owner: Owner, keeps_buttons: bool) -> Result<()> {
        let sheet = &self.sheets[owner.sheet];
        if keeps_buttons { sheet.check_allows("autoFilter") } else { sheet.check_unprotected() }?;
        let Some((_, area)) = self.filter(owner) else { return Ok(()) };
        let filter = if keeps_buttons { Some(Element::new("autoFilter")) } else { None };
        self.put_filter(owner, area, filter)
    }
}
