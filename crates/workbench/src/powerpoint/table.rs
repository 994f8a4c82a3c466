//! Tables.

use super::Deck;
use super::shapes::Shape;
use super::text::Holder;

impl Deck {
    /// The cells of each row, with those that a merge covers. `None` unless the shape is a table.
    pub(super) fn cells(&self, shape: Shape) -> Option<Vec<Vec<Holder>>> {
        let xml = self.xml();
        let table = xml.at(shape.node, &["a:graphic", "a:graphicData", "a:tbl"])?;
        let cells = |row| xml.children_named(row, "a:tc").map(|node| Holder { slide: shape.slide, node }).collect();
        Some(xml.children_named(table, "a:tr").map(cells).collect())
    }

    pub(super) fn is_covered(&self, cell: Holder) -> bool {
        ["hMerge", "vMerge"].iter().any(|name| self.xml().flag(cell.node, name) == Some(true))
    }
}
