//! The names of months and days for a date format that states its language, as `[$-407]mmmm` does.

use pure_rust_locales as locales;
use ssfmt::Locale;

/// What a format for the reader's own language has in place of a language.
const OWN_LANGUAGE: [&str; 3] = ["f800", "f400", "x"];

macro_rules! names_of {
    ($language:ident) => {{
        use locales::$language::LC_TIME::{ABDAY, ABMON, DAY, MON};
        Locale {
            month_names_short: ABMON.try_into().ok()?,
            month_names_full: MON.try_into().ok()?,
            day_names_short: ABDAY.try_into().ok()?,
            day_names_full: DAY.try_into().ok()?,
            ..Locale::en_us()
        }
    }};
}

/// It is English if the format states no language, and `None` if we lack names that it needs.
pub fn locale_of(format: &str) -> Option<Locale> {
    let format = format.to_lowercase();
    let stated = format.split_once("[$-").and_then(|(_, rest)| rest.split([']', '-', ',']).next());
    let has_names = format.contains("mmm") || format.contains("ddd");
    let Some(stated) = stated.filter(|own| has_names && !OWN_LANGUAGE.contains(own)) else {
        return Some(Locale::en_us());
    };
    // It is a tag of two letters, or else Windows' id, whose low ten bits are the language.
    let id = u32::from_str_radix(stated, 16).ok().filter(|_| stated.len() > 2).map(|id| id & 0x3FF);
    Some(match (id, stated) {
        (Some(0x09), _) | (_, "en") => Locale::en_us(),
        (Some(0x06), _) | (_, "da") => names_of!(da_DK),
        (Some(0x07), _) | (_, "de") => names_of!(de_DE),
        (Some(0x0A), _) | (_, "es") => names_of!(es_ES),
        (Some(0x0C), _) | (_, "fr") => names_of!(fr_FR),
        (Some(0x10), _) | (_, "it") => names_of!(it_IT),
        (Some(0x13), _) | (_, "nl") => names_of!(nl_NL),
        (Some(0x14), _) | (_, "nb") => names_of!(nb_NO),
        (Some(0x16), _) | (_, "pt") => names_of!(pt_PT),
        (Some(0x1D), _) | (_, "sv") => names_of!(sv_SE),
        _ => return None,
    })
}
