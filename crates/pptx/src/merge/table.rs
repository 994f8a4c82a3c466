//! Merging a table, cell by cell.

use deskhand_ooxml::{Element, Xml};

use super::grid::{Source, Texts, merge_grid};
use super::{Merger, shell};
use crate::Sides;
use crate::table::{self, blank_copy};
use crate::{DrawingXml, digest, text};

impl Merger<'_> {
    /// The sides are `tbl` elements.
    pub(super) fn merge_table(&self, tables: Sides<&Xml>) -> Xml {
        let rows = tables.map(|table| table.named("tr").collect::<Vec<_>>());
        let columns = tables.map(|table| -> Vec<&Xml> {
            table.named("tblGrid").flat_map(|grid| grid.named("gridCol")).collect()
        });
        let each_cell = |read: fn(&Xml) -> String| -> Sides<Texts> {
            tables.map(|table| table::map_cells(table, read))
        };
        let looks = each_cell(|cell| digest::of_element(cell, None));
        let grid = merge_grid(each_cell(text::plain).as_ref(), looks.as_ref(), self.keep);
        self.is_incomplete.set(grid.is_incomplete);

        // A cell that is merged with others counts the rows and columns that it spans.
        let is_as = |index_of: fn(&Source) -> Option<usize>, rows: usize, columns: usize| {
            let indexes = |count| (0..count).map(Some);
            grid.lines.rows.iter().map(index_of).eq(indexes(rows))
                && grid.lines.columns.iter().map(index_of).eq(indexes(columns))
        };
        let has_known_shape = is_as(|line| line.ours, rows.ours.len(), columns.ours.len())
            || is_as(|line| line.theirs, rows.theirs.len(), columns.theirs.len());
        let sides_of_cell = |row, column| {
            let cell = |(rows, indexes): (&Vec<&'_ Xml>, Option<(usize, usize)>)| -> Option<Xml> {
                let (row, column) = indexes?;
                rows.get(row)?.named("tc").nth(column).cloned()
            };
            rows.as_ref().zip(grid.cell(row, column)).map(cell)
        };

        let mut merged = shell(tables.theirs);
        merged.children.extend(self.merge_element(tables.map(|table| table.child("tblPr"))));
        let new_columns = grid.lines.columns.iter().filter_map(|source| {
            self.merge_line(columns.as_ref().zip(*source).map(|(all, at)| all.get(at?).copied()))
        });
        merged.children.push(Xml { children: new_columns.collect(), ..Xml::new("a:tblGrid") });
        for row in &grid.lines.rows {
            let without_cells = rows.as_ref().zip(*row).map(|(all, at)| {
                let mut own = (*all.get(at?)?).clone();
                own.remove_children("tc");
                Some(own)
            });
            let Some(mut new_row) = self.merge_line(without_cells.as_ref().map(Option::as_ref))
            else {
                continue;
            };
            let mut cells: Vec<Option<Xml>> = Vec::new();
            for column in &grid.lines.columns {
                let sides = sides_of_cell(*row, *column);
                cells.push(self.merge_line(sides.as_ref().map(Option::as_ref)));
            }
            // A row of ours meets a column of theirs in a cell that neither has.
            let blank = cells.iter().flatten().next().map_or(Xml::new("a:tc"), blank_copy);
            for cell in cells {
                new_row.push_before_extensions(cell.unwrap_or_else(|| blank.clone()));
            }
            merged.children.push(new_row);
        }
        let is_empty = grid.lines.rows.is_empty() || grid.lines.columns.is_empty();
        if is_empty || !(has_known_shape || table::has_sound_merges(&merged)) {
            return self.merge_whole(tables.map(Some)).unwrap_or(tables.theirs).clone();
        }
        merged
    }

    /// A row, a column or a cell that is in the result, although not every side may have it.
    fn merge_line(&self, sides: Sides<Option<&Xml>>) -> Option<Xml> {
        match sides.transpose() {
            Some(_) => self.merge_element(sides),
            None => sides.theirs.or(sides.ours).cloned(),
        }
    }
}
