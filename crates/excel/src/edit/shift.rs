//! Inserting or deleting rows or columns. Excel keeps no trace of that, so it is told from lines that moved.

use std::cmp::Ordering;

use deskhand_base::{Failure, Result};
use futures::future::try_join_all;
use serde::{Deserialize, Serialize};

use crate::a1::Area;
use crate::band::{Axis, Band};
use crate::bindings::{DeleteShiftDirection, InsertShiftDirection};
use crate::cell::Content;
use crate::fingerprint::Fingerprint;
use crate::grid::{self, Detail};
use crate::sheet::Sheet;

/// How many cells of a line are compared.
const WINDOW: u32 = 100;

#[derive(Clone, Serialize, Deserialize)]
pub struct Shift {
    pub band: Band,
    pub inserts: bool,
    /// The lines across the band in which cells are compared.
    window: Band,
    landmarks: Vec<Landmark>,
    /// With the band gone: its neighbours, and the formulas that bringing it back would rewrite.
    pub aftermath: Option<Fingerprint>,
}

/// A line that reads differently with the band and without it.
#[derive(Clone, Serialize, Deserialize)]
struct Landmark {
    line: u32,
    with: Fingerprint,
    without: Fingerprint,
}

impl Shift {
    pub async fn plan(sheet: &Sheet, band: Band, inserts: bool) -> Result<Self> {
        let axis = band.axis;
        let Some(used) = sheet.used().await?.filter(|used| axis.of(used.last) >= band.first) else {
            let advice =
                if inserts { "Just write there." } else { "clear_range removes any formatting." };
            return Err(Failure::invalid(format!(
                "There are no values in or after {band}, so nothing would move."
            ))
            .advise(advice));
        };
        // The last line with values, while the band is there.
        let end = axis.of(used.last) + if inserts { band.count() } else { 0 };
        if end > axis.length() {
            return Err(Failure::invalid("That would push values off the sheet."));
        }
        let across = if axis == Axis::Rows { Axis::Columns } else { Axis::Rows };
        let window = across.band(used.corner(WINDOW, WINDOW));
        let mut shift = Self { band, inserts, window, landmarks: Vec::new(), aftermath: None };

        let mut lines = vec![
            band.first,
            band.first + 1,
            band.last + 1,
            band.last + 2,
            end,
            end.saturating_sub(band.count()),
        ];
        lines.retain(|line| (band.first..=axis.length()).contains(line));
        lines.sort_unstable();
        lines.dedup();
        let pair = |&line: &u32| {
            [Some(line), if inserts { band.without(line) } else { Some(band.with(line)) }]
        };
        let found =
            try_join_all(lines.iter().flat_map(pair).map(|line| shift.read_line(sheet, line)))
                .await?;
        let landmark = |(&line, pair): (&u32, &[Fingerprint])| {
            let (with, without) = if inserts { (pair[1], pair[0]) } else { (pair[0], pair[1]) };
            (with != without).then_some(Landmark { line, with, without })
        };
        shift.landmarks = lines.iter().zip(found.chunks(2)).filter_map(landmark).collect();
        Ok(shift)
    }

    /// Formulas count only as being there, since their text changes as lines move.
    async fn read_line(&self, sheet: &Sheet, line: Option<u32>) -> Result<Fingerprint> {
        let (axis, mut fingerprint) = (self.band.axis, Fingerprint::default());
        let Some(line) = line
            .filter(|line| (1..=axis.length()).contains(line))
            .map(|line| axis.line(line).area())
        else {
            return Ok(fingerprint);
        };
        let window = line.overlap(self.window.area()).unwrap_or(Area::sized(line.first, 1, 1));
        let (filled, grid) =
            futures::try_join!(sheet.filled(line), grid::read(sheet, window, Detail::Values))?;
        if let Some(filled) = filled {
            fingerprint.add(&self.window.axis.band(filled));
            for cell in &grid.cells {
                fingerprint.add(if cell.content.formula().is_some() {
                    &Content::Bool(true)
                } else {
                    &cell.content
                });
            }
        }
        Ok(fingerprint)
    }

    /// Whether the band is there. `None` where the sheet has changed too much to tell.
    pub async fn is_there(&self, sheet: &Sheet) -> Result<Option<bool>> {
        let found =
            try_join_all(self.landmarks.iter().map(|it| self.read_line(sheet, Some(it.line))))
                .await?;
        let votes = |side: fn(&Landmark) -> Fingerprint| {
            self.landmarks.iter().zip(&found).filter(|(it, now)| side(it) == **now).count()
        };
        Ok(match votes(|it| it.with).cmp(&votes(|it| it.without)) {
            Ordering::Equal => None,
            order => Some(order == Ordering::Greater),
        })
    }

    /// The two lines that meet where the band is missing.
    pub async fn read_seam(&self, sheet: &Sheet) -> Result<Vec<Fingerprint>> {
        try_join_all(
            [self.band.first - 1, self.band.first].map(|line| self.read_line(sheet, Some(line))),
        )
        .await
    }

    pub fn inverse(&self) -> Self {
        Self { inserts: !self.inserts, ..self.clone() }
    }

    /// Only queues.
    pub fn write(&self, sheet: &Sheet) {
        let range = sheet.range(self.band.area());
        match (self.inserts, self.band.axis) {
            (true, Axis::Rows) => drop(range.insert(InsertShiftDirection::Down)),
            (true, Axis::Columns) => drop(range.insert(InsertShiftDirection::Right)),
            (false, Axis::Rows) => range.delete(DeleteShiftDirection::Up),
            (false, Axis::Columns) => range.delete(DeleteShiftDirection::Left),
        }
    }
}
