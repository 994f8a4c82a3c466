//! The values that Office.js sends and is given: enums, records, numbers and text.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::file::element::Element;
use crate::ooxml::is_xml_character;
use crate::protocol::{Error, Result};

/// An enum, as pairs of `Office=file`. Where the file's only differs by a small first letter, it is
/// left out.
#[derive(Clone, Copy)]
pub struct Choices(pub &'static str);

impl Choices {
    fn pairs(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.split(' ').map(|pair| pair.split_once('=').unwrap_or((pair, pair)))
    }

    /// Office's name for what the file has. The first is the default.
    pub fn name(self, stored: Option<&str>) -> &'static str {
        let found = self.pairs().find(|(_, spelling)| {
            stored.is_some_and(|stored| spelling.eq_ignore_ascii_case(stored))
        });
        found.or(self.pairs().next()).unwrap_or_default().0
    }

    pub fn stored(self, name: &str) -> Result<String> {
        let found = self.pairs().find(|(known, _)| *known == name);
        let (_, stored) = found.ok_or_else(|| {
            Error::invalid_argument(format!("{name:?} is not one of the choices."))
        })?;
        Ok(stored[..1].to_lowercase() + &stored[1..])
    }

    /// Sets an attribute, which is left out for the default.
    pub fn set(self, element: &mut Element, attribute: &str, name: &str) -> Result<()> {
        element.set_unless(attribute, self.stored(name)?, self.stored(self.name(None))?);
        Ok(())
    }
}

pub fn parsed<T: DeserializeOwned>(value: &Value) -> Result<T> {
    T::deserialize(value).map_err(|error| Error::invalid_argument(format!("{error}.")))
}

pub fn unknown(key: &str) -> Error {
    Error::invalid_argument(format!("There is no property `{key}` here."))
}

/// The fields of a record that are not null, in the order of `keys`. Any other key is refused.
pub fn fields<'a>(record: &'a Value, keys: &'a str) -> Result<Vec<(&'a str, &'a Value)>> {
    let map = record
        .as_object()
        .ok_or_else(|| Error::invalid_argument(format!("{record} is not an object.")))?;
    if let Some(key) = map.keys().find(|key| keys.split(' ').all(|known| known != *key)) {
        return Err(unknown(key));
    }
    Ok(keys
        .split(' ')
        .filter_map(|key| Some((key, map.get(key).filter(|field| !field.is_null())?)))
        .collect())
}

pub fn within(value: &Value, least: f64, most: f64) -> Result<f64> {
    let number = value.as_f64().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| {
        Error::invalid_argument(format!("{value} is not a number from {least} to {most}."))
    })
}

/// Text that goes into an attribute or an element as it is.
pub fn plain_text(value: &Value, longest: usize) -> Result<&str> {
    let text = value.as_str().filter(|text| {
        text.chars().all(is_xml_character) && text.encode_utf16().count() <= longest
    });
    text.ok_or_else(|| {
        Error::invalid_argument(format!(
            "A text of up to {longest} printable characters is needed."
        ))
    })
}

/// A number, without a needless ".0".
pub fn number(number: f64) -> Value {
    if number == f64::from(number as i32) { (number as i32).into() } else { number.into() }
}
