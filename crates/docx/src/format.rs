//! The formatting of a run, a paragraph or a style, as a set of typed settings.

use std::fmt;

use deskhand_base::Result;
use deskhand_ooxml::units::TWIPS_PER_POINT;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{NO_CHARACTER_STYLE, NamedValue};

/// A length or a font's size.
#[derive(Clone, Copy, Debug, Default)]
pub struct Points {
    pub value: f64,
}

impl Points {
    pub const fn new(value: f64) -> Self {
        Self { value }
    }

    pub fn from_twips(twips: f64) -> Self {
        Self::new(twips / TWIPS_PER_POINT)
    }

    pub fn twips(self) -> i64 {
        (self.value * TWIPS_PER_POINT).round() as i64
    }
}

/// Two lengths are equal if they are written alike. So every length equals itself, even one that a
/// damaged file gives as NaN, and -0 differs from 0.
impl PartialEq for Points {
    fn eq(&self, other: &Self) -> bool {
        self.value.to_bits() == other.value.to_bits()
            || (self.value.is_nan() && other.value.is_nan())
    }
}

impl fmt::Display for Points {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(formatter)
    }
}

// Tools take this as an argument, so a doc comment here would become part of their schemas.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Alignment {
    Left,
    Center,
    Right,
    Justify,
}

// A tool takes this as an argument, so a doc comment here would become part of its schema.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Script {
    Off,
    Superscript,
    Subscript,
}

/// A highlight that the API can set.
pub struct Highlight {
    /// Its name in the file.
    pub name: &'static str,
    pub color: &'static str,
}

pub const HIGHLIGHTS: [Highlight; 15] = [
    Highlight { name: "yellow", color: "#FFFF00" },
    Highlight { name: "green", color: "#00FF00" },
    Highlight { name: "cyan", color: "#00FFFF" },
    Highlight { name: "magenta", color: "#FF00FF" },
    Highlight { name: "blue", color: "#0000FF" },
    Highlight { name: "red", color: "#FF0000" },
    Highlight { name: "darkBlue", color: "#000080" },
    Highlight { name: "darkCyan", color: "#008080" },
    Highlight { name: "darkGreen", color: "#008000" },
    Highlight { name: "darkMagenta", color: "#800080" },
    Highlight { name: "darkRed", color: "#800000" },
    Highlight { name: "darkYellow", color: "#808000" },
    Highlight { name: "darkGray", color: "#808080" },
    Highlight { name: "lightGray", color: "#C0C0C0" },
    Highlight { name: "black", color: "#000000" },
];

/// One aspect of formatting, without its value.
///
/// The order of the variants matters. It is the order in which settings are listed to people and
/// sent to Word, and it is alphabetical by [`Property::name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property<'a> {
    Alignment,
    BasedOn,
    Bold,
    CharacterStyle,
    Color,
    FirstLineIndent,
    Font,
    Hidden,
    Highlight,
    Italic,
    LeftIndent,
    LineSpacing,
    RightIndent,
    Script,
    Size,
    SpaceAfter,
    SpaceBefore,
    Strike,
    Underline,
    /// Formatting that the API cannot set, by the local name of its element, such as `smallCaps`.
    Xml(&'a str),
}

/// A property with its value.
#[derive(Clone, Debug, PartialEq)]
pub enum Setting {
    Alignment(Alignment),
    /// The name of a style's base. Only [`Style::own`] has it.
    BasedOn(String),
    Bold(bool),
    CharacterStyle(String),
    /// A color as `#RRGGBB`.
    Color(String),
    /// The indent is negative where it hangs.
    FirstLineIndent(Points),
    Font(String),
    Hidden(bool),
    /// The highlight's name in the file, or `None` where it is switched off.
    Highlight(Option<String>),
    Italic(bool),
    LeftIndent(Points),
    LineSpacing(Points),
    RightIndent(Points),
    Script(Script),
    Size(Points),
    SpaceAfter(Points),
    SpaceBefore(Points),
    Strike(bool),
    Underline(bool),
    /// An element, or the rest of one, that the API cannot set. Equal content has equal
    /// fingerprints, and an element without any has an empty one.
    Xml {
        element: String,
        fingerprint: String,
    },
}

impl<'a> Property<'a> {
    /// The paragraph has its own place in a list, and not the one that its style gives it.
    pub const NUMBERING: Property<'static> = Property::Xml("numPr");
    /// The run reads from right to left.
    pub const RIGHT_TO_LEFT: Property<'static> = Property::Xml("rtl");

    pub fn is_settable(self) -> bool {
        !matches!(self, Self::Xml(_))
    }

    pub fn is_indent(self) -> bool {
        matches!(self, Self::FirstLineIndent | Self::LeftIndent | Self::RightIndent)
    }

    /// The property that it changes together with. A color's link to the theme goes with the color.
    pub fn aspect(self) -> Self {
        match self {
            Self::Xml("bCs") => Self::Bold,
            Self::Xml("color") => Self::Color,
            Self::Xml("iCs") => Self::Italic,
            Self::Xml("rFonts") => Self::Font,
            Self::Xml("szCs") => Self::Size,
            Self::Xml("u") => Self::Underline,
            other => other,
        }
    }

    /// Whether the API sets it on a paragraph, as opposed to a font.
    pub fn is_of_paragraph(self) -> bool {
        self.is_indent()
            || matches!(
                self,
                Self::Alignment | Self::LineSpacing | Self::SpaceAfter | Self::SpaceBefore
            )
    }

    /// Whether Word writes it as direct formatting even where the style has the same value. Only a
    /// reset then takes it away.
    pub fn is_always_direct(self) -> bool {
        matches!(self, Self::Color | Self::Font | Self::Size)
    }

    /// Whether `Font.reset` and `Paragraph.reset` leave it alone.
    pub fn survives_reset(self) -> bool {
        matches!(
            self,
            Self::CharacterStyle
                | Self::Xml("lang" | "noProof" | "rtl" | "cs" | "cnfStyle" | "webHidden")
        )
    }

    /// What people call it. The name is empty for properties that are not worth a mention.
    pub fn name(self) -> &'a str {
        match self {
            Self::Alignment => "alignment",
            Self::BasedOn => "based on",
            Self::Bold => "bold",
            Self::CharacterStyle => "character style",
            Self::Color => "color",
            Self::FirstLineIndent => "first line indent",
            Self::Font => "font",
            Self::Hidden => "hidden",
            Self::Highlight => "highlight",
            Self::Italic => "italic",
            Self::LeftIndent => "left indent",
            Self::LineSpacing => "line spacing",
            Self::RightIndent => "right indent",
            Self::Script => "script",
            Self::Size => "size",
            Self::SpaceAfter => "space after",
            Self::SpaceBefore => "space before",
            Self::Strike => "strike",
            Self::Underline => "underline",
            Self::Xml(element) => element_name(element),
        }
    }

    /// The value that Word uses where nothing sets one.
    pub fn default_setting(self) -> Setting {
        let zero = Points::default();
        match self {
            Self::Alignment => Setting::Alignment(Alignment::Left),
            Self::BasedOn => Setting::BasedOn(String::new()),
            Self::Bold => Setting::Bold(false),
            Self::CharacterStyle => Setting::CharacterStyle(NO_CHARACTER_STYLE.to_owned()),
            Self::Color => Setting::Color("#000000".to_owned()),
            Self::FirstLineIndent => Setting::FirstLineIndent(zero),
            Self::Font => Setting::Font("Times New Roman".to_owned()),
            Self::Hidden => Setting::Hidden(false),
            Self::Highlight => Setting::Highlight(None),
            Self::Italic => Setting::Italic(false),
            Self::LeftIndent => Setting::LeftIndent(zero),
            Self::LineSpacing => Setting::LineSpacing(Points::new(12.0)),
            Self::RightIndent => Setting::RightIndent(zero),
            Self::Script => Setting::Script(Script::Off),
            Self::Size => Setting::Size(Points::new(10.0)),
            Self::SpaceAfter => Setting::SpaceAfter(zero),
            Self::SpaceBefore => Setting::SpaceBefore(zero),
            Self::Strike => Setting::Strike(false),
            Self::Underline => Setting::Underline(false),
            Self::Xml(element) => Setting::empty_element(element),
        }
    }
}

/// What people call the formatting in an element that the API cannot set.
fn element_name(element: &str) -> &str {
    match element {
        "lang" | "noProof" | "cnfStyle" | "webHidden" | "rtl" | "cs" => "",
        "szCs" | "bCs" | "iCs" => "complex-script formatting",
        "rFonts" => "theme or non-Latin fonts",
        "color" => "a theme or automatic color",
        "shd" => "shading",
        "pBdr" | "bdr" => "borders",
        "keepNext" | "keepLines" | "widowControl" | "pageBreakBefore" => "page break settings",
        "caps" | "smallCaps" => "capitals",
        "outlineLvl" => "an outline level",
        "u" => "a special underline",
        "ind" => "special indents",
        "spacing" | "contextualSpacing" => "special spacing",
        other => other,
    }
}

impl Setting {
    /// An element without attributes or children, such as `<w:keepNext/>`.
    pub fn empty_element(element: &str) -> Self {
        Self::Xml { element: element.to_owned(), fingerprint: String::new() }
    }

    /// The setting of [`Property::NUMBERING`]. The list and the level are kept in a [`ListItem`].
    pub fn numbering() -> Self {
        Property::NUMBERING.default_setting()
    }

    pub fn property(&self) -> Property<'_> {
        match self {
            Self::Alignment(_) => Property::Alignment,
            Self::BasedOn(_) => Property::BasedOn,
            Self::Bold(_) => Property::Bold,
            Self::CharacterStyle(_) => Property::CharacterStyle,
            Self::Color(_) => Property::Color,
            Self::FirstLineIndent(_) => Property::FirstLineIndent,
            Self::Font(_) => Property::Font,
            Self::Hidden(_) => Property::Hidden,
            Self::Highlight(_) => Property::Highlight,
            Self::Italic(_) => Property::Italic,
            Self::LeftIndent(_) => Property::LeftIndent,
            Self::LineSpacing(_) => Property::LineSpacing,
            Self::RightIndent(_) => Property::RightIndent,
            Self::Script(_) => Property::Script,
            Self::Size(_) => Property::Size,
            Self::SpaceAfter(_) => Property::SpaceAfter,
            Self::SpaceBefore(_) => Property::SpaceBefore,
            Self::Strike(_) => Property::Strike,
            Self::Underline(_) => Property::Underline,
            Self::Xml { element, .. } => Property::Xml(element),
        }
    }

    /// Whether it is a highlight that a file can have and the API cannot set, such as white.
    pub fn is_unknown_highlight(&self) -> bool {
        let is_known = |name: &str| HIGHLIGHTS.iter().any(|known| known.name == name);
        matches!(self, Self::Highlight(Some(name)) if !is_known(name))
    }

    /// The value, if it is a length or a size.
    pub fn points(&self) -> Option<Points> {
        match *self {
            Self::FirstLineIndent(points)
            | Self::LeftIndent(points)
            | Self::LineSpacing(points)
            | Self::RightIndent(points)
            | Self::Size(points)
            | Self::SpaceAfter(points)
            | Self::SpaceBefore(points) => Some(points),
            _ => None,
        }
    }

    /// The value, if it is the name of a style or a font, or a color.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::BasedOn(text)
            | Self::CharacterStyle(text)
            | Self::Color(text)
            | Self::Font(text) => Some(text),
            _ => None,
        }
    }

    /// The setting in words. One that the API cannot set has no value to show.
    pub fn named_value(&self) -> Option<NamedValue> {
        let name = self.property().name();
        let value: &dyn fmt::Display = match self {
            Self::Bold(is_on)
            | Self::Hidden(is_on)
            | Self::Italic(is_on)
            | Self::Strike(is_on)
            | Self::Underline(is_on) => return Some(NamedValue::switch(name, *is_on)),
            Self::Highlight(None) | Self::Script(Script::Off) => {
                return Some(NamedValue::switch(name, false));
            }
            Self::Alignment(Alignment::Left) => &"left",
            Self::Alignment(Alignment::Center) => &"center",
            Self::Alignment(Alignment::Right) => &"right",
            Self::Alignment(Alignment::Justify) => &"justify",
            Self::Script(Script::Superscript) => &"superscript",
            Self::Script(Script::Subscript) => &"subscript",
            Self::BasedOn(text)
            | Self::CharacterStyle(text)
            | Self::Color(text)
            | Self::Font(text)
            | Self::Highlight(Some(text)) => text,
            Self::FirstLineIndent(points)
            | Self::LeftIndent(points)
            | Self::LineSpacing(points)
            | Self::RightIndent(points)
            | Self::Size(points)
            | Self::SpaceAfter(points)
            | Self::SpaceBefore(points) => points,
            Self::Xml { .. } => return None,
        };
        Some(NamedValue::text(name, value))
    }
}

/// At most one setting for each property, in the order of the properties.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Format {
    settings: Vec<Setting>,
}

impl Format {
    pub const EMPTY: &Self = &Self { settings: Vec::new() };

    fn position(&self, property: Property) -> Result<usize, usize> {
        self.settings.binary_search_by(|setting| setting.property().cmp(&property))
    }

    pub fn get(&self, property: Property) -> Option<&Setting> {
        self.settings.get(self.position(property).ok()?)
    }

    /// Whether it sets the property, to any value.
    pub fn has(&self, property: Property) -> bool {
        self.position(property).is_ok()
    }

    /// Whether it sets the property to this very value.
    pub fn contains(&self, setting: &Setting) -> bool {
        self.get(setting.property()) == Some(setting)
    }

    pub fn points(&self, property: Property) -> Option<Points> {
        self.get(property)?.points()
    }

    pub fn text(&self, property: Property) -> Option<&str> {
        self.get(property)?.text()
    }

    pub fn is_empty(&self) -> bool {
        self.settings.is_empty()
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Setting> {
        self.settings.iter()
    }

    pub fn properties(&self) -> impl Iterator<Item = Property<'_>> {
        self.iter().map(Setting::property)
    }

    /// Adds a setting, in place of any other of its property.
    pub fn set(&mut self, setting: Setting) {
        match self.position(setting.property()) {
            Ok(index) => self.settings[index] = setting,
            Err(index) => self.settings.insert(index, setting),
        }
    }

    /// Adds all settings of `other`, which win over its own.
    pub fn set_all(&mut self, other: &Self) {
        for setting in other.iter() {
            self.set(setting.clone());
        }
    }

    pub fn remove(&mut self, property: Property) -> Option<Setting> {
        let index = self.position(property).ok()?;
        Some(self.settings.remove(index))
    }

    pub fn retain(&mut self, keeps: impl Fn(Property) -> bool) {
        self.settings.retain(|setting| keeps(setting.property()));
    }

    /// The settings of one [aspect](Property::aspect).
    pub fn aspect(&self, aspect: Property) -> Vec<&Setting> {
        self.iter().filter(|setting| setting.property().aspect() == aspect).collect()
    }

    /// Makes one aspect as `model` has it.
    pub fn copy_aspect(&mut self, model: &Self, aspect: Property) {
        self.retain(|property| property.aspect() != aspect);
        for setting in model.aspect(aspect) {
            self.set(setting.clone());
        }
    }

    /// The aspects in which the two differ, each once.
    pub fn differing_aspects<'a>(&'a self, other: &'a Self) -> Vec<Property<'a>> {
        let mut aspects = Vec::new();
        for setting in self.iter().chain(other.iter()) {
            let aspect = setting.property().aspect();
            if !(self.contains(setting) && other.contains(setting) || aspects.contains(&aspect)) {
                aspects.push(aspect);
            }
        }
        aspects
    }

    /// Keeps only the settings that `other` has too.
    pub fn intersect(&mut self, other: &Self) {
        self.settings.retain(|setting| other.contains(setting));
    }

    /// The settings as a list of phrases, such as "bold, size 14".
    pub fn summary(&self) -> String {
        let shown = self.iter().filter(|setting| setting.property() != Property::NUMBERING);
        let phrase = |setting: &Setting| match setting.named_value() {
            Some(named) => named.phrase(),
            None => setting.property().name().to_owned(),
        };
        let mut phrases: Vec<String> = shown.map(phrase).collect();
        phrases.retain(|phrase| !phrase.is_empty());
        phrases.dedup();
        phrases.join(", ")
    }
}

impl FromIterator<Setting> for Format {
    fn from_iter<I: IntoIterator<Item = Setting>>(settings: I) -> Self {
        let mut format = Self::default();
        for setting in settings {
            format.set(setting);
        }
        format
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::paragraph;

    #[test]
    fn settings_are_listed_by_name_whatever_their_order_in_the_file() {
        let paragraph = paragraph(
            r#"<pPr><spacing before="20" after="40" line="60"/><keepNext/>
            <ind left="80" right="100" firstLine="120"/><jc val="center"/></pPr>
            <r><rPr><rStyle val="Secret"/><rFonts ascii="Arial" hAnsi="Arial"/><b/><i/><smallCaps/>
            <strike/><vanish/><color val="0000ff"/><sz val="24"/><highlight val="none"/>
            <u val="single"/><shd/><vertAlign val="subscript"/></rPr><t>a</t></r>"#,
        );
        let mut all = paragraph.direct.clone();
        all.set_all(&paragraph.pieces[0].attributes.direct);
        all.set(Setting::BasedOn("Normal".into()));
        assert_eq!(
            all.summary(),
            "alignment center, based on Normal, bold, character style Secret, color #0000FF, \
             first line indent 6, font Arial, hidden, no highlight, italic, left indent 4, line \
             spacing 3, right indent 5, script subscript, size 12, space after 2, space before 1, \
             strike, underline, page break settings, shading, capitals"
        );
    }
}
