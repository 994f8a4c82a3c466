//! The cells of an area.

use super::a1::{Area, Position};
use super::cell::Cell;

pub struct Grid {
    pub area: Area,
    /// The cells, row by row.
    pub cells: Vec<Cell>,
}

/// One cell, with its position.
#[derive(Clone)]
pub struct PlacedCell {
    pub at: Position,
    pub cell: Cell,
}

impl Grid {
    pub fn at(&self, position: Position) -> &Cell {
        &self.cells[self.area.index(position)]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Position, &Cell)> {
        self.area.positions().zip(&self.cells)
    }
}
