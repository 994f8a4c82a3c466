//! Tracked changes as Word lists them: those of one kind and one author are one where they touch.

use std::collections::BTreeMap;
use std::ops::Range;

use deskhand_base::text::excerpt;

use super::{Attributes, Document, Paragraph, ParagraphSpan, StoryId, StoryParagraph};

/// How many characters of the words before a change are kept, to tell where it is.
const LEAD_CHARS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RevisionKind {
    Deletion,
    Insertion,
    Formatting,
}

impl RevisionKind {
    /// The kinds, in the order in which changes that start together are listed.
    const ALL: [Self; 3] = [Self::Deletion, Self::Insertion, Self::Formatting];

    pub fn verb(self) -> &'static str {
        match self {
            Self::Deletion => "deleted",
            Self::Insertion => "inserted",
            Self::Formatting => "reformatted",
        }
    }

    /// The author of the change of this kind that covers a piece of `paragraph`, if any does.
    fn author<'a>(self, piece: &'a Attributes, paragraph: &'a Paragraph) -> Option<&'a String> {
        match self {
            Self::Deletion => piece.deleted_by.as_ref(),
            Self::Insertion => piece.inserted_by.as_ref(),
            // A change to a paragraph's own formatting covers all of it.
            Self::Formatting => {
                piece.reformatted_by.as_ref().or(paragraph.end.reformatted_by.as_ref())
            }
        }
    }
}

/// One tracked change.
#[derive(Debug)]
pub struct Revision {
    pub story: StoryId,
    /// The name of its text part, which is empty in the body.
    pub part_name: String,
    pub paragraphs: Range<usize>,
    /// Where it starts in the text of its first paragraph.
    pub offset: usize,
    /// Where it ends in the text of its last paragraph, which is one past it if it has the end.
    pub end_offset: usize,
    /// The words before it.
    pub lead: String,
    pub kind: RevisionKind,
    pub author: String,
    /// Its text, with `\n` for the end of a paragraph.
    pub text: String,
}

impl Revision {
    /// The tracked changes in the paragraphs of one story, in the order in which they start.
    pub fn all_in(story: StoryId, paragraphs: &[StoryParagraph]) -> Vec<Self> {
        let mut revisions: Vec<Self> = Vec::new();
        // For each kind, this is the index of the revision that the previous piece was part of.
        let mut open: [Option<usize>; 3] = [None; 3];
        for (index, &StoryParagraph { part_name, paragraph }) in paragraphs.iter().enumerate() {
            let pieces = paragraph
                .placed_pieces()
                .map(|(range, piece)| (range, piece.text.as_str(), &piece.attributes));
            let end = (paragraph.text.len()..paragraph.text.len() + 1, "\n", &paragraph.end);
            for (Range { start: offset, end: end_offset }, text, attributes) in pieces.chain([end])
            {
                for (kind, open) in RevisionKind::ALL.into_iter().zip(&mut open) {
                    let Some(author) = kind.author(attributes, paragraph) else {
                        *open = None;
                        continue;
                    };
                    let continued = open.filter(|&open| {
                        revisions[open].author == *author && revisions[open].part_name == part_name
                    });
                    if continued.is_none() {
                        revisions.push(Self {
                            story,
                            part_name: part_name.to_owned(),
                            paragraphs: index..index,
                            offset,
                            end_offset,
                            lead: excerpt(&paragraph.text[..offset], offset..offset, LEAD_CHARS),
                            kind,
                            author: author.clone(),
                            text: String::new(),
                        });
                    }
                    let current = *open.insert(continued.unwrap_or(revisions.len() - 1));
                    revisions[current].text.push_str(text);
                    revisions[current].paragraphs.end = index + 1;
                    revisions[current].end_offset = end_offset;
                }
            }
        }
        revisions
    }

    /// Its part of the text of the paragraph with this index, which is empty for a deletion.
    pub fn range_in(&self, index: usize) -> Range<usize> {
        let start = if index == self.paragraphs.start { self.offset } else { 0 };
        start..if index + 1 == self.paragraphs.end { self.end_offset } else { usize::MAX }
    }
}

impl Document {
    /// The tracked changes of every story, starting with the body's.
    pub fn revisions(&self) -> Vec<Revision> {
        let stories = self.stories().into_iter();
        stories.flat_map(|story| Revision::all_in(story, &self.story(story))).collect()
    }

    /// Whether paragraphs are in or beside a table or a section's end whose own formatting has a
    /// tracked change by this author, or by any. Word joins their own changes to that one.
    pub fn touches_layout_change(&self, span: &ParagraphSpan, author: Option<&str>) -> bool {
        let is_author = |name: &String| author.is_none_or(|author| author == name);
        let touches = |index: usize| {
            let Some(paragraph) = self.body.get(index) else { return false };
            let table = paragraph.table().and_then(|number| self.tables.get(number - 1));
            let ends_section = paragraph.ends_section || index + 1 == self.body.len();
            let section = ends_section.then(|| self.sections.get(self.section_at(index))).flatten();
            table.is_some_and(|table| table.reformatted_by.iter().any(is_author))
                || section.is_some_and(|section| section.reformatted_by.iter().any(is_author))
        };
        span.story == StoryId::Body
            && (span.range.start.saturating_sub(1)..=span.range.end).any(touches)
    }

    /// For each author, how much text has a tracked change of each kind.
    pub fn revised_lengths(&self) -> BTreeMap<&str, [usize; 3]> {
        let mut lengths: BTreeMap<&str, [usize; 3]> = BTreeMap::new();
        for (_, StoryParagraph { paragraph, .. }) in self.all_paragraphs() {
            let pieces = paragraph.pieces.iter().map(|piece| (piece.text.len(), &piece.attributes));
            for (length, attributes) in pieces.chain([(1, &paragraph.end)]) {
                let Attributes { deleted_by, inserted_by, reformatted_by, .. } = attributes;
                for (kind, author) in
                    [deleted_by, inserted_by, reformatted_by].into_iter().enumerate()
                {
                    if let Some(author) = author {
                        lengths.entry(author).or_default()[kind] += length;
                    }
                }
            }
        }
        for author in self.sections.iter().filter_map(|section| section.reformatted_by.as_ref()) {
            lengths.entry(author).or_default()[RevisionKind::Formatting as usize] += 1;
        }
        lengths
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::document;

    #[test]
    fn touching_changes_of_one_author_are_one() {
        let document = document(
            r#"<p><pPr><rPr><ins author="A"/></rPr></pPr><r><t>x</t></r>
            <del author="B"><r><delText>b</delText></r></del>
            <ins author="A"><r><t>a</t></r></ins></p>
            <p><ins author="A"><r><t>c</t></r></ins><ins author="B"><r><t>d</t></r></ins></p>"#,
        );
        let show = |Revision { paragraphs, kind, author, text, .. }| {
            format!("{paragraphs:?} {} {author} {text}", RevisionKind::verb(kind))
        };
        let shown: Vec<String> = document.revisions().into_iter().map(show).collect();
        assert_eq!(shown, ["0..1 deleted B b", "0..2 inserted A a\nc", "1..2 inserted B d"]);
    }
}
