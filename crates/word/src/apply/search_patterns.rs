//! From an offset in a paragraph to a hit of Word's search, which is the only portable way to a part of one.

use std::ops::Range;

use deskhand_base::text::{LINE_BREAK, Utf16, is_mark};
use unicode_segmentation::UnicodeSegmentation;

use super::paragraph::{Format, Paragraph};

/// Word refuses more than 255 characters, and can fail on eight escapes (office-js #1726).
const LONGEST_PATTERN: Utf16 = Utf16(200);
const MOST_ESCAPES: usize = 7;
const ESCAPES: [(char, &str); 5] =
    [('^', "^^"), ('\t', "^t"), (LINE_BREAK, "^l"), ('\u{A0}', "^s"), ('\u{2011}', "^~")];

/// How the search treats deleted or hidden text. That depends on the platform and the view.
#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    Searched,
    SearchedApart,
    Skipped,
    Barrier,
}

const TREATMENTS: [Treatment; 4] =
    [Treatment::Searched, Treatment::SearchedApart, Treatment::Skipped, Treatment::Barrier];

/// The paragraph as the search may see it.
struct Reading {
    text: String,
    /// Without its marks, if it has any.
    unmarked: Option<String>,
    /// For each piece that it has: its place in the paragraph, and its start here.
    pieces: Vec<(Range<usize>, usize)>,
}

#[derive(Debug)]
pub struct Search {
    pub pattern: String,
    /// What a hit must read, because Word also matches other quotes and spaces.
    pub text: String,
    /// For each reading: how many hits there are, and which is ours.
    hits: Vec<(usize, usize)>,
}

impl Search {
    /// Which of `found` hits is the wanted one, if all readings that give so many agree.
    pub fn choose(&self, found: usize) -> Option<usize> {
        let mut ordinals =
            self.hits.iter().filter(|(count, _)| *count == found).map(|(_, ordinal)| *ordinal);
        ordinals.next().filter(|first| ordinals.all(|other| other == *first))
    }
}

pub struct Locator<'a> {
    paragraph: &'a Paragraph,
    readings: Vec<Reading>,
    /// Where deleted text stands. A search does not cross it (office-js #5874).
    gaps: Vec<usize>,
}

impl<'a> Locator<'a> {
    pub fn new(paragraph: &'a Paragraph) -> Self {
        let treatments = |has: fn(&Format) -> bool| {
            if paragraph.pieces.iter().any(|piece| has(&piece.format)) {
                &TREATMENTS[..]
            } else {
                &TREATMENTS[..1]
            }
        };
        let (deleted, hidden) = (
            treatments(|format| format.deleted_by.is_some()),
            treatments(|format| format.is_hidden),
        );
        let pairs =
            deleted.iter().flat_map(|&deleted| hidden.iter().map(move |&hidden| (deleted, hidden)));
        Self {
            paragraph,
            readings: pairs.map(|(deleted, hidden)| reading(paragraph, deleted, hidden)).collect(),
            gaps: paragraph
                .placed()
                .filter(|(place, _)| place.is_empty())
                .map(|(place, _)| place.start)
                .collect(),
        }
    }

    /// Searches whose hits, in order, cover `range` exactly. The range holds no mark.
    pub fn searches(&self, range: Range<usize>) -> Vec<Search> {
        let text = &self.paragraph.text[range.clone()];
        let pattern = ESCAPES
            .iter()
            .fold(text.to_owned(), |pattern, (character, code)| pattern.replace(*character, code));
        let escapes = text
            .chars()
            .filter(|character| ESCAPES.iter().any(|escape| escape.0 == *character))
            .count();
        let later = &self.gaps[self.gaps.partition_point(|&gap| gap <= range.start)..];
        let inside = &later[..later.partition_point(|&gap| gap < range.end)];
        // Cutting at the middle one keeps the recursion shallow.
        let gap = inside.get(inside.len() / 2).copied();
        let is_allowed =
            gap.is_none() && Utf16::len(&pattern) <= LONGEST_PATTERN && escapes <= MOST_ESCAPES;
        let hits = is_allowed.then(|| self.hits(&range)).flatten();

        let middle = || {
            let starts: Vec<usize> =
                text.grapheme_indices(true).map(|(at, _)| range.start + at).collect();
            (starts.len() > 1).then(|| starts[starts.len() / 2])
        };
        // Readings can agree on the number of hits and differ on which is ours. A shorter text is seldom so.
        let is_clear = |all: &Vec<(usize, usize)>| {
            all.iter().all(|a| all.iter().all(|b| a.0 != b.0 || a.1 == b.1))
        };
        match (!hits.as_ref().is_some_and(is_clear)).then(|| gap.or_else(middle)).flatten() {
            Some(cut) => [range.start..cut, cut..range.end]
                .into_iter()
                .flat_map(|half| self.searches(half))
                .collect(),
            None => vec![Search { pattern, text: text.to_owned(), hits: hits.unwrap_or_default() }],
        }
    }

    /// `None` where an earlier hit overlaps the range, since hits never do (office-js #4992), or where the text also
    /// stands across a mark, which the search may or may not pass over.
    fn hits(&self, range: &Range<usize>) -> Option<Vec<(usize, usize)>> {
        let text = &self.paragraph.text[range.clone()];
        let readings = self.readings.iter().filter_map(|reading| {
            let (place, start) =
                reading.pieces.iter().find(|(place, _)| place.contains(&range.start))?;
            Some((reading, start + range.start - place.start))
        });
        let hits = readings.map(|(reading, offset)| {
            let starts: Vec<usize> = reading.text.match_indices(text).map(|(at, _)| at).collect();
            let across = reading.unmarked.as_ref().map(|it| it.matches(text).count());
            across.is_none_or(|it| it == starts.len()).then_some(())?;
            Some((starts.len(), starts.binary_search(&offset).ok()?))
        });
        hits.collect()
    }
}

fn reading(paragraph: &Paragraph, deleted: Treatment, hidden: Treatment) -> Reading {
    let mut reading = Reading { text: String::new(), unmarked: None, pieces: Vec::new() };
    for (place, piece) in paragraph.placed() {
        let treatment = match &piece.format {
            format if format.deleted_by.is_some() => deleted,
            format if format.is_hidden => hidden,
            _ => Treatment::Searched,
        };
        let barrier = if matches!(treatment, Treatment::SearchedApart | Treatment::Barrier) {
            "\0"
        } else {
            ""
        };
        reading.text.push_str(barrier);
        if matches!(treatment, Treatment::Searched | Treatment::SearchedApart) {
            reading.pieces.push((place, reading.text.len()));
            reading.text.extend([&piece.text, barrier]);
        }
    }
    Reading {
        unmarked: reading.text.contains(is_mark).then(|| reading.text.replace(is_mark, "")),
        ..reading
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::parse::tests::paragraph;

    fn patterns(content: &str, range: Range<usize>) -> Vec<String> {
        Locator::new(&paragraph(content))
            .searches(range)
            .into_iter()
            .map(|search| search.pattern)
            .collect()
    }

    #[test]
    fn what_word_cannot_find_at_once_is_found_in_parts() {
        assert_eq!(patterns("<r><t>x^2</t><tab/></r>", 0..4), ["x^^2^t"]);
        assert_eq!(patterns("<r><t>aaa</t></r>", 1..3), ["a", "a"]);
        assert_eq!(patterns("<r><t>^^^^^^^^</t></r>", 0..8), ["^^^^^^^^", "^^^^^^^^"]);
        assert_eq!(
            patterns("<r><t>a </t></r><del><r><delText>b</delText></r></del><r><t>c</t></r>", 0..3),
            ["a ", "c"]
        );
        let revised = "<r><t>a</t></r><del><r><delText>b</delText></r></del>".repeat(5);
        assert_eq!(patterns(&revised, 1..5), ["a"; 4]);
        let commented = r#"<r><t>a</t><commentReference id="1"/><t>b ab</t></r>"#;
        assert_eq!(patterns(commented, 6..8), ["a", "b"]);
        let long: String = (0..100).map(|number| format!("{number:03}")).collect();
        assert_eq!(
            patterns(&format!("<r><t>{long}</t></r>"), 0..300),
            [&long[..150], &long[150..]]
        );
    }

    #[test]
    fn the_number_of_hits_tells_whether_deleted_text_was_searched() {
        let revised = paragraph("<del><r><delText>fee </delText></r></del><r><t>fee, fee</t></r>");
        let search = Locator::new(&revised).searches(0..3).remove(0);
        assert_eq!([1, 2, 3, 4].map(|found| search.choose(found)), [None, Some(0), Some(1), None]);
    }
}
