//! Queueing a rewrite of the text of a shape or a cell.

use std::ops::Range;

use deskhand_base::text::{Lean, Rewrite, Splice};

use crate::bindings::{Shape, TextRange};
use crate::edit::api_diff::Substring;
use crate::model::pptx::CellIndex;
use crate::read::shapes;

pub(super) fn queue_rewrite(shape: &Shape, cell: Option<CellIndex>, rewrite: &Rewrite) {
    // The API replaces a cell's text only whole (office-js #6906).
    if let Some(index) = cell {
        return shapes::cell(shape, index).known().set_text(&rewrite.after());
    }
    let whole = shape.text_frame().text_range();
    let before = rewrite.before();
    for splice in rewrite.writes() {
        let Replacement { range, text } = replacement(&splice, before);
        if before.is_empty() {
            whole.set_text(&text);
        } else {
            substring(&whole, Substring::of(before, range)).set_text(&text);
        }
    }
}

pub(super) fn substring(whole: &TextRange, Substring { start, length }: Substring) -> TextRange {
    whole.get_substring(start.into(), Some(length.into()))
}

struct Replacement {
    range: Range<usize>,
    text: String,
}

/// A substring cannot be empty, so an insertion rewrites the character beside it, whose formatting
/// it then takes. For example, "ab" becomes "aXb" by replacing "a" with "aX".
fn replacement(splice: &Splice, before: &str) -> Replacement {
    if !splice.range.is_empty() {
        return Replacement { range: splice.range.clone(), text: splice.text.clone() };
    }
    // In an empty paragraph, only its end or the end of the one before is there to be rewritten.
    let any_neighbor = || {
        let offset = splice.range.start;
        if let Some(next) = before[offset..].chars().next() {
            return (offset..offset + next.len_utf8(), Lean::Right);
        }
        let previous = before[..offset].chars().next_back();
        (offset - previous.map_or(0, char::len_utf8)..offset, Lean::Left)
    };
    let (range, side) = splice.anchor(before).unwrap_or_else(any_neighbor);
    let neighbor = &before[range.clone()];
    let text = match side {
        Lean::Left => format!("{neighbor}{}", splice.text),
        Lean::Right => format!("{}{neighbor}", splice.text),
    };
    Replacement { range, text }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn words_can_go_beside_a_stray_object_character() {
        let insert_at = |offset| {
            let splice = Splice { range: offset..offset, text: "Hi".into(), lean: Lean::Left };
            replacement(&splice, "\u{FFFC}").text
        };
        assert_eq!([0, 3].map(insert_at), ["Hi\u{FFFC}", "\u{FFFC}Hi"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Default::default()
        })]

        #[test]
        fn substrings_that_are_never_empty_give_the_new_text(
            before in "[ab😀 \n]{1,10}",
            after in "[ab😀 \n]{0,10}",
        ) {
            let mut written = before.clone();
            for splice in Rewrite::between(&before, &after).writes() {
                let Replacement { range, text } = replacement(&splice, &before);
                prop_assert!(!range.is_empty());
                written.replace_range(range, &text);
            }
            prop_assert_eq!(written, after);
        }
    }
}
