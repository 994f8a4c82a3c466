//! The steps that change the words and the formatting of a shape's text or of a cell.

use std::ops::Range;

use deskhand_base::text::{LINE_BREAK, Lean, MARK, Rewrite, Splice};
use deskhand_ooxml::{Element, Xml};

use super::{ApiCall, ApiFill, Differ, Substring};
use crate::model::pptx::set_format::{self, fixed_digits};
use crate::model::pptx::{
    Alignment, Anchor, DrawingXml, EffectiveFormat, ResolvedShape, TextHolder, TextProperty,
    TextPropertyKind, Underline, text,
};

/// The properties are compared in two passes. A paragraph's level comes first, since the rest can
/// be inherited through it.
const PASSES: [&[TextPropertyKind]; 2] = {
    use TextPropertyKind::*;
    [&[Level], &[Alignment, Bold, Italic, Underline, Size, Typeface, FixedColor]]
};

/// The rewrite from one text to another. If both have the same runs and paragraphs, it goes run by
/// run, so that each keeps its formatting. Otherwise it goes by the words that differ.
pub fn rewrite_between(old: &Xml, new: &Xml) -> Rewrite {
    let before = text::plain(old);
    let after = text::plain(new);
    let old_runs = text::runs(old);
    let new_runs = text::runs(new);
    if old_runs.len() != new_runs.len() {
        return Rewrite::between(&before, &after);
    }
    let mut splices = Vec::new();
    for (old_run, new_run) in old_runs.into_iter().zip(new_runs) {
        let offset = old_run.range.start;
        let old_text = &before[old_run.range];
        let new_text = &after[new_run.range];
        if (old_text == "\n") != (new_text == "\n") {
            return Rewrite::between(&before, &after);
        }
        for Splice { range, text, .. } in Rewrite::between(old_text, new_text).splices() {
            // Words at the start of a run must not take the format of the run before it.
            let lean = if range.start == 0 { Lean::Right } else { Lean::Left };
            let range = offset + range.start..offset + range.end;
            splices.push(Splice { range, text: text.clone(), lean });
        }
    }
    Rewrite::new(&before, splices)
}

/// Makes a rewrite as the API would, which replaces a cell's text only whole (office-js #6906).
pub fn simulate_rewrite(holder: &mut Xml, rewrite: &Rewrite) {
    if !holder.is("tc") {
        return text::rewrite(holder, rewrite);
    }
    let before = rewrite.before();
    let whole = Splice { range: 0..before.len(), text: rewrite.after(), lean: Lean::Left };
    text::rewrite(holder, &Rewrite::new(before, vec![whole]));
}

impl Differ<'_> {
    pub(super) fn change_text(&mut self, shape: &ResolvedShape, wanted: &TextHolder) -> Option<()> {
        let cell = wanted.location.cell;
        let mut holder = self.slide.holder(&wanted.location)?.clone();
        if holder == *wanted.xml {
            return Some(());
        }

        let rewrite = rewrite_between(&holder, wanted.xml);
        let words = text::plain(wanted.xml);
        // The API's offsets into a text with an equation are not known.
        if rewrite.before().contains(MARK) || rewrite.after() != words {
            return None;
        }
        if !rewrite.is_empty() {
            simulate_rewrite(&mut holder, &rewrite);
            self.push(shape, cell, ApiCall::Rewrite(rewrite));
        }

        if let Some(fill) = ApiFill::between(cell_fill(&holder), cell_fill(wanted.xml)) {
            set_format::set_fill(&mut holder, fill.to_xml());
            self.push(shape, cell, ApiCall::SetFill(fill));
        }

        // No step changes what the shape inherits, so the wanted slide tells that for both sides.
        let slide = self.wanted;
        let wanted_format = EffectiveFormat::new(slide, shape, wanted.xml, cell);
        let anchor = wanted_format.anchor();
        if anchor != EffectiveFormat::new(slide, shape, &holder, cell).anchor() {
            if matches!(anchor, Anchor::Other(_)) {
                return None;
            }
            set_format::set_anchor(&mut holder, &anchor);
            self.push(shape, cell, ApiCall::SetAnchor(anchor));
        }

        let wanted_values = values(&wanted_format);
        for kinds in PASSES {
            let current_values = values(&EffectiveFormat::new(slide, shape, &holder, cell));
            for &kind in kinds {
                for Value { range, property } in
                    differences(kind, &current_values, &wanted_values, &words)
                {
                    if !api_can_set(&property) {
                        return None;
                    }
                    // The API formats a cell only as a whole.
                    let is_whole = cell.is_some() || range.len() >= words.len();
                    let range = if is_whole { None } else { Some(range) };
                    set_format::set_text_property(&mut holder, range.as_ref(), &property);
                    let substring = range.map(|range| Substring::of(&words, range));
                    self.push(shape, cell, ApiCall::FormatText { substring, property });
                }
            }
        }
        *self.slide.holder_mut(&wanted.location)? = holder;
        Some(())
    }
}

fn cell_fill(holder: &Xml) -> Option<&Xml> {
    holder.child("tcPr")?.fill()
}

/// The API cannot name the theme's fonts and colors, nor the rarer alignments and underlines.
fn api_can_set(property: &TextProperty) -> bool {
    match property {
        TextProperty::Alignment(Alignment::Other(_))
        | TextProperty::Underline(Underline::Other(_))
        | TextProperty::FixedColor(None) => false,
        TextProperty::Typeface(name) => !name.starts_with('+'),
        _ => true,
    }
}

/// The value of one property in a range of the text.
struct Value {
    range: Range<usize>,
    property: TextProperty,
}

/// The effective value of each property for each paragraph and each span, in the text's order.
fn values(format: &EffectiveFormat) -> Vec<Value> {
    let mut values = Vec::new();
    let mut add = |range: &Range<usize>, property| {
        values.push(Value { range: range.clone(), property });
    };
    for paragraph in text::paragraphs(format.holder).iter().filter(|own| !own.spans.is_empty()) {
        add(&paragraph.range, TextProperty::Level(paragraph.level()));
        add(&paragraph.range, TextProperty::Alignment(format.alignment(paragraph)));
        for span in paragraph.spans.iter().filter(|span| !span.is_line_break()) {
            let font = format.font(paragraph, Some(span));
            for property in font.properties() {
                add(&span.range, property);
            }
            let digits = font.own_fill.and_then(fixed_digits).filter(|digits| !digits.is_empty());
            add(&span.range, TextProperty::FixedColor(digits.map(str::to_owned)));
        }
    }
    values
}

/// The wanted values of one kind, wherever the current ones differ. Ranges with the same value are
/// joined across the ends of lines and paragraphs, to save calls.
fn differences(
    kind: TextPropertyKind,
    current: &[Value],
    wanted: &[Value],
    words: &str,
) -> Vec<Value> {
    let mut differences: Vec<Value> = Vec::new();
    for new in wanted.iter().filter(|new| new.property.kind() == kind) {
        for old in current.iter().filter(|old| old.property.kind() == kind) {
            let range = old.range.start.max(new.range.start)..old.range.end.min(new.range.end);
            if range.is_empty() || old.property == new.property {
                continue;
            }
            let is_adjacent = |last: &Value| {
                words[last.range.end..range.start].chars().all(|c| matches!(c, '\n' | LINE_BREAK))
            };
            match differences.last_mut() {
                Some(last) if last.property == new.property && is_adjacent(last) => {
                    last.range.end = range.end;
                }
                _ => differences.push(Value { range, property: new.property.clone() }),
            }
        }
    }
    differences
}
