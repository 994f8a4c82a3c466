//! Adding breaks between paragraphs, and emptying a body.

use serde::Deserialize;

use super::insert::Location;
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::positions::range::Part;

/// `Word.BreakType`.
#[derive(Clone, Copy, Deserialize)]
pub enum Break {
    Page,
    Line,
    #[serde(alias = "Next")]
    SectionNext,
    SectionContinuous,
    SectionEven,
    SectionOdd,
}

impl WordDocument {
    /// The child of `holder` that has its first or its last paragraph.
    pub(crate) fn outer_block(&self, holder: Node, location: Location) -> Result<Node> {
        let (first, last) = self.ends_of(holder)?;
        let mut holders =
            self.xml().ancestors(if location == Location::Start { first } else { last });
        holders.find(|block| self.xml().parent(*block) == Some(holder)).ok_or_else(Error::not_found)
    }

    pub(crate) fn put_beside(&mut self, beside: Node, node: Node, location: Location) {
        self.touch(beside);
        match location {
            Location::Before | Location::Start => self.package.xml.insert_before(beside, node),
            _ => self.package.xml.insert_after(beside, node),
        }
    }

    /// A body or a cell ends with a paragraph, and so has one after each table.
    pub(crate) fn follow_with_paragraph(&mut self, block: Node) {
        if !self.next_block(block).is_some_and(|next| self.xml().is(next, "w:p")) {
            let paragraph = self.package.xml.element("w:p", &[]);
            self.put_beside(block, paragraph, Location::After);
            self.adopt(paragraph);
        }
    }

    /// The break gets a paragraph of its own.
    pub(crate) fn insert_break(
        &mut self,
        beside: Node,
        kind: Break,
        location: Location,
    ) -> Result<()> {
        let start = match kind {
            Break::Page => return self.insert_paragraph(beside, "\u{c}", location).map(drop),
            Break::Line => return self.insert_paragraph(beside, "\u{b}", location).map(drop),
            Break::SectionNext => "nextPage",
            Break::SectionContinuous => "continuous",
            Break::SectionEven => "evenPage",
            Break::SectionOdd => "oddPage",
        };
        self.check_takes_notes(beside)?;
        if self.enclosing(beside, "w:tc").is_some() {
            return Err(Error::lacks("a section break in a table"));
        }
        let paragraph = self.insert_paragraph(beside, "", location)?;
        if self.revisions.are_tracked() && self.next_block(paragraph).is_none() {
            self.insert_paragraph(paragraph, "", Location::After)?;
        }
        self.end_section_at(paragraph, start);
        self.follow_with_paragraph(paragraph);
        Ok(())
    }

    /// A table or a control can be deleted with the text around it only if a paragraph follows it.
    pub(crate) fn end_with_paragraph(&mut self, holder: Node) -> Result<()> {
        let last = self.outer_block(holder, Location::End)?;
        if !self.xml().is(last, "w:p") {
            self.follow_with_paragraph(last);
        }
        Ok(())
    }

    /// The last paragraph stays, with its formatting.
    pub(crate) fn clear(&mut self, holder: Node) -> Result<()> {
        self.end_with_paragraph(holder)?;
        self.delete(&[self.span_inside(holder, Part::Whole)?])?;
        if holder == self.body {
            self.ranges.set(&self.selection, self.span_inside(holder, Part::Start)?);
        }
        Ok(())
    }
}
