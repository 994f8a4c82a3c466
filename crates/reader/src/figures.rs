//! A number of a sheet or a chart, with the text that its format makes of it.

use std::collections::HashMap;

use deskhand_base::attachments::{Datum, Figure, Unit};
use deskhand_base::text::parse_value::{self, Parsed};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// The file does not say how these look, as that depends on the reader's locale.
const LOCAL_DATE_FORMATS: [&str; 2] = ["mm-dd-yy", "m/d/yy h:mm"];

#[derive(Default)]
pub struct Formatter {
    options: FormatOptions,
    /// Each code as it is parsed, unless it cannot be.
    formats: HashMap<String, Option<NumberFormat>>,
}

impl Formatter {
    pub fn new(is_1904: bool) -> Self {
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        Self { options, formats: HashMap::new() }
    }

    pub fn number(&mut self, number: f64, code: &str) -> Datum {
        if !number.is_finite() {
            return Datum::Text(number.to_string());
        }
        // A format such as 00000 gives a postcode its leading zeros, so the value is a code.
        let pads = code.len() > 1 && code.bytes().all(|byte| byte == b'0');
        if pads && number >= 0.0 && number.fract() == 0.0 {
            return Datum::Text(format!("{number:0width$}", width = code.len()));
        }
        // The `$` in `[$€-407]` is no dollar sign, and a percent sign in quotes scales nothing.
        let signs = code.replace("[$", "[").replace("\\%", "").replace("%\"", "\"");
        let value = Datum::Number(number, Unit::of(&signs));
        let Some(text) = self.text(number, code) else { return value };
        let is_exact = matches!(
            parse_value::number(&text, Some('.')),
            Parsed::Clear(shown) if (shown - number).abs() <= number.abs() * 1e-14
        );
        Datum::shown(Figure { value, text, format: code.to_owned(), says_all: is_exact })
    }

    /// `value` is what `serial` stands for.
    pub fn date(&mut self, value: Datum, serial: f64, code: &str) -> Datum {
        if LOCAL_DATE_FORMATS.contains(&code) {
            return value;
        }
        let Some(text) = self.text(serial, code) else { return value };
        let is_time = matches!(value, Datum::Number(..));
        Datum::shown(Figure { value, text, format: code.to_owned(), says_all: is_time })
    }

    fn text(&mut self, number: f64, code: &str) -> Option<String> {
        if code.is_empty() || code == "@" || code.eq_ignore_ascii_case("general") {
            return None;
        }
        let parsed = self.formats.entry(code.to_owned());
        let format = parsed.or_insert_with(|| NumberFormat::parse(code).ok()).as_ref()?;
        let text = format.try_format(number, &self.options).ok()?;
        // The spaces that line figures up in a column are of no use elsewhere.
        Some(Vec::from_iter(text.split(' ').filter(|part| !part.is_empty())).join(" "))
    }
}
