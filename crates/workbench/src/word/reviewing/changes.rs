//! Listing tracked changes. Records of one kind by one author are one change where they touch.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::revisions::is_revision;
use crate::ooxml::{Node, Xml};
use crate::profile::Profile;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::positions::range::{Part, Span};

/// The elements that record a change, in order.
pub type Change = Arc<[Node]>;

/// A paragraph's number among those that were read, and an offset in it.
type Position = (usize, usize);

pub fn is_format_change(xml: &Xml, node: Node) -> bool {
    matches!(xml.tag(node), ("w", name) if name.ends_with("Change"))
}

pub fn is_move(xml: &Xml, node: Node) -> bool {
    matches!(xml.tag(node), ("w", "moveFrom" | "moveTo"))
}

/// A `Word.TrackedChangeType`, if `node` records a change.
pub fn kind(xml: &Xml, node: Node) -> Option<&'static str> {
    match xml.tag(node) {
        ("w", "ins") if xml.parent(node).is_some_and(|parent| xml.is(parent, "w:numPr")) => {
            Some("Formatted")
        }
        ("w", "ins" | "moveTo" | "cellIns") => Some("Added"),
        ("w", "del" | "moveFrom" | "cellDel") => Some("Deleted"),
        _ => {
            if is_format_change(xml, node) {
                Some("Formatted")
            } else {
                None
            }
        }
    }
}

impl WordDocument {
    /// The records in `node`, without those of text boxes or of former properties.
    fn records_in(&self, node: Node) -> impl Iterator<Item = Node> {
        let xml = self.xml();
        xml.descendants(node).filter(move |&record| {
            kind(xml, record).is_some()
                && self.story(record) == self.story(node)
                && !self.holders(record).skip(1).any(|holder| is_format_change(xml, holder))
        })
    }

    pub(crate) fn record_span(&self, record: Node) -> Result<Span> {
        let xml = self.xml();
        let Some(paragraph) = self.enclosing(record, "w:p") else {
            let block = self
                .holders(record)
                .find(|holder| matches!(xml.local_name(*holder), "tc" | "tr" | "tbl"));
            let (first, last) = self.ends_of(block.unwrap_or(self.body))?;
            return self.span_of(if block.is_some() { first } else { last }, last, Part::Whole);
        };
        match self.enclosing(record, "w:pPr") {
            None => self.span_around(record),
            Some(_)
                if xml
                    .parent(record)
                    .is_some_and(|parent| matches!(xml.local_name(parent), "rPr" | "sectPr")) =>
            {
                Ok(Span { start: self.before_mark(paragraph), end: self.after_mark(paragraph) })
            }
            Some(_) => self.span_of(paragraph, paragraph, Part::Whole),
        }
    }

    /// Fails once the change has been accepted or rejected.
    pub(crate) fn change_span(&self, change: &[Node]) -> Result<Span> {
        let mut records = change.iter().copied().filter(|record| self.exists(*record));
        let first = records.next().ok_or_else(Error::not_found)?;
        self.union(
            self.record_span(first)?,
            self.record_span(records.next_back().unwrap_or(first))?,
        )
    }

    /// The paragraphs of a span, and those that a change may run on into.
    fn widened(&self, span: Span) -> Result<Vec<Node>> {
        let runs_on = |paragraph: &Node| {
            let mark = self.xml().at(*paragraph, &["w:pPr", "w:rPr"]);
            mark.is_some_and(|mark| {
                self.xml().children(mark).any(|child| is_revision(self.xml(), child))
            })
        };
        let inside = self.paragraphs_of(span)?;
        let mut all = Vec::from_iter(self.backward(inside[0]).skip(1).take_while(runs_on));
        all.reverse();
        all.extend(inside);
        while let Some(next) =
            all.last().filter(|last| runs_on(last)).and_then(|last| self.next_paragraph(*last))
        {
            all.push(next);
        }
        Ok(all)
    }

    /// The records that start in a paragraph: its own, and those of the tables, rows and cells that
    /// are new in it.
    fn records_at(&self, paragraph: Node, seen: &mut HashSet<Node>) -> Vec<Node> {
        let xml = self.xml();
        let mut blocks = Vec::from_iter(
            self.holders(paragraph).skip(1).take_while(|holder| seen.insert(*holder)),
        );
        blocks.reverse();
        let is_properties = |child: &Node| {
            matches!(xml.local_name(*child), "tblPr" | "tblGrid" | "tblPrEx" | "trPr" | "tcPr")
        };
        let properties =
            blocks.into_iter().flat_map(|block| xml.children(block).take(4).filter(is_properties));
        let is_last =
            self.story(paragraph) == Some(self.body) && self.next_paragraph(paragraph).is_none();
        let section = if is_last { self.last_section() } else { None };
        properties
            .chain([paragraph])
            .chain(section)
            .flat_map(|holder| self.records_in(holder))
            .collect()
    }

    /// The whole of each change that a span overlaps.
    pub(crate) fn changes(&self, span: Span) -> Result<Vec<Change>> {
        let xml = self.xml();
        let paragraphs = self.widened(span)?;
        let numbers: HashMap<Node, usize> = paragraphs.iter().copied().zip(1..).collect();
        let positions = |span: Span| {
            [(span.start, 0), (span.end, usize::MAX)].map(|(point, beyond)| {
                match numbers.get(&point.paragraph) {
                    Some(number) if point.offset > self.atoms(point.paragraph).len() => {
                        (number + 1, 0)
                    }
                    Some(number) => (*number, point.offset),
                    None => (beyond, 0),
                }
            })
        };
        let mut seen = HashSet::new();
        let mut open = HashMap::new();
        let mut changes: Vec<([Position; 2], Vec<Node>)> = Vec::new();
        for &paragraph in &paragraphs {
            let records = self.records_at(paragraph, &mut seen).into_iter();
            let mut records = records
                .map(|record| Ok((positions(self.record_span(record)?), record)))
                .collect::<Result<Vec<_>>>()?;
            records.sort_by_key(|([start, _], _)| *start);
            for ([start, end], record) in records {
                let key =
                    (kind(xml, record), is_move(xml, record), xml.attribute(record, "w:author"));
                match open.get(&key).and_then(|index: &usize| changes.get_mut(*index)) {
                    Some(([_, last], records)) if start <= *last => {
                        *last = end.max(*last);
                        records.push(record);
                    }
                    _ => {
                        open.insert(key, changes.len());
                        changes.push(([start, end], vec![record]));
                    }
                }
            }
        }
        let [from, to] = positions(self.tight(span));
        changes.retain(|&([start, end], _)| {
            start < to && from < end || start == end && (from..=to).contains(&start)
        });
        Ok(changes.into_iter().map(|(_, records)| records.into()).collect())
    }

    /// What `getTrackedChanges` gives. A move fails it (OfficeDev/office-js#5535), but where that
    /// was mended (#6219).
    pub(crate) fn tracked_changes(&self, span: Span) -> Result<Vec<Change>> {
        let changes = self.changes(span)?;
        if matches!(self.profile, Profile::Mac | Profile::Ltsc2024)
            && changes.iter().any(|change| is_move(self.xml(), change[0]))
        {
            return Err(Error::general("The range has a tracked move."));
        }
        Ok(changes)
    }
}
