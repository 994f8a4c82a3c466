//! Inserting or deleting whole rows or columns.
//!
//! A shift is found again by the surroundings of its write. One of format 1 has *landmarks* instead:
//! lines that read differently with the band and without it. Before row 3 is deleted, row 3 holds the
//! row that goes, and afterwards it holds what was row 4. Reading row 3 tells which is the case.

use std::cmp::Ordering;

use super::Fingerprint;
use crate::model::a1::{Area, Position};
use crate::model::band::Band;

#[derive(Clone)]
pub struct BandShift {
    pub band: Band,
    pub is_insertion: bool,
    /// The lines across the band in which cells are compared: columns, for a band of rows.
    pub window: Band,
    pub landmarks: Vec<Landmark>,
    /// The fingerprint, once the band is deleted, of its two neighbours and of the formulas that
    /// undo would rewrite. It tells whether the user has changed those since.
    pub after_deletion: Option<Fingerprint>,
    /// The last line that had values or formats before an insertion behind all values. Until the new
    /// lines are filled, they show only in the formats that they take on.
    pub last_used: Option<u32>,
}

#[derive(Clone)]
pub struct Landmark {
    pub line: u32,
    pub with_band: Fingerprint,
    pub without_band: Fingerprint,
}

impl BandShift {
    pub fn new(band: Band, is_insertion: bool) -> Self {
        let window = band.axis.other().line(1);
        let landmarks = Vec::new();
        Self { band, is_insertion, window, landmarks, after_deletion: None, last_used: None }
    }

    pub fn inverse(&self) -> Self {
        Self { is_insertion: !self.is_insertion, last_used: None, ..self.clone() }
    }

    pub fn participle(&self) -> &'static str {
        if self.is_insertion { "inserted" } else { "deleted" }
    }

    /// Where a cell is after the shift, unless it is deleted.
    pub fn moved(&self, at: Position) -> Option<Position> {
        if self.is_insertion {
            Some(self.band.cell_after_insertion(at))
        } else {
            self.band.cell_after_deletion(at)
        }
    }

    /// Where the cells of an area are after the shift, unless all of them are deleted.
    pub fn moved_area(&self, area: Area) -> Option<Area> {
        let Self { band, is_insertion, .. } = *self;
        let Band { axis, first, last } = band.axis.band(area);
        let (first, last) = if last - first + 1 == axis.length() {
            (first, last)
        } else if is_insertion {
            (band.line_after_insertion(first), band.line_after_insertion(last).min(axis.length()))
        } else {
            let first = band.line_after_deletion(first).unwrap_or(band.first);
            (first, band.line_after_deletion(last).unwrap_or(band.first - 1))
        };
        let lines = (first <= last).then_some(Band { axis, first, last })?;
        lines.area().intersection(axis.other().band(area).area())
    }

    /// Whether the band is in the sheet, by a vote of the landmarks, whose lines read as `found`.
    /// A tie means that the sheet has changed too much to tell, and so does finding only blank lines.
    pub fn is_band_present(&self, found: &[Fingerprint]) -> Option<bool> {
        let pairs = || self.landmarks.iter().zip(found);
        let with = pairs().filter(|(landmark, now)| landmark.with_band == **now).count();
        let without = pairs().filter(|(landmark, now)| landmark.without_band == **now).count();
        let is_known = |(landmark, now): (&Landmark, &Fingerprint)| {
            *now != Fingerprint::default()
                && [landmark.with_band, landmark.without_band].contains(now)
        };
        match with.cmp(&without) {
            _ if !pairs().any(is_known) => None,
            Ordering::Greater => Some(true),
            Ordering::Less => Some(false),
            Ordering::Equal => None,
        }
    }
}
