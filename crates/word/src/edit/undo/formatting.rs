//! The merge of a paragraph's formatting, word by word and property by property.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Keep};
use deskhand_base::text::{Rewrite, WordMap, is_mark};
use unicode_segmentation::UnicodeSegmentation;

use super::{Merge, goes_back};
use crate::edit::format_diff::format_facts;
use crate::edit::format_limits::FORMAT_OF_MARKS;
use crate::edit::{EditKind, FormatObstacles, resets_font, resets_paragraph, sets_style};
use crate::model::{
    Attributes, Document, Format, Paragraph, ParagraphFormatting, Property, RunPair, Setting,
    overlap,
};

type Sides = BeforeAfter<ParagraphFormatting>;

impl Merge<'_> {
    pub(super) fn formatting(&mut self, sides: &Sides) {
        let document = self.index.document;
        let paragraphs: Vec<&Paragraph> =
            self.now.iter().map(|&id| self.index.paragraph(id)).collect();
        let current: Vec<ParagraphFormatting> =
            paragraphs.iter().copied().map(ParagraphFormatting::of).collect();
        let mut start = current.clone();
        for later in self.goes_first.iter().rev() {
            if let EditKind::Format(later) = &later.kind {
                start = taken_back(later, &start, Keep::Ours);
            }
        }
        let theirs = taken_back(sides, &start, Keep::Theirs);
        let ours = taken_back(sides, &start, Keep::Ours);

        let mut obstacles = FormatObstacles::default();
        let versions = current.into_iter().zip(theirs.into_iter().zip(ours));
        for ((&id, paragraph), (current, (theirs, ours))) in
            self.now.iter().zip(paragraphs).zip(versions)
        {
            let versions = BeforeAfter::new(theirs, ours);
            self.collide(self.place_at(id), format_facts(&versions));
            let merged = if self.keep == Keep::Ours { versions.after } else { versions.before };
            if merged == current {
                continue;
            }
            // Rejecting a tracked change brings back even what the API cannot set.
            let is_rejected = self.made.is_tracked
                && !self.made.is_undo()
                && paragraph.all_attributes().any(Attributes::is_reformatted);
            if !is_rejected {
                let mut own = FormatObstacles::default();
                own.add(&current, &merged, document.supports);
                if changes_as_a_whole(paragraph, &current, &merged) {
                    own.unsettable.remove(FORMAT_OF_MARKS);
                }
                obstacles.unsettable.append(&mut own.unsettable);
                obstacles.unresettable.append(&mut own.unresettable);
            }
            if is_rejected || can_be_written(&current, &merged, document) {
                self.back.writes.push((id, EditKind::Format(BeforeAfter::new(current, merged))));
            }
        }
        self.back.remarks.extend(obstacles.remarks());
    }
}

/// What the paragraphs `now` are without the edit. Together they hold the words of its paragraph.
fn taken_back(sides: &Sides, now: &[ParagraphFormatting], keep: Keep) -> Vec<ParagraphFormatting> {
    let after = &sides.after;
    let before = &with_words_of(after, &sides.before);
    let mut words = ParagraphFormatting::joined(now);
    if before.runs != after.runs {
        let current = words.clone();
        merge_runs(before, after, &mut words, keep);
        shed_from_typed_words(before, after, &current, &mut words);
    }

    let mut start = 0;
    let mut merged = Vec::new();
    for paragraph in now {
        let range = start..start + paragraph.text.len();
        start = range.end;
        let mut paragraph = paragraph.with_text_of(&words.part(range));
        merge_paragraph(before, after, &mut paragraph, keep);
        merged.push(paragraph);
    }
    merged
}

/// The formatting that an edit gives a paragraph that is `current`, whose words the same call may
/// have changed first.
pub fn formatted_as_planned(sides: &Sides, current: &ParagraphFormatting) -> ParagraphFormatting {
    let is_unchanged = *current == sides.before || sides.before.text != sides.after.text;
    if is_unchanged && current.text == sides.after.text {
        return sides.after.clone();
    }
    let reversed = sides.clone().reversed();
    let merged = taken_back(&reversed, std::slice::from_ref(current), Keep::Ours).pop();
    merged.unwrap_or_else(|| sides.after.clone())
}

/// The formatting of `model` on the text of `words`, which keeps its own where the model lacks it.
fn with_words_of(words: &ParagraphFormatting, model: &ParagraphFormatting) -> ParagraphFormatting {
    if words.text == model.text {
        return model.clone();
    }
    let mut result = model.with_text_of(words);
    let map = WordMap::between(&model.text, &words.text);
    for run in &model.runs {
        for piece in map.pieces(run.range.clone()) {
            result.format_range(piece, &|format| format.clone_from(&run.format));
        }
    }
    result
}

fn merge_paragraph(
    before: &ParagraphFormatting,
    after: &ParagraphFormatting,
    now: &mut ParagraphFormatting,
    keep: Keep,
) {
    // A list that a style gives comes and goes with that style.
    let own_list = |side: &ParagraphFormatting| side.has_own_list().then(|| side.list_item.clone());
    let list_goes_back = goes_back(keep, &own_list(before), &own_list(after), &own_list(now));
    // A list that stays needs the style that came with it.
    let keeps_list = !list_goes_back
        && goes_back(Keep::Ours, &own_list(before), &own_list(after), &own_list(now));
    let style_goes_back = !keeps_list
        && goes_back(
            keep,
            &before.style.to_lowercase(),
            &after.style.to_lowercase(),
            &now.style.to_lowercase(),
        );
    if style_goes_back {
        now.style.clone_from(&before.style);
    }
    if list_goes_back || (style_goes_back && !now.has_own_list() && !before.has_own_list()) {
        now.list_item.clone_from(&before.list_item);
        now.direct.copy_aspect(&before.direct, Property::NUMBERING);
    }
    for aspect in before.direct.differing_aspects(&after.direct) {
        if aspect != Property::NUMBERING {
            merge_aspect(&before.direct, &after.direct, &mut now.direct, aspect, keep);
        }
    }
}

fn merge_aspect(before: &Format, after: &Format, now: &mut Format, aspect: Property, keep: Keep) {
    if goes_back(keep, &before.aspect(aspect), &after.aspect(aspect), &now.aspect(aspect)) {
        now.copy_aspect(before, aspect);
    }
}

pub(super) fn merge_format(before: &Format, after: &Format, now: &mut Format, keep: Keep) {
    for aspect in before.differing_aspects(after) {
        merge_aspect(before, after, now, aspect, keep);
    }
}

/// Takes the change back on those of its words that `now` still has. The two sides have one text.
pub(super) fn merge_runs(
    before: &ParagraphFormatting,
    after: &ParagraphFormatting,
    now: &mut ParagraphFormatting,
    keep: Keep,
) {
    let text = now.text.clone();
    let map = WordMap::between(&after.text, &text);
    for RunPair { range, from, to } in before.run_pairs(after) {
        if from == to {
            continue;
        }
        let pieces = if after.text == text { vec![range] } else { map.pieces(range) };
        for piece in pieces {
            now.format_range(piece, &|format| merge_format(from, to, format, keep));
        }
    }
}

/// Words that are typed in or beside formatted ones take on their formatting. What they got from
/// the edit in this way goes with the edit, and they never gain anything that it had removed.
fn shed_from_typed_words(
    before: &ParagraphFormatting,
    after: &ParagraphFormatting,
    current: &ParagraphFormatting,
    merged: &mut ParagraphFormatting,
) {
    let pairs = before.run_pairs(after);
    for BeforeAfter { before: old, after: new } in typed_stretches(&after.text, &current.text) {
        for run in &current.runs {
            let typed = overlap(&run.range, &new);
            if typed.is_empty() {
                continue;
            }
            let replaced = pairs.iter().filter(|pair| !overlap(&pair.range, &old).is_empty());
            let touched = pairs.iter().filter(|pair| {
                (typed.start == new.start
                    && (pair.range.start + 1..=pair.range.end).contains(&old.start))
                    || (typed.end == new.end && pair.range.contains(&old.end))
            });
            let unlikeness = |pair: &&RunPair| pair.to.differing_aspects(&run.format).len();
            let Some(RunPair { from, to, .. }) = replaced.chain(touched).min_by_key(unlikeness)
            else {
                continue;
            };
            merged.format_range(typed, &|format| {
                for aspect in from.differing_aspects(to) {
                    let given = to.aspect(aspect);
                    if !given.is_empty() && given == run.format.aspect(aspect) {
                        format.copy_aspect(from, aspect);
                    }
                }
            });
        }
    }
}

/// The ranges in which two texts differ. Where an insertion could have been made at several
/// offsets, as " a" could in "b c", its range takes them all in.
fn typed_stretches(old: &str, new: &str) -> Vec<BeforeAfter<Range<usize>>> {
    /// The bytes of the whole words and spaces with which two texts agree.
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(one, other)| one == other).map(|(one, _)| one.len()).sum()
    }
    let words = str::split_word_bounds;
    let rewrite = Rewrite::between(old, new);
    let inverse = rewrite.inverse();
    let mut stretches = Vec::new();
    let mut kept_start = 0;
    for (nth, (splice, back)) in rewrite.splices().iter().zip(inverse.splices()).enumerate() {
        let (mut from, mut to) = (splice.range.clone(), back.range.clone());
        let kept_end = rewrite.splices().get(nth + 1).map_or(old.len(), |next| next.range.start);
        if from.is_empty() {
            let left =
                shared(words(&old[kept_start..from.start]).rev().zip(words(&new[..to.end]).rev()));
            let right = shared(words(&old[from.end..kept_end]).zip(words(&new[to.start..])));
            from = from.start - left..from.end + right;
            to = to.start - left..to.end + right;
        }
        kept_start = splice.range.end;
        stretches.push(BeforeAfter::new(from, to));
    }
    stretches
}

/// The rest of an edit whose paragraph is `now`, if the API could still do any of it.
pub(super) fn rest_of(
    planned: &Sides,
    now: &ParagraphFormatting,
    document: &Document,
) -> Option<Sides> {
    let reversed = planned.clone().reversed();
    let rest = taken_back(&reversed, std::slice::from_ref(now), Keep::Theirs).pop()?;
    shows_otherwise(now, &rest, document).then(|| BeforeAfter::new(now.clone(), rest))
}

/// Whether the goal looks different in anything that the API can set.
fn shows_otherwise(
    now: &ParagraphFormatting,
    goal: &ParagraphFormatting,
    document: &Document,
) -> bool {
    let differs = |from: &Format, to: &Format| {
        let shown = |format, property| document.styles.effective(&now.style, format, property);
        let mut properties = from.properties().chain(to.properties());
        properties.any(|property| {
            let is_out_of_reach = !property.is_settable()
                || (property == Property::Hidden && !document.supports.hidden_text)
                || (property.is_indent() && now.list_item.is_some() && !to.has(property))
                || to.get(property).is_some_and(Setting::is_unknown_highlight);
            !is_out_of_reach && shown(from, property) != shown(to, property)
        })
    };
    // No search finds a mark or hidden text, so neither can be formatted.
    let is_unwritten = |RunPair { range, from, to }: &RunPair| {
        !now.text[range.clone()].chars().all(is_mark)
            && !from.contains(&Setting::Hidden(true))
            && differs(from, to)
    };
    sets_style(now, goal)
        || ((now.has_own_list() || goal.has_own_list()) && now.list_item != goal.list_item)
        || differs(&now.direct, &goal.direct)
        || now.run_pairs(goal).iter().any(is_unwritten)
}

/// Whether the API can take a paragraph any nearer to the goal.
fn can_be_written(
    now: &ParagraphFormatting,
    goal: &ParagraphFormatting,
    document: &Document,
) -> bool {
    let gains_setting = |from: &Format, to: &Format| {
        to.iter().any(|setting| {
            let property = setting.property();
            // Word writes a switch only where it shows.
            let is_switch = !property.is_always_direct() && !property.is_of_paragraph();
            property.is_settable() && !from.contains(setting) && (!is_switch || from.has(property))
        })
    };
    let is_writable =
        |pair: &RunPair| resets_font(pair, document.supports) || gains_setting(pair.from, pair.to);
    shows_otherwise(now, goal, document)
        || resets_paragraph(now, goal, document.supports)
        || gains_setting(&now.direct, &goal.direct)
        || now.run_pairs(goal).iter().any(is_writable)
}

/// Whether all of a paragraph's content changes alike. One call then does it, which also reaches
/// the marks.
fn changes_as_a_whole(
    paragraph: &Paragraph,
    now: &ParagraphFormatting,
    goal: &ParagraphFormatting,
) -> bool {
    let pairs = now.run_pairs(goal);
    let is_alike = |aspect: Property| {
        pairs.windows(2).all(|two| {
            two[0].from.aspect(aspect) == two[1].from.aspect(aspect)
                && two[0].to.aspect(aspect) == two[1].to.aspect(aspect)
        })
    };
    !sets_style(now, goal)
        && paragraph.all_attributes().all(Attributes::is_visible)
        && pairs.iter().flat_map(|pair| pair.from.differing_aspects(pair.to)).all(is_alike)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `*` switches bold, and `_` italics.
    fn parsed(marked: &str) -> ParagraphFormatting {
        let mut content = String::new();
        let (mut is_bold, mut is_italic) = (false, false);
        for character in marked.chars() {
            match character {
                '*' => is_bold = !is_bold,
                '_' => is_italic = !is_italic,
                _ => {
                    let bold = if is_bold { "<b/>" } else { "" };
                    let italic = if is_italic { "<i/>" } else { "" };
                    content += &format!("<r><rPr>{bold}{italic}</rPr><t>{character}</t></r>");
                }
            }
        }
        ParagraphFormatting::of(&crate::model::samples::paragraph(&content))
    }

    /// `|` separates paragraphs.
    #[track_caller]
    fn check(before: &str, after: &str, now: &str, expected: &str) {
        let all = |marked: &str| marked.split('|').map(parsed).collect::<Vec<_>>();
        let sides = BeforeAfter::new(parsed(before), parsed(after));
        assert_eq!(taken_back(&sides, &all(now), Keep::Theirs), all(expected));
    }

    #[test]
    fn only_the_edit_goes() {
        let undone = |now, expected| check("pay the fee now", "pay *the fee* now", now, expected);
        undone("pay *the fee* now. *Mine*", "pay the fee now. *Mine*");
        undone("pay *the late fee* now", "pay the late fee now");
        undone("pay *the fee too* now", "pay the fee too now");
        undone("pay *the fees* now", "pay the fees now");
        undone("pay *the fee* *mine* now", "pay the fee *mine* now");
        undone("pay *the _fee_* now", "pay the _fee_ now");
        undone("pay *the *|*fee* now", "pay the |fee now");
        undone("pay the fee pay *the fee* now", "pay the fee pay the fee now");
    }

    #[test]
    fn typed_words_gain_nothing() {
        check("a *fee*", "a fee", "a fee too", "a *fee* too");
    }
}
