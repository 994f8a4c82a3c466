//! The hash of a text, as journals hold it.

use deskhand_base::hash::Fnv1a;
use deskhand_base::text::is_mark;

/// The hash of a text without its marks. It is never 0 or 1, which stand for other things.
pub(super) fn text_hash(text: &str) -> u32 {
    Fnv1a::of(text.chars().filter(|&character| !is_mark(character))).max(2)
}
