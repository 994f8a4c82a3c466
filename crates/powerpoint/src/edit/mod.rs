//! PowerPoint's edits as data: their inverse, their preview, their stored form, and finding their
//! place again.
//!
//! Code here may read the deck, and never writes to it. It knows no tools.

pub mod api_diff;
mod collisions;
mod differences;
mod leftover_copies;
pub mod linked_slides;
mod order;
pub mod present_texts;
pub mod preview;
pub mod read_back;
pub mod rebase;
mod slide;
mod slide_state;
pub mod spare_slides;
pub mod stored;
mod surroundings;
mod text;
pub mod text_edits;

use deskhand_base::changes::{self, Change, Place};
use serde::{Deserialize, Serialize};

pub use self::leftover_copies::{ImportAttempt, LeftoverCopies};
pub use self::order::OrderEdit;
pub use self::slide::{Scope, SlideEdit};
pub use self::slide_state::{PositionedSlide, SlideState, SlideToImport};
pub use self::surroundings::{Snapshot, Surroundings};
pub use self::text::{TextAddress, TextEdit};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "stored::Edit", into = "stored::Edit")]
pub enum Edit {
    Text(TextEdit),
    Slide(Box<SlideEdit>),
    Order(OrderEdit),
    LeftoverCopies(LeftoverCopies),
}

impl Edit {
    /// The slips in the words that it writes, for the polish pass.
    pub fn typos(&self) -> Vec<String> {
        match self {
            Self::Text(edit) => edit.typos(),
            Self::Slide(edit) => edit.typos.clone(),
            Self::Order(_) | Self::LeftoverCopies(_) => Vec::new(),
        }
    }

    pub fn as_text(&self) -> Option<&TextEdit> {
        if let Self::Text(edit) = self { Some(edit) } else { None }
    }

    pub fn as_slide(&self) -> Option<&SlideEdit> {
        if let Self::Slide(edit) = self { Some(edit) } else { None }
    }

    /// The remarks of the first of `edits` that can carry any on to the receipt.
    pub fn first_remarks(edits: &mut [Self]) -> Option<&mut Vec<String>> {
        edits.iter_mut().find_map(|edit| match edit {
            Self::Slide(edit) => Some(&mut edit.remarks),
            _ => None,
        })
    }

    /// The id that its slide had, if it is about one.
    fn slide_id(&self) -> Option<&str> {
        let of_text = self.as_text().map(|edit| &edit.address.slide_id);
        of_text.or(self.as_slide().map(|edit| &edit.slide_id)).map(String::as_str)
    }
}

impl From<SlideEdit> for Edit {
    fn from(edit: SlideEdit) -> Self {
        Self::Slide(Box::new(edit))
    }
}

impl changes::Edit for Edit {
    type Surroundings = Surroundings;

    fn inverse(&self) -> Self {
        match self {
            Self::Text(edit) => Self::Text(edit.inverse()),
            Self::Slide(edit) => edit.inverse().into(),
            Self::Order(edit) => Self::Order(edit.inverse()),
            Self::LeftoverCopies(edit) => Self::LeftoverCopies(edit.inverse()),
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Text(edit) => edit.rewrite.is_empty(),
            Self::Slide(edit) => edit.is_empty,
            Self::Order(edit) => edit.slide_ids.is_unchanged(),
            Self::LeftoverCopies(edit) => edit.ids.is_unchanged(),
        }
    }

    fn place(&self) -> Place {
        match self {
            Self::Text(edit) => edit.address.place(),
            Self::Slide(edit) => edit.place(),
            Self::Order(_) | Self::LeftoverCopies(_) => self.describe().place,
        }
    }

    fn describe(&self) -> Change {
        match self {
            Self::Text(edit) => edit.describe(),
            Self::Slide(edit) => edit.describe(),
            Self::Order(edit) => edit.describe(),
            Self::LeftoverCopies(edit) => edit.describe(),
        }
    }

    fn report(&self) -> String {
        match self {
            Self::Text(edit) => edit.report(),
            Self::Slide(edit) => {
                Vec::from_iter(edit.remarks.iter().chain([&edit.report]).cloned()).join("\n")
            }
            Self::Order(edit) => edit.report(),
            Self::LeftoverCopies(edit) => edit.report(),
        }
    }

    fn remarks(&self) -> Vec<String> {
        self.as_slide().map(|edit| edit.remarks.clone()).unwrap_or_default()
    }

    fn reaches(&self) -> Vec<String> {
        self.as_slide().map(|edit| edit.reaches.clone()).unwrap_or_default()
    }
}
