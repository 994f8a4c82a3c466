//! The cells, which IronCalc holds, and the area that they take up.

use std::borrow::Cow;

use ironcalc::base::types::{ArrayKind, Cell, FormulaValue, SheetData};

use super::area::{Area, Place};
use crate::excel::Workbook;

/// How many cells each row and each column has: with a value or a format, and with a value.
#[derive(Default)]
pub struct Census([[Vec<i32>; 2]; 2]);

/// In how many of the two ways a cell counts.
fn weight(cell: &Cell) -> usize {
    if let Cell::EmptyCell { s } = cell { usize::from(*s != 0) } else { 2 }
}

impl Census {
    fn count(&mut self, row: i32, column: i32, weight: usize, by: i32) {
        for [rows, columns] in &mut self.0[..weight] {
            for (counts, index) in [(rows, row as usize), (columns, column as usize)] {
                if counts.len() <= index {
                    counts.resize(index + 1, 0);
                }
                counts[index] += by;
            }
        }
    }
}

impl Workbook {
    pub(crate) fn data(&self, sheet: usize) -> &SheetData {
        &self.engine.model.workbook.worksheets[sheet].sheet_data
    }

    pub(crate) fn cell(&self, place: Place) -> Option<Cow<'_, Cell>> {
        self.data(place.sheet).cell(place.row, place.column)
    }

    /// Visits the cells of `area` that exist, row by row.
    pub(crate) fn each_cell(&self, area: Area, visit: &mut dyn FnMut(Place, &Cell)) {
        let data = self.data(area.sheet);
        let rows = if area.height() > 100_000 { data.rows() } else { area.rows().collect() };
        for row in rows.into_iter().filter(|row| area.rows().contains(row)) {
            if area.left == area.right {
                if let Some(cell) = data.cell(row, area.left) {
                    visit(area.at(row, area.left), &cell);
                }
                continue;
            }
            for (column, cell) in data.cells_in_row(row) {
                if area.left <= column && column <= area.right {
                    visit(area.at(row, column), &cell);
                }
            }
        }
    }

    pub(crate) fn cells_in(&self, area: Area) -> Vec<(Place, Cell)> {
        let mut cells = Vec::new();
        self.each_cell(area, &mut |place, cell| cells.push((place, cell.clone())));
        cells
    }

    /// Stores a cell as it is. An empty one that looks like its row or column is not kept.
    pub(crate) fn put(&mut self, place: Place, cell: Cell) {
        let is_needless = matches!(cell, Cell::EmptyCell { s } if s == self.line_style(place));
        self.replace(place, (!is_needless).then_some(cell));
    }

    pub(crate) fn replace(&mut self, Place { sheet, row, column }: Place, cell: Option<Cell>) {
        let data = &mut self.engine.model.workbook.worksheets[sheet].sheet_data;
        let new = cell.as_ref().map_or(0, weight);
        let old = match cell {
            Some(cell) => data.set_cell(row, column, cell),
            None => data.remove_cell(row, column),
        };
        let old = old.as_ref().map_or(0, weight);
        if old != new
            && let Some(census) = self.engine.censuses.get_mut(&sheet)
        {
            census.count(row, column, old, -1);
            census.count(row, column, new, 1);
        }
    }

    /// Replaces what a cell holds, and takes away any formula or spill that was there.
    pub(crate) fn set_content(&mut self, place: Place, cell: Cell) {
        self.unspill(place);
        self.sheets[place.sheet].formulas.remove(&place.key());
        self.put(place, cell);
        self.engine.touch();
    }

    pub(crate) fn text_cell(&mut self, text: &str, s: i32) -> Cell {
        let strings = &mut self.engine.model.workbook.shared_strings;
        strings.push(text.to_owned());
        Cell::SharedString { si: strings.len() as i32 - 1, s }
    }

    pub(crate) fn set_text(&mut self, place: Place, text: &str) {
        let cell = self.text_cell(text, self.style(place));
        self.set_content(place, cell);
    }

    /// Gives a cell another style, and leaves its content.
    pub(crate) fn restyle(&mut self, place: Place, style: i32) {
        let mut cell = self.cell(place).map(Cow::into_owned).unwrap_or_default();
        cell.set_style(style);
        self.put(place, cell);
    }

    /// The area of the array formula, of either kind, that a cell is part of.
    pub(crate) fn array(&self, place: Place, wanted: ArrayKind) -> Option<Area> {
        let anchor = match *self.cell(place)? {
            Cell::SpillCell { a: (row, column), .. } => Place { row, column, ..place },
            Cell::ArrayFormula { .. } => place,
            _ => return None,
        };
        match &*self.cell(anchor)? {
            Cell::ArrayFormula { kind, r: (width, height), .. } if *kind == wanted => {
                Some(anchor.extended(*height, *width))
            }
            _ => None,
        }
    }

    /// Takes back the spill that a cell is part of, so that it is made again or found to be
    /// blocked.
    pub(crate) fn unspill(&mut self, place: Place) {
        let Some(area) = self.array(place, ArrayKind::Dynamic) else { return };
        for (place, cell) in self.cells_in(area) {
            match cell {
                Cell::SpillCell { s, .. } => self.put(place, Cell::EmptyCell { s }),
                Cell::ArrayFormula { f, s, kind, .. } => {
                    self.put(
                        place,
                        Cell::ArrayFormula { f, s, kind, r: (1, 1), v: FormulaValue::Unevaluated },
                    );
                }
                _ => {}
            }
        }
        self.engine.touch();
    }

    /// The array formulas of one kind on a sheet.
    pub(crate) fn arrays(&self, sheet: usize, kind: ArrayKind) -> Vec<Area> {
        let places =
            self.sheets[sheet].formulas.keys().map(|&(row, column)| Place { sheet, row, column });
        places.filter_map(|place| self.array(place, kind.clone())).collect()
    }

    /// Call before asking which cells have a value.
    pub(crate) fn settle_spills(&mut self) {
        self.link();
        if self.engine.may_spill {
            self.calculate();
        }
    }

    pub(crate) fn used_area(&mut self, sheet: usize, values_only: bool) -> Option<Area> {
        self.settle_spills();
        let data = &self.engine.model.workbook.worksheets[sheet].sheet_data;
        let census = self.engine.censuses.entry(sheet).or_insert_with(|| {
            let mut census = Census::default();
            for (row, column, cell) in data.cells() {
                census.count(row, column, weight(&cell), 1);
            }
            census
        });
        let span = |counts: &[i32]| {
            Some((
                counts.iter().position(|count| *count > 0)?,
                counts.iter().rposition(|count| *count > 0)?,
            ))
        };
        let [rows, columns] = &census.0[usize::from(values_only)];
        let cells = span(rows).zip(span(columns)).map(|((top, bottom), (left, right))| {
            let [top, left, bottom, right] = [top, left, bottom, right].map(|number| number as i32);
            Area { sheet, top, left, bottom, right }
        });
        let merges = if values_only { &[] } else { &self.sheets[sheet].merges[..] };
        cells.into_iter().chain(merges.iter().copied()).reduce(Area::union)
    }

    /// The smallest area that holds the used cells of `area`.
    pub(crate) fn used_part(&mut self, area: Area, values_only: bool) -> Option<Area> {
        let used = self.used_area(area.sheet, values_only)?;
        if area.covers(used) {
            return Some(used);
        }
        let merges = if values_only { &[] } else { &self.sheets[area.sheet].merges[..] };
        let mut found =
            merges.iter().filter_map(|merge| merge.intersection(area)).reduce(Area::union);
        self.each_cell(area.intersection(used)?, &mut |place, cell| {
            if weight(cell) > usize::from(values_only) {
                found = Some(found.map_or(place.area(), |found| found.union(place.area())));
            }
        });
        found
    }
}
