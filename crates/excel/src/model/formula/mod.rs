//! Just enough of a formula's grammar to see what it refers to and what it can reach.

mod references;
mod tokens;

use deskhand_base::text::Utf16;
use deskhand_base::{Failure, Result};

pub use self::references::{Reference, Target, moved, moved_within, references, to_r1c1};
use self::tokens::tokenize;
use super::a1::unquote;

/// Excel's limit for a formula, in UTF-16 units.
const MAX_FORMULA_UNITS: usize = 8_192;

/// Functions that send their arguments to a server, make a link, or run code.
const REACHING_FUNCTIONS: &[&str] = &[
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

/// Catches the commonest faults, because Excel refuses a broken formula without saying why.
pub fn check_syntax(formula: &str) -> Result<()> {
    if Utf16::len(formula) > Utf16(MAX_FORMULA_UNITS) {
        let message = format!("A formula can have at most {MAX_FORMULA_UNITS} characters.");
        return Err(Failure::invalid(message));
    }
    let depth = tokenize(formula).into_iter().try_fold(0_usize, |depth, token| match token {
        "(" => Some(depth + 1),
        ")" => depth.checked_sub(1),
        _ if token.starts_with('"') && token.matches('"').count() % 2 == 1 => None,
        _ => Some(depth),
    });
    if depth != Some(0) {
        return Err(Failure::invalid("The formula's parentheses or quotes do not pair up."));
    }
    Ok(())
}

/// The text with exactly one leading `=`, for places where a formula may be given without it.
pub fn with_equals_sign(text: &str) -> String {
    format!("={}", text.trim().trim_start_matches('='))
}

/// Whether the formula can carry data out or run code: by a function, by DDE, or through another
/// workbook.
pub fn reaches_out(formula: &str) -> bool {
    let tokens = tokenize(formula);
    let is_reaching_function = |token: &&str| {
        let name = token.to_uppercase();
        let bare_name = name.trim_start_matches("_XLFN.").trim_start_matches("_XLWS.");
        REACHING_FUNCTIONS.contains(&bare_name) || name.starts_with("_XLL.")
    };
    let is_file =
        |sheet: &String| sheet.contains(['[', '\\', '/']) || sheet.to_lowercase().contains(".xl");
    // Brackets right before a name hold a workbook, as in `[b.xlsx]Sheet1!A1`.
    let names_workbook = |[token, next]: &[&str; 2]| {
        token.starts_with('[')
            && next.starts_with(|c: char| c.is_alphanumeric() || "_'!".contains(c))
    };
    tokens.contains(&"|")
        || tokens.iter().any(is_reaching_function)
        || sheets(formula).iter().any(is_file)
        || tokens.array_windows().any(names_workbook)
}

/// Whether a text that a script hands to a member of Excel's API could do what [`reaches_out`]
/// looks for.
pub fn may_reach_out(member: &str, text: &str) -> bool {
    let member = member.to_lowercase();
    // Replacing can build a formula piece by piece.
    if member == "replaceall" {
        return true;
    }
    // A formula in a validation or a conditional format need not start with a sign.
    let is_rule =
        member == "rule" || (member.starts_with("formula") && !member.starts_with("formulas"));
    let is_formula = is_rule || text.trim_start().starts_with(['=', '+', '-', '@']);
    // Functions have other names in the user's language, so a local formula cannot be judged.
    is_formula && (member.ends_with("local") || reaches_out(text))
}

/// The names of the sheets that the formula refers to.
pub fn sheets(formula: &str) -> Vec<String> {
    let tokens = tokenize(formula);
    let mut sheets = Vec::new();
    for index in 1..tokens.len() {
        if tokens[index] != "!" {
            continue;
        }
        // The mark also ends errors such as `#REF!` and `#DIV/0!`.
        let earlier = &tokens[..index - 1];
        if !earlier.ends_with(&["#"]) && !earlier.ends_with(&["#", "DIV", "/"]) {
            sheets.extend(unquote(tokens[index - 1]).split(':').map(str::to_owned));
        }
    }
    sheets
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
        assert!(!may_reach_out("values", "An image | a|b"));
        assert!(!may_reach_out("formulas", "=SUM(A:A)"));
        assert_eq!(sheets("='It''s'!A1+#REF!+#DIV/0!+Two!B2"), ["It's", "Two"]);
    }
}
