//! Dates. Excel keeps one as a serial number of days, and only its number format makes it a date.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

use super::cell::GENERAL;

pub const DATE_FORMAT: &str = "yyyy-mm-dd";
pub const DATE_TIME_FORMAT: &str = "yyyy-mm-dd hh:mm:ss";

const SECONDS_IN_A_DAY: f64 = 86_400.0;
const DAYS_FROM_2000_TO_10000: f64 = 2_921_940.0;
/// Excel counts a 29 February 1900 that never was, so earlier serial numbers are off by one.
const SERIAL_OF_1_MARCH_1900: f64 = 61.0;

/// Whether a workbook counts its days from 1900 or from 1904.
#[derive(Clone, Copy, Debug)]
pub struct DateSystem {
    /// The serial number of 1 January 2000.
    pub serial_of_2000: f64,
}

impl Default for DateSystem {
    fn default() -> Self {
        Self { serial_of_2000: 36_526.0 }
    }
}

impl DateSystem {
    const START_OF_2000: NaiveDateTime = match NaiveDate::from_ymd_opt(2000, 1, 1) {
        Some(date) => date.and_time(NaiveTime::MIN),
        None => NaiveDateTime::MIN,
    };

    pub fn first_year(self) -> u32 {
        if self.serial_of_2000 > 36_000.0 { 1900 } else { 1904 }
    }

    fn is_valid(self, serial: f64) -> bool {
        let first = if self.first_year() == 1900 { SERIAL_OF_1_MARCH_1900 } else { 0.0 };
        (first..self.serial_of_2000 + DAYS_FROM_2000_TO_10000).contains(&serial)
    }

    pub fn serial(self, moment: NaiveDateTime) -> Option<f64> {
        let days = (moment - Self::START_OF_2000).num_seconds() as f64 / SECONDS_IN_A_DAY;
        let serial = self.serial_of_2000 + days;
        self.is_valid(serial).then_some(serial)
    }

    pub fn serial_of_iso(self, text: &str) -> Option<f64> {
        self.serial(IsoDate::parse(text)?.moment)
    }

    pub fn iso(self, serial: f64) -> Option<String> {
        if !self.is_valid(serial) {
            return None;
        }
        let seconds = ((serial - self.serial_of_2000) * SECONDS_IN_A_DAY).round() as i64;
        let moment = Self::START_OF_2000.checked_add_signed(TimeDelta::try_seconds(seconds)?)?;
        if moment.time() == NaiveTime::MIN {
            Some(moment.date().to_string())
        } else {
            Some(format!("{}T{}", moment.date(), moment.time()))
        }
    }
}

/// An ISO date, with or without a time.
#[derive(Debug, PartialEq)]
pub struct IsoDate {
    pub moment: NaiveDateTime,
    /// The number format that shows all that was spelt.
    pub format: &'static str,
}

impl IsoDate {
    pub fn parse(text: &str) -> Option<Self> {
        let pattern: String =
            text.chars().take(20).map(|c| if c.is_ascii_digit() { '0' } else { c }).collect();
        let (missing, format) = match pattern.replace(' ', "T").as_str() {
            "0000-00-00" => ("T00:00:00", DATE_FORMAT),
            "0000-00-00T00:00" => (":00", "yyyy-mm-dd hh:mm"),
            "0000-00-00T00:00:00" => ("", DATE_TIME_FORMAT),
            _ => return None,
        };
        Some(Self { moment: (text.replace(' ', "T") + missing).parse().ok()?, format })
    }
}

/// Whether a number format shows a day, a month or a year. One for a time or a duration does not.
pub fn is_date_format(format: &str) -> bool {
    if format == GENERAL {
        return false;
    }
    let codes = format_codes(format);
    let is_number = codes.contains(['0', '#']) && !codes.contains('s');
    // An "m" beside hours or seconds means minutes.
    let has_month = codes.contains('m') && !codes.contains(['h', 's']);
    !is_number && codes != "standard" && (codes.contains(['y', 'd']) || has_month)
}

/// A number format in lower case, without its literal text, colors and locales.
fn format_codes(format: &str) -> String {
    let mut codes = String::new();
    let mut characters = format.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => _ = characters.find(|&c| c == '"'),
            '\\' | '_' | '*' => _ = characters.next(),
            '[' => {
                let inside: String = characters.by_ref().take_while(|&c| c != ']').collect();
                let is_elapsed_time = inside.chars().all(|c| "hmsHMS".contains(c));
                if is_elapsed_time {
                    codes.push('h');
                }
            }
            _ => codes.push(character.to_ascii_lowercase()),
        }
    }
    codes
}

#[cfg(test)]
mod tests {
    use super::*;

    const FROM_1900: DateSystem = DateSystem { serial_of_2000: 36_526.0 };
    const FROM_1904: DateSystem = DateSystem { serial_of_2000: 35_064.0 };

    #[test]
    fn dates_have_excels_serial_numbers_in_both_systems() {
        // Microsoft's example for the two date systems: 5 July 2011 is 40729 or 39267.
        for (date_system, text, serial) in [
            (FROM_1900, "2011-07-05", 40_729.0),
            (FROM_1904, "2011-07-05T18:00:00", 39_267.75),
            (FROM_1900, "9999-12-31", 2_958_465.0),
        ] {
            assert_eq!(date_system.serial_of_iso(text), Some(serial));
            assert_eq!(date_system.iso(serial).unwrap(), text);
        }
        assert_eq!(FROM_1904.serial(IsoDate::parse("1903-12-31").unwrap().moment), None);
        assert_eq!(
            [60.0, 2_958_466.0, 1e300].map(|serial| FROM_1900.iso(serial)),
            [None, None, None]
        );
    }

    #[test]
    fn only_a_real_iso_date_is_one() {
        assert_eq!(IsoDate::parse("2025-04-03 09:30").unwrap().format, "yyyy-mm-dd hh:mm");
        for text in [
            "2025-02-30",
            "2025-4-3",
            "3/4/2025",
            "2025-04-03T09:30:00Z",
            " 2025-04-03",
            "2025-04-03 25:00",
        ] {
            assert_eq!(IsoDate::parse(text), None, "{text}");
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
