//! Small rules for text that several folders share.

/// Excel takes names that differ only in case for the same.
pub fn same_name(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}

/// The first of "Chart1", "Chart2" and so on that is not taken, for the stem "Chart".
pub fn unused_name<'a>(stem: &str, taken: impl Iterator<Item = &'a str>) -> String {
    let taken: Vec<String> = taken.map(str::to_lowercase).collect();
    (1..)
        .map(|number| format!("{stem}{number}"))
        .find(|name| !taken.contains(&name.to_lowercase()))
        .unwrap_or_default()
}

pub fn capitalize(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// The form in which texts are compared, so that case and stray spaces make no difference.
pub fn normalize(text: &str) -> String {
    trim_spaces(text).to_lowercase()
}

/// The text without spaces at its ends, and with one ordinary space between words. Line breaks
/// stay.
pub fn trim_spaces(text: &str) -> String {
    let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}');
    let trim_line = |line: &str| {
        line.split(is_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    text.trim_matches(is_space).split('\n').map(trim_line).collect::<Vec<_>>().join("\n")
}
