//! A color as a tool's argument.

use deskhand_base::{Failure, Result};

/// The color as `#RRGGBB`, which is how Excel reports it.
pub fn parse(text: &str) -> Result<String> {
    match deskhand_base::color::parse(text) {
        Some(digits) => Ok(format!("#{digits}")),
        None => {
            Err(Failure::invalid(format!("“{text}” is no colour.")).advise("Give it as #RRGGBB."))
        }
    }
}

#[test]
fn the_usual_spellings_give_one() {
    assert!(["#ff0000", "F00", " Red"].iter().all(|text| parse(text) == Ok("#FF0000".to_owned())));
    assert!(["", "#12", "reddish", "ééé"].iter().all(|text| parse(text).is_err()));
}
