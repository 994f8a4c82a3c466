//! The arithmetic of colors: DrawingML's transforms, blending and contrast.

use std::fmt;

use deskhand_ooxml::units::HUNDRED_PERCENT;
use deskhand_ooxml::{Element, Xml};

/// A color in sRGB. All values are from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color {
    pub rgb: [f64; 3],
    pub alpha: f64,
}

fn to_linear(channel: f64) -> f64 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}

pub(crate) fn from_linear(channel: f64) -> f64 {
    if channel <= 0.003_130_8 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 }
}

impl Color {
    pub const WHITE: Self = Self { rgb: [1.0; 3], alpha: 1.0 };

    /// Takes exactly the six digits `RRGGBB`, as the file has them.
    pub fn from_hex(digits: &str) -> Option<Self> {
        if digits.len() != 6 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return None;
        }
        let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        Some(Self { rgb: rgb.map(|channel| f64::from(channel) / 255.0), alpha: 1.0 })
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { rgb: self.rgb.map(change), ..self }
    }

    /// Scales the saturation and changes the lightness, in the sense of HSL.
    fn with_hsl(self, saturation_factor: f64, change_lightness: &dyn Fn(f64) -> f64) -> Self {
        let low = self.rgb.into_iter().fold(1.0, f64::min);
        let high = self.rgb.into_iter().fold(0.0, f64::max);
        let max_chroma = |lightness: f64| 1.0 - (2.0 * lightness - 1.0).abs();
        let old_lightness = (low + high) / 2.0;
        let lightness = change_lightness(old_lightness).clamp(0.0, 1.0);
        let mut scale = 0.0;
        if high > low {
            let saturation = (high - low) / max_chroma(old_lightness) * saturation_factor;
            scale = saturation.min(1.0) * max_chroma(lightness) / (high - low);
        }
        self.map(|channel| lightness + (channel - old_lightness) * scale)
    }

    /// Applies a child of a color element, such as `lumMod`. `None` for one that is not modelled.
    pub(crate) fn transformed(self, transform: &Xml) -> Option<Self> {
        let by = transform.number("val").unwrap_or(HUNDRED_PERCENT) / HUNDRED_PERCENT;
        Some(match transform.name() {
            "lumMod" => self.with_hsl(1.0, &|lightness| lightness * by),
            "lumOff" => self.with_hsl(1.0, &|lightness| lightness + by),
            "satMod" => self.with_hsl(by, &|lightness| lightness),
            "tint" => self.map(|channel| from_linear(to_linear(channel) * by + 1.0 - by)),
            "shade" => self.map(|channel| from_linear(to_linear(channel) * by)),
            "alpha" => Self { alpha: by, ..self },
            "hueOff" | "satOff" | "alphaOff" if by == 0.0 => self,
            _ => return None,
        })
    }

    /// What shows where this color lies on an opaque one.
    pub fn over(self, back: Self) -> Self {
        let blend = |index| self.rgb[index] * self.alpha + back.rgb[index] * (1.0 - self.alpha);
        Self { rgb: std::array::from_fn(blend), alpha: 1.0 }
    }

    fn relative_luminance(self) -> f64 {
        let [red, green, blue] = self.rgb.map(to_linear);
        red * 0.2126 + green * 0.7152 + blue * 0.0722
    }

    /// WCAG's contrast ratio, from 1 to 21.
    pub fn contrast(self, back: Self) -> f64 {
        let front = self.over(back).relative_luminance() + 0.05;
        let back = back.relative_luminance() + 0.05;
        front.max(back) / front.min(back)
    }

    /// A cheap measure of how different two colors look. The eye is keenest for green.
    pub(crate) fn distance(self, other: Self) -> f64 {
        let [red, green, blue] =
            std::array::from_fn(|index| (self.rgb[index] - other.rgb[index]).powi(2));
        2.0 * red + 4.0 * green + 3.0 * blue
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.rgb.map(|channel| (channel * 255.0).round() as u8);
        write!(out, "#{red:02X}{green:02X}{blue:02X}")
    }
}

#[test]
fn the_ratio_is_wcags() {
    let gray = Color::from_hex("767676").unwrap();
    assert_eq!(format!("{:.2}", gray.contrast(Color::WHITE)), "4.54");
}
