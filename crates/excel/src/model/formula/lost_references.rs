//! The references that deleting a sheet turns into `#REF!`, and putting them back.

use std::ops::Range;

use super::tokens::tokenize;
use crate::model::a1::{Area, unquote};
use crate::model::text::same_name;

/// The names by which formulas refer to what is on one sheet.
pub struct DeletedSheet {
    pub name: String,
    pub tables: Vec<String>,
}

impl DeletedSheet {
    /// Whether deleting the sheet leaves a `#REF!` in the formula. A span of sheets only shrinks.
    pub fn breaks(&self, formula: &str) -> bool {
        let tokens = tokenize(formula);
        self.lost(&tokens).iter().any(|reference| tokens[reference.start] != "#")
    }

    /// `now` with each `#REF!` replaced by what `before` has in its place, so that whatever else
    /// has changed in the formula stays. The answer is `None` if they do not pair up.
    pub fn mended(&self, now: &str, before: &str) -> Option<String> {
        let [now, before] = [now, before].map(tokenize);
        let [holes, references] = [&now, &before].map(|tokens| self.lost(tokens));
        if holes.len() != references.len() {
            return None;
        }
        let mut formula = String::new();
        let mut end = 0;
        for (hole, reference) in holes.into_iter().zip(references) {
            formula += &now[end..hole.start].concat();
            formula += &before[reference].concat();
            end = hole.end;
        }
        Some(formula + &now[end..].concat())
    }

    /// The tokens of each reference that is lost with the sheet, or is lost already.
    fn lost(&self, tokens: &[&str]) -> Vec<Range<usize>> {
        let at = |index: usize| tokens.get(index).copied().unwrap_or_default();
        let is_error = |index| [at(index), at(index + 1), at(index + 2)] == ["#", "REF", "!"];
        let is_word =
            |index| at(index).starts_with(|c: char| c.is_alphanumeric() || "$_".contains(c));
        let end_of_cells = |start| {
            let is_range = at(start + 1) == ":" && is_word(start + 2) && at(start + 3) != "!";
            if is_error(start) || (is_word(start) && is_range) {
                start + 3
            } else {
                start + usize::from(is_word(start))
            }
        };
        let mut lost = Vec::new();
        let mut start = 0;
        while start < tokens.len() {
            let next = at(start + 1);
            let ends_span =
                start >= 2 && at(start - 1) == ":" && (start < 3 || at(start - 3) != "!");
            let is_table = self.tables.iter().any(|table| same_name(table, at(start)));
            let end = if is_error(start) {
                end_of_cells(start + 3)
            } else if next == "!" && !ends_span && same_name(&unquote(at(start)), &self.name) {
                end_of_cells(start + 2)
            } else if is_table && next != "!" && next != "(" {
                start + 1 + usize::from(next.starts_with('['))
            } else {
                start += 1;
                continue;
            };
            lost.push(start..end);
            start = end;
        }
        lost
    }
}

/// The formula without its spacing, its case and what it refers to. That is what stays the same
/// when lines move, sheets are renamed, or Excel respells it.
pub fn skeleton(formula: &str) -> String {
    let tokens = tokenize(formula);
    let mut kept = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let next = tokens.get(index + 1).copied().unwrap_or_default();
        let is_beside_colon = next == ":" || (index > 0 && tokens[index - 1] == ":");
        let is_reference = next == "!"
            || (next.starts_with('[')
                && token.starts_with(|c: char| c.is_alphabetic() || c == '_'))
            || token.starts_with('[')
            || matches!(*token, "!" | ":" | "#" | "@")
            || is_beside_colon
            || (next != "(" && Area::parse(token).is_some());
        if !is_reference {
            kept += &token.trim().to_uppercase();
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_lost_references_are_put_back() {
        let sheet = DeletedSheet { name: "Q 1".to_owned(), tables: vec!["Sales".to_owned()] };
        for (now, before, expected) in [
            ("=B5*#REF!A1", "=B2*'q 1'!A1", Some("=B5*'q 1'!A1")),
            (
                "=SUM(#REF!$A$1:B2,#REF!)+1",
                "=SUM('Q 1'!$A$1:B2,Sales[Net])",
                Some("=SUM('Q 1'!$A$1:B2,Sales[Net])+1"),
            ),
            ("=#REF!+#REF!", "=#REF!+'Q 1'!A:A", Some("=#REF!+'Q 1'!A:A")),
            ("=Other!A1", "='Q 1'!A1", None),
        ] {
            assert_eq!(sheet.mended(now, before).as_deref(), expected);
            assert!(sheet.breaks(before) && !sheet.breaks(now));
        }
    }

    #[test]
    fn a_skeleton_outlasts_moving_and_respelling() {
        assert_eq!(skeleton("=sum( A:B , 'x y'!$C$2)*T[@a]"), skeleton("=SUM(B:C,Z!D9)*[@a]"));
        assert_ne!(skeleton("=A1*2"), skeleton("=A1*3"));
    }
}
