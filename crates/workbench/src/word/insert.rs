//! `insertText`: where new text goes, and whose formatting it takes.

use serde::Deserialize;

use super::WordDocument;
use super::properties::inherited;
use super::range::{Part, Point, Range, Span};
use super::revisions::{is_own_insertion, is_revision};
use super::runs::new_run;
use crate::ooxml::{Node, is_xml_character};
use crate::protocol::{Error, Result};

/// `Word.InsertLocation`.
#[derive(Clone, Copy, PartialEq, Deserialize)]
pub enum Location {
    Before,
    Start,
    End,
    After,
    Replace,
}

/// The neighbour whose link or content control new text joins.
#[derive(Clone, Copy)]
enum Joins {
    Previous,
    Next,
}

pub fn check_characters(text: &str) -> Result<()> {
    let is_allowed =
        |it: &char| is_xml_character(*it) || matches!(it, '\u{b}' | '\u{c}' | '\u{e}' | '\u{1e}' | '\u{1f}');
    if let Some(character) = text.chars().find(|character| !is_allowed(character)) {
        return Err(Error::invalid_argument(format!("The text holds U+{:04X}.", u32::from(character))));
    }
    Ok(())
}

impl WordDocument {
    /// Returns the span of the new text. `range` takes it in, unless it was put before or after.
    pub(super) fn insert_text(&mut self, range: &Range, text: &str, location: Location) -> Result<Span> {
        let span = range.span();
        let pieces = self.pieces(span)?;
        let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
        let (at, joins) = match location {
            Location::Replace => {
                range.set(self.replace(span, text)?);
                return Ok(range.span());
            }
            Location::Before | Location::Start => (
                Point { paragraph: first.paragraph, offset: first.atoms.start },
                if span.is_empty() { Joins::Previous } else { Joins::Next },
            ),
            Location::After if last.has_mark => {
                (self.span_of(last.paragraph, last.paragraph, Part::After)?.start, Joins::Previous)
            }
            Location::End | Location::After => {
                (Point { paragraph: last.paragraph, offset: last.atoms.end }, Joins::Previous)
            }
        };
        let inserted = self.insert(at, joins, None, text)?;
        if matches!(location, Location::Start | Location::End) {
            range.set(self.union(range.span(), inserted)?);
        }
        Ok(inserted)
    }

    /// The new text takes the formatting and the container of the first character that it replaces.
    pub(super) fn replace(&mut self, span: Span, text: &str) -> Result<Span> {
        let first = self.pieces(span)?.swap_remove(0);
        let atoms = self.atoms(first.paragraph);
        let replaced = &atoms[first.atoms.clone()];
        // Word shows a tracked insertion after the deletion, so the new text goes as late as its container allows.
        let container = |run| self.xml().ancestors(run).skip(1).find(|node| !is_revision(self.xml(), *node));
        let model = replaced.iter().find(|atom| !atom.deleted).or(replaced.first()).map(|atom| atom.run);
        let passed = model.and_then(|model| replaced.iter().rposition(|atom| container(atom.run) == container(model)));
        let start = Point { paragraph: first.paragraph, offset: first.atoms.start };
        let at = Point { offset: start.offset + passed.map_or(0, |last| last + 1), ..start };

        let head = self.ranges.add(Span { start, end: at });
        let tail = self.ranges.add(Span { start: at, end: if span.is_empty() { at } else { span.end } });
        let inserted = self.insert(at, Joins::Previous, model, text)?;
        let inserted = self.ranges.add(inserted);
        self.delete(&[head, tail])?;
        Ok(inserted.span())
    }

    /// Formats the text like the run `model`, or else like the neighbour that it joins.
    fn insert(&mut self, at: Point, joins: Joins, model: Option<Node>, text: &str) -> Result<Span> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        check_characters(&text)?;
        if text.is_empty() {
            return Ok(Span::caret(at));
        }
        let around = self.atoms(at.paragraph);
        let around = &around[at.offset.saturating_sub(1)..around.len().min(at.offset + 1)];
        let is_control = |node| self.xml().is(node, "w:sdt") && self.xml().ancestors(node).any(|it| it == at.paragraph);
        if text.contains('\n') && around.iter().any(|atom| self.xml().ancestors(atom.run).any(is_control)) {
            return Err(Error::lacks("a paragraph break at an inline content control"));
        }

        self.package.touch(&self.part);
        let joined = text.replace('\n', "");
        if !joined.is_empty() {
            self.insert_run(at, joins, model, &joined);
            self.ranges.inserted(at, joined.chars().count());
        }
        let ends = text.split('\n').scan(at.offset, |end, line| {
            *end += line.chars().count();
            Some(*end)
        });
        let mut cuts: Vec<usize> = ends.collect();
        let offset = cuts.pop().unwrap_or_default() - cuts.last().unwrap_or(&0);
        let paragraph = self.split_at_each(at.paragraph, &cuts);
        if !cuts.is_empty() {
            self.index_paragraphs();
        }
        Ok(Span { start: at, end: Point { paragraph, offset } })
    }

    /// Returns the last of the resulting paragraphs. Cutting in the middle first keeps a long insertion fast.
    fn split_at_each(&mut self, paragraph: Node, offsets: &[usize]) -> Node {
        let (before, rest) = offsets.split_at(offsets.len() / 2);
        let Some((&offset, after)) = rest.split_first() else { return paragraph };
        let second = self.split_paragraph(Point { paragraph, offset });
        self.split_at_each(paragraph, before);
        self.split_at_each(second, &Vec::from_iter(after.iter().map(|later| later - offset)))
    }

    fn insert_run(&mut self, at: Point, joins: Joins, model: Option<Node>, text: &str) {
        self.cut_at(at.paragraph, at.offset);
        let atoms = self.atoms(at.paragraph);
        let previous = at.offset.checked_sub(1).map(|offset| (atoms[offset].run, Joins::Previous));
        let next = atoms.get(at.offset).map(|atom| (atom.run, Joins::Next));
        let neighbour = match joins {
            Joins::Previous => previous.or(next),
            Joins::Next => next.or(previous),
        };

        let xml = &mut self.package.xml;
        let format = match model.or(neighbour.map(|(run, _)| run)) {
            Some(run) => xml.child(run, "w:rPr"),
            None => xml.at(at.paragraph, &["w:pPr", "w:rPr"]),
        };
        let run = new_run(xml, format, text);
        match neighbour {
            Some((neighbour, Joins::Previous)) => xml.insert_after(neighbour, run),
            Some((neighbour, Joins::Next)) => xml.insert_before(neighbour, run),
            None => xml.append(at.paragraph, run),
        }

        let tracked = self.revisions.are_tracked();
        while let Some(revision) = self.xml().parent(run).filter(|parent| is_revision(self.xml(), *parent)) {
            if tracked && is_own_insertion(self.xml(), revision) {
                return;
            }
            self.lift(run);
        }
        if tracked {
            let xml = &mut self.package.xml;
            let insertion = self.revisions.record(xml, "w:ins");
            xml.insert_before(run, insertion);
            xml.append(insertion, run);
        }
    }

    /// Takes a new run out of the revision that it landed in, which is cut in two if need be.
    fn lift(&mut self, run: Node) {
        let rest = self.cut_before(run);
        let xml = &mut self.package.xml;
        xml.insert_before(rest, run);
        if xml.children(rest).next().is_none() {
            xml.detach(rest);
        }
    }

    /// Returns the second half, which gets the old paragraph mark with its section break and its revisions.
    fn split_paragraph(&mut self, at: Point) -> Node {
        let first = at.paragraph;
        self.cut_at(first, at.offset);
        let mut moved = self.atoms(first).get(at.offset).map(|atom| atom.run);
        while let Some(node) = moved.filter(|node| self.xml().parent(*node) != Some(first)) {
            moved = Some(self.cut_before(node));
        }

        let xml = &mut self.package.xml;
        let second = xml.element("w:p", &[]);
        if let Some(properties) = xml.child(first, "w:pPr") {
            let copy = inherited(xml, properties);
            xml.insert_before(properties, copy);
            xml.append(second, properties);
        }
        for node in
            moved.into_iter().flat_map(|node| std::iter::once(node).chain(xml.following(node))).collect::<Vec<_>>()
        {
            xml.append(second, node);
        }
        xml.insert_after(first, second);
        if self.revisions.are_tracked() {
            self.revisions.record_on_mark(xml, first, "w:ins");
        }
        self.ranges.split(at, second);
        second
    }
}
