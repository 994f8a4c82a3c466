//! Excel keeps a date as a count of days, and only its number format says that it is one.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};

use super::cell::GENERAL;

const SECONDS_IN_A_DAY: f64 = 86_400.0;

/// The workbook's date system, as the serial number that it gives to 1 January 2000.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Calendar(pub f64);

impl Default for Calendar {
    fn default() -> Self {
        Self(36_526.0)
    }
}

impl Calendar {
    const ORIGIN: NaiveDateTime = match NaiveDate::from_ymd_opt(2000, 1, 1) {
        Some(date) => date.and_time(NaiveTime::MIN),
        None => NaiveDateTime::MIN,
    };

    pub fn first_year(self) -> u32 {
        if self.0 > 36_000.0 { 1900 } else { 1904 }
    }

    /// From the day after the 29 February that Excel sees in 1900 to the end of 9999.
    fn covers(self, serial: f64) -> bool {
        let first = if self.first_year() == 1900 { 61.0 } else { 0.0 };
        (first..self.0 + 2_921_940.0).contains(&serial)
    }

    pub fn serial(self, moment: NaiveDateTime) -> Option<f64> {
        Some(self.0 + (moment - Self::ORIGIN).num_seconds() as f64 / SECONDS_IN_A_DAY)
            .filter(|&serial| self.covers(serial))
    }

    pub fn iso(self, serial: f64) -> Option<String> {
        let seconds =
            self.covers(serial).then(|| ((serial - self.0) * SECONDS_IN_A_DAY).round() as i64)?;
        let moment = Self::ORIGIN.checked_add_signed(TimeDelta::try_seconds(seconds)?)?;
        Some(if moment.time() == NaiveTime::MIN {
            moment.date().to_string()
        } else {
            format!("{}T{}", moment.date(), moment.time())
        })
    }
}

/// An ISO date, with or without a time, and the number format that shows all of it.
pub fn parse(text: &str) -> Option<(NaiveDateTime, &'static str)> {
    let shape: String =
        text.chars().take(20).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
    let (rest, format) = match shape.replace(' ', "T").as_str() {
        "0000-00-00" => ("T00:00:00", "yyyy-mm-dd"),
        "0000-00-00T00:00" => (":00", "yyyy-mm-dd hh:mm"),
        "0000-00-00T00:00:00" => ("", "yyyy-mm-dd hh:mm:ss"),
        _ => return None,
    };
    Some(((text.replace(' ', "T") + rest).parse().ok()?, format))
}

/// Whether a number format shows a day, a month or a year. One for a time or a duration does not.
pub fn is_date_format(format: &str) -> bool {
    if format == GENERAL {
        return false;
    }
    let (mut codes, mut characters) = (String::new(), format.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => drop(characters.find(|&c| c == '"')),
            '\\' | '_' | '*' => drop(characters.next()),
            '[' => {
                let inside: String = characters.by_ref().take_while(|&c| c != ']').collect();
                codes.extend(inside.chars().all(|c| "hmsHMS".contains(c)).then_some('h'));
            }
            _ => codes.push(character.to_ascii_lowercase()),
        }
    }
    let is_digits = codes.contains(['0', '#']) && !codes.contains('s');
    !is_digits
        && codes != "standard"
        && (codes.contains(['y', 'd']) || codes.contains('m') && !codes.contains(['h', 's']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_have_excels_serial_numbers_in_both_systems() {
        // Microsoft's example for the two date systems: 5 July 2011 is 40729 or 39267.
        for (calendar, text, serial) in [
            (36_526.0, "2011-07-05", 40_729.0),
            (35_064.0, "2011-07-05T18:00:00", 39_267.75),
            (36_526.0, "9999-12-31", 2_958_465.0),
        ] {
            assert_eq!(Calendar(calendar).serial(parse(text).unwrap().0), Some(serial));
            assert_eq!(Calendar(calendar).iso(serial).unwrap(), text);
        }
        assert_eq!(Calendar(35_064.0).serial(parse("1903-12-31").unwrap().0), None);
        assert_eq!(
            [60.0, 2_958_466.0, 1e300].map(|serial| Calendar(36_526.0).iso(serial)),
            [None, None, None]
        );
    }

    #[test]
    fn only_a_real_iso_date_is_one() {
        assert_eq!(parse("2025-04-03 09:30").unwrap().1, "yyyy-mm-dd hh:mm");
        for text in [
            "2025-02-30",
            "2025-4-3",
            "3/4/2025",
            "2025-04-03T09:30:00Z",
            " 2025-04-03",
            "2025-04-03 25:00",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn date_formats_are_told_from_others() {
        for format in ["m/d/yyyy", "[$-F800]dddd", "mmm", "yyyy-mm-dd hh:mm:ss.000"] {
            assert!(is_date_format(format), "{format}");
        }
        for format in [
            "General",
            "Standard",
            "@",
            "h:mm AM/PM",
            "[h]:mm",
            "0.0 \"days\"",
            "#,##0;[Red]-#,##0",
            "0\\d",
        ] {
            assert!(!is_date_format(format), "{format}");
        }
    }
}
