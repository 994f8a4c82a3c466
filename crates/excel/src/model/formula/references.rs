//! What a formula refers to, and how that changes when the formula moves.

use std::ops::RangeInclusive;

use deskhand_base::{Failure, Result};

use super::tokens::tokenize;
use crate::model::a1::{
    Area, COLUMNS, Position, ROWS, column_letters, column_number, row_number, unquote,
};

#[derive(Debug, PartialEq)]
pub struct Reference {
    pub sheet: Option<String>,
    pub target: Target,
}

#[derive(Debug, PartialEq)]
pub enum Target {
    Cells(Area),
    /// A defined name, a table, or a variable of `LET`.
    Name(String),
    /// A structured reference such as `Sales[Net]`. Inside the table itself, its name is empty.
    Columns {
        table: String,
        brackets: String,
    },
}

/// The row or the column of a reference.
#[derive(Clone, Copy)]
pub(super) struct Coordinate {
    number: u32,
    /// Whether it has a `$`.
    pub is_absolute: bool,
}

/// One end of a range: `$B2`, or the `A` of `A:C`.
#[derive(Clone, Copy)]
pub(super) struct RangeEnd {
    pub column: Option<Coordinate>,
    pub row: Option<Coordinate>,
}

pub(super) struct Tokens<'a> {
    pub all: Vec<&'a str>,
}

impl Coordinate {
    fn parse(text: &str, parse_number: fn(&str) -> Option<u32>) -> Option<Self> {
        let absolute = text.strip_prefix('$');
        let number = parse_number(absolute.unwrap_or(text))?;
        Some(Self { number, is_absolute: absolute.is_some() })
    }

    fn moved(self, distance: i32, max: u32, spell: fn(u32) -> String) -> Result<String> {
        if self.is_absolute {
            return Ok(format!("${}", spell(self.number)));
        }
        match self.number.checked_add_signed(distance) {
            Some(number) if (1..=max).contains(&number) => Ok(spell(number)),
            _ => Err(Failure::invalid("That would move a reference off the sheet.")
                .advise("Fix it with $.")),
        }
    }

    fn to_r1c1(self, origin: u32) -> String {
        if self.is_absolute {
            self.number.to_string()
        } else {
            format!("[{}]", i64::from(self.number) - i64::from(origin))
        }
    }
}

impl RangeEnd {
    /// The cell that it names, with a missing row or column taken from `default`.
    pub fn position_or(self, default: Position) -> Position {
        Position {
            row: self.row.map_or(default.row, |row| row.number),
            column: self.column.map_or(default.column, |column| column.number),
        }
    }

    fn moved(self, rows: i32, columns: i32) -> Result<String> {
        let mut text = match self.column {
            Some(column) => column.moved(columns, COLUMNS, column_letters)?,
            None => String::new(),
        };
        if let Some(row) = self.row {
            text += &row.moved(rows, ROWS, |row| row.to_string())?;
        }
        Ok(text)
    }
}

impl<'a> Tokens<'a> {
    pub fn of(formula: &'a str) -> Self {
        Self { all: tokenize(formula) }
    }

    /// The token `offset` places from `index`, or "" beyond either end.
    pub fn near(&self, index: usize, offset: isize) -> &'a str {
        let token = index.checked_add_signed(offset).and_then(|index| self.all.get(index));
        token.copied().unwrap_or_default()
    }

    /// Whether the word at `index` names a function, a sheet or a table: `LOG10(`, `Q1!` or `T1[`.
    fn is_prefix(&self, index: usize) -> bool {
        let next = self.near(index, 1);
        // A span of sheets looks like `Jan:Dec!A1`, and a range like `S!A1:S!A2` does not count.
        let starts_sheet_span =
            next == ":" && self.near(index, 3) == "!" && self.near(index, -1) != "!";
        matches!(next, "(" | "!") || next.starts_with('[') || starts_sheet_span
    }

    /// The token at `index` as an end of a range, if it is one.
    pub fn range_end(&self, index: usize) -> Option<RangeEnd> {
        let word = *self.all.get(index)?;
        if !word.is_ascii() {
            return None;
        }
        let (letters, digits) =
            word.split_at(word.rfind(char::is_alphabetic).map_or(0, |letter| letter + 1));
        // A column or a row alone is a reference only beside another, as in `A:C` or `3:5`.
        let has_partner = |parse_number| {
            [-1, 1].iter().any(|&side| {
                self.near(index, side) == ":"
                    && Coordinate::parse(self.near(index, 2 * side), parse_number).is_some()
            })
        };
        let column = Coordinate::parse(letters, column_number);
        let row = Coordinate::parse(digits, row_number);
        let is_reference = match (column, row) {
            (Some(_), Some(_)) => true,
            (Some(_), None) => digits.is_empty() && has_partner(column_number),
            (None, Some(_)) => letters.is_empty() && has_partner(row_number),
            (None, None) => false,
        };
        (is_reference && !self.is_prefix(index)).then_some(RangeEnd { column, row })
    }

    /// Whether the token at `index` follows the first end of a range and its colon.
    fn is_second_end(&self, index: usize) -> bool {
        index >= 2 && self.near(index, -1) == ":" && self.range_end(index - 2).is_some()
    }

    /// The sheet that is named before the token. That of another workbook keeps the workbook's
    /// brackets, so that it matches none of this one's sheets.
    fn sheet(&self, index: usize) -> Option<String> {
        let index = if self.is_second_end(index) { index - 2 } else { index };
        if self.near(index, -1) != "!" {
            return None;
        }
        let earlier = self.near(index, -3);
        let workbook = if earlier.starts_with('[') { earlier } else { "" };
        Some(format!("{workbook}{}", unquote(self.near(index, -2))))
    }

    /// What the reference that starts at `index` refers to, if one starts there.
    fn target(&self, index: usize) -> Option<Target> {
        let previous = self.near(index, -1);
        let word = self.all[index];
        let next = self.near(index, 1);
        if let Some(first) = self.range_end(index) {
            if self.is_second_end(index) {
                return None;
            }
            let last = if next == ":" { self.range_end(index + 2).unwrap_or(first) } else { first };
            let corners = [first.position_or(Area::ALL.first), last.position_or(Area::ALL.last)];
            return Area::around(corners).map(Target::Cells);
        }
        if word.starts_with('[') && !is_name(next) && next != "!" {
            let table = if is_name(previous) { previous } else { "" };
            return Some(Target::Columns { table: table.to_owned(), brackets: word.to_owned() });
        }
        // An error such as `#N/A` is several tokens, of which `N` and `A` look like names.
        let is_constant = previous == "#"
            || self.near(index, -3) == "#"
            || ["TRUE", "FALSE"].contains(&&*word.to_uppercase());
        if !is_name(word) || self.is_prefix(index) || is_constant {
            return None;
        }
        Some(Target::Name(word.to_owned()))
    }

    /// The formula with each end of a range replaced. `rewrite` gets the index of its token.
    fn rewritten(&self, rewrite: impl Fn(usize, RangeEnd) -> Result<String>) -> Result<String> {
        let mut formula = String::new();
        for (index, token) in self.all.iter().enumerate() {
            match self.range_end(index) {
                Some(end) => formula += &rewrite(index, end)?,
                None => formula += token,
            }
        }
        Ok(formula)
    }
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '\\'))
}

/// The formula as Excel would copy it so many rows down and columns to the right.
pub fn moved(formula: &str, rows: i32, columns: i32) -> Result<String> {
    Tokens::of(formula).rewritten(|_, end| end.moved(rows, columns))
}

/// The formula of a record that moves `down` within `rows` of `sheet`. References to anything
/// outside those rows stay as they are.
pub fn moved_within(
    formula: &str,
    sheet: &str,
    rows: &RangeInclusive<u32>,
    down: i32,
) -> Result<String> {
    let tokens = Tokens::of(formula);
    tokens.rewritten(|index, end| {
        let is_on_sheet =
            tokens.sheet(index).is_none_or(|named| named.to_lowercase() == sheet.to_lowercase());
        let moves_along = is_on_sheet && end.row.is_some_and(|row| rows.contains(&row.number));
        end.moved(if moves_along { down } else { 0 }, 0)
    })
}

/// The formula of the cell `at` in R1C1 style and without spaces, which is the same for all copies.
pub fn to_r1c1(formula: &str, at: Position) -> String {
    let mut tokens = Tokens::of(formula);
    tokens.all.retain(|token| !token.trim().is_empty());
    let rewritten = tokens.rewritten(|_, end| {
        let row = end.row.map(|row| row.to_r1c1(at.row)).unwrap_or_default();
        let column = end.column.map(|column| column.to_r1c1(at.column)).unwrap_or_default();
        Ok(format!("R{row}C{column}"))
    });
    rewritten.unwrap_or_default()
}

pub fn references(formula: &str) -> Vec<Reference> {
    let tokens = Tokens::of(formula);
    (0..tokens.all.len())
        .filter_map(|index| {
            Some(Reference { target: tokens.target(index)?, sheet: tokens.sheet(index) })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_relative_references_move() {
        for (formula, expected) in [
            ("=A1+$B2*c$3-$D$4", "=B3+$B4*D$3-$D$4"),
            ("=SUM(A:$B,1:$2,Z9:Z10)*1.5+2", "=SUM(B:$B,3:$2,AA11:AA12)*1.5+2"),
            (
                "=LOG10(A1)&\"A1 \"\"B2\"\"\"&'A1 x'!A1&Q1!A1#",
                "=LOG10(B3)&\"A1 \"\"B2\"\"\"&'A1 x'!B3&Q1!B3#",
            ),
            (
                "=T1[[#This Row],[A1']]]+Rate+1E5+SUM(Jan:Dec!A1)",
                "=T1[[#This Row],[A1']]]+Rate+1E5+SUM(Jan:Dec!B3)",
            ),
            ("=S!A1:S!A2+größe1", "=S!B3:S!B4+größe1"),
        ] {
            assert_eq!(moved(formula, 2, 1).unwrap(), expected);
            let [from, to] = ["C3", "D5"].map(|at| Position::parse(at).unwrap());
            assert_eq!(to_r1c1(formula, from), to_r1c1(expected, to));
        }
        for (formula, rows, columns) in [("=XFD1", 0, 1), ("=A2", -2, 0)] {
            assert!(moved(formula, rows, columns).unwrap_err().message.contains("off the sheet"));
        }
    }

    #[test]
    fn a_record_takes_only_its_own_references_along() {
        let moved = moved_within("=B9*H1+SUM(C$2:C9)+Other!B9:C9+Data!A9", "data", &(2..=50), -3);
        assert_eq!(moved.unwrap(), "=B6*H1+SUM(C$2:C6)+Other!B9:C9+Data!A6");
    }

    #[test]
    fn every_kind_of_reference_is_found() {
        let found = references(
            "=SUM('A b'!B2:$C$9,D:D)+Rate*T[Net]+[@Qty]+S!Own+[1]S!A1&\"E5\"&TRUE+#N/A+#REF!+3",
        );
        let spelt = found.iter().map(|Reference { sheet, target }| {
            let target = match target {
                Target::Cells(area) => area.to_string(),
                Target::Name(name) => name.clone(),
                Target::Columns { table, brackets } => format!("{table}{brackets}"),
            };
            format!("{}/{target}", sheet.as_deref().unwrap_or_default())
        });
        assert_eq!(
            spelt.collect::<Vec<_>>(),
            ["A b/B2:C9", "/D:D", "/Rate", "/T[Net]", "/[@Qty]", "S/Own", "[1]S/A1"]
        );
    }
}
