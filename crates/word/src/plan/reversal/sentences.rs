//! Which sentences stay of an inserted paragraph that somebody has typed in.
//!
//! Words that are typed into a sentence of ours make no sense without it, so that sentence is both
//! sides' work. A sentence beside ours stands by itself.

use std::ops::Range;

use deskhand_base::changes::{Keep, Preview, Segment};
use deskhand_base::text::{LINE_BREAK, Lean, Splice, WordMap, sentences};

use super::changes::reformatted;
use crate::edit::Edit;
use crate::model::{
    LAST_EDIT_BOOKMARK, Paragraph, ParagraphFormatting, Property, Styles, overlap, without_marks,
};

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Us,
    Both,
    Other,
}

struct Sentence {
    /// Its text, with the spaces after it.
    range: Range<usize>,
    author: Author,
}

/// All of a paragraph's text, in order.
pub(super) struct Sentences(Vec<Sentence>);

impl Sentences {
    /// The sentences of `paragraph`, which `edit` left as `written`. There are none if it can only
    /// go or stay as a whole.
    pub fn of(
        paragraph: &Paragraph,
        written: &ParagraphFormatting,
        edit: &Edit,
        styles: &Styles,
    ) -> Option<Self> {
        let now = ParagraphFormatting::of(paragraph);
        let words_of = |side: &ParagraphFormatting, range: &Range<usize>| {
            let length = side.text[range.clone()].trim_end().len();
            written.with_text_of(&side.part(range.start..range.start + length))
        };
        let mut unmatched = sentences(&written.text);
        let mut all = Vec::new();
        for range in sentences(&now.text) {
            let words = words_of(&now, &range);
            let is_it = |own: &Range<usize>| written.text[own.clone()].trim_end() == words.text;
            let author = match unmatched.iter().position(is_it) {
                None => Author::Other,
                Some(nth) => {
                    let own = words_of(written, &unmatched.remove(nth));
                    let is_ours = reformatted(&words, &own, styles).is_empty()
                        && can_be_retyped(paragraph, &range, edit);
                    if is_ours { Author::Us } else { Author::Both }
                }
            };
            all.push(Sentence { range, author });
        }

        let map = WordMap::between(&written.text, &now.text);
        let traces: Vec<_> = unmatched.into_iter().flat_map(|own| map.pieces(own)).collect();
        for Sentence { range, author } in &mut all {
            let has_our_word = |trace: &Range<usize>| {
                let shared = now.text.get(overlap(trace, range)).unwrap_or_default();
                shared.contains(char::is_alphanumeric)
            };
            if *author == Author::Other && traces.iter().any(has_our_word) {
                *author = Author::Both;
            }
        }

        // What cannot be typed again goes only with its paragraph, which Redo has a copy of.
        let is_bound = |sentence: &Sentence| {
            sentence.author == Author::Both && !can_be_retyped(paragraph, &sentence.range, edit)
        };
        if all.iter().any(is_bound) {
            for sentence in all.iter_mut().filter(|sentence| sentence.author == Author::Other) {
                sentence.author = Author::Both;
            }
        }
        let all = Self(all);
        let is_whole = all.are_all_by(Author::Both)
            || all.are_all_by(Author::Other)
            || (all.are_ours() && !reformatted(&now.without_text(), written, styles).is_empty());
        (!is_whole).then_some(all)
    }

    fn are_all_by(&self, author: Author) -> bool {
        self.0.iter().all(|sentence| sentence.author == author)
    }

    pub fn are_ours(&self) -> bool {
        self.are_all_by(Author::Us)
    }

    /// The splices that remove the sentences that go, unless none stays.
    pub fn removal(&self, text: &str, keep: Keep) -> Option<Vec<Splice>> {
        let goes = |sentence: &Sentence| match sentence.author {
            Author::Us => true,
            Author::Both => keep == Keep::Ours,
            Author::Other => false,
        };
        if self.0.iter().all(goes) {
            return None;
        }
        let mut splices = Vec::new();
        for run in self.0.chunk_by(|one, next| goes(one) == goes(next)).filter(|run| goes(&run[0]))
        {
            let mut range = run[0].range.start..run[run.len() - 1].range.end;
            if range.end == text.len() {
                range.start = text[..range.start].trim_end().len();
            }
            splices.push(Splice { range, text: String::new(), lean: Lean::Left });
        }
        Some(splices)
    }

    /// What stays for the user's sake, with that marked which both have a part in, if there is any.
    pub fn collision(&self, text: &str) -> Option<Preview> {
        let mut segments = Vec::new();
        for Sentence { range, author } in &self.0 {
            let words = without_marks(&text[range.clone()]).replace(LINE_BREAK, "\n");
            match author {
                Author::Us => {}
                Author::Both => segments.push(Segment::Removed(words)),
                Author::Other => segments.push(Segment::Kept(words)),
            }
        }
        let collides = self.0.iter().any(|sentence| sentence.author == Author::Both);
        collides.then_some(Preview::Text(segments))
    }
}

/// Whether an edit of words can remove this part of a paragraph, and bring all of it back.
fn can_be_retyped(paragraph: &Paragraph, part: &Range<usize>, edit: &Edit) -> bool {
    // They are typed beside the next character, and would become part of its link or comment.
    let is_in_part = |range: &Range<usize>| !overlap(range, &(part.start..part.end + 1)).is_empty();
    let has_object = (paragraph.objects.iter())
        .any(|object| is_in_part(&object.range) && object.key != LAST_EDIT_BOOKMARK);
    let mut pieces = paragraph.placed_pieces().filter(|(range, _)| is_in_part(range));
    let is_plain = pieces.all(|(_, piece)| {
        let words = &piece.attributes;
        // Typed words take on what no add-in can set from their neighbours.
        let can_be_set = |property: Property| {
            property.is_settable()
                || property.name().is_empty()
                || paragraph.pieces.iter().all(|other| other.attributes.direct.has(property))
        };
        piece.mark.is_none()
            && words.link.is_none()
            && words.enclosure_key.is_empty()
            && !words.is_hidden
            && !words.is_field_result
            && words.inserted_by.as_ref().is_none_or(|author| edit.hints.may_be_author(author))
            && words.direct.properties().all(can_be_set)
    });
    is_plain && !has_object
}
