//! Making numbers and dates of texts. One value often shows how its whole column is spelt; where none does, and
//! the other columns do not either, the doubtful values stay text and a note says so.

use deskhand_base::attachments::{Datum, Table, Unit};
use deskhand_base::text::parse_value::{self, DateOrder, Parsed};
use deskhand_base::text::{clip, count};

use crate::shape::Shaped;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    Number,
    Date,
    Bool,
}

/// The spellings that some values can only have.
#[derive(Clone, Copy, Default)]
struct Evidence {
    /// A decimal point, a decimal comma.
    decimals: [bool; 2],
    /// The day first, the month first.
    orders: [bool; 2],
}

impl Evidence {
    fn and(self, other: Self) -> Self {
        let either = |a: [bool; 2], b: [bool; 2]| [a[0] || b[0], a[1] || b[1]];
        Self {
            decimals: either(self.decimals, other.decimals),
            orders: either(self.orders, other.orders),
        }
    }
}

/// The one of two spellings that a column shows, or else that its table shows.
fn settled<T>(own: [bool; 2], all: [bool; 2], [first, second]: [T; 2]) -> Option<T> {
    match if own == [false; 2] { all } else { own } {
        [true, false] => Some(first),
        [false, true] => Some(second),
        _ => None,
    }
}

fn texts(rows: &[Vec<Datum>], column: usize) -> impl Iterator<Item = &str> + Clone {
    rows.iter().filter_map(move |row| {
        if let Datum::Text(text) = &row[column] { Some(text.trim()) } else { None }
    })
}

/// Also in scientific notation. Without a sign in the exponent, 12E3 is rather an article's number.
fn number(text: &str, decimal: Option<char>) -> Parsed<f64> {
    let is_scientific =
        text.split_once(['e', 'E']).is_some_and(|(_, exponent)| exponent.starts_with(['+', '-']));
    match is_scientific.then(|| text.replace(',', ".").parse::<f64>().ok()).flatten() {
        Some(number) if number.is_finite() => Parsed::Clear(number),
        _ => parse_value::number(text, decimal),
    }
}

/// 1.2.10 is rather a version.
fn is_version(text: &str) -> bool {
    text.len() < 8 && text.contains('.') && text.chars().all(|c| c == '.' || c.is_ascii_digit())
}

fn boolean(text: &str) -> Option<bool> {
    [true, false]
        .into_iter()
        .find(|value| text.eq_ignore_ascii_case(if *value { "true" } else { "false" }))
}

fn survey<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> (Kind, Evidence) {
    let (mut all, mut numbers, mut dates, mut has_codes, mut shown) =
        (0, 0, 0, false, Evidence::default());
    for text in texts
        .clone()
        .inspect(|_| all += 1)
        .filter(|text| text.contains(|c: char| c.is_ascii_digit()))
    {
        match number(text, None) {
            Parsed::Clear(_) => {
                numbers += 1;
                if let Some(mark) = text.chars().rfind(|c| matches!(c, '.' | ',')) {
                    let groups = text.matches(mark).count() > 1;
                    shown.decimals[usize::from((mark == ',') != groups)] = true;
                }
            }
            Parsed::Ambiguous => numbers += 1,
            other => match parse_value::date(text, Some(DateOrder::Dmy)) {
                Parsed::Clear((_, order)) if !is_version(text) => {
                    dates += 1;
                    order.into_iter().for_each(|order| shown.orders[order as usize] = true);
                }
                _ => has_codes |= other == Parsed::Code,
            },
        }
    }
    // With 00123 beside it, 12345 is a code too.
    if dates * 2 >= all.max(1) {
        (Kind::Date, Evidence { orders: shown.orders, ..Evidence::default() })
    } else if numbers * 2 >= all.max(1) && !has_codes {
        (Kind::Number, Evidence { decimals: shown.decimals, ..Evidence::default() })
    } else {
        (
            if texts.map(boolean).all(|it| it.is_some()) { Kind::Bool } else { Kind::Text },
            Evidence::default(),
        )
    }
}

/// `has_commas`: commas part its columns, so whatever wrote it has no decimal comma.
pub fn typed(mut shaped: Shaped, has_commas: bool) -> Table {
    let Some((header, body)) = shaped.rows.split_first_mut() else {
        return shaped.table(Vec::new());
    };
    let surveys = Vec::from_iter((0..header.len()).map(|column| survey(texts(body, column))));
    let (all, mut notes) =
        (surveys.iter().fold(Evidence::default(), |all, it| all.and(it.1)), Vec::new());
    for (column, (kind, own)) in surveys.into_iter().enumerate() {
        let decimal = settled(own.decimals, all.decimals, ['.', ',']);
        let order = settled(own.orders, all.orders, [DateOrder::Dmy, DateOrder::Mdy]);
        let read = |text: &str| match kind {
            Kind::Number => {
                let usual = (has_commas && !all.decimals[1] && !text.contains(',')).then_some('.');
                number(text, decimal.or(usual)).map(|number| Datum::Number(number, Unit::of(text)))
            }
            Kind::Date => parse_value::date(text, order).map(|(moment, _)| Datum::date(moment)),
            Kind::Bool => {
                boolean(text).map_or(Parsed::Unreadable, |value| Parsed::Clear(Datum::Bool(value)))
            }
            Kind::Text => Parsed::Unreadable,
        };
        // The first row may be data after all.
        if let Parsed::Clear(datum) = read(header[column].plain().trim()) {
            header[column] = datum;
        }
        let (mut doubts, mut example) = (0, String::new());
        for cell in body.iter_mut().map(|row| &mut row[column]) {
            let Datum::Text(text) = cell else { continue };
            match read(text.trim()) {
                Parsed::Clear(datum) => *cell = datum,
                Parsed::Ambiguous if doubts == 0 => (doubts, example) = (1, text.trim().to_owned()),
                Parsed::Ambiguous => doubts += 1,
                _ => {}
            }
        }
        let why = if kind == Kind::Date {
            "the day or the month could come first"
        } else {
            "its separator could be for thousands or decimals"
        };
        let name = clip(&header[column].plain(), 40);
        notes.extend((doubts > 0).then(|| {
            format!(
                "“{example}” in column “{name}” is ambiguous: {why}. Kept as text: {}.",
                count(doubts, "value")
            )
        }));
    }
    shaped.table(notes)
}
