//! What the merged words of a paragraph need besides: their formatting, and their XML.

use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Keep};
use deskhand_base::text::{Rewrite, WordMap};

use super::formatting::merge_runs;
use crate::edit::original_xml::nearby_revisions_hash;
use crate::edit::{Edit, EditKind, OriginalXml, TextEdit, touches_hidden_text};
use crate::model::{Format, Paragraph, ParagraphFormatting, overlap};

/// The edit that takes back the edits of text `made`, given the `rewrite` of the words of `now`.
pub fn text_back(made: &[&Edit], now: &Paragraph, rewrite: Rewrite) -> TextEdit {
    let current = ParagraphFormatting::of(now);
    let as_written = current.rewritten(&rewrite);
    let mut goal = as_written.clone();
    let new_text = rewrite.after();
    let inverse = rewrite.inverse();
    let returning = inverse.splices();
    let is_hidden = touches_hidden_text(now, &rewrite.writes());
    let mut reformats = is_hidden;
    let mut originals = Vec::new();
    let mut revisions_hash = 0;
    for edit in made {
        let EditKind::Text(text) = &edit.kind else { continue };
        if let Some(sides) = as_undone(text) {
            merge_runs(sides.before, &sides.after, &mut goal, Keep::Theirs);
            // Without words to replace, they would take the user's formatting from a neighbour. Nor
            // do words that a rejection has brought back have the formatting of those that went.
            let was_rejected = edit.is_tracked && edit.is_undo();
            let map = WordMap::between(&sides.before.text, &new_text);
            for (removed, run) in removed_runs(&text.rewrite, sides.before, was_rejected) {
                for piece in map.pieces(removed) {
                    for returning in returning.iter().map(|splice| overlap(&splice.range, &piece)) {
                        goal.format_range(returning, &|format| format.clone_from(run));
                    }
                }
            }
            // Words in an empty paragraph, and those from XML, get formatting that is not foreseen.
            reformats |= current.text.is_empty() || !text.originals.is_empty();
        }
        revisions_hash = text.revisions_hash;
        // A redo writes no XML, and only hands it on to the next undo.
        let old_text =
            if edit.is_undo() { text.rewrite.after() } else { text.rewrite.before().into() };
        let their_text = if edit.is_undo() { &current.text } else { &new_text };
        let mut moved = moved_originals(&text.originals, &old_text, their_text);
        if !edit.is_undo() {
            // Someone has made or resolved a change beside the words, and the XML would undo that.
            let is_same = nearby_revisions_hash(now, &inverse) == revisions_hash;
            moved.retain(|original| {
                !original.includes_deletions || (is_same && has_same_margins(original, text, &goal))
            });
        }
        originals.extend(moved);
    }

    reformats |= goal != as_written;
    let rejects = made.iter().any(|edit| edit.is_tracked && !edit.is_undo());
    let is_redone_otherwise = rejects || goal.rewritten(&inverse) != current;
    let formatting = BeforeAfter {
        before: (is_hidden || is_redone_otherwise || only_removes_somewhere(&rewrite))
            .then_some(current),
        after: reformats.then_some(goal),
    };
    TextEdit { rewrite, formatting, originals, revisions_hash }
}

/// The parts of runs that a rewrite removes, with or without those that it replaces.
fn removed_runs<'a>(
    rewrite: &Rewrite,
    before: &'a ParagraphFormatting,
    with_replaced: bool,
) -> Vec<(Range<usize>, &'a Format)> {
    let mut removed = Vec::new();
    for splice in rewrite.splices().iter().filter(|splice| with_replaced || splice.text.is_empty())
    {
        let parts = before.runs.iter().map(|run| (overlap(&run.range, &splice.range), &run.format));
        removed.extend(parts.filter(|(part, _)| !part.is_empty()));
    }
    removed
}

/// Whether some words go without a replacement. Undo then needs their formatting, as they have
/// nothing to take it from.
pub fn only_removes_somewhere(rewrite: &Rewrite) -> bool {
    rewrite.splices().iter().any(|splice| splice.text.is_empty())
}

struct AsUndone<'a> {
    before: &'a ParagraphFormatting,
    /// The old text, with the formatting that writing it back gives it.
    after: ParagraphFormatting,
}

fn as_undone(edit: &TextEdit) -> Option<AsUndone<'_>> {
    let rewrite = &edit.rewrite;
    let before = edit.formatting.before.as_ref().filter(|old| old.text == rewrite.before())?;
    let planned = edit.formatting.after.clone().filter(|new| new.text == rewrite.after());
    let written = planned.unwrap_or_else(|| before.rewritten(rewrite));
    Some(AsUndone { before, after: written.rewritten(&rewrite.inverse()) })
}

/// The originals whose words `new` has unbroken, with their ranges in it.
fn moved_originals(originals: &[OriginalXml], old: &str, new: &str) -> Vec<OriginalXml> {
    if originals.is_empty() || old == new {
        return originals.to_vec();
    }
    let map = WordMap::between(old, new);
    let moved = |original: &OriginalXml| {
        let words = old.get(original.range.clone())?;
        let range = map.range(original.range.clone())?;
        let keeps_ends = (!original.reaches.start || range.start == 0)
            && (!original.reaches.end || range.end == new.len());
        (keeps_ends && new.get(range.clone()) == Some(words))
            .then(|| OriginalXml { range, ..original.clone() })
    };
    originals.iter().filter_map(moved).collect()
}

/// Whether the characters that an original has beside the edit's words are formatted as they were,
/// so that its XML takes none of the user's formatting away.
fn has_same_margins(moved: &OriginalXml, made: &TextEdit, goal: &ParagraphFormatting) -> bool {
    let original = made.originals.iter().find(|original| original.xml == moved.xml);
    let (Some(original), Some(before)) = (original, &made.formatting.before) else { return true };
    let last = |original: &OriginalXml| original.range.end.saturating_sub(1);
    before.format_at(original.range.start) == goal.format_at(moved.range.start)
        && before.format_at(last(original)) == goal.format_at(last(moved))
}
