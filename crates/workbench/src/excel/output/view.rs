//! The workbook as the workbench page draws it: a window of the active sheet that holds the
//! selection.

use ironcalc::base::expressions::utils::quote_name;
use serde_json::{Value, json};

use crate::excel::Workbook;
use crate::excel::grid::area::{Area, Axis, LAST_COLUMN, LAST_ROW, Place, column_name};
use crate::excel::grid::read::Content;

const ROWS: i32 = 100;
const COLUMNS: i32 = 26;
/// The page's letters are wider than Excel's.
const ZOOM: f64 = 1.3;

/// The rows or columns of the page of `size` that holds `wanted`.
fn page(wanted: i32, size: i32, last: i32) -> impl Iterator<Item = i32> {
    let first = (wanted - 1) / size * size + 1;
    first..=last.min(first + size - 1)
}

impl Workbook {
    pub(crate) fn draw(&mut self) -> Value {
        let sheet = self.active;
        let selected = self.sheets[sheet].selection[0];
        let rows = page(selected.top, ROWS, LAST_ROW)
            .filter(|row| !self.sheets[sheet].is_hidden(Axis::Rows, *row));
        let rows: Vec<_> = rows.collect();
        let columns = page(selected.left, COLUMNS, LAST_COLUMN)
            .filter(|column| !self.sheets[sheet].is_hidden(Axis::Columns, *column));
        let columns: Vec<_> = columns.collect();
        self.calculate_for(Area {
            top: 1.max(selected.top - ROWS),
            bottom: selected.top + ROWS,
            ..Area::whole(sheet)
        });

        let grid = &self.sheets[sheet];
        let tabs =
            self.order().into_iter().filter(|tab| self.sheets[*tab].is_visible()).map(|tab| {
                let reference = self.addresses(&self.sheets[tab].selection, ",");
                json!({"name": self.sheets[tab].name, "ref": reference, "active": tab == sheet})
            });
        let heading = |&column: &i32| {
            json!({
                "name": column_name(column),
                "width": f64::from(grid.pixels(Axis::Columns, column)) * ZOOM,
            })
        };
        let line = |&row: &i32| {
            let cells = columns
                .iter()
                .map(|&column| self.draw_cell(Place { sheet, row, column }, &rows, &columns));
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
        let area = self.sheets[place.sheet]
            .merges
            .iter()
            .copied()
            .find(|merge| merge.contains(place))
            .unwrap_or(place.area());
        let rows: Vec<_> = rows.iter().filter(|row| area.rows().contains(row)).collect();
        let columns: Vec<_> =
            columns.iter().filter(|column| area.columns().contains(column)).collect();
        if (*rows[0], *columns[0]) != (place.row, place.column) {
            return Value::Null;
        }
        let look = |path| self.look(self.format(place), path);
        let looks = [
            ("bold", look("font.bold") == true),
            ("italic", look("font.italic") == true),
            ("underline", look("font.underline") != "None"),
            ("right", matches!(self.content(place), Content::Number(_))),
            (
                "overflows",
                self.content(Place { column: area.right + 1, ..place }) == Content::Empty,
            ),
            (
                "selected",
                self.sheets[place.sheet].selection.iter().any(|selected| selected.overlaps(area)),
            ),
        ];
        json!({
            "text": self.text(area.first()),
            "looks": looks.into_iter().filter_map(|(look, on)| on.then_some(look)).collect::<Value>(),
            "fill": if look("fill.pattern") == "None" { "".into() } else { look("fill.color") },
            "color": look("font.color"),
            "rows": rows.len(),
            "columns": columns.len(),
        })
    }
}
