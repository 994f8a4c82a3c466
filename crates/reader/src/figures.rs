//! A number of a sheet or a chart, with the text that its format makes of it.

use std::collections::HashMap;

use deskhand_base::attachments::{Datum, Figure, Unit};
use deskhand_base::text::parse_value::{self, Parsed};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use crate::languages::locale_of;

/// The file does not say how these look, as that depends on the reader's locale.
const LOCAL_DATE_FORMATS: [&str; 2] = ["mm-dd-yy", "m/d/yy h:mm"];

#[derive(Default)]
pub struct Formatter {
    date_system: DateSystem,
    /// Each code as it is parsed, unless it cannot be.
    formats: HashMap<String, Option<(NumberFormat, FormatOptions)>>,
}

impl Formatter {
    pub fn new(is_1904: bool) -> Self {
        let date_system = if is_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self { date_system, formats: HashMap::new() }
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
        // The library takes a format of empty sections, which conceals a figure, for a mistake.
        if code.bytes().all(|byte| byte == b';') {
            return Some(String::new());
        }
        let parse = || {
            let options = FormatOptions { date_system: self.date_system, locale: locale_of(code)? };
            Some((NumberFormat::parse(code).ok()?, options))
        };
        let (format, options) =
            self.formats.entry(code.to_owned()).or_insert_with(parse).as_ref()?;
        let text = format.try_format(number, options).ok()?;
        // The library writes no figure for some kinds of General, such as that in Chinese numerals.
        let has_figure = text.contains(|c: char| c.is_ascii_digit());
        if !has_figure && code.to_lowercase().contains("general") {
            return None;
        }
        // The spaces that line figures up in a column are of no use elsewhere.
        Some(Vec::from_iter(text.split(' ').filter(|part| !part.is_empty())).join(" "))
    }
}

#[test]
fn a_date_is_shown_in_the_language_of_its_format_or_else_in_iso_form() {
    let day = chrono::NaiveDate::from_ymd_opt(2026, 3, 9).unwrap().and_time(chrono::NaiveTime::MIN);
    for (format, shown) in [
        ("[$-407]d. mmmm yyyy", "9. März 2026"),
        ("[$-de-DE]d. mmmm yyyy", "9. März 2026"),
        ("[$-40C]dddd d mmmm", "lundi 9 mars"),
        ("[$-809]d mmm yyyy", "9 Mar 2026"),
        ("[$-419]dd/mm/yyyy", "09/03/2026"),
        ("[$-419]d mmmm yyyy", "2026-03-09"),
    ] {
        assert_eq!(Formatter::default().date(Datum::date(day), 46090.0, format).plain(), shown);
    }
}

#[test]
fn a_figure_is_blank_only_where_its_format_conceals_it() {
    let shown = |format| Formatter::default().number(12323.0, format).plain();
    for format in ["[DBNum1][$-804]General", "[Red]General", "General;General", "General\" kg\""] {
        assert!(shown(format).contains("12323"), "{format}: {}", shown(format));
    }
    assert_eq!(shown(";;;"), "");
}
