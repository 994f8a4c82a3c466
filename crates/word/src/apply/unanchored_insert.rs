//! Words that are to go between two marks, where no search for text reaches.

use deskhand_base::Result;
use deskhand_base::text::{Lean, Splice, is_mark};

use super::pen::{Calls, Desk};
use super::words::Splices;
use crate::bindings::{InsertLocation, Range};
use crate::paragraph::InlayKind;
use deskhand_office::Collection;

fn is_adrift(splice: &Splice, text: &str) -> bool {
    splice.range.is_empty() && splice.range.start < text.len() && splice.anchor(text).is_none()
}

/// Moves them back to the nearest text, or to one of `stops`, and joins what meets there. `splices` are last first.
pub fn gather(splices: &mut Vec<Splice>, text: &str, stops: &[usize]) {
    let mut gathered: Vec<Splice> = Vec::new();
    for mut splice in splices.drain(..).rev() {
        if is_adrift(&splice, text) {
            let worded = text[..splice.range.start].trim_end_matches(is_mark).len();
            let at = stops
                .iter()
                .copied()
                .filter(|&it| it <= splice.range.start)
                .fold(worded, usize::max);
            (splice.range, splice.lean) = (at..at, Lean::Left);
            if let Some(last) = gathered.last_mut().filter(|it| it.range.end == at) {
                last.text.push_str(&splice.text);
                continue;
            }
        }
        gathered.push(splice);
    }
    splices.extend(gathered.into_iter().rev());
}

/// Takes those out of `all` that can follow a note's mark, unless Word finds another number of marks than the XML has.
/// They get the mark's formatting, so this is for undo, which then puts that right.
pub async fn after_notes<'a>(desk: &Desk<'_>, all: &mut [Splices]) -> Result<Calls<'a>> {
    let mut calls = Calls::default();
    for (flow, index, splices) in all {
        let paragraph = desk.paragraph(*flow, *index);
        let kinds = [(InlayKind::Footnote, "^f"), (InlayKind::Endnote, "^e")];
        let ends =
            kinds.map(|(kind, _)| Vec::from_iter(paragraph.inlays(kind).map(|it| it.range.end)));
        gather(splices, &paragraph.text, &ends.concat());
        for ((_, code), ends) in kinds.into_iter().zip(ends) {
            let note_of = |it: &Splice| {
                ends.binary_search(&it.range.start).ok().filter(|_| is_adrift(it, &paragraph.text))
            };
            if !splices.iter().any(|it| note_of(it).is_some()) {
                continue;
            }
            let marks = desk
                .live
                .batch
                .read(desk.handle(*flow, *index)?.search(code, None).items(Range::TEXT))
                .await?;
            splices.retain(|splice| {
                let Some(nth) = note_of(splice).filter(|_| marks.len() == ends.len()) else {
                    return true;
                };
                let (mark, text) = (marks[nth].0.clone(), splice.text.clone());
                calls.add(move || mark.insert_text(&text, InsertLocation::After));
                false
            });
        }
    }
    Ok(calls)
}

#[test]
fn words_keep_their_order_when_they_cannot_keep_their_place() {
    let gathered = |stops: &[usize]| {
        let splice =
            |(range, text): (_, &str)| Splice { range, text: text.into(), lean: Lean::Right };
        let mut splices = [(7..7, "3"), (4..4, "2"), (0..1, "1")].map(splice).to_vec();
        gather(&mut splices, "a\u{FFFB}\u{FFFB}\u{FFFB}b", stops);
        Vec::from_iter(splices.into_iter().map(|it| (it.range, it.text)))
    };
    assert_eq!(gathered(&[]), [(0..1, "123".to_owned())]);
    assert_eq!(gathered(&[4, 10]), [(4..4, "23".to_owned()), (0..1, "1".to_owned())]);
}
