//! The tables of a document or a presentation. Each is in the text, and also a part of its own.

use deskhand_base::Result;
use deskhand_base::attachments::{Body, Datum, Part};

use crate::columns::{self, Separator};
use crate::grid::SparseGrid;

pub type Rows = Vec<Vec<String>>;

#[derive(Default)]
pub struct EmbeddedTables {
    tables: Vec<Rows>,
}

impl EmbeddedTables {
    /// Keeps a table, and gives the lines that stand for it in the text.
    pub fn add(&mut self, rows: Rows) -> Vec<String> {
        let mut lines = vec![format!("(Table {})", self.tables.len() + 1)];
        for cells in &rows {
            lines.push(format!("| {} |", cells.join(" | ").replace('\n', " / ")));
        }
        self.tables.push(rows);
        lines
    }

    /// "Table 1" and so on, as the text names them. An empty table gets no part.
    pub fn into_parts(self) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        for (rows, number) in self.tables.into_iter().zip(1..) {
            let mut grid = SparseGrid::default();
            for (cells, row) in rows.iter().zip(0..) {
                for (text, column) in cells.iter().zip(0..) {
                    grid.put(row, column, Datum::text(text))?;
                }
            }
            if let Some(found) = grid.find_table()? {
                let table = columns::infer_types(found, Separator::Other);
                parts.push(Part::new(format!("Table {number}"), Body::Table(table)));
            }
        }
        Ok(parts)
    }
}
