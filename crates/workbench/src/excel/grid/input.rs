//! How American Excel understands a string that is written to a cell.

use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate, NaiveTime, Timelike};
use ironcalc::base::expressions::token::{Error as CellError, get_error_by_english_name};
use regex::Regex;

use crate::excel::formatting::styles::{DATE, DATE_AND_TIME, TEXT};

/// Excel keeps this many digits of a number, and turns the rest into zeros.
const PRECISION: usize = 15;
const SECONDS_A_DAY: f64 = 86_400.0;

#[derive(Debug, PartialEq)]
pub enum Input<'a> {
    Empty,
    Text(&'a str),
    /// Text that came after an apostrophe.
    Quoted(&'a str),
    /// With the format that a General cell takes on.
    Number(f64, Option<&'static str>),
    Boolean(bool),
    Error(CellError),
    /// Without its `=`.
    Formula(&'a str),
}

/// `format` is the cell's number format, and `date_offset` the workbook's.
pub fn parse<'a>(text: &'a str, format: &str, date_offset: f64) -> Input<'a> {
    let trimmed = text.trim_matches(' ');
    if text.is_empty() {
        Input::Empty
    } else if let Some(text) = text.strip_prefix('\'') {
        Input::Quoted(text)
    } else if format == TEXT {
        Input::Text(text)
    } else if let Some(number) = number(trimmed).or_else(|| moment(trimmed, date_offset)) {
        number
    } else if text.starts_with(['=', '+', '-']) && text.len() > 1 {
        Input::Formula(text.strip_prefix('=').unwrap_or(text))
    } else if let Ok(boolean) = text.to_ascii_lowercase().parse() {
        Input::Boolean(boolean)
    } else {
        match get_error_by_english_name(&text.to_ascii_uppercase()) {
            None | Some(CellError::ERROR | CellError::NIMPL | CellError::CIRC) => Input::Text(text),
            Some(error) => Input::Error(error),
        }
    }
}

fn number(text: &str) -> Option<Input<'static>> {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^([+-]?)(\$?)([0-9]+(?:,[0-9]{3})*(?:\.[0-9]*)?|\.[0-9]+)((?:[eE][+-]?[0-9]+)?)( ?%|)$";
        Regex::new(pattern).expect("the pattern is valid")
    });
    let bracketed = text.strip_prefix('(').and_then(|text| text.strip_suffix(')'));
    let (_, [sign, currency, digits, exponent, percent]) =
        NUMBER.captures(bracketed.unwrap_or(text))?.extract();
    let mut significant = 0;
    let kept = digits.chars().filter(|character| *character != ',').map(|character| {
        significant += usize::from(character != '.' && (significant > 0 || character != '0'));
        if significant > PRECISION && character != '.' { '0' } else { character }
    });
    let power = exponent.get(1..).map_or(Some(0), |power| power.parse::<i32>().ok())?;
    let power = power.saturating_sub(if percent.is_empty() { 0 } else { 2 });
    let size = format!("{}e{power}", kept.collect::<String>())
        .parse()
        .ok()
        .filter(|size: &f64| size.is_finite())?;
    let formats = match () {
        () if !percent.is_empty() => Some(("0%", "0.00%")),
        () if !exponent.is_empty() => Some(("0.00E+00", "0.00E+00")),
        () if !currency.is_empty() => {
            Some(("$#,##0_);[Red]($#,##0)", "$#,##0.00_);[Red]($#,##0.00)"))
        }
        () if digits.contains(',') => Some(("#,##0", "#,##0.00")),
        () => None,
    };
    let format = formats.map(|(whole, decimal)| if digits.contains('.') { decimal } else { whole });
    Some(Input::Number(if sign == "-" || bracketed.is_some() { -size } else { size }, format))
}

/// A date, a time, or both.
fn moment(text: &str, date_offset: f64) -> Option<Input<'static>> {
    // No date or time is longer than this, and each has a digit.
    if text.len() > 40 || !text.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    let day = |text| {
        let (date, format) = date(text)?;
        Some((serial_number(date) - date_offset, format)).filter(|(day, _)| *day >= 0.0)
    };
    let both = || {
        let mut cuts = text.match_indices(' ').map(|(at, _)| (&text[..at], &text[at + 1..]));
        cuts.find_map(|(first, second)| Some((day(first)?.0 + time(second)?.0, DATE_AND_TIME)))
    };
    let (number, format) = day(text).or_else(|| time(text)).or_else(both)?;
    Some(Input::Number(number, Some(format)))
}

fn date(text: &str) -> Option<(NaiveDate, &'static str)> {
    const WHOLE: &[(&str, &str)] = &[
        ("%m/%d/%y", DATE),
        ("%m/%d/%Y", DATE),
        ("%m-%d-%y", DATE),
        ("%m-%d-%Y", DATE),
        ("%Y-%m-%d", DATE),
        ("%Y/%m/%d", DATE),
        ("%d-%B-%y", "d-mmm-yy"),
        ("%d-%B-%Y", "d-mmm-yy"),
        ("%d %B %Y", "d-mmm-yy"),
        ("%B %d, %Y", "d-mmm-yy"),
    ];
    const WITHOUT_YEAR: &[&str] = &["%m/%d", "%m-%d", "%d-%B", "%d %B", "%B %d", "%B-%d"];
    const WITHOUT_DAY: &[&str] = &["%B %Y", "%B-%Y", "%Y-%m", "%m/%Y"];
    let read = |text: &str, pattern: &str| {
        NaiveDate::parse_from_str(text, pattern)
            .ok()
            .filter(|date| (1900..=9999).contains(&date.year()))
    };
    let completed = |patterns: &[&str], missing: &str, value: i32| {
        patterns
            .iter()
            .find_map(|pattern| read(&format!("{text}|{value}"), &format!("{pattern}|{missing}")))
    };
    // chrono lets a space in a pattern match nothing, but "3March" is not what these patterns mean.
    if !text.contains([' ', '/', '-']) {
        return None;
    }
    let whole = WHOLE.iter().find_map(|(pattern, format)| Some((read(text, pattern)?, *format)));
    whole
        .or_else(|| Some((completed(WITHOUT_YEAR, "%Y", chrono::Utc::now().year())?, "d-mmm")))
        .or_else(|| Some((completed(WITHOUT_DAY, "%d", 1)?, "mmm-yy")))
}

fn time(text: &str) -> Option<(f64, &'static str)> {
    const TIMES: &[(&str, &str)] = &[
        ("%H:%M", "h:mm"),
        ("%H:%M:%S", "h:mm:ss"),
        ("%I:%M %p", "h:mm AM/PM"),
        ("%I:%M:%S %p", "h:mm:ss AM/PM"),
    ];
    TIMES.iter().find_map(|(pattern, format)| {
        let seconds = NaiveTime::parse_from_str(text, pattern).ok()?.num_seconds_from_midnight();
        Some((f64::from(seconds) / SECONDS_A_DAY, *format))
    })
}

/// In the 1900 system, which has a 29 February 1900.
pub fn serial_number(date: NaiveDate) -> f64 {
    const DAYS_TO_1900: i32 = 693_595;
    let days = date.num_days_from_ce() - DAYS_TO_1900;
    f64::from(if days < 60 { days } else { days + 1 })
}
