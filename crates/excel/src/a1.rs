//! A1 notation.

use std::fmt;
use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use deskhand_ooxml::column_letters;

pub const ROWS: u32 = 1_048_576;
pub const COLUMNS: u32 = 16_384;

/// Counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub first: Position,
    pub last: Position,
}

pub fn column_number(letters: &str) -> Option<u32> {
    let is_letters =
        (1..=3).contains(&letters.len()) && letters.bytes().all(|byte| byte.is_ascii_alphabetic());
    let number = || {
        letters
            .bytes()
            .fold(0, |number, byte| number * 26 + u32::from(byte.to_ascii_uppercase() - b'A') + 1)
    };
    is_letters.then(number).filter(|&number| number <= COLUMNS)
}

pub fn row_number(digits: &str) -> Option<u32> {
    digits.parse().ok().filter(|row| (1..=ROWS).contains(row) && !digits.starts_with('+'))
}

impl Position {
    pub fn area(self) -> Area {
        Area { first: self, last: self }
    }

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
        Self {
            first: Position { row: top, column: left },
            last: Position { row: bottom, column: right },
        }
    }

    /// `B2`, `$A$1:c9`, `A:C` or `3:5`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('$', "");
        let Some((from, to)) = text.split_once(':') else {
            return Self::around([Position::parse(text.trim())?]);
        };
        let ends = |parse: &dyn Fn(&str, u32) -> Option<Position>, far| {
            Self::around([parse(from.trim(), 1)?, parse(to.trim(), far)?])
        };
        ends(&|text, _| Position::parse(text), 0)
            .or_else(|| {
                ends(&|text, row| Some(Position { row, column: column_number(text)? }), ROWS)
            })
            .or_else(|| {
                ends(&|text, column| Some(Position { row: row_number(text)?, column }), COLUMNS)
            })
    }

    /// The areas of an address from Office, such as `'A, B'!A1:B2,'A, B'!D4`.
    pub fn all_in(address: &str) -> Vec<Self> {
        let unquoted: String = address.split('\'').step_by(2).collect();
        unquoted
            .split([',', ';'])
            .filter_map(|area| Self::parse(area.rsplit('!').next()?))
            .collect()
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
        positions.into_iter().map(Position::area).reduce(join)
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
        self.overlap(position.area()).is_some()
    }

    pub fn covers(self, other: Self) -> bool {
        self.contains(other.first) && self.contains(other.last)
    }

    pub fn overlap(self, other: Self) -> Option<Self> {
        let (top, left) =
            (self.first.row.max(other.first.row), self.first.column.max(other.first.column));
        let (bottom, right) =
            (self.last.row.min(other.last.row), self.last.column.min(other.last.column));
        (top <= bottom && left <= right).then(|| Self::new(top, left, bottom, right))
    }

    /// Its top left corner, at most so large.
    pub fn corner(self, rows: u32, columns: u32) -> Self {
        let Position { row, column } = self.first;
        Self::new(
            row,
            column,
            row + self.height().min(rows) - 1,
            column + self.width().min(columns) - 1,
        )
    }

    /// Its rows from `row` on, if there are any.
    pub fn rows_from(self, row: u32) -> Option<Self> {
        self.overlap(Self::new(row, 1, ROWS, COLUMNS))
    }

    /// So many rows and columns from `first` on, as far as the sheet goes.
    pub fn sized(first: Position, rows: u32, columns: u32) -> Self {
        Self { first, last: Self::ALL.last }.corner(rows, columns)
    }

    pub fn row(self, row: u32) -> Self {
        Self::new(row, self.first.column, row, self.last.column)
    }

    pub fn column(self, column: u32) -> Self {
        Self::new(self.first.row, column, self.last.row, column)
    }

    /// From the top, in whole rows, with at most so many cells in each unless one row has more.
    pub fn pieces(self, cells: u32) -> impl Iterator<Item = Self> {
        let rows = (cells / self.width()).max(1);
        (self.first.row..=self.last.row)
            .step_by(rows as usize)
            .filter_map(move |row| Some(self.rows_from(row)?.corner(rows, COLUMNS)))
    }

    /// The same cells in the same order, as two areas.
    pub fn halves(self) -> Option<[Self; 2]> {
        let (first, start) = match (self.height() / 2, self.width() / 2) {
            (0, 0) => return None,
            (0, columns) => (
                self.corner(1, columns),
                Position { column: self.first.column + columns, ..self.first },
            ),
            (rows, _) => {
                (self.corner(rows, COLUMNS), Position { row: self.first.row + rows, ..self.first })
            }
        };
        Some([first, Self { first: start, last: self.last }])
    }

    /// Where a position stands among [`Self::positions`].
    pub fn index(self, Position { row, column }: Position) -> usize {
        (row - self.first.row) as usize * self.width() as usize
            + (column - self.first.column) as usize
    }

    /// Row by row.
    pub fn positions(self) -> impl Iterator<Item = Position> {
        let row = move |row| {
            (self.first.column..=self.last.column).map(move |column| Position { row, column })
        };
        (self.first.row..=self.last.row).flat_map(row)
    }

    pub fn on(self, sheet: &str) -> String {
        format!("{}!{self}", quote(sheet))
    }

    /// With dollar signs, as a name or a list of choices needs it.
    pub fn fixed(self) -> String {
        let fix = |end: &str| match end.find(|c: char| c.is_ascii_digit()) {
            Some(at @ 1..) => format!("${}${}", &end[..at], &end[at..]),
            _ => format!("${end}"),
        };
        self.to_string().split(':').map(fix).collect::<Vec<_>>().join(":")
    }
}

impl fmt::Display for Area {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { first, last } = *self;
        match (self.height(), self.width()) {
            (1, 1) => first.fmt(formatter),
            (_, COLUMNS) => write!(formatter, "{}:{}", first.row, last.row),
            (ROWS, _) => write!(
                formatter,
                "{}:{}",
                column_letters(first.column),
                column_letters(last.column)
            ),
            _ => write!(formatter, "{first}:{last}"),
        }
    }
}

/// The sheet and the area of `Sales!A1:B2` or `A1:B2`.
pub fn split(reference: &str) -> Option<(Option<String>, Area)> {
    match reference.trim().trim_start_matches('=').rsplit_once('!') {
        Some((sheet, address)) => Some((Some(unquote(sheet)), Area::parse(address)?)),
        None => Some((None, Area::parse(reference.trim().trim_start_matches('='))?)),
    }
}

/// The parts of a list of references, whose sheets and columns can have commas in their names.
pub fn split_list(references: &str) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut depth) = (false, 0);
    references.split(move |c| {
        depth += if is_quoted { 0 } else { i32::from(c == '[') - i32::from(c == ']') };
        is_quoted ^= c == '\'' && depth == 0;
        c == ',' && !is_quoted && depth == 0
    })
}

pub fn quote(sheet: &str) -> String {
    let is_plain = sheet.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !sheet.starts_with(|c: char| c.is_ascii_digit())
        && Position::parse(sheet).is_none();
    if is_plain { sheet.to_owned() } else { format!("'{}'", sheet.replace('\'', "''")) }
}

pub fn unquote(sheet: &str) -> String {
    sheet
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''))
        .map_or_else(|| sheet.to_owned(), |name| name.replace("''", "'"))
}

/// Every `Sheet!A1` in prose. A bare `Q1` is too often a word to become a link.
pub fn references(text: &str) -> Vec<(Range<usize>, String)> {
    /// In bytes, of a sheet's 31 characters with their quote.
    const LONGEST_NAME: usize = 125;
    let found = text.match_indices('!').filter_map(|(bang, _)| {
        let (before, after) = (&text[..bang], &text[bang + 1..]);
        let start = match before.strip_suffix('\'') {
            Some(name) => name
                .rmatch_indices('\'')
                .map(|(at, _)| at)
                .take_while(|at| name.len() - at <= LONGEST_NAME)
                .find(|&at| !name[..at].ends_with(|c: char| c == '\'' || c.is_alphanumeric()))?,
            None => before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len(),
        };
        let rest =
            after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '$' | ':'));
        let address = after[..after.len() - rest.len()].trim_end_matches(':');
        let range = start..bang + 1 + address.len();
        (start < bang && Area::parse(address).is_some())
            .then(|| (range.clone(), text[range].to_owned()))
    });
    found.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_an_area_is_read() {
        for (typed, expected) in
            [("b2", "B2"), ("$C$9 : a1", "A1:C9"), ("Z1:AA1048576", "Z:AA"), ("5:3", "3:5")]
        {
            assert_eq!(Area::parse(typed).unwrap().to_string(), expected);
        }
        for typed in
            ["", "A", "3", "A0", "XFE1", "A1048577", "A1:B", "A1,B2", "é1", "A+1", "A1:B2:C3"]
        {
            assert_eq!(Area::parse(typed), None, "{typed}");
        }
    }

    #[test]
    fn pieces_and_halves_keep_every_cell_once_and_in_order() {
        let area = Area::new(2, 3, 9, 5);
        let joined =
            |parts: Vec<Area>| parts.into_iter().flat_map(Area::positions).collect::<Vec<_>>();
        for parts in
            [area.pieces(1).collect(), area.pieces(10).collect(), area.halves().unwrap().to_vec()]
        {
            assert_eq!(joined(parts), joined(vec![area]));
        }
        assert_eq!([area, Area::new(1, 2, ROWS, 2)].map(Area::fixed), ["$C$2:$E$9", "$B:$B"]);
        assert_eq!(
            Vec::from_iter(split_list("'a,b'!A1,T[c',d],B2")),
            ["'a,b'!A1", "T[c',d]", "B2"]
        );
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
        assert_eq!(
            found.into_iter().map(|it| it.1).collect::<Vec<_>>(),
            ["Sales!B2:B9", "'Bob''s data'!$A$1"]
        );
    }
}
