//! Addresses, and the values of cells. `Delta` and all that it holds are packed as postcard.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::edit::{self, CellFormat, LineSize};
use crate::model::{a1, band, cell, workbook};

#[derive(Clone, Serialize, Deserialize)]
pub struct Position {
    row: u32,
    column: u32,
}

impl From<a1::Position> for Position {
    fn from(position: a1::Position) -> Self {
        Self { row: position.row, column: position.column }
    }
}

impl From<Position> for a1::Position {
    fn from(stored: Position) -> Self {
        Self { row: stored.row, column: stored.column }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Area {
    first: Position,
    last: Position,
}

impl From<a1::Area> for Area {
    fn from(area: a1::Area) -> Self {
        Self { first: area.first.into(), last: area.last.into() }
    }
}

impl From<Area> for a1::Area {
    fn from(stored: Area) -> Self {
        Self { first: stored.first.into(), last: stored.last.into() }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Axis {
    Rows,
    Columns,
}

impl From<band::Axis> for Axis {
    fn from(axis: band::Axis) -> Self {
        match axis {
            band::Axis::Rows => Self::Rows,
            band::Axis::Columns => Self::Columns,
        }
    }
}

impl From<Axis> for band::Axis {
    fn from(stored: Axis) -> Self {
        match stored {
            Axis::Rows => Self::Rows,
            Axis::Columns => Self::Columns,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Band {
    axis: Axis,
    first: u32,
    last: u32,
}

impl From<band::Band> for Band {
    fn from(band: band::Band) -> Self {
        Self { axis: band.axis.into(), first: band.first, last: band.last }
    }
}

impl From<Band> for band::Band {
    fn from(stored: Band) -> Self {
        Self { axis: stored.axis.into(), first: stored.first, last: stored.last }
    }
}

#[derive(Serialize, Deserialize)]
pub struct SheetRef {
    id: String,
    name: String,
}

impl From<workbook::SheetRef> for SheetRef {
    fn from(sheet: workbook::SheetRef) -> Self {
        Self { id: sheet.id, name: sheet.name }
    }
}

impl From<SheetRef> for workbook::SheetRef {
    fn from(stored: SheetRef) -> Self {
        Self { id: stored.id, name: stored.name }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Delta<T> {
    at: Position,
    before: T,
    after: T,
}

impl<T> Delta<T> {
    pub fn new<V: Into<T>>(delta: edit::Delta<V>) -> Self {
        Self { at: delta.at.into(), before: delta.before.into(), after: delta.after.into() }
    }

    pub fn into_delta<V: From<T>>(self) -> edit::Delta<V> {
        edit::Delta { at: self.at.into(), before: self.before.into(), after: self.after.into() }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Content {
    Empty,
    Number(f64),
    Bool(bool),
    Text(Rc<str>),
    Error(Rc<str>),
    Formula(Rc<str>),
    Rich(Rc<str>),
}

impl From<cell::Content> for Content {
    fn from(content: cell::Content) -> Self {
        match content {
            cell::Content::Empty => Self::Empty,
            cell::Content::Number(number) => Self::Number(number),
            cell::Content::Bool(value) => Self::Bool(value),
            cell::Content::Text(text) => Self::Text(text),
            cell::Content::Error(text) => Self::Error(text),
            cell::Content::Formula(text) => Self::Formula(text),
            cell::Content::RichValue(text) => Self::Rich(text),
        }
    }
}

impl From<Content> for cell::Content {
    fn from(stored: Content) -> Self {
        match stored {
            Content::Empty => Self::Empty,
            Content::Number(number) => Self::Number(number),
            Content::Bool(value) => Self::Bool(value),
            Content::Text(text) => Self::Text(text),
            Content::Error(text) => Self::Error(text),
            Content::Formula(text) => Self::Formula(text),
            Content::Rich(text) => Self::RichValue(text),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Cell {
    content: Content,
    format: Rc<str>,
}

impl From<cell::Cell> for Cell {
    fn from(cell: cell::Cell) -> Self {
        Self { content: cell.content.into(), format: cell.format }
    }
}

impl From<Cell> for cell::Cell {
    fn from(stored: Cell) -> Self {
        Self::new(stored.content.into(), stored.format)
    }
}

/// The formatting of a cell, as the text of a JSON array.
#[derive(Clone, Serialize, Deserialize)]
pub struct Look(Rc<str>);

impl From<CellFormat> for Look {
    fn from(format: CellFormat) -> Self {
        Self(format.json)
    }
}

impl From<Look> for CellFormat {
    fn from(Look(json): Look) -> Self {
        Self { json }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Line {
    size: f64,
    is_standard: bool,
    is_hidden: bool,
}

impl From<LineSize> for Line {
    fn from(size: LineSize) -> Self {
        Self { size: size.points, is_standard: size.is_standard, is_hidden: size.is_hidden }
    }
}

impl From<Line> for LineSize {
    fn from(stored: Line) -> Self {
        Self { points: stored.size, is_standard: stored.is_standard, is_hidden: stored.is_hidden }
    }
}
