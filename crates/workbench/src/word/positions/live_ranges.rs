//! Ranges, which follow their text while the document is edited around them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::range::{Point, Span};
use crate::ooxml::Node;

/// A span that edits keep up to date.
#[derive(Clone)]
pub struct Range(Arc<Mutex<Span>>);

impl Range {
    pub fn span(&self) -> Span {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Every range that something still holds, under the paragraphs of its ends, so that an edit visits
/// no others.
#[derive(Default)]
pub struct LiveRanges(RefCell<HashMap<Node, Vec<Weak<Mutex<Span>>>>>);

impl LiveRanges {
    pub fn add(&self, span: Span) -> Range {
        let range = Range(Arc::new(Mutex::new(span)));
        self.set(&range, span);
        range
    }

    pub fn set(&self, range: &Range, span: Span) {
        *range.0.lock().unwrap_or_else(PoisonError::into_inner) = span;
        self.list(range, span.start.paragraph);
        if span.end.paragraph != span.start.paragraph {
            self.list(range, span.end.paragraph);
        }
    }

    fn list(&self, range: &Range, paragraph: Node) {
        let mut all = self.0.borrow_mut();
        let ranges = all.entry(paragraph).or_default();
        if ranges.len() == ranges.capacity() {
            ranges.retain(|range| range.strong_count() > 0);
        }
        ranges.push(Arc::downgrade(&range.0));
    }

    /// `moved` gets each end that is in one of `paragraphs`, and whether it goes with the text
    /// after it rather than the text before.
    fn adjust(&self, paragraphs: &[Node], moved: impl Fn(Point, bool) -> Point) {
        let listed = paragraphs
            .iter()
            .filter_map(|paragraph| self.0.borrow_mut().remove(paragraph))
            .flatten();
        let mut ranges = Vec::from_iter(listed.filter_map(|range| range.upgrade()));
        ranges.sort_by_key(Arc::as_ptr);
        ranges.dedup_by(|one, other| Arc::ptr_eq(one, other));
        for range in ranges.into_iter().map(Range) {
            let mut span = range.span();
            let leans_on = !span.is_empty();
            for (point, leans_on) in [(&mut span.start, leans_on), (&mut span.end, false)] {
                if paragraphs.contains(&point.paragraph) {
                    *point = moved(*point, leans_on);
                    self.list(&range, point.paragraph);
                }
            }
            *range.0.lock().unwrap_or_else(PoisonError::into_inner) = span;
        }
    }

    /// Text that is inserted at the edge of a range stays outside it.
    pub fn inserted(&self, at: Point, count: usize) {
        self.adjust(&[at.paragraph], |point, leans_on| {
            if is_past(point, at, leans_on) {
                Point { offset: point.offset + count, ..point }
            } else {
                point
            }
        });
    }

    pub fn removed(&self, paragraph: Node, atoms: std::ops::Range<usize>) {
        self.adjust(&[paragraph], |point, _| Point {
            paragraph,
            offset: point.offset - (point.offset.clamp(atoms.start, atoms.end) - atoms.start),
        });
    }

    /// What followed `at` is now the paragraph `second`.
    pub fn split(&self, at: Point, second: Node) {
        self.adjust(&[at.paragraph], |point, leans_on| {
            if is_past(point, at, leans_on) {
                Point { paragraph: second, offset: point.offset - at.offset }
            } else {
                point
            }
        });
    }

    /// The paragraph `second` now continues the one that ended at `seam`, and both are called
    /// `kept`.
    pub fn joined(&self, seam: Point, second: Node, kept: Node) {
        // An empty paragraph that joins the next changes nothing for the ranges there, however many
        // have gathered.
        let both = [seam.paragraph, second];
        self.adjust(&both[..if kept == second { 1 } else { 2 }], |point, _| {
            if point.paragraph == second {
                Point { paragraph: kept, offset: seam.offset + point.offset }
            } else {
                Point { paragraph: kept, offset: point.offset.min(seam.offset) }
            }
        });
    }

    /// `paragraph` is gone, and `heir` is where it was.
    pub fn dropped(&self, paragraph: Node, heir: Point) {
        self.adjust(&[paragraph], |_, _| heir);
    }
}

fn is_past(point: Point, at: Point, leans_on: bool) -> bool {
    point.offset > at.offset || (point.offset == at.offset && leans_on)
}
