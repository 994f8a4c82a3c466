//! Paragraphs, in the order in which `body.paragraphs` has them.

use deskhand_core::ooxml::{Element, Node};

use super::{Parser, is_shown};
use crate::word::paragraph::{Cell, Format, Paragraph};

impl<'a> Parser<'a> {
    pub(super) fn story(&mut self, root: Node<'a, 'a>) -> Vec<Paragraph> {
        self.fields.clear();
        let mut paragraphs = Vec::new();
        self.blocks(root, &mut None, &mut paragraphs);
        paragraphs
    }

    /// `cell` is the last one entered in the innermost table. Rows and cells can be wrapped in content controls.
    fn blocks(&mut self, parent: Node<'a, 'a>, cell: &mut Option<Cell>, paragraphs: &mut Vec<Paragraph>) {
        for node in parent.elements().filter(is_shown) {
            match (node.name(), cell.as_mut()) {
                ("p", _) => paragraphs.push(self.paragraph(node, *cell)),
                ("tbl", _) => {
                    self.tables += 1;
                    self.blocks(
                        node,
                        &mut Some(Cell { table: self.tables, row: 0, column: 0, is_covered: false }),
                        paragraphs,
                    );
                }
                ("tr", Some(last)) => {
                    (last.row, last.column) = (last.row + 1, 0);
                    self.blocks(node, cell, paragraphs);
                }
                ("tc", Some(last)) => {
                    let merge = node.child("tcPr").and_then(|properties| properties.child("vMerge"));
                    last.column += 1;
                    last.is_covered = merge.is_some_and(|merge| merge.attr("val") != Some("restart"));
                    self.blocks(node, cell, paragraphs);
                }
                _ => self.blocks(node, cell, paragraphs),
            }
        }
    }

    fn paragraph(&mut self, node: Node<'a, 'a>, cell: Option<Cell>) -> Paragraph {
        let mut paragraph = Paragraph { cell, ..Paragraph::default() };
        let properties = node.child("pPr");
        if let Some(properties) = properties {
            let author =
                |change| Some(properties.child("rPr")?.child(change)?.attr("author").unwrap_or_default().to_owned());
            paragraph.heading = self.styles.heading(properties);
            paragraph.labels = self.styles.labels(properties);
            paragraph.ends_section = properties.child("sectPr").is_some();
            paragraph.end = Format {
                inserted_by: author("ins").or_else(|| author("moveTo")),
                deleted_by: author("del").or_else(|| author("moveFrom")),
                ..Format::default()
            };
        }
        self.inlines(node, properties.and_then(|it| it.value_of("pStyle")), &Format::default(), &mut paragraph);
        paragraph
    }
}
