//! All paragraphs whose words can be edited, in one list.

use std::collections::HashMap;

use deskhand_base::text::replace::Texts;
use deskhand_base::text::{Pin, ShownText};

use crate::model::{Document, Paragraph, ParagraphId, StoryId, StoryParagraph, place_in_sentence};

#[derive(Clone, Copy)]
pub struct Passage<'a> {
    pub id: ParagraphId,
    /// The name of its text part, which is empty in the body.
    pub part_name: &'a str,
    pub paragraph: &'a Paragraph,
}

/// The body's paragraphs come first, so that each has its own index here too.
pub struct Passages<'a> {
    pub all: Vec<Passage<'a>>,
    /// The texts that have symbols or the like, by their index.
    shown: HashMap<usize, ShownText>,
}

impl<'a> Passages<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut all = Vec::new();
        for story in document.stories() {
            if matches!(story, StoryId::Footnotes | StoryId::Endnotes) && !document.supports.notes {
                continue;
            }
            for (index, entry) in document.story(story).into_iter().enumerate() {
                let StoryParagraph { part_name, paragraph } = entry;
                all.push(Passage { id: story.at(index), part_name, paragraph });
            }
        }
        let shown = all.iter().map(|passage| passage.paragraph.shown()).enumerate();
        let shown = shown.filter_map(|(index, text)| Some((index, text?))).collect();
        Self { all, shown }
    }
}

impl Texts for Passages<'_> {
    fn text(&self, index: usize) -> &str {
        self.shown.get(&index).map_or(self.stored(index), |shown| &shown.text)
    }

    fn pins(&self, index: usize) -> &[Pin] {
        self.shown.get(&index).map_or(&[], |shown| &shown.pins)
    }

    fn stored(&self, index: usize) -> &str {
        &self.all[index].paragraph.text
    }

    fn name(&self, index: usize) -> String {
        let Passage { id, part_name, .. } = self.all[index];
        place_in_sentence(part_name, id.index)
    }
}
