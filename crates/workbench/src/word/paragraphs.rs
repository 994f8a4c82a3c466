//! Whole paragraphs: adding one, and giving one a style.

use super::WordDocument;
use super::insert::{Location, check_characters};
use super::properties::{inherited, properties_of};
use super::range::{Point, Span};
use crate::ooxml::Node;
use crate::protocol::Result;

impl WordDocument {
    /// The child of the body that holds its first or its last paragraph.
    pub(super) fn outer_block(&self, location: Location) -> Node {
        let paragraph = self.paragraphs[if location == Location::Start { 0 } else { self.paragraphs.len() - 1 }];
        self.xml().ancestors(paragraph).find(|node| self.xml().parent(*node) == Some(self.body)).unwrap_or(paragraph)
    }

    /// Adds a paragraph beside a block, and formats it like that one's mark if it is a paragraph.
    pub(super) fn insert_paragraph(&mut self, beside: Node, text: &str, location: Location) -> Result<Node> {
        check_characters(text)?;
        self.package.touch(&self.part);
        let xml = &mut self.package.xml;
        let paragraph = xml.element("w:p", &[]);
        if let Some(properties) = xml.child(beside, "w:pPr") {
            let copy = inherited(xml, properties);
            xml.append(paragraph, copy);
        }
        match location {
            Location::Before | Location::Start => xml.insert_before(beside, paragraph),
            _ => xml.insert_after(beside, paragraph),
        }
        if self.revisions.are_tracked() {
            // The last mark of a body or a cell cannot be rejected, so there the one before it counts as new.
            let is_last = !xml.following(paragraph).any(|node| xml.is(node, "w:p"));
            let marked = if is_last && xml.is(beside, "w:p") { beside } else { paragraph };
            self.revisions.record_on_mark(xml, marked, "w:ins");
        }
        self.index_paragraphs();
        self.replace(Span::caret(Point { paragraph, offset: 0 }), text)?;
        Ok(paragraph)
    }

    pub(super) fn set_style(&mut self, paragraph: Node, name: &str) -> Result<()> {
        self.place(paragraph)?;
        let id = self.styles.paragraph_style_id(self.xml(), name)?;
        let properties = properties_of(&mut self.package.xml, paragraph);
        self.set_property(properties, "w:pStyle", Some(&[("w:val", &id)]));
        Ok(())
    }
}
