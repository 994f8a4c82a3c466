//! Just enough of a formula's grammar to see what it refers to and what it can reach.

mod lost_references;
mod parts;
mod references;
mod tokens;

use deskhand_base::text::Utf16;
use deskhand_base::{Failure, Result};

pub use self::lost_references::{DeletedSheet, skeleton};
pub use self::parts::{Part, WrittenReference, parts};
pub use self::references::{Reference, Target, moved, moved_within, references, to_r1c1};
use self::tokens::tokenize;
use super::a1::{Position, unquote};
use super::text::same_name;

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
    "EVALUATE",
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

/// Functions of Excel 4 macros, which a defined name can call, that run code, talk to other
/// programs, or read and write files. Some are common words, and so count only where they are
/// called.
const MACRO_FUNCTIONS: &str = "RUN EXECUTE INITIATE POKE REQUEST SEND.KEYS SEND.MAIL OPEN \
    OPEN.TEXT OPEN.LINKS SAVE.AS FOPEN FREAD FREADLN FWRITE FWRITELN FILES FILE.DELETE DIRECTORY \
    DOCUMENTS LINKS FORMULA FORMULA.FILL FORMULA.ARRAY DEFINE.NAME SET.NAME SET.VALUE ON.TIME \
    UNREGISTER SQL.OPEN SQL.EXEC.QUERY GET.WORKSPACE GET.DOCUMENT GET.WORKBOOK GET.CELL \
    GET.FORMULA GET.NAME GET.DEF GET.NOTE GET.OBJECT GET.WINDOW";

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

/// The formula of the cell `from` as it reads in the cell `to`, or as it is if that is impossible.
pub fn copied(formula: &str, from: Position, to: Position) -> String {
    let down = to.row as i32 - from.row as i32;
    let right = to.column as i32 - from.column as i32;
    moved(formula, down, right).unwrap_or_else(|_| formula.to_owned())
}

/// The text with exactly one leading `=`, for places where a formula may be given without it.
pub fn with_equals_sign(text: &str) -> String {
    format!("={}", text.trim().trim_start_matches('='))
}

/// Whether the formula can carry data out or run code: by a function, by DDE, or through another
/// workbook.
pub fn reaches_out(formula: &str) -> bool {
    let tokens = tokenize(formula);
    let is_reaching_function = |(index, token): (usize, &&str)| {
        let name = token.to_uppercase();
        // A file spells newer functions with prefixes, such as `_xlfn._xlws.`.
        let mut bare_name = name.as_str();
        while bare_name.starts_with("_XL")
            && let Some((_, rest)) = bare_name.split_once('.')
        {
            bare_name = rest;
        }
        let is_called =
            tokens[index + 1..].iter().find(|next| !next.trim().is_empty()) == Some(&"(");
        REACHING_FUNCTIONS.contains(&bare_name)
            || name.starts_with("_XLL.")
            || (is_called && MACRO_FUNCTIONS.split(' ').any(|known| known == bare_name))
    };
    let is_file =
        |sheet: &String| sheet.contains(['[', '\\', '/']) || sheet.to_lowercase().contains(".xl");
    // Brackets right before a name hold a workbook, as in `[b.xlsx]Sheet1!A1`.
    let names_workbook = |[token, next]: &[&str; 2]| {
        token.starts_with('[')
            && next.starts_with(|c: char| c.is_alphanumeric() || "_'!".contains(c))
    };
    tokens.contains(&"|")
        || tokens.iter().enumerate().any(is_reaching_function)
        || sheets(formula).iter().any(is_file)
        || tokens.array_windows().any(names_workbook)
}

/// Whether Excel would make a formula of this text if it were typed, picked from a dropdown, or
/// entered again. An item such as "- image" in a list does not count.
pub fn passes_for_formula(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with('=') || (text.starts_with(['+', '-', '@']) && text.contains(['(', '!']))
}

/// Each formula that picking a choice of a dropdown such as `a,b` may enter. The separator depends
/// on the locale, so a formula is taken to run to the end of the list.
pub fn choices(source: &str) -> impl Iterator<Item = &str> {
    let later = source.match_indices([',', ';']).map(|(index, _)| &source[index + 1..]);
    [source].into_iter().chain(later).filter(|choice| passes_for_formula(choice))
}

/// Whether the formula has one of `names` in it, as a reference or as a function.
pub fn uses_name(formula: &str, names: &[String]) -> bool {
    tokenize(formula).iter().any(|token| names.iter().any(|name| same_name(name, token)))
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
            "=MAP(A1:A2,_xleta.WEBSERVICE)",
            "=EVALUATE(A1&B1)",
            "=get.workspace (26)",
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
            "=Open-Files",
        ] {
            assert!(!reaches_out(formula), "{formula}");
        }
        assert_eq!(sheets("='It''s'!A1+#REF!+#DIV/0!+Two!B2"), ["It's", "Two"]);
    }
}
