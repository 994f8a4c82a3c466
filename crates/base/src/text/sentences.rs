//! Cutting a text into sentences. Where there is a doubt, it does not cut.

use std::ops::Range;

use super::CLOSING_MARK;

const STOPS: [char; 9] = ['.', '!', '?', '…', '؟', '।', '。', '！', '？'];
/// The stops that need no space after them.
const WIDE_STOPS: &str = "。！？";
const CLOSERS: [char; 10] = ['"', '\'', '”', '’', '»', ')', ']', '」', '』', CLOSING_MARK];

/// The ranges of the sentences, each with the spaces after it. Together they are all of `text`.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut all = Vec::new();
    let mut start = 0;
    for (at, stop) in text.match_indices(STOPS) {
        let Some(words) = text.get(start..at) else { continue };
        let rest = text[at..].trim_start_matches(STOPS).trim_start_matches(CLOSERS);
        let next = rest.trim_start();
        let is_apart = next.len() < rest.len() || WIDE_STOPS.contains(stop);
        let starts_anew =
            next.starts_with(|first: char| !first.is_lowercase() && !first.is_numeric());
        if is_apart && starts_anew && !(stop == "." && ends_in_abbreviation(words)) {
            let end = text.len() - next.len();
            all.push(start..end);
            start = end;
        }
    }
    all.extend((start < text.len()).then_some(start..text.len()));
    all
}

/// Whether the last word is like "Dr" or "e.g".
fn ends_in_abbreviation(words: &str) -> bool {
    let last = words.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_short = |part: &str| part.chars().count() <= 3 && part.starts_with(char::is_alphabetic);
    last.split('.').all(is_short) && (last.contains('.') || last.starts_with(char::is_uppercase))
}

#[test]
fn a_text_is_cut_only_where_a_sentence_surely_ends() {
    for expected in [
        "Risks are low. |Are they? |Yes!",
        "He said “no.” |She left.\u{FFFB} |Then rain",
        "Ask Dr. Hill, e.g. Monday, for approx. 3.5 kg. or less.",
        "It rose by 3.5. |See example.com. |Go.",
        "今天开会。|明天休息。",
    ] {
        let text = expected.replace('|', "");
        let found = Vec::from_iter(sentences(&text).into_iter().map(|range| &text[range]));
        assert_eq!(found.join("|"), expected);
    }
}
