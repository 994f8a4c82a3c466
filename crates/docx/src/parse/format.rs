//! From a `w:rPr` or a `w:pPr` to a [`Format`].

use deskhand_ooxml::{Element, Node};

use super::styles::StyleElements;
use super::{is_on, number_attribute};
use crate::{Alignment, Format, Points, Script, Setting};

/// The children that are no direct formatting, and are read elsewhere.
const NOT_FORMATTING: [&str; 9] =
    ["pStyle", "rPr", "sectPr", "rPrChange", "pPrChange", "ins", "del", "moveFrom", "moveTo"];

impl<'a> StyleElements<'a> {
    pub fn format(&self, properties: Option<Node<'a, 'a>>) -> Format {
        let mut format = Format::default();
        for node in properties.iter().flat_map(|properties| properties.elements()) {
            let element = node.name();
            if element == "numPr" {
                format.set(Setting::numbering());
            } else if !NOT_FORMATTING.contains(&element) {
                // The rest of an element is kept as something that cannot be set. For example,
                // `<w:color w:val="FF0000" w:themeColor="accent1"/>` gives a color and such a rest.
                let understood = self.read_settings(node, &mut format);
                let fingerprint = node.fingerprint(understood);
                if understood.is_empty() || !fingerprint.is_empty() {
                    format.set(Setting::Xml { element: element.to_owned(), fingerprint });
                }
            }
        }
        format
    }

    /// Adds what the API can set of one element, and gives the names of the attributes that this
    /// accounts for.
    fn read_settings(&self, node: Node, format: &mut Format) -> &'static [&'static str] {
        let setting = match (node.name(), node.attr("val")) {
            ("rFonts", _) => return self.read_font(node, format),
            ("ind", _) => return read_indents(node, format),
            // With a `val`, the element is a run's spacing between characters.
            ("spacing", None) => return read_spacing(node, format),
            ("b", _) => Some(Setting::Bold(is_on(node))),
            ("i", _) => Some(Setting::Italic(is_on(node))),
            ("strike", _) => Some(Setting::Strike(is_on(node))),
            ("vanish", _) => Some(Setting::Hidden(is_on(node))),
            ("u", Some("single")) => Some(Setting::Underline(true)),
            ("u", Some("none")) => Some(Setting::Underline(false)),
            ("vertAlign", Some("baseline")) => Some(Setting::Script(Script::Off)),
            ("vertAlign", Some("superscript")) => Some(Setting::Script(Script::Superscript)),
            ("vertAlign", Some("subscript")) => Some(Setting::Script(Script::Subscript)),
            ("highlight", Some("none")) => Some(Setting::Highlight(None)),
            ("highlight", Some(name)) => Some(Setting::Highlight(Some(name.to_owned()))),
            ("color", Some(digits)) if digits != "auto" => {
                Some(Setting::Color(format!("#{}", digits.to_uppercase())))
            }
            ("sz", _) => number_attribute(node, "val")
                .map(|half_points| Setting::Size(Points::new(half_points / 2.0))),
            ("rStyle", Some(id)) => self.style_or_font_name(id).map(Setting::CharacterStyle),
            ("jc", Some("left")) => Some(Setting::Alignment(Alignment::Left)),
            ("jc", Some("center")) => Some(Setting::Alignment(Alignment::Center)),
            ("jc", Some("right")) => Some(Setting::Alignment(Alignment::Right)),
            ("jc", Some("both")) => Some(Setting::Alignment(Alignment::Justify)),
            _ => return &[],
        };
        if let Some(setting) = setting {
            format.set(setting);
        }
        &["val"]
    }

    fn read_font(&self, fonts: Node, format: &mut Format) -> &'static [&'static str] {
        let themed = fonts.attr("asciiTheme").and_then(|id| self.style_or_font_name(id));
        if let Some(name) = themed.or(fonts.attr("ascii").map(str::to_owned)) {
            format.set(Setting::Font(name));
        }
        if fonts.attr("ascii") == fonts.attr("hAnsi") { &["ascii", "hAnsi"] } else { &["ascii"] }
    }
}

fn read_indents(indents: Node, format: &mut Format) -> &'static [&'static str] {
    let twips = |name| number_attribute(indents, name);
    let first_line = twips("hanging").map(|hanging| -hanging).or(twips("firstLine"));
    set_length(format, Setting::LeftIndent, twips("left").or(twips("start")));
    set_length(format, Setting::RightIndent, twips("right").or(twips("end")));
    set_length(format, Setting::FirstLineIndent, first_line);
    &["left", "start", "right", "end", "hanging", "firstLine"]
}

fn read_spacing(spacing: Node, format: &mut Format) -> &'static [&'static str] {
    set_length(format, Setting::SpaceBefore, number_attribute(spacing, "before"));
    set_length(format, Setting::SpaceAfter, number_attribute(spacing, "after"));
    set_length(format, Setting::LineSpacing, number_attribute(spacing, "line"));
    // The API sets line spacing only as a multiple, so the rules "exact" and "atLeast" are a rest.
    if spacing.attr("lineRule") == Some("auto") {
        &["lineRule", "before", "after", "line"]
    } else {
        &["before", "after", "line"]
    }
}

fn set_length(format: &mut Format, setting: fn(Points) -> Setting, twips: Option<f64>) {
    if let Some(twips) = twips {
        format.set(setting(Points::from_twips(twips)));
    }
}
