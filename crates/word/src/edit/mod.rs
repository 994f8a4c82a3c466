//! Word's edits. Each holds two states of one place, so that measuring replaces the second and undo swaps the two.
//!
//! | Kind | Changes |
//! |---|---|
//! | Words | The text within one paragraph |
//! | Dress | One paragraph's style, list and direct formatting |
//! | Inlays | The notes, fields and bookmarks in one paragraph |
//! | Blocks | The whole paragraphs, tables or rows between two others |
//! | Swap | The settings of one thing: a comment, a style, a table, a page, a control |

#[path = "../apply/unanchored_insert.rs"]
mod adrift;
#[path = "../apply/blocks.rs"]
mod blocks;
#[path = "format_diff.rs"]
mod contrast;
#[path = "../apply/format/mod.rs"]
pub mod dress;
#[path = "../apply/executor.rs"]
mod editor;
#[path = "block_anchor.rs"]
mod gap;
#[path = "../apply/inline_objects.rs"]
mod inlays;
#[path = "locate.rs"]
mod map;
#[path = "../read/local_style_names.rs"]
mod names;
#[path = "../apply/restore_xml.rs"]
mod originals;
#[path = "../apply/session.rs"]
mod pen;
#[path = "../apply/revisions.rs"]
mod review;
#[path = "properties.rs"]
mod swap;
#[path = "../apply/properties.rs"]
mod things;
#[path = "../apply/text.rs"]
mod words;

use deskhand_base::changes::{self, Change, Place, Preview};
use serde::{Deserialize, Serialize};

pub use self::blocks::{Blocks, Side, Source, can_join};
pub use self::gap::Gap;
pub use self::inlays::{Addition, Inlaid, Inlays};
pub use self::map::Map;
pub use self::originals::Original;
pub use self::swap::{DIGEST, Key, Pick, Swap};
pub use self::words::{Site, Words, covered};
use super::address::Address;
use super::document::Flow;
use super::look::Look;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    Words(Words),
    Dress([Look; 2]),
    Inlays(Inlays),
    Blocks(Blocks),
    Swap(Swap),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Course {
    /// It is written only if Track Changes still is as it was planned.
    Planned,
    /// Redo and undo switch Track Changes to suit the edit, and back.
    Made,
    Undo,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    pub act: Act,
    pub flow: Flow,
    /// Of the paragraph, for an edit that is in one.
    pub address: Option<Address>,
    pub place: Place,
    pub course: Course,
    /// Track Changes was on when it was planned.
    pub is_tracked: bool,
    /// Undo may reject the changes that it leaves, as they cannot be mistaken for earlier ones.
    pub can_withdraw: bool,
    /// What was wrong at its place before it.
    pub known: Vec<String>,
    pub problems: Vec<String>,
    /// What the person and the model must both be told about the whole call.
    pub notes: Vec<String>,
    /// What its place held when it was just read back.
    #[serde(skip)]
    pub report: String,
}

impl Act {
    /// Its paragraph's text, before and after.
    pub fn texts(&self) -> Option<[String; 2]> {
        match self {
            Self::Words(words) => Some([words.rewrite.before().to_owned(), words.rewrite.after()]),
            Self::Dress(looks) => Some(looks.each_ref().map(|it| it.text.clone())),
            Self::Inlays(inlays) => Some(inlays.sides.each_ref().map(|it| it.text.clone())),
            Self::Swap(Swap { key: Key::Thread { paragraph, .. }, .. }) => {
                Some([paragraph.clone(), paragraph.clone()])
            }
            Self::Blocks(_) | Self::Swap(_) => None,
        }
    }

    pub fn preview(&self) -> Preview {
        match self {
            Self::Words(words) => (&words.rewrite).into(),
            Self::Dress(looks) => contrast::preview(looks),
            Self::Inlays(inlays) => inlays.preview(),
            Self::Blocks(blocks) => blocks.preview(),
            Self::Swap(swap) => swap.preview(),
        }
    }
}

impl changes::Edit for Edit {
    fn inverse(&self) -> Self {
        let mut inverse = Self { problems: Vec::new(), report: String::new(), ..self.clone() };
        inverse.course = if self.course == Course::Undo { Course::Made } else { Course::Undo };
        match &mut inverse.act {
            Act::Words(Words { rewrite, looks, .. }) => {
                *rewrite = rewrite.inverse();
                looks.reverse();
            }
            Act::Dress(looks) => looks.reverse(),
            Act::Inlays(Inlays { sides, .. }) => sides.reverse(),
            Act::Blocks(Blocks { sides, .. }) => sides.reverse(),
            Act::Swap(Swap { sides, .. }) => sides.reverse(),
        }
        inverse
    }

    fn is_empty(&self) -> bool {
        match &self.act {
            Act::Words(words) => words.rewrite.is_empty(),
            Act::Dress([before, after]) => before == after,
            Act::Inlays(Inlays { sides: [before, after], .. }) => before == after,
            Act::Blocks(Blocks { sides: [before, after], .. }) => before.reads_as(after),
            Act::Swap(Swap { sides: [before, after], .. }) => before == after,
        }
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        match (&self.act, &whole.act) {
            (Act::Words(part), Act::Words(whole)) => part.rewrite.is_part_of(&whole.rewrite),
            (Act::Blocks(part), Act::Blocks(whole)) => part.sides[1].reads_as(&whole.sides[1]),
            (part, whole) => part == whole,
        }
    }

    fn describe(&self) -> Change {
        Change { place: self.place.clone(), preview: self.act.preview() }
    }

    fn problems(&self) -> Vec<String> {
        self.problems.clone()
    }

    fn report(&self) -> String {
        self.notes.iter().chain([&self.report]).map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    fn remarks(&self) -> Vec<String> {
        self.notes.clone()
    }
}
