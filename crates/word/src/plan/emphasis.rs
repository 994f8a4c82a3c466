//! The bold and italics that a new text marks, for a rewrite that moves them to other words.

use std::ops::Range;

use deskhand_base::text::{self, Rewrite, find_all, markers};

use super::MarkedReplacement;
use crate::model::{Format, ParagraphFormatting, Setting, Styles};

struct Emphasis {
    setting: fn(bool) -> Setting,
    opening: &'static str,
    closing: &'static str,
}

const BOLD: Emphasis = Emphasis { setting: Setting::Bold, opening: "⟦b⟧", closing: "⟦/b⟧" };
const ITALIC: Emphasis =
    Emphasis { setting: Setting::Italic, opening: "⟦i⟧", closing: "⟦/i⟧" };

/// Some words without their markers, and whether those have an emphasis on.
struct Stretch {
    words: String,
    is_on: bool,
}

impl Emphasis {
    fn is_marked_in(&self, text: &str) -> bool {
        text.contains(self.opening) || text.contains(self.closing)
    }

    /// The text may start or end inside the markers, as in "a⟦/b⟧ b ⟦b⟧c".
    fn stretches(&self, text: &str) -> Vec<Stretch> {
        let stretch = |text, is_on| Stretch { words: markers::strip(text), is_on };
        let mut stretches = Vec::new();
        for (nth, part) in text.split(self.opening).enumerate() {
            match part.split_once(self.closing) {
                Some((inside, after)) => {
                    stretches.extend([stretch(inside, true), stretch(after, false)])
                }
                None => stretches.push(stretch(part, nth > 0)),
            }
        }
        stretches
    }

    /// Changes a run's direct formatting as little as possible, so that it reads as it is marked.
    fn switch(&self, format: &mut Format, styles: &Styles, paragraph_style: &str, is_on: bool) {
        let on = (self.setting)(true);
        let property = on.property();
        if is_on {
            if styles.effective(paragraph_style, format, property) != on {
                format.set(on);
            }
        } else if format.contains(&on) {
            format.remove(property);
        } else if !format.has(property)
            && styles.inherited_without_paragraph_style(format, property) == on
        {
            // Markers show a character style's emphasis, but not a paragraph style's. So only the
            // former is switched off.
            format.set((self.setting)(false));
        }
    }
}

pub fn marks_emphasis(new_text: &str) -> bool {
    BOLD.is_marked_in(new_text) || ITALIC.is_marked_in(new_text)
}

/// Gives `formatting`, which has the rewritten text, the emphasis that a replacement marks,
/// wherever that was made. A kind of emphasis that it marks nowhere is left as it is.
pub(super) fn apply_emphasis(
    formatting: &mut ParagraphFormatting,
    styles: &Styles,
    rewrite: &Rewrite,
    replacement: MarkedReplacement,
) {
    if !marks_emphasis(replacement.new) {
        return;
    }
    let text = formatting.text.clone();
    let style = formatting.style.clone();
    for place in new_places(&text, rewrite, replacement) {
        for emphasis in [BOLD, ITALIC].iter().filter(|kind| kind.is_marked_in(replacement.new)) {
            let mut offset = place.start;
            for Stretch { words, is_on } in emphasis.stretches(replacement.new) {
                let found = find_all(&text[offset..place.end], &words, text::Case::Sensitive);
                let Some(found) = found.first() else { continue };
                let range = offset + found.start..offset + found.end;
                formatting
                    .format_range(range, &|format| emphasis.switch(format, styles, &style, is_on));
                offset += found.end;
            }
        }
    }
}

/// For each match of the old text, the nearest match of the new one in the rewritten `text`.
fn new_places(
    text: &str,
    rewrite: &Rewrite,
    MarkedReplacement { old, new }: MarkedReplacement,
) -> Vec<Range<usize>> {
    let new_matches = find_all(text, &markers::strip(new), text::Case::Sensitive);
    let old_matches = find_all(rewrite.before(), old, text::Case::Sensitive);
    let mut old_starts: Vec<usize> = old_matches.iter().map(|found| found.start).collect();
    if old.is_empty() {
        old_starts.push(0);
    }
    let nearest = |old_start: usize| {
        let mut start = old_start;
        for splice in rewrite.splices().iter().filter(|splice| splice.range.start < old_start) {
            start = (start + splice.text.len()).saturating_sub(splice.range.len());
        }
        new_matches.iter().min_by_key(|found| found.start.abs_diff(start)).cloned()
    };
    old_starts.into_iter().filter_map(nearest).collect()
}

#[test]
fn a_text_can_start_inside_a_stretch() {
    let stretches = BOLD.stretches("a⟦/b⟧ ⟦i⟧b⟦b⟧c").into_iter();
    let shown: Vec<_> =
        stretches.map(|Stretch { words, is_on }| format!("{words}:{is_on}")).collect();
    assert_eq!(shown, ["a:true", " b:false", "c:true"]);
}
