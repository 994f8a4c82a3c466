//! The two sides of a change.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BeforeAfter<T> {
    pub before: T,
    pub after: T,
}

impl<T> BeforeAfter<T> {
    pub fn new(before: T, after: T) -> Self {
        Self { before, after }
    }

    /// The sides of the change that takes this one back.
    pub fn reversed(self) -> Self {
        Self { before: self.after, after: self.before }
    }

    pub fn as_ref(&self) -> BeforeAfter<&T> {
        BeforeAfter { before: &self.before, after: &self.after }
    }

    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> BeforeAfter<U> {
        BeforeAfter { before: convert(self.before), after: convert(self.after) }
    }

    pub fn is_unchanged(&self) -> bool
    where
        T: PartialEq,
    {
        self.before == self.after
    }
}

impl<T> From<[T; 2]> for BeforeAfter<T> {
    fn from([before, after]: [T; 2]) -> Self {
        Self { before, after }
    }
}

impl<T> From<BeforeAfter<T>> for [T; 2] {
    fn from(sides: BeforeAfter<T>) -> Self {
        [sides.before, sides.after]
    }
}
