//! Taking back a change to the words of a paragraph that the user may have typed in, split, or
//! joined to another.

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Change, Fact, Keep, Preview};
use deskhand_base::text::{CLOSING_MARK, Merged, Rewrite, Splice};

use super::{Made, Reverser};
use crate::edit::places::Found;
use crate::edit::{Edit, EditKind, undo};
use crate::model::{
    ParagraphFormatting, ParagraphId, StoryId, overlap, sort_by_number, without_marks,
};

/// The splices for one present paragraph, and the edits that they take back.
pub(super) struct Draft<'a> {
    id: ParagraphId,
    made: Vec<Made<'a>>,
    splices: Vec<Splice>,
}

/// The text that a present paragraph has from an earlier one.
struct Share<'a> {
    id: ParagraphId,
    start: usize,
    text: &'a str,
}

impl<'a> Reverser<'a> {
    /// `back` leads from the paragraph as `made` left it to the paragraph as it was.
    pub(super) fn words_back(&mut self, made: Made<'a>, back: &Rewrite) -> Result<()> {
        let Made { story, edit, place, .. } = made;
        let planner = self.planner;
        let text_of = |id| planner.paragraph(id).text.as_str();
        let whole = |id| Share { id, start: 0, text: text_of(id) };
        let found = (!place.is_empty()).then(|| story.trail.find(place.start));
        let shares: Vec<Share> = match &found {
            Some(Found::Explained) => return Ok(()),
            Some(Found::Words(parts)) => {
                let shares = parts.iter().map(|part| {
                    let id = story.id(part.position);
                    Share { id, start: part.range.start, text: &text_of(id)[part.range.clone()] }
                });
                shares.collect()
            }
            _ => story.paragraphs(edit.range.start, place).into_iter().map(whole).collect(),
        };
        let Some(first) = shares.first() else {
            self.miss(made);
            return Ok(());
        };
        for share in shares.iter().filter(|_| story.story == StoryId::Body) {
            planner.document.editable(share.id.index)?;
        }

        let now = shares.iter().map(|share| share.text).collect::<Vec<_>>().join("\n");
        let goes_first = story.trail.going_first(place.clone());
        let text = goes_first.into_iter().rev().fold(now.clone(), without_edit);
        let merged = match found {
            Some(Found::Replaced(_)) => over_other_text(back, &text, self.keep),
            // A tracked deletion comes back in one piece, as it is rejected.
            _ if edit.is_tracked && !edit.is_undo() => back.rebased_whole(&text, self.keep),
            _ => back.rebased(&text, self.keep),
        };
        if !merged.collisions.is_empty() {
            let place = planner.index.place(first.id);
            self.collisions.push(Change { place, preview: Preview::from(&merged.overwritten()) });
        }
        if text == now {
            self.distribute(made, &shares, merged.rewrite.splices());
        }
        Ok(())
    }

    /// Gives each share the splices of their joined text that lie in it. One that runs through
    /// several leaves the user's paragraph ends, and puts its words in the first.
    fn distribute(&mut self, made: Made<'a>, shares: &[Share], splices: &[Splice]) {
        let mut start = 0;
        for share in shares {
            let end = start + share.text.len();
            let touching = splices
                .iter()
                .filter(|splice| splice.range.start <= end && start <= splice.range.end);
            let own = touching.map(|splice| {
                let in_paragraph = |at: usize| at.clamp(start, end) - start + share.start;
                let text =
                    if splice.range.start >= start { splice.text.clone() } else { String::new() };
                let range = in_paragraph(splice.range.start)..in_paragraph(splice.range.end);
                Splice { range, text, lean: splice.lean }
            });
            let own = own.filter(|splice| !splice.range.is_empty() || !splice.text.is_empty());
            self.splice(made, share.id, own.collect());
            start = end + 1;
        }
    }

    pub(super) fn splice(&mut self, made: Made<'a>, id: ParagraphId, splices: Vec<Splice>) {
        let index = *self.draft_indexes.entry(id).or_insert(self.drafts.len());
        match self.drafts.get_mut(index) {
            Some(draft) => {
                draft.made.push(made);
                draft.splices.extend(splices);
            }
            None => self.drafts.push(Draft { id, made: vec![made], splices }),
        }
    }

    /// Words that are to go collide if they are all that somebody's new comment is on. Word would
    /// drop the comment, or leave it on nothing.
    fn spare_commented(&mut self, made: &[Made], id: ParagraphId, splices: &mut Vec<Splice>) {
        let paragraph = self.planner.paragraph(id);
        let marks = |text: &str| text.matches(CLOSING_MARK).count();
        let left = made.iter().filter_map(|made| made.edit.kind.rewritten_texts());
        if paragraph.comment_edges.is_empty()
            || self.changes_attached_first
            || left.map(|texts| marks(&texts.after)).sum::<usize>() >= marks(&paragraph.text)
        {
            return;
        }
        for (nth, (comment, start)) in paragraph.comment_edges.iter().enumerate() {
            let mut later = paragraph.comment_edges[nth + 1..].iter();
            let Some(&(_, end)) = later.find(|(other, _)| other == comment) else { continue };
            // The comment's mark can stand between the words and their space.
            let is_here = |splice: &Splice| {
                *start <= splice.range.end && splice.range.start <= end + CLOSING_MARK.len_utf8()
            };
            let here: Vec<Splice> =
                splices.iter().filter(|splice| is_here(splice)).cloned().collect();
            let removed = here.iter().map(|splice| overlap(&splice.range, &(*start..end)).len());
            let is_emptied = *start < end
                && removed.sum::<usize>() == end - start
                && here.iter().all(|splice| splice.text.is_empty());
            if !is_emptied {
                continue;
            }
            let place = self.planner.index.place(id);
            let (what, after) = ("The words of your comment".to_owned(), "deleted".to_owned());
            let facts =
                vec![Fact { what, before: without_marks(&paragraph.text[*start..end]), after }];
            self.collisions.push(Change { place, preview: Preview::Table { facts, grid: None } });
            if self.keep == Keep::Theirs {
                splices.retain(|splice| !is_here(splice));
            }
        }
    }

    pub(super) fn write_drafts(&mut self) {
        for Draft { id, made, mut splices } in std::mem::take(&mut self.drafts) {
            let Some(&first) = made.first() else { continue };
            sort_by_number(&mut splices, |splice| splice.range.start);
            splices.dedup_by(|next, kept| next.range.start < kept.range.end);
            self.spare_commented(&made, id, &mut splices);
            let paragraph = self.planner.paragraph(id);
            let edits: Vec<&Edit> = made.iter().map(|made| made.edit).collect();
            let splices = undo::fitted_to_revisions(&edits, paragraph, splices);
            let text = undo::text_back(&edits, paragraph, Rewrite::new(&paragraph.text, splices));
            let kind = match text.formatting.after {
                Some(goal) if text.rewrite.is_empty() => {
                    EditKind::Format(BeforeAfter::new(ParagraphFormatting::of(paragraph), goal))
                }
                _ => EditKind::Text(text),
            };
            self.write(self.back(first, kind, id.span()));
        }
    }
}

/// A text as it will be once a later edit of its paragraph has been taken back.
fn without_edit(text: String, edit: &Edit) -> String {
    let back = match (&edit.kind, edit.kind.rewritten_texts()) {
        (EditKind::Text(edit), _) => edit.rewrite.inverse(),
        (_, Some(texts)) => Rewrite::between(&texts.after, &texts.before),
        (_, None) => return text,
    };
    back.rebased(&text, Keep::Ours).rewrite.after()
}

/// The merge with a text that has replaced most of the paragraph. A word that it has in common with
/// ours may be there by chance, so whatever would remove one collides.
fn over_other_text(back: &Rewrite, now: &str, keep: Keep) -> Merged {
    let merged = back.rebased(now, Keep::Ours);
    let ours = merged.rewrite.splices();
    if merged.collisions.is_empty() && ours.iter().all(|splice| splice.range.is_empty()) {
        return merged;
    }
    Merged {
        collisions: ours.iter().map(|splice| Rewrite::new(now, vec![splice.clone()])).collect(),
        rewrite: if keep == Keep::Ours { merged.rewrite } else { Rewrite::new(now, Vec::new()) },
    }
}
