//! Inserting and deleting rows, columns and cells, and all that moves with them.

use ironcalc::base::types::{ArrayKind, Cell};

use super::area::{Area, Axis, Place};
use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::excel::formatting::rows_columns::Line;
use crate::excel::formula::syntax::{Kind, LOST};
use crate::excel::rules::regions;
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::Result;

#[derive(Clone, Copy)]
pub struct Shift {
    /// The cells that come or go.
    pub gap: Area,
    /// Whether it is rows that move, or columns.
    pub axis: Axis,
    pub inserts: bool,
}

impl Shift {
    /// The cells from the gap to the sheet's far edge.
    pub fn moving(self) -> Area {
        self.gap.with_span(self.axis, (self.gap.first_line(self.axis), self.axis.last()))
    }

    /// Whether `area` lies wholly within the rows or columns along which cells move.
    pub fn carries(self, area: Area) -> bool {
        self.gap.with_span(self.axis, (1, self.axis.last())).covers(area)
    }

    /// Where a stretch of lines ends up, if any of it is left.
    pub fn span(self, (first, last): (i32, i32)) -> Option<(i32, i32)> {
        let (start, end) = self.gap.span(self.axis);
        let edge = self.axis.last();
        let count = end - start + 1;
        let (new_first, new_last) = match self.inserts {
            _ if (first, last) == (1, edge) => (first, last),
            true => (
                if first < start { first } else { first + count },
                if last < start { last } else { edge.min(last + count) },
            ),
            false => (
                first.min(start).max(first - count),
                if last == edge && first < last {
                    last
                } else {
                    last.min(start - 1).max(last - count)
                },
            ),
        };
        let is_deleted = !self.inserts && start <= first && last <= end;
        if new_first <= new_last && !is_deleted { Some((new_first, new_last)) } else { None }
    }

    pub fn line(self, number: i32) -> Option<i32> {
        self.span((number, number)).map(|(number, _)| number)
    }

    pub fn area(self, area: Area) -> Option<Area> {
        if self.carries(area) {
            Some(area.with_span(self.axis, self.span(area.span(self.axis))?))
        } else {
            Some(area)
        }
    }

    pub fn place(self, place: Place) -> Option<Place> {
        self.area(place.area()).map(Area::first)
    }

    /// Moves the `ref` of a filter, of its columns and of its sort, among the children of `owner`.
    pub fn move_filter(self, owner: &mut Element) {
        let area = |element: &Element| Area::parse(self.gap.sheet, element.get("ref")?);
        if self.axis == Axis::Columns
            && let Some(filter) = owner.at_mut("autoFilter")
            && let Some((old, new)) = area(filter)
                .filter(|old| self.carries(*old))
                .and_then(|old| Some((old, self.area(old)?)))
        {
            filter.children.retain_mut(|column| {
                let Some(index) = column.number::<i32>("colId") else { return true };
                self.line(old.left + index)
                    .map(|moved| column.set("colId", moved - new.left))
                    .is_some()
            });
        }
        owner.visit(&mut |parent| {
            parent.children.retain_mut(|child| match area(child) {
                Some(old)
                    if matches!(child.local(), "autoFilter" | "sortState" | "sortCondition") =>
                {
                    self.area(old).map(|new| child.set("ref", new.corners())).is_some()
                }
                _ => true,
            });
        });
    }

    /// Moves the corners of pictures and charts. One that is only tied to its first cell keeps its
    /// size.
    fn move_anchors(self, drawing: &mut Element) {
        let (line, offset) =
            if self.axis == Axis::Rows { ("row", "rowOff") } else { ("col", "colOff") };
        drawing.visit(&mut |anchor| {
            let mode = anchor.get("editAs").unwrap_or_default().to_owned();
            let mut step = 0;
            for corner in anchor
                .children
                .iter_mut()
                .filter(|child| (child.is("from") || child.is("to")) && mode != "absolute")
            {
                let Some(old) =
                    corner.at(line).and_then(|position| position.text.parse::<i32>().ok())
                else {
                    continue;
                };
                let moved = if corner.is("to") && mode == "oneCell" {
                    Some(old + 1 + step)
                } else {
                    self.line(old + 1)
                };
                step = moved.unwrap_or(self.gap.first_line(self.axis)) - 1 - old;
                if let Some(position) = corner.at_mut(line) {
                    position.text = (old + step).to_string();
                }
                if moved.is_none()
                    && let Some(distance) = corner.at_mut(offset)
                {
                    distance.text = "0".into();
                }
            }
        });
    }
}

impl Workbook {
    fn check_shift(&mut self, shift: Shift) -> Result<()> {
        let Shift { gap, axis, inserts } = shift;
        let moving = shift.moving();
        let sheet = &self.sheets[gap.sheet];
        if gap.is_whole(axis) {
            sheet.check_allows(&format!("{}{axis:?}", if inserts { "insert" } else { "delete" }))?
        } else {
            sheet.check_unprotected()?
        }
        if !inserts {
            self.check_unlocked(gap)?;
        }
        let is_torn = |area: &Area| area.overlaps(moving) && !shift.carries(*area);
        let is_split = |area: &Area| shift.area(*area).is_some_and(|new| new.size() != area.size());
        let tables = self.tables.iter().map(|table| &table.area);
        if self.sheets[gap.sheet].merges.iter().chain(tables).any(is_torn) {
            return Err(invalid_operation("This would move part of a table or of a merged cell."));
        } else if self.pivot_areas(gap.sheet).iter().any(|area| is_torn(area) || is_split(area)) {
            return Err(invalid_operation("This would affect a PivotTable."));
        } else if self
            .arrays(gap.sheet, ArrayKind::Cse)
            .iter()
            .any(|area| is_torn(area) || is_split(area))
        {
            return Err(invalid_operation("You cannot change part of an array."));
        }
        let edge =
            gap.with_span(axis, (axis.last() + 1 - gap.lines(axis).count() as i32, axis.last()));
        if inserts && self.used_part(edge, true).is_some() {
            return Err(crate::protocol::Error::new(
                "InsertDeleteConflict",
                "This would push cells that are not empty off the sheet.",
            ));
        }
        self.check_tables_survive(shift)
    }

    /// As with a write, a deletion passes over the rows that a filter hides.
    pub(crate) fn shift_shown(&mut self, shift: Shift) -> Result<()> {
        if shift.inserts || shift.axis == Axis::Columns {
            return self.shift(shift);
        }
        let gaps = self.unfiltered_parts(shift.gap);
        gaps.into_iter().rev().try_for_each(|gap| self.shift(Shift { gap, ..shift }))
    }

    pub(crate) fn shift(&mut self, shift: Shift) -> Result<()> {
        let Shift { gap, axis, inserts } = shift;
        self.check_shift(shift)?;
        for array in self.arrays(gap.sheet, ArrayKind::Dynamic) {
            self.unspill(array.first());
        }
        if !inserts {
            for kind in regions::ALL {
                self.cut_regions(kind, gap);
            }
        }
        let new_cells = self.shift_tables(shift);
        self.move_cells(shift);
        self.move_notes(gap.sheet, &|place| shift.place(place));
        // What ends just before new lines spreads into them, as formats do.
        let spread = |area: Area| {
            if inserts && shift.carries(area) && area.last_line(axis) + 1 == gap.first_line(axis) {
                Some(area.with_span(axis, (area.first_line(axis), gap.last_line(axis))))
            } else {
                shift.area(area)
            }
        };
        self.move_regions(gap.sheet, &spread);
        self.shift_pivots(shift);

        let sheet = &mut self.sheets[gap.sheet];
        sheet.merges = sheet
            .merges
            .iter()
            .filter_map(|merge| shift.area(*merge))
            .filter(|merge| merge.size() > 1)
            .collect();
        shift.move_filter(&mut sheet.part.tree);
        if gap.is_whole(axis) {
            for drawing in sheet.part.all_mut("drawing") {
                shift.move_anchors(&mut drawing.tree);
            }
            sheet.shift_page(shift);
        }
        self.move_references(gap.sheet, &|area| shift.area(area));
        self.shifts.push(shift);
        for area in new_cells {
            self.fill_table_part(area);
        }
        Ok(())
    }

    /// Makes every formula follow the cells of `sheet`. `to` gives nothing for cells that are gone.
    pub(crate) fn move_references(&mut self, sheet: usize, to: &dyn Fn(Area) -> Option<Area>) {
        let name = self.sheets[sheet].name.clone();
        self.rewrite_everywhere(&mut |home, token| {
            let Kind::Reference(reference) = token.kind else { return None };
            let is_here =
                token.names_sheet(&name) || token.prefix.is_empty() && home?.sheet == sheet;
            if !is_here {
                return None;
            }
            let old = reference.area(sheet);
            match to(old) {
                Some(new) => {
                    if new != old {
                        Some(format!("{}{}", token.prefix, reference.to(new)))
                    } else {
                        None
                    }
                }
                None => Some(format!("{}{LOST}", token.prefix)),
            }
        });
    }

    fn move_cells(&mut self, shift: Shift) {
        let Shift { gap, axis, inserts } = shift;
        let mut cells = self.cells_in(shift.moving());
        let start = gap.first_line(axis);
        let count = gap.lines(axis).count() as i32;
        let step = if inserts { count } else { -count };
        let (down, across) = if axis == Axis::Rows { (step, 0) } else { (0, step) };
        self.engine.censuses.remove(&gap.sheet);
        let data = &mut self.engine.model.workbook.worksheets[gap.sheet].sheet_data;
        for (place, _) in cells.iter() {
            drop(data.remove_cell(place.row, place.column));
        }
        cells.retain(|(place, _)| {
            inserts
                || if axis == Axis::Rows {
                    place.row > gap.bottom
                } else {
                    place.column > gap.right
                }
        });
        for (place, mut cell) in cells {
            if let Cell::SpillCell { a: (row, column), .. } = &mut cell {
                *row += down;
                *column += across;
            }
            place.offset(down, across).map(|to| data.set_cell(to.row, to.column, cell));
        }

        let sheet = &mut self.sheets[gap.sheet];
        let moved = |(row, column)| shift.place(gap.at(row, column)).map(Place::key);
        sheet.formulas = std::mem::take(&mut sheet.formulas)
            .into_iter()
            .filter_map(|(key, formula)| Some((moved(key)?, formula)))
            .collect();
        sheet.links = std::mem::take(&mut sheet.links)
            .into_iter()
            .filter_map(|(key, link)| Some((moved(key)?, link)))
            .collect();
        if gap.is_whole(axis) {
            let lines = sheet.lines_mut(axis);
            // Lines that come in at the far edge are like the one that was there.
            let keeps_last = !inserts && gap.last_line(axis) < axis.last();
            let last = if keeps_last { lines.get(&axis.last()).cloned() } else { None };
            *lines = std::mem::take(lines)
                .into_iter()
                .filter_map(|(at, line)| Some((shift.line(at)?, line)))
                .collect();
            lines.extend(last.iter().flat_map(|last| {
                (axis.last() - count + 1..=axis.last()).map(|at| (at, last.clone()))
            }));
            if inserts && let Some(before) = lines.get(&(start - 1)).cloned() {
                for at in gap.lines(axis) {
                    sheet.edit_line(axis, at, |properties| {
                        *properties = Line { hidden: false, ..before.clone() }
                    })
                }
            }
        }
        if inserts && start > 1 {
            for (place, cell) in self.cells_in(gap.line(axis, start - 1)) {
                let s = self.recoded(cell.get_style(), None, false);
                for cell in place.area().with_span(axis, gap.span(axis)).places() {
                    self.put(cell, Cell::EmptyCell { s });
                }
            }
        }
    }
}
