//! Words that are to go between two marks, where no search for text reaches.

use deskhand_base::Result;
use deskhand_base::text::{Lean, Splice, is_mark};
use deskhand_office::Collection;

use super::session::{Calls, WriteContext};
use super::text::ParagraphSplices;
use crate::bindings::{self, InsertLocation};
use crate::model::ObjectKind;

/// The codes by which Word's search finds the marks of notes.
const NOTE_CODES: [(ObjectKind, &str); 2] =
    [(ObjectKind::Footnote, "^f"), (ObjectKind::Endnote, "^e")];

/// Whether a splice is an insertion with no text on either side, and not at the paragraph's end.
fn is_unanchored(splice: &Splice, text: &str) -> bool {
    splice.range.is_empty() && splice.range.start < text.len() && splice.anchor(text).is_none()
}

/// Moves each unanchored insertion back to the nearest text, or to the nearest of the offsets
/// `stops`, and joins the splices that meet there. `splices` are last first.
pub fn move_to_anchors(splices: &mut Vec<Splice>, text: &str, stops: &[usize]) {
    let mut moved: Vec<Splice> = Vec::new();
    for mut splice in splices.drain(..).rev() {
        if is_unanchored(&splice, text) {
            let end_of_words = text[..splice.range.start].trim_end_matches(is_mark).len();
            let earlier_stops = stops.iter().copied().filter(|&stop| stop <= splice.range.start);
            let offset = earlier_stops.fold(end_of_words, usize::max);
            if let Some(previous) = moved.last_mut()
                && previous.range.end == offset
            {
                previous.text.push_str(&splice.text);
                continue;
            }
            splice.range = offset..offset;
            splice.lean = Lean::Left;
        }
        moved.push(splice);
    }
    splices.extend(moved.into_iter().rev());
}

/// Takes the unanchored insertions that can follow a note's mark out of `writes`, and gives the
/// calls for them. The words get the mark's formatting, so this is only for undo, which then puts
/// their formatting right.
pub async fn insert_after_notes<'a>(
    context: &WriteContext<'_>,
    writes: &mut [ParagraphSplices],
) -> Result<Calls<'a>> {
    let mut calls = Calls::default();
    for ParagraphSplices { paragraph: id, splices } in writes {
        let paragraph = context.paragraph(*id);
        let stops: Vec<usize> = paragraph.notes().map(|note| note.range.end).collect();
        move_to_anchors(splices, &paragraph.text, &stops);
        for (kind, code) in NOTE_CODES {
            let ends: Vec<usize> = paragraph.objects_of(kind).map(|note| note.range.end).collect();
            let note_before = |splice: &Splice| {
                let note = ends.binary_search(&splice.range.start).ok()?;
                if is_unanchored(splice, &paragraph.text) { Some(note) } else { None }
            };
            if !splices.iter().any(|splice| note_before(splice).is_some()) {
                continue;
            }
            let marks = context.handle(*id)?.search(code, None).items(bindings::Range::TEXT);
            let marks = context.loaded.batch.read(marks).await?;
            // If Word finds another number of marks than the XML has, nobody can say which is
            // which.
            if marks.len() != ends.len() {
                continue;
            }
            splices.retain(|splice| {
                let Some(note) = note_before(splice) else { return true };
                let (mark, _) = marks[note].clone();
                let text = splice.text.clone();
                calls.add(move || mark.insert_text(&text, InsertLocation::After));
                false
            });
        }
    }
    Ok(calls)
}

#[test]
fn words_keep_their_order_when_they_cannot_keep_their_place() {
    let moved = |stops: &[usize]| {
        let splice = |range, text: &str| Splice { range, text: text.into(), lean: Lean::Right };
        let mut splices = vec![splice(7..7, "3"), splice(4..4, "2"), splice(0..1, "1")];
        move_to_anchors(&mut splices, "a\u{FFFB}\u{FFFB}\u{FFFB}b", stops);
        splices.into_iter().map(|splice| (splice.range, splice.text)).collect::<Vec<_>>()
    };
    assert_eq!(moved(&[]), [(0..1, "123".to_owned())]);
    assert_eq!(moved(&[4, 10]), [(4..4, "23".to_owned()), (0..1, "1".to_owned())]);
}
