//! Rectangles of cells, and their addresses. Rows and columns count from 1.

use std::ops::RangeInclusive;

use ironcalc::base::expressions::utils::{column_to_number, number_to_column};

pub const LAST_ROW: i32 = 1_048_576;
pub const LAST_COLUMN: i32 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub sheet: usize,
    pub row: i32,
    pub column: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Area {
    pub sheet: usize,
    pub top: i32,
    pub left: i32,
    pub bottom: i32,
    pub right: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    Rows,
    Columns,
}

impl Axis {
    pub fn other(self) -> Self {
        if self == Self::Rows { Self::Columns } else { Self::Rows }
    }

    pub fn last(self) -> i32 {
        if self == Self::Rows { LAST_ROW } else { LAST_COLUMN }
    }
}

pub fn column_name(column: i32) -> String {
    number_to_column(column).unwrap_or_default()
}

/// The row and the column of `$B$2`, `B` or `2`.
fn corner(text: &str) -> Option<(Option<i32>, Option<i32>)> {
    let text = text.strip_prefix('$').unwrap_or(text).to_ascii_uppercase();
    let (letters, digits) = text.split_at(
        text.find(|character: char| !character.is_ascii_uppercase()).unwrap_or(text.len()),
    );
    let column = match letters.len() {
        0 => None,
        1..=3 => Some(column_to_number(letters).ok().filter(|column| *column <= LAST_COLUMN)?),
        _ => return None,
    };
    let row = match digits.strip_prefix('$').unwrap_or(digits) {
        _ if digits.is_empty() => None,
        digits if digits.starts_with('+') => return None,
        digits => Some(digits.parse().ok().filter(|row| (1..=LAST_ROW).contains(row))?),
    };
    Some((row, column))
}

impl Place {
    /// How a sheet's own maps are keyed.
    pub fn key(self) -> (i32, i32) {
        (self.row, self.column)
    }

    /// The cell so many rows down and columns across, if the sheet has it.
    pub fn offset(self, rows: i32, columns: i32) -> Option<Self> {
        let row = self.row.saturating_add(rows);
        let column = self.column.saturating_add(columns);
        if (1..=LAST_ROW).contains(&row) && (1..=LAST_COLUMN).contains(&column) {
            Some(Self { row, column, ..self })
        } else {
            None
        }
    }

    pub fn address(self) -> String {
        format!("{}{}", column_name(self.column), self.row)
    }

    pub fn area(self) -> Area {
        self.extended(1, 1)
    }

    pub fn extended(self, rows: i32, columns: i32) -> Area {
        let Self { sheet, row, column } = self;
        Area { sheet, top: row, left: column, bottom: row + rows - 1, right: column + columns - 1 }
    }
}

impl Area {
    pub fn whole(sheet: usize) -> Self {
        Self { sheet, top: 1, left: 1, bottom: LAST_ROW, right: LAST_COLUMN }
    }

    /// Reads `A1`, `A1:B2`, `A:B` or `1:2`, with its corners in any order.
    pub fn parse(sheet: usize, address: &str) -> Option<Self> {
        let (from, to) = address.split_once(':').unwrap_or((address, address));
        let (rows, columns) = match (corner(from)?, corner(to)?) {
            ((Some(top), Some(left)), (Some(bottom), Some(right))) => {
                ((top, bottom), (left, right))
            }
            _ if !address.contains(':') => return None,
            ((None, Some(left)), (None, Some(right))) => ((1, LAST_ROW), (left, right)),
            ((Some(top), None), (Some(bottom), None)) => ((top, bottom), (1, LAST_COLUMN)),
            _ => return None,
        };
        let top = rows.0.min(rows.1);
        let bottom = rows.0.max(rows.1);
        Some(Self {
            sheet,
            top,
            bottom,
            left: columns.0.min(columns.1),
            right: columns.0.max(columns.1),
        })
    }

    pub fn first(self) -> Place {
        self.at(self.top, self.left)
    }

    pub fn at(self, row: i32, column: i32) -> Place {
        Place { sheet: self.sheet, row, column }
    }

    pub fn rows(self) -> RangeInclusive<i32> {
        self.top..=self.bottom
    }

    pub fn columns(self) -> RangeInclusive<i32> {
        self.left..=self.right
    }

    pub fn places(self) -> impl Iterator<Item = Place> {
        self.rows().flat_map(move |row| self.columns().map(move |column| self.at(row, column)))
    }

    pub fn height(self) -> usize {
        (self.bottom - self.top + 1) as usize
    }

    pub fn width(self) -> usize {
        (self.right - self.left + 1) as usize
    }

    /// Whether it is whole rows or whole columns.
    pub fn is_unbounded(self) -> bool {
        self.height() == LAST_ROW as usize || self.width() == LAST_COLUMN as usize
    }

    pub fn contains(self, place: Place) -> bool {
        self.overlaps(place.area())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.sheet == other.sheet
            && self.top.max(other.top) <= self.bottom.min(other.bottom)
            && self.left.max(other.left) <= self.right.min(other.right)
    }

    pub fn covers(self, other: Self) -> bool {
        self.intersection(other) == Some(other)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let top = self.top.max(other.top);
        let left = self.left.max(other.left);
        let bottom = self.bottom.min(other.bottom);
        let right = self.right.min(other.right);
        if self.overlaps(other) { Some(Self { top, left, bottom, right, ..self }) } else { None }
    }

    /// What is left when `hole` is cut out.
    pub fn without(self, hole: Self) -> Vec<Self> {
        let Some(hole) = self.intersection(hole) else { return vec![self] };
        let pieces = [
            Self { bottom: hole.top - 1, ..self },
            Self { left: self.left, right: hole.left - 1, ..hole },
            Self { left: hole.right + 1, right: self.right, ..hole },
            Self { top: hole.bottom + 1, ..self },
        ];
        pieces
            .into_iter()
            .filter(|piece| piece.top <= piece.bottom && piece.left <= piece.right)
            .collect()
    }

    pub fn size(self) -> usize {
        self.height() * self.width()
    }

    /// Its first and last row, or column.
    pub fn span(self, axis: Axis) -> (i32, i32) {
        if axis == Axis::Rows { (self.top, self.bottom) } else { (self.left, self.right) }
    }

    pub fn lines(self, axis: Axis) -> RangeInclusive<i32> {
        self.first_line(axis)..=self.last_line(axis)
    }

    /// The number of the first row, or of the first column.
    pub fn first_line(self, axis: Axis) -> i32 {
        let (first, _) = self.span(axis);
        first
    }

    /// The number of the last row, or of the last column.
    pub fn last_line(self, axis: Axis) -> i32 {
        let (_, last) = self.span(axis);
        last
    }

    pub fn with_span(self, axis: Axis, (first, last): (i32, i32)) -> Self {
        match axis {
            Axis::Rows => Self { top: first, bottom: last, ..self },
            Axis::Columns => Self { left: first, right: last, ..self },
        }
    }

    /// Its part of one row, or column.
    pub fn line(self, axis: Axis, number: i32) -> Self {
        self.with_span(axis, (number, number))
    }

    /// Whether it is whole rows, or whole columns.
    pub fn is_whole(self, axis: Axis) -> bool {
        self.span(axis.other()) == (1, axis.other().last())
    }

    /// The address without the sheet, as the file has it, where whole rows and columns have corners
    /// too.
    pub fn corners(self) -> String {
        let first = self.first().address();
        let last = self.at(self.bottom, self.right).address();
        if self.size() == 1 { first } else { format!("{first}:{last}") }
    }

    /// The address without the sheet, as in `$A$1:$B$2`.
    pub fn absolute(self) -> String {
        let fix = |corner: &str| match corner.find(|character: char| character.is_ascii_digit()) {
            Some(digits @ 1..) => format!("${}${}", &corner[..digits], &corner[digits..]),
            _ => format!("${corner}"),
        };
        self.local_address().split(':').map(fix).collect::<Vec<_>>().join(":")
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        let top = self.top.min(other.top);
        let left = self.left.min(other.left);
        Self {
            top,
            left,
            bottom: self.bottom.max(other.bottom),
            right: self.right.max(other.right),
            ..self
        }
    }

    /// The address without the sheet.
    pub fn local_address(self) -> String {
        let Self { top, bottom, .. } = self;
        let left = column_name(self.left);
        let right = column_name(self.right);
        match (self.height(), self.width()) {
            (1, 1) => format!("{left}{top}"),
            (_, width) if width == LAST_COLUMN as usize => format!("{top}:{bottom}"),
            (height, _) if height == LAST_ROW as usize => format!("{left}:{right}"),
            _ => format!("{left}{top}:{right}{bottom}"),
        }
    }
}
