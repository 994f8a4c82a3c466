//! Whole paragraphs: adding one, and the id that one has while the document is open.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use super::insert::{Location, check_characters};
use crate::ooxml::Node;
use crate::protocol::Result;
use crate::word::WordDocument;
use crate::word::formatting::properties::inherited;
use crate::word::positions::range::{Point, Span};

#[derive(Default)]
pub struct LocalIds(HashMap<Node, String>);

impl LocalIds {
    pub fn of(&mut self, paragraph: Node) -> &str {
        self.0.entry(paragraph).or_insert_with(|| {
            let digits =
                [0, 1].map(|half| format!("{:016x}", RandomState::new().hash_one(half))).concat();
            [0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-")
        })
    }
}

impl WordDocument {
    /// Adds a paragraph beside a block, and formats it like that one's mark if it is a paragraph.
    pub(crate) fn insert_paragraph(
        &mut self,
        beside: Node,
        text: &str,
        location: Location,
    ) -> Result<Node> {
        check_characters(text)?;
        self.check_unlocked(beside)?;
        // The last mark of a body or a cell cannot be rejected, so there the one before it counts
        // as new, and the new paragraph has the old mark with its changes of formatting.
        let xml = self.xml();
        let is_tracked = self.revisions.are_tracked();
        let takes_mark = is_tracked
            && matches!(location, Location::After | Location::End)
            && xml.is(beside, "w:p")
            && self.next_block(beside).is_none()
            && xml.at(beside, &["w:pPr", "w:rPr", "w:ins"]).is_none();
        let xml = &mut self.package.xml;
        let paragraph = xml.element("w:p", &[]);
        if let Some(properties) = xml.child(beside, "w:pPr") {
            let copy = if takes_mark { xml.copy(properties) } else { inherited(xml, properties) };
            xml.detach_children(copy, "w:sectPr");
            self.revisions.renumber(xml, copy);
            xml.append(paragraph, copy);
        }
        self.put_beside(beside, paragraph, location);
        if is_tracked {
            self.revisions.record_on(
                &mut self.package.xml,
                if takes_mark { beside } else { paragraph },
                "w:ins",
            );
        }
        // The id moves to the new paragraph (OfficeDev/office-js#5784).
        if location == Location::After
            && let Some(id) = self.local_ids.0.remove(&beside)
        {
            self.local_ids.0.insert(paragraph, id);
        }
        self.replace(Span::caret(Point { paragraph, offset: 0 }), text)?;
        Ok(paragraph)
    }
}
