//! From the model to text for the language model. Nothing here knows Office, plans or tools.

mod read_back;
mod selection;
mod state;
mod uneditable_matches;

// Outside this module only the fuzzer and the tests need a line without its number.
pub use self::read_back::read_back;
pub use self::selection::user_selection;
pub use self::state::{doc_state, document_facts};
pub use self::uneditable_matches::{matches_outside_text, uneditable_matches};
#[cfg(not(target_arch = "wasm32"))]
pub use crate::model::marked_text::paragraph_line;
pub use crate::model::marked_text::{
    View, named_line, numbered_line, part_lines, words_with_effects, words_with_emphasis,
};
