//! Colors, as the file has them and as Office.js does.

use ironcalc::base::colors::get_indexed_color;

use crate::excel::Workbook;
use crate::excel::file::element::Element;
use crate::png::Rgb;
use crate::protocol::{Error, Result};

pub const BLACK: &str = "#000000";
pub const WHITE: &str = "#FFFFFF";
/// The indexes from here on stand for the system's colors.
const PALETTE_SIZE: usize = 64;

const NAMED_COLORS: &str = "aqua=00FFFF black=000000 blue=0000FF cyan=00FFFF fuchsia=FF00FF \
                            gold=FFD700 gray=808080 green=008000 grey=808080 lightblue=ADD8E6 \
                            lightgray=D3D3D3 lightgreen=90EE90 lightgrey=D3D3D3 lightyellow=FFFFE0 \
                            lime=00FF00 magenta=FF00FF maroon=800000 navy=000080 olive=808000 \
                            orange=FFA500 pink=FFC0CB purple=800080 red=FF0000 silver=C0C0C0 \
                            teal=008080 white=FFFFFF yellow=FFFF00";

/// Reads `#RRGGBB` or `RRGGBB`.
pub fn rgb(color: &str) -> Option<Rgb> {
    let digits = color.strip_prefix('#').unwrap_or(color);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if !is_hex {
        return None;
    }
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([red, green, blue])
}

/// The element `name` for an HTML color.
pub fn color_element(name: &str, color: &str) -> Result<Element> {
    let mut named = NAMED_COLORS.split(' ').filter_map(|entry| entry.split_once('='));
    match rgb(named
        .find(|(name, _)| name.eq_ignore_ascii_case(color))
        .map_or(color, |(_, digits)| digits))
    {
        Some([red, green, blue]) => {
            Ok(Element::new(name).with("rgb", format!("FF{red:02X}{green:02X}{blue:02X}")))
        }
        None if !color.is_empty()
            && color.chars().all(|character| character.is_ascii_alphabetic()) =>
        {
            Err(Error::lacks(format!("the colour {color:?}")))
        }
        None => Err(Error::invalid_argument(format!("{color:?} is not a colour."))),
    }
}

/// Moves the lightness towards white or black, and keeps hue and saturation.
fn tinted(color: Rgb, tint: f64) -> Rgb {
    let channels = color.map(|channel| f64::from(channel) / 255.0);
    let light =
        (channels.into_iter().fold(0.0, f64::max) + channels.into_iter().fold(1.0, f64::min)) / 2.0;
    let new = if tint < 0.0 { light * (1.0 + tint) } else { light + (1.0 - light) * tint };
    let room = |light: f64| 1.0 - (2.0 * light - 1.0).abs();
    channels.map(|channel| {
        ((new + (channel - light) * room(new) / room(light).max(f64::EPSILON)) * 255.0).round()
            as u8
    })
}

impl Workbook {
    /// `#RRGGBB`, or `None` if the color is automatic.
    pub(crate) fn color(&self, color: Option<&Element>) -> Option<String> {
        let color = color?;
        let argb = |element: &Element| {
            rgb(element
                .get("rgb")
                .and_then(|digits| digits.get(digits.len().saturating_sub(6)..))?)
        };
        let themed = || rgb(&self.engine.model.workbook.theme.resolve(color.number("theme")?, 0.0));
        let indexed = || {
            let index = color.number::<usize>("indexed").filter(|index| *index < PALETTE_SIZE)?;
            let own = self.styles.tree.list("colors/indexedColors").get(index);
            own.map_or_else(|| rgb(&get_indexed_color(index as i32)), argb)
        };
        let plain = themed().or_else(|| argb(color)).or_else(indexed)?;
        let [red, green, blue] = color.number("tint").map_or(plain, |tint| tinted(plain, tint));
        Some(format!("#{red:02X}{green:02X}{blue:02X}"))
    }
}
