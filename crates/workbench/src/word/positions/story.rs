//! Moving among the paragraphs of a story: the body, or one header, footer, note, comment or text
//! box.
//!
//! Paragraphs have no index, which every edit would have to renew. A step costs as much as the tree
//! is deep.

use std::cmp::Ordering;

use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;

pub fn is_story(xml: &Xml, node: Node) -> bool {
    matches!(
        xml.tag(node),
        ("w", "body" | "hdr" | "ftr" | "footnote" | "endnote" | "comment" | "txbxContent")
    )
}

fn holds_blocks(xml: &Xml, node: Node) -> bool {
    matches!(xml.tag(node), ("w", "tbl" | "tr" | "tc" | "sdt" | "sdtContent" | "customXml"))
        || is_story(xml, node)
}

/// The paragraphs at or below `node`. Those in tables count, and those in text boxes do not.
pub fn paragraphs_in(xml: &Xml, node: Node) -> Vec<Node> {
    if xml.is(node, "w:p") {
        vec![node]
    } else if holds_blocks(xml, node) {
        xml.children(node).flat_map(|child| paragraphs_in(xml, child)).collect()
    } else {
        Vec::new()
    }
}

/// The first or the last of [`paragraphs_in`].
pub fn edge(xml: &Xml, node: Node, is_last: bool) -> Option<Node> {
    if xml.is(node, "w:p") {
        Some(node)
    } else if !holds_blocks(xml, node) {
        None
    } else if is_last {
        xml.children_reversed(node).find_map(|child| edge(xml, child, true))
    } else {
        xml.children(node).find_map(|child| edge(xml, child, false))
    }
}

impl WordDocument {
    pub(crate) fn story(&self, node: Node) -> Option<Node> {
        self.xml().ancestors(node).find(|ancestor| is_story(self.xml(), *ancestor))
    }

    /// `node` and what holds it, up to but without its story.
    pub(crate) fn holders(&self, node: Node) -> impl Iterator<Item = Node> {
        self.xml().ancestors(node).take_while(|ancestor| !is_story(self.xml(), *ancestor))
    }

    /// The nearest element of this name that holds `node` within its story.
    pub(crate) fn enclosing(&self, node: Node, name: &str) -> Option<Node> {
        self.holders(node).skip(1).find(|holder| self.xml().is(*holder, name))
    }

    pub(crate) fn is_within(&self, node: Node, holder: Node) -> bool {
        self.xml().ancestors(node).any(|ancestor| ancestor == holder)
    }

    pub(crate) fn ends_of(&self, node: Node) -> Result<(Node, Node)> {
        let ends = edge(self.xml(), node, false).zip(edge(self.xml(), node, true));
        ends.ok_or_else(|| Error::general("There is no paragraph here."))
    }

    pub(crate) fn next_paragraph(&self, node: Node) -> Option<Node> {
        self.holders(node).find_map(|holder| {
            self.xml().following(holder).find_map(|sibling| edge(self.xml(), sibling, false))
        })
    }

    pub(crate) fn previous_paragraph(&self, node: Node) -> Option<Node> {
        self.holders(node).find_map(|holder| {
            self.xml().preceding(holder).find_map(|sibling| edge(self.xml(), sibling, true))
        })
    }

    /// `paragraph` and those after it.
    pub(crate) fn onward(&self, paragraph: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(paragraph), |paragraph| self.next_paragraph(*paragraph))
    }

    /// `paragraph` and those before it, the nearest first.
    pub(crate) fn backward(&self, paragraph: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(paragraph), |paragraph| self.previous_paragraph(*paragraph))
    }

    /// The next paragraph, table or content control beside `block`.
    pub(crate) fn next_block(&self, block: Node) -> Option<Node> {
        self.xml().following(block).find(|sibling| edge(self.xml(), *sibling, false).is_some())
    }

    pub(crate) fn previous_block(&self, block: Node) -> Option<Node> {
        self.xml().preceding(block).find(|sibling| edge(self.xml(), *sibling, false).is_some())
    }

    /// Walks on from both paragraphs at once, so that it takes no more steps than they are apart.
    pub(crate) fn order(&self, one: Node, other: Node) -> Result<Ordering> {
        if self.story(self.check(one)?) != self.story(self.check(other)?) {
            return Err(Error::invalid_argument(
                "The ranges are in different parts of the document.",
            ));
        }
        if one == other {
            return Ok(Ordering::Equal);
        }
        let mut from_one = self.onward(one);
        let mut from_other = self.onward(other);
        loop {
            match (from_one.next(), from_other.next()) {
                (_, None) => return Ok(Ordering::Less),
                (None, _) => return Ok(Ordering::Greater),
                (Some(reached), _) if reached == other => return Ok(Ordering::Less),
                (_, Some(reached)) if reached == one => return Ok(Ordering::Greater),
                _ => {}
            }
        }
    }
}
