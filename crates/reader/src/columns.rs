//! Turning the texts of a table into numbers, dates and booleans.
//!
//! One value often shows how its whole column is spelt: `23/08/2025` puts the day first in
//! `03/04/2025` too. Where no value does, and the other columns do not either, the doubtful values
//! stay text and a note says so.

use deskhand_base::attachments::{Datum, Table, Unit};
use deskhand_base::text::parse_value::{self, DateOrder, Parsed};
use deskhand_base::text::{clip, count};

use crate::grid::FoundTable;

/// What separated the columns in the file.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    /// A program that writes these has no decimal comma.
    Comma,
    Other,
}

#[derive(Clone, Copy, PartialEq)]
enum ColumnType {
    Text,
    Number,
    Date,
    Bool,
}

/// The spellings that some values were seen to need.
#[derive(Clone, Copy, Default)]
struct Evidence {
    decimal_point: bool,
    decimal_comma: bool,
    day_first: bool,
    month_first: bool,
}

impl Evidence {
    fn union(self, other: Self) -> Self {
        Self {
            decimal_point: self.decimal_point || other.decimal_point,
            decimal_comma: self.decimal_comma || other.decimal_comma,
            day_first: self.day_first || other.day_first,
            month_first: self.month_first || other.month_first,
        }
    }

    /// The one decimal mark that this column shows or, if it shows none, that its table shows.
    fn decimal_mark(self, table: Self) -> Option<char> {
        let seen = if self.decimal_point || self.decimal_comma { self } else { table };
        match (seen.decimal_point, seen.decimal_comma) {
            (true, false) => Some('.'),
            (false, true) => Some(','),
            _ => None,
        }
    }

    /// The one order that this column shows or, if it shows none, that its table shows.
    fn date_order(self, table: Self) -> Option<DateOrder> {
        let seen = if self.day_first || self.month_first { self } else { table };
        match (seen.day_first, seen.month_first) {
            (true, false) => Some(DateOrder::Dmy),
            (false, true) => Some(DateOrder::Mdy),
            _ => None,
        }
    }
}

/// What the values of one column show.
struct Survey {
    column_type: ColumnType,
    evidence: Evidence,
}

/// Reads scientific notation too, but only with a sign in the exponent: `12E3` is more likely the
/// number of an article.
fn number(text: &str, decimal_mark: Option<char>) -> Parsed<f64> {
    if let Some((_, exponent)) = text.split_once(['e', 'E'])
        && exponent.starts_with(['+', '-'])
        && let Ok(number) = text.replace(',', ".").parse::<f64>()
        && number.is_finite()
    {
        return Parsed::Clear(number);
    }
    parse_value::number(text, decimal_mark)
}

/// A short text such as `1.2.10` is more likely a version than a date.
fn is_version(text: &str) -> bool {
    text.len() < 8 && text.contains('.') && text.chars().all(|c| c == '.' || c.is_ascii_digit())
}

fn boolean(text: &str) -> Option<bool> {
    if text.eq_ignore_ascii_case("true") {
        Some(true)
    } else if text.eq_ignore_ascii_case("false") {
        Some(false)
    } else {
        None
    }
}

fn survey(rows: &[Vec<Datum>], column: usize) -> Survey {
    let texts = rows.iter().filter_map(|row| match &row[column] {
        Datum::Text(text) => Some(text.trim()),
        _ => None,
    });
    let mut numbers = 0;
    let mut dates = 0;
    let mut has_codes = false;
    let mut of_numbers = Evidence::default();
    let mut of_dates = Evidence::default();
    for text in texts.clone().filter(|text| text.contains(|c: char| c.is_ascii_digit())) {
        match number(text, None) {
            Parsed::Clear(_) => {
                numbers += 1;
                if let Some(mark) = text.chars().rfind(|c| matches!(c, '.' | ',')) {
                    // A mark that repeats groups thousands, so the other one is the decimal mark.
                    let repeats = text.matches(mark).count() > 1;
                    if (mark == ',') == repeats {
                        of_numbers.decimal_point = true;
                    } else {
                        of_numbers.decimal_comma = true;
                    }
                }
            }
            Parsed::Ambiguous => numbers += 1,
            other => match parse_value::date(text, Some(DateOrder::Dmy)) {
                Parsed::Clear((_, order)) if !is_version(text) => {
                    dates += 1;
                    of_dates.day_first |= order == Some(DateOrder::Dmy);
                    of_dates.month_first |= order == Some(DateOrder::Mdy);
                }
                _ => has_codes |= other == Parsed::Code,
            },
        }
    }
    let half = texts.clone().count().max(1).div_ceil(2);
    let (column_type, evidence) = if dates >= half {
        (ColumnType::Date, of_dates)
    } else if numbers >= half && !has_codes {
        // One code keeps the whole column text: with 00123 beside it, 12345 is a code too.
        (ColumnType::Number, of_numbers)
    } else if texts.clone().all(|text| boolean(text).is_some()) {
        (ColumnType::Bool, Evidence::default())
    } else {
        (ColumnType::Text, Evidence::default())
    };
    Survey { column_type, evidence }
}

/// How the texts of one column are read.
struct ColumnParser {
    column_type: ColumnType,
    decimal_mark: Option<char>,
    date_order: Option<DateOrder>,
    /// Without other evidence, a point in a number that has no comma is the decimal mark.
    assumes_decimal_point: bool,
}

impl ColumnParser {
    fn parse(&self, text: &str) -> Parsed<Datum> {
        match self.column_type {
            ColumnType::Number => {
                let mark = match self.decimal_mark {
                    None if self.assumes_decimal_point && !text.contains(',') => Some('.'),
                    known => known,
                };
                number(text, mark).map(|number| Datum::Number(number, Unit::of(text)))
            }
            ColumnType::Date => {
                parse_value::date(text, self.date_order).map(|(moment, _)| Datum::date(moment))
            }
            ColumnType::Bool => {
                boolean(text).map_or(Parsed::Unreadable, |value| Parsed::Clear(Datum::Bool(value)))
            }
            ColumnType::Text => Parsed::Unreadable,
        }
    }

    /// Converts a column, and gives the note on its ambiguous values, if it has any.
    fn convert(
        &self,
        header: &mut Datum,
        body: &mut [Vec<Datum>],
        column: usize,
    ) -> Option<String> {
        // The first row may be data after all.
        if let Parsed::Clear(datum) = self.parse(header.plain().trim()) {
            *header = datum;
        }
        let mut ambiguous = 0;
        let mut example = None;
        for cell in body.iter_mut().map(|row| &mut row[column]) {
            let Datum::Text(text) = cell else { continue };
            match self.parse(text.trim()) {
                Parsed::Clear(datum) => *cell = datum,
                Parsed::Ambiguous => {
                    ambiguous += 1;
                    example.get_or_insert_with(|| text.trim().to_owned());
                }
                _ => {}
            }
        }
        let example = example?;
        let name = clip(&header.plain(), 40);
        let why = match self.column_type {
            ColumnType::Date => "the day or the month could come first",
            _ => "its separator could be for thousands or decimals",
        };
        Some(format!(
            "“{example}” in column “{name}” is ambiguous: {why}. Kept as text: {}.",
            count(ambiguous, "value")
        ))
    }
}

pub fn infer_types(mut table: FoundTable, separator: Separator) -> Table {
    let Some((header, body)) = table.rows.split_first_mut() else {
        return table.with_notes(Vec::new());
    };
    let surveys: Vec<Survey> = (0..header.len()).map(|column| survey(body, column)).collect();
    let of_table =
        surveys.iter().map(|survey| survey.evidence).fold(Evidence::default(), Evidence::union);
    let mut notes = Vec::new();
    for (column, Survey { column_type, evidence }) in surveys.into_iter().enumerate() {
        let parser = ColumnParser {
            column_type,
            decimal_mark: evidence.decimal_mark(of_table),
            date_order: evidence.date_order(of_table),
            assumes_decimal_point: separator == Separator::Comma && !of_table.decimal_comma,
        };
        notes.extend(parser.convert(&mut header[column], body, column));
    }
    table.with_notes(notes)
}
