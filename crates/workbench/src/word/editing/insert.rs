//! `insertText`: where new text goes, and whose formatting it takes.

use serde::Deserialize;

use super::runs::new_run;
use crate::ooxml::{Node, is_xml_character};
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::formatting::properties::{inherited, run_properties};
use crate::word::positions::anchors::is_marker;
use crate::word::positions::atoms::Atom;
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::{Point, Span};
use crate::word::reviewing::revisions::{is_own_insertion, is_revision};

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
#[derive(Clone, Copy, PartialEq)]
enum Joins {
    Previous,
    Next,
}

/// The element that new text goes beside, and the run whose formatting it takes.
struct Place {
    beside: Option<(Node, Joins)>,
    model: Option<Node>,
}

pub fn check_characters(text: &str) -> Result<()> {
    let is_allowed = |character: &char| {
        is_xml_character(*character)
            || matches!(character, '\u{b}' | '\u{c}' | '\u{e}' | '\u{1e}' | '\u{1f}')
    };
    if let Some(character) = text.chars().find(|character| !is_allowed(character)) {
        return Err(Error::invalid_argument(format!(
            "The text holds U+{:04X}.",
            u32::from(character)
        )));
    }
    Ok(())
}

impl WordDocument {
    /// Returns the span of the new text. `range` takes it in, unless it was put before or after.
    pub(crate) fn insert_text(
        &mut self,
        range: &Range,
        text: &str,
        location: Location,
    ) -> Result<Span> {
        let span = range.span();
        let (first, last) = self.outer_paragraphs(span)?;
        let (at, joins) = match location {
            Location::Replace => {
                let inserted = self.replace(span, text)?;
                self.ranges.set(range, inserted);
                return Ok(inserted);
            }
            Location::Before | Location::Start => (
                Point { paragraph: first, offset: self.piece(span, first).atoms.start },
                if span.is_empty() { Joins::Previous } else { Joins::Next },
            ),
            Location::After => (self.loose(span.end), Joins::Previous),
            Location::End => (
                Point { paragraph: last, offset: self.piece(span, last).atoms.end },
                Joins::Previous,
            ),
        };
        let is_outside = matches!(location, Location::Before | Location::After);
        let inserted = self.insert(at, joins, is_outside, None, text)?;
        if !is_outside {
            self.ranges.set(range, self.union(range.span(), inserted)?);
        }
        Ok(inserted)
    }

    /// The new text takes the formatting and the container of the first character that it replaces.
    pub(crate) fn replace(&mut self, span: Span, text: &str) -> Result<Span> {
        let first = self.piece(span, self.check(span.start.paragraph)?);
        let atoms = self.atoms(first.paragraph);
        let replaced = &atoms[first.atoms.clone()];
        // Word shows a tracked insertion after the deletion, so the new text goes as late as its
        // container allows.
        let container =
            |run| self.xml().ancestors(run).skip(1).find(|node| !is_revision(self.xml(), *node));
        let model =
            replaced.iter().find(|atom| !atom.deleted).or(replaced.first()).map(|atom| atom.run);
        let passed = model.and_then(|model| {
            replaced.iter().rposition(|atom| container(atom.run) == container(model))
        });
        let start = Point { paragraph: first.paragraph, offset: first.atoms.start };
        let at = Point { offset: start.offset + passed.map_or(0, |last| last + 1), ..start };

        let bookmarks = if self.revisions.are_tracked() || span.is_empty() {
            Vec::new()
        } else {
            self.bookmarks_within(span)?
        };
        let head = self.ranges.add(Span { start, end: at });
        let tail =
            self.ranges.add(Span { start: at, end: if span.is_empty() { at } else { span.end } });
        let inserted = self.insert(at, Joins::Previous, false, model, text)?;
        let inserted = self.ranges.add(inserted);
        self.delete(&[head.span(), tail.span()])?;
        for start in bookmarks {
            self.remove_bookmark(start);
        }
        Ok(inserted.span())
    }

    /// Text that `is_outside` does not join a content control, a simple field or a bookmark that
    /// ends at `at`.
    fn place_for(&self, at: Point, joins: Joins, is_outside: bool) -> Place {
        let xml = self.xml();
        let atoms = self.atoms(at.paragraph);
        let previous = at.offset.checked_sub(1).and_then(|offset| atoms.get(offset));
        let next = atoms.get(at.offset);
        let (neighbour, other, joins) = match (previous, next) {
            (Some(previous), _) if joins == Joins::Previous || next.is_none() => {
                (previous, next, Joins::Previous)
            }
            (_, Some(next)) => (next, previous, Joins::Next),
            _ => return Place { beside: None, model: None },
        };
        let ends_here = |holder: &Node| {
            is_outside
                && *holder != at.paragraph
                && !other.is_some_and(|atom: &Atom| self.is_within(atom.run, *holder))
        };
        let ending = Vec::from_iter(xml.ancestors(neighbour.run).take_while(ends_here));
        let closed = ending
            .iter()
            .copied()
            .rfind(|holder| matches!(xml.local_name(*holder), "sdt" | "fldSimple"));
        let is_end = |node: &Node| {
            joins == Joins::Previous
                && is_marker(xml, *node)
                && xml.local_name(*node).ends_with("End")
        };
        let marker =
            ending.last().and_then(|outermost| xml.following(*outermost).take_while(is_end).last());
        let is_control = closed.is_some_and(|holder| xml.is(holder, "w:sdt"));
        Place {
            beside: Some((marker.or(closed).unwrap_or(neighbour.run), joins)),
            model: (!is_control).then_some(neighbour.run),
        }
    }

    /// Formats the text like the run `model`, or else like the neighbour that it joins.
    fn insert(
        &mut self,
        at: Point,
        joins: Joins,
        is_outside: bool,
        model: Option<Node>,
        text: &str,
    ) -> Result<Span> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        check_characters(&text)?;
        if text.is_empty() {
            return Ok(Span::caret(at));
        }
        let beside =
            self.place_for(at, joins, is_outside).beside.map_or(at.paragraph, |(beside, _)| beside);
        self.check_unlocked(beside)?;
        if text.contains('\n')
            && self
                .enclosing(beside, "w:sdt")
                .is_some_and(|control| self.is_within(control, at.paragraph))
        {
            return Err(Error::lacks("a paragraph break at an inline content control"));
        }

        self.touch(at.paragraph);
        let joined = text.replace('\n', "");
        if !joined.is_empty() {
            self.cut_at(at.paragraph, at.offset);
            let place = self.place_for(at, joins, is_outside);
            self.insert_run(at.paragraph, Place { model: model.or(place.model), ..place }, &joined);
            self.ranges.inserted(at, joined.chars().count());
        }
        let ends = text.split('\n').scan(at.offset, |end, line| {
            *end += line.chars().count();
            Some(*end)
        });
        let mut cuts: Vec<usize> = ends.collect();
        let offset = cuts.pop().unwrap_or_default() - cuts.last().unwrap_or(&0);
        let paragraph = self.split_at_each(at.paragraph, &cuts);
        Ok(Span { start: at, end: Point { paragraph, offset } })
    }

    /// Returns the last of the resulting paragraphs. Cutting in the middle first keeps a long
    /// insertion fast.
    fn split_at_each(&mut self, paragraph: Node, offsets: &[usize]) -> Node {
        let (before, rest) = offsets.split_at(offsets.len() / 2);
        let Some((&offset, after)) = rest.split_first() else { return paragraph };
        let second = self.split_paragraph(Point { paragraph, offset });
        self.split_at_each(paragraph, before);
        self.split_at_each(second, &Vec::from_iter(after.iter().map(|later| later - offset)))
    }

    fn insert_run(&mut self, paragraph: Node, Place { beside, model }: Place, text: &str) {
        let xml = &mut self.package.xml;
        let format = run_properties(xml, model.unwrap_or(paragraph));
        let run = new_run(xml, format, text);
        match beside {
            Some((neighbour, Joins::Previous)) => xml.insert_after(neighbour, run),
            Some((neighbour, Joins::Next)) => xml.insert_before(neighbour, run),
            None => xml.append(paragraph, run),
        }

        let tracked = self.revisions.are_tracked();
        while let Some(revision) =
            self.xml().parent(run).filter(|parent| is_revision(self.xml(), *parent))
        {
            if tracked && is_own_insertion(self.xml(), revision) {
                return;
            }
            self.lift(run);
        }
        if tracked {
            let xml = &mut self.package.xml;
            let insertion = self.revisions.record(xml, "w:ins");
            xml.wrap(run, insertion);
        }
    }

    /// Takes a new element out of the revision or the link that it landed in, which is cut in two
    /// if need be.
    pub(crate) fn lift(&mut self, run: Node) {
        let rest = self.cut_before(run);
        let xml = &mut self.package.xml;
        xml.insert_before(rest, run);
        if xml.children(rest).next().is_none() {
            xml.detach(rest);
        }
    }

    /// Returns the second half, which gets the old paragraph mark with its section break and its
    /// revisions.
    pub(crate) fn split_paragraph(&mut self, at: Point) -> Node {
        let first = at.paragraph;
        self.cut_at(first, at.offset);
        let atoms = self.atoms(first);
        let previous = atoms[..at.offset].last().map(|atom| atom.run);
        let mut moved = atoms.get(at.offset).map(|atom| atom.run);
        while let Some((node, parent)) = moved
            .and_then(|node| Some((node, self.xml().parent(node)?)))
            .filter(|&(_, parent)| parent != first)
        {
            moved = Some(if previous.is_some_and(|run| self.is_within(run, parent)) {
                self.cut_before(node)
            } else {
                parent
            });
        }
        // A bookmark or a comment that starts here goes with its text.
        let starts = |node: &Node| {
            matches!(self.xml().local_name(*node), "bookmarkStart" | "commentRangeStart")
        };
        let moved =
            moved.map(|node| self.xml().preceding(node).take_while(starts).last().unwrap_or(node));

        let xml = &mut self.package.xml;
        let second = xml.element("w:p", &[]);
        if let Some(properties) = xml.child(first, "w:pPr") {
            let copy = inherited(xml, properties);
            xml.insert_before(properties, copy);
            xml.append(second, properties);
        }
        for node in moved
            .into_iter()
            .flat_map(|node| std::iter::once(node).chain(xml.following(node)))
            .collect::<Vec<_>>()
        {
            xml.append(second, node);
        }
        xml.insert_after(first, second);
        if self.revisions.are_tracked() {
            self.revisions.record_on(xml, first, "w:ins");
        }
        self.ranges.split(at, second);
        second
    }
}
