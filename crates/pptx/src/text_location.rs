//! The places on a slide that can hold text.

use deskhand_ooxml::Xml;

/// What stands for the speaker notes wherever a shape's id is expected.
pub const NOTES_ID: &str = "notes";

/// A cell of a table, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CellIndex {
    pub row: usize,
    pub column: usize,
}

/// A shape, one cell of a table, or the notes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TextLocation {
    pub shape_id: String,
    pub cell: Option<CellIndex>,
}

/// The shape or the cell at a location.
pub struct TextHolder<'a> {
    pub location: TextLocation,
    pub xml: &'a Xml,
}

impl TextLocation {
    pub fn shape(id: &str) -> Self {
        Self { shape_id: id.to_owned(), cell: None }
    }

    pub fn notes() -> Self {
        Self::shape(NOTES_ID)
    }

    pub fn is_notes(&self) -> bool {
        self.shape_id == NOTES_ID
    }

    /// Whether it is in this row and this column, counted from 1. `None` matches any location.
    pub fn is_in(&self, row: Option<usize>, column: Option<usize>) -> bool {
        (row.is_none() || row == self.cell.map(|cell| cell.row + 1))
            && (column.is_none() || column == self.cell.map(|cell| cell.column + 1))
    }
}
