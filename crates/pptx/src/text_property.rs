//! The properties of text that tools and the API set, and how the file spells their values.

use deskhand_ooxml::units::CENTIPOINTS_PER_POINT;

/// The horizontal alignment of a paragraph.
#[derive(Clone, Debug, PartialEq)]
pub enum Alignment {
    Left,
    Center,
    Right,
    Justify,
    /// One that neither the tools nor the API set, as the file spells it.
    Other(String),
}

impl Alignment {
    pub fn from_xml(value: &str) -> Self {
        match value {
            "l" => Self::Left,
            "ctr" => Self::Center,
            "r" => Self::Right,
            "just" => Self::Justify,
            other => Self::Other(other.to_owned()),
        }
    }

    pub fn as_xml(&self) -> &str {
        match self {
            Self::Left => "l",
            Self::Center => "ctr",
            Self::Right => "r",
            Self::Justify => "just",
            Self::Other(value) => value,
        }
    }
}

/// The vertical alignment of the text in a shape or a cell.
#[derive(Clone, Debug, PartialEq)]
pub enum Anchor {
    Top,
    Middle,
    Bottom,
    /// One that neither the tools nor the API set, as the file spells it.
    Other(String),
}

impl Anchor {
    pub fn from_xml(value: &str) -> Self {
        match value {
            "t" => Self::Top,
            "ctr" => Self::Middle,
            "b" => Self::Bottom,
            other => Self::Other(other.to_owned()),
        }
    }

    pub fn as_xml(&self) -> &str {
        match self {
            Self::Top => "t",
            Self::Middle => "ctr",
            Self::Bottom => "b",
            Self::Other(value) => value,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Underline {
    None,
    Single,
    /// One that neither the tools nor the API set, as the file spells it.
    Other(String),
}

impl Underline {
    pub fn from_xml(value: &str) -> Self {
        match value {
            "none" => Self::None,
            "sng" => Self::Single,
            other => Self::Other(other.to_owned()),
        }
    }

    pub fn as_xml(&self) -> &str {
        match self {
            Self::None => "none",
            Self::Single => "sng",
            Self::Other(value) => value,
        }
    }
}

/// The scripts for which a run has a font besides its Latin one.
#[derive(Clone, Copy)]
pub enum FontScript {
    EastAsian,
    Complex,
}

impl FontScript {
    pub fn element(self) -> &'static str {
        match self {
            Self::EastAsian => "ea",
            Self::Complex => "cs",
        }
    }

    pub fn is_in(self, text: &str) -> bool {
        text.chars().map(u32::from).any(|code| match self {
            Self::EastAsian => matches!(
                code,
                0x1100..=0x11FF | 0x2E80..=0xD7FF | 0xF900..=0xFAFF | 0xFE30..=0xFE4F
                    | 0xFF00..=0xFFEF | 0x2_0000..=0x3_FFFF
            ),
            Self::Complex => {
                matches!(code, 0x590..=0x109F | 0x1780..=0x17FF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC)
            }
        })
    }
}

/// One property of a paragraph or a run, with its value.
#[derive(Clone, Debug, PartialEq)]
pub enum TextProperty {
    /// The level in the outline, counted from 0.
    Level(usize),
    Alignment(Alignment),
    Bold(bool),
    Italic(bool),
    Underline(Underline),
    Size {
        centipoints: f64,
    },
    /// `+mj-lt` and `+mn-lt` stand for the theme's fonts for headings and for the body.
    Typeface(String),
    /// The six digits of a color that the run itself sets, or `None` for any other color.
    FixedColor(Option<String>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum TextPropertyKind {
    Level,
    Alignment,
    Bold,
    Italic,
    Underline,
    Size,
    Typeface,
    FixedColor,
}

impl TextProperty {
    pub fn size(points: f64) -> Self {
        Self::Size { centipoints: (points * CENTIPOINTS_PER_POINT).round() }
    }

    pub fn kind(&self) -> TextPropertyKind {
        match self {
            Self::Level(_) => TextPropertyKind::Level,
            Self::Alignment(_) => TextPropertyKind::Alignment,
            Self::Bold(_) => TextPropertyKind::Bold,
            Self::Italic(_) => TextPropertyKind::Italic,
            Self::Underline(_) => TextPropertyKind::Underline,
            Self::Size { .. } => TextPropertyKind::Size,
            Self::Typeface(_) => TextPropertyKind::Typeface,
            Self::FixedColor(_) => TextPropertyKind::FixedColor,
        }
    }

    /// The value as the file spells it.
    pub fn xml_value(&self) -> String {
        match self {
            Self::Level(level) => level.to_string(),
            Self::Alignment(alignment) => alignment.as_xml().to_owned(),
            Self::Bold(is_on) | Self::Italic(is_on) => u8::from(*is_on).to_string(),
            Self::Underline(underline) => underline.as_xml().to_owned(),
            Self::Size { centipoints } => centipoints.to_string(),
            Self::Typeface(name) => name.clone(),
            Self::FixedColor(digits) => digits.clone().unwrap_or_default(),
        }
    }
}
