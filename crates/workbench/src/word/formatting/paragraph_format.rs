//! The alignment, indents and spacing of a paragraph or of a style.

use serde_json::Value;

use super::properties::{ensure, is_on};
use crate::ooxml::Node;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;

/// What a `Word.Paragraph` has, and what only a `Word.ParagraphFormat` has besides.
pub const NAMES: &str = "alignment leftIndent rightIndent firstLineIndent spaceBefore spaceAfter \
                         lineSpacing outlineLevel";
pub const SWITCHES: &str = "keepTogether keepWithNext widowControl";

/// Word's limit for a length, which is 22 inches.
const MAX_LENGTH_POINTS: f64 = 1584.0;
/// The outline level of what is not a heading, counted from 0.
const BODY_TEXT: u64 = 9;

/// A whole number is written without a fraction, as Office does.
pub fn number(number: f64) -> Value {
    if number.fract() == 0.0 { (number as i64).into() } else { number.into() }
}

pub fn points(twips: f64) -> Value {
    number(twips / 20.0)
}

/// Twentieths of a point, for a length that may be no less than `least` points.
pub fn twips(points: f64, least: f64) -> Result<f64> {
    if (least..=MAX_LENGTH_POINTS).contains(&points) {
        Ok((points * 20.0).round() + 0.0)
    } else {
        Err(Error::invalid_argument(format!("A length of {points} points is out of range.")))
    }
}

pub fn indent_twips(points: f64) -> Result<f64> {
    twips(points, -MAX_LENGTH_POINTS)
}

/// A `Word.Alignment` for the value of a `w:jc`.
pub fn alignment(stored: Option<&str>) -> &'static str {
    match stored {
        Some("center") => "Centered",
        Some("right" | "end") => "Right",
        Some("both" | "distribute") => "Justified",
        _ => "Left",
    }
}

pub fn stored_alignment(name: &str) -> Result<&'static str> {
    let found = ["left", "center", "right", "both"]
        .into_iter()
        .find(|stored| alignment(Some(stored)) == name);
    found.ok_or_else(|| Error::invalid_argument(format!("The alignment cannot be set to {name}.")))
}

fn switch(name: &str) -> &'static str {
    match name {
        "keepTogether" => "w:keepLines",
        "keepWithNext" => "w:keepNext",
        _ => "w:widowControl",
    }
}

impl WordDocument {
    /// The properties of this name that apply, the strongest first. A list outranks a style unless
    /// it comes from one.
    fn paragraph_properties(&self, owner: Node, name: &str) -> Vec<Node> {
        let xml = self.xml();
        let level = self
            .list_item(owner)
            .and_then(|(list, level)| xml.child(self.level(list, level)?, "w:pPr"));
        let own = xml.child(owner, "w:pPr");
        let has_own_list = own.is_some_and(|own| xml.child(own, "w:numPr").is_some());
        let direct = if has_own_list { level } else { None };
        let styles = self.styles.chain(xml, owner).filter_map(|style| xml.child(style, "w:pPr"));
        let layers = own
            .into_iter()
            .chain(direct)
            .chain(styles)
            .chain(level)
            .chain(self.styles.paragraph_defaults);
        layers.filter_map(|layer| xml.child(layer, name)).collect()
    }

    /// From 0, or `None` for body text.
    pub(crate) fn outline_level(&self, owner: Node) -> Option<u64> {
        self.xml()
            .number(*self.paragraph_properties(owner, "w:outlineLvl").first()?, "w:val")
            .filter(|level| *level < BODY_TEXT)
    }

    pub(crate) fn paragraph_format(&self, owner: Node, name: &str) -> Value {
        let xml = self.xml();
        let length = |element, attributes: &[&str], usual| {
            let signed = |property, name: &str| {
                xml.number::<f64>(property, name)
                    .map(|twips| if name == "w:hanging" { -twips } else { twips })
            };
            let all = self.paragraph_properties(owner, element);
            points(
                all.into_iter()
                    .find_map(|property| attributes.iter().find_map(|name| signed(property, name)))
                    .unwrap_or(usual),
            )
        };
        let first = |element| self.paragraph_properties(owner, element).first().copied();
        match (name, self.outline_level(owner)) {
            ("alignment", _) => {
                alignment(first("w:jc").and_then(|property| xml.attribute(property, "w:val")))
                    .into()
            }
            ("leftIndent", _) => length("w:ind", &["w:left", "w:start"], 0.0),
            ("rightIndent", _) => length("w:ind", &["w:right", "w:end"], 0.0),
            ("firstLineIndent", _) => length("w:ind", &["w:hanging", "w:firstLine"], 0.0),
            ("spaceBefore", _) => length("w:spacing", &["w:before"], 0.0),
            ("spaceAfter", _) => length("w:spacing", &["w:after"], 0.0),
            ("lineSpacing", _) => length("w:spacing", &["w:line"], 240.0),
            ("outlineLevel", level) if xml.is(owner, "w:p") => {
                (level.unwrap_or(BODY_TEXT) + 1).into()
            }
            ("outlineLevel", Some(level)) => format!("OutlineLevel{}", level + 1).into(),
            ("outlineLevel", None) => "OutlineLevelBodyText".into(),
            _ => first(switch(name))
                .map_or(name == "widowControl", |property| is_on(xml, property))
                .into(),
        }
    }

    pub(crate) fn set_first_line(&mut self, properties: Node, twips: f64) {
        let length = twips.abs().to_string();
        let [hanging, first] =
            if twips < 0.0 { [Some(&*length), None] } else { [None, Some(&*length)] };
        self.set_attributes(properties, "w:ind", &[("w:hanging", hanging), ("w:firstLine", first)]);
    }

    pub(crate) fn set_paragraph_format(
        &mut self,
        owner: Node,
        name: &str,
        value: &Value,
    ) -> Result<()> {
        self.check_unlocked(owner)?;
        let given = value.as_f64().unwrap_or_default();
        let text = value.as_str().unwrap_or_default();
        // The element, the attribute and its value, and an attribute that would override that.
        let (element, attribute, stored, rival) = match name {
            "alignment" => ("w:jc", "w:val", stored_alignment(text)?.to_owned(), None),
            "leftIndent" => ("w:ind", "w:left", indent_twips(given)?.to_string(), Some("w:start")),
            "rightIndent" => ("w:ind", "w:right", indent_twips(given)?.to_string(), Some("w:end")),
            "spaceBefore" => (
                "w:spacing",
                "w:before",
                twips(given, 0.0)?.to_string(),
                Some("w:beforeAutospacing"),
            ),
            "spaceAfter" => {
                ("w:spacing", "w:after", twips(given, 0.0)?.to_string(), Some("w:afterAutospacing"))
            }
            "lineSpacing" => ("w:spacing", "w:line", twips(given, 0.7)?.to_string(), None),
            "firstLineIndent" => {
                let twips = indent_twips(given)?;
                let properties = ensure(&mut self.package.xml, owner, "w:pPr");
                self.set_first_line(properties, twips);
                return Ok(());
            }
            "outlineLevel" => {
                let named = text
                    .strip_prefix("OutlineLevel")
                    .map(|number| number.parse().unwrap_or(BODY_TEXT + 1));
                let level =
                    named.or(value.as_u64()).filter(|level| (1..=BODY_TEXT + 1).contains(level));
                (
                    "w:outlineLvl",
                    "w:val",
                    (level.ok_or_else(|| {
                        Error::invalid_argument("An outline level is from 1 to 10.")
                    })? - 1)
                        .to_string(),
                    None,
                )
            }
            _ => (switch(name), "w:val", u8::from(value == true).to_string(), None),
        };
        let properties = ensure(&mut self.package.xml, owner, "w:pPr");
        let attributes = Vec::from_iter(
            [(attribute, Some(&*stored))].into_iter().chain(rival.map(|rival| (rival, None))),
        );
        self.set_attributes(properties, element, &attributes);
        Ok(())
    }
}
