//! The texts that a document has beside its body, and the names of places in any of them.

use std::ops::Range;

use deskhand_base::changes::Place;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{ObjectKind, Paragraph};

// The kinds of text part, and the body. A tool takes this as an argument, so a doc comment here
// would become part of its schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PartKind {
    #[default]
    Body,
    Footnotes,
    Endnotes,
    Comments,
    Headers,
    Footers,
    TextBoxes,
}

// The pages that show a header or a footer. A tool takes this as an argument, so a doc comment here
// would become part of its schema.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Pages {
    #[default]
    All,
    First,
    Even,
}

/// One of a section's headers or footers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct HeaderFooter {
    pub is_footer: bool,
    /// The section, from 0.
    pub section: usize,
    pub pages: Pages,
}

impl HeaderFooter {
    pub fn noun(self) -> &'static str {
        if self.is_footer { "footer" } else { "header" }
    }

    /// Its name as a text part, such as "footer 2, first page".
    pub fn name(self) -> String {
        let pages = match self.pages {
            Pages::All => "",
            Pages::First => ", first page",
            Pages::Even => ", even pages",
        };
        format!("{} {}{pages}", self.noun(), self.section + 1)
    }
}

/// A story is a sequence of paragraphs that can be edited, and that are counted together. As in
/// Word, all footnotes form one story.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StoryId {
    Body,
    Footnotes,
    Endnotes,
    HeaderFooter(HeaderFooter),
}

impl StoryId {
    pub fn at(self, index: usize) -> ParagraphId {
        ParagraphId { story: self, index }
    }

    pub fn span(self, range: Range<usize>) -> ParagraphSpan {
        ParagraphSpan { story: self, range }
    }

    /// The word with which the names of its text parts start. The body has no name.
    pub fn part_noun(self) -> &'static str {
        match self {
            Self::Body => "",
            Self::Footnotes => ObjectKind::Footnote.noun(),
            Self::Endnotes => ObjectKind::Endnote.noun(),
            Self::HeaderFooter(header_footer) => header_footer.noun(),
        }
    }
}

/// A paragraph's position in one reading of the document.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ParagraphId {
    pub story: StoryId,
    pub index: usize,
}

impl ParagraphId {
    /// The span of this paragraph alone.
    pub fn span(self) -> ParagraphSpan {
        self.story.span(self.index..self.index + 1)
    }
}

/// Consecutive paragraphs of a story. An empty span is the place between two paragraphs.
#[derive(Clone, Debug, PartialEq)]
pub struct ParagraphSpan {
    pub story: StoryId,
    pub range: Range<usize>,
}

impl ParagraphSpan {
    pub fn first(&self) -> ParagraphId {
        self.story.at(self.range.start)
    }

    /// The last paragraph of a span that is not empty.
    pub fn last(&self) -> ParagraphId {
        self.story.at(self.range.end.saturating_sub(1))
    }

    /// The paragraph before it. At the start of the story, this is an id that no paragraph has.
    pub fn previous(&self) -> ParagraphId {
        self.story.at(self.range.start.wrapping_sub(1))
    }

    /// The paragraph after it. At the end of the story, this is an id that no paragraph has.
    pub fn following(&self) -> ParagraphId {
        self.story.at(self.range.end)
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = ParagraphId> + use<> {
        let story = self.story;
        self.range.clone().map(move |index| story.at(index))
    }
}

/// A paragraph with the name of its text part, which is empty in the body.
#[derive(Clone, Copy)]
pub struct StoryParagraph<'a> {
    pub part_name: &'a str,
    pub paragraph: &'a Paragraph,
}

/// A text outside the body: one note, comment, header, footer or text box.
#[derive(Debug)]
pub struct TextPart {
    pub kind: PartKind,
    /// Its name for people and the model, such as "footnote 3".
    pub name: String,
    pub header_footer: Option<HeaderFooter>,
    pub paragraphs: Vec<Paragraph>,
}

impl TextPart {
    /// The story that it belongs to. Comments and text boxes have none, as no edit reaches their
    /// paragraphs.
    pub fn story(&self) -> Option<StoryId> {
        match self.kind {
            PartKind::Footnotes => Some(StoryId::Footnotes),
            PartKind::Endnotes => Some(StoryId::Endnotes),
            _ => self.header_footer.map(StoryId::HeaderFooter),
        }
    }

    /// Whether it is one of the empty headers and footers that Word keeps for each kind of page.
    pub fn is_empty_header_footer(&self) -> bool {
        self.header_footer.is_some()
            && self.paragraphs.iter().all(|paragraph| paragraph.pieces.is_empty())
    }

    pub fn named_paragraphs(&self) -> impl Iterator<Item = StoryParagraph<'_>> {
        self.paragraphs.iter().map(|paragraph| StoryParagraph { part_name: &self.name, paragraph })
    }
}

/// A paragraph's place on a card or a receipt: its text part, or else its number in the body.
pub fn place_of(part_name: &str, index: usize) -> Place {
    match part_name.split_at_checked(1) {
        Some((initial, rest)) => {
            Place { label: initial.to_uppercase() + rest, reference: part_name.to_owned() }
        }
        None => {
            Place { label: format!("Paragraph {}", index + 1), reference: (index + 1).to_string() }
        }
    }
}

/// A paragraph's place within a sentence, such as "paragraph 3" or "footnote 1".
pub fn place_in_sentence(part_name: &str, index: usize) -> String {
    if part_name.is_empty() { format!("paragraph {}", index + 1) } else { part_name.to_lowercase() }
}
