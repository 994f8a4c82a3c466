//! `insertOoxml`: how the blocks of a package join the text around them.

use super::import::import;
use super::source::Source;
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::editing::insert::Location;
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::Span;
use crate::word::positions::story::edge;

impl WordDocument {
    /// The last paragraph joins what follows it, and loses its own formatting
    /// (OfficeDev/office-js#2914).
    pub(crate) fn insert_ooxml(
        &mut self,
        range: &Range,
        text: &str,
        location: Location,
    ) -> Result<Span> {
        let source = Source::parse(&mut self.package.xml, text)?;
        let has = |names: &[&str]| {
            source
                .blocks
                .iter()
                .flat_map(|block| self.xml().descendants(*block))
                .any(|node| names.contains(&self.xml().local_name(node)))
        };
        let paragraph = range.span().start.paragraph;
        if has(&["footnoteReference", "endnoteReference", "sectPr"]) {
            self.check_takes_notes(paragraph)?;
        }
        if has(&["sectPr"]) && self.enclosing(paragraph, "w:tc").is_some() {
            return Err(Error::lacks("a section break in a table"));
        } else if has(&["sdt"]) && self.revisions.are_tracked() {
            return Err(Error::lacks("inserting a content control while tracking"));
        }
        let slot = self.reserve(range, location)?;
        let root = self.root_of(slot.run);
        let mut blocks = import(self, source, root).inspect_err(|_| self.release(&slot))?;

        let xml = self.xml();
        let last = blocks.iter().rposition(|block| edge(xml, *block, true).is_some());
        let last = last
            .filter(|index| xml.is(blocks[*index], "w:p") && !self.ends_section(blocks[*index]));
        // Markers before the first block or after the last paragraph are safe inside a paragraph
        // too.
        let mut inline = last.map(|index| blocks.split_off(index)).unwrap_or_default();
        let content = inline.first().map(|last| {
            Vec::from_iter(xml.children(*last).filter(|child| !xml.is(*child, "w:pPr")))
        });
        if let Some(content) = content {
            drop(inline.splice(..1, content));
        }
        let markers = Vec::from_iter(blocks.drain(
            ..blocks.iter().take_while(|block| edge(xml, **block, false).is_none()).count(),
        ));
        match blocks.first().map(|first| self.ends_of(*first)).transpose()? {
            Some((first, _)) => {
                for marker in markers.into_iter().rev() {
                    self.start_with(first, marker);
                }
            }
            None => drop(inline.splice(..0, markers)),
        }
        self.fill(slot, &blocks, &inline)
    }

    fn start_with(&mut self, paragraph: Node, node: Node) {
        match self.xml().child(paragraph, "w:pPr") {
            Some(properties) => self.package.xml.insert_after(properties, node),
            None => self.package.xml.prepend(paragraph, node),
        }
    }
}
