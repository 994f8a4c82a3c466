//! Replacing words around the symbols and equations that have to stay where they are.

use std::ops::Range;

use super::Replacement;
use crate::text::find::{folded, is_invisible};
use crate::text::{Case, Lean, Pin, Rewrite, Splice, clip, list, markers};
use crate::{Failure, Result};

const EQUATION: &str = "⟦equation";

impl Replacement {
    /// The splices for the old text at `place`. The words on each side of a pin are replaced by
    /// those on that side of it in the new text.
    pub(super) fn splices_around(
        &self,
        pins: &[Pin],
        text: &str,
        place: Range<usize>,
    ) -> Result<Vec<Splice>> {
        let whole = self.splices(text, place.clone());
        let mut splices = Vec::new();
        let mut start = place.start;
        let (mut old, mut new) = (self.old.as_str(), self.typed_new.as_str());
        for pin in self.pins_at(pins, text, &place) {
            let Some((head, tail)) = split_at_pin(new, pin) else {
                if pin.can_go || !self.disturbs(pin, &whole) {
                    continue;
                }
                return Err(refusal(pin, split_at_pin(&self.typed_new, pin).is_some(), pins));
            };
            let part = start.min(pin.range.start)..pin.range.start;
            let old_head = take(&mut old, &text[part.clone()]);
            take(&mut old, &text[pin.range.clone()]);
            splices.extend(Self::new(old_head, head, false)?.splices(text, part));
            (start, new) = (pin.range.end, tail);
        }
        if new.contains(EQUATION) {
            return Err(Failure::invalid("An equation cannot be written, moved or changed.").advise(
                "Copy the marker of each equation as it stands, in both texts and in its order.",
            ));
        }
        if new.len() == self.typed_new.len() {
            return Ok(whole);
        }
        splices.extend(Self::new(old, new, false)?.splices(text, start..place.end.max(start)));
        Ok(splices)
    }

    /// The pins within a match, and those at its ends that either text has.
    fn pins_at<'a>(&self, pins: &'a [Pin], text: &str, place: &Range<usize>) -> Vec<&'a Pin> {
        let start = text[..place.start].trim_end_matches(is_invisible).len();
        let end = text.len() - text[place.end..].trim_start_matches(is_invisible).len();
        let near = pins.iter().filter(|pin| (start..end).contains(&pin.range.start));
        let is_typed =
            |pin: &Pin| self.typed_old.contains(&pin.typed) || self.typed_new.contains(&pin.typed);
        near.filter(|pin| place.contains(&pin.range.start) || is_typed(pin)).collect()
    }

    /// Whether a pin that the new text lacks is meant to go, or would be left among other words.
    fn disturbs(&self, pin: &Pin, splices: &[Splice]) -> bool {
        let is_amid = splices.first().zip(splices.last()).is_some_and(|(first, last)| {
            first.range.start <= pin.range.end && pin.range.start <= last.range.end
        });
        is_amid || split_at_pin(&self.typed_old, pin).is_some()
    }
}

/// The typed text before the pin, and after it. A symbol within a marker does not count.
fn split_at_pin<'a>(typed: &'a str, pin: &Pin) -> Option<(&'a str, &'a str)> {
    if pin.typed.starts_with('⟦') {
        return typed.split_once(&pin.typed);
    }
    let wanted = folded(&pin.typed, Case::Sensitive);
    let mut is_in_marker = false;
    let (at, found) = typed.char_indices().find(|&(_, character)| {
        is_in_marker = character == '⟦' || (is_in_marker && character != '⟧');
        !is_in_marker && folded(&character.to_string(), Case::Sensitive) == wanted
    })?;
    Some((&typed[..at], &typed[at + found.len_utf8()..]))
}

/// Takes the characters that have matched `part` off the start of an old text.
fn take<'a>(old: &mut &'a str, part: &str) -> &'a str {
    let count = part.chars().filter(|&character| !is_invisible(character)).count();
    let (head, tail) = old.split_at(old.char_indices().nth(count).map_or(old.len(), |(at, _)| at));
    *old = tail;
    head
}

/// `is_typed` says that the new text has the pin, but in another order.
fn refusal(pin: &Pin, is_typed: bool, all: &[Pin]) -> Failure {
    if is_typed {
        let order = list(all.iter().map(|pin| clip(&pin.typed, 80)), 10);
        return Failure::invalid(format!(
            "Special symbols and equations cannot change their order, which is {order}."
        ))
        .advise("Reword the text so that they keep it.");
    }
    let name = clip(pin.typed.trim_matches(['⟦', '⟧']), 80);
    Failure::invalid(format!("“{name}” is no ordinary text, so it cannot be removed or changed."))
        .advise(format!(
            "Keep {} in the new text, between the words that belong to it. The user can delete it.",
            clip(&pin.typed, 200)
        ))
}

/// Refuses letters that would be written in a symbol's font, which draws them as other signs.
pub(super) fn require_plain_font(shown: &Rewrite, pins: &[Pin]) -> Result<()> {
    let is_redrawn = |character: char| character < '\u{100}' && !character.is_whitespace();
    for splice in shown.splices().iter().filter(|splice| splice.text.contains(is_redrawn)) {
        let source = match splice.anchor(shown.before()) {
            Some((left, Lean::Left)) if splice.range.is_empty() => left.start,
            _ => splice.range.start,
        };
        if let Some(pin) = pins.iter().find(|pin| pin.can_go && pin.range.start == source) {
            return Err(Failure::invalid(format!(
                "“{}” would be written in the font of the symbol {}, which draws other signs.",
                markers::escape(&clip(&splice.text, 40)),
                pin.typed
            ))
            .advise("Delete the symbol with one call, and write the words with the next."));
        }
    }
    Ok(())
}
