//! The formatting of what a paragraph is in or holds: its cell, row and table, its pictures and the
//! section that it ends. It is known only as far as it takes to tell that it has changed.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LayoutPart {
    Cell,
    Width,
    Row,
    Table,
    /// A table's style and its header rows.
    TableStyle,
    Pictures,
    Section,
}

impl LayoutPart {
    pub const ALL: [Self; 7] = [
        Self::Cell,
        Self::Width,
        Self::Row,
        Self::Table,
        Self::TableStyle,
        Self::Pictures,
        Self::Section,
    ];

    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cell => "cells' shading, borders or alignment",
            Self::Width => "column widths",
            Self::Row => "row settings",
            Self::Table => "the table's borders or position",
            Self::TableStyle => "the table's style",
            Self::Pictures => "pictures",
            Self::Section => "the page setup",
        }
    }
}

/// A hash for each part, which is 0 where nothing is set. Journals hold these, in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layout(pub [u32; 7]);

impl Layout {
    pub fn add(&mut self, part: LayoutPart, hash: u32) {
        self.0[part as usize] = self.0[part as usize].wrapping_add(hash);
    }

    pub fn add_all(&mut self, other: Self) {
        for part in LayoutPart::ALL {
            self.add(part, other.0[part as usize]);
        }
    }

    pub fn differences(self, other: Self) -> impl Iterator<Item = LayoutPart> {
        let differs = move |&part: &LayoutPart| self.0[part as usize] != other.0[part as usize];
        LayoutPart::ALL.into_iter().filter(differs)
    }
}
