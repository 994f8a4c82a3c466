//! Removing whole elements outright, with the notes, comments and bookmarks that depend on them.

use super::runs::remove_run;
use crate::ooxml::Node;
use crate::word::positions::anchors::is_marker;
use crate::word::positions::range::Point;
use crate::word::positions::story::{edge, is_story};
use crate::word::{WordDocument, paragraphs_in};

impl WordDocument {
    /// A note or a comment goes with its mark (OfficeDev/office-js#2749).
    pub(crate) fn remove_annotations(&mut self, holder: Node) {
        for mark in Vec::from_iter(self.xml().descendants(holder)) {
            let kind = self.xml().local_name(mark).strip_suffix("Reference");
            let Some(annotation) = kind.and_then(|kind| self.partner(mark, kind)) else { continue };
            self.touch(annotation);
            if self.xml().is(annotation, "w:comment") {
                self.forget_comment(annotation);
            } else {
                self.remove_annotations(annotation);
                self.package.xml.detach(annotation);
            }
        }
    }

    /// Moves the markers in `holder` to before it, as their other halves may be elsewhere.
    fn save_markers(&mut self, holder: Node) {
        let is_own =
            |node: &Node| is_marker(self.xml(), *node) && self.story(*node) == self.story(holder);
        for marker in Vec::from_iter(self.xml().descendants(holder).skip(1).filter(is_own)) {
            self.package.xml.insert_before(holder, marker);
        }
    }

    /// Removes a run, a revision or a content control from its paragraph.
    pub(crate) fn discard_inline(&mut self, node: Node) {
        let Ok(span) = self.span_around(node) else { return };
        let atoms = self.atoms(span.start.paragraph);
        // Part of an equation takes no atom with it.
        if atoms.get(span.start.offset).is_some_and(|atom| self.is_within(atom.run, node)) {
            self.ranges.removed(span.start.paragraph, span.start.offset..span.end.offset);
        }
        self.touch(node);
        self.remove_annotations(node);
        self.save_markers(node);
        remove_run(&mut self.package.xml, node);
    }

    /// Removes a paragraph, a cell, a row, a table or a content control, and whatever held nothing
    /// else.
    pub(crate) fn discard(&mut self, mut block: Node) {
        let xml = self.xml();
        while let Some(parent) =
            xml.parent(block).filter(|parent| !is_story(xml, *parent) && !xml.is(*parent, "w:tc"))
        {
            if self.next_block(block).or_else(|| self.previous_block(block)).is_some() {
                break;
            }
            block = parent;
        }
        let next = self.next_paragraph(block).map(|paragraph| Point { paragraph, offset: 0 });
        let heir = next.or_else(|| {
            self.previous_paragraph(block).map(|paragraph| self.before_mark(paragraph))
        });
        let ends_inside = |start: &Node| {
            self.partner(*start, "bookmarkEnd").is_some_and(|end| self.is_within(end, block))
        };
        let bookmarks = Vec::from_iter(
            xml.descendants(block)
                .filter(|node| xml.is(*node, "w:bookmarkStart"))
                .filter(ends_inside),
        );

        self.touch(block);
        for start in bookmarks {
            self.remove_bookmark(start);
        }
        self.remove_annotations(block);
        self.save_markers(block);
        if self.xml().is(block, "w:tr") {
            self.pass_merges_down(block);
        }
        let parent = self.xml().parent(block);
        self.package.xml.detach(block);
        let heir = heir.or_else(|| {
            let parent = parent?;
            let paragraph = self.package.xml.element("w:p", &[]);
            self.package.xml.prepend(parent, paragraph);
            edge(self.xml(), parent, false).map(|paragraph| Point { paragraph, offset: 0 })
        });
        for paragraph in paragraphs_in(self.xml(), block) {
            if let Some(heir) = heir {
                self.ranges.dropped(paragraph, heir);
            }
        }
    }
}
