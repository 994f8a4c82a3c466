//! The last pass: the direct formatting of paragraphs and of their words.

use std::ops::Range;

use deskhand_base::Result;

use super::Pending;
use super::setters::{set_on_font, set_on_paragraph, set_on_range};
use crate::apply::search::TextSpan;
use crate::apply::session::{Calls, WriteContext};
use crate::apply::track_changes::Tracking;
use crate::model::{
    Attributes, Document, Format, Paragraph, ParagraphFormatting, ParagraphId, Property, RunPair,
    Setting, is_built_in,
};
use crate::read::LoadedDocument;

/// The settings to write on a stretch of a paragraph's text.
struct RunChange {
    range: Range<usize>,
    settings: Format,
}

pub(super) async fn set_direct_format(
    context: &WriteContext<'_>,
    pending: &[Pending],
    tracking: Tracking,
) -> Result<()> {
    let mut calls = Calls::default();
    let mut spans = Vec::new();
    let mut span_settings = Vec::new();
    for &Pending { id, ref current, ref goal } in pending {
        let handle = context.handle(id)?;
        let mut settings =
            settings_to_write(context.document, &current.style, &current.direct, &goal.direct);
        // An item's indents come from its list, so the style's would be wrong.
        if current.list_item.is_some() {
            settings.retain(|property| !property.is_indent() || goal.direct.has(property));
        }
        if !settings.is_empty() {
            calls.add(move || {
                for setting in settings.iter() {
                    set_on_paragraph(handle, setting);
                }
            });
        }

        let changes = run_changes(context.loaded, current, goal).await?;
        let for_all = settings_for_all(context.paragraph(id), current, &changes);
        for RunChange { range, mut settings } in changes {
            settings.retain(|property| !for_all.has(property));
            if !settings.is_empty() {
                spans.push(TextSpan { paragraph: id, range });
                span_settings.push(settings);
            }
        }
        if !for_all.is_empty() {
            let content = context.content_range(id)?;
            calls.add(move || set_on_range(&content, &for_all));
        }
    }
    for (hits, settings) in context.find(&spans).await?.into_iter().zip(span_settings) {
        calls.add(move || {
            for hit in &hits {
                set_on_range(hit, &settings);
            }
        });
    }
    context.send(tracking, calls).await
}

/// The settings that take text in a paragraph of this style from one format to another. What the
/// goal does not set cannot be unset, and so is given the value that it would inherit.
fn settings_to_write(document: &Document, style: &str, from: &Format, to: &Format) -> Format {
    let can_be_set = |property: &Property| match property {
        Property::Hidden => document.supports.hidden_text,
        _ => property.is_settable(),
    };
    let properties = from.properties().chain(to.properties()).filter(can_be_set);
    let settings = properties.map(|property| document.styles.effective(style, to, property));
    settings.filter(|setting| !from.contains(setting)).collect()
}

/// The change for each stretch of the text, with character styles under the names that Word takes.
async fn run_changes(
    loaded: &LoadedDocument,
    current: &ParagraphFormatting,
    goal: &ParagraphFormatting,
) -> Result<Vec<RunChange>> {
    let mut changes = Vec::new();
    for RunPair { range, from, to } in current.run_pairs(goal) {
        let mut settings = settings_to_write(&loaded.document, &current.style, from, to);
        if let Some(style) = settings.text(Property::CharacterStyle)
            && !is_built_in(style)
        {
            let local = loaded.local_style_name(style).await?;
            settings.set(Setting::CharacterStyle(local));
        }
        changes.push(RunChange { range, settings });
    }
    Ok(changes)
}

/// The settings that can be written on the paragraph's whole content, with no search. All of its
/// text needs them, and has the same value for them so far.
fn settings_for_all(
    paragraph: &Paragraph,
    current: &ParagraphFormatting,
    changes: &[RunChange],
) -> Format {
    // The content includes deleted and hidden text, which must be left alone.
    if !paragraph.all_attributes().all(Attributes::is_visible) {
        return Format::default();
    }
    let (Some(first_change), Some(first_run)) = (changes.first(), current.runs.first()) else {
        return Format::default();
    };
    let mut common = first_change.settings.clone();
    for change in changes {
        common.intersect(&change.settings);
    }
    common.retain(|property| {
        current.runs.iter().all(|run| run.format.get(property) == first_run.format.get(property))
    });
    common
}

/// Formats a paragraph whose text is about to go, so that its end is like that of `model`, whose
/// end it becomes.
pub fn match_paragraph_end<'a>(
    context: &'a WriteContext,
    id: ParagraphId,
    model: ParagraphId,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let document = context.document;
    let current = &context.paragraph(id).end.direct;
    let model = context.paragraph(model);
    if *current == model.end.direct {
        return Ok(());
    }
    let font = context.whole_range(&id.span())?.font();
    calls.add(move || {
        let mut from = current;
        if document.supports.font_reset {
            font.reset();
            from = Format::EMPTY;
        }
        for setting in settings_to_write(document, &model.style, from, &model.end.direct).iter() {
            set_on_font(&font, setting);
        }
    });
    Ok(())
}
