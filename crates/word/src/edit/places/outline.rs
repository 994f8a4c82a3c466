//! What is kept of a story's paragraphs, so that they can be known again.

use std::ops::Range;

use deskhand_base::places::Line;
use serde::{Deserialize, Serialize};

use crate::edit::Blocks;
use crate::model::{MAX_TABLE_COLUMNS, Paragraph, line_of};

/// Where a paragraph stands in the tables and sections of its story. Journals hold its bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Slot(u8);

impl Slot {
    const COLUMN: u8 = 0b0011_1111;
    const ENDS_SECTION: u8 = 0b0100_0000;
    const STARTS_ROW: u8 = 0b1000_0000;

    /// The slots of consecutive paragraphs. A row starts anew after a table within it.
    pub fn all<'a>(paragraphs: impl Iterator<Item = &'a Paragraph>) -> Vec<Self> {
        let mut previous = None;
        let slot = |paragraph: &Paragraph| {
            let previous = std::mem::replace(&mut previous, paragraph.cell);
            match paragraph.cell {
                Some(cell) => Self::in_cell(
                    cell.column,
                    previous.is_none_or(|other| !cell.is_in_row_of(other)),
                ),
                None if paragraph.ends_section => Self(Self::ENDS_SECTION),
                None => Self(0),
            }
        };
        paragraphs.map(slot).collect()
    }

    /// `column` counts from 1.
    pub fn in_cell(column: usize, starts_row: bool) -> Self {
        let column = column.clamp(1, MAX_TABLE_COLUMNS) as u8;
        Self(if starts_row { column | Self::STARTS_ROW } else { column })
    }

    /// The column from 1, or 0 outside a table.
    pub fn column(self) -> usize {
        usize::from(self.0 & Self::COLUMN)
    }

    pub fn is_in_table(self) -> bool {
        self.column() > 0
    }

    pub fn starts_row(self) -> bool {
        self.0 & Self::STARTS_ROW != 0
    }

    pub fn ends_section(self) -> bool {
        self.0 & Self::ENDS_SECTION != 0
    }

    /// Whether it is in the row of the paragraph before it.
    pub fn continues_row(self) -> bool {
        self.is_in_table() && !self.starts_row()
    }

    pub fn continues_cell_of(self, previous: Self) -> bool {
        self.continues_row() && self.column() == previous.column()
    }
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub line: Line,
    pub slot: Slot,
    /// A journal has the text only near its edits.
    pub text: Option<String>,
}

impl Entry {
    pub fn new(text: &str, slot: Slot) -> Self {
        Self { line: line_of(text), slot, text: Some(text.to_owned()) }
    }

    pub fn of_blocks(blocks: &Blocks) -> Vec<Self> {
        let slot = |nth: usize| blocks.slots.get(nth).copied().unwrap_or_default();
        let paragraphs = blocks.paragraphs.iter().enumerate();
        paragraphs.map(|(nth, paragraph)| Self::new(&paragraph.text, slot(nth))).collect()
    }

    pub fn reads_as(&self, other: &Self) -> bool {
        self.line.hash() == other.line.hash()
    }

    pub fn text(&self) -> &str {
        self.text.as_deref().unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default)]
pub struct StoryOutline {
    /// The paragraphs by position.
    pub entries: Vec<Entry>,
    /// For each paragraph that is tracked as deleted, the position that follows it.
    pub deleted: Vec<usize>,
}

impl StoryOutline {
    pub fn of<'a>(paragraphs: impl Iterator<Item = &'a Paragraph>) -> Self {
        let mut present = Vec::new();
        let mut deleted = Vec::new();
        for paragraph in paragraphs {
            if paragraph.is_deleted() {
                deleted.push(present.len());
            } else {
                present.push(paragraph);
            }
        }
        let slots = Slot::all(present.iter().copied());
        let entries =
            present.iter().zip(slots).map(|(paragraph, slot)| Entry::new(&paragraph.text, slot));
        Self { entries: entries.collect(), deleted }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The slot at a position. Outside the story it is that of an ordinary paragraph.
    pub fn slot(&self, position: usize) -> Slot {
        self.entries.get(position).map(|entry| entry.slot).unwrap_or_default()
    }

    /// The index of a position. One past the last position gives one past the last index.
    pub fn index(&self, position: usize) -> usize {
        position + self.deleted.partition_point(|&next| next <= position)
    }

    /// The position of an index, or the next one if its paragraph is tracked as deleted.
    pub fn position(&self, index: usize) -> usize {
        let mut candidates = 0..self.len();
        while !candidates.is_empty() {
            let middle = candidates.start.midpoint(candidates.end);
            if self.index(middle) < index {
                candidates.start = middle + 1;
            } else {
                candidates.end = middle;
            }
        }
        candidates.start
    }

    pub fn positions(&self, indexes: &Range<usize>) -> Range<usize> {
        self.position(indexes.start)..self.position(indexes.end)
    }

    /// The indexes of all that lies between the neighbours of these positions.
    pub fn indexes(&self, positions: &Range<usize>) -> Range<usize> {
        let start = positions.start.checked_sub(1).map_or(0, |above| self.index(above) + 1);
        start..self.index(positions.end)
    }

    /// The index of a paragraph that is tracked as deleted, and had `index` in `earlier`. `next` is
    /// the position here that follows it.
    pub fn deleted_index(&self, earlier: &Self, index: usize, next: usize) -> Option<usize> {
        let old_next = earlier.position(index);
        let nth = index.checked_sub(earlier.indexes(&(old_next..old_next)).start)?;
        self.indexes(&(next..next)).nth(nth)
    }

    /// Whether the paragraphs from `start` on read as `wanted`.
    pub fn holds(&self, start: usize, wanted: &[Entry]) -> bool {
        let held = self.entries.get(start..start + wanted.len());
        held.is_some_and(|held| held.iter().zip(wanted).all(|(held, wanted)| held.reads_as(wanted)))
    }

    /// The first positions `within` whose paragraphs read as `wanted`.
    pub fn search(&self, within: &Range<usize>, wanted: &[Entry]) -> Option<Range<usize>> {
        let mut starts = within.start..=within.end.checked_sub(wanted.len())?;
        starts.find(|&start| self.holds(start, wanted)).map(|start| start..start + wanted.len())
    }

    /// The positions of the row that has this position, or else of its paragraph alone.
    pub fn row(&self, position: usize) -> Range<usize> {
        let is_start = |&other: &usize| !self.slot(other).continues_row();
        let start = (0..=position).rfind(is_start).unwrap_or(0);
        start..(position + 1..self.len()).find(is_start).unwrap_or(self.len())
    }

    /// Whether a paragraph and the one after it are in one cell.
    pub fn shares_cell_with_next(&self, position: usize) -> bool {
        self.slot(position.wrapping_add(1)).continues_cell_of(self.slot(position))
    }

    /// The positions of each section.
    pub fn sections(&self) -> Vec<Range<usize>> {
        let mut sections = Vec::new();
        let mut start = 0;
        for end in (1..=self.len()).filter(|end| self.slot(end - 1).ends_section()) {
            sections.push(start..end);
            start = end;
        }
        sections.push(start..self.len());
        sections
    }
}
