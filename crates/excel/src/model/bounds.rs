//! The place and size of what floats over the cells, such as a chart. All lengths are in points.

#[derive(Clone, Copy, PartialEq)]
pub struct Point {
    pub left: f64,
    pub top: f64,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Bounds {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Bounds {
    pub fn size(self) -> Size {
        Size { width: self.width, height: self.height }
    }

    /// The same top left corner with another size.
    pub fn resized(self, Size { width, height }: Size) -> Self {
        Self { width, height, ..self }
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.left + other.width
            && other.left < self.left + self.width
            && self.top < other.bottom()
            && other.top < self.bottom()
    }
}
