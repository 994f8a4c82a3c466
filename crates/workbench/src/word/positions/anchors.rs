//! Elements that are found by their id, and where in the text an element is.

use std::collections::HashMap;
use std::ops::Range;

use super::atoms::Atom;
use super::range::{Point, Span};
use crate::ooxml::{Node, Xml};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::reviewing::revisions::is_revision;

/// Elements by their local name and their id. Some may have been deleted since.
#[derive(Default)]
pub struct Anchors {
    by_id: HashMap<(String, String), Node>,
    /// Each `w:bookmarkStart`, by its name in lower case.
    pub bookmarks: HashMap<String, Node>,
}

/// Whether `node` is the start or the end of a bookmark, of a comment's range or of the like.
pub fn is_marker(xml: &Xml, node: Node) -> bool {
    let (prefix, name) = xml.tag(node);
    prefix == "w"
        && (name.ends_with("Start") || name.ends_with("End"))
        && xml.attribute(node, "w:id").is_some()
}

fn measure(
    xml: &Xml,
    node: Node,
    atoms: &[Atom],
    offset: &mut usize,
    all: &mut Vec<(Node, Range<usize>)>,
) {
    for child in xml.children(node).filter(|child| !xml.local_name(*child).ends_with("Pr")) {
        let index = all.len();
        let start = *offset;
        all.push((child, start..start));
        *offset += atoms[start..].iter().take_while(|atom| atom.node == child).count();
        if *offset == start && xml.prefix(child) == "w" {
            measure(xml, child, atoms, offset, all);
        }
        all[index].1.end = *offset;
    }
}

impl WordDocument {
    /// Call after `root` was added to the document.
    pub(crate) fn register(&mut self, root: Node) {
        let package = &self.package;
        let anchors = &mut self.anchors;
        let xml = &package.xml;
        for node in xml.descendants(root) {
            let name = xml.local_name(node);
            let id = match name {
                "bookmarkStart" | "bookmarkEnd" | "footnote" | "endnote" => "w:id",
                "comment" | "commentRangeStart" | "commentRangeEnd" | "commentReference" => "w:id",
                "num" => "w:numId",
                "abstractNum" => "w:abstractNumId",
                _ => continue,
            };
            let claim = |known: &mut Node| {
                *known = if package.part_of(*known).is_some() { *known } else { node }
            };
            if let Some(id) = xml.attribute(node, id) {
                claim(anchors.by_id.entry((name.to_owned(), id.to_owned())).or_insert(node));
            }
            if let Some(name) = xml.attribute(node, "w:name") {
                claim(anchors.bookmarks.entry(name.to_lowercase()).or_insert(node));
            }
        }
    }

    pub(crate) fn with_id(&self, name: &str, id: &str) -> Option<Node> {
        self.anchors
            .by_id
            .get(&(name.to_owned(), id.to_owned()))
            .copied()
            .filter(|node| self.exists(*node))
    }

    /// The element of this name that has the same `w:id` as `node`.
    pub(crate) fn partner(&self, node: Node, name: &str) -> Option<Node> {
        self.with_id(name, self.xml().attribute(node, "w:id")?)
    }

    /// The elements in a paragraph, but for properties and what is in graphics, each with the atoms
    /// that it holds.
    pub(crate) fn extents(&self, paragraph: Node) -> Vec<(Node, Range<usize>)> {
        let mut all = Vec::new();
        measure(self.xml(), paragraph, &self.atoms(paragraph), &mut 0, &mut all);
        all
    }

    /// Where an element in a paragraph is, or a marker between paragraphs.
    pub(crate) fn span_around(&self, node: Node) -> Result<Span> {
        if let Some(paragraph) = self.enclosing(self.check(node)?, "w:p") {
            let extents = self.extents(paragraph);
            let found = self
                .holders(node)
                .find_map(|holder| extents.iter().find(|(node, _)| *node == holder));
            return Ok(Span::within(paragraph, found.map_or(0..0, |(_, atoms)| atoms.clone())));
        }
        let next = self.next_paragraph(node).map(|paragraph| Point { paragraph, offset: 0 });
        let last = || self.previous_paragraph(node).map(|paragraph| self.after_mark(paragraph));
        next.or_else(last).map(Span::caret).ok_or_else(Error::not_found)
    }

    /// The elements with one of these names that a span overlaps. One without atoms may also be at
    /// its edge.
    pub(crate) fn elements(&self, span: Span, names: &[&str]) -> Result<Vec<Node>> {
        let xml = self.xml();
        let mut found = Vec::new();
        let is_wanted = |node| names.contains(&xml.local_name(node));
        for paragraph in self
            .paragraphs_of(span)?
            .into_iter()
            .filter(|paragraph| xml.descendants(*paragraph).any(is_wanted))
        {
            let covered = self.piece(span, paragraph).atoms;
            let meets = |atoms: &Range<usize>| {
                if atoms.is_empty() {
                    (covered.start..=covered.end).contains(&atoms.start)
                } else {
                    atoms.start < covered.end && covered.start < atoms.end
                }
            };
            found.extend(
                self.extents(paragraph)
                    .iter()
                    .filter(|(node, atoms)| is_wanted(*node) && meets(atoms))
                    .map(|(node, _)| *node),
            );
        }
        Ok(found)
    }

    /// Puts a marker just before the atom at `at`, or else just after the one before it.
    pub(crate) fn put_marker(&mut self, at: Point, marker: Node, leans_on: bool) {
        self.touch(at.paragraph);
        self.cut_at(at.paragraph, at.offset);
        let atoms = self.atoms(at.paragraph);
        let previous = atoms[..at.offset.min(atoms.len())].last();
        let xml = &mut self.package.xml;
        match (previous, atoms.get(at.offset)) {
            (Some(previous), next) if !leans_on || next.is_none() => {
                xml.insert_after(previous.run, marker)
            }
            (_, Some(next)) => xml.insert_before(next.run, marker),
            _ => xml.append(at.paragraph, marker),
        }
        while self.xml().parent(marker).is_some_and(|parent| is_revision(self.xml(), parent)) {
            self.lift(marker);
        }
        self.register(marker);
    }
}
