//! The typos that editing tends to leave in a text, such as a doubled word.

use super::{Rewrite, is_mark};

fn doubled_words(text: &str) -> usize {
    let words: Vec<String> = text.split(' ').map(str::to_lowercase).collect();
    let is_doubled = |pair: &&[String]| {
        pair[0] == pair[1].trim_end_matches(['.', ',']) && pair[0].chars().all(char::is_alphabetic)
    };
    words.windows(2).filter(|pair| !pair[0].is_empty()).filter(is_doubled).count()
}

/// The kinds of typo that are more frequent after the rewrite than before it.
pub fn new_typos(rewrite: &Rewrite) -> Vec<&'static str> {
    let counts = |text: &str| {
        let text = text.replace(is_mark, "·");
        let is_typed = |line: &&str| {
            ["• ", "- ", "* ", "# ", "## "].iter().any(|start| line.starts_with(start))
        };
        [
            ("a doubled word", doubled_words(&text)),
            ("a double space", text.matches("  ").count()),
            ("a space before a comma", text.matches(" ,").count()),
            ("Markdown's ** as text", text.matches("**").count() / 2),
            ("a typed bullet or #", text.lines().filter(is_typed).count()),
        ]
    };
    let pairs = counts(rewrite.before()).into_iter().zip(counts(&rewrite.after()));
    let mut typos = Vec::new();
    for ((typo, before), (_, after)) in pairs {
        if after > before {
            typos.push(typo);
        }
    }
    typos
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_new_typos_count() {
        for (before, after, expected) in [
            ("in teh spring", "in the the.", &["a doubled word"][..]),
            ("a very big, one", "a  big , one", &["a double space", "a space before a comma"]),
            ("a\nb", "**a**\n• b", &["Markdown's ** as text", "a typed bullet or #"]),
            ("had had  it, 1 2", "had had  them, 1 1", &[]),
        ] {
            assert_eq!(new_typos(&Rewrite::between(before, after)), expected);
        }
    }
}
