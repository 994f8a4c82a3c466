//! Moving whole rows or columns, as Cut and Insert Cut Cells do.

use ironcalc::base::types::ArrayKind;

use super::area::{Area, Axis, Place};
use super::shift::Shift;
use crate::excel::Workbook;
use crate::excel::data::tables::Table;
use crate::excel::worksheets::sheet::invalid_operation;
use crate::protocol::{Error, Result};

#[derive(Clone, Copy)]
struct Move {
    /// The lines that are cut.
    band: Area,
    axis: Axis,
    /// The line that they go before, which is outside them.
    before: i32,
}

impl Move {
    /// The band and the lines that it passes.
    fn stretch(self) -> Area {
        let (first, last) = self.band.span(self.axis);
        self.band.with_span(self.axis, (first.min(self.before), last.max(self.before - 1)))
    }

    /// What lies within the band goes with it. The rest sees an insertion and a deletion.
    fn area(self, area: Area) -> Option<Area> {
        let Self { band, axis, before } = self;
        let (first, last) = band.span(axis);
        if band.covers(area) {
            let step = if before < first { before - first } else { before - last - 1 };
            let (from, to) = area.span(axis);
            return Some(area.with_span(axis, (from + step, to + step)));
        }
        let gap = band.with_span(axis, (before, before + last - first));
        let insertion = Shift { gap, axis, inserts: true };
        let deletion = Shift { gap: insertion.area(band)?, axis, inserts: false };
        deletion.area(insertion.area(area)?)
    }

    /// A table or a rule within which lines only change places keeps its cells.
    fn region(self, area: Area) -> Option<Area> {
        let widened = area.with_span(self.axis.other(), (1, self.axis.other().last()));
        if widened.covers(self.stretch()) { Some(area) } else { self.area(area) }
    }

    fn place(self, place: Place) -> Place {
        self.area(place.area()).map_or(place, Area::first)
    }

    fn line(self, number: i32) -> i32 {
        let line = self.band.line(self.axis, number);
        self.area(line).map_or(number, |moved| moved.first_line(self.axis))
    }

    /// Lines may change places within a table, and a table may move whole.
    fn spares(self, table: &Table) -> bool {
        let inner = if self.axis == Axis::Rows { table.body() } else { table.area };
        let (first, last) = self.stretch().span(self.axis);
        let is_within = [first, last].iter().all(|line| inner.lines(self.axis).contains(line));
        is_within || self.keeps_whole(table.area)
    }

    fn keeps_whole(self, area: Area) -> bool {
        let (first, last) = area.span(self.axis);
        let is_split = first < self.before && self.before <= last;
        self.band.covers(area) || !self.band.overlaps(area) && !is_split
    }
}

impl Workbook {
    /// References follow the cells. Pictures, charts and the sheet's filter stay where they are.
    pub(crate) fn move_lines(&mut self, band: Area, axis: Axis, before: i32) -> Result<()> {
        if (band.first_line(axis)..=band.last_line(axis) + 1).contains(&before) {
            return Err(invalid_operation("The cells cannot be moved to where they are."));
        }
        let cut = Move { band, axis, before };
        self.check_move(cut)?;
        for array in self.arrays(band.sheet, ArrayKind::Dynamic) {
            self.unspill(array.first());
        }
        for table in self.tables.clone().iter().filter(|table| table.area.overlaps(cut.stretch())) {
            let area = cut.region(table.area).unwrap_or(table.area);
            let moved = |old| if axis == Axis::Rows { old } else { cut.line(old) };
            let source = |column| table.area.columns().position(|old| moved(old) == column);
            self.reshape(table, area, &Vec::from_iter(area.columns().map(source)));
        }
        self.carry_cells(cut);
        self.move_notes(band.sheet, &|place| Some(cut.place(place)));
        self.move_regions(band.sheet, &|area| cut.region(area));
        self.move_references(band.sheet, &|area| cut.area(area));
        Ok(())
    }

    fn check_move(&mut self, cut: Move) -> Result<()> {
        let sheet = cut.band.sheet;
        self.sheets[sheet].check_unprotected()?;
        self.check_writable(&[cut.stretch()])?;
        if self.arrays(sheet, ArrayKind::Cse).iter().any(|array| array.overlaps(cut.stretch())) {
            return Err(Error::lacks("moving lines past a legacy array"));
        }
        if !self.sheets[sheet].merges.iter().all(|merge| cut.keeps_whole(*merge)) {
            return Err(invalid_operation("This would move part of a merged cell."));
        }
        if !self.tables.iter().all(|table| table.area.sheet != sheet || cut.spares(table)) {
            return Err(Error::lacks("moving lines into or out of a table"));
        }
        Ok(())
    }

    fn carry_cells(&mut self, cut: Move) {
        let cells = self.cells_in(cut.stretch());
        for (place, _) in &cells {
            self.replace(*place, None);
        }
        for (place, cell) in cells {
            self.replace(cut.place(place), Some(cell));
        }
        let sheet = &mut self.sheets[cut.band.sheet];
        let moved = |(row, column)| cut.place(cut.band.at(row, column)).key();
        let formulas = std::mem::take(&mut sheet.formulas).into_iter();
        sheet.formulas = formulas.map(|(key, formula)| (moved(key), formula)).collect();
        let links = std::mem::take(&mut sheet.links).into_iter();
        sheet.links = links.map(|(key, link)| (moved(key), link)).collect();
        sheet.merges = sheet.merges.iter().filter_map(|merge| cut.area(*merge)).collect();
        let lines = sheet.lines_mut(cut.axis);
        *lines = std::mem::take(lines).into_iter().map(|(at, line)| (cut.line(at), line)).collect();
    }
}
