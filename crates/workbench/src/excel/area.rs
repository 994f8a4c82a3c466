//! Rectangles of cells, and their addresses. Rows and columns count from 1.

use std::ops::RangeInclusive;

use ironcalc::base::expressions::utils::{column_to_number, number_to_column, quote_name};
use ironcalc::base::types::MergedCell;

use super::Workbook;

pub const LAST_ROW: i32 = 1_048_576;
pub const LAST_COLUMN: i32 = 16_384;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Place {
    pub sheet: usize,
    pub row: i32,
    pub column: i32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub sheet: usize,
    pub top: i32,
    pub left: i32,
    pub bottom: i32,
    pub right: i32,
}

pub fn column_name(column: i32) -> String {
    number_to_column(column).unwrap_or_default()
}

/// Splits at the commas that are not inside a sheet's quoted name.
pub fn split_list(addresses: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    let is_separator = move |character| {
        quoted ^= character == '\'';
        character == ',' && !quoted
    };
    addresses.split(is_separator).map(str::trim)
}

/// The row and the column of `$B$2`, `B` or `2`.
fn corner(text: &str) -> Option<(Option<i32>, Option<i32>)> {
    let text = text.strip_prefix('$').unwrap_or(text).to_ascii_uppercase();
    let (letters, digits) = text.split_at(text.find(|it: char| !it.is_ascii_uppercase()).unwrap_or(text.len()));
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

    pub fn of_merge(sheet: usize, merge: &MergedCell) -> Self {
        Place { sheet, row: merge.row, column: merge.column }.extended(merge.height, merge.width)
    }

    /// Reads `A1`, `A1:B2`, `A:B` or `1:2`, with its corners in any order.
    pub fn parse(sheet: usize, address: &str) -> Option<Self> {
        let (from, to) = address.split_once(':').unwrap_or((address, address));
        let (rows, columns) = match (corner(from)?, corner(to)?) {
            ((Some(top), Some(left)), (Some(bottom), Some(right))) => ((top, bottom), (left, right)),
            _ if !address.contains(':') => return None,
            ((None, Some(left)), (None, Some(right))) => ((1, LAST_ROW), (left, right)),
            ((Some(top), None), (Some(bottom), None)) => ((top, bottom), (1, LAST_COLUMN)),
            _ => return None,
        };
        let (top, bottom) = (rows.0.min(rows.1), rows.0.max(rows.1));
        Some(Self { sheet, top, bottom, left: columns.0.min(columns.1), right: columns.0.max(columns.1) })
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

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        let (top, left) = (self.top.min(other.top), self.left.min(other.left));
        Self { top, left, bottom: self.bottom.max(other.bottom), right: self.right.max(other.right), ..self }
    }

    /// The address without the sheet.
    pub fn local_address(self) -> String {
        let Self { top, bottom, .. } = self;
        let (left, right) = (column_name(self.left), column_name(self.right));
        match (self.height(), self.width()) {
            (1, 1) => format!("{left}{top}"),
            (_, width) if width == LAST_COLUMN as usize => format!("{top}:{bottom}"),
            (height, _) if height == LAST_ROW as usize => format!("{left}:{right}"),
            _ => format!("{left}{top}:{right}{bottom}"),
        }
    }
}

impl Workbook {
    pub(super) fn address(&self, area: Area) -> String {
        format!("{}!{}", quote_name(&self.grid(area.sheet).name), area.local_address())
    }

    pub(super) fn addresses(&self, areas: &[Area], separator: &str) -> String {
        areas.iter().map(|area| self.address(*area)).collect::<Vec<_>>().join(separator)
    }

    /// An address, or a name that stands for one. It is on `sheet` unless it says otherwise.
    pub(super) fn resolve(&self, sheet: usize, reference: &str) -> Option<Area> {
        let name = self.names.iter().find(|name| name.name.eq_ignore_ascii_case(reference));
        let reference = name.map_or(reference, |name| &name.formula[1..]);
        let Some((name, address)) = reference.rsplit_once('!') else { return Area::parse(sheet, reference) };
        let unquoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
        let name = unquoted.map_or(name.to_owned(), |name| name.replace("''", "'"));
        Area::parse(self.sheet_named(&name)?, address)
    }
}
