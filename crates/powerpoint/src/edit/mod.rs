//! PowerPoint's edits. Each is made in place where the API can, and otherwise by importing the slide again.

mod editor;
pub mod import;
pub mod order;
mod orphans;
pub mod pen;
pub mod route;
pub mod swap;
pub mod words;

use deskhand_base::changes::{self, Change, Fact, Place, Preview};
use deskhand_base::text::{count, list};
use serde::{Deserialize, Serialize};

use self::order::{Order, Strays};
use self::swap::Swap;
use self::words::Words;
use super::telling::quote;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Edit {
    Words(Words),
    Swap(Box<Swap>),
    Order(Order),
    Strays(Strays),
}

fn reversed(sides: &[Vec<String>; 2]) -> [Vec<String>; 2] {
    [sides[1].clone(), sides[0].clone()]
}

impl changes::Edit for Edit {
    fn inverse(&self) -> Self {
        match self {
            Self::Words(it) => Self::Words(Words {
                spot: it.spot.clone(),
                rewrite: it.rewrite.inverse(),
                flaws: Vec::new(),
            }),
            Self::Swap(it) => Self::Swap(it.inverse().into()),
            Self::Order(it) => {
                Self::Order(Order { orders: reversed(&it.orders), is_unplanned: false })
            }
            Self::Strays(it) => Self::Strays(Strays { strays: reversed(&it.strays) }),
        }
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Words(it) => it.rewrite.is_empty(),
            Self::Swap(it) => it.is_empty,
            Self::Order(Order { orders: [before, after], .. })
            | Self::Strays(Strays { strays: [before, after] }) => before == after,
        }
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        match (self, whole) {
            (Self::Words(own), Self::Words(whole)) => own.rewrite.is_part_of(&whole.rewrite),
            (Self::Swap(own), _) => own.is_as_planned,
            (Self::Order(own), _) => !own.is_unplanned,
            _ => true,
        }
    }

    fn describe(&self) -> Change {
        let table = |label: &str, reference: Option<&String>, facts| Change {
            place: Place {
                label: label.to_owned(),
                reference: reference.cloned().unwrap_or_default(),
            },
            preview: Preview::Table { facts, grid: None },
        };
        match self {
            Self::Words(it) => Change { place: it.spot.place(), preview: (&it.rewrite).into() },
            Self::Swap(it) => it.describe(),
            Self::Order(it) => {
                let moved = it.moved();
                let fact = |(_, from, to): &(_, usize, usize)| Fact {
                    what: "Slide".to_owned(),
                    before: from.to_string(),
                    after: to.to_string(),
                };
                table(
                    "The order of the slides",
                    moved.first().map(|it| &it.0),
                    moved.iter().map(fact).collect(),
                )
            }
            Self::Strays(Strays { strays }) => {
                let [before, after] = strays.each_ref().map(|it| it.len().to_string());
                table(
                    "Spare copies of slides",
                    strays.iter().flatten().next(),
                    vec![Fact { what: "Slides".to_owned(), before, after }],
                )
            }
        }
    }

    fn report(&self) -> String {
        match self {
            Self::Words(it) => {
                format!("{}: {}", it.spot.name(), quote(&it.rewrite.after(), usize::MAX))
            }
            Self::Swap(it) => it.report.clone(),
            Self::Order(it) => {
                let moved = it
                    .moved()
                    .into_iter()
                    .map(|(id, from, to)| format!("slide {from}, id {id}, is now slide {to}"));
                format!("Moved: {}. The slides between have new numbers too.", list(moved, 200))
            }
            Self::Strays(it) => {
                format!("{} left beside the originals.", count(it.strays[1].len(), "spare slide"))
            }
        }
    }

    fn problems(&self) -> Vec<String> {
        match self {
            Self::Words(it) => it.new_typos(),
            Self::Swap(it) => it.slips.clone(),
            _ => Vec::new(),
        }
    }

    fn remarks(&self) -> Vec<String> {
        if let Self::Swap(it) = self { it.remarks.clone() } else { Vec::new() }
    }
}
