//! Calculating only what a read needs. IronCalc always calculates all that it holds, so it is
//! given, for a moment, sheets that hold only the formulas that are read and the cells that those
//! depend on.

use std::collections::HashSet;
use std::sync::Arc;

use ironcalc::base::expressions::parser::Node;
use ironcalc::base::types::{Cell, SheetData};

use super::calculation::Mode;
use crate::excel::Workbook;
use crate::excel::grid::area::{Area, Place};

/// Functions that read more than their arguments say, differ each time, or make an array out of
/// single values.
const OPAQUE: &str = "offset indirect cell sumif averageif subtotal aggregate formulatext \
                      isformula rand randbetween randarray now sequence textsplit munit expand \
                      hstack vstack wraprows wrapcols choosecols chooserows frequency regexextract \
                      makearray linest logest";
/// Past this many cells, and so many for each formula that is read, the whole workbook is
/// calculated instead.
const MAX_CELLS: usize = 50_000;
const MAX_CELLS_PER_FORMULA: usize = 20;

/// A sheet, and the row and column of two corners, each with whether it is absolute or else an
/// offset.
type Reach = (usize, [(i32, bool); 4]);

/// What a formula reads, if that can be told without calculating it.
#[derive(Clone)]
pub struct Precedents(Option<Arc<[Reach]>>);

impl Precedents {
    pub fn are_single_cells(&self) -> bool {
        self.0
            .as_ref()
            .is_some_and(|all| all.iter().all(|(_, corners)| corners[..2] == corners[2..]))
    }
}

fn collect(node: &Node, all: &mut Vec<Reach>) -> Option<()> {
    use Node::*;
    match node {
        BooleanKind(_) | NumberKind(_) | StringKind(_) | ErrorKind(_) | EmptyArgKind => {}
        ReferenceKind { sheet_index, absolute_row, absolute_column, row, column, .. } => {
            let row = (*row, *absolute_row);
            let column = (*column, *absolute_column);
            all.push((*sheet_index as usize, [row, column, row, column]));
        }
        RangeKind {
            sheet_index,
            absolute_row1,
            absolute_column1,
            row1,
            column1,
            absolute_row2,
            absolute_column2,
            row2,
            column2,
            ..
        } => {
            let top = (*row1, *absolute_row1);
            let left = (*column1, *absolute_column1);
            all.push((
                *sheet_index as usize,
                [top, left, (*row2, *absolute_row2), (*column2, *absolute_column2)],
            ));
        }
        OpConcatenateKind { left, right }
        | OpSumKind { left, right, .. }
        | OpProductKind { left, right, .. }
        | OpPowerKind { left, right }
        | CompareKind { left, right, .. } => collect(left, all).and(collect(right, all))?,
        UnaryKind { right: child, .. } | ImplicitIntersection { child, .. } => collect(child, all)?,
        FunctionKind { kind, args } => {
            let name = format!("{kind:?}").to_lowercase();
            if OPAQUE.split(' ').any(|opaque| opaque == name) {
                return None;
            }
            args.iter().try_for_each(|argument| collect(argument, all))?;
        }
        _ => return None,
    }
    Some(())
}

impl Workbook {
    pub(crate) fn precedents(&mut self, sheet: usize, formula: i32) -> Precedents {
        let (syntax, _) = &self.engine.model.parsed_formulas[sheet][formula as usize];
        let find = || {
            let mut all = Vec::new();
            Precedents(collect(syntax, &mut all).map(|()| all.into()))
        };
        self.engine.precedents.entry((sheet, formula)).or_insert_with(find).clone()
    }

    /// Call before reading the values of `area`.
    pub(crate) fn calculate_for(&mut self, area: Area) {
        if !self.engine.stale || self.engine.fresh.iter().any(|fresh| fresh.covers(area)) {
            return;
        }
        self.link();
        let can_be_partial = !self.engine.may_spill && self.engine.mode != Mode::Manual;
        let needed = if can_be_partial { self.needed_for(area) } else { None };
        let Some((mut few, formulas)) = needed else {
            return self.calculate();
        };
        if formulas.is_empty() {
            return;
        }
        let swap = |book: &mut Self, few: &mut [SheetData]| {
            let grids = book.engine.model.workbook.worksheets.iter_mut();
            for (grid, few) in grids.zip(few) {
                std::mem::swap(&mut grid.sheet_data, few);
            }
        };
        swap(self, &mut few);
        self.engine.model.evaluate();
        swap(self, &mut few);
        for place in formulas {
            if let Some(cell) = few[place.sheet].cell(place.row, place.column) {
                self.put(place, cell.into_owned());
            }
        }
        self.engine.fresh.push(area);
    }

    /// The cells that the formulas in `area` need, and which of those are formulas.
    fn needed_for(&mut self, area: Area) -> Option<(Vec<SheetData>, Vec<Place>)> {
        let keys = self.sheets[area.sheet]
            .formulas
            .range((area.top, 0)..(area.bottom + 1, 0))
            .map(|(key, _)| *key);
        let roots = keys.filter(|(_, column)| area.columns().contains(column));
        let mut wanted = Vec::from_iter(roots.map(|(row, column)| area.at(row, column).area()));
        let mut allowance = MAX_CELLS + MAX_CELLS_PER_FORMULA * wanted.len();
        let mut few = vec![SheetData::default(); self.sheets.len()];
        let mut formulas = Vec::new();
        let mut seen = HashSet::new();
        while let Some(next) = wanted.pop() {
            if next.size() > 1 && !seen.insert(next) {
                continue;
            }
            let cells = self.cells_in(next);
            allowance = allowance.checked_sub(cells.len())?;
            for (place, cell) in cells {
                let formula = match cell {
                    Cell::ArrayFormula { .. } | Cell::SpillCell { .. } => return None,
                    _ => cell.get_formula(),
                };
                let (None, Some(formula)) =
                    (few[place.sheet].set_cell(place.row, place.column, cell), formula)
                else {
                    continue;
                };
                formulas.push(place);
                for &(sheet, [top, left, bottom, right]) in
                    self.precedents(place.sheet, formula).0?.iter()
                {
                    let at = |(number, is_absolute), from| {
                        if is_absolute { number } else { from + number }
                    };
                    let corner = |row, column| Place {
                        sheet,
                        row: at(row, place.row),
                        column: at(column, place.column),
                    };
                    wanted.push(corner(top, left).area().union(corner(bottom, right).area()));
                }
            }
        }
        Some((few, formulas))
    }
}
