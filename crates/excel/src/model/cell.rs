//! One cell: what it holds, and how that is spelt for Excel, the model and the person.

use std::rc::Rc;

use deskhand_base::text::{Utf16, clip};
use serde_json::{Value, json};

use super::dates::{DateSystem, is_date_format};

pub const GENERAL: &str = "General";
pub const TEXT_FORMAT: &str = "@";
/// Excel's limit for the text of one cell, in UTF-16 units.
pub const MAX_TEXT_UNITS: usize = 32_767;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    Empty,
    Number(f64),
    Bool(bool),
    Text(Rc<str>),
    Error(Rc<str>),
    Formula(Rc<str>),
    /// A picture or a linked data type, of which only this text can be read.
    RichValue(Rc<str>),
}

/// A cell is small and cheap to clone, because the pane can hold millions.
#[derive(Clone, Debug, Default)]
pub struct Cell {
    pub content: Content,
    /// The number format.
    pub format: Rc<str>,
    computed: Option<Rc<Computed>>,
}

/// What Excel makes of a cell's content. Only a cell that was read from Excel has it.
#[derive(Debug)]
struct Computed {
    /// The result of a formula, or what spills into an empty cell.
    result: Option<Content>,
    /// The text that Excel displays, or nothing if that was not read.
    shown: String,
}

/// Cells are equal if the same was entered in them, whatever that computes to.
impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        self.content == other.content && self.format == other.format
    }
}

impl Content {
    pub fn text(text: &str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }

    pub fn formula(&self) -> Option<&str> {
        if let Self::Formula(text) = self { Some(text) } else { None }
    }

    pub fn is_formula(&self) -> bool {
        matches!(self, Self::Formula(_))
    }

    pub fn is_rich_value(&self) -> bool {
        matches!(self, Self::RichValue(_))
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The text of the content, which is empty for a number or a Boolean.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) | Self::Error(text) | Self::Formula(text) | Self::RichValue(text) => {
                text
            }
            Self::Empty | Self::Number(_) | Self::Bool(_) => "",
        }
    }

    /// The value for `Range.formulas` in a cell of this number format. Excel parses every string
    /// there as if it were typed, so a text such as "007" gets a leading apostrophe.
    pub fn to_office(&self, format: &str) -> Value {
        match self {
            Self::Empty => json!(""),
            Self::Number(number) => json!(number),
            Self::Bool(value) => json!(value),
            Self::Error(text) | Self::Formula(text) => json!(text),
            Self::Text(text) | Self::RichValue(text) => {
                let needs_apostrophe = if format == TEXT_FORMAT {
                    text.starts_with('\'')
                } else {
                    may_be_parsed(text)
                };
                Value::String(if needs_apostrophe { format!("'{text}") } else { text.to_string() })
            }
        }
    }

    /// Whether Excel would wrongly store this as text in a cell that is formatted as text.
    pub fn needs_parsing(&self) -> bool {
        !matches!(self, Self::Empty | Self::Text(_) | Self::RichValue(_))
    }
}

/// Whether Excel may take a typed text for something else. Numbers, dates and times all have a
/// digit, and formulas and errors start with a sign.
fn may_be_parsed(text: &str) -> bool {
    !text.starts_with(char::is_alphabetic)
        || text.contains(char::is_numeric)
        || ["true", "false"].contains(&text.trim().to_lowercase().as_str())
}

pub fn fits_in_cell(text: &str) -> bool {
    // A text never has more UTF-16 units than bytes, so most need not be counted.
    text.len() <= MAX_TEXT_UNITS || Utf16::len(text) <= Utf16(MAX_TEXT_UNITS)
}

impl Cell {
    pub fn new(content: Content, format: Rc<str>) -> Self {
        Self { content, format, computed: None }
    }

    /// A cell in the number format General.
    pub fn general(content: Content) -> Self {
        Self::new(content, GENERAL.into())
    }

    /// A cell without a number format, which takes that of the cell that it is written to.
    pub fn unformatted(content: Content) -> Self {
        Self { content, ..Self::default() }
    }

    /// The same cell with the result that Excel computed and the text that it displays.
    pub fn with_computed(self, result: Option<Content>, shown: String) -> Self {
        if result.is_none() && shown.is_empty() {
            return self;
        }
        Self { computed: Some(Rc::new(Computed { result, shown })), ..self }
    }

    /// The same cell with other content. A text format gives way to General for what is no text,
    /// because Excel would store that as text.
    pub fn with_content(&self, content: Content) -> Self {
        let is_in_the_way =
            &*self.format == TEXT_FORMAT && content.needs_parsing() && content != self.content;
        Self::new(content, if is_in_the_way { GENERAL.into() } else { self.format.clone() })
    }

    /// The same cell with a date. It gets `format` unless it already has a format for dates.
    pub fn with_date(&self, serial: f64, format: &Rc<str>) -> Self {
        let format = if is_date_format(&self.format) { &self.format } else { format };
        Self::new(Content::Number(serial), format.clone())
    }

    /// The same cell with its value in place of any formula.
    pub fn to_constant(&self) -> Self {
        Self::new(self.value().clone(), self.format.clone())
    }

    /// The result of its formula, or else its content.
    pub fn value(&self) -> &Content {
        let result = self.computed.as_ref().and_then(|computed| computed.result.as_ref());
        result.unwrap_or(&self.content)
    }

    pub fn shown(&self) -> &str {
        self.computed.as_ref().map_or("", |computed| computed.shown.trim())
    }

    pub fn is_empty(&self) -> bool {
        *self.value() == Content::Empty && self.content == Content::Empty
    }

    pub fn is_error(&self) -> bool {
        matches!(self.value(), Content::Error(_))
    }

    /// Whether its value comes from the formula of another cell.
    pub fn is_spilled(&self) -> bool {
        self.content == Content::Empty && !self.is_empty()
    }

    /// The value as an ISO date, if the number format makes it one.
    pub fn date(&self, date_system: DateSystem) -> Option<String> {
        let serial = self.value().number()?;
        if is_date_format(&self.format) { date_system.iso(serial) } else { None }
    }

    /// The value as plain text, with numbers unrounded.
    pub fn plain(&self, date_system: DateSystem) -> String {
        match self.value() {
            Content::Number(number) => self.date(date_system).unwrap_or_else(|| digits(*number)),
            Content::Bool(value) => value.to_string().to_uppercase(),
            other => other.as_str().to_owned(),
        }
    }

    /// The value for the model, in which only text is in quotes.
    pub fn literal(&self, date_system: DateSystem, max_length: usize) -> String {
        let quoted = || json!(clip(self.value().as_str(), max_length)).to_string();
        match self.value() {
            Content::Empty | Content::Text(_) => quoted(),
            Content::RichValue(_) => format!("{} (a picture or data type)", quoted()),
            _ => self.plain(date_system),
        }
    }

    /// The whole content for the person. Text is in quotes where it could pass for something else,
    /// or ends in a space.
    pub fn label(&self, date_system: DateSystem) -> String {
        match &self.content {
            Content::Empty => String::new(),
            Content::Text(text) if may_be_parsed(text) || text.ends_with(char::is_whitespace) => {
                format!("“{text}”")
            }
            Content::Text(text) | Content::Formula(text) => text.to_string(),
            _ => self.literal(date_system, usize::MAX),
        }
    }
}

/// The shortest spelling that gives the same number.
pub fn digits(number: f64) -> String {
    let text = json!(number).to_string();
    match text.strip_suffix(".0") {
        Some(whole) => whole.to_owned(),
        None => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_written_so_that_excel_keeps_it() {
        let written = |text: &str, format| Content::Text(text.into()).to_office(format);
        for text in ["007", "=SUM(", "+x", "@x", "'quoted", "50%", "Mar 1", "TRUE", "#N/A", " x"] {
            assert_eq!(written(text, GENERAL), format!("'{text}"));
        }
        assert_eq!([written("North", GENERAL), written("007", TEXT_FORMAT)], ["North", "007"]);
    }
}
