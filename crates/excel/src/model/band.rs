//! Whole rows or whole columns. A *line* is one row or one column, and a *band* is a run of lines.

use std::fmt;

use deskhand_base::{Failure, Result};

use super::a1::{Area, COLUMNS, Position, ROWS, column_letters};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Rows,
    Columns,
}

/// Adjacent whole rows, such as `3:5`, or adjacent whole columns, such as `B:C`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub axis: Axis,
    pub first: u32,
    pub last: u32,
}

impl Axis {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Rows => "row",
            Self::Columns => "column",
        }
    }

    /// The number of lines that a sheet has.
    pub fn length(self) -> u32 {
        match self {
            Self::Rows => ROWS,
            Self::Columns => COLUMNS,
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Rows => Self::Columns,
            Self::Columns => Self::Rows,
        }
    }

    /// The number of the line that a cell is in.
    pub fn line_of(self, position: Position) -> u32 {
        match self {
            Self::Rows => position.row,
            Self::Columns => position.column,
        }
    }

    /// The cell in which a line crosses the line `across` of the other axis.
    pub fn position(self, line: u32, across: u32) -> Position {
        match self {
            Self::Rows => Position { row: line, column: across },
            Self::Columns => Position { row: across, column: line },
        }
    }

    /// The lines that an area touches.
    pub fn band(self, area: Area) -> Band {
        Band { axis: self, first: self.line_of(area.first), last: self.line_of(area.last) }
    }

    /// A band of one line.
    pub fn line(self, line: u32) -> Band {
        Band { axis: self, first: line, last: line }
    }

    /// Groups ascending lines into bands: 2, 3 and 7 give `2:3` and `7:7`.
    pub fn bands(self, lines: &[u32]) -> impl Iterator<Item = Band> {
        lines.chunk_by(|line, next| line + 1 == *next).filter_map(move |run| {
            Some(Band { axis: self, first: *run.first()?, last: *run.last()? })
        })
    }
}

impl Band {
    /// The band that `3:5` or `B:C` means. Any other area could mean either, and is refused.
    pub fn of(area: Area) -> Result<Self> {
        let rows = Axis::Rows.band(area);
        let columns = Axis::Columns.band(area);
        match (area.height(), area.width()) {
            (ROWS, COLUMNS) => Err(Failure::invalid("That is the whole sheet.")),
            (_, COLUMNS) => Ok(rows),
            (ROWS, _) => Ok(columns),
            _ => Err(Failure::invalid(format!("{area} is neither whole rows nor whole columns."))
                .advise(format!("Give {} or {}.", rows.area(), columns.area()))),
        }
    }

    pub fn area(self) -> Area {
        match self.axis {
            Axis::Rows => Area::new(self.first, 1, self.last, COLUMNS),
            Axis::Columns => Area::new(1, self.first, ROWS, self.last),
        }
    }

    /// The shortest address: `3:5`, or `3` for one line.
    pub fn address(self) -> String {
        match self.axis {
            _ if self.count() > 1 => self.area().to_string(),
            Axis::Rows => self.first.to_string(),
            Axis::Columns => column_letters(self.first),
        }
    }

    /// The first cell of each line.
    pub fn first_cells(self) -> Area {
        match self.axis {
            Axis::Rows => self.area().corner(ROWS, 1),
            Axis::Columns => self.area().corner(1, COLUMNS),
        }
    }

    pub fn count(self) -> u32 {
        self.last - self.first + 1
    }

    /// As many lines, from `first` on.
    pub fn starting_at(self, first: u32) -> Self {
        Self { first, last: first + self.count() - 1, ..self }
    }

    pub fn contains(self, line: u32) -> bool {
        (self.first..=self.last).contains(&line)
    }

    /// Where a line is once the band has been deleted. The band's own lines are nowhere.
    pub fn line_after_deletion(self, line: u32) -> Option<u32> {
        if line < self.first {
            Some(line)
        } else if line > self.last {
            Some(line - self.count())
        } else {
            None
        }
    }

    /// Where a line is once the band has been inserted.
    pub fn line_after_insertion(self, line: u32) -> u32 {
        if line < self.first { line } else { line + self.count() }
    }

    pub fn cell_after_deletion(self, at: Position) -> Option<Position> {
        Some(self.in_line(at, self.line_after_deletion(self.axis.line_of(at))?))
    }

    pub fn cell_after_insertion(self, at: Position) -> Position {
        self.in_line(at, self.line_after_insertion(self.axis.line_of(at)))
    }

    fn in_line(self, at: Position, line: u32) -> Position {
        self.axis.position(line, self.axis.other().line_of(at))
    }

    /// Whether a reference to `area` would stay changed if the band were deleted and inserted
    /// again. For rows 3:5, `B2:B5` would stay `B2`, whereas `B2:B6` would shrink and grow back.
    pub fn cuts(self, area: Area) -> bool {
        let Self { first, last, .. } = self.axis.band(area);
        let spans_sheet = first == 1 && last == self.axis.length();
        (self.contains(first) || self.contains(last)) && !spans_sheet
    }
}

/// "rows 3:5" or "column B".
impl fmt::Display for Band {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let plural = if self.count() == 1 { "" } else { "s" };
        write!(formatter, "{}{plural} {}", self.axis.noun(), self.address())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deletion_cuts_the_references_that_end_in_it() {
        let area = |text| Area::parse(text).unwrap();
        let band = Band::of(area("3:5")).unwrap();
        assert!(["B4", "B2:B5", "B3:B9", "5:6"].iter().all(|text| band.cuts(area(text))));
        assert!(!["B2", "B2:B6", "B6:B9", "B:B"].iter().any(|text| band.cuts(area(text))));
        assert_eq!(
            [2, 3, 5, 6].map(|line| band.line_after_deletion(line)),
            [Some(2), None, None, Some(3)]
        );
        assert_eq!(
            [band, Axis::Columns.line(2)].map(|band| band.to_string()),
            ["rows 3:5", "column B"]
        );
        assert_eq!(Band::of(area("B3:C5")).unwrap_err().advice.unwrap(), "Give 3:5 or B:C.");
    }
}
