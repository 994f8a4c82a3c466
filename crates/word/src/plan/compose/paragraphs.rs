//! Paragraphs, runs and fields as XML. Their properties are written in the order that the schema
//! demands.

use deskhand_base::text::LINE_BREAK;
use deskhand_ooxml as ooxml;

use super::{Composer, ParagraphTemplate};
use crate::model::{Alignment, Format, Points, Property, Script, Setting, StyleKind};

/// The characters that are elements of their own in a run.
const SPECIAL_CHARACTERS: [char; 3] = ['\t', '\n', LINE_BREAK];

pub(super) fn value_element(name: &str, value: &str) -> String {
    format!(r#"<w:{name} w:val="{}"/>"#, ooxml::escape(value))
}

/// An element around `content`, or nothing if that is empty.
fn optional_element(name: &str, content: &str) -> String {
    if content.is_empty() {
        return String::new();
    }
    format!("<w:{name}>{content}</w:{name}>")
}

/// An element that only XML can set, if the format has it simply switched on.
fn flag_element(format: &Format, name: &str) -> String {
    if !format.contains(&Setting::empty_element(name)) {
        return String::new();
    }
    format!("<w:{name}/>")
}

fn twips_attribute(name: &str, twips: Option<i64>) -> String {
    twips.map(|twips| format!(r#" w:{name}="{twips}""#)).unwrap_or_default()
}

fn spacing_element(format: &Format) -> String {
    let twips = |property| format.points(property).map(Points::twips);
    let mut attributes = twips_attribute("before", twips(Property::SpaceBefore));
    attributes += &twips_attribute("after", twips(Property::SpaceAfter));
    if let Some(line) = twips(Property::LineSpacing) {
        attributes += &format!(r#" w:line="{line}" w:lineRule="auto""#);
    }
    if attributes.is_empty() { attributes } else { format!("<w:spacing{attributes}/>") }
}

fn indent_element(format: &Format) -> String {
    let twips = |property| format.points(property).map(Points::twips);
    let mut attributes = twips_attribute("left", twips(Property::LeftIndent));
    attributes += &twips_attribute("right", twips(Property::RightIndent));
    attributes += &match twips(Property::FirstLineIndent) {
        Some(hanging @ ..0) => twips_attribute("hanging", Some(hanging.saturating_abs())),
        first_line => twips_attribute("firstLine", first_line),
    };
    if attributes.is_empty() { attributes } else { format!("<w:ind{attributes}/>") }
}

fn alignment_element(alignment: Alignment) -> String {
    let value = match alignment {
        Alignment::Left => "left",
        Alignment::Center => "center",
        Alignment::Right => "right",
        Alignment::Justify => "both",
    };
    value_element("jc", value)
}

impl Composer<'_> {
    /// A paragraph around the XML `runs`, which have the template's font already.
    pub fn paragraph(&mut self, template: &ParagraphTemplate, runs: &str) -> String {
        let direct = &template.direct;
        let mut properties = self.style_element(StyleKind::Paragraph, &template.style);
        properties += &flag_element(direct, "keepNext");
        if let Some(item) = &template.list_item {
            let level = value_element("ilvl", &item.level.to_string());
            properties +=
                &format!("<w:numPr>{level}{}</w:numPr>", value_element("numId", &item.list));
        }
        properties += &flag_element(direct, "bidi");
        properties += &spacing_element(direct);
        properties += &indent_element(direct);
        if let Some(&Setting::Alignment(alignment)) = direct.get(Property::Alignment) {
            properties += &alignment_element(alignment);
        }
        format!("<w:p>{}{runs}</w:p>", optional_element("pPr", &properties))
    }

    /// A run around the XML `content`.
    pub(super) fn run(&mut self, content: &str, format: &Format) -> String {
        let style = format.text(Property::CharacterStyle).unwrap_or_default();
        let mut properties = self.style_element(StyleKind::Character, style);
        if let Some(font) = format.text(Property::Font).map(ooxml::escape) {
            properties += &format!(r#"<w:rFonts w:ascii="{font}" w:hAnsi="{font}"/>"#);
        }
        if format.contains(&Setting::Bold(true)) {
            properties += "<w:b/>";
            if format.has(Property::RIGHT_TO_LEFT) {
                properties += "<w:bCs/>";
            }
        }
        if format.contains(&Setting::Italic(true)) {
            properties += "<w:i/>";
        }
        if format.contains(&Setting::Strike(true)) {
            properties += "<w:strike/>";
        }
        if let Some(color) = format.text(Property::Color) {
            properties += &value_element("color", &color.replace('#', ""));
        }
        if let Some(size) = format.points(Property::Size) {
            let half_points = (size.value * 2.0).round() as i64;
            properties += &value_element("sz", &half_points.to_string());
        }
        match format.get(Property::Script) {
            Some(Setting::Script(Script::Superscript)) => {
                properties += &value_element("vertAlign", "superscript");
            }
            Some(Setting::Script(Script::Subscript)) => {
                properties += &value_element("vertAlign", "subscript");
            }
            _ => {}
        }
        properties += &flag_element(format, "rtl");
        format!("<w:r>{}{content}</w:r>", optional_element("rPr", &properties))
    }

    /// A run of text, or nothing if the text is empty.
    pub fn text(&mut self, text: &str, format: &Format) -> String {
        if text.is_empty() {
            return String::new();
        }
        let mut content = String::new();
        for piece in text.split_inclusive(SPECIAL_CHARACTERS) {
            let words = piece.trim_end_matches(SPECIAL_CHARACTERS);
            if !words.is_empty() {
                content += &text_element(words);
            }
            content += match &piece[words.len()..] {
                "" => "",
                "\t" => "<w:tab/>",
                _ => "<w:br/>",
            };
        }
        self.run(&content, format)
    }

    /// The runs of a complex field.
    pub fn field(&mut self, code: &str, result: &str, format: &Format) -> String {
        let character = |kind| format!(r#"<w:fldChar w:fldCharType="{kind}"/>"#);
        let code = ooxml::escape(code);
        let code = format!(r#"<w:instrText xml:space="preserve"> {code} </w:instrText>"#);
        let runs = [
            self.run(&character("begin"), format),
            self.run(&code, format),
            self.run(&character("separate"), format),
            self.text(result, format),
            self.run(&character("end"), format),
        ];
        runs.concat()
    }
}

pub(super) fn text_element(words: &str) -> String {
    format!(r#"<w:t xml:space="preserve">{}</w:t>"#, ooxml::escape(words))
}
