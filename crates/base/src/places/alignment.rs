//! Where each line of an earlier sequence is in a later one.

use super::{Line, matching};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    /// The line has this index now. Some of its parts may have changed.
    At(usize),
    /// Something unlike it stands in its place: it was typed over, or deleted for another.
    Replaced(usize),
    Gone,
    /// It cannot be told from another line, or more than one story fits.
    Unclear,
}

impl Whereabouts {
    /// The index of the line, or of what has replaced it.
    pub fn index(self) -> Option<usize> {
        match self {
            Self::At(index) | Self::Replaced(index) => Some(index),
            Self::Gone | Self::Unclear => None,
        }
    }
}

/// Identical lines that could not be told apart, by their indexes then and now.
#[derive(Clone, Debug, Default)]
pub(super) struct Twins {
    pub then: Vec<usize>,
    pub now: Vec<usize>,
}

#[derive(Clone, Debug)]
pub struct Alignment {
    lines: Vec<Whereabouts>,
    now_len: usize,
    twins: Vec<Twins>,
}

impl Alignment {
    /// Follows lines through insertions, deletions, moves, sorts and changes within them. The time
    /// grows with n log n.
    pub fn between(then: &[Line], now: &[Line]) -> Self {
        if then.iter().map(Line::hash).eq(now.iter().map(Line::hash)) {
            return Self::unchanged(then.len());
        }
        let (lines, twins) = matching::find(then, now);
        Self { lines, now_len: now.len(), twins }
    }

    pub fn unchanged(len: usize) -> Self {
        Self { lines: (0..len).map(Whereabouts::At).collect(), now_len: len, twins: Vec::new() }
    }

    pub fn then_len(&self) -> usize {
        self.lines.len()
    }

    pub fn now_len(&self) -> usize {
        self.now_len
    }

    pub fn line(&self, index: usize) -> Whereabouts {
        self.lines.get(index).copied().unwrap_or(Whereabouts::Unclear)
    }

    /// For each line of the later sequence, the index that it had, unless it is new or unclear.
    pub fn origins(&self) -> Vec<Option<usize>> {
        let mut origins = vec![None; self.now_len];
        for (then, whereabouts) in self.lines.iter().enumerate() {
            if let Some(origin) = whereabouts.index().and_then(|now| origins.get_mut(now)) {
                *origin = Some(then);
            }
        }
        origins
    }

    /// Places identical lines in their order, where it makes no difference which is which.
    /// `are_interchangeable` says that of two earlier indexes, for instance because both lines get
    /// the same edit.
    pub fn pair_twins(&mut self, are_interchangeable: impl Fn(usize, usize) -> bool) {
        for twins in std::mem::take(&mut self.twins) {
            let Twins { then, now } = &twins;
            // With more of them than before, some are somebody's copies.
            let is_pairable = now.len() <= then.len()
                && then.windows(2).all(|pair| are_interchangeable(pair[0], pair[1]));
            if !is_pairable {
                self.twins.push(twins);
                continue;
            }
            for (nth, &index) in then.iter().enumerate() {
                self.lines[index] =
                    now.get(nth).map_or(Whereabouts::Gone, |&at| Whereabouts::At(at));
            }
        }
    }
}
