//! Points and spans in the text, and how they lie to one another.

use std::cmp::Ordering;
use std::collections::HashMap;

use serde::Deserialize;

use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;

/// A place between two atoms. One past the paragraph's length is the place after its mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub paragraph: Node,
    pub offset: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub start: Point,
    pub end: Point,
}

impl Span {
    pub fn caret(point: Point) -> Self {
        Self { start: point, end: point }
    }

    pub fn within(paragraph: Node, offsets: std::ops::Range<usize>) -> Self {
        Self {
            start: Point { paragraph, offset: offsets.start },
            end: Point { paragraph, offset: offsets.end },
        }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

/// The part of one paragraph that a span covers.
pub struct Piece {
    pub paragraph: Node,
    pub atoms: std::ops::Range<usize>,
    pub has_mark: bool,
}

/// A span with its paragraphs numbered, so that many others can be compared with it.
pub struct Cover {
    span: Span,
    numbers: HashMap<Node, usize>,
}

impl Cover {
    pub fn new(doc: &WordDocument, span: Span) -> Result<Self> {
        Ok(Self {
            span: doc.tight(span),
            numbers: doc.paragraphs_of(span)?.into_iter().zip(0..).collect(),
        })
    }

    /// Orders the points in the span's paragraphs.
    pub fn rank(&self, point: Point) -> Option<(usize, usize)> {
        Some((*self.numbers.get(&point.paragraph)?, point.offset))
    }

    /// The ranks of the start and the end of the span, and then of `other`.
    fn ranks(&self, doc: &WordDocument, other: Span) -> [Option<(usize, usize)>; 4] {
        [self.span.start, self.span.end, other.start, doc.tight(other).end]
            .map(|point| self.rank(point))
    }

    /// An empty span at its edge is not held.
    pub fn holds(&self, doc: &WordDocument, other: Span) -> bool {
        let [from, to, start, end] = self.ranks(doc, other);
        from <= start && end.is_some() && end <= to && start < to && from < end
    }

    /// An empty span meets what it touches.
    pub fn meets(&self, doc: &WordDocument, other: Span, or_touches: bool) -> bool {
        let [from, to, start, end] = self.ranks(doc, other);
        if start.or(end).is_none() {
            return doc
                .paragraphs_of(other)
                .is_ok_and(|all| all.contains(&self.span.start.paragraph));
        }
        if or_touches || other.is_empty() || self.span.is_empty() {
            start <= to && (end.is_none() || from <= end)
        } else {
            start < to && (end.is_none() || from < end)
        }
    }
}

/// `Word.RangeLocation`.
#[derive(Clone, Copy, Default, Deserialize)]
pub enum Part {
    #[default]
    Whole,
    Content,
    Start,
    End,
    After,
    Before,
}

impl WordDocument {
    pub(crate) fn before_mark(&self, paragraph: Node) -> Point {
        Point { paragraph, offset: self.atoms(paragraph).len() }
    }

    pub(crate) fn after_mark(&self, paragraph: Node) -> Point {
        Point { paragraph, offset: self.atoms(paragraph).len() + 1 }
    }

    /// The place after a mark is also the start of the next paragraph. Without one, it is the place
    /// before the mark.
    pub(crate) fn loose(&self, point: Point) -> Point {
        let end = self.before_mark(point.paragraph);
        if point.offset > end.offset {
            self.next_paragraph(point.paragraph)
                .map_or(end, |paragraph| Point { paragraph, offset: 0 })
        } else {
            point
        }
    }

    /// The other way round: a span that only reaches the start of a paragraph ends with the mark
    /// before that.
    pub(crate) fn tight(&self, span: Span) -> Span {
        let reaches = span.end.offset == 0 && span.start.paragraph != span.end.paragraph;
        let previous = if reaches { self.previous_paragraph(span.end.paragraph) } else { None };
        Span { end: previous.map_or(span.end, |previous| self.after_mark(previous)), ..span }
    }

    pub(crate) fn without_last_mark(&self, span: Span) -> Span {
        let Span { start, end } = self.tight(span);
        Span {
            start,
            end: Point { offset: end.offset.min(self.atoms(end.paragraph).len()), ..end },
        }
    }

    pub(crate) fn part_of_span(&self, span: Span, part: Part) -> Result<Span> {
        self.check(span.start.paragraph).and(self.check(span.end.paragraph))?;
        Ok(match part {
            Part::Whole => span,
            Part::Content => self.without_last_mark(span),
            Part::Start | Part::Before => Span::caret(span.start),
            Part::End | Part::After => Span::caret(self.loose(span.end)),
        })
    }

    /// A part of the paragraphs from `first` to `last`.
    pub(crate) fn span_of(&self, first: Node, last: Node, part: Part) -> Result<Span> {
        let start = Point { paragraph: self.check(first)?, offset: 0 };
        let end = self.before_mark(self.check(last)?);
        let after = Point { offset: end.offset + 1, ..end };
        Ok(match part {
            Part::Whole => Span { start, end: after },
            Part::Content => Span { start, end },
            Part::Start | Part::Before => Span::caret(start),
            Part::End => Span::caret(end),
            Part::After => Span::caret(self.loose(after)),
        })
    }

    /// A part of a story, a table, a row, a cell, a paragraph or a content control.
    pub(crate) fn span_inside(&self, node: Node, part: Part) -> Result<Span> {
        if self.xml().is(node, "w:sdt") && self.enclosing(node, "w:p").is_some() {
            return self.part_of_span(self.span_around(node)?, part);
        }
        let (first, last) = self.ends_of(self.check(node)?)?;
        self.span_of(first, last, part)
    }

    /// Orders points as the document does.
    pub(crate) fn compare(&self, one: Point, other: Point) -> Result<Ordering> {
        Ok(self.order(one.paragraph, other.paragraph)?.then(one.offset.cmp(&other.offset)))
    }

    pub(crate) fn union(&self, one: Span, other: Span) -> Result<Span> {
        let start =
            if self.compare(one.start, other.start)?.is_le() { one.start } else { other.start };
        let end = if self.compare(one.end, other.end)?.is_ge() { one.end } else { other.end };
        Ok(Span { start, end })
    }

    /// A `Word.LocationRelation`: where `one` is, as seen from `other`.
    pub(crate) fn relation(&self, one: Span, other: Span) -> Result<&'static str> {
        use Ordering::{Equal, Greater, Less};
        if self.story(one.start.paragraph) != self.story(other.start.paragraph) {
            return Ok("Unrelated");
        }
        let compare = |one, other| self.compare(self.loose(one), self.loose(other));
        Ok(match (compare(one.start, other.start)?, compare(one.end, other.end)?) {
            (Equal, Equal) => "Equal",
            (Equal, Greater) => "ContainsStart",
            (Less, Equal) => "ContainsEnd",
            (Less, Greater) => "Contains",
            (Equal, Less) => "InsideStart",
            (Greater, Equal) => "InsideEnd",
            (Greater, Less) => "Inside",
            (Less, Less) => ["Before", "AdjacentBefore", "OverlapsBefore"]
                [(compare(one.end, other.start)? as i8 + 1) as usize],
            (Greater, Greater) => ["OverlapsAfter", "AdjacentAfter", "After"]
                [(compare(one.start, other.end)? as i8 + 1) as usize],
        })
    }

    /// The first and the last of [`WordDocument::paragraphs_of`].
    pub(crate) fn outer_paragraphs(&self, span: Span) -> Result<(Node, Node)> {
        Ok((self.check(span.start.paragraph)?, self.check(self.tight(span).end.paragraph)?))
    }

    /// The paragraphs that a span touches. As in Word, one that it only reaches the start of is not
    /// among them.
    pub(crate) fn paragraphs_of(&self, span: Span) -> Result<Vec<Node>> {
        let (first, last) = self.outer_paragraphs(span)?;
        let mut paragraphs = Vec::new();
        for paragraph in self.onward(first) {
            paragraphs.push(paragraph);
            if paragraph == last {
                return Ok(paragraphs);
            }
        }
        Err(Error::general("workbench bug: a range ends before it starts"))
    }

    pub(crate) fn piece(&self, span: Span, paragraph: Node) -> Piece {
        let length = self.atoms(paragraph).len();
        let start =
            if paragraph == span.start.paragraph { span.start.offset.min(length) } else { 0 };
        let end = if paragraph == span.end.paragraph { span.end.offset } else { length + 1 };
        Piece {
            paragraph,
            atoms: start..end.clamp(start, length),
            has_mark: end > length && !span.is_empty(),
        }
    }

    /// There is always at least one piece.
    pub(crate) fn pieces(&self, span: Span) -> Result<Vec<Piece>> {
        Ok(self
            .paragraphs_of(span)?
            .into_iter()
            .map(|paragraph| self.piece(span, paragraph))
            .collect())
    }
}
