//! Ranges, which follow their text while the document is edited around them.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use serde::Deserialize;

use super::WordDocument;
use crate::ooxml::Node;
use crate::protocol::Result;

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
        Self { start: Point { paragraph, offset: offsets.start }, end: Point { paragraph, offset: offsets.end } }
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

/// A span that edits keep up to date.
#[derive(Clone)]
pub struct Range(Arc<Mutex<Span>>);

impl Range {
    pub fn span(&self) -> Span {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn set(&self, span: Span) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = span;
    }
}

/// Every range that something still holds.
#[derive(Default)]
pub struct LiveRanges(Vec<Weak<Mutex<Span>>>);

impl LiveRanges {
    pub fn add(&mut self, span: Span) -> Range {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|range| range.strong_count() > 0);
        }
        let range = Arc::new(Mutex::new(span));
        self.0.push(Arc::downgrade(&range));
        Range(range)
    }

    /// `moved` gets each end of each range, and whether it goes with the text after it rather than the text before.
    fn adjust(&self, moved: impl Fn(Point, bool) -> Point) {
        for range in self.0.iter().filter_map(Weak::upgrade).map(Range) {
            let span = range.span();
            range.set(Span { start: moved(span.start, !span.is_empty()), end: moved(span.end, false) });
        }
    }

    /// Text that is inserted at the edge of a range stays outside it.
    pub fn inserted(&self, at: Point, count: usize) {
        self.adjust(|point, leans_on| match is_past(point, at, leans_on) {
            true => Point { offset: point.offset + count, ..point },
            false => point,
        });
    }

    pub fn removed(&self, paragraph: Node, atoms: std::ops::Range<usize>) {
        self.adjust(|point, _| match point.paragraph == paragraph {
            true => {
                Point { paragraph, offset: point.offset - (point.offset.clamp(atoms.start, atoms.end) - atoms.start) }
            }
            false => point,
        });
    }

    /// What followed `at` is now the paragraph `second`.
    pub fn split(&self, at: Point, second: Node) {
        self.adjust(|point, leans_on| match is_past(point, at, leans_on) {
            true => Point { paragraph: second, offset: point.offset - at.offset },
            false => point,
        });
    }

    /// The paragraph `second` now continues the one that ended at `seam`, and both are called `kept`.
    pub fn joined(&self, seam: Point, second: Node, kept: Node) {
        self.adjust(|point, _| match point.paragraph {
            first if first == seam.paragraph => Point { paragraph: kept, offset: point.offset.min(seam.offset) },
            other if other == second => Point { paragraph: kept, offset: seam.offset + point.offset },
            _ => point,
        });
    }
}

fn is_past(point: Point, at: Point, leans_on: bool) -> bool {
    point.paragraph == at.paragraph && (point.offset > at.offset || (point.offset == at.offset && leans_on))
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
}

impl WordDocument {
    /// A part of the paragraphs from `first` to `last`.
    pub(super) fn span_of(&self, first: Node, last: Node, part: Part) -> Result<Span> {
        self.place(first)?;
        let next = self.paragraphs.get(self.place(last)? + 1);
        let start = Point { paragraph: first, offset: 0 };
        let end = Point { paragraph: last, offset: self.atoms(last).len() };
        Ok(match part {
            Part::Whole => Span { start, end: Point { offset: end.offset + 1, ..end } },
            Part::Content => Span { start, end },
            Part::Start => Span::caret(start),
            Part::End => Span::caret(end),
            Part::After => Span::caret(next.map_or(end, |next| Point { paragraph: *next, offset: 0 })),
        })
    }

    pub(super) fn body_span(&self, part: Part) -> Result<Span> {
        self.span_of(self.paragraphs[0], self.paragraphs[self.paragraphs.len() - 1], part)
    }

    /// Orders points as the document does.
    pub(super) fn rank(&self, point: Point) -> Result<(usize, usize)> {
        Ok((self.place(point.paragraph)?, point.offset))
    }

    pub(super) fn union(&self, one: Span, other: Span) -> Result<Span> {
        let start = if self.rank(one.start)? <= self.rank(other.start)? { one.start } else { other.start };
        let end = if self.rank(one.end)? >= self.rank(other.end)? { one.end } else { other.end };
        Ok(Span { start, end })
    }

    /// The paragraphs that a span touches. As in Word, one that it only reaches the start of is not among them.
    pub(super) fn paragraphs_of(&self, span: Span) -> Result<&[Node]> {
        let (first, last) = (self.place(span.start.paragraph)?, self.place(span.end.paragraph)?);
        Ok(&self.paragraphs[first..=last.saturating_sub(usize::from(span.end.offset == 0)).max(first)])
    }

    /// There is always at least one piece.
    pub(super) fn pieces(&self, span: Span) -> Result<Vec<Piece>> {
        let piece = |&paragraph: &Node| {
            let length = self.atoms(paragraph).len();
            let start = if paragraph == span.start.paragraph { span.start.offset.min(length) } else { 0 };
            let end = if paragraph == span.end.paragraph { span.end.offset } else { length + 1 };
            Piece { paragraph, atoms: start..end.clamp(start, length), has_mark: end > length && !span.is_empty() }
        };
        Ok(self.paragraphs_of(span)?.iter().map(piece).collect())
    }

    pub(super) fn text(&self, span: Span) -> Result<String> {
        let mut text = String::new();
        for Piece { paragraph, atoms, has_mark } in self.pieces(span)? {
            text += &self.text_of(&self.atoms(paragraph)[atoms]);
            if has_mark {
                text.push(if self.ends_section(paragraph) { '\u{c}' } else { '\r' });
            }
        }
        Ok(text)
    }
}
