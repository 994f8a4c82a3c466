//! An exchange of the whole paragraphs, tables or rows between two paragraphs.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Packed, Segment};
use deskhand_base::text::LINE_BREAK;

use super::hash::text_hash;
use super::places::Slot;
use super::stored::SplitPackage;
use super::{Edit, ParagraphIndex, can_take_over_end};
use crate::model::{
    Document, Layout, ObjectKind, Paragraph, ParagraphFormatting, ParagraphSpan, StoryParagraph,
    without_marks,
};

/// How blocks are made in the document.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum BlockSource {
    /// The paragraphs hold at most spaces, and are typed.
    #[default]
    Blank,
    Xml(Packed<SplitPackage>),
    /// XML with a table of contents, which Word is to calculate.
    TableOfContents(Packed<SplitPackage>),
    /// Rows with these texts in their cells. They go above the row after them and are modelled on
    /// it, or else below the one before them.
    Rows {
        values: Vec<Vec<String>>,
        is_above: bool,
        /// A table with these rows and perhaps more, which has what their texts do not tell.
        copy: Option<Packed<SplitPackage>>,
    },
    /// A break after which the next section starts on a new page.
    SectionBreak,
}

/// What the place of an edit holds on one of its sides, which may be nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blocks {
    pub paragraphs: Vec<ParagraphFormatting>,
    /// The slot of each paragraph. A journal of format 1 has none.
    pub slots: Vec<Slot>,
    /// The [`attached_hash`] of each paragraph, for blocks that were read from the document.
    pub attached: Vec<u32>,
    /// The layout of each paragraph, for the same blocks.
    pub layouts: Vec<Layout>,
    pub source: BlockSource,
    /// The text for the preview, where the paragraphs' own texts do not tell all.
    pub preview_text: Option<String>,
}

impl Blocks {
    /// These paragraphs without those that are tracked as deleted.
    pub fn of<'a>(
        document: &Document,
        paragraphs: impl Iterator<Item = &'a Paragraph> + Clone,
        source: BlockSource,
    ) -> Self {
        let present = paragraphs.filter(|paragraph| !paragraph.is_deleted());
        Self {
            paragraphs: present.clone().map(ParagraphFormatting::of).collect(),
            attached: present.clone().map(|paragraph| attached_hash(document, paragraph)).collect(),
            layouts: present.clone().map(|paragraph| paragraph.layout).collect(),
            slots: Slot::all(present),
            source,
            preview_text: None,
        }
    }

    /// New rows with these texts in their cells.
    pub fn of_rows(values: Vec<Vec<String>>, is_above: bool) -> Self {
        let mut blocks = Self::default();
        for (column, cell) in values.iter().flat_map(|row| (1..).zip(row)) {
            for (nth, line) in cell.split('\n').enumerate() {
                let text = line.to_owned();
                blocks.paragraphs.push(ParagraphFormatting { text, ..Default::default() });
                blocks.slots.push(Slot::in_cell(column, column == 1 && nth == 0));
            }
        }
        blocks.preview_text = Some(values.iter().map(|row| row.join(" | ") + "\n").collect());
        Self { source: BlockSource::Rows { values, is_above, copy: None }, ..blocks }
    }

    /// The rows with these paragraphs, if these blocks are rows and no row is cut.
    pub(super) fn rows_in(&self, paragraphs: Range<usize>, is_above: bool) -> Option<Self> {
        let BlockSource::Rows { values, copy, .. } = &self.source else { return None };
        let rows_before = |end: usize| {
            let is_cut = self.slots.get(end).is_some_and(|slot| !slot.starts_row());
            let earlier = self.slots.get(..end).filter(|_| !is_cut)?;
            Some(earlier.iter().filter(|slot| slot.starts_row()).count())
        };
        let values = values.get(rows_before(paragraphs.start)?..rows_before(paragraphs.end)?)?;
        Some(Self {
            paragraphs: self.paragraphs.get(paragraphs.clone())?.to_vec(),
            slots: self.slots.get(paragraphs)?.to_vec(),
            source: BlockSource::Rows { values: values.to_vec(), is_above, copy: copy.clone() },
            ..Self::of_rows(values.to_vec(), is_above)
        })
    }

    /// Makes them end in a paragraph that can join a fixed end: one that is in no table of theirs,
    /// and ends no section.
    pub fn prepare_for_fixed_end(&mut self) -> Result<()> {
        let is_plain = self.slots.last().is_none_or(|&slot| slot == Slot::default());
        if let BlockSource::Xml(packed) | BlockSource::TableOfContents(packed) = &mut self.source
            && !is_plain
        {
            let mut package = packed.open()?;
            package.head.push_str("<w:p/>");
            *packed = Packed::new(&package);
            self.paragraphs.push(ParagraphFormatting::of(Paragraph::empty()));
            self.slots.push(Slot::default());
        }
        Ok(())
    }

    /// Whether they are nothing, or only the empty paragraph that Word keeps.
    pub fn is_blank(&self) -> bool {
        self.paragraphs.len() <= 1 && self.texts().all(str::is_empty)
    }

    pub fn is_empty(&self) -> bool {
        self.paragraphs.is_empty()
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.paragraphs.iter().map(|paragraph| paragraph.text.as_str())
    }

    /// Whether the two have the same paragraphs of text, whatever their formatting.
    pub fn reads_as(&self, other: &Self) -> bool {
        self.texts().eq(other.texts())
    }

    /// The blocks as a person would read them, with a line for each paragraph or row.
    pub fn text(&self) -> String {
        match &self.preview_text {
            Some(text) => text.clone(),
            None => self
                .texts()
                .map(|text| without_marks(text).replace(LINE_BREAK, "\n") + "\n")
                .collect(),
        }
    }
}

/// The texts of the comments whose marks a paragraph has, and of their replies.
pub fn comment_texts<'a>(
    document: &'a Document,
    paragraph: &'a Paragraph,
) -> impl Iterator<Item = &'a str> {
    let threads = paragraph.objects_of(ObjectKind::Comment).filter_map(|mark| {
        let number = mark.key.parse().unwrap_or(0);
        let found = document.comments.binary_search_by_key(&number, |comment| comment.number);
        document.comments.get(found.ok()?)
    });
    let all = threads.flat_map(|thread| [thread].into_iter().chain(&thread.replies));
    all.map(|comment| comment.text.as_str())
}

/// The hash of what goes with a paragraph and is not in its text: its notes, comments, links'
/// addresses, controls and bookmarks. It is 0 if there is none. Journals hold it.
pub fn attached_hash(document: &Document, paragraph: &Paragraph) -> u32 {
    let mut parts: Vec<String> = paragraph.notes().map(|note| document.note_text(note)).collect();
    parts.extend(comment_texts(document, paragraph).map(str::to_owned));
    parts.extend(paragraph.current_pieces().filter_map(|piece| piece.attributes.link.clone()));
    parts.extend(paragraph.current_pieces().filter_map(|piece| piece.attributes.control.clone()));
    // The bookmarks that Word makes for its own use start with an underscore.
    let bookmarks = paragraph.objects_of(ObjectKind::Bookmark).map(|bookmark| bookmark.key.clone());
    parts.extend(bookmarks.filter(|name| !name.starts_with('_')));
    parts.dedup();
    if parts.is_empty() { 0 } else { text_hash(&parts.join("\n")) }
}

#[derive(Clone, Debug, PartialEq)]
pub struct BlocksEdit {
    pub sides: BeforeAfter<Blocks>,
    /// The place ends a story or a cell, or stands before a table. Word neither adds nor removes
    /// the last paragraph end there.
    pub has_fixed_end: bool,
    /// The last words of the paragraph above, for the preview.
    pub words_above: String,
    /// The first words of the paragraph below, for the preview.
    pub words_below: String,
}

impl Edit {
    /// Whether it removes the `present` paragraphs together with the end of the one above them. Word
    /// keeps a fixed end, which then becomes the end of that paragraph.
    pub fn takes_end_above(&self, present: &ParagraphSpan, index: &ParagraphIndex) -> bool {
        let Some(blocks) = self.kind.blocks() else { return false };
        let [previous, last] = [present.previous(), present.last()].map(|id| index.paragraph(id));
        let is_beside = present.range.start > 0 && previous.container == last.container;
        // An end that was inserted as a tracked change gets its old formatting by a rejection.
        let is_rejected = self.is_undo() && self.is_tracked && previous.end.is_inserted();
        let supports = index.document.supports;
        blocks.has_fixed_end
            && blocks.sides.after.is_empty()
            && is_beside
            && !previous.ends_section
            && (is_rejected
                || can_take_over_end(previous, &ParagraphFormatting::of(last), supports))
    }
}

impl BlocksEdit {
    /// Another exchange at the same place.
    pub fn with_sides(&self, before: Blocks, after: Blocks) -> Self {
        Self {
            sides: BeforeAfter::new(before, after),
            has_fixed_end: self.has_fixed_end,
            words_above: self.words_above.clone(),
            words_below: self.words_below.clone(),
        }
    }

    /// The edit from its start to `found`, which is what its place holds.
    pub(super) fn measured(&self, document: &Document, found: &[StoryParagraph]) -> Self {
        let wanted = &self.sides.after;
        let mut found =
            Blocks::of(document, found.iter().map(|entry| entry.paragraph), wanted.source.clone());
        if found.reads_as(wanted) {
            found.preview_text.clone_from(&wanted.preview_text);
        }
        self.with_sides(self.sides.before.clone(), found)
    }

    pub(super) fn segments(&self) -> Vec<Segment> {
        let mut segments = vec![
            Segment::Kept(format!("{}\n", self.words_above)),
            Segment::Removed(self.sides.before.text()),
            Segment::Added(self.sides.after.text()),
            Segment::Kept(self.words_below.clone()),
        ];
        segments.retain(|segment| match segment {
            Segment::Kept(text) => !text.trim().is_empty(),
            Segment::Removed(text) | Segment::Added(text) => !text.is_empty(),
        });
        segments
    }
}
