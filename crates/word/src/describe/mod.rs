//! From the model to text for the language model. Nothing here knows Office, plans or tools.

mod paragraphs;
mod read_back;
mod selection;
mod state;
mod uneditable_matches;

pub use self::paragraphs::{
    View, named_line, numbered_line, paragraph_line, part_lines, words_with_emphasis,
};
pub use self::read_back::read_back;
pub use self::selection::user_selection;
pub use self::state::{doc_state, document_facts};
pub use self::uneditable_matches::{matches_outside_text, uneditable_matches};
