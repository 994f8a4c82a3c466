//! Which part of an edit has landed, and which part is still to be written.

use deskhand_base::changes::{Edit as _, Keep};
use deskhand_base::text::Rewrite;

use super::{BlockSource, Blocks, BlocksEdit, Edit, EditKind, Located, TextEdit, undo};
use crate::model::{Document, without_marks};

impl Located {
    /// Leaves in `landed` only what the write of `planned` has done, and gives what it has not.
    pub fn split_off_unwritten(&mut self, planned: &Edit, document: &Document) -> Option<Edit> {
        let is_untouched = self.landed.is_empty();
        let mut range = self.range.clone();
        let rest = match (&planned.kind, &mut self.landed.kind) {
            (kind, _) if is_untouched => kind.clone(),
            (EditKind::Text(planned), EditKind::Text(landed)) => {
                leave_out_typing(&planned.rewrite, &mut landed.rewrite);
                EditKind::Text(unwritten_words(planned, &landed.rewrite)?)
            }
            (EditKind::Blocks(planned), EditKind::Blocks(landed)) => {
                let rest = unwritten_blocks(planned, landed)?;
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

/// The old blocks go before the new ones come, and rows go one by one from the last.
fn unwritten_blocks(planned: &BlocksEdit, landed: &mut BlocksEdit) -> Option<BlocksEdit> {
    let old = &planned.sides.before;
    let new = &planned.sides.after;
    let found = &landed.sides.after;
    if found.is_blank() && !new.is_blank() {
        return Some(planned.with_sides(found.clone(), new.clone()));
    }
    let kept = found.paragraphs.len();
    let BlockSource::Rows { is_above, .. } = old.source else { return None };
    let left = old.rows_in(0..kept, is_above).filter(|left| kept > 0 && left.reads_as(found))?;
    let removed = old.rows_in(kept..old.paragraphs.len(), false)?;
    *landed = planned.with_sides(removed, Blocks::default());
    Some(planned.with_sides(left, new.clone()))
}
