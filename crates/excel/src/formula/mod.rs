//! Just enough of a formula's grammar to see what it reaches.

mod references;

use deskhand_base::text::Utf16;
use deskhand_base::{Failure, Result};

pub use self::references::{Reference, Target, moved, moved_within, references, relative};
use super::a1::unquote;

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

/// Excel's own limit.
const LONGEST: Utf16 = Utf16(8_192);

/// Excel refuses a broken formula without saying where or why, so the commonest fault is caught before.
pub fn check(formula: &str) -> Result<()> {
    if Utf16::len(formula) > LONGEST {
        return Err(Failure::invalid(format!(
            "A formula can have at most {} characters.",
            LONGEST.0
        )));
    }
    let depth = tokens(formula).into_iter().try_fold(0_usize, |depth, token| match token {
        "(" => Some(depth + 1),
        ")" => depth.checked_sub(1),
        _ if token.starts_with('"') && token.matches('"').count() % 2 == 1 => None,
        _ => Some(depth),
    });
    if depth == Some(0) {
        Ok(())
    } else {
        Err(Failure::invalid("The formula's parentheses or quotes do not pair up."))
    }
}

/// Whether the formula can carry data out or run code: by a function, by DDE, or through another workbook.
pub fn reaches_out(formula: &str) -> bool {
    let tokens = tokens(formula);
    let is_function = |token: &&str| {
        let name = token.to_uppercase();
        REACHING.contains(&name.trim_start_matches("_XLFN.").trim_start_matches("_XLWS."))
            || name.starts_with("_XLL.")
    };
    let is_file =
        |sheet: String| sheet.contains(['[', '\\', '/']) || sheet.to_lowercase().contains(".xl");
    let follows_book = |pair: &[&str]| {
        pair[0].starts_with('[')
            && pair[1].starts_with(|c: char| c.is_alphanumeric() || "_'!".contains(c))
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
    let is_rule =
        member == "rule" || member.starts_with("formula") && !member.starts_with("formulas");
    // Replacing can build a formula piece by piece, and in the user's language the functions have other names.
    let is_opaque = member == "replaceall" || (is_formula || is_rule) && member.ends_with("local");
    is_opaque || (is_formula || is_rule) && reaches_out(text)
}

/// The sheets that the formula names.
pub fn sheets(formula: &str) -> Vec<String> {
    let tokens = tokens(formula);
    let ends_error = |at: usize| {
        tokens[..at - 1].ends_with(&["#"]) || tokens[..at - 1].ends_with(&["#", "DIV", "/"])
    };
    let named = (1..tokens.len()).filter(|&at| tokens[at] == "!" && !ends_error(at));
    named
        .flat_map(|at| unquote(tokens[at - 1]).split(':').map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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
        for formula in [
            "=\"WEBSERVICE(|)\"",
            "=T[Image]+T[[a|b]]",
            "='My sheet'!A1+ImageCount",
            "=IFERROR(#REF!,0)",
        ] {
            assert!(!reaches_out(formula), "{formula}");
        }
        let scripted = [
            ("values", "+IMAGE(A1)"),
            ("formulasLocal", "=WEBDIENST(A1)"),
            ("replaceAll", "WEB"),
            ("formula", "IMAGE(A1)"),
        ];
        assert!(scripted.iter().all(|(member, text)| may_reach_out(member, text)));
        assert!(
            !may_reach_out("values", "An image | a|b") && !may_reach_out("formulas", "=SUM(A:A)")
        );
        assert_eq!(sheets("='It''s'!A1+#REF!+#DIV/0!+Two!B2"), ["It's", "Two"]);
    }
}
