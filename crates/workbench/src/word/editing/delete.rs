//! Deleting text and paragraph marks, outright or as a tracked change.

use std::collections::{HashMap, HashSet};

use super::runs::remove_run;
use crate::ooxml::Node;
use crate::protocol::Result;
use crate::word::WordDocument;
use crate::word::positions::atoms::{Atom, Kind};
use crate::word::positions::range::{Piece, Point, Span};
use crate::word::reviewing::revisions::is_own_insertion;

impl WordDocument {
    /// Deletes spans that are in document order and do not overlap.
    pub(crate) fn delete(&mut self, spans: &[Span]) -> Result<()> {
        let tracked = self.revisions.are_tracked();
        let mut pieces = Vec::new();
        let mut blocks = Vec::new();
        let mut bookmarks = Vec::new();
        for &span in spans.iter().filter(|span| !span.is_empty()) {
            let own = self.pieces(span)?;
            blocks.extend(self.covered_blocks(span, &own));
            bookmarks.extend(if tracked { Vec::new() } else { self.bookmarks_within(span)? });
            pieces.extend(own);
        }
        let controls = Vec::from_iter(pieces.iter().flat_map(|piece| self.covered_controls(piece)));
        blocks.iter().chain(&controls).try_for_each(|node| self.check_removable(*node))?;
        for piece in &pieces {
            let runs = Vec::from_iter(
                self.atoms(piece.paragraph)[piece.atoms.clone()]
                    .chunk_by(|one, next| one.run == next.run)
                    .map(|atoms| atoms[0].run),
            );
            runs.into_iter()
                .chain([piece.paragraph])
                .try_for_each(|node| self.check_unlocked(node))?;
        }

        for start in bookmarks {
            self.remove_bookmark(start);
        }
        let spared = self.parts_of_cut_fields(&pieces);
        for piece in pieces.iter().rev() {
            self.touch(piece.paragraph);
            for (atom, offsets) in
                self.isolate(piece.paragraph, piece.atoms.clone()).into_iter().rev()
            {
                if !self.xml().children(atom.run).any(|child| spared.contains(&child)) {
                    self.delete_run(piece.paragraph, atom, offsets);
                }
            }
        }
        for control in controls {
            if !tracked && self.span_around(control).is_ok_and(Span::is_empty) {
                self.discard_inline(control);
            }
        }
        for &block in &blocks {
            match self.xml().local_name(block) {
                "tr" => self.delete_rows(&[block])?,
                "tbl" => self.delete_rows(&self.members(block))?,
                _ if tracked => {}
                _ => self.discard(block),
            }
        }
        let blocks = HashSet::from_iter(blocks);
        for piece in pieces.iter().rev().filter(|piece| piece.has_mark) {
            if self.exists(piece.paragraph) {
                self.delete_mark(piece.paragraph, &blocks);
            }
        }
        Ok(())
    }

    /// The outermost tables, rows and controls that go with a span. Rows go only if it reaches
    /// outside their table.
    fn covered_blocks(&self, span: Span, pieces: &[Piece]) -> Vec<Node> {
        let xml = self.xml();
        let mut known = HashMap::new();
        let mut blocks = Vec::new();
        let whole = Vec::from_iter(
            pieces
                .iter()
                .filter(|piece| piece.atoms.start == 0 && piece.has_mark)
                .map(|piece| piece.paragraph),
        );
        let covered: HashSet<Node> = whole.iter().copied().collect();
        let leaves = |table| {
            !self.is_within(span.start.paragraph, table)
                || !self.is_within(span.end.paragraph, table)
        };
        let goes = |block| {
            let can_go = match xml.local_name(block) {
                "tbl" => leaves(block),
                "tr" => self.owner_of(block).is_ok_and(leaves),
                "sdt" => {
                    self.next_block(block).is_some()
                        && xml
                            .parent(block)
                            .is_some_and(|parent| !matches!(xml.local_name(parent), "tbl" | "tr"))
                }
                _ => false,
            };
            can_go
                && self
                    .ends_of(block)
                    .is_ok_and(|(first, last)| covered.contains(&first) && covered.contains(&last))
        };
        for paragraph in whole {
            let holders = Vec::from_iter(self.holders(paragraph).skip(1));
            blocks.extend(
                holders
                    .into_iter()
                    .rev()
                    .find(|holder| *known.entry(*holder).or_insert_with(|| goes(*holder))),
            );
        }
        blocks.dedup();
        blocks
    }

    /// The controls in a paragraph that go with a piece that takes more than their content
    /// (OfficeDev/office-js#4975).
    fn covered_controls(&self, piece: &Piece) -> Vec<Node> {
        if self.xml().find(piece.paragraph, "w:sdt").is_none() {
            return Vec::new();
        }
        let goes = |(node, atoms): &(Node, std::ops::Range<usize>)| {
            let is_covered = piece.atoms.start <= atoms.start && atoms.end <= piece.atoms.end;
            self.xml().is(*node, "w:sdt")
                && is_covered
                && (piece.has_mark || !atoms.is_empty() && *atoms != piece.atoms)
        };
        self.extents(piece.paragraph).into_iter().filter(goes).map(|(node, _)| node).collect()
    }

    /// A field loses its marks and its code only if all of it is deleted: half a field would
    /// corrupt the file.
    fn parts_of_cut_fields(&self, pieces: &[Piece]) -> HashSet<Node> {
        let mut spared = HashSet::new();
        let mut open = Vec::<Vec<Node>>::new();
        for piece in pieces {
            for atom in &self.atoms(piece.paragraph)[piece.atoms.clone()] {
                match (atom.kind, open.last_mut()) {
                    (Kind::FieldBegin, _) => open.push(vec![atom.node]),
                    (Kind::FieldCode, Some(field)) => field.push(atom.node),
                    (Kind::FieldEnd, Some(_)) => drop(open.pop()),
                    (Kind::FieldCode | Kind::FieldEnd, None) => drop(spared.insert(atom.node)),
                    _ => {}
                }
            }
        }
        spared.extend(open.into_iter().flatten());
        spared
    }

    fn delete_run(
        &mut self,
        paragraph: Node,
        Atom { run, deleted, .. }: Atom,
        offsets: std::ops::Range<usize>,
    ) {
        let xml = &mut self.package.xml;
        // Deleting one's own tracked insertion leaves no trace.
        if !self.revisions.are_tracked()
            || xml.ancestors(run).any(|node| is_own_insertion(xml, node))
        {
            self.remove_annotations(run);
            remove_run(&mut self.package.xml, run);
            self.ranges.removed(paragraph, offsets);
        } else if !deleted {
            let deletion = self.revisions.record(xml, "w:del");
            xml.wrap(run, deletion);
            for child in xml.children(run).collect::<Vec<_>>() {
                match xml.tag(child) {
                    ("w", "t") => xml.rename(child, "w:delText"),
                    ("w", "instrText") => xml.rename(child, "w:delInstrText"),
                    _ => {}
                }
            }
        }
    }

    /// `blocks` are those that the same deletion takes.
    fn delete_mark(&mut self, paragraph: Node, blocks: &HashSet<Node>) {
        let xml = self.xml();
        let is_own = xml
            .at(paragraph, &["w:pPr", "w:rPr", "w:ins"])
            .is_some_and(|insertion| is_own_insertion(xml, insertion));
        let is_outright = is_own || !self.revisions.are_tracked();
        let is_empty = self.atoms(paragraph).is_empty();
        // The last mark of a body or a cell cannot be deleted, nor can the one before a table that
        // stays.
        let Some(next) = self.next_block(paragraph) else { return };
        let is_table = |block: Node| xml.is(block, "w:tbl");
        let can_go = !is_table(next)
            || is_own
            || blocks.contains(&next)
            || self.previous_block(paragraph).is_some_and(is_table);
        if can_go && !is_outright {
            self.revisions.record_on(&mut self.package.xml, paragraph, "w:del");
        } else if xml.is(next, "w:p") {
            self.join(paragraph, next);
        } else if can_go && is_empty {
            self.discard(paragraph);
            self.join_previous_table(next);
        }
    }

    /// A paragraph's formatting is held by its mark, so the joined paragraph has that of `second`.
    pub(crate) fn join(&mut self, first: Node, second: Node) {
        let seam = Point { paragraph: first, offset: self.atoms(first).len() };
        let xml = &mut self.package.xml;
        let (kept, gone) = if seam.offset == 0 { (second, first) } else { (first, second) };
        let content = |paragraph| xml.children(paragraph).filter(|child| !xml.is(*child, "w:pPr"));
        let children: Vec<Node> = xml
            .child(second, "w:pPr")
            .into_iter()
            .chain(content(first))
            .chain(content(second))
            .collect();
        if let Some(properties) = xml.child(first, "w:pPr") {
            xml.detach(properties);
        }
        for child in children {
            xml.detach(child);
            xml.append(kept, child);
        }
        xml.detach(gone);
        self.ranges.joined(seam, second, kept);
    }
}
