//! PowerPoint's edits as data: their inverse, their preview, their stored form, and finding their
//! place again.
//!
//! Code here may read the deck, and never writes to it. It knows no tools.

pub mod api_diff;
mod leftover_copies;
pub mod linked_slides;
pub mod measure;
mod order;
pub mod preview;
mod slide;
mod slide_state;
pub mod stored;
mod text;

use deskhand_base::changes::{self, Change};
use serde::{Deserialize, Serialize};

pub use self::leftover_copies::{ImportAttempt, LeftoverCopies};
pub use self::order::OrderEdit;
pub use self::slide::{Scope, SlideEdit};
pub use self::slide_state::{PositionedSlide, SlideState, SlideToImport};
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
    pub fn as_text(&self) -> Option<&TextEdit> {
        if let Self::Text(edit) = self { Some(edit) } else { None }
    }

    pub fn as_slide(&self) -> Option<&SlideEdit> {
        if let Self::Slide(edit) = self { Some(edit) } else { None }
    }
}

impl From<SlideEdit> for Edit {
    fn from(edit: SlideEdit) -> Self {
        Self::Slide(Box::new(edit))
    }
}

impl changes::Edit for Edit {
    type Surroundings = ();

    fn inverse(&self) -> Self {
        match self {
            Self::Text(edit) => Self::Text(edit.inverse()),
            Self::Slide(edit) => edit.inverse().into(),
            Self::Order(edit) => Self::Order(OrderEdit::new(edit.slide_ids.clone().reversed())),
            Self::LeftoverCopies(edit) => {
                Self::LeftoverCopies(LeftoverCopies { ids: edit.ids.clone().reversed() })
            }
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

    /// Comparing slides or orders takes the deck, so for those the answer is worked out when
    /// `whole` is measured.
    fn is_part_of(&self, whole: &Self) -> bool {
        match (self, whole) {
            (Self::Text(edit), Self::Text(whole)) => edit.rewrite.is_part_of(&whole.rewrite),
            (Self::Slide(edit), _) => edit.is_as_planned,
            (Self::Order(edit), _) => edit.is_as_planned,
            _ => true,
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
            Self::Slide(edit) => edit.report.clone(),
            Self::Order(edit) => edit.report(),
            Self::LeftoverCopies(edit) => edit.report(),
        }
    }

    fn problems(&self) -> Vec<String> {
        match self {
            Self::Text(edit) => edit.typos(),
            Self::Slide(edit) => edit.typos.clone(),
            Self::Order(_) | Self::LeftoverCopies(_) => Vec::new(),
        }
    }

    fn remarks(&self) -> Vec<String> {
        self.as_slide().map(|edit| edit.remarks.clone()).unwrap_or_default()
    }
}
