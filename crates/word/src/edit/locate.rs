//! Finding the places of edits in the document as it is now, and measuring what they hold.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;

use super::{Edit, EditKind, ParagraphHashes, Phase, PropertyEdit};
use crate::model::{
    Document, Paragraph, ParagraphAddress, ParagraphFormatting, ParagraphId, StoryId,
    StoryParagraph, TextDirectory, place_of, sort_by_number,
};

/// The paragraphs of one story, with the two ways to find a place among them.
#[derive(Default)]
pub struct StoryIndex<'a> {
    pub paragraphs: Vec<StoryParagraph<'a>>,
    directory: OnceCell<TextDirectory>,
    hashes: OnceCell<ParagraphHashes>,
}

impl<'a> StoryIndex<'a> {
    fn new(paragraphs: Vec<StoryParagraph<'a>>) -> Self {
        Self { paragraphs, ..Self::default() }
    }

    /// The index for edits within one paragraph.
    pub fn directory(&self) -> &TextDirectory {
        let texts = self.paragraphs.iter().map(|entry| entry.paragraph.text.as_str());
        self.directory.get_or_init(|| TextDirectory::new(texts))
    }

    /// The index for edits of blocks.
    pub fn hashes(&self) -> &ParagraphHashes {
        let paragraphs = self.paragraphs.iter().map(|entry| entry.paragraph);
        self.hashes.get_or_init(|| ParagraphHashes::new(paragraphs))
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

impl Located {
    fn new(mut landed: Edit, range: Range<usize>) -> Self {
        if landed.phase == Phase::First {
            landed.phase = Phase::Redo;
        }
        landed.problems.clear();
        Self { landed, range }
    }
}

/// The paragraphs that an edit of blocks has added, which move all that follows them.
struct Shift {
    story: StoryId,
    /// The index at which the edit's place ended when it was last seen.
    old_end: usize,
    /// The growth is negative where paragraphs have gone.
    growth: isize,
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

    /// Finds the place of each edit of one call. The answer is `None` where a place is gone.
    pub fn measure(&self, edits: &[Edit]) -> Result<Vec<Option<Located>>> {
        let mut found = vec![None; edits.len()];
        // Blocks come first, as they move the paragraphs of the other edits.
        let shifts = self.measure_blocks(edits, &mut found)?;
        let mut taken = HashSet::new();
        for (edit, found) in edits.iter().zip(&mut found) {
            if matches!(edit.kind, EditKind::Blocks(_)) {
                continue;
            }
            let Some((address, texts)) = edit.address.zip(edit.kind.paragraph_texts()) else {
                *found = self.measure_at(edit, 0)?;
                continue;
            };
            let address = shifted(address, edit.story, &shifts);
            // Two edits of one kind cannot be in one paragraph, unless they are comments.
            let is_free = |&index: &usize| {
                matches!(edit.kind, EditKind::Properties(_))
                    || taken.insert((edit.story.at(index), std::mem::discriminant(&edit.kind)))
            };
            let index = self.story(edit.story).directory().find(address, &texts).filter(is_free);
            let Some(index) = index else {
                // Without the XML, nobody can say that the paragraph is gone.
                self.document.require_xml()?;
                continue;
            };
            if edit.story == StoryId::Body {
                self.document.editable(index)?;
            }
            *found = self.measure_at(edit, index)?;
        }
        Ok(found)
    }

    /// Fills in `found` for the edits of blocks, from the top of each story down.
    fn measure_blocks(&self, edits: &[Edit], found: &mut [Option<Located>]) -> Result<Vec<Shift>> {
        let mut of_blocks = Vec::new();
        for (edit, found) in edits.iter().zip(found) {
            if let EditKind::Blocks(blocks) = &edit.kind {
                of_blocks.push((edit, blocks, found));
            }
        }
        sort_by_number(&mut of_blocks, |(_, blocks, _)| blocks.anchor.range.start);

        let mut shifts = Vec::new();
        let mut totals: HashMap<StoryId, isize> = HashMap::new();
        for (edit, blocks, found) in of_blocks {
            self.document.require_xml()?;
            let total = totals.entry(edit.story).or_default();
            let Some(landed) = blocks.measured(self.story(edit.story), *total) else { continue };
            let range = landed.anchor.range.clone();
            let growth = range.len() as isize - blocks.anchor.range.len() as isize;
            if growth != 0 {
                *total += growth;
                shifts.push(Shift { story: edit.story, old_end: blocks.anchor.range.end, growth });
            }
            let mut landed = Edit { kind: EditKind::Blocks(landed), ..edit.clone() };
            if edit.story == StoryId::Body {
                landed.place.reference =
                    (range.start + 1).min(self.document.body.len()).to_string();
            }
            *found = Some(Located::new(landed, range));
        }
        Ok(shifts)
    }

    /// Measures an edit whose paragraph has this index. It is 0 for an edit that is in no
    /// paragraph.
    fn measure_at(&self, edit: &Edit, index: usize) -> Result<Option<Located>> {
        let id = edit.story.at(index);
        let paragraph = self.paragraph(id);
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
                if !matches!(properties, PropertyEdit::TrackChanges { .. }) {
                    self.document.require_xml()?;
                }
                let Some(landed) = properties.measured(self.document, index) else {
                    return Ok(None);
                };
                EditKind::Properties(landed)
            }
            EditKind::Blocks(_) => return Ok(None),
        };
        let address = self.address_of(id, &kind);
        // The names of paragraphs and notes hold a number, which may have changed.
        let keeps_place = matches!(kind, EditKind::Properties(_))
            || matches!(edit.story, StoryId::HeaderFooter(_));
        let place =
            if keeps_place { edit.place.clone() } else { place_of(self.part_name(id), index) };
        Ok(Some(Located::new(Edit { kind, address, place, ..edit.clone() }, index..index + 1)))
    }

    /// The address for an edit at this paragraph, if it is of a kind that has one.
    pub fn address_of(&self, id: ParagraphId, kind: &EditKind) -> Option<ParagraphAddress> {
        let texts = kind.paragraph_texts()?;
        Some(self.story(id.story).directory().address(id.index, &texts))
    }
}

/// An address as the edits of blocks in the same call have moved it.
fn shifted(address: ParagraphAddress, story: StoryId, shifts: &[Shift]) -> ParagraphAddress {
    let in_story = || shifts.iter().filter(|shift| shift.story == story);
    if in_story().next().is_none() {
        return address;
    }
    let earlier = in_story().filter(|shift| shift.old_end <= address.index);
    address.shifted(
        earlier.map(|shift| shift.growth).sum(),
        in_story().map(|shift| shift.growth).sum(),
    )
}
