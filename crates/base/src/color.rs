//! A color as a tool's argument. Every host reads it in this one way.

const NAMED: [(&str, &str); 10] = [
    ("black", "000000"),
    ("white", "FFFFFF"),
    ("red", "FF0000"),
    ("green", "008000"),
    ("blue", "0000FF"),
    ("yellow", "FFFF00"),
    ("orange", "FFA500"),
    ("purple", "800080"),
    ("gray", "808080"),
    ("grey", "808080"),
];

/// The six digits `RRGGBB` of a common name, or of three or six hex digits with or without `#`.
pub fn parse(text: &str) -> Option<String> {
    let text = text.trim();
    if let Some((_, digits)) = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        return Some((*digits).to_owned());
    }
    let digits = text.trim_start_matches('#').to_ascii_uppercase();
    if !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return None;
    }
    match digits.len() {
        3 => Some(digits.chars().flat_map(|digit| [digit, digit]).collect()),
        6 => Some(digits),
        _ => None,
    }
}

/// Whether a background of `#RRGGBB` calls for light text.
pub fn is_dark(color: &str) -> Option<bool> {
    let number = u32::from_str_radix(color.trim_start_matches('#'), 16).ok()?;
    let [_, red, green, blue] = number.to_be_bytes().map(u32::from);
    Some(299 * red + 587 * green + 114 * blue < 128_000)
}

#[test]
fn the_background_decides_the_theme() {
    let colors = ["#FFFFFF", "#e6e6e6", "#666666", "#262626", "none"];
    assert_eq!(colors.map(is_dark), [Some(false), Some(false), Some(true), Some(true), None]);
}

#[test]
fn the_usual_spellings_give_one_color() {
    for text in ["#ff0000", "FF0000", "F00", "#f00", " Red"] {
        assert_eq!(parse(text).as_deref(), Some("FF0000"), "{text}");
    }
    assert_eq!(parse("grey"), parse("gray"));
    for text in ["", "#12", "reddish", "ééé", "+12345"] {
        assert_eq!(parse(text), None, "{text}");
    }
}
