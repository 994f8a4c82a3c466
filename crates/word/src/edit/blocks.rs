//! An exchange of the whole paragraphs, tables or rows between two paragraphs.

use deskhand_base::changes::{BeforeAfter, Packed, Segment};
use deskhand_base::text::LINE_BREAK;

use super::block_anchor::text_hash;
use super::stored::SplitPackage;
use super::{BlockAnchor, StoryIndex};
use crate::model::{ParagraphFormatting, without_marks};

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
    },
    /// A break after which the next section starts on a new page.
    SectionBreak,
}

/// What the place of an edit holds on one of its sides, which may be nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blocks {
    pub paragraphs: Vec<ParagraphFormatting>,
    pub source: BlockSource,
    /// The text for the preview, where the paragraphs' own texts do not tell all.
    pub preview_text: Option<String>,
}

impl Blocks {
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

#[derive(Clone, Debug, PartialEq)]
pub struct BlocksEdit {
    pub anchor: BlockAnchor,
    pub sides: BeforeAfter<Blocks>,
    /// The last words of the paragraph above, for the preview.
    pub words_above: String,
    /// The first words of the paragraph below, for the preview.
    pub words_below: String,
}

impl BlocksEdit {
    /// The edit from its start to what its place holds, if that is found. `shift` is by how many
    /// paragraphs the earlier edits of the same call have moved it.
    pub(super) fn measured(&self, story: &StoryIndex, shift: isize) -> Option<Self> {
        let hashes = self.sides.as_ref().map(|side| side.texts().map(text_hash).collect());
        let anchor = self.anchor.find(story.hashes(), &hashes, shift)?;
        let paragraphs = story.paragraphs[anchor.range.clone()].iter().map(|found| found.paragraph);
        let present = paragraphs.filter(|paragraph| !paragraph.is_deleted());
        let wanted = &self.sides.after;
        let mut found = Blocks {
            paragraphs: present.map(ParagraphFormatting::of).collect(),
            source: wanted.source.clone(),
            preview_text: None,
        };
        if found.reads_as(wanted) {
            found.preview_text.clone_from(&wanted.preview_text);
        }
        Some(Self {
            anchor,
            sides: BeforeAfter::new(self.sides.before.clone(), found),
            words_above: self.words_above.clone(),
            words_below: self.words_below.clone(),
        })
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
