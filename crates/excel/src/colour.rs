//! A colour as a tool's argument.

use deskhand_base::{Failure, Result};

#[rustfmt::skip]
const NAMED: [(&str, &str); 10] = [
    ("black", "000000"), ("white", "FFFFFF"), ("red", "FF0000"), ("green", "008000"), ("blue", "0000FF"),
    ("yellow", "FFFF00"), ("orange", "FFA500"), ("purple", "800080"), ("gray", "808080"), ("grey", "808080"),
];

/// As `#RRGGBB`, which is how Excel tells it.
pub fn parse(text: &str) -> Result<String> {
    let named = NAMED.iter().find(|it| it.0.eq_ignore_ascii_case(text.trim()));
    let digits = named.map_or(text.trim().trim_start_matches('#'), |it| it.1).to_uppercase();
    match digits.len() {
        3 | 6 if digits.bytes().all(|it| it.is_ascii_hexdigit()) => Ok(format!(
            "#{}",
            digits
                .chars()
                .map(|digit| digit.to_string().repeat(6 / digits.len()))
                .collect::<String>()
        )),
        _ => Err(Failure::invalid(format!("“{text}” is no colour.")).advise("Give it as #RRGGBB.")),
    }
}

#[test]
fn the_usual_spellings_give_one() {
    assert!(["#ff0000", "F00", " Red"].iter().all(|text| parse(text) == Ok("#FF0000".to_owned())));
    assert!(["", "#12", "reddish", "ééé"].iter().all(|text| parse(text).is_err()));
}
