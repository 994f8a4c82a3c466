//! The characters and the choices that a file stores as something else than text.

use deskhand_ooxml::symbols::{SymbolFont, is_private};
use deskhand_ooxml::{Element, Node, on_off};

use super::is_on;
use crate::Mark;

/// The mark for a `w:sym`, or for the `w16se:symEx` of an emoji.
pub fn symbol(node: Node) -> Mark {
    let (font, code) =
        (node.attr("font").unwrap_or_default(), node.attr("char").unwrap_or_default());
    match u32::from_str_radix(code, 16).ok().and_then(|code| drawn(code, font)) {
        Some(character) => Mark::Symbol(character),
        None => Mark::UnknownSymbol { name: format!("{code} of {font}") },
    }
}

fn drawn(code: u32, font: &str) -> Option<char> {
    let stored = char::from_u32(code)?;
    let drawn = SymbolFont::named(font).map_or(stored, |font| font.draws(stored));
    (!is_private(drawn) && !drawn.is_control()).then_some(drawn)
}

/// What a field such as `SYMBOL 109 \f "Symbol"` draws.
pub fn of_symbol_field(code: &str) -> Option<String> {
    let (name, rest) = code.trim().split_once(' ')?;
    let number = rest.split_whitespace().next().filter(|_| name.eq_ignore_ascii_case("symbol"))?;
    let number = match number.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => number.parse(),
    };
    let font = rest.split_once(r"\f").and_then(|(_, font)| font.split('\\').next());
    drawn(number.ok()?, font.unwrap_or_default().trim().trim_matches('"')).map(String::from)
}

/// What an old check box or drop-down list shows, given the `fldChar` that begins it.
pub fn of_form_field(begin: Node) -> Option<String> {
    let data = begin.child("ffData")?;
    if let Some(checkbox) = data.child("checkBox") {
        let by_default = checkbox.value_of("default").and_then(on_off) == Some(true);
        let is_checked = checkbox.child("checked").map_or(by_default, is_on);
        return Some(if is_checked { "☒" } else { "☐" }.to_owned());
    }
    let list = data.child("ddList")?;
    let chosen = list.value_of("result").or(list.value_of("default"));
    let entry =
        list.named("listEntry").nth(chosen.and_then(|nth| nth.parse().ok()).unwrap_or(0))?;
    entry.attr("val").map(str::to_owned)
}
