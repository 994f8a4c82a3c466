//! The places of edits from a journal of format 1, which has no surroundings. Such a place counts
//! only if it is where it was recorded, and still holds what the edit left there.

use std::ops::Range;

use deskhand_base::changes::Later;

use super::hash::text_hash;
use super::places::{Entry, StoryOutline};
use super::stored::Gap;
use super::{BlocksEdit, Edit, ParagraphIndex};
use crate::model::{StoryId, line_of};

/// The recorded hash of a neighbour that the same call changed, which matches any paragraph.
const ANY: u32 = 0;
/// The recorded hash for the start or the end of the story.
const EDGE: u32 = 1;
/// How many paragraphs that are tracked as deleted may have come above a place.
const MAX_LEFT_OVER: usize = 20;

/// The edits that are at their recorded places, with their ranges in `index`, and the other edits.
pub fn at_recorded_places<'e>(
    edits: &'e [Edit],
    later: &[Later<Edit>],
    index: &ParagraphIndex,
) -> (Vec<Edit>, Vec<&'e Edit>) {
    let is_exchange = |edit: &&Edit| edit.kind.blocks().is_some();
    let own: Vec<&Edit> = edits.iter().filter(|edit| edit.is_undo()).filter(is_exchange).collect();
    let later: Vec<&Edit> =
        later.iter().flat_map(|later| &later.set.edits).filter(is_exchange).collect();
    let mut found = Vec::new();
    let mut lost = Vec::new();
    for edit in edits {
        // Our own later writes have moved the place, and so has the undo of an undone call. Where
        // Word has tracked a deletion, its paragraphs still count.
        let recorded = edit.range.start;
        let undone = shifted(recorded, edit.story, &own);
        let moved = [undone, recorded].map(|start| shifted(start, edit.story, &later));
        // An undo of a tracked deletion may have left one more such paragraph above the place.
        let left_over = index.story(edit.story).outline().deleted.len().min(MAX_LEFT_OVER);
        let mut starts = moved.into_iter().chain([undone]).chain(recorded..=recorded + left_over);
        match starts.find_map(|start| range_from(edit, start, index)) {
            Some(range) => found.push(Edit { range, ..edit.clone() }),
            None => lost.push(edit),
        }
    }
    (found, lost)
}

/// An index once these edits of blocks have been made.
fn shifted(index: usize, story: StoryId, exchanges: &[&Edit]) -> usize {
    exchanges.iter().fold(index, |index, edit| match edit.kind.blocks() {
        Some(BlocksEdit { sides, .. }) if edit.story == story && edit.range.start < index => {
            (index + sides.after.paragraphs.len()).saturating_sub(sides.before.paragraphs.len())
        }
        _ => index,
    })
}

/// The range of an edit's place, if that starts at this index.
fn range_from(edit: &Edit, start: usize, index: &ParagraphIndex) -> Option<Range<usize>> {
    let old = edit.old_place.as_ref()?;
    let story = index.story(edit.story);
    let outline = story.outline();
    if let Some(table) = edit.kind.table() {
        let has_same_tables = table.table_count == index.document.tables.len();
        return index
            .document
            .table_span(table.number)
            .filter(|span| has_same_tables && span.start == start);
    }
    if let Some(blocks) = edit.kind.blocks() {
        let left = Entry::of_blocks(&blocks.sides.after);
        let start = outline.position(start);
        let positions = start..start + left.len();
        let [above, below] = neighbours_fit(&old.gap, outline, &positions);
        // Nothing, or a blank paragraph, is found anywhere.
        let has_words = left.iter().any(|entry| !entry.line.is_blank());
        let is_there =
            outline.holds(start, &left) && ((above && below) || (has_words && (above || below)));
        return is_there.then(|| outline.indexes(&positions));
    }
    let (Some(texts), Some(address)) = (edit.kind.paragraph_texts(), &old.address) else {
        let start = start.min(story.paragraphs.len().saturating_sub(1));
        return Some(start..start + 1);
    };
    let line = line_of(&texts.after);
    let holds_it = line_of(&story.paragraphs.get(start)?.paragraph.text).hash() == line.hash();
    // Once paragraphs have come or gone, another with the same words may have slid into its place.
    let is_certain =
        address.paragraphs == story.paragraphs.len() || (address.twins <= 1 && !line.is_blank());
    (holds_it && is_certain).then_some(start..start + 1)
}

/// Whether the recorded neighbours are above these positions, and whether they are below them.
fn neighbours_fit(gap: &Gap, outline: &StoryOutline, positions: &Range<usize>) -> [bool; 2] {
    let fits = |recorded: u32, position: Option<usize>| {
        let entry = position.and_then(|position| outline.entries.get(position));
        let found = entry.map_or(EDGE, |entry| text_hash(entry.text()));
        found == recorded || (recorded == ANY && found != EDGE)
    };
    [
        gap.left.iter().zip(1..).all(|(&hash, nth)| fits(hash, positions.start.checked_sub(nth))),
        gap.right.iter().zip(positions.end..).all(|(&hash, position)| fits(hash, Some(position))),
    ]
}
