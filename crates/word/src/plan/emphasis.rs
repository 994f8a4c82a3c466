//! The formatting of a rewrite's words: what its new text marks, and the effects that have to stay
//! on their own words.

use deskhand_base::Result;
use deskhand_base::text::emphasis::{Effect, MarkedReplacement, Switch};
use deskhand_base::text::markers::marker;
use deskhand_base::text::{Rewrite, same_characters};

use crate::model::{
    Format, HIGHLIGHTS, Paragraph, ParagraphFormatting, Property, Script, Setting, Styles,
};

/// Gives `formatting`, which has the paragraph's rewritten text, what the replacements mark. A kind
/// of emphasis that they mark nowhere is left as it is. `shown` is the rewrite as the page shows it.
pub(super) fn apply_emphasis(
    formatting: &mut ParagraphFormatting,
    styles: &Styles,
    paragraph: &Paragraph,
    shown: &Rewrite,
    replacements: &[MarkedReplacement],
) -> Result<()> {
    let mut kinds = Vec::new();
    for (name, on) in [("b", Setting::Bold(true)), ("i", Setting::Italic(true))] {
        let switches = replacements.iter().flat_map(|typed| typed.switches(name, shown));
        kinds.push((on, Vec::from_iter(switches)));
    }
    for highlight in HIGHLIGHTS {
        let switches = replacements.iter().flat_map(|typed| {
            let new = with_one_highlight(typed.new, highlight.name);
            MarkedReplacement { old: typed.old, new: &new }.switches("highlight", shown)
        });
        kinds.push((Setting::Highlight(Some(highlight.name.to_owned())), switches.collect()));
    }
    for effect in Effect::ALL {
        let ranges = paragraph.ranges_with(effect).into_iter();
        let ranges = ranges.map(|range| same_characters(&paragraph.text, shown.before(), range));
        let switches = effect.switches(shown, &Vec::from_iter(ranges), replacements)?;
        kinds.push((setting_of(effect), switches));
    }
    let (text, style) = (shown.after(), formatting.style.clone());
    for (on, switches) in kinds {
        for Switch { range, is_on } in switches {
            let range = same_characters(&text, &formatting.text, range);
            formatting.format_range(range, &|format| switch(format, &on, is_on, styles, &style));
        }
    }
    Ok(())
}

/// The text with a plain ⟦highlight⟧ for each highlight of this color, and none for the others.
fn with_one_highlight(typed: &str, color: &str) -> String {
    let closing = marker("/highlight");
    let mut parts = typed.split("⟦highlight ");
    let mut text = parts.next().unwrap_or_default().replace(&closing, "");
    for (own, words) in parts.filter_map(|part| part.split_once('⟧')) {
        text +=
            &if own == color { marker("highlight") + words } else { words.replace(&closing, "") };
    }
    text
}

pub(super) fn setting_of(effect: Effect) -> Setting {
    match effect {
        Effect::Raised => Setting::Script(Script::Superscript),
        Effect::Lowered => Setting::Script(Script::Subscript),
        Effect::Struck => Setting::Strike(true),
    }
}

/// Changes a run's direct formatting as little as possible, so that it reads as it is marked.
fn switch(format: &mut Format, on: &Setting, is_on: bool, styles: &Styles, paragraph_style: &str) {
    let property = on.property();
    // A run can have an effect in a way that the API does not reach.
    let (off, has_it_otherwise) = match on {
        Setting::Bold(_) => (Setting::Bold(false), false),
        Setting::Italic(_) => (Setting::Italic(false), false),
        Setting::Highlight(_) => (Setting::Highlight(None), false),
        Setting::Strike(_) => (Setting::Strike(false), format.has(Property::Xml("dstrike"))),
        _ => (Setting::Script(Script::Off), format.has(Property::Xml("position"))),
    };
    if is_on {
        if styles.effective(paragraph_style, format, property) != *on && !has_it_otherwise {
            format.set(on.clone());
        }
    } else if format.contains(on) {
        format.remove(property);
    } else if !format.has(property)
        && styles.inherited_without_paragraph_style(format, property) == *on
    {
        // Markers show a character style's emphasis, but not a paragraph style's. So only the
        // former is switched off.
        format.set(off);
    }
}
