//! A setting in words, as a card or a report lists it.

use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum ShownValue {
    Switch(bool),
    Text(String),
}

impl fmt::Display for ShownValue {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Switch(true) => "on",
            Self::Switch(false) => "off",
            Self::Text(text) => text,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct NamedValue {
    pub name: String,
    pub value: ShownValue,
}

impl NamedValue {
    pub fn switch(name: &str, is_on: bool) -> Self {
        Self { name: name.to_owned(), value: ShownValue::Switch(is_on) }
    }

    pub fn text(name: &str, value: &dyn fmt::Display) -> Self {
        Self { name: name.to_owned(), value: ShownValue::Text(value.to_string()) }
    }

    /// The name and the value as one phrase: "bold", "no bold" or "size 14".
    pub fn phrase(&self) -> String {
        let name = &self.name;
        match &self.value {
            ShownValue::Switch(true) => name.clone(),
            ShownValue::Switch(false) => format!("no {name}"),
            ShownValue::Text(text) => format!("{name} {text}"),
        }
    }
}
