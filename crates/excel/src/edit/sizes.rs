//! The layer of row heights or column widths, and of whether those lines are hidden. In a patch,
//! each line is represented by its first cell.

use deskhand_base::changes::Fact;

use super::{CellLayer, Delta, Patch, stored};
use crate::model::band::{Axis, Band};
use crate::model::cell::digits;
use crate::model::limits::MAX_PIECE_CELLS;
use crate::model::text::capitalize;

const POINTS_PER_PIXEL: f64 = 0.75;
/// What Excel adds to the digits of a column.
const PADDING_PIXELS: f64 = 5.0;
const CALIBRI_11_DIGIT_PIXELS: f64 = 7.0;

#[derive(Clone)]
pub struct RowColumnSizes {
    pub axis: Axis,
    /// Whether the layer has sizes at all, or only what is hidden. Without sizes, showing a row
    /// again leaves its height automatic.
    pub has_sizes: bool,
    /// The width of a digit, which is the unit in which people measure columns.
    pub digit_pixels: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct LineSize {
    /// The height or width, or 0 where that is unknown. Excel does not tell it for a hidden line.
    pub points: f64,
    pub is_standard: bool,
    pub is_hidden: bool,
}

impl RowColumnSizes {
    /// The width of a digit, from that of one column in both units. An implausible result means
    /// that the column is not of the standard width after all.
    pub fn digit_pixels_from(characters: f64, points: f64) -> f64 {
        let pixels = ((points / POINTS_PER_PIXEL - PADDING_PIXELS) / characters).round();
        if (4.0..=20.0).contains(&pixels) { pixels } else { CALIBRI_11_DIGIT_PIXELS }
    }

    /// Converts a size as people give it, which for a column is in characters.
    pub fn points(&self, size: f64) -> f64 {
        match self.axis {
            Axis::Rows => size,
            Axis::Columns => (size * self.digit_pixels + PADDING_PIXELS).round() * POINTS_PER_PIXEL,
        }
    }

    pub fn spell(&self, size: LineSize) -> String {
        let rounded = |size: f64| digits((size.max(0.0) * 100.0).round() / 100.0);
        match self.axis {
            _ if size.is_hidden => "hidden".to_owned(),
            _ if size.points == 0.0 => "shown".to_owned(),
            Axis::Rows => format!("{} points", rounded(size.points)),
            Axis::Columns => {
                let pixels = size.points / POINTS_PER_PIXEL - PADDING_PIXELS;
                format!("{} characters", rounded(pixels / self.digit_pixels))
            }
        }
    }

    /// Groups adjacent lines that `is_alike` accepts, and gives each band with its first delta.
    pub fn runs<'a>(
        &self,
        deltas: &'a [Delta<LineSize>],
        is_alike: fn(&Delta<LineSize>, &Delta<LineSize>) -> bool,
    ) -> impl Iterator<Item = (Band, &'a Delta<LineSize>)> {
        let axis = self.axis;
        let runs = deltas.chunk_by(move |delta, next| {
            axis.line_of(delta.at) + 1 == axis.line_of(next.at) && is_alike(delta, next)
        });
        runs.filter_map(move |run| {
            let first = run.first()?;
            let last = axis.line_of(run.last()?.at);
            Some((Band { axis, first: axis.line_of(first.at), last }, first))
        })
    }

    /// The keys of Excel's `RowProperties` or `ColumnProperties`.
    pub fn property_keys(&self) -> PropertyKeys {
        match self.axis {
            Axis::Rows => PropertyKeys {
                hidden: "rowHidden",
                size: "rowHeight",
                standard: "useStandardHeight",
            },
            Axis::Columns => PropertyKeys {
                hidden: "columnHidden",
                size: "columnWidth",
                standard: "useStandardWidth",
            },
        }
    }
}

#[derive(Clone, Copy)]
pub struct PropertyKeys {
    pub hidden: &'static str,
    pub size: &'static str,
    pub standard: &'static str,
}

impl CellLayer for RowColumnSizes {
    type Value = LineSize;
    type StoredValue = stored::Line;

    fn max_piece_cells(&self) -> u32 {
        MAX_PIECE_CELLS
    }

    fn request_bytes(_: &LineSize) -> usize {
        60
    }
}

/// One row for each band of lines that change alike.
pub fn facts(patch: &Patch<RowColumnSizes>) -> Vec<Fact> {
    let sizes = &patch.layer;
    let deltas: Vec<Delta<LineSize>> = patch.changes().collect();
    sizes
        .runs(&deltas, |delta, next| delta.before == next.before && delta.after == next.after)
        .map(|(band, delta)| Fact {
            what: capitalize(&band.to_string()),
            before: sizes.spell(delta.before),
            after: sizes.spell(delta.after),
        })
        .collect()
}
