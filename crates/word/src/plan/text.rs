//! Planning a change to the words of a paragraph.

use std::ops::Range;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::text::emphasis::MarkedReplacement;
use deskhand_base::text::markers::{self, marker};
use deskhand_base::text::replace::{Replaced, Replacement, Replacer, Texts};
use deskhand_base::text::{Rewrite, Splice};
use deskhand_base::{Failure, Result};

use super::emphasis::apply_emphasis;
use super::merge_splices::merge_splices;
use super::undo_anchors::UndoAnchors;
use super::{Passage, Passages, Planner};
use crate::edit::undo::only_removes_somewhere;
use crate::edit::{
    EditKind, OriginalXml, TextEdit, attributes_at_sites, overwritten_bookmarks,
    touches_hidden_text,
};
use crate::model::{
    Attributes, InlineObject, LAST_EDIT_BOOKMARK, Paragraph, ParagraphFormatting, ParagraphId,
    StoryId, place_in_sentence, without_marks,
};

/// The whole new text of one of the [`Passages`], in which `\n` breaks the line.
pub struct NewText {
    pub passage: usize,
    pub text: String,
}

impl Planner<'_> {
    /// Gives whole paragraphs new texts. Only the words that differ are written.
    pub fn set_texts(&mut self, texts: &[NewText]) -> Result<()> {
        let passages = Passages::new(self.document);
        texts.iter().try_for_each(|text| self.set_text(&passages, text))
    }

    /// If this fails, it has planned nothing.
    pub fn set_text(&mut self, passages: &Passages, new: &NewText) -> Result<()> {
        let old = without_marks(passages.text(new.passage));
        let typed = new.text.replace('\n', &marker("br"));
        if old == markers::strip(&typed) {
            return Ok(());
        }
        let mut replacer = Replacer::new(passages, 1)?;
        replacer.add(&Replacement::new(&old, &typed, false)?, &[new.passage], "")?;
        for replaced in replacer.changes(|passage| passages.all[passage].paragraph.runs())? {
            self.replace(passages, replaced, &[MarkedReplacement { old: &old, new: &typed }])?;
        }
        Ok(())
    }

    /// Plans what `replacements` have made of one paragraph, with the emphasis that they mark.
    pub fn replace(
        &mut self,
        passages: &Passages,
        replaced: Replaced,
        replacements: &[MarkedReplacement],
    ) -> Result<()> {
        let Passage { id, paragraph, .. } = passages.all[replaced.index];
        let mut rewrite = replaced.rewrite;
        if self.is_tracking() {
            rewrite = merge_splices(paragraph, &rewrite);
        }
        let as_written = ParagraphFormatting::of(paragraph).rewritten(&rewrite);
        let mut emphasised = as_written.clone();
        let shown = rewrite.on(passages.text(replaced.index));
        apply_emphasis(&mut emphasised, &self.document.styles, paragraph, &shown, replacements)?;
        let mut formatting = None;
        if emphasised != as_written {
            self.plan.warn("Bold, italics or the like move to other words.");
            formatting = Some(emphasised);
        }
        if replaced.extends_link {
            self.plan.warn("Words are added at the end of a link, and may become part of it.");
        }
        self.rewrite(id, &rewrite, formatting)
    }

    /// `formatting` is what the paragraph is to have afterwards, if that is not what writing the
    /// words gives it.
    pub fn rewrite(
        &mut self,
        id: ParagraphId,
        rewrite: &Rewrite,
        formatting: Option<ParagraphFormatting>,
    ) -> Result<()> {
        let document = self.document;
        if id.story == StoryId::Body {
            document.editable(id.index)?;
        }
        let paragraph = self.paragraph(id);
        let anchors = UndoAnchors::new(paragraph, rewrite);
        let rewrite = &anchors.rewrite;
        let writes = rewrite.writes();
        let is_hidden = touches_hidden_text(paragraph, &writes);
        if is_hidden && !document.supports.hidden_text {
            let place = place_in_sentence(self.index.part_name(id), id.index);
            return Err(Failure::invalid(format!(
                "The edit touches hidden text in {place}, which this Word cannot reach."
            )));
        }
        if attributes_at_sites(paragraph, &writes).any(|attributes| attributes.is_field_result) {
            self.plan.warn(
                "This changes the result of a field. Word overwrites that when it updates the \
                 field.",
            );
        }

        // Deleting one's own tracked insertion leaves no trace, and who the user is cannot be
        // known.
        let mut removed =
            writes.iter().flat_map(|splice| paragraph.attributes_in(splice.range.clone()));
        let removes_insertion = removed.any(Attributes::is_inserted);
        let reformats = formatting.is_some();
        let reformats_untracked = reformats && document.skips_tracking_formats;
        self.escapes_tracking |= removes_insertion || is_hidden || reformats_untracked;

        // Undo may try to reject more often than it is sure to succeed. Only if it is sure does it
        // need no XML.
        let is_unclear = paragraph.has_move
            || is_hidden
            || reformats_untracked
            || (reformats && paragraph.has_revisions());
        let may_reject = self.is_tracking() && document.supports.revisions && !is_unclear;
        let mut changes = writes.iter().filter(|splice| reformats || !splice.range.is_empty());
        let will_reject =
            may_reject && !changes.any(|splice| self.touches_revision(id, &splice.range));

        // Hidden text is shown while it is written, and so needs its formatting again afterwards.
        let before = ParagraphFormatting::of(paragraph);
        let as_written = before.rewritten(rewrite);
        let after = if is_hidden && !reformats { Some(as_written.clone()) } else { formatting };
        let as_undone = after.as_ref().unwrap_or(&as_written).rewritten(&rewrite.inverse());
        let mut undo_reformats =
            after.is_some() || as_undone != before || only_removes_somewhere(rewrite);

        let originals = if will_reject {
            Vec::new()
        } else if self.is_tracking() {
            self.originals_for_tracked(paragraph, rewrite)
        } else {
            self.originals_for_untracked(paragraph, &anchors, as_undone)
        };
        if !will_reject && (after.is_some() || !self.is_tracking()) {
            self.undo_may_be_tracked();
        }
        if !self.is_tracking() {
            self.check_bookmarks(paragraph, &writes, &originals);
        }
        // Undo compares the formatting of the characters that the XML has beside the words.
        undo_reformats |= originals.iter().any(|original| original.includes_deletions);
        // One's own insertion goes without a deletion, so a rejection could take back an earlier
        // deletion beside it.
        let could_reject_other = removes_insertion && is_beside_deletion(paragraph, &originals);

        let edit = TextEdit {
            rewrite: anchors.rewrite,
            formatting: BeforeAfter {
                before: if undo_reformats { Some(before) } else { None },
                after,
            },
            originals,
            revisions_hash: 0,
        };
        self.push(EditKind::Text(edit), &id.span()).can_reject = may_reject && !could_reject_other;
        Ok(())
    }

    /// Whether a tracked deletion of `range` could not be told from earlier changes. Word joins a
    /// deletion to one of the same author that it touches, and records none in one's own insertion.
    fn touches_revision(&self, id: ParagraphId, range: &Range<usize>) -> bool {
        let paragraph = self.paragraph(id);
        paragraph.deletion_offsets().any(|offset| (range.start..=range.end).contains(&offset))
            || paragraph.attributes_in(range.clone()).any(Attributes::is_inserted)
            || (range.end == paragraph.text.len() && paragraph.end.is_revised())
            || (range.start == 0 && self.paragraph(id.span().previous()).end.is_revised())
    }

    /// Word drops a bookmark whose words all go untracked. It is made again if new words take their
    /// place.
    fn check_bookmarks(
        &mut self,
        paragraph: &Paragraph,
        writes: &[Splice],
        originals: &[OriginalXml],
    ) {
        for InlineObject { key: name, range, .. } in overwritten_bookmarks(paragraph, writes) {
            let refills = |splice: &Splice| {
                !splice.text.is_empty()
                    && range.start < splice.range.end
                    && splice.range.start < range.end
            };
            let is_made_again = self.document.supports.bookmarks && writes.iter().any(refills);
            if is_made_again || name == LAST_EDIT_BOOKMARK {
                continue;
            }
            self.note(format!("The bookmark {name} goes with its words."));
            let holds_it = |original: &OriginalXml| {
                original.range.start <= range.start && range.end <= original.range.end
            };
            if !originals.iter().any(holds_it) {
                self.plan.lose("a bookmark would not come back");
            }
        }
    }
}

fn is_beside_deletion(paragraph: &Paragraph, originals: &[OriginalXml]) -> bool {
    paragraph.deletion_offsets().any(|offset| {
        originals
            .iter()
            .any(|original| (original.range.start..=original.range.end).contains(&offset))
    })
}
