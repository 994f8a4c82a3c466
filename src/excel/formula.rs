//! Just enough of a formula's grammar to move it, and to see what it reaches.

use deskhand_core::{Failure, Result};

use super::a1::{COLUMNS, ROWS, column_letters, column_number, row_number, unquote};

/// Functions that send their arguments to a server, make a link, or run code.
const REACHING: &[&str] = &[
    "WEBSERVICE",
    "IMAGE",
    "HYPERLINK",
    "IMPORTTEXT",
    "IMPORTCSV",
    "STOCKHISTORY",
    "TRANSLATE",
    "DETECTLANGUAGE",
    "COPILOT",
    "PY",
    "RTD",
    "CALL",
    "REGISTER",
    "REGISTER.ID",
    "EXEC",
    "SQL.REQUEST",
    "CUBEVALUE",
    "CUBEMEMBER",
    "CUBESET",
    "CUBEKPIMEMBER",
    "CUBEMEMBERPROPERTY",
    "CUBERANKEDMEMBER",
];

/// Texts, quoted sheets and what stands in brackets are one token each; so are names, numbers and cells.
fn tokens(formula: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '$' | '\\' | '?');
    let (mut tokens, mut rest) = (Vec::new(), formula);
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => quoted_length(rest, first),
            '[' => bracketed_length(rest),
            _ if is_word(first) => rest.len() - rest.trim_start_matches(is_word).len(),
            _ => first.len_utf8(),
        };
        tokens.push(&rest[..length]);
        rest = &rest[length..];
    }
    tokens
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut end = 0;
    while text[end..].starts_with(quote) {
        end = text[end + 1..].find(quote).map_or(text.len(), |at| end + at + 2);
    }
    end
}

fn bracketed_length(text: &str) -> usize {
    let (mut depth, mut characters) = (0, text.char_indices());
    while let Some((at, character)) = characters.next() {
        match character {
            '\'' => drop(characters.next()),
            '[' => depth += 1,
            ']' if depth == 1 => return at + 1,
            ']' => depth -= 1,
            _ => {}
        }
    }
    text.len()
}

/// Excel refuses a broken formula without saying where or why, so the commonest fault is caught before.
pub fn check_pairs(formula: &str) -> Result<()> {
    let depth = tokens(formula).into_iter().try_fold(0_usize, |depth, token| match token {
        "(" => Some(depth + 1),
        ")" => depth.checked_sub(1),
        _ if token.starts_with('"') && token.matches('"').count() % 2 == 1 => None,
        _ => Some(depth),
    });
    if depth == Some(0) { Ok(()) } else { Err(Failure::invalid("The formula's parentheses or quotes do not pair up.")) }
}

/// The formula as Excel would copy it so many rows down and columns to the right.
pub fn moved(formula: &str, rows: u32, columns: u32) -> Result<String> {
    let tokens = tokens(formula);
    let token = |index: Option<usize>| index.and_then(|index| tokens.get(index)).copied().unwrap_or_default();
    let part = |text: &str, parse: fn(&str) -> Option<u32>, by: u32| match text.strip_prefix('$') {
        Some(fixed) => parse(fixed).map(|number| ("$", number)),
        None => parse(text).map(|number| ("", number + by)),
    };
    let (row, column) = (|text: &str| part(text, row_number, rows), |text: &str| part(text, column_number, columns));
    let shift = |(index, &word): (usize, &&str)| {
        let (previous, next) = (token(index.checked_sub(1)), token(Some(index + 1)));
        let others = [(previous, token(index.checked_sub(2))), (next, token(Some(index + 2)))];
        let spans =
            |parse: &dyn Fn(&str) -> bool| others.iter().any(|&(between, other)| between == ":" && parse(other));
        let (letters, digits) =
            word.split_at(word.rfind(|c: char| c.is_alphabetic()).filter(|_| word.is_ascii()).map_or(0, |at| at + 1));
        let parts = match (column(letters), row(digits)) {
            _ if matches!(next, "(" | "!")
                || next.starts_with('[')
                || (next == ":" && token(Some(index + 3)) == "!" && previous != "!") =>
            {
                None
            }
            both @ (Some(_), Some(_)) => Some(both),
            only @ (Some(_), None) if digits.is_empty() && spans(&|other| column(other).is_some()) => Some(only),
            only @ (None, Some(_)) if letters.is_empty() && spans(&|other| row(other).is_some()) => Some(only),
            _ => None,
        };
        let Some((column, row)) = parts else { return Ok(word.to_owned()) };
        if column.is_some_and(|it| it.1 > COLUMNS) || row.is_some_and(|it| it.1 > ROWS) {
            return Err(Failure::invalid(format!("Filling would move {word} off the sheet.")).advise("Fix it with $."));
        }
        let column = column.map(|(fixed, number)| format!("{fixed}{}", column_letters(number)));
        Ok(column.into_iter().chain(row.map(|(fixed, number)| format!("{fixed}{number}"))).collect())
    };
    tokens.iter().enumerate().map(shift).collect()
}

/// Whether the formula can carry data out or run code: by a function, by DDE, or through another workbook.
pub fn reaches_out(formula: &str) -> bool {
    let tokens = tokens(formula);
    let is_function = |token: &&str| {
        let name = token.to_uppercase();
        REACHING.contains(&name.trim_start_matches("_XLFN.").trim_start_matches("_XLWS.")) || name.starts_with("_XLL.")
    };
    let is_file = |sheet: String| sheet.contains(['[', '\\', '/']) || sheet.to_lowercase().contains(".xl");
    let follows_book = |pair: &[&str]| {
        pair[0].starts_with('[') && pair[1].starts_with(|c: char| c.is_alphanumeric() || "_'!".contains(c))
    };
    tokens.contains(&"|")
        || tokens.iter().any(is_function)
        || sheets(formula).into_iter().any(is_file)
        || tokens.windows(2).any(follows_book)
}

/// The same for any text that a script hands to a member of Excel.
pub fn may_reach_out(member: &str, text: &str) -> bool {
    let member = member.to_lowercase();
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    // In a validation or a conditional format, a formula need not start with a sign.
    let is_rule = member == "rule" || member.starts_with("formula") && !member.starts_with("formulas");
    // Replacing can build a formula piece by piece, and in the user's language the functions have other names.
    let is_opaque = member == "replaceall" || (is_formula || is_rule) && member.ends_with("local");
    is_opaque || (is_formula || is_rule) && reaches_out(text)
}

/// The sheets that the formula names.
pub fn sheets(formula: &str) -> Vec<String> {
    let tokens = tokens(formula);
    let ends_error = |at: usize| tokens[..at - 1].ends_with(&["#"]) || tokens[..at - 1].ends_with(&["#", "DIV", "/"]);
    let named = (1..tokens.len()).filter(|&at| tokens[at] == "!" && !ends_error(at));
    named.flat_map(|at| unquote(tokens[at - 1]).split(':').map(str::to_owned).collect::<Vec<_>>()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_relative_references_move() {
        for (formula, expected) in [
            ("=A1+$B2*c$3-$D$4", "=B3+$B4*D$3-$D$4"),
            ("=SUM(A:$B,1:$2,Z9:Z10)*1.5+2", "=SUM(B:$B,3:$2,AA11:AA12)*1.5+2"),
            ("=LOG10(A1)&\"A1 \"\"B2\"\"\"&'A1 x'!A1&Q1!A1#", "=LOG10(B3)&\"A1 \"\"B2\"\"\"&'A1 x'!B3&Q1!B3#"),
            ("=T1[[#This Row],[A1']]]+Rate+1E5+SUM(Jan:Dec!A1)", "=T1[[#This Row],[A1']]]+Rate+1E5+SUM(Jan:Dec!B3)"),
            ("=S!A1:S!A2+größe1", "=S!B3:S!B4+größe1"),
        ] {
            assert_eq!(moved(formula, 2, 1).unwrap(), expected);
        }
        assert!(moved("=XFD1", 0, 1).unwrap_err().message.contains("off the sheet"));
    }

    #[test]
    fn every_way_out_is_seen() {
        for formula in [
            "=webservice (\"x\"&A1)",
            "=_xlfn.IMAGE(A1)",
            "=MAP(A1:A2,WEBSERVICE)",
            "=cmd|' /c x'!A0",
            "='https://a.test/[b.xlsx]S'!A1",
            "=[b.xlsx]S!A1",
            "=b.xlsx!Name",
            "='\\\\server\\b'!Name",
        ] {
            assert!(reaches_out(formula), "{formula}");
        }
        for formula in ["=\"WEBSERVICE(|)\"", "=T[Image]+T[[a|b]]", "='My sheet'!A1+ImageCount", "=IFERROR(#REF!,0)"] {
            assert!(!reaches_out(formula), "{formula}");
        }
        let scripted = [
            ("values", "+IMAGE(A1)"),
            ("formulasLocal", "=WEBDIENST(A1)"),
            ("replaceAll", "WEB"),
            ("formula", "IMAGE(A1)"),
        ];
        assert!(scripted.iter().all(|(member, text)| may_reach_out(member, text)));
        assert!(!may_reach_out("values", "An image | a|b") && !may_reach_out("formulas", "=SUM(A:A)"));
        assert_eq!(sheets("='It''s'!A1+#REF!+#DIV/0!+Two!B2"), ["It's", "Two"]);
    }
}
