//! The tables of a document or a presentation. Each is in the text, and also a part of its own.

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Datum, Part};

use crate::columns::{self, Source};
use crate::grid::SparseGrid;

#[derive(Clone, Default)]
pub struct EmbeddedCell {
    /// How it stands in the text, with its markers.
    pub text: String,
    pub value: Datum,
}

impl From<Datum> for EmbeddedCell {
    fn from(value: Datum) -> Self {
        let text = match &value {
            Datum::Text(text) => crate::escaped(text),
            other => crate::escaped(&other.literal()),
        };
        Self { text, value }
    }
}

#[derive(Default)]
pub struct EmbeddedTables {
    tables: Vec<Vec<Vec<EmbeddedCell>>>,
}

impl EmbeddedTables {
    /// Keeps a table, and gives the lines that stand for it in the text.
    pub fn add(&mut self, rows: Vec<Vec<EmbeddedCell>>) -> Vec<String> {
        let mut lines = vec![format!("(Table {})", self.tables.len() + 1)];
        for cells in &rows {
            let texts = Vec::from_iter(cells.iter().map(|cell| cell.text.as_str()));
            lines.push(format!("| {} |", texts.join(" | ").replace('\n', " / ")));
        }
        self.tables.push(rows);
        lines
    }

    /// "Table 1" and so on, as the text names them. An empty table gets no part.
    pub fn into_parts(self) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for (rows, number) in self.tables.into_iter().zip(1..) {
            let mut grid = SparseGrid::default();
            for (cells, row) in rows.into_iter().zip(0..) {
                for (cell, column) in cells.into_iter().zip(0..) {
                    grid.put(row, column, cell.value)?;
                }
            }
            if let Some(mut found) = grid.find_table()? {
                columns::infer_types(&mut found, Source::OtherText);
                parts.push(Part::new(format!("Table {number}"), Body::Table(found.into_table())));
            }
        }
        Ok(parts)
    }
}
