//! Turning the texts of a table into numbers, dates and booleans.
//!
//! One value often shows how its whole column is spelt: `23/08/2025` puts the day first in
//! `03/04/2025` too. Where no value does, and the other columns do not either, the doubtful values
//! stay text and a note says so.

use deskhand_base::attachments::{Datum, Figure, Unit};
use deskhand_base::text::parse_value::{self, DateOrder, Parsed};
use deskhand_base::text::{clip, count, list};

use crate::codes::{self, Name, Verdict};
use crate::grid::FoundTable;

/// Where the texts come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// A program that writes these has no decimal comma.
    CommaSeparated,
    OtherText,
    /// A sheet could have held numbers, so its texts may be meant as such.
    Sheet,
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
    /// A value that could be a code, for whose sake the column stays text.
    doubt: Option<String>,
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

fn boolean(text: &str) -> Option<bool> {
    if text.eq_ignore_ascii_case("true") {
        Some(true)
    } else if text.eq_ignore_ascii_case("false") {
        Some(false)
    } else {
        None
    }
}

fn survey(name: &Name, rows: &[Vec<Datum>], column: usize, source: Source) -> Survey {
    let texts = rows.iter().filter_map(|row| match &row[column] {
        Datum::Text(text) => Some(text.trim()),
        _ => None,
    });
    // A sheet has most of its figures as such already.
    let values = || rows.iter().map(|row| row[column].value());
    let mut numbers = values().filter(|value| matches!(value, Datum::Number(..))).count();
    let mut dates = values().filter(|value| matches!(value, Datum::Date(_))).count();
    let half = (texts.clone().count() + numbers + dates).max(1).div_ceil(2);
    let is_text_by_choice = source == Source::Sheet && numbers == 0 && name.is_of_codes();
    let mut has_codes = false;
    let mut of_numbers = Evidence::default();
    let mut of_dates = Evidence::default();
    for text in texts.clone().filter(|text| text.contains(char::is_numeric)) {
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
                Parsed::Clear((_, order)) => {
                    dates += 1;
                    of_dates.day_first |= order == Some(DateOrder::Dmy);
                    of_dates.month_first |= order == Some(DateOrder::Mdy);
                }
                _ => has_codes |= other == Parsed::Code,
            },
        }
    }
    let text =
        |doubt| Survey { column_type: ColumnType::Text, evidence: Evidence::default(), doubt };
    let (column_type, evidence, verdict) = if dates >= half {
        (ColumnType::Date, of_dates, codes::among_dates(name, texts))
    } else if numbers >= half && !has_codes && !is_text_by_choice {
        // One code keeps the whole column text: with 00123 beside it, 12345 is a code too.
        (ColumnType::Number, of_numbers, codes::among_numbers(name, texts))
    } else if texts.clone().all(|text| boolean(text).is_some()) {
        (ColumnType::Bool, Evidence::default(), Verdict::No)
    } else {
        return text(None);
    };
    match verdict {
        Verdict::No => Survey { column_type, evidence, doubt: None },
        Verdict::Yes => text(None),
        Verdict::Perhaps(example) => text(Some(example.to_owned())),
    }
}

/// A number that keeps its spelling for where it is written as text.
fn as_written(number: f64, text: &str) -> Datum {
    let value = Datum::Number(number, Unit::of(text));
    // Most are whole, and spelling every number again would slow a large file down.
    if text.bytes().all(|byte| byte.is_ascii_digit()) {
        return value;
    }
    Datum::shown(Figure { value, text: text.to_owned(), format: String::new(), says_all: false })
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
                number(text, mark).map(|number| as_written(number, text))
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

    fn convert<'a>(&self, cells: impl Iterator<Item = &'a mut Datum>) -> Converted {
        let mut converted = Converted::default();
        for cell in cells {
            let Datum::Text(text) = cell else { continue };
            match self.parse(text.trim()) {
                Parsed::Clear(datum) => {
                    *cell = datum;
                    converted.count += 1;
                }
                Parsed::Ambiguous => {
                    converted.ambiguous += 1;
                    converted.example.get_or_insert_with(|| text.trim().to_owned());
                }
                _ => {}
            }
        }
        converted
    }

    /// How the texts were read, where there was a choice.
    fn spelling(&self, own: Evidence) -> &'static str {
        match (self.column_type, self.date_order, self.decimal_mark) {
            (ColumnType::Date, Some(DateOrder::Dmy), _) => " (day first)",
            (ColumnType::Date, Some(DateOrder::Mdy), _) => " (month first)",
            (ColumnType::Number, _, Some(',')) if own.decimal_comma => " (decimal comma)",
            _ => "",
        }
    }
}

/// What became of the texts of one column.
#[derive(Default)]
struct Converted {
    count: usize,
    ambiguous: usize,
    /// The first of the ambiguous ones.
    example: Option<String>,
}

pub fn infer_types(table: &mut FoundTable, source: Source) {
    let Some((header, body)) = table.rows.split_first_mut() else { return };
    let names = Vec::from_iter(header.iter().map(Datum::plain));
    let survey = |(column, name): (usize, &String)| survey(&Name::new(name), body, column, source);
    let surveys: Vec<Survey> = names.iter().enumerate().map(survey).collect();
    let of_table =
        surveys.iter().map(|survey| survey.evidence).fold(Evidence::default(), Evidence::union);
    let mut conversions = Vec::new();
    for (column, Survey { column_type, evidence, doubt }) in surveys.into_iter().enumerate() {
        let parser = ColumnParser {
            column_type,
            decimal_mark: evidence.decimal_mark(of_table),
            date_order: evidence.date_order(of_table),
            assumes_decimal_point: source == Source::CommaSeparated && !of_table.decimal_comma,
        };
        // The header, and the lines above it, may be records after all.
        let above = table.top.iter_mut().map(|line| &mut line[column]);
        parser.convert(above.chain([&mut header[column]]));
        let converted = parser.convert(body.iter_mut().map(|row| &mut row[column]));
        let name = match names[column].trim() {
            "" => format!("column {}", column + 1),
            name => format!("column “{}”", clip(name, 40)),
        };
        if let Some(example) = converted.example {
            let why = match column_type {
                ColumnType::Date => "the day or the month could come first",
                _ => "its separator could be for thousands or decimals",
            };
            let values = count(converted.ambiguous, "value");
            table.notes.push(format!(
                "“{example}” in {name} is ambiguous: {why}. Kept as text: {values}."
            ));
        }
        if let Some(example) = doubt {
            table.notes.push(format!(
                "“{example}” in {name} could be a code, so the column is kept as text."
            ));
        }
        if converted.count > 0 {
            let values = count(converted.count, "value");
            conversions
                .push((column_type, format!("{values} in {name}{}", parser.spelling(evidence))));
        }
    }
    let sentence = |wanted, noun: &str| {
        let own = conversions.iter().filter(|(column_type, _)| *column_type == wanted);
        let own = Some(list(own.map(|(_, words)| words), 50)).filter(|own| !own.is_empty())?;
        Some(format!("Read as {noun}: {own}."))
    };
    table.layout.date_conversions = sentence(ColumnType::Date, "dates");
    let others =
        [sentence(ColumnType::Number, "numbers"), sentence(ColumnType::Bool, "TRUE or FALSE")];
    table.layout.other_conversions =
        others.into_iter().flatten().reduce(|one, other| one + " " + &other);
}
