//! Which paragraphs of the body are the same ones in two readings, and which have come or gone.
//!
//! Paragraphs are paired as *blocks*: one paragraph, or all those of a table or a content control.
//! So no stretch that comes or goes takes only part of a table.

use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::places::{Alignment, Line, Whereabouts, longest_rising_run};
use deskhand_base::text::is_mark;

use crate::model::Paragraph;

/// The indexes of some paragraphs in each of the two readings.
pub type Ranges = BeforeAfter<Range<usize>>;

#[derive(Default)]
pub struct Pairing {
    /// The paragraphs that differ at most in their words and formats.
    pub pairs: Vec<BeforeAfter<usize>>,
    /// The stretches that have taken the place of others. No two of them touch.
    pub exchanges: Vec<Ranges>,
}

/// The ranges of the body's blocks.
pub fn blocks(body: &[Paragraph]) -> Vec<Range<usize>> {
    let mut start = 0;
    let chunks = body.chunk_by(|paragraph, next| paragraph.container != 0 && next.container != 0);
    let range = |chunk: &[Paragraph]| {
        start += chunk.len();
        start - chunk.len()..start
    };
    chunks.map(range).collect()
}

/// Whether an edit of words and formats can lead from one paragraph to the other. None adds or
/// removes a mark or a content control, nor brings back a tracked deletion.
pub fn can_rewrite(old: &Paragraph, new: &Paragraph) -> bool {
    let marks = |paragraph: &Paragraph| paragraph.text.matches(is_mark).count();
    let place = |paragraph: &Paragraph| paragraph.cell.map(|cell| (cell.row, cell.column));
    let has_control = |paragraph: &Paragraph| {
        let mut all = paragraph.all_attributes();
        all.any(|attributes| attributes.control.is_some() && !attributes.enclosure_key.is_empty())
    };
    let deleted = |paragraph: &Paragraph| -> usize {
        let pieces = paragraph.pieces.iter().filter(|piece| piece.attributes.is_deleted());
        pieces.map(|piece| piece.text.len()).sum()
    };
    marks(old) == marks(new)
        && deleted(old) <= deleted(new)
        && has_control(old) == has_control(new)
        && place(old) == place(new)
        && (old.container == 0) == (new.container == 0)
        && old.ends_section == new.ends_section
        && old.is_deleted() == new.is_deleted()
        && old.row_revision == new.row_revision
}

struct Side<'a> {
    body: &'a [Paragraph],
    blocks: Vec<Range<usize>>,
    lines: Vec<Line>,
}

impl<'a> Side<'a> {
    fn new(body: &'a [Paragraph]) -> Self {
        let blocks = blocks(body);
        let line = |block: &Range<usize>| {
            Line::new(body[block.clone()].iter().flat_map(|it| it.text.split(' ')))
        };
        Self { body, lines: blocks.iter().map(line).collect(), blocks }
    }

    /// The indexes of the paragraphs of these blocks.
    fn paragraphs(&self, blocks: Range<usize>) -> Range<usize> {
        let start =
            |block| self.blocks.get(block).map_or(self.body.len(), |it: &Range<_>| it.start);
        start(blocks.start)..start(blocks.end)
    }
}

pub fn pair(before: &[Paragraph], after: &[Paragraph]) -> Pairing {
    let (old, new) = (Side::new(before), Side::new(after));
    let paragraphs = |one: usize, other: usize| {
        old.paragraphs(one..one + 1).zip(new.paragraphs(other..other + 1))
    };
    let fits = |one: usize, other: usize| {
        old.blocks[one].len() == new.blocks[other].len()
            && paragraphs(one, other).all(|(a, b)| can_rewrite(&before[a], &after[b]))
    };
    let is_same = |one: usize, other: usize| {
        old.lines[one].hash() == new.lines[other].hash() && fits(one, other)
    };

    let alignment = Alignment::between(&old.lines, &new.lines);
    let found = (0..old.blocks.len()).filter_map(|one| match alignment.line(one) {
        Whereabouts::At(other) if fits(one, other) => Some((one, other)),
        _ => None,
    });
    let anchors = in_order(found.collect());

    let mut pairing = Pairing::default();
    let mut paired = anchors.clone();
    let mut next = (0, 0);
    for (one, other) in anchors.into_iter().chain([(old.blocks.len(), new.blocks.len())]) {
        let (mut gone, mut come) = (next.0..one, next.1..other);
        next = (one + 1, other + 1);
        // Twins, such as blank paragraphs, are as good as each other.
        while !gone.is_empty() && !come.is_empty() && is_same(gone.start, come.start) {
            paired.extend(gone.next().zip(come.next()));
        }
        while !gone.is_empty() && !come.is_empty() && is_same(gone.end - 1, come.end - 1) {
            paired.extend(gone.next_back().zip(come.next_back()));
        }
        let mut side_by_side = gone.clone().zip(come.clone());
        if gone.len() == come.len() && side_by_side.all(|(one, other)| fits(one, other)) {
            paired.extend(gone.zip(come));
        } else {
            pairing.exchanges.push(Ranges::new(old.paragraphs(gone), new.paragraphs(come)));
        }
    }
    paired.sort_unstable();
    let pairs = paired.into_iter().flat_map(|(one, other)| paragraphs(one, other));
    pairing.pairs = pairs.map(|(one, other)| BeforeAfter::new(one, other)).collect();
    pairing
}

/// The most of the pairs whose second indexes rise as their first do. The others have moved.
fn in_order(pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    let seconds: Vec<usize> = pairs.iter().map(|&(_, other)| other).collect();
    longest_rising_run(&seconds, |_| false).into_iter().map(|index| pairs[index]).collect()
}

#[test]
fn only_what_came_or_went_is_exchanged() {
    let body =
        |texts: &str| Vec::from_iter(texts.split('|').map(|it| Paragraph::text_only(it.into())));
    for (before, after, expected) in [
        ("a|b|c", "a|x|c", vec![]),
        ("a|b|c", "a|new|b|c", vec![(1..1, 1..2)]),
        ("a|||b", "a||b", vec![(2..3, 2..2)]),
        ("a|b|c|d", "b|c|d|a", vec![(0..1, 0..0), (4..4, 3..4)]),
        ("a|b|c", "x", vec![(0..3, 0..1)]),
    ] {
        let exchanges = pair(&body(before), &body(after)).exchanges;
        let found = Vec::from_iter(exchanges.into_iter().map(|it| (it.before, it.after)));
        assert_eq!(found, expected, "{before} to {after}");
    }
}
