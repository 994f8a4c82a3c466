//! Clearing, merging and unmerging.

use ironcalc::base::types::{ArrayKind, Cell};

use super::area::Area;
use super::read::{Content, MAX_CELLS};
use crate::excel::Workbook;
use crate::excel::formatting::borders::{EDGES, own, set_own};
use crate::excel::rules::regions::{FORMATS, VALIDATION};
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Error, Result};

impl Workbook {
    /// `what` is an `Excel.ClearApplyTo`. As with a write, the rows that a filter hides are passed
    /// over.
    pub(crate) fn clear(&mut self, area: Area, what: &str) -> Result<()> {
        let (contents, formats) = match what {
            "All" => (true, true),
            "Contents" => (true, false),
            "Formats" => (false, true),
            "Hyperlinks" => (false, false),
            _ => return Err(Error::lacks(format!("clearing {what}"))),
        };
        if formats || !contents {
            self.sheets[area.sheet].check_allows("formatCells")?;
        }
        if contents {
            // Clearing the whole of a pivot table deletes it.
            for pivot in self
                .pivots
                .clone()
                .iter()
                .filter(|pivot| pivot.areas().iter().all(|part| area.covers(*part)))
            {
                self.remove_pivot(pivot)?;
            }
            self.check_writable(&[area])?;
            if self.sheets[area.sheet]
                .merges
                .iter()
                .any(|merge| merge.overlaps(area) && !area.covers(*merge))
            {
                return Err(invalid_operation("You cannot change part of a merged cell."));
            }
        }
        for area in self.unfiltered_parts(area) {
            if contents {
                self.empty(area);
            }
            if what != "Formats" {
                self.sheets[area.sheet]
                    .links
                    .retain(|&(row, column), _| !area.contains(area.at(row, column)));
            }
            if formats {
                self.clear_formats(area)?;
            }
            if contents && formats {
                self.cut_regions(VALIDATION, area);
                self.move_notes(area.sheet, &|place| (!area.contains(place)).then_some(place));
            }
        }
        if contents {
            self.drop_tables_within(area);
            self.read_headers(area);
        }
        Ok(())
    }

    /// Takes the contents out of cells. One that a formula outside `area` spills into stays as it
    /// is.
    pub(crate) fn empty(&mut self, area: Area) {
        for (place, cell) in self.cells_in(area) {
            let s = self.recoded(cell.get_style(), None, false);
            self.set_content(place, Cell::EmptyCell { s });
        }
    }

    fn clear_formats(&mut self, area: Area) -> Result<()> {
        let normal = self.styles.get(0).clone();
        self.reformat(area, &|style| {
            style.clone_from(&normal);
            Ok(())
        })?;
        if !self.rich.is_empty() {
            for (place, _) in self.cells_in(area) {
                self.flatten(place);
            }
        }
        self.unmerge(area);
        self.cut_regions(FORMATS, area);
        Ok(())
    }

    pub(crate) fn unmerge(&mut self, area: Area) {
        self.sheets[area.sheet].merges.retain(|merge| !merge.overlaps(area));
        self.engine.touch();
    }

    /// Keeps the first value, which moves to the first cell, and discards the others without a
    /// word.
    pub(crate) fn merge(&mut self, mut area: Area) -> Result<()> {
        self.sheets[area.sheet].check_unprotected()?;
        while let Some(merge) = self.sheets[area.sheet]
            .merges
            .iter()
            .find(|merge| merge.overlaps(area) && !area.covers(**merge))
        {
            area = area.union(*merge);
        }
        if area.size() > MAX_CELLS / 5 {
            return Err(Error::lacks("merging more than 1,000,000 cells"));
        } else if area.size() == 1 {
            return Ok(());
        } else if self.tables.iter().any(|table| table.area.overlaps(area)) {
            return Err(invalid_operation("The cells of a table cannot be merged."));
        }
        self.check_writable(&[area])?;
        if self.arrays(area.sheet, ArrayKind::Cse).iter().any(|array| array.overlaps(area)) {
            return Err(invalid_operation("Array formulas are not valid in merged cells."));
        }
        for place in area.places() {
            self.unspill(place);
        }
        let first = area.first();
        let kept = area.places().find(|place| self.content(*place) != Content::Empty);
        let cell = kept.and_then(|place| Some(self.cell(place)?.into_owned()));
        let style = self.format(first).clone();
        let formula = kept.and_then(|place| self.sheets[area.sheet].formulas.remove(&place.key()));
        self.empty(area);
        if let Some(cell) = cell {
            self.put(first, cell);
        }
        self.sheets[area.sheet].formulas.extend(formula.map(|formula| (first.key(), formula)));
        self.sheets[area.sheet].links.retain(|&(row, column), _| {
            (row, column) == first.key() || !area.contains(area.at(row, column))
        });
        for place in area.places() {
            let mut style = style.clone();
            let inner = EDGES.iter().filter(|edge| {
                place.offset(edge.2, edge.3).is_some_and(|beyond| area.contains(beyond))
            });
            for (side, ..) in inner {
                if own(&style, side).is_some() {
                    set_own(&mut style, side, None);
                }
            }
            let style = self.style_for(style);
            self.restyle(place, style);
        }
        self.unmerge(area);
        self.sheets[area.sheet].merges.push(area);
        if kept.is_some_and(|kept| kept != first) {
            self.unlink();
        }
        Ok(())
    }
}
