//! `getImageAsBase64`: a slide as LibreOffice draws it.

use serde::Deserialize;

use super::Deck;
use crate::libreoffice;
use crate::protocol::{Error, Result};

const PIXELS_A_POINT: f64 = 96.0 / 72.0;
const MAX_SIDE_PIXELS: f64 = 8192.0;

/// `PowerPoint.SlideGetImageOptions`: the box that the picture is fitted into, in pixels.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bounds {
    width: Option<f64>,
    height: Option<f64>,
}

impl Deck {
    pub(super) fn picture(&mut self, slide: usize, bounds: Bounds) -> Result<Vec<u8>> {
        let (width, height) = self.slide_size();
        let scales = [
            bounds.width.map(|wanted| wanted / width),
            bounds.height.map(|wanted| wanted / height),
        ];
        let scale = scales.into_iter().flatten().reduce(f64::min).unwrap_or(PIXELS_A_POINT);
        if scale <= 0.0 {
            return Err(Error::invalid_argument("The size of the image must be positive."));
        }
        if width.max(height) * scale > MAX_SIDE_PIXELS {
            return Err(Error::lacks("so large a picture of a slide"));
        }
        let pixels = |points: f64| (points * scale).round().max(1.0) as u32;
        Ok(libreoffice::slide_png(&self.export(slide)?, pixels(width), pixels(height))?)
    }
}
