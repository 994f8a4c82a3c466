//! Finding faults in a document, and those that an edit has brought. Nothing here knows Office,
//! plans or tools.

mod audit;
mod differences;
mod edit_checker;
mod look_alikes;
mod losses;

pub use self::audit::{Audit, Finding, referenced_bookmarks};
pub use self::differences::differences;
pub use self::edit_checker::EditChecker;
pub use self::look_alikes::{typed_caption_number, typed_list_marker};
