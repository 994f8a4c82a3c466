//! What a theme makes of the colors, fills and fonts that a slide names.

use deskhand_ooxml::units::HUNDRED_PERCENT;
use deskhand_ooxml::{Element, Xml};

use super::color::from_linear;
use super::color_names::THEME_COLORS;
use super::{Color, DrawingXml, Layout, SlideXml};

/// How much lighter or darker the rows of PowerPoint's color picker are, in percent.
const PICKER_SHIFTS: [i32; 6] = [0, 80, 60, 40, -25, -50];
/// A lighter or darker variant must be this much nearer than a plain theme color to be chosen.
const SHIFT_PENALTY: f64 = 0.02;
/// A reference to a fill style above this index means the theme's list for backgrounds.
const BACKGROUND_STYLE_BASE: usize = 1000;

/// What a fill shows.
#[derive(Clone, Debug, PartialEq)]
pub enum Paint {
    Transparent,
    /// One color, or those of a gradient or a pattern.
    Colors(Vec<Color>),
    /// A picture, or colors that cannot be worked out.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Palette<'a> {
    theme: &'a Xml,
    /// The map from names such as `tx1` to the theme's own, such as `dk1`.
    color_map: Option<&'a Xml>,
}

impl Layout {
    pub fn palette(&self) -> Palette<'_> {
        let master = &self.master;
        let of_master = Palette { theme: &master.theme, color_map: master.xml.child("clrMap") };
        of_master.on_page(&self.xml)
    }
}

impl SlideXml {
    pub fn palette(&self) -> Palette<'_> {
        self.layout.palette().on_page(&self.part.xml)
    }

    pub fn background(&self) -> Paint {
        let pages = [&self.part.xml, &self.layout.xml, &self.layout.master.xml];
        let background = pages.into_iter().find_map(|page| page.at("cSld/bg"));
        let fill =
            background.and_then(|own| own.child("bgRef").or_else(|| own.child("bgPr")?.fill()));
        match fill {
            Some(fill) if !fill.is("noFill") => self.palette().paint(fill),
            _ => self.palette().scheme_paint("bg1"),
        }
    }
}

impl<'a> Palette<'a> {
    /// The palette with the color map that a layout or a slide sets, if it sets one.
    pub(crate) fn on_page(self, page: &'a Xml) -> Self {
        Self { color_map: page.at("clrMapOvr/overrideClrMapping").or(self.color_map), ..self }
    }

    pub fn scheme_color(self, name: &str) -> Option<Color> {
        let name = self.color_map.and_then(|map| map.attr(name)).unwrap_or(name);
        let definition = self.theme.at("themeElements/clrScheme")?.at(name)?.children.first()?;
        // A theme color that names another could lead in a circle.
        if definition.is("schemeClr") { None } else { self.color(definition) }
    }

    pub(crate) fn scheme_paint(self, name: &str) -> Paint {
        self.scheme_color(name).map_or(Paint::Unknown, |color| Paint::Colors(vec![color]))
    }

    pub fn color(self, element: &Xml) -> Option<Color> {
        self.color_in_style(element, None)
    }

    /// `style_color` is what `phClr` stands for in one of the theme's styles.
    fn color_in_style(self, element: &Xml, style_color: Option<Color>) -> Option<Color> {
        let base = match (element.name(), element.attr("val")) {
            ("schemeClr", Some("phClr")) => style_color?,
            ("schemeClr", Some(name)) => self.scheme_color(name)?,
            ("srgbClr", Some(digits)) => Color::from_hex(digits)?,
            ("sysClr", Some(name)) => {
                let usual = if name == "window" { "FFFFFF" } else { "000000" };
                Color::from_hex(element.attr("lastClr").unwrap_or(usual))?
            }
            ("prstClr", Some(name)) => Color::from_hex(&deskhand_base::color::parse(name)?)?,
            ("scrgbClr", _) => {
                let linear = |channel| element.number(channel).unwrap_or(0.0) / HUNDRED_PERCENT;
                Color { rgb: ["r", "g", "b"].map(linear).map(from_linear), alpha: 1.0 }
            }
            _ => return None,
        };
        element.elements().try_fold(base, Color::transformed)
    }

    /// What a fill, a color, or a reference to one of the theme's fill styles shows.
    pub fn paint(self, fill: &Xml) -> Paint {
        match fill.name() {
            "fillRef" | "bgRef" => self.referenced_paint(fill),
            _ => self.paint_in_style(fill, None),
        }
    }

    fn referenced_paint(self, reference: &Xml) -> Paint {
        let number = reference.number("idx").unwrap_or(0.0) as usize;
        let Some(index) = (number % BACKGROUND_STYLE_BASE).checked_sub(1) else {
            return Paint::Transparent;
        };
        let list = if number > BACKGROUND_STYLE_BASE { "bgFillStyleLst" } else { "fillStyleLst" };
        let styles = self.theme.at("themeElements/fmtScheme").and_then(|scheme| scheme.child(list));
        let style_color = reference.children.first().and_then(|color| self.color(color));
        match styles.and_then(|styles| styles.children.get(index)) {
            Some(style) if style.is_fill() => self.paint_in_style(style, style_color),
            _ => Paint::Unknown,
        }
    }

    fn paint_in_style(self, fill: &Xml, style_color: Option<Color>) -> Paint {
        match fill.name() {
            "noFill" => return Paint::Transparent,
            "blipFill" | "grpFill" => return Paint::Unknown,
            _ => {}
        }
        // A pattern's `fgClr` and `bgClr` only wrap color elements.
        let is_color = |name: &str| name.ends_with("Clr") && !matches!(name, "fgClr" | "bgClr");
        let elements = fill.subtree().filter(|element| is_color(element.name()));
        let colors: Option<Vec<Color>> =
            elements.map(|element| self.color_in_style(element, style_color)).collect();
        match colors {
            Some(colors) if !colors.is_empty() => Paint::Colors(colors),
            _ => Paint::Unknown,
        }
    }

    /// The element for the entry of PowerPoint's color picker that is most like a fixed color.
    pub fn nearest_theme_color(self, fixed: Color) -> Option<Xml> {
        let mut nearest = None;
        let mut least = f64::INFINITY;
        for shift in PICKER_SHIFTS {
            let penalty = if shift == 0 { 0.0 } else { SHIFT_PENALTY };
            for candidate in THEME_COLORS.iter().map(|color| color.shifted(shift)) {
                let Some(color) = self.color(&candidate) else { continue };
                let distance = color.distance(fixed) + penalty;
                if nearest.is_none() || distance < least {
                    least = distance;
                    nearest = Some(candidate);
                }
            }
        }
        nearest
    }

    pub fn heading_font(self) -> &'a str {
        self.font("themeElements/fontScheme/majorFont/latin")
    }

    pub fn body_font(self) -> &'a str {
        self.font("themeElements/fontScheme/minorFont/latin")
    }

    fn font(self, path: &str) -> &'a str {
        self.theme.attr_at(path, "typeface").unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::color_names::{fill_name, parse};
    use crate::drawing_xml::fragment;

    /// The expected values are those of PowerPoint's color picker for the Office theme.
    #[test]
    fn tints_are_powerpoints() {
        let theme = fragment(
            "<a:theme><a:themeElements><a:clrScheme><a:dk1><a:sysClr val='windowText'/></a:dk1>\
             <a:accent1><a:srgbClr val='4472C4'/></a:accent1></a:clrScheme></a:themeElements>\
             </a:theme>",
        );
        let color_map = fragment("<p:clrMap tx1='dk1'/>");
        let palette = Palette { theme: &theme, color_map: Some(&color_map) };
        let shown = |element: Xml| palette.color(&element).unwrap().to_string();
        assert_eq!(
            ["accent1 +40", "accent1 -50", "text1 +25"].map(|name| shown(parse(name).unwrap())),
            ["#8FAADC", "#203864", "#404040"]
        );
        let tinted = fragment("<a:schemeClr val='tx1'><a:tint val='75000'/></a:schemeClr>");
        assert_eq!(shown(tinted), "#898989");
        let nearest = palette.nearest_theme_color(Color::from_hex("90ABDD").unwrap()).unwrap();
        assert_eq!(fill_name(&Xml::new("a:solidFill").with_child(nearest)), "accent1 +40");
    }
}
