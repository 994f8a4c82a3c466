//! Which searches to ask of Word for a part of a paragraph, and which of their hits is that part.
//!
//! Whether Word's search sees deleted and hidden text depends on the platform and the view, and
//! nothing tells which it does. So the hits are predicted for each way in which it may see the
//! paragraph, and the number of hits that Word then reports says which prediction holds.

use std::ops::Range;

use deskhand_base::text::{LINE_BREAK, Utf16, is_mark};
use unicode_segmentation::UnicodeSegmentation;

use crate::model::{Attributes, Paragraph, without_marks};

/// Word refuses a pattern of more than 255 characters.
const MAX_PATTERN_LENGTH: Utf16 = Utf16(200);
/// Word can fail on a pattern with eight escapes (office-js #1726).
const MAX_ESCAPES: usize = 7;

/// The code that a character needs in a pattern, if it needs one.
fn escape_code(character: char) -> Option<&'static str> {
    match character {
        '^' => Some("^^"),
        '\t' => Some("^t"),
        LINE_BREAK => Some("^l"),
        '\u{A0}' => Some("^s"),
        '\u{2011}' => Some("^~"),
        _ => None,
    }
}

/// One way in which the search may treat deleted or hidden text.
#[derive(Clone, Copy)]
struct Treatment {
    /// The search finds hits in such text.
    is_searched: bool,
    /// No hit crosses the start or the end of such text.
    is_barrier: bool,
}

const LIKE_OTHER_TEXT: Treatment = Treatment { is_searched: true, is_barrier: false };
const TREATMENTS: [Treatment; 4] = [
    LIKE_OTHER_TEXT,
    Treatment { is_searched: true, is_barrier: true },
    Treatment { is_searched: false, is_barrier: false },
    Treatment { is_searched: false, is_barrier: true },
];

/// The paragraph as the search may see it.
struct SearchView {
    /// The text, in which `\0` stands for a barrier.
    text: String,
    /// The same text without its marks, if it has any.
    unmarked: Option<String>,
    pieces: Vec<SeenPiece>,
}

struct SeenPiece {
    /// Its range in the paragraph's text.
    range: Range<usize>,
    /// Its start in the view's text.
    start: usize,
}

impl SearchView {
    fn new(paragraph: &Paragraph, of_deleted: Treatment, of_hidden: Treatment) -> Self {
        let mut text = String::new();
        let mut pieces = Vec::new();
        for (range, piece) in paragraph.placed_pieces() {
            let treatment = if piece.attributes.is_deleted() {
                of_deleted
            } else if piece.attributes.is_hidden {
                of_hidden
            } else {
                LIKE_OTHER_TEXT
            };
            let barrier = if treatment.is_barrier { "\0" } else { "" };
            text.push_str(barrier);
            if treatment.is_searched {
                pieces.push(SeenPiece { range, start: text.len() });
                text.extend([&piece.text, barrier]);
            }
        }
        let unmarked = if text.contains(is_mark) { Some(without_marks(&text)) } else { None };
        Self { text, unmarked, pieces }
    }

    /// The offset here of an offset in the paragraph's text, if the search sees that text.
    fn offset_of(&self, offset: usize) -> Option<usize> {
        let piece = self.pieces.iter().find(|piece| piece.range.contains(&offset))?;
        Some(piece.start + offset - piece.range.start)
    }

    /// The hits for `text`, of which the one at `offset` is wanted.
    ///
    /// There is no prediction if an earlier hit overlaps that one, since hits never overlap
    /// (office-js #4992). Nor is there if the text also stands across a mark, which the search may
    /// or may not pass over.
    fn predict(&self, text: &str, offset: usize) -> Option<Prediction> {
        let starts: Vec<usize> = self.text.match_indices(text).map(|(start, _)| start).collect();
        if let Some(unmarked) = &self.unmarked
            && unmarked.matches(text).count() != starts.len()
        {
            return None;
        }
        Some(Prediction { hit_count: starts.len(), wanted: starts.binary_search(&offset).ok()? })
    }
}

#[derive(Debug)]
struct Prediction {
    hit_count: usize,
    /// The index of the wanted hit.
    wanted: usize,
}

#[derive(Debug)]
pub struct Search {
    pub pattern: String,
    /// What a hit must read. Word also matches other quotes and spaces, and such hits do not count.
    pub text: String,
    predictions: Vec<Prediction>,
}

impl Search {
    /// The index of the wanted hit among so many, if all predictions with that number agree.
    pub fn choose(&self, hit_count: usize) -> Option<usize> {
        let mut fitting =
            self.predictions.iter().filter(|prediction| prediction.hit_count == hit_count);
        let wanted = fitting.next()?.wanted;
        if fitting.all(|other| other.wanted == wanted) { Some(wanted) } else { None }
    }

    /// Whether it will be clear which hit is wanted, whichever prediction holds.
    fn is_decidable(&self) -> bool {
        self.predictions.iter().all(|prediction| self.choose(prediction.hit_count).is_some())
    }
}

pub struct SearchPlanner<'a> {
    paragraph: &'a Paragraph,
    views: Vec<SearchView>,
    /// The offsets of tracked deletions, which a search does not cross (office-js #5874).
    deletions: Vec<usize>,
}

impl<'a> SearchPlanner<'a> {
    pub fn new(paragraph: &'a Paragraph) -> Self {
        let treatments = |applies_to: fn(&Attributes) -> bool| -> &[Treatment] {
            let has_such_text = paragraph.pieces.iter().any(|piece| applies_to(&piece.attributes));
            if has_such_text { &TREATMENTS } else { &[LIKE_OTHER_TEXT] }
        };
        let mut views = Vec::new();
        for &of_deleted in treatments(Attributes::is_deleted) {
            for &of_hidden in treatments(|attributes| attributes.is_hidden) {
                views.push(SearchView::new(paragraph, of_deleted, of_hidden));
            }
        }
        Self { paragraph, views, deletions: paragraph.deletion_offsets().collect() }
    }

    /// Searches whose hits, in order, cover `range` exactly. The range holds no mark.
    pub fn searches(&self, range: Range<usize>) -> Vec<Search> {
        if let Some(deletion) = self.middle_deletion(&range) {
            return self.searches_in_halves(range, deletion);
        }
        let text = &self.paragraph.text[range.clone()];
        let mut search =
            Search { pattern: String::new(), text: text.to_owned(), predictions: Vec::new() };
        let mut escapes = 0;
        for character in text.chars() {
            match escape_code(character) {
                Some(code) => {
                    search.pattern.push_str(code);
                    escapes += 1;
                }
                None => search.pattern.push(character),
            }
        }
        let is_allowed =
            Utf16::len(&search.pattern) <= MAX_PATTERN_LENGTH && escapes <= MAX_ESCAPES;
        if is_allowed && let Some(predictions) = self.predict(text, range.start) {
            search.predictions = predictions;
            if search.is_decidable() {
                return vec![search];
            }
        }

        // A shorter text is more often allowed, and is seldom undecidable.
        let starts: Vec<usize> = text.grapheme_indices(true).map(|(start, _)| start).collect();
        if starts.len() < 2 {
            return vec![search];
        }
        let middle = range.start + starts[starts.len() / 2];
        self.searches_in_halves(range, middle)
    }

    fn searches_in_halves(&self, range: Range<usize>, cut: usize) -> Vec<Search> {
        let mut searches = self.searches(range.start..cut);
        searches.extend(self.searches(cut..range.end));
        searches
    }

    /// The middle one of the deletions inside a range. Cutting there keeps the recursion shallow.
    fn middle_deletion(&self, range: &Range<usize>) -> Option<usize> {
        let later =
            &self.deletions[self.deletions.partition_point(|&offset| offset <= range.start)..];
        let inside = &later[..later.partition_point(|&offset| offset < range.end)];
        inside.get(inside.len() / 2).copied()
    }

    /// A prediction for each view that sees the text at `offset`, unless one of them has none.
    fn predict(&self, text: &str, offset: usize) -> Option<Vec<Prediction>> {
        self.views
            .iter()
            .filter_map(|view| Some(view.predict(text, view.offset_of(offset)?)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::paragraph;

    fn patterns(content: &str, range: Range<usize>) -> Vec<String> {
        let searches = SearchPlanner::new(&paragraph(content)).searches(range);
        searches.into_iter().map(|search| search.pattern).collect()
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
        let search = SearchPlanner::new(&revised).searches(0..3).remove(0);
        assert_eq!([1, 2, 3, 4].map(|found| search.choose(found)), [None, Some(0), Some(1), None]);
    }
}
