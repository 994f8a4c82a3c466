//! Whole rows or whole columns.

use std::fmt;

use deskhand_base::{Failure, Result};
use serde::{Deserialize, Serialize};

use super::a1::{Area, COLUMNS, Position, ROWS};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Axis {
    Rows,
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub axis: Axis,
    pub first: u32,
    pub last: u32,
}

impl Axis {
    pub fn noun(self) -> &'static str {
        if self == Self::Rows { "row" } else { "column" }
    }

    pub fn length(self) -> u32 {
        if self == Self::Rows { ROWS } else { COLUMNS }
    }

    pub fn of(self, position: Position) -> u32 {
        if self == Self::Rows { position.row } else { position.column }
    }

    /// The rows or columns that an area touches.
    pub fn band(self, area: Area) -> Band {
        Band { axis: self, first: self.of(area.first), last: self.of(area.last) }
    }

    /// From the first to the last of some lines.
    pub fn span(self, lines: &[u32]) -> Band {
        Band { axis: self, first: lines[0], last: lines[lines.len() - 1] }
    }

    pub fn line(self, line: u32) -> Band {
        Band { axis: self, first: line, last: line }
    }
}

impl Band {
    /// Of `3:5` or `B:C`. Anything else could mean either.
    pub fn of(area: Area) -> Result<Self> {
        match (area.height(), area.width()) {
            (ROWS, COLUMNS) => Err(Failure::invalid("That is the whole sheet.")),
            (_, COLUMNS) => Ok(Axis::Rows.band(area)),
            (ROWS, _) => Ok(Axis::Columns.band(area)),
            _ => Err(Failure::invalid(format!("{area} is neither whole rows nor whole columns."))
                .advise(format!(
                    "Give {} or {}.",
                    Axis::Rows.band(area).area(),
                    Axis::Columns.band(area).area()
                ))),
        }
    }

    pub fn area(self) -> Area {
        match self.axis {
            Axis::Rows => Area::new(self.first, 1, self.last, COLUMNS),
            Axis::Columns => Area::new(1, self.first, ROWS, self.last),
        }
    }

    /// The first cell of each line.
    pub fn heads(self) -> Area {
        if self.axis == Axis::Rows {
            self.area().corner(ROWS, 1)
        } else {
            self.area().corner(1, COLUMNS)
        }
    }

    pub fn count(self) -> u32 {
        self.last - self.first + 1
    }

    pub fn has(self, line: u32) -> bool {
        (self.first..=self.last).contains(&line)
    }

    /// Where a line is once the band has been deleted.
    pub fn without(self, line: u32) -> Option<u32> {
        if line > self.last {
            Some(line - self.count())
        } else {
            (line < self.first).then_some(line)
        }
    }

    /// Where a line is once the band has been inserted.
    pub fn with(self, line: u32) -> u32 {
        if line < self.first { line } else { line + self.count() }
    }

    /// Where a cell is once the band has been inserted or deleted.
    pub fn shifted(self, at: Position, inserts: bool) -> Option<Position> {
        let line =
            if inserts { self.with(self.axis.of(at)) } else { self.without(self.axis.of(at))? };
        Some(if self.axis == Axis::Rows {
            Position { row: line, ..at }
        } else {
            Position { column: line, ..at }
        })
    }

    /// Whether a reference to `area` would not come back by deleting the band and inserting it again.
    pub fn cuts(self, area: Area) -> bool {
        let Self { first, last, .. } = self.axis.band(area);
        (self.has(first) || self.has(last)) && (first, last) != (1, self.axis.length())
    }
}

impl fmt::Display for Band {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let address = self.area().to_string();
        match address.split_once(':') {
            Some((only, _)) if self.count() == 1 => {
                write!(formatter, "{} {only}", self.axis.noun())
            }
            _ => write!(formatter, "{}s {address}", self.axis.noun()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deletion_cuts_the_references_that_end_in_it() {
        let area = |text| Area::parse(text).unwrap();
        let band = Band::of(area("3:5")).unwrap();
        assert!(["B4", "B2:B5", "B3:B9", "5:6"].iter().all(|it| band.cuts(area(it))));
        assert!(!["B2", "B2:B6", "B6:B9", "B:B"].iter().any(|it| band.cuts(area(it))));
        assert_eq!([2, 3, 5, 6].map(|line| band.without(line)), [Some(2), None, None, Some(3)]);
        assert_eq!(
            [band, Axis::Columns.line(2)].map(|band| band.to_string()),
            ["rows 3:5", "column B"]
        );
        assert_eq!(Band::of(area("B3:C5")).unwrap_err().advice.unwrap(), "Give 3:5 or B:C.");
    }
}
