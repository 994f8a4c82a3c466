//! Numbers as people type them into a setting. An empty field is `None`.

use std::ops::RangeInclusive;

/// Reads a whole number, such as `8192`, `8,192`, `8.192`, `8 192` or `128k`.
pub fn whole(typed: &str, allowed: RangeInclusive<u32>) -> Result<Option<u32>, String> {
    let typed = typed.trim().to_lowercase();
    if typed.is_empty() {
        return Ok(None);
    }
    let (digits, factor) = [('k', 1_000), ('m', 1_000_000)]
        .into_iter()
        .find_map(|(end, factor)| Some((typed.strip_suffix(end)?, factor)))
        .unwrap_or((&typed, 1));
    let groups: Vec<&str> =
        digits.trim_end().split([',', '.', ' ', '\'', '\u{A0}', '\u{202F}']).collect();
    // A separator must be followed by three digits, or `1.5k` would be read as 15,000.
    let is_grouped = groups[1..].iter().all(|group| group.len() == 3);
    let number = groups.concat().parse::<u32>().ok().and_then(|number| number.checked_mul(factor));
    match number {
        Some(number) if is_grouped && allowed.contains(&number) => Ok(Some(number)),
        _ => Err(format!("Enter a whole number from {} to {}.", allowed.start(), allowed.end())),
    }
}

/// Reads a price, such as `0.15`, `0,15` or `$3`.
pub fn price(typed: &str) -> Result<Option<f64>, String> {
    let typed = typed.trim().trim_matches('$').trim();
    match typed.replace(',', ".").parse().ok().filter(|price| (0.0..=10_000.0).contains(price)) {
        None if !typed.is_empty() => Err("Enter a price from 0 to 10000, such as 2.50.".to_owned()),
        price => Ok(price),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_spelling_is_read_and_a_doubtful_one_refused() {
        for typed in ["128000", " 128,000 ", "128.000", "128 000", "128K"] {
            assert_eq!(whole(typed, 1..=200_000), Ok(Some(128_000)));
        }
        for typed in ["0", "-1", "1.5", "1.5k", "1m", "many", "99999999999"] {
            assert!(whole(typed, 1..=200_000).is_err(), "{typed}");
        }
        assert_eq!(
            (whole(" ", 1..=2), price(""), price("$0,15")),
            (Ok(None), Ok(None), Ok(Some(0.15)))
        );
        assert!(["-1", "NaN", "1,000.50"].iter().all(|typed| price(typed).is_err()));
    }
}
