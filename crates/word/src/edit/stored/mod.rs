//! An edit as the journal stores it.
//!
//! The names of these types' fields and variants are keys in chats on people's disks, so they must
//! never change. The working types can be renamed freely, as `write` and `read` convert between the
//! two. Pairs of sides are stored as `[before, after]`.

mod read;
mod surroundings;
#[cfg(test)]
mod tests;
mod values;
mod write;

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::changes::Packed;
use serde::{Deserialize, Serialize};

pub use self::surroundings::Surroundings;
pub use self::values::UndoHints;
use super::places::Slot;

/// A flat package, cut after the last block of its body so that a paragraph can be added there.
///
/// It is stored as postcard inside [`Packed`], where only the order of its fields counts. The
/// working types hold it as it is, so that no conversion has to unpack it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SplitPackage {
    pub head: String,
    pub tail: String,
}

impl SplitPackage {
    /// The whole package, with the XML `blocks` at the end of its body.
    pub fn joined(&self, blocks: &str) -> String {
        [&self.head, blocks, &self.tail].concat()
    }
}

/// Formatting, or any other state, by English names. `values` has the names and the spellings.
type Props = BTreeMap<String, String>;

#[derive(Serialize, Deserialize)]
pub(super) struct Edit {
    act: Act,
    flow: Flow,
    /// Format 1 has `address`, or the `Gap` of blocks, instead.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    span: Option<Range<usize>>,
    address: Option<Address>,
    place: Place,
    course: Course,
    is_tracked: bool,
    can_withdraw: bool,
    known: Vec<String>,
    problems: Vec<String>,
    notes: Vec<String>,
    #[serde(default, skip_serializing_if = "UndoHints::is_empty")]
    hints: UndoHints,
}

#[derive(Serialize, Deserialize)]
enum Act {
    Words(Words),
    Dress([Look; 2]),
    Inlays(Inlays),
    Blocks(Blocks),
    Swap(Swap),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Flow {
    Body,
    Footnotes,
    Endnotes,
    Margin(Margin),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Margin {
    is_footer: bool,
    section: usize,
    pages: Pages,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Pages {
    All,
    First,
    Even,
}

/// How format 1 recorded the place of an edit.
#[derive(Clone, Debug)]
pub struct OldPlace {
    pub(super) address: Option<Address>,
    pub(super) gap: Gap,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Address {
    index: usize,
    /// How many paragraphs the story had.
    pub paragraphs: usize,
    /// How many of them read as this one does, before or after its edit.
    pub twins: usize,
    earlier_twins: usize,
}

#[derive(Serialize, Deserialize)]
struct Place {
    label: String,
    reference: String,
}

#[derive(Serialize, Deserialize)]
enum Course {
    Planned,
    Made,
    Undo,
}

#[derive(Serialize, Deserialize)]
struct Words {
    rewrite: Rewrite,
    looks: [Option<Look>; 2],
    #[serde(default)]
    originals: Vec<Original>,
    #[serde(default)]
    seal: u32,
}

#[derive(Serialize, Deserialize)]
struct Rewrite {
    before: String,
    splices: Vec<Splice>,
}

#[derive(Serialize, Deserialize)]
struct Splice {
    range: Range<usize>,
    text: String,
    lean: Lean,
}

#[derive(Serialize, Deserialize)]
enum Lean {
    Left,
    Right,
}

#[derive(Serialize, Deserialize)]
struct Original {
    range: Range<usize>,
    is_wide: bool,
    /// The paragraph's start, and its end.
    edges: [bool; 2],
    bookmarks: Vec<String>,
    xml: Packed<String>,
}

#[derive(Serialize, Deserialize)]
struct Look {
    text: String,
    style: String,
    item: Option<Item>,
    own: Props,
    runs: Vec<(Range<usize>, Props)>,
}

#[derive(Serialize, Deserialize)]
struct Item {
    list: String,
    level: u8,
    is_bullet: bool,
}

#[derive(Serialize, Deserialize)]
struct Inlays {
    sides: [Inlaid; 2],
    bare: String,
    additions: Vec<Addition>,
}

#[derive(Serialize, Deserialize)]
struct Inlaid {
    text: String,
    inlays: Vec<(InlayKind, String)>,
}

#[derive(Serialize, Deserialize)]
enum InlayKind {
    Footnote,
    Endnote,
    Comment,
    Field,
    Bookmark,
}

#[derive(Serialize, Deserialize)]
struct Addition {
    kind: InlayKind,
    key: String,
    range: Range<usize>,
    result: String,
    twins: usize,
}

#[derive(Serialize, Deserialize)]
struct Blocks {
    gap: Gap,
    sides: [Side; 2],
    /// The words above, and those below.
    neighbours: [String; 2],
}

/// Only format 1 fills in more than `is_closed`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Gap {
    /// The hashes of the neighbours on each side, the nearest first.
    pub left: Vec<u32>,
    pub right: Vec<u32>,
    range: Range<usize>,
    length: usize,
    total: usize,
    is_closed: bool,
}

#[derive(Serialize, Deserialize)]
struct Side {
    lines: Vec<Look>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    slots: Vec<Slot>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attached: Vec<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    layouts: Vec<[u32; 7]>,
    source: Source,
    shown: Option<String>,
}

#[derive(Serialize, Deserialize)]
enum Source {
    Blank,
    Xml(Packed<SplitPackage>),
    Contents(Packed<SplitPackage>),
    Rows {
        values: Vec<Vec<String>>,
        is_above: bool,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        copy: Option<Packed<SplitPackage>>,
    },
    SectionBreak(BreakType),
}

#[derive(Serialize, Deserialize)]
enum BreakType {
    SectionNext,
}

#[derive(Serialize, Deserialize)]
struct Swap {
    key: Key,
    /// A side is empty where the thing does not exist.
    sides: [Props; 2],
}

#[derive(Serialize, Deserialize)]
enum Key {
    Tracking,
    Style(String),
    Page(usize),
    Table {
        number: usize,
        of: usize,
    },
    Columns {
        table: usize,
        of: usize,
        first: usize,
        values: Vec<Vec<String>>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cells: Option<Side>,
    },
    Control(String),
    Thread {
        paragraph: String,
        text: String,
        quote: String,
        nth: usize,
        has_twins: bool,
    },
    Fields,
    Revisions {
        accepts: bool,
        picks: Vec<Pick>,
        authors: Vec<String>,
    },
}

#[derive(Serialize, Deserialize)]
struct Pick {
    flow: Flow,
    paragraph: usize,
    kind: ChangeType,
    author: String,
    nth: usize,
    of: usize,
}

#[derive(Serialize, Deserialize)]
enum ChangeType {
    Added,
    Deleted,
    Formatted,
}
