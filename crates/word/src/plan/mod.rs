//! From a tool's arguments to edits, and to all that the card has to say of them. Code here may
//! read from Office, but never writes, and knows no tool.
//!
//! [`Planner`] gathers one call's edits. `text`, `paragraph_format`, `inline_objects` and `blocks`
//! each add the methods for one kind of edit.

mod attached_table;
mod blocks;
pub mod compose;
mod emphasis;
mod format_arguments;
mod format_effects;
mod gaps;
mod headers_footers;
mod inline_objects;
mod merge_splices;
mod paragraph_format;
mod passages;
mod planner;
mod recheck;
mod references;
mod reversal;
mod text;
mod undo_anchors;
mod undo_xml;

pub use self::attached_table::{AttachedCells, MAX_CELLS};
pub use self::blocks::{BlockEnd, copy_spans};
pub use self::format_arguments::{
    checked_color, checked_distance, checked_font, checked_highlight, checked_length,
};
pub use self::format_effects::{apply_settings, apply_style, reset_paragraph, reset_text};
pub use self::headers_footers::{HeaderFooterText, set_header_footer};
pub use self::passages::{Passage, Passages};
pub use self::planner::Planner;
pub use self::recheck::rechecked;
pub use self::references::{
    Caption, Insertions, plan_captions, plan_contents, plan_cross_reference,
};
pub use self::reversal::reversal;
pub use self::text::NewText;
