//! The merge of a comment's thread, and the words on which a deleted comment comes back.

use deskhand_base::changes::{BeforeAfter, Keep};
use deskhand_base::text::{WordMap, clip};

use super::{Merge, merge_value};
use crate::edit::{CommentAnchor, EditKind, PropertyEdit, Thread};
use crate::model::{Comment, ParagraphId, StoryId, without_marks};

/// How many paragraphs may have been added within the words of a comment on several.
const MAX_ADDED_PARAGRAPHS: usize = 50;

impl<'a> Merge<'a> {
    pub(super) fn comment(&mut self, anchor: &CommentAnchor, made: &BeforeAfter<Option<Thread>>) {
        let document = self.index.document;
        let found = self.find_comment(anchor, made);
        let mut start = found.map(Thread::of);
        for later in self.goes_first.iter().rev() {
            if let EditKind::Properties(PropertyEdit::Comment { anchor: other, thread }) =
                &later.kind
                && other.text == anchor.text
                && other.quote == anchor.quote
            {
                merge_thread(thread, &mut start, Keep::Ours);
            }
        }
        let [theirs, ours] = [Keep::Theirs, Keep::Ours].map(|keep| {
            let mut merged = start.clone();
            merge_thread(made, &mut merged, keep);
            BeforeAfter::new(start.clone(), merged)
        });
        if ours.is_unchanged() {
            let is_gone = found.is_none() && made.after.is_some();
            self.back.is_missing |= is_gone && self.is_on_twin(anchor);
            return;
        }
        if found.is_none() && anchor.text.is_empty() {
            return self.back.remarks.push("A comment without a text cannot come back.".to_owned());
        }
        let present = found.and_then(|comment| {
            Some((StoryId::Body.at(comment.paragraph?), CommentAnchor::of(document, comment)?))
        });
        let Some((id, anchor)) = present.or_else(|| self.returning_anchor(anchor)) else {
            self.back.is_missing = true;
            return;
        };
        let edit = |thread| PropertyEdit::Comment { anchor: anchor.clone(), thread };
        self.settle(id, edit(theirs), edit(ours));
    }

    fn find_comment(
        &self,
        anchor: &CommentAnchor,
        made: &BeforeAfter<Option<Thread>>,
    ) -> Option<&'a Comment> {
        let document = self.index.document;
        let by_text = self.now.iter().find_map(|id| anchor.find(document, id.index));
        if by_text.is_some() || made.after.is_none() || !self.made.hints.is_only_comment {
            return by_text;
        }
        // The user may have reworded it.
        let is_here =
            |comment: &Comment| self.now.iter().any(|id| comment.paragraph == Some(id.index));
        document.comments.iter().find(|comment| is_here(comment) && anchor.has_quote_of(comment))
    }

    /// Whether such a comment is on another paragraph that reads the same, and so may be ours.
    fn is_on_twin(&self, anchor: &CommentAnchor) -> bool {
        let words = without_marks(&anchor.paragraph_text);
        self.index.document.comments.iter().any(|comment| {
            comment.text.trim() == anchor.text.trim()
                && comment.paragraph.is_some_and(|index| self.paragraph_words(index) == words)
        })
    }

    /// The place for a comment that the document does not have: on what is left of its words.
    fn returning_anchor(&mut self, anchor: &CommentAnchor) -> Option<(ParagraphId, CommentAnchor)> {
        let body = &self.index.document.body;
        let (above, _) = anchor.quote.rsplit_once('\n').unwrap_or_default();
        let lines_above = anchor.quote.matches('\n').count();
        let words = without_marks(&anchor.paragraph_text);
        let (old, range) = match lines_above {
            0 => (words.clone(), anchor.range_in(&words).unwrap_or(0..words.len())),
            _ => (format!("{above}\n{words}"), 0..anchor.quote.trim_end_matches('\n').len()),
        };

        let own = self.now.iter().map(|id| id.index).min()?;
        let last = self.now.iter().map(|id| id.index).max()?;
        let usual_first = own.saturating_sub(lines_above);
        let opening = above.split('\n').next().unwrap_or_default();
        let mut earlier = (usual_first.saturating_sub(MAX_ADDED_PARAGRAPHS)..=usual_first).rev();
        let has_opening = |&index: &usize| self.paragraph_words(index).contains(opening);
        let first = earlier.find(has_opening).unwrap_or(usual_first);
        let lines: Vec<String> = (first..=last).map(|index| self.paragraph_words(index)).collect();
        let new = lines.join("\n");

        // The quote has only the end of its first paragraph.
        let found = match new.strip_suffix(&old) {
            Some(lead) if lines_above > 0 || lead.is_empty() => {
                Some(lead.len() + range.start..lead.len() + range.end)
            }
            _ => WordMap::between(&old, &new).range(range),
        };
        let range = found.unwrap_or_else(|| {
            self.back.remarks.push(format!(
                "The comment “{}” is on its whole paragraph, as its words have changed.",
                clip(&anchor.text, 40)
            ));
            new.rfind('\n').map_or(0, |end| end + 1)..new.len()
        });
        let index = first + new.get(..range.end)?.matches('\n').count();
        body.get(index)?;
        let anchor = CommentAnchor::new(self.index.document, index, &anchor.text, &new, range);
        Some((StoryId::Body.at(index), anchor))
    }

    fn paragraph_words(&self, index: usize) -> String {
        self.index.paragraph(StoryId::Body.at(index)).words()
    }
}

/// Takes a change of a thread back. Replies that others have added stay, and keep the thread.
pub(super) fn merge_thread(
    made: &BeforeAfter<Option<Thread>>,
    now: &mut Option<Thread>,
    keep: Keep,
) {
    match (&made.before, &made.after, now) {
        (Some(before), Some(after), Some(now)) => {
            merge_value(keep, &before.is_resolved, &after.is_resolved, &mut now.is_resolved);
            let times = |thread: &Thread, reply: &String| {
                thread.replies.iter().filter(|other| *other == reply).count()
            };
            for reply in before.replies.iter().chain(&after.replies) {
                let wanted = times(before, reply);
                if times(after, reply) > wanted && times(now, reply) > wanted {
                    let last = now.replies.iter().rposition(|other| other == reply);
                    now.replies.remove(last.unwrap_or_default());
                } else if times(after, reply) < wanted
                    && times(now, reply) < wanted
                    && !reply.is_empty()
                {
                    now.replies.push(reply.clone());
                }
            }
        }
        // A thread that the user has deleted since holds nothing of ours, and one that is there
        // again needs no second copy.
        (Some(_), Some(_), None) | (Some(_), None, Some(_)) => {}
        (before, after, now) => merge_value(keep, before, after, now),
    }
}
