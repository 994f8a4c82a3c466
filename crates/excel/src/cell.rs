//! One cell: what it holds, how that is written without being reinterpreted, and how it is shown.

use std::rc::Rc;

use deskhand_base::text::{Utf16, clip};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::dates::{Calendar, is_date_format};
use crate::bindings::RangeValueType;

pub const GENERAL: &str = "General";
pub const TEXT_FORMAT: &str = "@";
pub const LONGEST_TEXT: Utf16 = Utf16(32_767);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Content {
    #[default]
    Empty,
    Number(f64),
    Bool(bool),
    Text(Rc<str>),
    Error(Rc<str>),
    Formula(Rc<str>),
    /// A picture or a linked data type, of which only this text can be read.
    Rich(Rc<str>),
}

/// It is small and cheap to clone, as the pane can hold millions.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    pub content: Content,
    pub format: Rc<str>,
    #[serde(skip)]
    seen: Option<Rc<Seen>>,
}

#[derive(Debug)]
struct Seen {
    /// What a formula gives, or what spills into an empty cell.
    result: Option<Content>,
    /// As Excel displays it, if that was read.
    shown: String,
}

/// What was entered is the same. What it computes to may differ.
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

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Its text, which is empty for a number or a Boolean.
    pub fn words(&self) -> &str {
        match self {
            Self::Text(text) | Self::Error(text) | Self::Formula(text) | Self::Rich(text) => text,
            _ => "",
        }
    }

    fn read(value: &Value, kind: RangeValueType) -> Self {
        match (value, kind) {
            (Value::Bool(value), _) => Self::Bool(*value),
            (Value::Number(number), _) => Self::Number(number.as_f64().unwrap_or_default()),
            (Value::String(text), RangeValueType::Error) => Self::Error(text[..].into()),
            (Value::String(text), RangeValueType::RichValue) => Self::Rich(text[..].into()),
            (Value::String(text), _) => Self::text(text),
            _ => Self::Empty,
        }
    }

    /// For `Range.formulas`, which parses every string as if it were typed.
    pub fn to_office(&self, format: &str) -> Value {
        match self {
            Self::Empty => json!(""),
            Self::Number(number) => json!(number),
            Self::Bool(value) => json!(value),
            Self::Error(text) | Self::Formula(text) => json!(text),
            Self::Text(text) | Self::Rich(text) => {
                let needs_prefix = if format == TEXT_FORMAT {
                    text.starts_with('\'')
                } else {
                    may_be_parsed(text)
                };
                json!(if needs_prefix { format!("'{text}") } else { text.to_string() })
            }
        }
    }

    /// In a cell formatted as text, Excel would store it as text.
    pub fn needs_parsing(&self) -> bool {
        !matches!(self, Self::Empty | Self::Text(_) | Self::Rich(_))
    }
}

/// Numbers, dates and times all have a digit, and formulas and errors start with a sign.
fn may_be_parsed(text: &str) -> bool {
    !text.starts_with(char::is_alphabetic)
        || text.contains(char::is_numeric)
        || ["true", "false"].contains(&text.trim().to_lowercase().as_str())
}

impl Cell {
    pub fn new(content: Content, format: Rc<str>) -> Self {
        Self { content, format, seen: None }
    }

    pub fn read(
        formula: &Value,
        value: &Value,
        kind: RangeValueType,
        format: Rc<str>,
        shown: String,
    ) -> Self {
        let computed = Content::read(value, kind);
        // Text that looks like a formula has itself as its value (office-js #6687).
        let (content, result) = match formula.as_str() {
            Some(text) if text.starts_with('=') && formula != value => {
                (Content::Formula(text.into()), Some(computed))
            }
            Some("") if computed != Content::Empty => (Content::Empty, Some(computed)),
            _ => (computed, None),
        };
        Self {
            content,
            format,
            seen: (result.is_some() || !shown.is_empty()).then(|| Rc::new(Seen { result, shown })),
        }
    }

    /// With other content. A text format gives way to what is no text, since Excel would store that as text.
    pub fn holding(&self, content: Content) -> Self {
        let is_in_the_way =
            &*self.format == TEXT_FORMAT && content.needs_parsing() && content != self.content;
        Self::new(content, if is_in_the_way { GENERAL.into() } else { self.format.clone() })
    }

    /// With a date, in `format` unless it already has one for dates.
    pub fn dated(&self, serial: f64, format: &Rc<str>) -> Self {
        Self::new(
            Content::Number(serial),
            if is_date_format(&self.format) { &self.format } else { format }.clone(),
        )
    }

    pub fn value(&self) -> &Content {
        self.seen.as_ref().and_then(|seen| seen.result.as_ref()).unwrap_or(&self.content)
    }

    pub fn shown(&self) -> &str {
        self.seen.as_ref().map_or("", |seen| seen.shown.trim())
    }

    pub fn is_empty(&self) -> bool {
        *self.value() == Content::Empty && self.content == Content::Empty
    }

    pub fn is_error(&self) -> bool {
        matches!(self.value(), Content::Error(_))
    }

    pub fn is_spilled(&self) -> bool {
        self.content == Content::Empty && !self.is_empty()
    }

    /// Its value as an ISO date, where the format makes it one.
    pub fn date(&self, calendar: Calendar) -> Option<String> {
        calendar.iso(self.value().number().filter(|_| is_date_format(&self.format))?)
    }

    /// Its value as plain text, with numbers unrounded.
    pub fn plain(&self, calendar: Calendar) -> String {
        match self.value() {
            Content::Number(number) => self.date(calendar).unwrap_or_else(|| digits(*number)),
            Content::Bool(value) => value.to_string().to_uppercase(),
            other => other.words().to_owned(),
        }
    }

    /// Its value for the model: only text is in quotes.
    pub fn literal(&self, calendar: Calendar, longest: usize) -> String {
        let quoted = || json!(clip(self.value().words(), longest)).to_string();
        match self.value() {
            Content::Empty | Content::Text(_) => quoted(),
            Content::Rich(_) => format!("{} (a picture or data type)", quoted()),
            _ => self.plain(calendar),
        }
    }

    /// For the model, on one line. `None` for an empty cell.
    pub fn describe(&self, calendar: Calendar, longest: usize) -> Option<String> {
        let value = self.literal(calendar, longest);
        let is_formatted =
            self.value().number().is_some() && !self.shown().is_empty() && self.shown() != value;
        let shown =
            if is_formatted { format!(" shown {}", json!(self.shown())) } else { String::new() };
        match &self.content {
            Content::Formula(text) => {
                Some(format!("{} → {value}{shown}", clip(text, longest).replace('\n', " ")))
            }
            Content::Empty => self.is_spilled().then(|| format!("{value}{shown} (spilled)")),
            _ => Some(value + &shown),
        }
    }

    /// For the card, whole. Text that could pass for something else, or that ends in a space, is in quotes.
    pub fn label(&self, calendar: Calendar) -> String {
        match &self.content {
            Content::Empty => String::new(),
            Content::Text(text) if may_be_parsed(text) || text.ends_with(char::is_whitespace) => {
                format!("“{text}”")
            }
            Content::Text(text) | Content::Formula(text) => text.to_string(),
            _ => self.literal(calendar, usize::MAX),
        }
    }
}

/// The shortest spelling that gives the same number.
pub fn digits(number: f64) -> String {
    let text = json!(number).to_string();
    text.strip_suffix(".0").map_or(text.clone(), str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::RangeValueType::{Double, Error, String as Text};
    use super::*;

    #[test]
    fn text_is_written_so_that_excel_keeps_it() {
        let written = |text: &str, format| Content::Text(text.into()).to_office(format);
        for text in ["007", "=SUM(", "+x", "@x", "'quoted", "50%", "Mar 1", "TRUE", "#N/A", " x"] {
            assert_eq!(written(text, GENERAL), format!("'{text}"));
        }
        assert_eq!([written("North", GENERAL), written("007", TEXT_FORMAT)], ["North", "007"]);
    }

    #[test]
    fn what_office_returns_is_told_apart() {
        for (formula, value, kind, shown, expected) in [
            (json!("=SUM("), json!("=SUM("), Text, "=SUM(", "\"=SUM(\""),
            (json!("=A1"), json!(1200), Double, "$1,200 ", "=A1 → 1200 shown \"$1,200\""),
            (json!("=1/0"), json!("#DIV/0!"), Error, "#DIV/0!", "=1/0 → #DIV/0!"),
            (json!("#N/A"), json!("#N/A"), Text, "#N/A", "\"#N/A\""),
            (json!(""), json!(2.5), Double, "2.5", "2.5 (spilled)"),
        ] {
            assert_eq!(
                Cell::read(&formula, &value, kind, GENERAL.into(), shown.into())
                    .describe(Calendar::default(), 99)
                    .unwrap(),
                expected
            );
        }
    }
}
