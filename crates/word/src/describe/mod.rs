//! From the model to text for the language model. Nothing here knows Office, plans or tools.

mod paragraphs;
mod read_back;
mod selection;
mod state;
mod uneditable_matches;

// Outside this module only the fuzzer and the tests need a line without its number.
#[cfg(not(target_arch = "wasm32"))]
pub use self::paragraphs::paragraph_line;
pub use self::paragraphs::{View, named_line, numbered_line, part_lines, words_with_emphasis};
pub use self::read_back::read_back;
pub use self::selection::user_selection;
pub use self::state::{doc_state, document_facts};
pub use self::uneditable_matches::{matches_outside_text, uneditable_matches};
