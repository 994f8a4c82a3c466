//! Cell addresses in A1 notation, and the rectangles of cells that they name.

use std::fmt;
use std::ops::Range;

pub use deskhand_ooxml::column_letters;

/// The number of rows of a sheet.
pub const ROWS: u32 = 1_048_576;
/// The number of columns of a sheet.
pub const COLUMNS: u32 = 16_384;

/// One cell. Rows and columns count from 1, and positions are ordered row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub row: u32,
    pub column: u32,
}

/// A rectangle of cells, from its top left cell to its bottom right one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub first: Position,
    pub last: Position,
}

/// A reference such as `Sales!A1:B2` or `A1:B2`.
pub struct Address {
    pub sheet: Option<String>,
    pub area: Area,
}

/// The number of a column: 28 for `AB`.
pub fn column_number(letters: &str) -> Option<u32> {
    if !(1..=3).contains(&letters.len()) || !letters.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        return None;
    }
    let number = letters
        .bytes()
        .fold(0, |number, byte| number * 26 + u32::from(byte.to_ascii_uppercase() - b'A') + 1);
    (number <= COLUMNS).then_some(number)
}

pub fn row_number(digits: &str) -> Option<u32> {
    if digits.starts_with('+') {
        return None;
    }
    digits.parse().ok().filter(|row| (1..=ROWS).contains(row))
}

impl Position {
    pub const A1: Self = Self { row: 1, column: 1 };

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

    /// An area of this size that starts at `first`, cut off at the edge of the sheet.
    pub fn sized(first: Position, rows: u32, columns: u32) -> Self {
        Self { first, last: Self::ALL.last }.corner(rows, columns)
    }

    /// Reads `B2`, `$A$1:c9`, `A:C` or `3:5`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.replace('$', "");
        let Some((from, to)) = text.split_once(':') else {
            return Position::parse(text.trim()).map(Position::area);
        };
        let from = from.trim();
        let to = to.trim();
        if let (Some(from), Some(to)) = (Position::parse(from), Position::parse(to)) {
            return Self::around([from, to]);
        }
        if let (Some(from), Some(to)) = (column_number(from), column_number(to)) {
            return Some(Self::new(1, from.min(to), ROWS, from.max(to)));
        }
        let from = row_number(from)?;
        let to = row_number(to)?;
        Some(Self::new(from.min(to), 1, from.max(to), COLUMNS))
    }

    /// The areas of an address from Office, such as `'A, B'!A1:B2,'A, B'!D4`.
    pub fn all_in(address: &str) -> Vec<Self> {
        let unquoted: String = address.split('\'').step_by(2).collect();
        unquoted
            .split([',', ';'])
            .filter_map(|area| Self::parse(area.rsplit('!').next()?))
            .collect()
    }

    /// The smallest area that holds all of `positions`.
    pub fn around(positions: impl IntoIterator<Item = Position>) -> Option<Self> {
        positions.into_iter().map(Position::area).reduce(Self::union)
    }

    /// The smallest area that holds `area`, if there is one, and `position`.
    pub fn grown(area: Option<Self>, position: Position) -> Self {
        match area {
            Some(area) => area.union(position.area()),
            None => position.area(),
        }
    }

    /// The smallest area that holds both.
    pub fn union(self, other: Self) -> Self {
        Self::new(
            self.first.row.min(other.first.row),
            self.first.column.min(other.first.column),
            self.last.row.max(other.last.row),
            self.last.column.max(other.last.column),
        )
    }

    pub fn height(self) -> u32 {
        self.last.row - self.first.row + 1
    }

    pub fn width(self) -> u32 {
        self.last.column - self.first.column + 1
    }

    pub fn cell_count(self) -> u64 {
        u64::from(self.height()) * u64::from(self.width())
    }

    pub fn contains(self, position: Position) -> bool {
        self.overlaps(position.area())
    }

    pub fn covers(self, other: Self) -> bool {
        self.contains(other.first) && self.contains(other.last)
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let top = self.first.row.max(other.first.row);
        let left = self.first.column.max(other.first.column);
        let bottom = self.last.row.min(other.last.row);
        let right = self.last.column.min(other.last.column);
        (top <= bottom && left <= right).then_some(Self::new(top, left, bottom, right))
    }

    /// The top left corner, with at most so many rows and columns.
    pub fn corner(self, rows: u32, columns: u32) -> Self {
        let Position { row, column } = self.first;
        let bottom = row + self.height().min(rows) - 1;
        let right = column + self.width().min(columns) - 1;
        Self::new(row, column, bottom, right)
    }

    /// The rows from `row` on, if there are any.
    pub fn rows_from(self, row: u32) -> Option<Self> {
        self.intersection(Self::new(row, 1, ROWS, COLUMNS))
    }

    /// The cells of the sheet's row `row` in this area's columns.
    pub fn row(self, row: u32) -> Self {
        Self::new(row, self.first.column, row, self.last.column)
    }

    pub fn top_row(self) -> Self {
        self.row(self.first.row)
    }

    /// The cells of the sheet's column `column` in this area's rows.
    pub fn column(self, column: u32) -> Self {
        Self::new(self.first.row, column, self.last.row, column)
    }

    /// Splits the area from the top into runs of whole rows. Each has at most `max_cells` cells,
    /// unless one row has more.
    pub fn pieces(self, max_cells: u32) -> impl Iterator<Item = Self> {
        let rows = (max_cells / self.width()).max(1);
        (self.first.row..=self.last.row)
            .step_by(rows as usize)
            .filter_map(move |row| Some(self.rows_from(row)?.corner(rows, COLUMNS)))
    }

    /// Two areas with the same cells in the same order. A single cell has no halves.
    pub fn halves(self) -> Option<[Self; 2]> {
        if self.height() == 1 {
            return self.column_halves();
        }
        let upper = self.corner(self.height() / 2, COLUMNS);
        let lower = Self { first: Position { row: upper.last.row + 1, ..self.first }, ..self };
        Some([upper, lower])
    }

    /// The left and the right half. A single column has none.
    pub fn column_halves(self) -> Option<[Self; 2]> {
        if self.width() == 1 {
            return None;
        }
        let left = self.corner(ROWS, self.width() / 2);
        let right = Self { first: Position { column: left.last.column + 1, ..self.first }, ..self };
        Some([left, right])
    }

    /// The index of a position among [`Self::positions`].
    pub fn index(self, Position { row, column }: Position) -> usize {
        (row - self.first.row) as usize * self.width() as usize
            + (column - self.first.column) as usize
    }

    /// Every cell, row by row.
    pub fn positions(self) -> impl Iterator<Item = Position> {
        (self.first.row..=self.last.row).flat_map(move |row| {
            (self.first.column..=self.last.column).map(move |column| Position { row, column })
        })
    }

    /// The address with a sheet's name: `'My sheet'!A1:B2`.
    pub fn on(self, sheet: &str) -> String {
        format!("{}!{self}", quote(sheet))
    }

    /// The address with a sheet's name and dollar signs, as a defined name or a dropdown needs it.
    pub fn absolute_on(self, sheet: &str) -> String {
        format!("{}!{}", quote(sheet), self.absolute())
    }

    /// The address with dollar signs: `$A$1:$B$2`.
    pub fn absolute(self) -> String {
        let with_dollars = |end: &str| match end.find(|c: char| c.is_ascii_digit()) {
            Some(digits @ 1..) => format!("${}${}", &end[..digits], &end[digits..]),
            _ => format!("${end}"),
        };
        self.to_string().split(':').map(with_dollars).collect::<Vec<_>>().join(":")
    }
}

impl fmt::Display for Area {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { first, last } = *self;
        match (self.height(), self.width()) {
            (1, 1) => first.fmt(formatter),
            (_, COLUMNS) => write!(formatter, "{}:{}", first.row, last.row),
            (ROWS, _) => {
                let left = column_letters(first.column);
                write!(formatter, "{left}:{}", column_letters(last.column))
            }
            _ => write!(formatter, "{first}:{last}"),
        }
    }
}

impl Address {
    /// Reads one area, with or without a sheet and a leading `=`.
    pub fn parse(reference: &str) -> Option<Self> {
        let reference = reference.trim().trim_start_matches('=');
        match reference.rsplit_once('!') {
            Some((sheet, area)) => {
                Some(Self { sheet: Some(unquote(sheet)), area: Area::parse(area)? })
            }
            None => Some(Self { sheet: None, area: Area::parse(reference)? }),
        }
    }
}

/// Areas as one address for Office: `A1:B2,D4`.
pub fn join_areas(areas: &[Area]) -> String {
    areas.iter().map(Area::to_string).collect::<Vec<_>>().join(",")
}

/// Splits a list of references at its commas, but not at those in a quoted sheet's name or in the
/// brackets around a table's column.
pub fn split_list(references: &str) -> impl Iterator<Item = &str> {
    let mut is_quoted = false;
    let mut depth = 0;
    references.split(move |character| {
        match character {
            '[' if !is_quoted => depth += 1,
            ']' if !is_quoted => depth -= 1,
            '\'' if depth == 0 => is_quoted = !is_quoted,
            _ => {}
        }
        character == ',' && !is_quoted && depth == 0
    })
}

/// A sheet's name as a formula spells it.
pub fn quote(sheet: &str) -> String {
    let is_plain = sheet.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !sheet.starts_with(|c: char| c.is_ascii_digit())
        && Position::parse(sheet).is_none();
    if is_plain { sheet.to_owned() } else { format!("'{}'", sheet.replace('\'', "''")) }
}

pub fn unquote(sheet: &str) -> String {
    match sheet.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(name) => name.replace("''", "'"),
        None => sheet.to_owned(),
    }
}

/// The bytes of every `Sheet!A1` in a reply. A bare `Q1` is too often a word to become a link.
pub fn find_references(text: &str) -> Vec<Range<usize>> {
    let around_mark = |mark: usize| {
        let start = sheet_name_start(&text[..mark])?;
        let after = &text[mark + 1..];
        let rest =
            after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || matches!(c, '$' | ':'));
        let address = after[..after.len() - rest.len()].trim_end_matches(':');
        if start == mark || Area::parse(address).is_none() {
            return None;
        }
        Some(start..mark + 1 + address.len())
    };
    text.match_indices('!').filter_map(|(mark, _)| around_mark(mark)).collect()
}

/// Where the sheet's name starts that `text` ends in, with its opening quote if it has one.
fn sheet_name_start(text: &str) -> Option<usize> {
    /// A name has at most 31 characters of four bytes, and then there is the quote.
    const MAX_NAME_BYTES: usize = 125;
    let Some(name) = text.strip_suffix('\'') else {
        return Some(text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
    };
    name.rmatch_indices('\'')
        .map(|(quote, _)| quote)
        .take_while(|quote| name.len() - quote <= MAX_NAME_BYTES)
        .find(|&quote| !name[..quote].ends_with(|c: char| c == '\'' || c.is_alphanumeric()))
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
        assert_eq!([area, Area::new(1, 2, ROWS, 2)].map(Area::absolute), ["$C$2:$E$9", "$B:$B"]);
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
            let (quoted, _) = address.rsplit_once('!').unwrap();
            assert_eq!(unquote(quoted), name);
            assert_eq!(Area::all_in(&format!("{address},{address}")), [area, area]);
        }
    }

    #[test]
    fn only_references_with_a_sheet_are_found_in_prose() {
        let reply = "In Q1, Sales!B2:B9: and 'Bob''s data'!$A$1. Wow!Great !A1";
        let found: Vec<&str> =
            find_references(reply).into_iter().map(|range| &reply[range]).collect();
        assert_eq!(found, ["Sales!B2:B9", "'Bob''s data'!$A$1"]);
    }
}
