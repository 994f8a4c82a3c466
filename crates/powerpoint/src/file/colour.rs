//! Colours: how the model names them, and what the theme makes of them.

use std::fmt;

use deskhand_base::text::clip;
use deskhand_base::{Failure, Result};

use super::{Canvas, Layout, Xml};

/// As the model and as a slide name them.
#[rustfmt::skip]
pub const THEME: [(&str, &str); 10] = [
    ("text1", "tx1"), ("background1", "bg1"), ("text2", "tx2"), ("background2", "bg2"), ("accent1", "accent1"),
    ("accent2", "accent2"), ("accent3", "accent3"), ("accent4", "accent4"), ("accent5", "accent5"), ("accent6", "accent6"),
];
#[rustfmt::skip]
const NAMED: [(&str, &str); 9] = [
    ("black", "000000"), ("white", "FFFFFF"), ("red", "FF0000"), ("green", "008000"), ("blue", "0000FF"),
    ("yellow", "FFFF00"), ("orange", "FFA500"), ("purple", "800080"), ("gray", "808080"),
];
const WHOLE: f64 = 100_000.0;

/// sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour {
    pub rgb: [f64; 3],
    pub alpha: f64,
}

fn linear(value: f64) -> f64 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn gamma(value: f64) -> f64 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}

impl Colour {
    pub fn from_hex(digits: &str) -> Option<Self> {
        let is_hex = digits.len() == 6 && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?;
        Some(Self {
            rgb: [16, 8, 0].map(|shift| f64::from(number >> shift & 255) / 255.0),
            alpha: 1.0,
        })
    }

    /// With another saturation and lightness, in the sense of HSL.
    fn adjusted(self, change: impl Fn(f64, f64) -> (f64, f64)) -> Self {
        let (low, high) =
            (self.rgb.into_iter().fold(1.0, f64::min), self.rgb.into_iter().fold(0.0, f64::max));
        let (old, reach) =
            ((low + high) / 2.0, |lightness: f64| 1.0 - (2.0 * lightness - 1.0).abs());
        let (saturation, lightness) =
            change(if high > low { (high - low) / reach(old) } else { 0.0 }, old);
        let lightness = lightness.clamp(0.0, 1.0);
        let scale =
            if high > low { saturation.min(1.0) * reach(lightness) / (high - low) } else { 0.0 };
        Self { rgb: self.rgb.map(|it| lightness + (it - old) * scale), ..self }
    }

    fn transformed(self, step: &Xml) -> Option<Self> {
        let by = step.number("val").unwrap_or(WHOLE) / WHOLE;
        Some(match step.name() {
            "lumMod" => self.adjusted(|saturation, lightness| (saturation, lightness * by)),
            "lumOff" => self.adjusted(|saturation, lightness| (saturation, lightness + by)),
            "satMod" => self.adjusted(|saturation, lightness| (saturation * by, lightness)),
            "tint" => Self { rgb: self.rgb.map(|it| gamma(linear(it) * by + 1.0 - by)), ..self },
            "shade" => Self { rgb: self.rgb.map(|it| gamma(linear(it) * by)), ..self },
            "alpha" => Self { alpha: by, ..self },
            "hueOff" | "satOff" | "alphaOff" if by == 0.0 => self,
            _ => return None,
        })
    }

    pub fn over(self, back: Self) -> Self {
        Self {
            rgb: [0, 1, 2].map(|at| self.rgb[at] * self.alpha + back.rgb[at] * (1.0 - self.alpha)),
            alpha: 1.0,
        }
    }

    /// WCAG's ratio, from 1 to 21.
    pub fn contrast(self, back: Self) -> f64 {
        let luminance = |it: Self| {
            it.rgb
                .iter()
                .zip([0.2126, 0.7152, 0.0722])
                .map(|(it, weight)| linear(*it) * weight)
                .sum::<f64>()
                + 0.05
        };
        let (front, back) = (luminance(self.over(back)), luminance(back));
        front.max(back) / front.min(back)
    }

    fn distance(self, other: Self) -> f64 {
        [2.0, 4.0, 3.0]
            .iter()
            .enumerate()
            .map(|(at, weight)| weight * (self.rgb[at] - other.rgb[at]).powi(2))
            .sum()
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.rgb.map(|it| (it * 255.0).round() as u8);
        write!(out, "#{red:02X}{green:02X}{blue:02X}")
    }
}

/// `#RRGGBB`, a common name, or a theme colour that may be lighter or darker by a percentage: `accent1 +40`.
pub fn parse(text: &str) -> Result<Xml> {
    let typed = text.trim().to_lowercase();
    let digits =
        NAMED.iter().find(|it| it.0 == typed).map_or(typed.trim_start_matches('#'), |it| it.1);
    if Colour::from_hex(digits).is_some() {
        return Ok(Xml::new("a:srgbClr").with("val", digits.to_uppercase()));
    }
    let (name, shift) = typed.split_at(typed.find(['+', '-']).unwrap_or(typed.len()));
    let shift = if shift.is_empty() {
        Some(0)
    } else {
        shift.trim_end_matches('%').parse::<i32>().ok().filter(|it| (-99..=99).contains(it))
    };
    let Some(((_, name), shift)) =
        THEME.iter().find(|it| [it.0, it.1].contains(&name.trim())).zip(shift)
    else {
        return Err(Failure::invalid(format!("“{}” is no colour.", clip(text, 40))).advise(
            "Give text1, text2, background1, background2 or accent1 to accent6, perhaps with +40 or -25, or #RRGGBB.",
        ));
    };
    let mut colour = Xml::new("a:schemeClr").with("val", name);
    colour
        .children
        .extend((shift != 0).then(|| Xml::new("a:lumMod").with("val", (100 - shift.abs()) * 1000)));
    colour.children.extend((shift > 0).then(|| Xml::new("a:lumOff").with("val", shift * 1000)));
    Ok(colour)
}

/// A fill, as far as possible in the words that [`parse`] takes.
pub fn name(fill: &Xml) -> String {
    let Some(colour) = fill.children.first().filter(|_| fill.is("solidFill")) else {
        let names = [
            ("noFill", "none"),
            ("gradFill", "gradient"),
            ("blipFill", "picture"),
            ("pattFill", "pattern"),
        ];
        return names.iter().find(|it| fill.is(it.0)).map_or("the group's", |it| it.1).to_owned();
    };
    let value = colour.attr("lastClr").or(colour.attr("val")).unwrap_or("other");
    let step =
        |name| colour.at(name).and_then(|it| it.number("val")).map(|it| (it / 1000.0).round());
    let shift = step("lumOff")
        .or(step("lumMod").map(|it| it - 100.0))
        .map(|it| format!(" {it:+}"))
        .unwrap_or_default();
    let altered = if colour.children.iter().any(|it| !it.name().starts_with("lum")) {
        " (altered)"
    } else {
        ""
    };
    match Colour::from_hex(value) {
        Some(fixed) => format!("{fixed}{shift}{altered}"),
        None => format!(
            "{}{shift}{altered}",
            THEME.iter().find(|it| it.1 == value).map_or(value, |it| it.0)
        ),
    }
}

/// What a fill shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Clear,
    /// One, or those of a gradient or a pattern.
    Colours(Vec<Colour>),
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Palette<'a> {
    theme: &'a Xml,
    map: Option<&'a Xml>,
}

impl Layout {
    pub fn palette(&self) -> Palette<'_> {
        Palette {
            theme: &self.master.theme,
            map: self.xml.at("clrMapOvr/overrideClrMapping").or(self.master.xml.at("clrMap")),
        }
    }
}

impl Canvas {
    pub fn palette(&self) -> Palette<'_> {
        let inherited = self.layout.palette();
        Palette {
            map: self.part.xml.at("clrMapOvr/overrideClrMapping").or(inherited.map),
            ..inherited
        }
    }
}

impl<'a> Palette<'a> {
    pub fn scheme(self, name: &str) -> Option<Colour> {
        let name = self.map.and_then(|it| it.attr(name)).unwrap_or(name);
        self.colour(
            self.theme
                .at("themeElements/clrScheme")?
                .at(name)?
                .children
                .first()
                .filter(|it| !it.is("schemeClr"))?,
            None,
        )
    }

    /// `given` is what a style of the theme is asked to use.
    pub fn colour(self, xml: &Xml, given: Option<Colour>) -> Option<Colour> {
        let base = match (xml.name(), xml.attr("val")) {
            ("schemeClr", Some("phClr")) => given,
            ("schemeClr", Some(name)) => self.scheme(name),
            ("srgbClr", Some(digits)) => Colour::from_hex(digits),
            ("sysClr", Some(name)) => {
                Colour::from_hex(xml.attr("lastClr").unwrap_or(if name == "window" {
                    "FFFFFF"
                } else {
                    "000000"
                }))
            }
            ("prstClr", Some(name)) => Colour::from_hex(NAMED.iter().find(|it| it.0 == name)?.1),
            ("scrgbClr", _) => Some(Colour {
                rgb: ["r", "g", "b"].map(|it| gamma(xml.number(it).unwrap_or(0.0) / WHOLE)),
                alpha: 1.0,
            }),
            _ => None,
        };
        xml.children.iter().try_fold(base?, Colour::transformed)
    }

    /// Of a fill, or of a reference to one of the theme's.
    pub fn paint(self, fill: &Xml, given: Option<Colour>) -> Paint {
        match fill.name() {
            "noFill" => Paint::Clear,
            "fillRef" | "bgRef" => {
                let index = fill.number("idx").unwrap_or(0.0) as usize;
                let Some(at) = (index % 1000).checked_sub(1) else { return Paint::Clear };
                let list = self.theme.at("themeElements/fmtScheme").and_then(|it| {
                    it.at(if index > 1000 { "bgFillStyleLst" } else { "fillStyleLst" })
                });
                let given = fill.children.first().and_then(|it| self.colour(it, None));
                list.and_then(|it| it.children.get(at))
                    .filter(|it| it.is_fill())
                    .map_or(Paint::Unknown, |it| self.paint(it, given))
            }
            "blipFill" | "grpFill" => Paint::Unknown,
            _ => {
                let colours = fill.all().filter(|it| {
                    it.name().ends_with("Clr") && !matches!(it.name(), "fgClr" | "bgClr")
                });
                let colours: Option<Vec<Colour>> =
                    colours.map(|it| self.colour(it, given)).collect();
                colours.filter(|it| !it.is_empty()).map_or(Paint::Unknown, Paint::Colours)
            }
        }
    }

    /// The theme colour, or the one of its usual tints, that is most like a fixed one.
    pub fn nearest(self, fixed: Colour) -> Option<Xml> {
        let names = ["", "+80", "+60", "+40", "-25", "-50"]
            .into_iter()
            .flat_map(|shift| THEME.map(|it| (format!("{}{shift}", it.0), shift)));
        let scored = names.filter_map(|(name, shift)| {
            let xml = parse(&name).ok()?;
            Some((
                self.colour(&xml, None)?.distance(fixed)
                    + if shift.is_empty() { 0.0 } else { 0.02 },
                xml,
            ))
        });
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// The font for headings or that for the body.
    pub fn font(self, is_heading: bool) -> &'a str {
        let path = if is_heading { "majorFont/latin" } else { "minorFont/latin" };
        self.theme
            .at("themeElements/fontScheme")
            .and_then(|it| it.attr_at(path, "typeface"))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are those of PowerPoint's colour picker for the Office theme.
    #[test]
    fn tints_are_powerpoints() {
        let theme = Xml::of(
            r#"<a:theme><a:themeElements><a:clrScheme><a:dk1><a:sysClr val="windowText"/></a:dk1><a:accent1><a:srgbClr val="4472C4"/></a:accent1></a:clrScheme></a:themeElements></a:theme>"#,
        );
        let map = Xml::of(r#"<p:clrMap tx1="dk1"/>"#);
        let palette = Palette { theme: &theme, map: Some(&map) };
        let shown = |xml: Xml| palette.colour(&xml, None).unwrap().to_string();
        assert_eq!(
            ["accent1 +40", "accent1 -50", "text1 +25"].map(|it| shown(parse(it).unwrap())),
            ["#8FAADC", "#203864", "#404040"]
        );
        assert_eq!(
            shown(Xml::of(r#"<a:schemeClr val="tx1"><a:tint val="75000"/></a:schemeClr>"#)),
            "#898989"
        );
        assert_eq!(
            name(
                &Xml::new("a:solidFill")
                    .holding(palette.nearest(Colour::from_hex("90ABDD").unwrap()).unwrap())
            ),
            "accent1 +40"
        );
        assert!(["", "accent7", "accent1 +100", "#12", "ééé"].iter().all(|it| parse(it).is_err()));
    }

    #[test]
    fn the_ratio_is_wcags() {
        let [grey, white] = ["767676", "FFFFFF"].map(|it| Colour::from_hex(it).unwrap());
        assert_eq!(format!("{:.2}", grey.contrast(white)), "4.54");
    }
}
