//! One cell: what it holds, how that is written without being reinterpreted, and how it is shown.

use deskhand_core::text::clip;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::office::excel::RangeValueType;

pub const GENERAL: &str = "General";
pub const TEXT_FORMAT: &str = "@";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Content {
    #[default]
    Empty,
    Number(f64),
    Bool(bool),
    Text(String),
    Error(String),
    Formula(String),
    /// A picture or a linked data type, of which only this text can be read.
    Rich(String),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cell {
    pub content: Content,
    pub format: String,
    /// What a formula gives, or what spills into an empty cell.
    pub result: Option<Content>,
    /// As Excel displays it. Empty for a cell that is only planned.
    pub shown: String,
    /// The number as an ISO date, where the format makes it one.
    pub date: Option<String>,
}

impl Content {
    fn read(value: &Value, kind: RangeValueType) -> Self {
        match (value, kind) {
            (Value::Bool(value), _) => Self::Bool(*value),
            (Value::Number(number), _) => Self::Number(number.as_f64().unwrap_or_default()),
            (Value::String(text), RangeValueType::Error) => Self::Error(text.clone()),
            (Value::String(text), RangeValueType::RichValue) => Self::Rich(text.clone()),
            (Value::String(text), _) if !text.is_empty() => Self::Text(text.clone()),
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
                let needs_prefix = if format == TEXT_FORMAT { text.starts_with('\'') } else { may_be_parsed(text) };
                json!(if needs_prefix { format!("'{text}") } else { text.clone() })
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
    pub fn read(formula: &Value, value: &Value, kind: RangeValueType, format: &Value, shown: String) -> Self {
        let computed = Content::read(value, kind);
        // Text that looks like a formula has itself as its value (office-js #6687).
        let (content, result) = match formula.as_str() {
            Some(text) if text.starts_with('=') && formula != value => {
                (Content::Formula(text.to_owned()), Some(computed))
            }
            Some("") if computed != Content::Empty => (Content::Empty, Some(computed)),
            _ => (computed, None),
        };
        Self { content, format: format.as_str().unwrap_or(GENERAL).to_owned(), result, shown, date: None }
    }

    pub fn value(&self) -> &Content {
        self.result.as_ref().unwrap_or(&self.content)
    }

    pub fn is_spilled(&self) -> bool {
        self.content == Content::Empty && self.result.is_some()
    }

    /// What was entered is the same. What it computes to may differ.
    pub fn holds_the_same(&self, other: &Self) -> bool {
        self.content == other.content && self.format == other.format
    }

    fn literal(&self, content: &Content, longest: usize) -> String {
        match content {
            Content::Empty => "\"\"".to_owned(),
            Content::Number(number) => {
                self.date.clone().unwrap_or_else(|| json!(number).to_string().trim_end_matches(".0").to_owned())
            }
            Content::Bool(value) => value.to_string().to_uppercase(),
            Content::Text(text) => json!(clip(text, longest)).to_string(),
            Content::Rich(text) => format!("{} (a picture or data type)", json!(clip(text, longest))),
            Content::Error(text) => text.clone(),
            Content::Formula(text) => clip(text, longest).replace('\n', " "),
        }
    }

    /// For the model, on one line. `None` for an empty cell.
    pub fn describe(&self, longest: usize) -> Option<String> {
        let value = self.literal(self.value(), longest);
        let is_formatted =
            matches!(self.value(), Content::Number(_)) && !self.shown.is_empty() && self.shown.trim() != value;
        let shown = if is_formatted { format!(" shown {}", json!(self.shown.trim())) } else { String::new() };
        match &self.content {
            Content::Formula(_) => Some(format!("{} → {value}{shown}", self.literal(&self.content, longest))),
            Content::Empty => self.is_spilled().then(|| format!("{value}{shown} (spilled)")),
            _ => Some(value + &shown),
        }
    }

    /// For the card, whole. Text that could pass for something else is in quotes.
    pub fn label(&self) -> String {
        match &self.content {
            Content::Empty => String::new(),
            Content::Text(text) if may_be_parsed(text) => format!("“{text}”"),
            Content::Text(text) | Content::Formula(text) => text.clone(),
            other => self.literal(other, usize::MAX),
        }
    }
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
                Cell::read(&formula, &value, kind, &json!(GENERAL), shown.into()).describe(99).unwrap(),
                expected
            );
        }
    }
}
