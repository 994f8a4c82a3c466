//! Numbers and dates as people write them. What could be read in two ways is not guessed.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime};

#[derive(Debug, PartialEq)]
pub enum Parsed<T> {
    Clear(T),
    Ambiguous,
    /// Digits that a number would lose: leading zeros, or more than Excel's 15.
    Code,
    Unreadable,
}

impl<T> Parsed<T> {
    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Parsed<U> {
        match self {
            Self::Clear(value) => Parsed::Clear(convert(value)),
            Self::Ambiguous => Parsed::Ambiguous,
            Self::Code => Parsed::Code,
            Self::Unreadable => Parsed::Unreadable,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DateOrder {
    Dmy,
    Mdy,
}

/// Each month's name in English, German, Dutch, French, Spanish and Italian.
const MONTHS: [&str; 12] = [
    "january januar jänner januari janvier enero gennaio",
    "february februar februari février fevrier febrero febbraio",
    "march märz maerz marz mrz maart mrt mars marzo",
    "april avril abril aprile",
    "may mai mei mayo maggio",
    "june juni juin junio giugno",
    "july juli juillet julio luglio",
    "august augustus août aout agosto",
    "september septembre septiembre setiembre settembre",
    "october oktober octobre octubre ottobre",
    "november novembre noviembre",
    "december dezember décembre decembre diciembre dicembre",
];
const WEEKDAYS: [&str; 7] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];

/// Whether separators between these runs of digits can be thousands separators, as in `1,234,567`.
/// Indian numbers have pairs before the last three digits, as in `12,34,567`.
fn are_digit_groups(groups: &[&str]) -> bool {
    let [first, middle @ .., last] = groups else { return false };
    let all_have = |digits: usize| middle.iter().all(|group| group.len() == digits);
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (all_have(3) || all_have(2))
}
pub fn is_number(text: &str) -> bool {
    matches!(number(text, None), Parsed::Clear(_) | Parsed::Ambiguous)
}

/// Reads a number. `decimal` is the decimal separator, if it is known, and settles whether `1,234`
/// is a little over a thousand or a little over one.
pub fn number(text: &str, decimal: Option<char>) -> Parsed<f64> {
    if text.contains(|c| narrowed(c) != c) {
        return number(&String::from_iter(text.chars().map(narrowed)), decimal);
    }
    let is_padding = |c: char| c.is_whitespace() || "$€£¥₹%".contains(c);
    let inner = text.trim_matches(is_padding);
    let negative = inner
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .or(inner.strip_prefix(['-', '−']))
        .or(inner.strip_suffix('-'));
    let body = negative.or(inner.strip_prefix('+')).unwrap_or(inner).trim_matches(is_padding);
    let is_separator = |c: char| matches!(c, '.' | ',' | ' ' | '\'' | '’' | '\u{A0}' | '\u{202F}');
    if !body.contains(|c: char| c.is_ascii_digit())
        || !body.chars().all(|c| c.is_ascii_digit() || is_separator(c))
    {
        return Parsed::Unreadable;
    }
    let separators: Vec<char> = body.chars().filter(|&c| is_separator(c)).collect();
    let mut groups: Vec<&str> = body.split(is_separator).collect();

    let has_fraction = match separators[..] {
        [only @ ('.' | ',')] if are_digit_groups(&groups) => match decimal {
            Some(decimal) => only == decimal,
            None => return Parsed::Ambiguous,
        },
        [ref others @ .., last @ ('.' | ',')] => !others.contains(&last),
        _ => false,
    };
    let fraction = if has_fraction { groups.pop().unwrap_or_default() } else { "" };
    let whole = groups.concat();
    let is_phone = inner.starts_with('+') && !has_fraction && whole.len() > 6;
    if is_phone || whole.len() > 1 && whole.starts_with('0') || whole.len() > 15 {
        return Parsed::Code;
    }
    if groups.len() > 1
        && !(are_digit_groups(&groups)
            && separators[..groups.len() - 1].iter().all(|separator| *separator == separators[0]))
    {
        return Parsed::Unreadable;
    }
    let sign = if negative.is_some() { "-" } else { "" };
    let exponent = if text.contains('%') { "e-2" } else { "" };
    format!("{sign}0{whole}.{fraction}0{exponent}")
        .parse()
        .map_or(Parsed::Unreadable, Parsed::Clear)
}

/// The ASCII character for a full-width one, such as East Asian keyboards type.
fn narrowed(character: char) -> char {
    let offset = u32::from(character).checked_sub('！'.into()).filter(|_| character <= '～');
    offset.and_then(|offset| char::from_u32(u32::from('!') + offset)).unwrap_or(character)
}

/// Reads a date and its time. The result names the order of day and month where the date itself
/// shows it, as `23/08/2025` does.
pub fn date(text: &str, order: Option<DateOrder>) -> Parsed<(NaiveDateTime, Option<DateOrder>)> {
    let text = text.trim().to_lowercase();
    let start = text.find(':').map_or(text.len(), |colon| {
        text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len()
    });
    let Some(time) = time(&text[start..]) else { return Parsed::Unreadable };
    let day = if start < text.len() { text[..start].trim_end_matches('t') } else { &text };
    let words = day.split(|c: char| !c.is_alphanumeric()).filter(|word| {
        !["", "de", "of"].contains(word) && !WEEKDAYS.iter().any(|day| word.starts_with(day))
    });

    // Each number is kept with its count of digits, which tells a year from a day.
    let mut numbers = Vec::new();
    let mut month = None;
    for word in words {
        let digits = ["st", "nd", "rd", "th", "er"]
            .iter()
            .find_map(|end| word.strip_suffix(end))
            .unwrap_or(word);
        // A name may be cut short, but "deck" is not December.
        let is_name = |name: &str| word.len() >= 3 && name.starts_with(word);
        let month_index = || MONTHS.iter().position(|names| names.split(' ').any(is_name));
        match digits.parse::<u32>() {
            Ok(number) => numbers.push((number, digits.len())),
            _ if month.is_none()
                && let Some(index) = month_index() =>
            {
                month = Some(index as u32 + 1)
            }
            _ => return Parsed::Unreadable,
        }
    }
    // Two digits are a year from 1930 to 2029, as in Excel.
    let from_ymd = |(year, digits): (u32, usize), month, day| {
        let year = if digits == 2 { year + if year < 30 { 2000 } else { 1900 } } else { year };
        NaiveDate::from_ymd_opt(year as i32, month, day).map(|date| date.and_time(time))
    };
    let found = match (month, &numbers[..]) {
        (Some(month), &[year @ (_, 4), (day, 1..=2)] | &[(day, 1..=2), year @ (_, 2 | 4)]) => {
            from_ymd(year, month, day)
        }
        (None, &[year @ (_, 4), (month, _), (day, _)]) => from_ymd(year, month, day),
        (None, &[(all, 8)]) if (1900..2100).contains(&(all / 10_000)) => {
            from_ymd((all / 10_000, 4), all / 100 % 100, all % 100)
        }
        (None, &[(first, 1..=2), (second, 1..=2), year @ (_, 2 | 4)]) => {
            match (from_ymd(year, second, first), from_ymd(year, first, second), order) {
                // A year of two digits could also be the first number.
                (Some(_), _, None) | (_, Some(_), None) if matches!(year, (_, 2)) => {
                    return Parsed::Ambiguous;
                }
                (Some(a), Some(b), None) if a != b => return Parsed::Ambiguous,
                (Some(date), None, _) => return Parsed::Clear((date, Some(DateOrder::Dmy))),
                (None, Some(date), _) => return Parsed::Clear((date, Some(DateOrder::Mdy))),
                (_, date, Some(DateOrder::Mdy)) | (date, ..) => date,
            }
        }
        _ => None,
    };
    found.map_or(Parsed::Unreadable, |date| Parsed::Clear((date, None)))
}

fn time(text: &str) -> Option<NaiveTime> {
    let clock = text.trim_end_matches(['a', 'p', 'm', ' ']);
    let parts: Vec<u32> =
        clock.split_terminator(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    if parts.len() > 3 {
        return None;
    }
    let part = |index: usize| parts.get(index).copied().unwrap_or(0);
    let hour = match text[clock.len()..].trim() {
        "" => part(0),
        "am" => part(0) % 12,
        "pm" => part(0) % 12 + 12,
        _ => return None,
    };
    NaiveTime::from_hms_opt(hour, part(1), part(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_number_gives_the_same() {
        for text in [
            "-1234.5",
            "-1,234.50",
            "-1.234,5",
            "(1 234,50 €)",
            "$-1,234.5",
            "1'234.5-",
            "−1234,5",
            "-123450%",
        ] {
            assert_eq!(number(text, None), Parsed::Clear(-1234.5), "{text}");
        }
        assert_eq!(
            ["12,34,567", "1.234.567", "0,125", "7"].map(|text| number(text, None)),
            [1_234_567.0, 1_234_567.0, 0.125, 7.0].map(Parsed::Clear)
        );
        assert_eq!(
            [None, Some(','), Some('.')].map(|decimal| number("1,234", decimal)),
            [Parsed::Ambiguous, Parsed::Clear(1.234), Parsed::Clear(1234.0)]
        );
        assert!(
            ["00123", "1234567890123456", "+44 207 123 456", "+441234567"]
                .iter()
                .all(|text| number(text, None) == Parsed::Code)
        );
        assert!(
            ["", "-", "1-2", "1.2.3", "12 34", "1,234.567,8", "x1"]
                .iter()
                .all(|text| number(text, None) == Parsed::Unreadable)
        );
    }

    #[test]
    fn every_spelling_of_a_date_gives_the_same() {
        let read = |text: &str, order| match date(text, order) {
            Parsed::Clear((moment, _)) => moment.to_string().replace(" 00:00:00", ""),
            other => format!("{other:?}"),
        };
        for text in [
            "2025-08-23",
            "2025/8/23",
            "23.08.2025",
            "8/23/2025",
            "23 Aug 2025",
            "Sat, August 23rd, 2025",
            "23-Aug-25",
            "20250823",
            "23 août 2025",
            "23 de agosto de 2025",
        ] {
            assert_eq!(read(text, None), "2025-08-23", "{text}");
        }
        assert!(
            ["2025-08-23T14:05", "8/23/2025 2:05 PM"]
                .iter()
                .all(|text| read(text, None) == "2025-08-23 14:05:00")
        );
        assert_eq!(
            [None, Some(DateOrder::Dmy), Some(DateOrder::Mdy)]
                .map(|order| read("03/04/2025", order)),
            ["Ambiguous", "2025-04-03", "2025-03-04"]
        );
        assert_eq!([read("4/4/2025", None), read("23/08/25", None)], ["2025-04-04", "Ambiguous"]);
        assert!(
            [
                "10-DECK-12",
                "31/02/2025",
                "March",
                "3 April",
                "2025-08-23T14:05:00Z",
                "12:30",
                "00123456"
            ]
            .iter()
            .all(|text| read(text, None) == "Unreadable")
        );
    }
}
