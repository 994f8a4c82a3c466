//! Splits a formula into tokens which, joined again, are the formula.

/// A string, a quoted sheet, all that stands in brackets, a name, a number and a cell are one token
/// each. Any other character is a token by itself.
pub fn tokenize(formula: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$' | '\\' | '?');
    let mut tokens = Vec::new();
    let mut rest = formula;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => quoted_length(rest, first),
            '[' => bracketed_length(rest),
            _ if is_word(first) => rest.len() - rest.trim_start_matches(is_word).len(),
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

/// A doubled quote stands for the quote itself, so `"a""b"` is taken as two adjacent strings.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut end = 0;
    while text[end..].starts_with(quote) {
        end = text[end + 1..].find(quote).map_or(text.len(), |closing| end + closing + 2);
    }
    end
}

fn bracketed_length(text: &str) -> usize {
    let mut depth = 0;
    let mut characters = text.char_indices();
    while let Some((offset, character)) = characters.next() {
        match character {
            // An apostrophe escapes the next character.
            '\'' => _ = characters.next(),
            '[' => depth += 1,
            ']' if depth == 1 => return offset + 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}
