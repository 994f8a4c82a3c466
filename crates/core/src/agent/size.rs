//! How much work a message may take. Decided locally, without a model.

use serde::{Deserialize, Serialize};

use crate::changes::Direction;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Size {
    Direct,
    #[default]
    Standard,
    Deep,
}

impl Size {
    pub fn name(self) -> &'static str {
        match self {
            Self::Direct => "direct",
            Self::Standard => "standard",
            Self::Deep => "deep",
        }
    }

    pub(super) fn step_limit(self) -> u32 {
        match self {
            Self::Direct => 0,
            Self::Standard => 20,
            Self::Deep => 100,
        }
    }

    pub(super) fn larger(self) -> Option<Self> {
        (self == Self::Standard).then_some(Self::Deep)
    }
}

/// The whole message is "undo" or "redo".
pub(super) fn direct(message: &str) -> Option<Direction> {
    match message.trim().trim_end_matches(['.', '!']).to_lowercase().as_str() {
        "undo" => Some(Direction::Undo),
        "redo" => Some(Direction::Redo),
        _ => None,
    }
}
