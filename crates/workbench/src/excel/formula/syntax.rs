//! Finds the references and names in a formula's text, so that they can change while the rest keeps
//! its spelling.

use std::fmt;

use crate::excel::grid::area::{Area, LAST_COLUMN, LAST_ROW, column_name};

pub const LOST: &str = "#REF!";

/// A row or a column, and whether it has a `$`.
type Coordinate = Option<(i32, bool)>;

/// `A1`, `$A$1:B2`, `A:B` or `1:2`, as the row and column of each corner.
#[derive(Clone, Copy, PartialEq)]
pub struct Reference {
    corners: [[Coordinate; 2]; 2],
    is_range: bool,
}

pub enum Kind<'a> {
    Reference(Reference),
    /// `#REF!`, with what is left of its address.
    Lost,
    Name,
    Function,
    /// The table, which may be left out, and what is between the outer brackets.
    Structured(&'a str, &'a str),
}

pub struct Token<'a> {
    /// The sheet and its `!` as they are written, or nothing.
    pub prefix: &'a str,
    /// What follows the prefix.
    pub text: &'a str,
    pub kind: Kind<'a>,
}

impl Token<'_> {
    pub fn sheet(&self) -> Option<String> {
        self.prefix.strip_suffix('!').map(unquoted)
    }

    pub fn names_sheet(&self, name: &str) -> bool {
        self.sheet().is_some_and(|sheet| same(&sheet, name))
    }
}

/// A sheet's name, without the quotes that it may have in a reference.
pub fn unquoted(name: &str) -> String {
    let quoted = name.strip_prefix('\'').and_then(|name| name.strip_suffix('\''));
    quoted.map_or(name.to_owned(), |name| name.replace("''", "'"))
}

/// Names of all kinds compare without case.
pub fn same(one: &str, other: &str) -> bool {
    one.eq_ignore_ascii_case(other) || !one.is_ascii() && one.to_lowercase() == other.to_lowercase()
}

fn corner(word: &str) -> Option<[Coordinate; 2]> {
    let bytes = word.as_bytes();
    let mut at = 0;
    let mut read = |is_letter: bool, last: i32| {
        let fixed = at < bytes.len() && bytes[at] == b'$';
        let mut end = at + usize::from(fixed);
        let mut number = 0;
        while end < bytes.len() && number <= last {
            number = match bytes[end] {
                letter @ (b'a'..=b'z' | b'A'..=b'Z') if is_letter => {
                    number * 26 + i32::from(letter & 31)
                }
                digit @ b'0'..=b'9' if !is_letter => number * 10 + i32::from(digit - b'0'),
                _ => break,
            };
            end += 1;
        }
        if number <= 0 || number > last {
            return None;
        }
        at = end;
        Some((number, fixed))
    };
    let column = read(true, LAST_COLUMN);
    let row = read(false, LAST_ROW);
    if at > 0 && at == bytes.len() { Some([row, column]) } else { None }
}

impl Reference {
    pub fn area(self, sheet: usize) -> Area {
        let span = |axis: usize, last| match (self.corners[0][axis], self.corners[1][axis]) {
            (Some((one, _)), Some((other, _))) => (one.min(other), one.max(other)),
            _ => (1, last),
        };
        let (top, bottom) = span(0, LAST_ROW);
        let (left, right) = span(1, LAST_COLUMN);
        Area { sheet, top, left, bottom, right }
    }

    /// The same kind of reference, to `area`.
    pub fn to(mut self, area: Area) -> Self {
        let numbers = [area.top, area.left, area.bottom, area.right];
        for (coordinate, new) in self.corners.as_flattened_mut().iter_mut().zip(numbers) {
            *coordinate = coordinate.map(|(_, fixed)| (new, fixed));
        }
        self
    }

    /// As it reads when its formula is copied so far down and across.
    pub fn copied(mut self, by: [i32; 2]) -> Option<Self> {
        for (index, coordinate) in self.corners.as_flattened_mut().iter_mut().enumerate() {
            if let Some((number, false)) = coordinate {
                *number = Some(*number + by[index % 2])
                    .filter(|moved| (1..=[LAST_ROW, LAST_COLUMN][index % 2]).contains(moved))?;
            }
        }
        Some(self)
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (index, [row, column]) in
            self.corners.iter().take(1 + usize::from(self.is_range)).enumerate()
        {
            out.write_str(if index == 1 { ":" } else { "" })?;
            if let Some((column, fixed)) = column {
                write!(out, "{}{}", if *fixed { "$" } else { "" }, column_name(*column))?;
            }
            if let Some((row, fixed)) = row {
                write!(out, "{}{row}", if *fixed { "$" } else { "" })?;
            }
        }
        Ok(())
    }
}

fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len()
        && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'.' | b'$' | b'\\' | 128..)
    {
        at += 1;
    }
    at
}

/// Where what opens at `at` with a quote or a bracket ends.
pub fn closed(bytes: &[u8], mut at: usize) -> usize {
    let opening = bytes[at];
    let mut depth = 1;
    while depth > 0 && at + 1 < bytes.len() {
        at += 1;
        match (opening, bytes[at]) {
            (b'[', b'\'') => at += 1,
            (b'[', b'[') => depth += 1,
            (b'[', b']') => depth -= 1,
            (b'[', _) => {}
            (_, quote) if quote == opening && bytes.get(at + 1) == Some(&quote) => at += 1,
            (_, quote) if quote == opening => depth = 0,
            _ => {}
        }
    }
    bytes.len().min(at + 1)
}

/// What stands at `at`, after any sheet, and where it ends.
fn operand(formula: &str, at: usize) -> (Option<Kind<'_>>, usize) {
    let bytes = formula.as_bytes();
    if formula[at..].starts_with(LOST) {
        let (rest, end) = operand(formula, at + LOST.len());
        return (Some(Kind::Lost), if rest.is_some() { end } else { at + LOST.len() });
    }
    let end = word_end(bytes, at);
    let word = &formula[at..end];
    let next = bytes.get(end);
    if next == Some(&b'[') {
        let close = closed(bytes, end);
        return (
            formula[end + 1..close].strip_suffix(']').map(|inside| Kind::Structured(word, inside)),
            close,
        );
    } else if word.is_empty() {
        return (None, end);
    } else if next == Some(&b'(') {
        return (Some(Kind::Function), end);
    }
    let first = corner(word);
    if let (Some(from), Some(b':')) = (first, next) {
        let far = word_end(bytes, end + 1);
        let is_name = matches!(bytes.get(far), Some(b'(' | b'!'));
        let to = if is_name { None } else { corner(&formula[end + 1..far]) };
        if let Some(to) = to.filter(|to| {
            to.map(|coordinate| coordinate.is_some()) == from.map(|coordinate| coordinate.is_some())
        }) {
            return (Some(Kind::Reference(Reference { corners: [from, to], is_range: true })), far);
        }
    }
    match first {
        Some(cell @ [Some(_), Some(_)]) => {
            (Some(Kind::Reference(Reference { corners: [cell; 2], is_range: false })), end)
        }
        _ => ((!matches!(bytes[at], b'0'..=b'9' | b'.')).then_some(Kind::Name), end),
    }
}

/// Replaces each token, with its prefix, for which `replace` gives something. `None` if there was
/// none.
pub fn rewrite(formula: &str, replace: &mut dyn FnMut(&Token) -> Option<String>) -> Option<String> {
    let bytes = formula.as_bytes();
    let mut at = 0;
    let mut out = None::<String>;
    let mut copied = 0;
    while at < bytes.len() {
        // Another workbook's sheet follows its number in brackets.
        let sheet_end = match bytes[at] {
            b'"' => {
                at = closed(bytes, at);
                continue;
            }
            b'#' if !formula[at..].starts_with(LOST) => {
                at = word_end(bytes, at + if formula[at..].starts_with("#N/A") { 3 } else { 1 });
                continue;
            }
            b'\'' => closed(bytes, at),
            b'[' => word_end(bytes, closed(bytes, at)),
            _ => word_end(bytes, at),
        };
        let start =
            if sheet_end > at && bytes.get(sheet_end) == Some(&b'!') { sheet_end + 1 } else { at };
        let (kind, end) = operand(formula, start);
        let token = kind.map(|kind| Token {
            prefix: &formula[at..start],
            text: &formula[start..end],
            kind,
        });
        if let Some(new) =
            token.and_then(|token| replace(&token)).filter(|new| *new != formula[at..end])
        {
            out.get_or_insert_default().extend([&formula[copied..at], &new]);
            copied = end;
        }
        at = end.max(at + 1);
    }
    out.map(|out| out + &formula[copied..])
}

pub fn rewritten(formula: &str, replace: &mut dyn FnMut(&Token) -> Option<String>) -> String {
    rewrite(formula, replace).unwrap_or_else(|| formula.to_owned())
}

/// `formula` as it reads when it is copied so far down and across.
pub fn copied(formula: &str, by: [i32; 2]) -> String {
    rewritten(formula, &mut |token| {
        let Kind::Reference(reference) = token.kind else { return None };
        Some(format!(
            "{}{}",
            token.prefix,
            reference.copied(by).map_or(LOST.into(), |moved| moved.to_string())
        ))
    })
}
