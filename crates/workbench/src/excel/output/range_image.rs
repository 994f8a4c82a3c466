//! `Range.getImage`: a sketch of the cells at their size on screen, with their fills and a bar for
//! each text.

use std::ops::Range;

use crate::excel::Workbook;
use crate::excel::formatting::colors::rgb;
use crate::excel::grid::area::{Area, Axis};
use crate::excel::grid::read::Content;
use crate::png::{Canvas, Rgb};
use crate::protocol::{Error, Result};

const GRID: Rgb = [0xd4; 3];
const INK: Rgb = [0x40; 3];
const MAX_PIXELS: usize = 25_000_000;

// In pixels, for 11-point Calibri at 96 to the inch.
const CHARACTER: usize = 7;
const MARGIN: usize = 3;
const BAR: usize = 8;

/// The pixels that each row or column covers. Hidden ones are left out.
fn bands(
    numbers: impl Iterator<Item = i32>,
    size: impl Fn(i32) -> usize,
) -> Vec<(i32, Range<usize>)> {
    let all = numbers
        .scan(0, |end, number| Some((number, std::mem::replace(end, *end + size(number))..*end)));
    all.filter(|(_, pixels)| !pixels.is_empty()).collect()
}

impl Workbook {
    pub(crate) fn picture(&mut self, area: Area) -> Result<Vec<u8>> {
        let too_large = || Error::lacks("a picture of so large a range");
        if area.is_unbounded() {
            return Err(too_large());
        }
        self.calculate_for(area);
        let columns = bands(area.columns(), |column| {
            self.sheets[area.sheet].pixels(Axis::Columns, column) as usize
        });
        let rows =
            bands(area.rows(), |row| self.sheets[area.sheet].pixels(Axis::Rows, row) as usize);
        let [width, height] =
            [&columns, &rows].map(|bands| bands.last().map_or(1, |(_, pixels)| pixels.end));
        if width.saturating_mul(height) > MAX_PIXELS {
            return Err(too_large());
        }
        let mut canvas = Canvas::new(width, height, GRID);
        for (row, down) in &rows {
            for (column, across) in &columns {
                let place = area.at(*row, *column);
                let fill =
                    self.property(place, "fill.color").as_str().and_then(rgb).unwrap_or([0xff; 3]);
                canvas.paint(across.start..across.end - 1, down.start..down.end - 1, fill);
                if across.len() > 2 * MARGIN && down.len() > BAR + 2 * MARGIN {
                    let length = (self.text(place).chars().count() * CHARACTER)
                        .min(across.len() - 2 * MARGIN);
                    let is_number = matches!(self.content(place), Content::Number(_));
                    let left = if is_number {
                        across.end - MARGIN - length
                    } else {
                        across.start + MARGIN
                    };
                    canvas.paint(
                        left..left + length,
                        down.end - MARGIN - BAR..down.end - MARGIN,
                        INK,
                    );
                }
            }
        }
        Ok(canvas.encode().map_err(anyhow::Error::from)?)
    }
}
