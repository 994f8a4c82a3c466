//! The three versions of something that a merge starts from.

use deskhand_base::changes::Keep;

/// We change `base` to `ours`, but somebody has made it `theirs` in the meantime.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sides<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Sides<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Sides<U> {
        Sides { base: convert(self.base), ours: convert(self.ours), theirs: convert(self.theirs) }
    }

    pub fn zip<U>(self, other: Sides<U>) -> Sides<(T, U)> {
        Sides {
            base: (self.base, other.base),
            ours: (self.ours, other.ours),
            theirs: (self.theirs, other.theirs),
        }
    }

    pub fn as_ref(&self) -> Sides<&T> {
        Sides { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }

    pub fn into_array(self) -> [T; 3] {
        [self.base, self.ours, self.theirs]
    }
}

impl<T> Sides<Option<T>> {
    pub fn transpose(self) -> Option<Sides<T>> {
        Some(Sides { base: self.base?, ours: self.ours?, theirs: self.theirs? })
    }
}

impl<T: PartialEq> Sides<T> {
    /// Whether our version is to replace theirs.
    pub fn takes_ours(&self, keep: Keep) -> bool {
        self.ours != self.base
            && self.ours != self.theirs
            && (self.theirs == self.base || keep == Keep::Ours)
    }

    /// The merge of a value that has no parts.
    pub fn merged(self, keep: Keep) -> T {
        if self.takes_ours(keep) { self.ours } else { self.theirs }
    }

    /// Whether both have changed it, each in another way.
    pub fn collides(&self) -> bool {
        self.takes_ours(Keep::Ours) && self.theirs != self.base
    }
}
