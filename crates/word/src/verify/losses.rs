//! The comments, links, bookmarks, notes and tracked changes that went with a write, although no
//! edit of it was to remove them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use deskhand_base::text::{Splice, clip};

use super::differences::Written;
use crate::edit::{EditKind, ParagraphIndex, PropertyEdit};
use crate::model::{
    Comment, LAST_EDIT_BOOKMARK, ObjectKind, Paragraph, ParagraphId, StoryId, overlap,
};

/// How much there is of each thing, by its name in a sentence.
type Inventory = BTreeMap<String, usize>;

/// What the edits were to take out.
#[derive(Default)]
struct Removed<'a> {
    paragraphs: HashSet<ParagraphId>,
    splices: HashMap<ParagraphId, &'a [Splice]>,
    /// The paragraphs from which notes, fields or bookmarks go.
    with_objects: HashSet<ParagraphId>,
    comments: HashSet<&'a str>,
    /// An undo rejects tracked changes, which are those of this author if that is known.
    rejects: Option<Option<&'a str>>,
}

pub(super) fn losses(
    before: &ParagraphIndex,
    now: &ParagraphIndex,
    written: &[Written],
) -> Vec<String> {
    let removed = Removed::by(written);
    let mut stories: Vec<StoryId> = before.document.stories();
    stories.retain(|&story| written.iter().any(|written| written.edit.story == story));
    let left = Removed::default().inventory(now, &stories);
    let mut sentences = removed.lost_comments(before, now);
    for (name, amount) in removed.inventory(before, &stories) {
        if left.get(&name).is_none_or(|&left| left < amount) {
            sentences.push(format!("Word also removed {name}."));
        }
    }
    sentences
}

impl<'a> Removed<'a> {
    fn by(written: &'a [Written]) -> Self {
        let mut removed = Self::default();
        for Written { edit, spans } in written {
            let id = spans.before.first();
            if edit.is_tracked && edit.is_undo() {
                removed.rejects = Some(edit.hints.author.as_deref());
            }
            match &edit.kind {
                EditKind::Blocks(_) => removed.paragraphs.extend(spans.before.ids()),
                EditKind::Text(text) => drop(removed.splices.insert(id, text.rewrite.splices())),
                EditKind::InlineObjects(_) => drop(removed.with_objects.insert(id)),
                EditKind::Properties(PropertyEdit::Comment { anchor, .. }) => {
                    removed.comments.insert(anchor.text.trim());
                }
                EditKind::Format(_) | EditKind::Properties(_) => {}
            }
        }
        removed
    }

    /// All that is to stay in these stories.
    fn inventory(&self, index: &ParagraphIndex, stories: &[StoryId]) -> Inventory {
        let mut inventory = Inventory::new();
        for &story in stories {
            for (position, entry) in index.story(story).paragraphs.iter().enumerate() {
                let id = story.at(position);
                if !self.paragraphs.contains(&id) && !self.with_objects.contains(&id) {
                    let splices = self.splices.get(&id).copied().unwrap_or_default();
                    self.add_paragraph(entry.paragraph, splices, &mut inventory);
                }
            }
        }
        inventory
    }

    fn add_paragraph(&self, paragraph: &Paragraph, splices: &[Splice], into: &mut Inventory) {
        let kept = |range: &Range<usize>| {
            let replaced = splices.iter().map(|splice| overlap(&splice.range, range).len());
            range.len().saturating_sub(replaced.sum())
        };
        // New words go into whatever the first of the old ones was in.
        let stays = |range: &Range<usize>| {
            let refills =
                |splice: &Splice| !splice.text.is_empty() && range.contains(&splice.range.start);
            kept(range) > 0 || splices.iter().any(refills)
        };
        let mut add = |name: String, amount: usize| {
            if amount > 0 {
                *into.entry(name).or_default() += amount;
            }
        };
        for object in &paragraph.objects {
            match object.kind {
                ObjectKind::Bookmark if object.key != LAST_EDIT_BOOKMARK => {
                    let stays = splices.is_empty() || stays(&object.range);
                    add(format!("the bookmark {}", object.key), usize::from(stays))
                }
                ObjectKind::Footnote => add("a footnote".to_owned(), 1),
                ObjectKind::Endnote => add("an endnote".to_owned(), 1),
                ObjectKind::Field => add("a field".to_owned(), 1),
                ObjectKind::Bookmark | ObjectKind::Comment => {}
            }
        }
        let mut links = HashSet::new();
        for (range, piece) in paragraph.placed_pieces() {
            let attributes = &piece.attributes;
            if let Some(address) = &attributes.link
                && stays(&range)
                && links.insert(address)
            {
                add(format!("a link to {address}"), 1);
            }
            // A deletion between words that go may go with them.
            let is_inside =
                |splice: &Splice| splice.range.start < range.start && range.end < splice.range.end;
            let length = match attributes.is_deleted() {
                true if splices.iter().any(is_inside) => 0,
                true => piece.text.len(),
                false => kept(&range),
            };
            for author in [&attributes.inserted_by, &attributes.deleted_by].into_iter().flatten() {
                if self.rejects.is_none_or(|own| own.is_some_and(|own| own != author)) {
                    add(format!("some of the tracked changes of {author}"), length);
                }
            }
        }
    }

    fn lost_comments(&self, before: &ParagraphIndex, now: &ParagraphIndex) -> Vec<String> {
        let left = &now.document.comments;
        let by_author: HashSet<_> = left.iter().map(|left| (&left.text, &left.author)).collect();
        let is_lost = |comment: &&Comment| {
            comment
                .paragraph
                .is_some_and(|index| !self.paragraphs.contains(&StoryId::Body.at(index)))
                && !self.comments.contains(comment.text.trim())
                && !by_author.contains(&(&comment.text, &comment.author))
        };
        let sentence = |lost: &Comment| {
            let is_back = left.iter().any(|left| left.text.trim() == lost.text.trim());
            let mended = if is_back { " It was added again, under your name." } else { "" };
            let (text, author) = (clip(&lost.text, 60), &lost.author);
            format!("Word also removed the comment “{text}” by {author}.{mended}")
        };
        before.document.comments.iter().filter(is_lost).map(sentence).collect()
    }
}
