//! Colors, as Office.js spells them and as the file does.

use crate::protocol::{Error, Result};

const NAMED: &str = "black=000000 white=FFFFFF red=FF0000 green=008000 blue=0000FF yellow=FFFF00 \
                     gray=808080 orange=FFA500 purple=800080 navy=000080 lightgray=D3D3D3";

/// Each highlight's name in the file, its name in Office.js, and its color.
const HIGHLIGHTS: &str = "yellow,Yellow,FFFF00 green,Lime,00FF00 cyan,Turquoise,00FFFF \
                          magenta,Pink,FF00FF blue,Blue,0000FF red,Red,FF0000 \
                          darkBlue,DarkBlue,000080 darkCyan,Teal,008080 darkGreen,Green,008000 \
                          darkMagenta,Purple,800080 darkRed,DarkRed,800000 darkYellow,Olive,808000 \
                          darkGray,Gray,808080 lightGray,LightGray,C0C0C0 black,Black,000000 \
                          white,White,FFFFFF";

fn highlights() -> impl Iterator<Item = [&'static str; 3]> {
    HIGHLIGHTS.split(' ').filter_map(|entry| Vec::from_iter(entry.split(',')).try_into().ok())
}

/// The six digits for `#RRGGBB` or a name.
pub fn digits(color: &str) -> Result<String> {
    let named = NAMED
        .split(' ')
        .filter_map(|entry| entry.split_once('='))
        .find(|(name, _)| name.eq_ignore_ascii_case(color));
    match named.map(|(_, digits)| digits).or(color.strip_prefix('#')) {
        Some(digits)
            if digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit()) =>
        {
            Ok(digits.to_uppercase())
        }
        None if !color.is_empty() && color.chars().all(char::is_alphabetic) => {
            Err(Error::lacks(format!("the colour {color:?}")))
        }
        _ => Err(Error::invalid_argument(format!("{color:?} is not a colour."))),
    }
}

/// `#RRGGBB` for a color in the file, unless it is automatic.
pub fn shown(digits: Option<&str>) -> Option<String> {
    digits.filter(|digits| *digits != "auto").map(|digits| format!("#{}", digits.to_uppercase()))
}

/// The file's name for the highlight that is nearest to `color`.
pub fn highlight(color: &str) -> Result<&'static str> {
    let named = highlights().find(|[_, name, _]| name.eq_ignore_ascii_case(color));
    let channels =
        |digits: &str| i32::from_str_radix(digits, 16).unwrap_or(0).to_be_bytes().map(i32::from);
    let wanted =
        channels(&named.map_or_else(|| digits(color), |[.., digits]| Ok(digits.to_owned()))?);
    let distance = |[.., digits]: &[&str; 3]| {
        channels(digits).iter().zip(wanted).map(|(one, other)| (one - other).pow(2)).sum::<i32>()
    };
    Ok(highlights().min_by_key(distance).map_or("yellow", |[name, ..]| name))
}

pub fn of_highlight(name: &str) -> Option<String> {
    shown(highlights().find(|[known, ..]| *known == name).map(|[.., digits]| digits))
}
