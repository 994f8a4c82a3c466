//! Which part of an edit has landed, and which part is still to be written.

use deskhand_base::changes::{BeforeAfter, Edit as _, Keep};
use deskhand_base::text::Rewrite;

use super::{
    BlockSource, Blocks, BlocksEdit, Edit, EditKind, Located, ParagraphIndex, TextEdit, undo,
};
use crate::model::{Document, Paragraph, ParagraphFormatting, without_marks};

impl Located {
    /// Leaves in `landed` only what the write of `planned` has done, and gives what it has not.
    /// `is_reformatted` says that another edit of the write formats its paragraph.
    pub fn split_off_unwritten(
        &mut self,
        planned: &Edit,
        index: &ParagraphIndex,
        is_reformatted: bool,
    ) -> Option<Edit> {
        let document = index.document;
        let paragraph = index.paragraph(planned.story.at(self.range.start));
        let is_untouched = self.landed.is_empty();
        let mut range = self.range.clone();
        let mut present = planned.story.span(range.clone()).ids();
        let has_unjoined_end = (present.find(|&id| !index.paragraph(id).is_deleted()))
            .is_some_and(|first| planned.takes_end_above(&first.span(), index));
        let rest = match (&planned.kind, &mut self.landed.kind) {
            (kind, _) if is_untouched => kind.clone(),
            (EditKind::Text(planned), EditKind::Text(landed)) => {
                leave_out_typing(&planned.rewrite, &mut landed.rewrite);
                match unwritten_words(planned, &landed.rewrite) {
                    Some(words) => EditKind::Text(words),
                    None if is_reformatted => return None,
                    None => unwritten_formatting(planned, paragraph, document)?,
                }
            }
            (EditKind::Blocks(planned), EditKind::Blocks(landed)) => {
                let rest = unwritten_blocks(planned, landed, has_unjoined_end)?;
                self.range.start = self.range.end - landed.sides.after.paragraphs.len();
                range.end = range.start + rest.sides.before.paragraphs.len();
                EditKind::Blocks(rest)
            }
            (planned, landed) => undo::rest_of(planned, landed, document)?,
        };
        self.landed.range = self.range.clone();
        Some(Edit { range, place: self.landed.place.clone(), ..planned.with_kind(rest) })
    }
}

/// Takes the words that somebody typed during the write out of `landed`, so that undo leaves them.
/// A change that touches our own words is Word's doing, and stays part of it.
fn leave_out_typing(planned: &Rewrite, landed: &mut Rewrite) {
    let now = landed.after();
    if planned.splices().ends_with(landed.splices()) {
        return;
    }
    let back = planned.inverse().rebased(&now, Keep::Theirs);
    let written = back.rewrite.inverse();
    let typed = Rewrite::between(planned.before(), written.before());
    let touches_ours = typed.splices().iter().any(|typed| {
        let mut ours = planned.splices().iter();
        ours.any(|ours| ours.range.start <= typed.range.end && typed.range.start <= ours.range.end)
    });
    if back.collisions.is_empty() && !touches_ours {
        *landed = written;
    }
}

fn unwritten_words(planned: &TextEdit, landed: &Rewrite) -> Option<TextEdit> {
    let now = landed.after();
    if without_marks(&now) == without_marks(&planned.rewrite.after()) {
        return None;
    }
    let rewrite = planned.rewrite.rebased(&now, Keep::Theirs).rewrite;
    (!rewrite.is_empty()).then(|| TextEdit { rewrite, ..planned.clone() })
}

/// New words get their formatting in a later batch than themselves.
fn unwritten_formatting(
    planned: &TextEdit,
    paragraph: &Paragraph,
    document: &Document,
) -> Option<EditKind> {
    let now = ParagraphFormatting::of(paragraph);
    let goal = planned.formatting.after.as_ref().filter(|goal| goal.text == now.text)?;
    let rest = EditKind::Format(BeforeAfter::new(now.clone(), goal.as_goal_for(&now)));
    undo::rest_of(&rest, &EditKind::Format(BeforeAfter::new(now.clone(), now)), document)
}

/// The old blocks go before the new ones come, words go before a fixed end is joined to the
/// paragraph above, and rows go one by one from the last.
fn unwritten_blocks(
    planned: &BlocksEdit,
    landed: &mut BlocksEdit,
    has_unjoined_end: bool,
) -> Option<BlocksEdit> {
    let old = &planned.sides.before;
    let new = &planned.sides.after;
    let found = &landed.sides.after;
    if found.is_blank() && (!new.is_blank() || has_unjoined_end) {
        return Some(planned.with_sides(found.clone(), new.clone()));
    }
    let kept = found.paragraphs.len();
    let BlockSource::Rows { is_above, .. } = old.source else { return None };
    let left = old.rows_in(0..kept, is_above).filter(|left| kept > 0 && left.reads_as(found))?;
    let removed = old.rows_in(kept..old.paragraphs.len(), false)?;
    *landed = planned.with_sides(removed, Blocks::default());
    Some(planned.with_sides(left, new.clone()))
}
