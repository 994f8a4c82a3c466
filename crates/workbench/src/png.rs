//! A picture made of rectangles, written as a PNG.

use std::io::{Result, Write};
use std::ops::Range;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

pub type Rgb = [u8; 3];

const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
/// Eight bits for each of red, green and blue, compressed and filtered as usual, and not
/// interlaced.
const ENCODING: [u8; 5] = [8, 2, 0, 0, 0];
const UNFILTERED: u8 = 0;

pub struct Canvas {
    width: usize,
    rows: Vec<Vec<Rgb>>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, color: Rgb) -> Self {
        Self { width, rows: vec![vec![color; width]; height] }
    }

    pub fn paint(&mut self, across: Range<usize>, down: Range<usize>, color: Rgb) {
        let rows = self.rows.get_mut(down).unwrap_or_default();
        for pixels in rows.iter_mut().filter_map(|row| row.get_mut(across.clone())) {
            pixels.fill(color);
        }
    }

    pub fn encode(&self) -> Result<Vec<u8>> {
        let mut pixels = ZlibEncoder::new(Vec::new(), Compression::default());
        for row in &self.rows {
            pixels.write_all(&[UNFILTERED])?;
            pixels.write_all(row.as_flattened())?;
        }
        let size = [self.width, self.rows.len()].map(|length| (length as u32).to_be_bytes());
        let header = [size.as_flattened(), &ENCODING].concat();
        Ok([
            SIGNATURE,
            &chunk(b"IHDR", &header),
            &chunk(b"IDAT", &pixels.finish()?),
            &chunk(b"IEND", &[]),
        ]
        .concat())
    }
}

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(kind);
    crc.update(data);
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}
