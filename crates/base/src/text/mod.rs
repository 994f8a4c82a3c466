//! Finding and rewriting text, for every host that has it. Offsets are bytes unless their type says
//! otherwise.

mod align;
mod diff;
pub mod emphasis;
mod file_name;
mod find;
pub mod flat;
mod length;
pub mod markers;
mod merge;
pub mod numbers;
pub mod parse_value;
pub mod remarks;
pub mod replace;
mod rewrite;
mod runs;
mod sentences;
mod shown;
mod typo_checks;
mod word_map;

pub use file_name::file_name;
pub use find::{Case, excerpt, excerpt_range, find_all, numbered};
pub use length::{Page, Utf16, clip, count, list, sample, words};
pub use merge::Merged;
pub use rewrite::{Lean, Rewrite, Splice};
pub use runs::Run;
pub use sentences::sentences;
pub use shown::{Pin, ShownText, same_characters};
pub use typo_checks::new_typos;
pub use word_map::WordMap;

/// The placeholder for something that is not text and must survive an edit, such as a picture or
/// the start of a field.
pub const MARK: char = '\u{FFFC}';

/// A mark that belongs to the words before it, such as a footnote's: new words go after it.
pub const CLOSING_MARK: char = '\u{FFFB}';

/// Office's character for a line break inside a paragraph.
pub const LINE_BREAK: char = '\u{B}';

pub fn is_mark(c: char) -> bool {
    matches!(c, MARK | CLOSING_MARK)
}
