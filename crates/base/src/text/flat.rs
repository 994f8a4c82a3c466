//! Raised, lowered and struck words in a text that can have no formatting.

use super::emphasis::{Effect, is_ordinal};
use super::markers::{self, marker};

const PLAIN: &str = "0123456789+-−=()n";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙ";

/// Appends words with their effect: 10⁶ and H₂O where Unicode has the characters, else x^(a).
pub fn push(text: &mut String, words: &str, effect: Option<Effect>) {
    let start = text.len();
    text.push_str(words);
    let core = words.trim();
    // These are raised by their shape.
    let says_nothing = matches!(core, "" | "®" | "™" | "©" | "°" | "*" | "†" | "‡");
    let Some(effect) = effect.filter(|_| !says_nothing) else { return };
    if effect == Effect::Raised && is_ordinal(text, &(start..text.len())) {
        return;
    }
    let shifted = |others: &str, sign: char| {
        let each = core.chars().map(|plain| counterpart(plain, PLAIN, others));
        each.collect::<Option<String>>().unwrap_or_else(|| format!("{sign}({core})"))
    };
    let written = match effect {
        Effect::Raised => shifted(RAISED, '^'),
        Effect::Lowered => shifted(LOWERED, '_'),
        Effect::Struck => format!("~~{core}~~"),
    };
    let at = text.len() - words.trim_start().len();
    text.replace_range(at..at + core.len(), &written);
}

fn counterpart(character: char, from: &str, to: &str) -> Option<char> {
    to.chars().nth(from.chars().position(|known| known == character)?)
}

/// The character on the line for a raised or lowered one, so that a search for H2O finds H₂O.
pub fn on_the_line(character: char) -> char {
    if character.is_ascii() {
        return character;
    }
    let plain = [RAISED, LOWERED].into_iter().find_map(|from| counterpart(character, from, PLAIN));
    plain.unwrap_or(character)
}

/// Like [`markers::strip`], for a text that is written where it cannot be formatted. An equation
/// leaves its LaTeX.
pub fn of_typed(typed: &str) -> String {
    let mut text = String::new();
    let mut effect = None;
    let mut rest = typed;
    while let Some((before, tail)) = rest.split_once('⟦')
        && let Some((name, after)) = tail.split_once('⟧')
    {
        push(&mut text, before, effect);
        let bare = name.trim_start_matches('/');
        match Effect::ALL.into_iter().find(|effect| effect.marker_name() == bare) {
            Some(named) => effect = (bare == name).then_some(named),
            None => text += &name.strip_prefix("equation ").map_or(marker(name), str::to_owned),
        }
        rest = after;
    }
    push(&mut text, rest, effect);
    markers::strip(&text)
}

#[test]
fn what_differs_on_the_page_differs_in_the_text() {
    for (typed, flat) in [
        ("10⟦sup⟧-6 ⟦/sup⟧g of ⟦b⟧H⟦sub⟧2⟦/sub⟧O⟦/b⟧", "10⁻⁶ g of H₂O"),
        ("x⟦sup⟧a+b⟦/sup⟧ on the 1⟦sup⟧st⟦/sup⟧", "x^(a+b) on the 1st"),
        ("⟦strike⟧£50⟦/strike⟧⟦br⟧⟦equation \\frac{1}{2}⟧", "~~£50~~\u{B}\\frac{1}{2}"),
    ] {
        assert_eq!(of_typed(typed), flat);
    }
}
