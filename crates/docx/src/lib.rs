//! A Word document as plain data, and the parser that makes it from the document's XML.
//!
//! Nothing here knows Office.js, the bindings, edits or tools, so it serves a file as well as the
//! open document.

mod capabilities;
mod comments;
mod controls;
mod document;
pub mod flat_text;
mod format;
mod layout;
mod line;
mod mark;
pub mod marked_text;
mod named_value;
mod numbering;
mod paragraph;
mod paragraph_formatting;
pub mod parse;
mod revisions;
#[cfg(not(target_arch = "wasm32"))]
pub mod samples;
mod section;
mod selection;
mod shown;
mod sorting;
mod story;
mod styles;

pub use self::capabilities::Capabilities;
pub use self::comments::Comment;
pub use self::controls::{Control, ControlKind};
pub use self::document::{Document, MAX_TABLE_COLUMNS, Table, TableProperties, number_list};
pub use self::format::{
    Alignment, Format, HIGHLIGHTS, Highlight, Points, Property, Script, Setting,
};
pub use self::layout::{Layout, LayoutPart};
pub use self::line::line_of;
pub use self::mark::{DrawingKind, Mark, text_box_name};
pub use self::named_value::{NamedValue, ShownValue};
pub use self::numbering::{Counted, Numbering, SeenNumbering};
pub use self::paragraph::{
    Attributes, Cell, InlineObject, LAST_EDIT_BOOKMARK, ObjectKind, Paragraph, Piece, TextOrigin,
    overlap, without_control_characters, without_marks,
};
pub use self::paragraph_formatting::{
    FormatRun, LIST_LEVELS, ListItem, ParagraphFormatting, RunPair,
};
pub use self::revisions::{Revision, RevisionKind};
pub use self::section::{Orientation, PageSetup, Section};
pub use self::selection::Selection;
pub use self::sorting::sort_by_number;
pub use self::story::{
    HeaderFooter, Pages, ParagraphId, ParagraphSpan, PartKind, StoryId, StoryParagraph, TextPart,
    place_in_sentence, place_of,
};
pub use self::styles::{
    LIST_PARAGRAPH, NO_CHARACTER_STYLE, NO_TABLE_STYLE, NORMAL, ResolvedStyle, Style, StyleKind,
    Styles, built_in_id, display_name, heading_level, is_built_in,
};
