//! What a journal keeps of the document beside the edits of one write.

use deskhand_base::Result;
use deskhand_base::changes::Packed;
use deskhand_base::places::Outline;
use serde::{Deserialize, Serialize};

use super::{Flow, read, write};
use crate::edit::places::{Entry, KEPT_NEIGHBOURS, Slot, StoryOutline};
use crate::edit::{Edit, ParagraphIndex};
use crate::model::StoryId;

/// The outlines of the body, and of each other story that has an edit.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    stories: Vec<Story>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Story {
    flow: Flow,
    lines: Outline,
    details: Packed<Details>,
}

/// This is stored as postcard, where only the order of its fields counts.
#[derive(Clone, Serialize, Deserialize)]
struct Details {
    slots: Vec<Slot>,
    deleted: Vec<usize>,
    /// The texts at the edits and near them, with their positions.
    texts: Vec<(usize, String)>,
}

impl Surroundings {
    /// `edits` have the ranges that their places have in `index`.
    pub fn new<'e>(
        index: &ParagraphIndex,
        edits: impl IntoIterator<Item = &'e Edit> + Clone,
    ) -> Self {
        let mut ids = vec![StoryId::Body];
        for edit in edits.clone() {
            if !ids.contains(&edit.story) {
                ids.push(edit.story);
            }
        }
        let story = |id: StoryId| {
            let in_story = edits.clone().into_iter().filter(|edit| edit.story == id);
            Story::new(id, index.story(id).outline(), &in_story.collect::<Vec<_>>())
        };
        Self { stories: ids.into_iter().map(story).collect() }
    }

    /// The surroundings of no edit, from which a link can be followed.
    pub fn of_body(outline: &StoryOutline) -> Self {
        Self { stories: vec![Story::new(StoryId::Body, outline, &[])] }
    }

    pub fn stories(&self) -> impl Iterator<Item = StoryId> {
        self.stories.iter().map(|story| read::story(story.flow))
    }

    pub fn story(&self, id: StoryId) -> Result<Option<StoryOutline>> {
        let Some(story) = self.stories.iter().find(|story| read::story(story.flow) == id) else {
            return Ok(None);
        };
        let Details { slots, deleted, texts } = story.details.open()?;
        let lines = story.lines.lines()?.into_iter().zip(slots);
        let mut entries: Vec<Entry> =
            lines.map(|(line, slot)| Entry { line, slot, text: None }).collect();
        for (position, text) in texts {
            if let Some(entry) = entries.get_mut(position) {
                entry.text = Some(text);
            }
        }
        Ok(Some(StoryOutline { entries, deleted }))
    }
}

impl Story {
    fn new(id: StoryId, outline: &StoryOutline, edits: &[&Edit]) -> Self {
        // The paragraphs beside an edit of blocks mark its place, so they need their neighbours
        // too.
        let reach = KEPT_NEIGHBOURS + 1;
        let mut is_near = vec![false; outline.len()];
        for edit in edits.iter().filter(|edit| edit.kind.table().is_none()) {
            let place = outline.positions(&edit.range);
            let near = place.start.saturating_sub(reach)..outline.len().min(place.end + reach);
            is_near[near].fill(true);
        }
        let near = (0..outline.len()).filter(|&position| is_near[position]);
        let details = Details {
            slots: outline.entries.iter().map(|entry| entry.slot).collect(),
            deleted: outline.deleted.clone(),
            texts: near.clone().map(|at| (at, outline.entries[at].text().to_owned())).collect(),
        };
        let lines = outline.entries.iter().map(|entry| entry.line).collect();
        Self {
            flow: write::story(id),
            lines: Outline::around(lines, near),
            details: Packed::new(&details),
        }
    }
}
