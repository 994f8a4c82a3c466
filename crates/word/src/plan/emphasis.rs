//! Bold and italics that a new text marks, where a rewrite moves them to other words.

use deskhand_base::text::{Case, Rewrite, find_all, markers};

use super::look::{Look, OFF, ON};
use super::sheet::Sheet;

const KINDS: [(&str, &str, &str); 2] = [("bold", "⟦b⟧", "⟦/b⟧"), ("italic", "⟦i⟧", "⟦/i⟧")];

pub fn is_marked(new_text: &str) -> bool {
    KINDS.iter().any(|it| new_text.contains(it.1) || new_text.contains(it.2))
}

/// The stretches of a text, each with whether the markers have it on.
fn stretches(text: &str, open: &str, close: &str) -> Vec<(String, bool)> {
    let stretches =
        text.split(open).enumerate().flat_map(|(nth, part)| match part.split_once(close) {
            Some((inside, after)) => vec![(inside, true), (after, false)],
            None => vec![(part, nth > 0)],
        });
    stretches.map(|(text, is_on)| (markers::strip(text), is_on)).collect()
}

/// Gives `look`, which has the rewritten text, the emphasis of `new_text` wherever that replaced `old`. A kind that
/// is not marked anywhere in it is left as it is.
pub fn apply(look: &mut Look, sheet: &Sheet, rewrite: &Rewrite, old: &str, new_text: &str) {
    let (text, style) = (look.text.clone(), look.style.clone());
    let hits = find_all(&text, &markers::strip(new_text), Case::Sensitive);
    let olds = find_all(rewrite.before(), old, Case::Sensitive).into_iter().map(|it| it.start);
    for start in olds.chain(old.is_empty().then_some(0)) {
        let earlier = rewrite.splices().iter().filter(|it| it.range.start < start);
        let moved =
            earlier.fold(start, |at, it| (at + it.text.len()).saturating_sub(it.range.len()));
        let Some(hit) = hits.iter().min_by_key(|it| it.start.abs_diff(moved)) else { continue };
        for (name, open, close) in
            KINDS.into_iter().filter(|it| new_text.contains(it.1) || new_text.contains(it.2))
        {
            let mut at = hit.start;
            for (words, is_on) in stretches(new_text, open, close) {
                let Some(found) =
                    find_all(&text[at..hit.end], &words, Case::Sensitive).into_iter().next()
                else {
                    continue;
                };
                look.paint(at + found.start..at + found.end, |props| {
                    // Markers show a character style's emphasis, and not a paragraph style's.
                    let has = |style: &str| {
                        props
                            .get(name)
                            .map_or(sheet.inherited(style, props, name) == ON, |it| it == ON)
                    };
                    match is_on {
                        true if !has(&style) => _ = props.insert(name.to_owned(), ON.to_owned()),
                        false if has("-") && props.remove(name).is_none() => {
                            _ = props.insert(name.to_owned(), OFF.to_owned())
                        }
                        _ => {}
                    }
                });
                at += found.end;
            }
        }
    }
}

#[test]
fn a_text_can_start_inside_a_stretch() {
    let spelt = |(text, is_on): &(String, bool)| format!("{text}:{is_on}");
    let all = stretches("a⟦/b⟧ ⟦i⟧b⟦b⟧c", "⟦b⟧", "⟦/b⟧");
    assert_eq!(all.iter().map(spelt).collect::<Vec<_>>(), ["a:true", " b:false", "c:true"]);
}
