//! How cells look: bold, and the colour of their fill.

use super::Workbook;
use super::area::{Area, Place};
use super::formats::Format;
use super::read::MOST_CELLS;
use crate::png::Rgb;
use crate::protocol::{Error, Result};

/// What a cell without a fill reads as.
const WHITE: &str = "#FFFFFF";

const NAMED_COLORS: &str = "aqua=00FFFF black=000000 blue=0000FF cyan=00FFFF fuchsia=FF00FF gold=FFD700 gray=808080 \
    green=008000 grey=808080 lightblue=ADD8E6 lightgray=D3D3D3 lightgreen=90EE90 lightgrey=D3D3D3 lightyellow=FFFFE0 \
    lime=00FF00 magenta=FF00FF maroon=800000 navy=000080 olive=808000 orange=FFA500 pink=FFC0CB purple=800080 \
    red=FF0000 silver=C0C0C0 teal=008080 white=FFFFFF yellow=FFFF00";

/// Reads `#RRGGBB` or `RRGGBB`.
pub fn rgb(color: &str) -> Option<Rgb> {
    let digits = color.strip_prefix('#').unwrap_or(color);
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?.to_be_bytes();
    Some([red, green, blue])
}

/// An HTML colour as `RRGGBB`.
pub fn parse_color(color: &str) -> Result<String> {
    let mut named = NAMED_COLORS.split(' ').filter_map(|entry| entry.split_once('='));
    match rgb(named.find(|(name, _)| name.eq_ignore_ascii_case(color)).map_or(color, |(_, digits)| digits)) {
        Some([red, green, blue]) => Ok(format!("{red:02X}{green:02X}{blue:02X}")),
        None if color.chars().all(|it| it.is_ascii_alphabetic()) => Err(Error::lacks(format!("the colour {color:?}"))),
        None => Err(Error::invalid_argument(format!("{color:?} is not a colour."))),
    }
}

impl Workbook {
    pub(super) fn is_bold(&self, place: Place) -> bool {
        let (format, styles) = (self.format(place), &self.engine.model.workbook.styles);
        let font = styles.fonts.get(styles.cell_xfs[format.base].font_id as usize);
        format.bold.unwrap_or(font.is_some_and(|font| font.b))
    }

    /// `#RRGGBB`, or `None` without a fill.
    pub(super) fn own_fill(&self, place: Place) -> Option<String> {
        let (format, book) = (self.format(place), &self.engine.model.workbook);
        let in_file = || {
            let fill = book.styles.fills.get(book.styles.cell_xfs[format.base].fill_id as usize)?;
            Some(fill.color.to_rgb(&book.theme).to_uppercase()).filter(|color| !color.is_empty())
        };
        format.fill.as_ref().map(|digits| format!("#{digits}")).or_else(in_file)
    }

    pub(super) fn fill_color(&self, place: Place) -> String {
        self.own_fill(place).unwrap_or_else(|| WHITE.into())
    }

    pub(super) fn reformat(&mut self, area: Area, change: impl Fn(&mut Format)) -> Result<()> {
        self.check_formattable(area)?;
        if area.is_unbounded() || area.height() * area.width() > MOST_CELLS {
            return Err(Error::lacks("formatting whole rows or columns"));
        }
        for place in area.places() {
            let mut format = self.format(place).clone();
            change(&mut format);
            if format != *self.format(place) {
                let style = self.style_for(format);
                self.engine.restyle(place, style);
            }
        }
        Ok(())
    }
}
