//! What a formula refers to, and how that changes when the formula moves.

use std::ops::RangeInclusive;

use deskhand_base::{Failure, Result};

use super::tokens;
use crate::a1::{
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
    /// The table's name is empty inside the table itself.
    Columns {
        table: String,
        brackets: String,
    },
}

/// A row or a column, and whether `$` fixes it.
type Line = Option<(u32, bool)>;

/// One end of a range: `$B2`, or the `A` of `A:C`.
#[derive(Clone, Copy)]
struct End {
    column: Line,
    row: Line,
}

struct Tokens<'a>(Vec<&'a str>);

impl<'a> Tokens<'a> {
    /// The token `offset` places from `index`, or nothing.
    fn near(&self, index: usize, offset: isize) -> &'a str {
        index
            .checked_add_signed(offset)
            .and_then(|index| self.0.get(index))
            .copied()
            .unwrap_or_default()
    }

    /// Whether the word at `index` is a function, a sheet or a table.
    fn introduces(&self, index: usize) -> bool {
        let (previous, next) = (self.near(index, -1), self.near(index, 1));
        matches!(next, "(" | "!")
            || next.starts_with('[')
            || (next == ":" && self.near(index, 3) == "!" && previous != "!")
    }

    fn end(&self, index: usize) -> Option<End> {
        let line = |text: &str, parse: fn(&str) -> Option<u32>| {
            text.strip_prefix('$')
                .map_or_else(|| Some((parse(text)?, false)), |fixed| Some((parse(fixed)?, true)))
        };
        let word = self.0[index];
        let (letters, digits) = word.split_at(
            word.rfind(char::is_alphabetic).filter(|_| word.is_ascii()).map_or(0, |at| at + 1),
        );
        let spans = |parse| {
            [-1, 1].iter().any(|&side| {
                self.near(index, side) == ":" && line(self.near(index, 2 * side), parse).is_some()
            })
        };
        let end = End { column: line(letters, column_number), row: line(digits, row_number) };
        let is_one = match (end.column, end.row) {
            (Some(_), Some(_)) => true,
            (Some(_), None) => digits.is_empty() && spans(column_number),
            (None, Some(_)) => letters.is_empty() && spans(row_number),
            (None, None) => false,
        };
        (is_one && !self.introduces(index)).then_some(end)
    }

    /// The sheet that is named before the token. Another workbook's keeps its brackets, and so matches none of ours.
    fn sheet(&self, index: usize) -> Option<String> {
        let is_second_end =
            self.near(index, -1) == ":" && index > 1 && self.end(index - 2).is_some();
        let index = if is_second_end { index - 2 } else { index };
        let book =
            Some(self.near(index, -3)).filter(|book| book.starts_with('[')).unwrap_or_default();
        (self.near(index, -1) == "!").then(|| format!("{book}{}", unquote(self.near(index, -2))))
    }

    fn rewritten(&self, mut rewrite: impl FnMut(usize, End) -> Result<String>) -> Result<String> {
        let token = |(index, word): (usize, &&str)| {
            self.end(index).map_or_else(|| Ok((*word).to_owned()), |end| rewrite(index, end))
        };
        self.0.iter().enumerate().map(token).collect()
    }
}

impl End {
    fn corner(self, row: u32, column: u32) -> Position {
        Position {
            row: self.row.map_or(row, |it| it.0),
            column: self.column.map_or(column, |it| it.0),
        }
    }

    fn moved(self, rows: i32, columns: i32) -> Result<String> {
        let spelt = |line: Line, by: i32, most: u32, name: fn(u32) -> String| match line {
            None => Ok(String::new()),
            Some((number, true)) => Ok(format!("${}", name(number))),
            Some((number, false)) => number
                .checked_add_signed(by)
                .filter(|it| (1..=most).contains(it))
                .map(name)
                .ok_or_else(|| {
                    Failure::invalid("That would move a reference off the sheet.")
                        .advise("Fix it with $.")
                }),
        };
        Ok(spelt(self.column, columns, COLUMNS, column_letters)?
            + &spelt(self.row, rows, ROWS, |row| row.to_string())?)
    }
}

/// The formula as Excel would copy it so many rows down and columns to the right.
pub fn moved(formula: &str, rows: i32, columns: i32) -> Result<String> {
    Tokens(tokens(formula)).rewritten(|_, end| end.moved(rows, columns))
}

/// The formula of a record that moves `down` within `rows`. What lies outside those rows stays where it is.
pub fn moved_within(
    formula: &str,
    sheet: &str,
    rows: &RangeInclusive<u32>,
    down: i32,
) -> Result<String> {
    let tokens = Tokens(tokens(formula));
    tokens.rewritten(|index, end| {
        let is_here =
            tokens.sheet(index).is_none_or(|named| named.to_lowercase() == sheet.to_lowercase());
        end.moved(
            if is_here && end.row.is_some_and(|row| rows.contains(&row.0)) { down } else { 0 },
            0,
        )
    })
}

/// The same text for all copies of one formula.
pub fn relative(formula: &str, at: Position) -> String {
    let spelt = |line: Line, from: u32| match line {
        None => String::new(),
        Some((number, true)) => number.to_string(),
        Some((number, false)) => format!("[{}]", i64::from(number) - i64::from(from)),
    };
    let tokens =
        Tokens(tokens(formula).into_iter().filter(|token| !token.trim().is_empty()).collect());
    tokens
        .rewritten(|_, end| {
            Ok(format!("R{}C{}", spelt(end.row, at.row), spelt(end.column, at.column)))
        })
        .unwrap_or_default()
}

pub fn references(formula: &str) -> Vec<Reference> {
    let tokens = Tokens(tokens(formula));
    let target = |index: usize| {
        let (previous, word, next) =
            (tokens.near(index, -1), tokens.0[index], tokens.near(index, 1));
        let is_word =
            |word: &str| word.starts_with(|c: char| c.is_alphabetic() || matches!(c, '_' | '\\'));
        if let Some(end) = tokens.end(index) {
            let other = |offset: isize| {
                tokens.end(index.checked_add_signed(offset).filter(|&it| it < tokens.0.len())?)
            };
            if previous == ":" && other(-2).is_some() {
                return None;
            }
            let last = if next == ":" { other(2).unwrap_or(end) } else { end };
            return Area::around([end.corner(1, 1), last.corner(ROWS, COLUMNS)]).map(Target::Cells);
        }
        if word.starts_with('[') && !is_word(next) && next != "!" {
            let table = if is_word(previous) { previous } else { "" };
            return Some(Target::Columns { table: table.to_owned(), brackets: word.to_owned() });
        }
        let is_constant = previous == "#"
            || tokens.near(index, -3) == "#"
            || ["TRUE", "FALSE"].contains(&&*word.to_uppercase());
        (is_word(word) && !tokens.introduces(index) && !is_constant)
            .then(|| Target::Name(word.to_owned()))
    };
    (0..tokens.0.len())
        .filter_map(|index| Some(Reference { target: target(index)?, sheet: tokens.sheet(index) }))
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
            assert_eq!(relative(formula, from), relative(expected, to));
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
        let told = found.iter().map(|Reference { sheet, target }| {
            let target = match target {
                Target::Cells(area) => area.to_string(),
                Target::Name(name) => name.clone(),
                Target::Columns { table, brackets } => format!("{table}{brackets}"),
            };
            format!("{}/{target}", sheet.as_deref().unwrap_or_default())
        });
        assert_eq!(
            told.collect::<Vec<_>>(),
            ["A b/B2:C9", "/D:D", "/Rate", "/T[Net]", "/[@Qty]", "S/Own", "[1]S/A1"]
        );
    }
}
