//! What Word has made of a write, where that is not what was planned.
//!
//! An edit that is not written, or only in part, is no difference. Nor is a loss that its card has
//! named.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use deskhand_base::changes::{BeforeAfter, Fact};
use deskhand_base::text::{Rewrite, clip, count, excerpt, list};

use super::losses::losses;
use crate::edit::undo::{formatted_as_planned, rest_of};
use crate::edit::{
    BlockSource, Blocks, BlocksEdit, Edit, EditKind, ParagraphIndex, PropertyEdit, TextEdit,
    unforeseen_formatting,
};
use crate::model::{
    Attributes, Document, LayoutPart, Paragraph, ParagraphFormatting, ParagraphId, ParagraphSpan,
    StoryId, overlap, place_in_sentence, without_marks,
};

const MAX_SENTENCES: usize = 12;

/// An edit with its paragraphs in the readings before and after the write.
pub(super) struct Written<'a> {
    pub edit: &'a Edit,
    pub spans: BeforeAfter<ParagraphSpan>,
}

struct Comparison<'a> {
    before: ParagraphIndex<'a>,
    now: ParagraphIndex<'a>,
    sentences: Vec<String>,
    /// The places at which a change should have been tracked, and was not.
    untracked: Vec<String>,
}

/// A sentence for each difference. The spans are those of the edits in each reading.
pub fn differences(
    before: &Document,
    now: &Document,
    edits: &[Edit],
    before_spans: &[Option<Range<usize>>],
    now_spans: &[Option<Range<usize>>],
) -> Vec<String> {
    if before.require_xml().and(now.require_xml()).is_err() {
        return Vec::new();
    }
    let mut written = Vec::new();
    for (edit, spans) in edits.iter().zip(before_spans.iter().zip(now_spans)) {
        if let (Some(before), Some(now)) = spans {
            let spans = BeforeAfter::new(before, now).map(|range| edit.story.span(range.clone()));
            written.push(Written { edit, spans });
        }
    }
    let mut comparison = Comparison {
        before: ParagraphIndex::new(before),
        now: ParagraphIndex::new(now),
        sentences: Vec::new(),
        untracked: Vec::new(),
    };
    for written in &written {
        comparison.compare(written);
    }
    if written.len() == edits.len() && !edits.iter().any(has_open_result) {
        comparison.compare_neighbours(&written);
        comparison.sentences.extend(losses(&comparison.before, &comparison.now, &written));
    }

    let Comparison { mut sentences, untracked, .. } = comparison;
    if !untracked.is_empty() {
        let places = list(untracked, 5);
        sentences
            .insert(0, format!("Word did not record all of the change in {places} as tracked."));
    }
    let more = sentences.len().saturating_sub(MAX_SENTENCES);
    sentences.truncate(MAX_SENTENCES);
    if more > 0 {
        sentences.push(format!("Word made {} besides.", count(more, "more unplanned change")));
    }
    sentences
}

/// Whether the edit changes paragraphs in ways that only Word works out.
fn has_open_result(edit: &Edit) -> bool {
    matches!(
        edit.kind,
        EditKind::Properties(
            PropertyEdit::Columns { .. }
                | PropertyEdit::Control { .. }
                | PropertyEdit::ResolveRevisions { .. }
                | PropertyEdit::UpdateFields { .. }
        )
    )
}

fn is_to_be_tracked(edit: &Edit) -> bool {
    edit.is_tracked && !edit.is_undo()
}

fn deleted_length<'a>(paragraphs: impl Iterator<Item = &'a Paragraph>) -> usize {
    let pieces = paragraphs.flat_map(|paragraph| &paragraph.pieces);
    pieces.filter(|piece| piece.attributes.is_deleted()).map(|piece| piece.text.len()).sum()
}

/// The words around the first difference between two texts, as in “is” instead of “was”.
fn instead_of(found: &str, planned: &str) -> String {
    let rewrite = Rewrite::between(planned, found);
    let words = |rewrite: &Rewrite| {
        let range = rewrite.splices().first().map(|splice| splice.range.clone());
        clip(&excerpt(rewrite.before(), range.unwrap_or_default(), 20), 120).replace('\n', " ¶ ")
    };
    format!("“{}” instead of “{}”", words(&rewrite.inverse()), words(&rewrite))
}

impl Comparison<'_> {
    fn name(&self, id: ParagraphId) -> String {
        place_in_sentence(self.now.part_name(id), id.index)
    }

    fn compare(&mut self, written: &Written) {
        let id = written.spans.after.first();
        match &written.edit.kind {
            EditKind::Text(text) => self.compare_text(written, text),
            EditKind::Format(sides) => self.compare_format(written, sides),
            EditKind::Blocks(blocks) => self.compare_blocks(written, blocks),
            EditKind::Properties(planned) => {
                let Some(landed) = planned.measured(self.now.document, id.index) else { return };
                self.compare_properties(written.edit, planned, &landed);
            }
            EditKind::InlineObjects(objects) => {
                let planned = without_marks(&objects.sides.after.text);
                let found = self.now.paragraph(id).words();
                // Word works out what a new field shows.
                let has_new_result = objects.added().iter().any(|new| !new.field_result.is_empty());
                let is_as_before =
                    found == self.before.paragraph(written.spans.before.first()).words();
                if found != planned && !has_new_result && !is_as_before {
                    self.add_other_words(id, &found, &planned);
                }
            }
        }
    }

    fn add_other_words(&mut self, id: ParagraphId, found: &str, planned: &str) {
        let (place, words) = (self.name(id), instead_of(found, planned));
        self.sentences.push(format!("In {place}, Word wrote {words}."));
    }

    fn compare_text(&mut self, Written { edit, spans }: &Written, text: &TextEdit) {
        let id = spans.after.first();
        let (old, new) = (self.before.paragraph(spans.before.first()), self.now.paragraph(id));
        let planned = without_marks(&text.rewrite.after());
        if new.words() != planned {
            let landed = text.rewrite.measured(&new.text);
            if !text.rewrite.splices().ends_with(landed.splices()) {
                self.add_other_words(id, &new.words(), &planned);
            }
            return;
        }
        if let Some(goal) = &text.formatting.after
            && old.text == text.rewrite.before()
        {
            let as_written = ParagraphFormatting::of(old).rewritten(&text.rewrite);
            self.compare_formatting(id, &as_written, goal);
        }
        if !is_to_be_tracked(edit) || new.text != text.rewrite.after() {
            return;
        }
        let plain_length = |paragraph: &Paragraph, rewrite: &Rewrite| -> usize {
            let pieces = paragraph.placed_pieces();
            let plain =
                pieces.filter(|(_, piece)| piece.mark.is_none() && !piece.attributes.is_inserted());
            let changed = |(range, _)| -> usize {
                let splices = rewrite.splices().iter();
                splices.map(|splice| overlap(&splice.range, &range).len()).sum()
            };
            plain.map(changed).sum()
        };
        let [was_deleted, is_deleted] = [old, new].map(|side| deleted_length([side].into_iter()));
        if plain_length(new, &text.rewrite.inverse()) > 0
            || is_deleted < was_deleted + plain_length(old, &text.rewrite)
        {
            self.untracked.push(self.name(id));
        }
    }

    fn compare_format(&mut self, written: &Written, sides: &BeforeAfter<ParagraphFormatting>) {
        let id = written.spans.after.first();
        let paragraph = self.now.paragraph(id);
        let found = ParagraphFormatting::of(paragraph);
        let old = ParagraphFormatting::of(self.before.paragraph(written.spans.before.first()));
        let landed = EditKind::Format(BeforeAfter::new(old.clone(), found.clone()));
        if rest_of(&written.edit.kind, &landed, self.now.document).is_some() {
            return;
        }
        self.compare_formatting(id, &old, &formatted_as_planned(sides, &old));
        if is_to_be_tracked(written.edit)
            && !self.now.document.skips_tracking_formats
            && old.as_goal_for(&found) != found
            && !paragraph.all_attributes().any(Attributes::is_reformatted)
        {
            self.untracked.push(self.name(id));
        }
    }

    fn compare_formatting(
        &mut self,
        id: ParagraphId,
        old: &ParagraphFormatting,
        goal: &ParagraphFormatting,
    ) {
        let found = ParagraphFormatting::of(self.now.paragraph(id));
        self.add_unplanned(
            id,
            list(unforeseen_formatting(old, goal, &found, self.now.document), 8),
        );
    }

    fn add_unplanned(&mut self, id: ParagraphId, names: String) {
        if !names.is_empty() {
            let place = self.name(id);
            self.sentences
                .push(format!("In {place}, Word left this otherwise than planned: {names}."));
        }
    }

    fn compare_blocks(&mut self, Written { edit, spans }: &Written, blocks: &BlocksEdit) {
        let BeforeAfter { before: old, after: new } = &blocks.sides;
        let paragraphs = spans.after.ids().map(|id| self.now.paragraph(id));
        let present: Vec<&Paragraph> = paragraphs.filter(|found| !found.is_deleted()).collect();
        let found: Vec<String> = present.iter().map(|paragraph| paragraph.words()).collect();
        let [had, planned] = [old, new].map(|side| -> Vec<String> {
            side.paragraphs.iter().map(|paragraph| without_marks(&paragraph.text)).collect()
        });
        if found == had {
            return;
        }
        let id = spans.after.first();
        let with_words = |lines: &[String]| {
            let lines = lines.iter().filter(|line| !line.trim().is_empty());
            lines.map(|line| format!("{line}\n")).collect::<String>()
        };
        if matches!(new.source, BlockSource::TableOfContents(_)) {
            return;
        } else if with_words(&found) != with_words(&planned) {
            self.add_other_words(
                id,
                with_words(&found).trim_end(),
                with_words(&planned).trim_end(),
            );
            return;
        } else if found.len() > planned.len() && !matches!(new.source, BlockSource::Rows { .. }) {
            let extra = count(found.len() - planned.len(), "empty paragraph");
            self.sentences.push(format!("Word left {extra} at {}.", self.name(id)));
        }
        if matches!(new.source, BlockSource::Rows { .. }) {
            self.compare_rows(id, new, &present);
        }

        if !is_to_be_tracked(edit) {
            return;
        }
        // Word does not record what happens in a control, nor the loss of one's own insertion.
        let is_plain =
            |attributes: &Attributes| !attributes.is_inserted() && attributes.control.is_none();
        let has_plain_words = |paragraph: &Paragraph| {
            paragraph
                .current_pieces()
                .any(|piece| piece.mark.is_none() && is_plain(&piece.attributes))
        };
        let around = |span: &ParagraphSpan| {
            span.story.span(span.range.start.saturating_sub(1)..span.range.end + 1).ids()
        };
        let removes_plain = spans.before.ids().any(|id| has_plain_words(self.before.paragraph(id)));
        let has_deletion =
            deleted_length(around(&spans.after).map(|id| self.now.paragraph(id))) > 0;
        if present.into_iter().any(has_plain_words) || (removes_plain && !has_deletion) {
            self.untracked.push(self.name(id));
        }
    }

    /// Rows that come back are modelled on their neighbour, and get only some of their own look.
    fn compare_rows(&mut self, id: ParagraphId, planned: &Blocks, found: &[&Paragraph]) {
        let mut names = BTreeSet::new();
        for (layout, found) in planned.layouts.iter().zip(found) {
            let parts = layout.differences(found.layout);
            let own = parts.filter(|part| matches!(part, LayoutPart::Cell | LayoutPart::Row));
            names.extend(own.map(LayoutPart::name));
        }
        let mut pairs = planned.paragraphs.iter().zip(found);
        if pairs.any(|(planned, found)| planned.text != found.text) {
            names.insert("notes, fields or pictures");
        }
        self.add_unplanned(id, list(names, 8));
    }

    fn compare_properties(&mut self, edit: &Edit, planned: &PropertyEdit, landed: &PropertyEdit) {
        let is_open = matches!(
            planned,
            PropertyEdit::ResolveRevisions { .. } | PropertyEdit::UpdateFields { .. }
        );
        let kind = EditKind::Properties(landed.clone());
        if is_open || rest_of(&edit.kind, &kind, self.now.document).is_some() {
            return;
        }
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        for Fact { what, before, after } in planned.facts_up_to(landed) {
            // A value that the plan leaves open may be anything.
            if !before.is_empty() && plain(&before) != plain(&after) {
                let label = &edit.place.label;
                let (found, planned) = (clip(&after, 120), clip(&before, 120));
                let sentence =
                    format!("{label}: Word made the {what} “{found}” instead of “{planned}”.");
                self.sentences.push(sentence);
            }
        }
    }

    /// Looks at the paragraphs on either side of each edit, and at how many paragraphs there are.
    fn compare_neighbours(&mut self, written: &[Written]) {
        let is_in_paragraphs =
            |written: &&Written| !matches!(written.edit.kind, EditKind::Properties(_));
        let written: Vec<&Written> = written.iter().filter(is_in_paragraphs).collect();
        let here = || written.iter().filter(|written| written.edit.story == StoryId::Body);
        let length = |index: &ParagraphIndex| index.document.body.len();
        // Two places can share the tracked deletions between them.
        let covered = |span: fn(&BeforeAfter<ParagraphSpan>) -> &ParagraphSpan| {
            here().flat_map(|written| span(&written.spans).ids()).collect::<HashSet<_>>().len()
        };
        let (removed, added) = (covered(|spans| &spans.before), covered(|spans| &spans.after));
        let (planned, found) = (length(&self.before) + added, length(&self.now) + removed);
        if planned != found {
            let paragraphs = count(planned.abs_diff(found), "paragraph");
            let way = if found > planned { "more" } else { "fewer" };
            self.sentences.push(format!("The document has {paragraphs} {way} than planned."));
            return;
        }

        let mut seen: HashSet<ParagraphId> =
            written.iter().flat_map(|written| written.spans.before.ids()).collect();
        for Written { spans: BeforeAfter { before, after }, .. } in written {
            for (old, new) in
                [(before.previous(), after.previous()), (before.following(), after.following())]
            {
                if seen.insert(old) {
                    self.compare_neighbour(self.before.paragraph(old), new);
                }
            }
        }
    }

    fn compare_neighbour(&mut self, old: &Paragraph, id: ParagraphId) {
        let new = self.now.paragraph(id);
        if old.is_deleted() || new.is_deleted() {
            return;
        }
        let level = |paragraph: &Paragraph| paragraph.list_item.as_ref().map(|item| item.level);
        let what = if old.words() != new.words() {
            format!("its words, to “{}”", clip(&new.words(), 80))
        } else if old.style != new.style {
            format!("its style, from {} to {}", old.style, new.style)
        } else if level(old) != level(new) {
            "its list".to_owned()
        } else if old.direct != new.direct {
            "its paragraph formatting".to_owned()
        } else {
            return;
        };
        self.sentences.push(format!("Word also changed {}: {what}.", self.name(id)));
    }
}
