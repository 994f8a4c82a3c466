//! What is kept of a row, a column, a paragraph or a slide, so that it can be known again.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use crate::Result;
use crate::changes::Packed;

const SAMPLE_SIZE: usize = 12;
/// An outline of at most so many lines keeps all of its samples.
const MAX_LINES_ALL_SAMPLED: usize = 2_000;
/// A longer one keeps the samples of so many lines on each side of those that matter.
const SAMPLED_NEIGHBOURS: usize = 8;

/// Lines are stored as postcard, so neither their fields nor their hash may change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// The hash of all its parts in order, or 0 if it is blank.
    hash: u64,
    /// The smallest hashes of its distinct parts, in ascending order and filled up with 0.
    sample: [u32; SAMPLE_SIZE],
}

impl Line {
    /// The parts are its cells, words or shapes. Empty ones are passed over, so a cell's part should
    /// name its column if that matters.
    pub fn new(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut line = Self::default();
        for part in parts {
            line.add(part.as_ref());
        }
        line
    }

    pub fn add(&mut self, part: &[u8]) {
        if part.is_empty() {
            return;
        }
        let hash = xxh64(part, 0);
        self.hash = xxh64(&hash.to_le_bytes(), self.hash).max(1);
        let sampled = (hash as u32).max(1);
        if let Some(at) = self.sample.iter().position(|&kept| kept == 0 || kept >= sampled)
            && self.sample[at] != sampled
        {
            self.sample[at..].rotate_right(1);
            self.sample[at] = sampled;
        }
    }

    /// It is equal for lines with the same parts in the same order.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub fn is_blank(&self) -> bool {
        self.hash == 0
    }

    pub(super) fn sample(&self) -> &[u32] {
        &self.sample[..self.sample.partition_point(|&part| part != 0)]
    }

    /// The share of their parts that two lines have in common, in percent. It is at least 50 if one
    /// has all the parts of the other, and at least 75 if those are several.
    pub fn likeness(&self, other: &Self) -> u32 {
        // A full sample says nothing about the parts whose hashes are larger than its last.
        let ceiling = |line: &Self| line.sample().get(SAMPLE_SIZE - 1).copied().unwrap_or(u32::MAX);
        let ceiling = ceiling(self).min(ceiling(other));
        let [one, other] = [self.sample(), other.sample()]
            .map(|sample| &sample[..sample.partition_point(|&part| part <= ceiling)]);
        let common = one.iter().filter(|part| other.contains(part)).count();
        if common == 0 {
            return 0;
        }
        let share = (200 * common / (one.len() + other.len())) as u32;
        match common {
            _ if common < one.len().min(other.len()) => share,
            1 => share.max(50),
            _ => share.max(75),
        }
    }
}

/// A sequence of lines, as an edit's surroundings keep it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outline {
    lines: Packed<Vec<Line>>,
}

impl Outline {
    pub fn new(lines: Vec<Line>) -> Self {
        Self { lines: Packed::new(&lines) }
    }

    /// A smaller outline, in which a line far from all the `wanted` indexes is known again only if
    /// it has not changed.
    pub fn around(mut lines: Vec<Line>, wanted: impl IntoIterator<Item = usize>) -> Self {
        if lines.len() > MAX_LINES_ALL_SAMPLED {
            let mut is_near = vec![false; lines.len()];
            for index in wanted {
                let first = index.saturating_sub(SAMPLED_NEIGHBOURS);
                for flag in is_near.iter_mut().skip(first).take(2 * SAMPLED_NEIGHBOURS + 1) {
                    *flag = true;
                }
            }
            for (line, is_near) in lines.iter_mut().zip(is_near) {
                if !is_near {
                    line.sample = [0; SAMPLE_SIZE];
                }
            }
        }
        Self::new(lines)
    }

    pub fn lines(&self) -> Result<Vec<Line>> {
        self.lines.open()
    }
}
