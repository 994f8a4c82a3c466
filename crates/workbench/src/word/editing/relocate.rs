//! Putting paragraphs, tables or rows somewhere else, as a drag or a sort does. What arrives is a
//! copy, so that no range and no paragraph's id follows it.

use super::insert::Location;
use super::runs::remove_run;
use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};
use crate::word::positions::anchors::is_marker;
use crate::word::positions::range::{Part, Point};
use crate::word::{WordDocument, paragraphs_in};

fn is_marked_deleted(xml: &Xml, block: Node) -> bool {
    xml.at(block, &["w:pPr", "w:rPr", "w:del"]).or(xml.at(block, &["w:trPr", "w:del"])).is_some()
}

/// Leaves a copy as it would be with its revisions accepted, but for joining paragraphs.
fn drop_revisions(xml: &mut Xml, copy: Node) {
    let markers = Vec::from_iter(xml.descendants(copy).filter(|node| is_marker(xml, *node)));
    for marker in markers {
        while let Some(deletion) = xml.parent(marker).filter(|parent| xml.is(*parent, "w:del")) {
            xml.insert_before(deletion, marker);
        }
    }
    xml.detach_all(copy, |xml, node| {
        let name = xml.local_name(node);
        matches!(name, "del" | "moveFrom" | "sectPr")
            || name.ends_with("PrChange")
            || name.starts_with("move") && is_marker(xml, node)
    });
    let is_insertion = |node: &Node| matches!(xml.tag(*node), ("w", "ins" | "moveTo"));
    for insertion in Vec::from_iter(xml.descendants(copy).filter(is_insertion)) {
        xml.unwrap(insertion);
    }
}

impl WordDocument {
    /// Refuses blocks that hold only one end of a comment, a bookmark or a field.
    pub(crate) fn check_self_contained(&self, blocks: &[Node]) -> Result<()> {
        let xml = self.xml();
        let nodes = Vec::from_iter(blocks.iter().flat_map(|block| xml.descendants(*block)));
        let ids = |suffix: &str| {
            let markers = nodes.iter().filter(|node| is_marker(xml, **node));
            let ends = markers.filter(|node| xml.local_name(**node).ends_with(suffix));
            let mut ids = Vec::from_iter(ends.map(|node| xml.attribute(*node, "w:id")));
            ids.sort_unstable();
            ids
        };
        let marks = |kind| {
            nodes.iter().filter(|node| xml.attribute(**node, "w:fldCharType") == Some(kind)).count()
        };
        if ids("Start") != ids("End") || marks("begin") != marks("end") {
            return Err(Error::lacks("moving part of a comment, a bookmark or a field"));
        }
        Ok(())
    }

    /// Puts `blocks`, in this order, beside a block that may be one of them. With tracking on, it
    /// is a deletion and an insertion.
    pub(crate) fn relocate(&mut self, blocks: &[Node], beside: Node, at: Location) -> Result<()> {
        self.check_unlocked(beside)?;
        blocks.iter().try_for_each(|block| self.check_removable(*block))?;
        if self.revisions.are_tracked() {
            return self.relocate_tracked(blocks, beside, at);
        }
        let copies = Vec::from_iter(blocks.iter().map(|block| self.package.xml.copy(*block)));
        self.put_all_beside(&copies, beside, at);
        for (&block, &copy) in blocks.iter().zip(&copies) {
            self.take_out(block)?;
            self.register(copy);
        }
        Ok(())
    }

    fn put_all_beside(&mut self, blocks: &[Node], mut beside: Node, mut location: Location) {
        for &block in blocks {
            self.put_beside(beside, block, location);
            (beside, location) = (block, Location::After);
        }
    }

    /// Unlike `discard`, this leaves the block's comments and notes for its copy.
    fn take_out(&mut self, block: Node) -> Result<()> {
        let previous = self.previous_block(block);
        let next = self.next_block(block);
        // A body or a cell ends with a paragraph.
        let is_last_paragraph = next.is_none()
            && !self.xml().is(block, "w:tr")
            && !previous.is_some_and(|previous| self.xml().is(previous, "w:p"));
        if is_last_paragraph {
            self.follow_with_paragraph(block);
        }
        let heir = self.next_paragraph(block).or_else(|| self.previous_paragraph(block));
        let heir = Point { paragraph: heir.ok_or_else(Error::not_found)?, offset: 0 };
        self.touch(block);
        self.package.xml.detach(block);
        for paragraph in paragraphs_in(self.xml(), block) {
            self.ranges.dropped(paragraph, heir);
        }
        if let Some(next) = next {
            self.join_previous_table(next);
        }
        Ok(())
    }

    fn relocate_tracked(&mut self, blocks: &[Node], beside: Node, at: Location) -> Result<()> {
        let xml = self.xml();
        let is_note =
            |node| matches!(xml.local_name(node), "footnoteReference" | "endnoteReference");
        if blocks.iter().any(|block| xml.descendants(*block).any(is_note)) {
            return Err(Error::lacks("a tracked move of a footnote or an endnote"));
        }
        let mut copies = Vec::new();
        for &block in blocks {
            let is_gone = is_marked_deleted(self.xml(), block)
                && paragraphs_in(self.xml(), block)
                    .into_iter()
                    .all(|paragraph| self.atoms(paragraph).iter().all(|atom| atom.deleted));
            if !is_gone {
                copies.push(self.copy_taking_anchors(block));
            }
        }
        self.put_all_beside(&copies, beside, at);
        for &copy in &copies {
            self.adopt(copy);
        }
        // The body's last mark cannot be rejected, so the one before the copies counts as new.
        if let Some(&last) = copies.last().filter(|_| at == Location::After)
            && let Some(mark) = self.xml().at(last, &["w:pPr", "w:rPr", "w:ins"])
        {
            self.package.xml.detach(mark);
            self.revisions.record_on(&mut self.package.xml, beside, "w:ins");
        }

        let mut originals = blocks.to_vec();
        let parent = self.xml().parent(blocks[0]).ok_or_else(Error::not_found)?;
        let siblings = Vec::from_iter(self.xml().children(parent));
        originals.sort_by_cached_key(|block| siblings.iter().position(|other| other == block));
        if self.xml().is(originals[0], "w:tr") {
            return self.delete_rows(&originals);
        }
        let all = self.span_of(originals[0], originals[originals.len() - 1], Part::Whole)?;
        self.delete(&[all])
    }

    /// Comments and bookmarks go with the copy, and the original loses them.
    fn copy_taking_anchors(&mut self, block: Node) -> Node {
        let xml = &mut self.package.xml;
        let copy = xml.copy(block);
        drop_revisions(xml, copy);
        for node in Vec::from_iter(xml.descendants(copy)) {
            xml.remove_attribute(node, "w14:paraId");
        }
        xml.detach_all(block, |xml, node| {
            is_marker(xml, node) && !xml.local_name(node).starts_with("move")
        });
        let marks = xml.descendants(block).filter(|node| xml.is(*node, "w:commentReference"));
        for mark in Vec::from_iter(marks) {
            if let (Ok(span), Some(run)) = (self.span_around(mark), self.xml().parent(mark)) {
                self.ranges.removed(span.start.paragraph, span.start.offset..span.end.offset);
                remove_run(&mut self.package.xml, run);
            }
        }
        copy
    }
}
