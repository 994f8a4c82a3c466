//! From Office to the model. Nothing here writes to the document, or knows edits, plans or tools.

mod document;
mod local_style_names;
mod looks;
mod selection;

pub use self::document::{Handles, LoadedDocument, load_tracking_mode};
pub use self::local_style_names::LocalStyleNames;
pub use self::looks::Looks;
pub use self::selection::read_selection;
