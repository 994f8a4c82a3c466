//! Accepting and rejecting tracked changes.

use std::collections::{HashMap, HashSet};

use super::changes::{Change, is_format_change, is_move, kind};
use crate::ooxml::{Node, Xml};
use crate::protocol::Result;
use crate::word::WordDocument;
use crate::word::formatting::properties::{is_apart, put};
use crate::word::positions::anchors::is_marker;

/// The records and markers of each move, by its name.
#[derive(Default)]
struct Moves {
    /// The id and the name of each range that has started and not ended.
    open: Vec<(String, String)>,
    members: HashMap<String, Vec<Node>>,
}

impl Moves {
    fn read(&mut self, xml: &Xml, node: Node) {
        let (_, name) = xml.tag(node);
        let attribute = |name| xml.attribute(node, name).unwrap_or_default().to_owned();
        let owner = match name {
            "moveFromRangeStart" | "moveToRangeStart" => {
                self.open.push((attribute("w:id"), attribute("w:name")));
                self.open.last().cloned()
            }
            "moveFromRangeEnd" | "moveToRangeEnd" => self
                .open
                .iter()
                .position(|(id, _)| *id == attribute("w:id"))
                .map(|index| self.open.remove(index)),
            _ if is_move(xml, node) => self.open.last().cloned(),
            _ => None,
        };
        if let Some((_, name)) = owner {
            self.members.entry(name).or_default().push(node);
        }
        // A paragraph's properties come first in the file, but describe the mark at its end.
        let content = xml.children(node).filter(|child| !xml.is(*child, "w:pPr"));
        for child in content.chain(xml.child(node, "w:pPr")) {
            self.read(xml, child);
        }
    }
}

impl WordDocument {
    pub(crate) fn resolve(&mut self, changes: &[Change], accepts: bool) -> Result<()> {
        let goes = |xml: &Xml, record| {
            kind(xml, record) == Some(if accepts { "Deleted" } else { "Added" })
        };
        let mut bookmarks = Vec::new();
        for change in changes {
            let span = self.change_span(change)?;
            if goes(self.xml(), change[0]) {
                bookmarks.extend(self.bookmarks_within(span)?);
            }
        }
        let mut records = self.with_whole_moves(changes.concat());
        // Marks come last, when it is known what is left on either side of them.
        records.sort_by_cached_key(|&record| {
            (
                kind(self.xml(), record) != Some("Formatted"),
                self.enclosing(record, "w:pPr").is_some(),
            )
        });
        for start in bookmarks {
            self.remove_bookmark(start);
        }
        for record in records {
            if !self.exists(record) {
                continue;
            }
            let Some(parent) = self.xml().parent(record) else {
                continue;
            };
            self.touch(record);
            let xml = self.xml();
            let paragraph = self.enclosing(record, "w:p");
            let goes = goes(xml, record);
            let is_mark = self.enclosing(record, "w:pPr").is_some();
            if is_format_change(xml, record) && !accepts {
                self.restore(parent, record);
            } else if xml.is(parent, "w:numPr") && !accepts {
                self.package.xml.detach(parent);
            } else if is_format_change(xml, record) || is_marker(xml, record) || is_mark {
                self.package.xml.detach(record);
            } else if !goes {
                self.keep(record);
            } else if paragraph.is_some() {
                self.discard_inline(record);
            } else if let Some(block) =
                xml.parent(parent).filter(|block| matches!(xml.local_name(*block), "tr" | "tc"))
            {
                self.discard(block);
            } else {
                self.discard(record);
            }
            self.tidy(parent);
            if goes
                && is_mark
                && let Some(paragraph) = paragraph
            {
                self.remove_mark(paragraph);
            }
        }
        Ok(())
    }

    /// Both halves of a move are accepted or rejected together.
    fn with_whole_moves(&self, mut records: Vec<Node>) -> Vec<Node> {
        let chosen: HashSet<Node> =
            records.iter().copied().filter(|record| is_move(self.xml(), *record)).collect();
        let mut moves = Moves::default();
        for story in
            HashSet::<Node>::from_iter(chosen.iter().filter_map(|record| self.story(*record)))
        {
            moves.read(self.xml(), story);
        }
        records.extend(
            moves
                .members
                .into_values()
                .filter(|all| all.iter().any(|record| chosen.contains(record)))
                .flatten(),
        );
        records
    }

    /// Brings back the former properties that `record` holds.
    fn restore(&mut self, properties: Node, record: Node) {
        let xml = &mut self.package.xml;
        xml.detach(record);
        let Some(former) = xml.children(record).next() else { return };
        let settings =
            |xml: &Xml, of| Vec::from_iter(xml.children(of).filter(|child| !is_apart(xml, *child)));
        for setting in settings(xml, properties) {
            xml.detach(setting);
        }
        for setting in settings(xml, former) {
            put(xml, properties, setting);
        }
    }

    /// Takes a revision away from around what it holds.
    fn keep(&mut self, record: Node) {
        let was_deleted = kind(self.xml(), record) == Some("Deleted");
        let is_own = |node: &Node| was_deleted && self.story(*node) == self.story(record);
        let inside = Vec::from_iter(self.xml().descendants(record).filter(is_own));
        let xml = &mut self.package.xml;
        for node in inside {
            match xml.tag(node) {
                ("w", "delText") => xml.rename(node, "w:t"),
                ("w", "delInstrText") => xml.rename(node, "w:instrText"),
                _ => {}
            }
        }
        xml.unwrap(record);
    }

    /// Removes a list of properties that has nothing left in it.
    fn tidy(&mut self, mut node: Node) {
        let xml = &mut self.package.xml;
        while matches!(xml.local_name(node), "rPr" | "pPr" | "trPr")
            && xml.children(node).next().is_none()
        {
            let Some(parent) = xml.parent(node) else { break };
            xml.detach(node);
            node = parent;
        }
    }

    /// A mark with no paragraph after it can go only with its own paragraph, and only if that is
    /// empty.
    fn remove_mark(&mut self, paragraph: Node) {
        let is_paragraph = |block: &Node| self.xml().is(*block, "w:p");
        let previous = self.previous_block(paragraph);
        let next = self.next_block(paragraph);
        if let Some(next) = next.filter(is_paragraph) {
            self.join(paragraph, next);
        } else if self.atoms(paragraph).is_empty()
            && next.or(previous.filter(is_paragraph)).is_some()
        {
            self.discard(paragraph);
            if let Some(next) = next {
                self.join_previous_table(next);
            }
        }
    }
}
