//! PowerPoint's `<doc_state>` and `<user_selection>`, which go with every message.

use deskhand_base::limits::{DOC_STATE_LIMIT, SELECTION_LIMIT};
use deskhand_base::model_types::Snapshot;
use deskhand_base::text::{Page, count, list, sample};

use super::shapes::{self, Detail};
use super::{deck, quoted_name, quoted_text};
use crate::model::ApiLevel;
use crate::read::Overview;

const MAX_SELECTED_TEXT_CHARS: usize = 1_500;
const MAX_SHAPE_TEXT_CHARS: usize = 1_000;
const MAX_LISTED_IDS: usize = 50;

/// What an older PowerPoint cannot do. The empty chat shows the same sentences.
pub fn limitations(level: ApiLevel) -> Option<&'static str> {
    match level {
        ApiLevel::V1_2 => Some(
            "This version of PowerPoint does not let add-ins see the selection, go to slides, move \
             them or see them as pictures. Every change replaces the slide with a copy, which \
             loses its links to and from other slides.",
        ),
        ApiLevel::V1_4 => Some(
            "This version of PowerPoint does not let add-ins move slides or see them as pictures. \
             A change to a table, a group or a layout replaces the slide with a copy, which loses \
             its links to and from other slides.",
        ),
        ApiLevel::V1_8 | ApiLevel::V1_9 | ApiLevel::V1_10 => None,
    }
}

pub fn snapshot(overview: &Overview, level: ApiLevel) -> Snapshot {
    Snapshot { state: state(overview, level), selection: selection(overview) }
}

fn state(Overview { outline, current_slide, .. }: &Overview, level: ApiLevel) -> String {
    let mut summary = deck::summary(outline);
    if let Some(slide) = current_slide {
        let master = quoted_name(&slide.layout.key.master_name);
        summary += &format!("\n{master} has {}.", deck::theme(&slide.layout));
    }
    if let Some(limitations) = limitations(level) {
        summary += &format!("\n{limitations}");
    }
    let mut page = Page::new(DOC_STATE_LIMIT);
    page.push(&summary);
    let lines = deck::slide_lines(outline);
    let shown = sample(&lines, page.room());
    page.fill(shown.iter().map(|&index| &lines[index]));
    if shown.len() == lines.len() {
        return page.finish(None);
    }
    page.finish(Some("Slides are skipped here. get_presentation_structure has them all.".into()))
}

fn selection(Overview { outline, selection, current_slide }: &Overview) -> Option<String> {
    let number_of = |id: &String| Some(outline.slides.iter().find(|own| own.id == *id)?.number);
    let numbers: Vec<usize> = selection.slide_ids.iter().filter_map(number_of).collect();
    let first = numbers.first()?;
    let ids = &selection.shape_ids;

    let mut page = Page::new(SELECTION_LIMIT);
    let listed = list(numbers.iter().map(usize::to_string), MAX_LISTED_IDS);
    page.push(&format!("Selected: slide {listed}."));
    if !ids.is_empty() {
        page.push(&format!("Selected on it: shape {}.", list(ids, MAX_LISTED_IDS)));
    }
    if let Some(text) = &selection.text {
        page.push(&format!("Selected text: {}", quoted_text(text, MAX_SELECTED_TEXT_CHARS)));
    }
    if let Some(slide) = current_slide {
        let mut chosen = slide.shapes();
        if ids.is_empty() {
            page.push(&format!("Slide {first} holds {}.", count(chosen.len(), "shape")));
        } else {
            chosen.retain(|shape| ids.iter().any(|id| shape.is_within(id)));
        }
        let describe = |shape| shapes::lines(slide, shape, Detail::Brief, MAX_SHAPE_TEXT_CHARS);
        let lines: Vec<String> = chosen.iter().flat_map(describe).collect();
        if page.fill(&lines) == lines.len() {
            return Some(page.finish(None));
        }
    }
    Some(page.finish(Some("list_slide_shapes has the rest.".to_owned())))
}
