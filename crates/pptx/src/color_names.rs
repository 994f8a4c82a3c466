//! Colors and fills as the model reads and writes them: `#1F4E79`, `red` or `accent1 +40`.

use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};
use deskhand_ooxml::{Element, Xml};

use super::Color;

/// DrawingML's percentages are in thousandths of a percent.
const UNITS_PER_PERCENT: i32 = 1_000;

pub struct ThemeColor {
    /// As the model names it.
    pub name: &'static str,
    pub in_file: &'static str,
}

pub const THEME_COLORS: [ThemeColor; 10] = [
    ThemeColor { name: "text1", in_file: "tx1" },
    ThemeColor { name: "background1", in_file: "bg1" },
    ThemeColor { name: "text2", in_file: "tx2" },
    ThemeColor { name: "background2", in_file: "bg2" },
    ThemeColor { name: "accent1", in_file: "accent1" },
    ThemeColor { name: "accent2", in_file: "accent2" },
    ThemeColor { name: "accent3", in_file: "accent3" },
    ThemeColor { name: "accent4", in_file: "accent4" },
    ThemeColor { name: "accent5", in_file: "accent5" },
    ThemeColor { name: "accent6", in_file: "accent6" },
];

impl ThemeColor {
    /// The color element, lighter or darker by a percentage, as PowerPoint's picker writes it.
    pub(crate) fn shifted(&self, percent: i32) -> Xml {
        let transform =
            |tag, percent: i32| Xml::new(tag).with_attr("val", percent * UNITS_PER_PERCENT);
        let mut color = Xml::new("a:schemeClr").with_attr("val", self.in_file);
        if percent != 0 {
            color.children.push(transform("a:lumMod", 100 - percent.abs()));
        }
        if percent > 0 {
            color.children.push(transform("a:lumOff", percent));
        }
        color
    }
}

pub fn fixed_color(digits: &str) -> Xml {
    Xml::new("a:srgbClr").with_attr("val", digits)
}

/// The color element for a fixed color, or for a theme color that may be lighter or darker.
pub fn parse(text: &str) -> Result<Xml> {
    let fixed = deskhand_base::color::parse(text).map(|digits| fixed_color(&digits));
    fixed.or_else(|| parse_theme_color(&text.trim().to_lowercase())).ok_or_else(|| {
        Failure::invalid(format!("“{}” is no colour.", clip(text, 40))).advise(
            "Give text1, text2, background1, background2 or accent1 to accent6, perhaps with +40 \
             or -25, or #RRGGBB.",
        )
    })
}

fn parse_theme_color(text: &str) -> Option<Xml> {
    let (name, shift) = text.split_at(text.find(['+', '-']).unwrap_or(text.len()));
    let color = THEME_COLORS.iter().find(|own| [own.name, own.in_file].contains(&name.trim()))?;
    let percent = if shift.is_empty() { 0 } else { shift.trim_end_matches('%').parse().ok()? };
    if (-99..=99).contains(&percent) { Some(color.shifted(percent)) } else { None }
}

/// Names a fill, as far as possible in the words that [`parse`] takes.
pub fn fill_name(fill: &Xml) -> String {
    match (fill.name(), fill.children.first()) {
        ("solidFill", Some(color)) => color_name(color),
        ("noFill", _) => "none".to_owned(),
        ("gradFill", _) => "gradient".to_owned(),
        ("blipFill", _) => "picture".to_owned(),
        ("pattFill", _) => "pattern".to_owned(),
        _ => "the group's".to_owned(),
    }
}

fn color_name(color: &Xml) -> String {
    let value = color.attr("lastClr").or(color.attr("val")).unwrap_or("other");
    let mut name = match Color::from_hex(value) {
        Some(fixed) => fixed.to_string(),
        None => {
            let of_theme = THEME_COLORS.iter().find(|own| own.in_file == value);
            of_theme.map_or(value, |own| own.name).to_owned()
        }
    };
    let percent = |transform| {
        Some((color.child(transform)?.number("val")? / f64::from(UNITS_PER_PERCENT)).round())
    };
    if let Some(shift) = percent("lumOff").or(percent("lumMod").map(|kept| kept - 100.0)) {
        name += &format!(" {shift:+}");
    }
    if color.elements().any(|transform| !transform.name().starts_with("lum")) {
        name += " (altered)";
    }
    name
}

#[test]
fn fixed_colors_are_spelt_as_in_every_host() {
    for text in ["#ff0000", "F00", " Red"] {
        assert_eq!(parse(text), Ok(fixed_color("FF0000")), "{text}");
    }
    for text in ["", "accent7", "accent1 +100", "#12", "ééé"] {
        assert!(parse(text).is_err(), "{text}");
    }
}
