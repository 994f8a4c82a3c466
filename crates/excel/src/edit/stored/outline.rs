//! The outline of a large piece of contents. All of it is packed as postcard.

use deskhand_base::changes::BeforeAfter;
use serde::{Deserialize, Serialize};

use super::cells::{Area, Position};
use super::convert_all;
use crate::edit::outline::{self, ReferredRows};

#[derive(Clone, Serialize, Deserialize)]
pub struct Outline {
    references: Vec<(Option<String>, Area)>,
    before: Side,
    after: Side,
}

impl From<outline::Outline> for Outline {
    fn from(outline::Outline { references, sides }: outline::Outline) -> Self {
        let references = references.into_iter().map(|rows| (rows.sheet, rows.area.into()));
        Self {
            references: references.collect(),
            before: sides.before.into(),
            after: sides.after.into(),
        }
    }
}

impl From<Outline> for outline::Outline {
    fn from(Outline { references, before, after }: Outline) -> Self {
        let references =
            references.into_iter().map(|(sheet, area)| ReferredRows { sheet, area: area.into() });
        Self {
            references: references.collect(),
            sides: BeforeAfter::new(before.into(), after.into()),
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Side {
    filled: Vec<Area>,
    new_formulas: Vec<Position>,
    first_copies: Vec<(Position, String)>,
}

impl From<outline::Side> for Side {
    fn from(side: outline::Side) -> Self {
        let copies = side.first_copies.into_iter().map(|(at, text)| (at.into(), text));
        Self {
            filled: convert_all(side.filled),
            new_formulas: convert_all(side.new_formulas),
            first_copies: copies.collect(),
        }
    }
}

impl From<Side> for outline::Side {
    fn from(stored: Side) -> Self {
        let copies = stored.first_copies.into_iter().map(|(at, text)| (at.into(), text));
        Self {
            filled: convert_all(stored.filled),
            new_formulas: convert_all(stored.new_formulas),
            first_copies: copies.collect(),
        }
    }
}
