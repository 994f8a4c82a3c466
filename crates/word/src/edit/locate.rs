//! The paragraphs of one reading of the document, and what they hold at the places of edits.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, EditSet, Place};

use super::places::{StoryOutline, written_ranges};
use super::{Edit, EditKind, Phase, PropertyEdit};
use crate::model::{
    Document, Paragraph, ParagraphFormatting, ParagraphId, ParagraphSpan, StoryId, StoryParagraph,
    place_of,
};

/// The paragraphs of one story.
#[derive(Default)]
pub struct StoryIndex<'a> {
    pub paragraphs: Vec<StoryParagraph<'a>>,
    outline: OnceCell<StoryOutline>,
}

impl<'a> StoryIndex<'a> {
    fn new(paragraphs: Vec<StoryParagraph<'a>>) -> Self {
        Self { paragraphs, ..Self::default() }
    }

    pub fn outline(&self) -> &StoryOutline {
        let paragraphs = self.paragraphs.iter().map(|entry| entry.paragraph);
        self.outline.get_or_init(|| StoryOutline::of(paragraphs))
    }
}

/// The paragraphs of every story in one reading of the document.
pub struct ParagraphIndex<'a> {
    pub document: &'a Document,
    stories: HashMap<StoryId, StoryIndex<'a>>,
    /// The story that stands for a header or a footer that does not exist yet.
    missing_story: StoryIndex<'a>,
}

/// An edit whose place was found.
#[derive(Clone)]
pub struct Located {
    /// The edit from its start to what the place holds. It is empty if nothing has happened there.
    pub landed: Edit,
    /// The indexes of the paragraphs at the place.
    pub range: Range<usize>,
}

impl<'a> ParagraphIndex<'a> {
    pub fn new(document: &'a Document) -> Self {
        let stories = document.stories().into_iter();
        let empty = StoryParagraph { part_name: "", paragraph: Paragraph::empty() };
        Self {
            document,
            stories: stories.map(|story| (story, StoryIndex::new(document.story(story)))).collect(),
            missing_story: StoryIndex::new(vec![empty]),
        }
    }

    pub fn story(&self, story: StoryId) -> &StoryIndex<'a> {
        self.stories.get(&story).unwrap_or(&self.missing_story)
    }

    /// A paragraph, or an empty one if there is none with this id. So the neighbours of any
    /// paragraph can be asked for.
    pub fn paragraph(&self, id: ParagraphId) -> &'a Paragraph {
        let entry = self.story(id.story).paragraphs.get(id.index);
        entry.map_or(Paragraph::empty(), |entry| entry.paragraph)
    }

    /// The name of a paragraph's text part, which is empty in the body.
    pub fn part_name(&self, id: ParagraphId) -> &'a str {
        self.story(id.story).paragraphs.get(id.index).map_or("", |entry| entry.part_name)
    }

    /// The place of a paragraph on a card or a receipt.
    pub fn place(&self, id: ParagraphId) -> Place {
        match id.story {
            // A header may not exist yet, and then has no paragraph that could tell its name.
            StoryId::HeaderFooter(header_footer) => place_of(&header_footer.name(), id.index),
            _ => place_of(self.part_name(id), id.index),
        }
    }

    /// The place of whole paragraphs, or the one between two.
    pub fn place_of_blocks(&self, span: &ParagraphSpan) -> Place {
        let mut place = self.place(span.first());
        let Range { start, end } = span.range;
        if span.story == StoryId::Body {
            let first = span.ids().find(|&id| !self.paragraph(id).is_deleted());
            let linked = first.map_or(start, |first| first.index);
            place.reference = (linked + 1).min(self.document.body.len()).to_string();
            match span.range.len() {
                0 if start == 0 => place.label = "The start".to_owned(),
                0 => place.label = format!("After paragraph {start}"),
                1 => {}
                _ => place.label = format!("Paragraphs {} to {end}", start + 1),
            }
        }
        place
    }

    /// Puts an edit at these paragraphs, with the label and the link that they have.
    pub fn put(&self, edit: &mut Edit, span: ParagraphSpan) {
        let mut place = self.place(span.first());
        match &edit.kind {
            EditKind::Blocks(blocks) => {
                // Blocks are named by what their place held before the call, as on its card.
                let original =
                    if edit.is_undo() { &blocks.sides.after } else { &blocks.sides.before };
                let start = span.range.start;
                let named = span.story.span(start..start + original.paragraphs.len());
                place.reference = self.place_of_blocks(&span).reference;
                place.label = self.place_of_blocks(&named).label;
                if span.first() == edit.story.at(edit.range.start) {
                    place.label.clone_from(&edit.place.label);
                }
            }
            EditKind::Properties(PropertyEdit::PageSetup { section, .. }) => {
                place.label = format!("Section {}", section + 1)
            }
            EditKind::Properties(_) => {
                place.label = match edit.kind.table() {
                    Some(table) => format!("Table {}", table.number),
                    None => edit.place.label.clone(),
                }
            }
            _ => {}
        }
        edit.place = place;
        edit.story = span.story;
        edit.range = span.range;
        edit.old_place = None;
    }

    /// The paragraphs of each edit of a write that is under way, or just over. The answer is `None`
    /// where a place is not found.
    pub fn locate(&self, written: &EditSet<Edit>) -> Result<Vec<Option<Range<usize>>>> {
        self.require_xml_for(&written.edits)?;
        let ranges = written.edits.iter().zip(written_ranges(written, self)?);
        let range = |(edit, range): (&Edit, Option<Range<usize>>)| match edit.kind.table() {
            Some(table) => self.document.table_span(table.number),
            None if edit.kind.is_in_paragraph() || edit.kind.blocks().is_some() => range,
            None => range.or(Some(0..1)),
        };
        Ok(ranges.map(range).collect())
    }

    /// Without the XML, nobody can say what a place holds, or that it is gone.
    pub fn require_xml_for(&self, edits: &[Edit]) -> Result<()> {
        let is_switch = |edit: &Edit| {
            matches!(edit.kind, EditKind::Properties(PropertyEdit::TrackChanges { .. }))
        };
        if edits.iter().all(is_switch) { Ok(()) } else { self.document.require_xml() }
    }

    /// What the place of an edit holds, if it is at `span`. The answer is `None` if its thing is
    /// gone.
    pub fn measure(&self, edit: &Edit, span: ParagraphSpan) -> Result<Option<Located>> {
        let paragraphs = self.story(span.story).paragraphs.get(span.range.clone());
        let Some(paragraphs) = paragraphs else { return Ok(None) };
        if span.story == StoryId::Body && edit.kind.is_in_paragraph() {
            self.document.editable(span.range.start)?;
        }
        let paragraph = self.paragraph(span.first());
        let kind = match &edit.kind {
            EditKind::Text(text) => EditKind::Text(text.measured(paragraph, edit.phase)),
            EditKind::Format(sides) => EditKind::Format(BeforeAfter::new(
                sides.before.clone(),
                ParagraphFormatting::of(paragraph),
            )),
            EditKind::InlineObjects(objects) => {
                EditKind::InlineObjects(objects.measured(self.document, paragraph))
            }
            EditKind::Properties(properties) => {
                let Some(landed) = properties.measured(self.document, span.range.start) else {
                    return Ok(None);
                };
                EditKind::Properties(landed)
            }
            EditKind::Blocks(blocks) => {
                EditKind::Blocks(blocks.measured(self.document, paragraphs))
            }
        };
        let mut landed = edit.with_kind(kind);
        if landed.phase == Phase::First {
            landed.phase = Phase::Redo;
        }
        self.put(&mut landed, span.clone());
        // The other edits of its call may have moved it, and its label is to stay that of its card.
        if landed.kind.blocks().is_some() {
            landed.place.label.clone_from(&edit.place.label);
        }
        Ok(Some(Located { landed, range: span.range }))
    }
}
