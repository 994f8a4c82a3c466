//! Telling whether a change to a slide is only to its words, and can be planned as [`TextEdit`]s.

use std::collections::HashMap;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::{MARK, Rewrite};

use super::api_diff::text::{rewrite_between, simulate_rewrite};
use super::{TextAddress, TextEdit};
use crate::model::ApiLevel;
use crate::model::pptx::{SlideXml, TextHolder, TextLocation, digest, text};
use crate::verify;

/// `None` unless the change is nothing but replacements that the API can both make and undo
/// exactly. `rewrites` are those that the tool has given; the others are worked out from the texts.
pub fn as_text_edits(
    slide_id: &str,
    slide_number: usize,
    BeforeAfter { before, after }: BeforeAfter<&SlideXml>,
    rewrites: &HashMap<TextLocation, Rewrite>,
    level: ApiLevel,
) -> Option<Vec<TextEdit>> {
    let mut simulated = before.clone();
    let mut edits = Vec::new();
    for shape in before.shapes() {
        for TextHolder { location, xml: old } in shape.holders() {
            let new = after.holder(&location)?;
            if old == new || text::plain(old) == text::plain(new) {
                continue;
            }
            let rewrite =
                rewrites.get(&location).cloned().unwrap_or_else(|| rewrite_between(old, new));
            let written = simulated.holder_mut(&location)?;
            simulate_rewrite(written, &rewrite);
            let mut undone = written.clone();
            simulate_rewrite(&mut undone, &rewrite.inverse());

            let is_nested = !shape.groups.is_empty() || location.cell.is_some();
            let needs = if is_nested { ApiLevel::V1_8 } else { ApiLevel::V1_4 };
            if level < needs || !text::looks_same(&undone, old) || rewrite.before().contains(MARK) {
                return None;
            }
            let address = TextAddress {
                slide_id: slide_id.to_owned(),
                slide_number,
                location,
                shape_name: shape.name.to_owned(),
                group_ids: shape.group_ids(),
            };
            edits.push(TextEdit { address, rewrite, visual_problems: Vec::new() });
        }
    }
    let first = edits.first_mut()?;
    if !digest::look_same(&simulated, after) {
        return None;
    }
    // The problems belong to the slide as a whole, so one of its edits carries them all.
    first.visual_problems = verify::new_problems(Some(before), after);
    Some(edits)
}
