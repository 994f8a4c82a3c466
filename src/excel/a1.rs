//! A1 notation.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub const ROWS: u32 = 1_048_576;
pub const COLUMNS: u32 = 16_384;

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub first: Position,
    pub last: Position,
}

pub fn column_number(letters: &str) -> Option<u32> {
    let is_letters = (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    let number =
        || letters.bytes().fold(0, |number, byte| number * 26 + u32::from(byte.to_ascii_uppercase() - b'A') + 1);
    is_letters.then(number).filter(|&number| number <= COLUMNS)
}

pub fn row_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|row| (1..=ROWS).contains(row) && !digits.starts_with('+'))
}

pub fn column_letters(number: u32) -> String {
    if number == 0 {
        String::new()
    } else {
        format!("{}{}", column_letters((number - 1) / 26), char::from(b'A' + ((number - 1) % 26) as u8))
    }
}

impl Position {
    pub fn parse(text: &str) -> Option<Self> {
        let (letters, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        Some(Self { row: row_number(digits)?, column: column_number(letters)? })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", column_letters(self.column), self.row)
    }
}

impl Area {
    pub const ALL: Self = Self::new(1, 1, ROWS, COLUMNS);

    pub const fn new(top: u32, left: u32, bottom: u32, right: u32) -> Self {
        Self { first: Position { row: top, column: left }, last: Position { row: bottom, column: right } }
    }

    /// `B2`, `$A$1:c9`, `A:C` or `3:5`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('$', "");
        let Some((from, to)) = text.split_once(':') else { return Self::around([Position::parse(text.trim())?]) };
        let ends = |parse: &dyn Fn(&str, u32) -> Option<Position>, far| {
            Self::around([parse(from.trim(), 1)?, parse(to.trim(), far)?])
        };
        ends(&|text, _| Position::parse(text), 0)
            .or_else(|| ends(&|text, row| Some(Position { row, column: column_number(text)? }), ROWS))
            .or_else(|| ends(&|text, column| Some(Position { row: row_number(text)?, column }), COLUMNS))
    }

    /// The areas of an address from Office, such as `'A, B'!A1:B2,'A, B'!D4`.
    pub fn all_in(address: &str) -> Vec<Self> {
        let unquoted: String = address.split('\'').step_by(2).collect();
        unquoted.split([',', ';']).filter_map(|area| Self::parse(area.rsplit('!').next()?)).collect()
    }

    pub fn around(positions: impl IntoIterator<Item = Position>) -> Option<Self> {
        let join = |a: Self, b: Self| {
            Self::new(
                a.first.row.min(b.first.row),
                a.first.column.min(b.first.column),
                a.last.row.max(b.last.row),
                a.last.column.max(b.last.column),
            )
        };
        positions.into_iter().map(|position| Self { first: position, last: position }).reduce(join)
    }

    pub fn height(self) -> u32 {
        self.last.row - self.first.row + 1
    }

    pub fn width(self) -> u32 {
        self.last.column - self.first.column + 1
    }

    pub fn cells(self) -> u64 {
        u64::from(self.height()) * u64::from(self.width())
    }

    pub fn contains(self, position: Position) -> bool {
        self.overlap(Self { first: position, last: position }).is_some()
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (top, left) = (self.first.row.max(other.first.row), self.first.column.max(other.first.column));
        let (bottom, right) = (self.last.row.min(other.last.row), self.last.column.min(other.last.column));
        (top <= bottom && left <= right).then(|| Self::new(top, left, bottom, right))
    }

    /// Its top left corner, at most so large.
    pub fn corner(self, rows: u32, columns: u32) -> Self {
        let Position { row, column } = self.first;
        Self::new(row, column, row + self.height().min(rows) - 1, column + self.width().min(columns) - 1)
    }

    /// Its rows from `row` on, if there are any.
    pub fn rows_from(self, row: u32) -> Option<Self> {
        self.overlap(Self::new(row, 1, ROWS, COLUMNS))
    }

    /// Row by row.
    pub fn positions(self) -> impl Iterator<Item = Position> {
        let row = move |row| (self.first.column..=self.last.column).map(move |column| Position { row, column });
        (self.first.row..=self.last.row).flat_map(row)
    }

    pub fn on(self, sheet: &str) -> String {
        let is_plain = sheet.chars().all(|c| c.is_alphanumeric() || c == '_')
            && !sheet.starts_with(|c: char| c.is_ascii_digit())
            && Position::parse(sheet).is_none();
        if is_plain { format!("{sheet}!{self}") } else { format!("'{}'!{self}", sheet.replace('\'', "''")) }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if self.first == self.last {
            self.first.fmt(formatter)
        } else {
            write!(formatter, "{}:{}", self.first, self.last)
        }
    }
}

pub fn unquote(sheet: &str) -> String {
    sheet
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
        .map_or_else(|| sheet.to_owned(), |name| name.replace("''", "'"))
}

/// Every `Sheet!A1` in prose. A bare `Q1` is too often a word to become a link.
pub fn references(text: &str) -> Vec<(Range<usize>, String)> {
    let found = text.match_indices('!').filter_map(|(bang, _)| {
        let (before, after) = (&text[..bang], &text[bang + 1..]);
        let start = match before.strip_suffix('\'') {
            Some(name) => name
                .rmatch_indices('\'')
                .map(|(at, _)| at)
                .find(|&at| !name[..at].ends_with(|c: char| c == '\'' || c.is_alphanumeric()))?,
            None => before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len(),
        };
        let rest = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '$' | ':'));
        let address = after[..after.len() - rest.len()].trim_end_matches(':');
        let range = start..bang + 1 + address.len();
        (start < bang && Area::parse(address).is_some()).then(|| (range.clone(), text[range].to_owned()))
    });
    found.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_area_is_read() {
        for (typed, expected) in [("b2", "B2"), ("$C$9 : a1", "A1:C9"), ("Z:AA", "Z1:AA1048576"), ("3:5", "A3:XFD5")] {
            assert_eq!(Area::parse(typed).unwrap().to_string(), expected);
        }
        for typed in ["", "A", "3", "A0", "XFE1", "A1048577", "A1:B", "A1,B2", "é1", "A+1", "A1:B2:C3"] {
            assert_eq!(Area::parse(typed), None, "{typed}");
        }
    }

    #[test]
    fn sheet_names_survive_quoting() {
        let area = Area::new(1, 1, 2, 2);
        for name in ["Sales", "Q1", "2024", "Bob's, B2!"] {
            let address = area.on(name);
            assert_eq!(unquote(address.rsplit_once('!').unwrap().0), name);
            assert_eq!(Area::all_in(&format!("{address},{address}")), [area, area]);
        }
    }

    #[test]
    fn only_references_with_a_sheet_are_found_in_prose() {
        let found = references("In Q1, Sales!B2:B9: and 'Bob''s data'!$A$1. Wow!Great !A1");
        assert_eq!(found.into_iter().map(|it| it.1).collect::<Vec<_>>(), ["Sales!B2:B9", "'Bob''s data'!$A$1"]);
    }
}
