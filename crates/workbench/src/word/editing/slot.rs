//! Inserting elements where text would go. A stand-in character is typed there, which settles the
//! place, the formatting and what is replaced, and is then exchanged for them.

use super::insert::Location;
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::{Point, Span};

pub struct Slot {
    /// The stand-in's run.
    pub run: Node,
    at: Point,
    range: Range,
    location: Location,
}

impl WordDocument {
    pub(crate) fn reserve(&mut self, range: &Range, location: Location) -> Result<Slot> {
        let at = self.insert_text(range, "x", location)?.start;
        let run = self.atoms(at.paragraph)[at.offset].run;
        while self
            .xml()
            .parent(run)
            .is_some_and(|parent| !matches!(self.xml().local_name(parent), "p" | "sdtContent"))
        {
            self.lift(run);
        }
        Ok(Slot { run, at, range: range.clone(), location })
    }

    pub(crate) fn release(&mut self, slot: &Slot) {
        self.package.xml.detach(slot.run);
        self.ranges.removed(slot.at.paragraph, slot.at.offset..slot.at.offset + 1);
    }

    /// Inserts `blocks` and then `inline`, and returns their span. What was before the slot in its
    /// paragraph starts the first block, if that is a paragraph, and what was after it follows
    /// `inline`.
    pub(crate) fn fill(
        &mut self,
        mut slot: Slot,
        blocks: &[Node],
        inline: &[Node],
    ) -> Result<Span> {
        let mut start = slot.at;
        let head = slot.at.paragraph;
        if let Some(&first) = blocks.first() {
            if self.xml().parent(slot.run) != Some(head) {
                self.release(&slot);
                return Err(Error::lacks("a paragraph break at an inline content control"));
            }
            if start.offset > 0 {
                slot.at = Point { paragraph: self.split_paragraph(start), offset: 0 };
            }
            for &block in blocks {
                self.package.xml.insert_before(slot.at.paragraph, block);
                self.adopt(block);
            }
            if start.offset > 0 && self.xml().is(first, "w:p") {
                self.join(head, first);
            } else {
                start = Point { paragraph: self.ends_of(first)?.0, offset: 0 };
                self.join_previous_table(first);
            }
        }
        let at = slot.at;
        let before = self.atoms(slot.at.paragraph).len();
        for &node in inline {
            self.package.xml.insert_before(slot.run, node);
            self.adopt(node);
        }
        let count = self.atoms(at.paragraph).len() - before;
        self.ranges.inserted(at, count);
        slot.at.offset += count;
        self.release(&slot);

        let inserted = Span { start, end: slot.at };
        match slot.location {
            Location::Replace => self.ranges.set(&slot.range, inserted),
            Location::Start | Location::End => {
                self.ranges.set(&slot.range, self.union(slot.range.span(), inserted)?)
            }
            Location::Before | Location::After => {}
        }
        Ok(inserted)
    }

    /// Call after adding elements to a story.
    pub(crate) fn adopt(&mut self, node: Node) {
        self.register(node);
        if self.revisions.are_tracked() {
            self.record_insertion(node);
        }
    }
}
