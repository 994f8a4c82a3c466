//! The workbook as the workbench page draws it: a window of the active sheet that holds the selection.

use ironcalc::base::expressions::utils::quote_name;
use ironcalc::base::types::SheetState;
use serde_json::{Value, json};

use super::Workbook;
use super::area::{LAST_COLUMN, LAST_ROW, Place, column_name};
use super::read::Content;

const ROWS: i32 = 100;
const COLUMNS: i32 = 26;

/// The rows or columns of the page of `size` that holds `wanted`.
fn page(wanted: i32, size: i32, last: i32) -> impl Iterator<Item = i32> {
    let first = (wanted - 1) / size * size + 1;
    first..=last.min(first + size - 1)
}

impl Workbook {
    pub(super) fn draw(&self) -> Value {
        let (sheet, grid) = (self.active, self.grid(self.active));
        let selected = self.sheets[sheet].selection[0];
        let rows = page(selected.top, ROWS, LAST_ROW).filter(|row| !self.sheets[sheet].hidden_rows.contains(row));
        let rows: Vec<_> = rows.collect();
        let columns = page(selected.left, COLUMNS, LAST_COLUMN).filter(|it| !self.is_column_hidden(sheet, *it));
        let columns: Vec<_> = columns.collect();

        let tabs = (0..self.sheets.len()).filter(|tab| self.grid(*tab).state == SheetState::Visible).map(|tab| {
            let reference = self.addresses(&self.sheets[tab].selection, ",");
            json!({"name": self.grid(tab).name, "ref": reference, "active": tab == sheet})
        });
        let heading = |&column: &i32| json!({"name": column_name(column), "width": grid.get_column_width(column).ok()});
        let line = |&row: &i32| {
            let cells = columns.iter().map(|&column| self.draw_cell(Place { sheet, row, column }, &rows, &columns));
            json!({"number": row, "cells": cells.collect::<Value>()})
        };
        json!({
            "sheets": tabs.collect::<Value>(),
            "prefix": quote_name(&grid.name),
            "address": selected.local_address(),
            "formula": self.formula(selected.first()).unwrap_or_else(|| self.text(selected.first())),
            "columns": columns.iter().map(heading).collect::<Value>(),
            "rows": rows.iter().map(line).collect::<Value>(),
        })
    }

    /// Null for a cell that a merge covers.
    fn draw_cell(&self, place: Place, rows: &[i32], columns: &[i32]) -> Value {
        let area = self.merges(place.sheet).find(|merge| merge.contains(place)).unwrap_or(place.area());
        let rows: Vec<_> = rows.iter().filter(|row| area.rows().contains(row)).collect();
        let columns: Vec<_> = columns.iter().filter(|column| area.columns().contains(column)).collect();
        if (*rows[0], *columns[0]) != (place.row, place.column) {
            return Value::Null;
        }
        let book = &self.engine.model.workbook;
        let style = &book.styles.cell_xfs[self.format(place).base];
        let font = book.styles.fonts.get(style.font_id as usize).cloned().unwrap_or_default();
        let looks = [
            ("bold", self.is_bold(place)),
            ("italic", font.i),
            ("underline", font.u),
            ("right", matches!(self.content(place), Content::Number(_))),
            ("overflows", self.content(Place { column: area.right + 1, ..place }) == Content::Empty),
            ("selected", self.sheets[place.sheet].selection.iter().any(|selected| selected.overlaps(area))),
        ];
        json!({
            "text": self.text(area.first()),
            "looks": looks.into_iter().filter_map(|(look, on)| on.then_some(look)).collect::<Value>(),
            "fill": self.own_fill(place).unwrap_or_default(),
            "color": font.color.to_rgb(&book.theme),
            "rows": rows.len(),
            "columns": columns.len(),
        })
    }
}
