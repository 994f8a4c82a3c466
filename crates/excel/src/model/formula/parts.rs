//! A formula as its references and the text between them. Excel rewrites the references when lines
//! shift or a sheet is renamed, and leaves the rest alone.

use super::references::{Coordinate, RangeEnd, Tokens};
use crate::model::a1::{Area, Position, column_letters, quote, unquote};

const LOST: [&str; 3] = ["#", "REF", "!"];

pub enum Part<'a> {
    Text(&'a str),
    Reference(WrittenReference<'a>),
}

/// Cells, `#REF!`, or just the sheet that stands before a defined name.
pub struct WrittenReference<'a> {
    pub text: &'a str,
    pub sheet: Option<String>,
    pub is_lost: bool,
    /// The part of `text` that names the sheet, with its `!`.
    prefix: &'a str,
    first: Option<RangeEnd>,
    last: Option<RangeEnd>,
}

impl WrittenReference<'_> {
    pub fn area(&self) -> Option<Area> {
        let first = self.first.filter(|_| !self.is_lost)?;
        let last = self.last.unwrap_or(first);
        Area::around([first.position_or(Area::ALL.first), last.position_or(Area::ALL.last)])
    }

    /// Whether both have their `$` in the same places. A range may have shrunk to one cell.
    pub fn has_dollars_of(&self, other: &Self) -> bool {
        let dollars = |end: RangeEnd| {
            [end.column, end.row].map(|coordinate| coordinate.map(|found| found.is_absolute))
        };
        let pairs = [self.first.zip(other.first), self.last.zip(other.last)];
        pairs.into_iter().flatten().all(|(one, other)| dollars(one) == dollars(other))
    }

    /// The same reference to another area, which is `None` for one that was deleted. `sheet` is the
    /// present name of the sheet, in case it names one.
    pub fn spelt(&self, sheet: &str, area: Option<Area>) -> String {
        let mut text = match &self.sheet {
            Some(name) if name != sheet => format!("{}!", quote(sheet)),
            _ => self.prefix.to_owned(),
        };
        if area == self.area() {
            return text + &self.text[self.prefix.len()..];
        }
        let (Some(area), Some(first)) = (area, self.first) else { return text + &LOST.concat() };
        text += &spell_end(first, area.first);
        if let Some(last) = self.last {
            text += ":";
            text += &spell_end(last, area.last);
        }
        text
    }
}

fn spell_end(end: RangeEnd, at: Position) -> String {
    let spell = |coordinate: Option<Coordinate>, text: String| match coordinate {
        Some(Coordinate { is_absolute: true, .. }) => format!("${text}"),
        Some(_) => text,
        None => String::new(),
    };
    spell(end.column, column_letters(at.column)) + &spell(end.row, at.row.to_string())
}

/// The parts, which joined again are the formula.
pub fn parts(formula: &str) -> Vec<Part<'_>> {
    let tokens = Tokens::of(formula);
    let length = |from: usize, to: usize| -> usize {
        tokens.all.iter().take(to).skip(from).map(|token| token.len()).sum()
    };
    let mut parts = Vec::new();
    let mut rest = formula;
    let mut start = 0;
    while start < tokens.all.len() {
        let sheet = sheet_at(&tokens, start);
        let after_sheet = if sheet.is_some() { start + 2 } else { start };
        let is_lost = tokens.all[after_sheet..].starts_with(&LOST);
        let mut end = if is_lost { after_sheet + LOST.len() } else { after_sheet };
        let first = tokens.range_end(end);
        let has_colon = first.is_some() && tokens.near(end, 1) == ":";
        let last = if has_colon { tokens.range_end(end + 2) } else { None };
        end += usize::from(first.is_some()) + 2 * usize::from(last.is_some());

        let (text, later) = rest.split_at(length(start, end.max(start + 1)));
        parts.push(if end == start {
            Part::Text(text)
        } else {
            let prefix = &text[..length(start, after_sheet)];
            Part::Reference(WrittenReference { text, sheet, is_lost, prefix, first, last })
        });
        rest = later;
        start = end.max(start + 1);
    }
    parts
}

/// The sheet that the token names. One of another workbook, and the last of a span of sheets, keep
/// what stands before them, so that they match no sheet of this workbook.
fn sheet_at(tokens: &Tokens, index: usize) -> Option<String> {
    let (previous, word) = (tokens.near(index, -1), tokens.near(index, 0));
    // The mark also ends errors such as `#NUM!` and `#DIV/0!`.
    if tokens.near(index, 1) != "!" || previous == "#" || word == "0" {
        return None;
    }
    let ends_span = previous == ":" && index >= 2 && tokens.range_end(index - 2).is_none();
    let owner = if ends_span || previous.starts_with('[') { previous } else { "" };
    Some(format!("{owner}{}", unquote(word)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each reference to cells goes one row down, and each sheet is called "New one".
    fn lowered(formula: &str) -> String {
        let lower = |Area { first, last }: Area| {
            Area::new(first.row + 1, first.column, last.row + 1, last.column)
        };
        let spell = |part| match part {
            Part::Text(text) => text.to_owned(),
            Part::Reference(reference) => reference.spelt("New one", reference.area().map(lower)),
        };
        parts(formula).into_iter().map(spell).collect()
    }

    #[test]
    fn references_are_rewritten_and_nothing_else() {
        for (formula, expected) in [
            ("=SUM($B$2:B5)+LOG10(A1)&\"A1\"", "=SUM($B$3:B6)+LOG10(A2)&\"A1\""),
            ("='It''s'!C3+Data!Rate+SUM(2:3)", "='New one'!C4+'New one'!Rate+SUM(3:4)"),
            ("=Data!#REF!+#REF!A1+#DIV/0!+#NUM!", "='New one'!#REF!+#REF!A1+#DIV/0!+#NUM!"),
            ("=T[Net]+Data!", "=T[Net]+'New one'!"),
        ] {
            assert_eq!(lowered(formula), expected);
        }
    }
}
