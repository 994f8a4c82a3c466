//! Finding text as a model types it: with plain quotes and spaces, and without the marks in
//! between.

use std::ops::Range;

use super::{LINE_BREAK, is_mark};

#[derive(Clone, Copy, PartialEq)]
pub enum Case {
    Sensitive,
    Insensitive,
}

/// Whether a model neither sees nor types this character, such as a mark or a soft hyphen.
pub(super) fn is_invisible(c: char) -> bool {
    is_mark(c) || matches!(c, '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

fn fold(c: char, case: Case) -> char {
    match c {
        '‘' | '’' | '‚' => '\'',
        '“' | '”' | '„' => '"',
        '\u{A0}' | '\u{2009}' | '\u{202F}' => ' ',
        '\u{2010}' | '\u{2011}' => '-',
        LINE_BREAK => '\n',
        // The sign for micro and the Greek letter look the same.
        '\u{B5}' => 'μ',
        // These are the stand-ins that keep document text from forging a tag or a marker.
        '‹' => '<',
        '〚' => '⟦',
        '〛' => '⟧',
        _ if case == Case::Insensitive => c.to_lowercase().next().unwrap_or(c),
        _ => c,
    }
}

pub(super) fn folded(text: &str, case: Case) -> String {
    text.chars().filter(|&c| !is_invisible(c)).map(|c| fold(c, case)).collect()
}

/// Every place where `needle` stands, overlapping ones included.
pub fn find_all(haystack: &str, needle: &str, case: Case) -> Vec<Range<usize>> {
    let text = folded(haystack, case);
    let needle = folded(needle, case);
    let Some(first) = needle.chars().next() else { return Vec::new() };
    if !text.contains(&needle) {
        return Vec::new();
    }
    // Each byte of the folded text is mapped to the character of the haystack that it came from.
    let origins: Vec<Range<usize>> = haystack
        .char_indices()
        .filter(|&(_, c)| !is_invisible(c))
        .flat_map(|(at, c)| std::iter::repeat_n(at..at + c.len_utf8(), fold(c, case).len_utf8()))
        .collect();
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(start) = text[from..].find(&needle).map(|offset| from + offset) {
        found.push(origins[start].start..origins[start + needle.len() - 1].end);
        from = start + first.len_utf8();
    }
    found
}

/// `range` of `text` with up to `context` characters on either side, and without marks.
pub fn excerpt(text: &str, range: Range<usize>, context: usize) -> String {
    let Range { start, end } = excerpt_range(text, range, context);
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    let words = text[start..end].replace(is_mark, "");
    format!("{}{words}{}", ellipsis(start > 0), ellipsis(end < text.len()))
}

/// The range of an [`excerpt`].
pub fn excerpt_range(text: &str, range: Range<usize>, context: usize) -> Range<usize> {
    let first_kept = text[..range.start].char_indices().rev().take(context).last();
    let mut start = first_kept.map_or(range.start, |(at, _)| at);
    let first_cut = text[range.end..].char_indices().nth(context);
    let mut end = first_cut.map_or(text.len(), |(at, _)| range.end + at);
    // A cut falls between words, where there is a space to cut at.
    if start > 0
        && let Some(space) = text[start..range.start].find(' ')
    {
        start += space + 1;
    }
    if end < text.len()
        && let Some(space) = text[range.end..end].rfind(' ')
    {
        end = range.end + space;
    }
    start..end
}

/// Every "`noun` 12" in `text`, in any case and singular or plural, with its number.
pub fn numbered(text: &str, noun: &str) -> Vec<(Range<usize>, String)> {
    let lower = text.to_ascii_lowercase();
    let words =
        lower.match_indices(noun).filter(|&(at, _)| !text[..at].ends_with(char::is_alphanumeric));
    let found = words.filter_map(|(start, _)| {
        let rest = &text[start + noun.len()..];
        let rest = rest.strip_prefix('s').unwrap_or(rest).strip_prefix([' ', '\u{A0}'])?;
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = &rest[..rest.len() - after.len()];
        if number.is_empty() {
            return None;
        }
        Some((start..text.len() - after.len(), number.to_owned()))
    });
    found.collect()
}

/// The text, and the place in it, that shares the most of `needle`'s words.
pub(super) fn nearest<'a>(
    texts: impl Iterator<Item = (usize, &'a str)>,
    needle: &str,
) -> Option<(usize, Range<usize>)> {
    let needle = folded(needle, Case::Insensitive);
    let words: Vec<&str> = needle.split_whitespace().take(40).collect();
    let scored = texts.filter_map(|(index, text)| {
        let lower = folded(text, Case::Insensitive);
        let shared: Vec<&str> = words.iter().copied().filter(|word| lower.contains(word)).collect();
        let score = shared.iter().map(|word| word.len()).sum::<usize>()
            + usize::from(lower.contains(&needle));
        Some((score, index, text, shared.into_iter().max_by_key(|word| word.len())?))
    });
    let (score, index, text, longest) =
        scored.min_by_key(|&(score, ..)| std::cmp::Reverse(score))?;
    let place = find_all(text, longest, Case::Insensitive).into_iter().next()?;
    // A match of less than a third of the needle would only mislead the model.
    if score * 3 >= needle.len() { Some((index, place)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_noun_with_a_number_is_found() {
        let found = numbered("Slide 2, landslide 3, slides 14-15, slide x", "slide");
        assert_eq!(found, [(0..7, "2".to_owned()), (22..31, "14".to_owned())]);
    }

    fn check(haystack: &str, needle: &str, case: Case, expected: &[&str]) {
        let found: Vec<&str> =
            find_all(haystack, needle, case).into_iter().map(|range| &haystack[range]).collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn typography_and_marks_do_not_hide_a_match() {
        check("say “don’t”", "\"don't\"", Case::Sensitive, &["“don’t”"]);
        check("10\u{A0}kg", "10 kg", Case::Sensitive, &["10\u{A0}kg"]);
        check("rose\u{FFFB} in\u{FFFB}", "rose in", Case::Sensitive, &["rose\u{FFFB} in"]);
        check("第一章 😀 مرحبا", "😀 مر", Case::Sensitive, &["😀 مر"]);
    }

    #[test]
    fn case_matters_only_when_asked() {
        check("Über über", "über", Case::Sensitive, &["über"]);
        check("Über İİ über", "über", Case::Insensitive, &["Über", "über"]);
    }

    #[test]
    fn overlapping_matches_all_count_and_nothing_matches_nothing() {
        check("ha ha ha", "ha ha", Case::Sensitive, &["ha ha", "ha ha"]);
        check("text", "", Case::Sensitive, &[]);
    }
}
