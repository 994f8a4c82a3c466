//! What cells read as.

use ironcalc::base::expressions::token::Error as CellError;
use ironcalc::base::formatter::lexer::is_likely_date_number_format;
use ironcalc::base::number_format::format_number;
use ironcalc::base::types::{ArrayKind, Cell, FormulaValue, SpillValue};
use serde_json::Value;

use super::Workbook;
use super::area::{Area, Place};
use super::formats::{GENERAL, TEXT};

/// A read of more cells than this gives null.
pub const MOST_CELLS: usize = 5_000_000;

#[derive(PartialEq)]
pub enum Content {
    Empty,
    Number(f64),
    Text(String),
    Boolean(bool),
    Error(CellError),
}

impl Content {
    /// An `Excel.RangeValueType`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Empty => "Empty",
            Self::Number(_) => "Double",
            Self::Text(_) => "String",
            Self::Boolean(_) => "Boolean",
            Self::Error(_) => "Error",
        }
    }

    pub fn into_value(self) -> Value {
        match self {
            Self::Empty => "".into(),
            // Without a needless ".0", which would count towards the payload limit.
            Self::Number(number) if number == f64::from(number as i32) => (number as i32).into(),
            Self::Number(number) => number.into(),
            Self::Text(text) => text.into(),
            Self::Boolean(boolean) => boolean.into(),
            Self::Error(error) => error.to_string().into(),
        }
    }
}

/// `Some` if all are the same, which is how Office reads a property of many cells.
pub fn uniform<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

impl Workbook {
    /// One value for each cell, or null for an area that is unbounded or too large.
    pub(super) fn matrix(&mut self, area: Area, read: fn(&Self, Place) -> Value) -> Value {
        if area.is_unbounded() || area.height() * area.width() > MOST_CELLS {
            return Value::Null;
        }
        self.engine.calculate();
        area.rows()
            .map(|row| area.columns().map(|column| read(self, area.at(row, column))).collect::<Value>())
            .collect()
    }

    pub(super) fn content(&self, place: Place) -> Content {
        let Some(cell) = self.engine.cell(place) else { return Content::Empty };
        let content = match &*cell {
            Cell::EmptyCell { .. } => Content::Empty,
            Cell::NumberCell { v, .. } | Cell::SpillCell { v: SpillValue::Number(v), .. } => Content::Number(*v),
            Cell::BooleanCell { v, .. } | Cell::SpillCell { v: SpillValue::Boolean(v), .. } => Content::Boolean(*v),
            Cell::ErrorCell { ei, .. } | Cell::SpillCell { v: SpillValue::Error(ei), .. } => Content::Error(ei.clone()),
            Cell::SpillCell { v: SpillValue::Text(text), .. } => Content::Text(text.clone()),
            Cell::SharedString { si, .. } => {
                Content::Text(self.engine.model.workbook.shared_strings.get(*si as usize).cloned().unwrap_or_default())
            }
            Cell::CellFormula { v, .. } | Cell::ArrayFormula { v, .. } => match v {
                FormulaValue::Unevaluated => Content::Number(0.0),
                FormulaValue::Number(number) => Content::Number(*number),
                FormulaValue::Boolean(boolean) => Content::Boolean(*boolean),
                FormulaValue::Text(text) => Content::Text(text.clone()),
                FormulaValue::Error { ei, .. } => Content::Error(ei.clone()),
            },
        };
        // Excel has no error value for a circular reference: it shows zero.
        if content == Content::Error(CellError::CIRC) { Content::Number(0.0) } else { content }
    }

    /// What `formulas` gives: the formula, or else the value without its apostrophe (OfficeDev/office-js#6687).
    pub(super) fn formula_or_value(&self, place: Place) -> Value {
        let formula = match self.engine.cell(place).as_deref() {
            Some(Cell::SpillCell { .. }) => match self.fixed_array(place) {
                Some(array) => self.formula(array.first()),
                None => Some(String::new()),
            },
            _ => self.formula(place),
        };
        formula.map_or_else(|| self.content(place).into_value(), Value::from)
    }

    /// The area of the legacy array formula that a cell is part of.
    pub(super) fn fixed_array(&self, place: Place) -> Option<Area> {
        let anchor = match *self.engine.cell(place)? {
            Cell::SpillCell { a: (row, column), .. } => Place { row, column, ..place },
            _ => place,
        };
        match *self.engine.cell(anchor)? {
            Cell::ArrayFormula { kind: ArrayKind::Cse, r: (width, height), .. } => Some(anchor.extended(height, width)),
            _ => None,
        }
    }

    pub(super) fn text(&self, place: Place) -> String {
        match self.content(place) {
            Content::Empty => String::new(),
            Content::Text(text) => text,
            Content::Boolean(boolean) => boolean.to_string().to_uppercase(),
            Content::Error(error) => error.to_string(),
            Content::Number(number) => {
                let code = Some(&*self.format(place).code).filter(|code| *code != TEXT).unwrap_or(GENERAL);
                let is_date = self.date_offset > 0.0 && is_likely_date_number_format(code) && !code.contains("[h");
                let formatted = format_number(if is_date { number + self.date_offset } else { number }, code, "en");
                if formatted.error.is_none() { formatted.text } else { format_number(number, GENERAL, "en").text }
            }
        }
    }

    pub(super) fn used_area(&self, sheet: usize, values_only: bool) -> Option<Area> {
        let grid = self.grid(sheet);
        let cells = grid.sheet_data.cells().filter(|(_, _, cell)| match **cell {
            Cell::EmptyCell { s } => s != 0 && !values_only,
            _ => true,
        });
        let merges = self.merges(sheet).filter(|_| !values_only);
        cells.map(|(row, column, _)| Place { sheet, row, column }.area()).chain(merges).reduce(Area::union)
    }

    pub(super) fn merges(&self, sheet: usize) -> impl Iterator<Item = Area> {
        self.grid(sheet).merged_cells.iter().map(move |merge| Area::of_merge(sheet, merge))
    }

    pub(super) fn is_column_hidden(&self, sheet: usize, column: i32) -> bool {
        self.grid(sheet).is_column_hidden(column).unwrap_or(false)
    }

    /// A property of the cells' format, if they all agree on it.
    pub(super) fn shared<T: PartialEq>(&self, mut area: Area, read: fn(&Self, Place) -> T) -> Option<T> {
        if area.is_unbounded() || area.height() * area.width() > MOST_CELLS {
            // The first row beyond the used ones stands for all the rest.
            let used = self.used_area(area.sheet, false).map_or(0, |used| used.bottom);
            area.bottom = (used + 1).clamp(area.top, area.bottom);
        }
        uniform(area.places().map(|place| read(self, place)))
    }
}
