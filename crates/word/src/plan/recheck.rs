//! Finding the places of a plan again just before it is written. A place may have moved, but it has
//! to hold what it did.

use std::ops::Range;

use deskhand_base::changes::path::changed_meanwhile;
use deskhand_base::changes::{Edit as _, EditSet};
use deskhand_base::{Failure, Result};

use super::Planner;
use super::planner::touching_exchange;
use crate::edit::places::{Found, StoryTrail, Trails};
use crate::edit::stored::Surroundings;
use crate::edit::{BlockSource, BlocksEdit, Edit, EditKind, Phase, PropertyEdit, TableAddress};
use crate::model::{Document, ParagraphFormatting, ParagraphSpan, StoryId};

/// The plan at the addresses that its places have in `document`.
pub fn rechecked(document: &Document, planned: &EditSet<Edit>) -> Result<EditSet<Edit>> {
    let planner = Planner::new(document);
    let index = &planner.index;
    index.require_xml_for(&planned.edits)?;
    let mut found = vec![None; planned.edits.len()];
    let unplaced = || Failure::invalid("The record of this change has no places.");
    let surroundings = planned.surroundings.as_ref().ok_or_else(unplaced)?;
    let trails = Trails::new(planned, surroundings, false, &[], index)?;
    for story in trails.all() {
        for ((&edit, place), &number) in story.edits.iter().zip(&story.places).zip(&story.numbers) {
            let recheck = Recheck { planner: &planner, trails: &trails, story, place };
            found[number] = recheck.edit(edit.clone())?;
        }
    }
    let changed = planned.edits.iter().zip(&found).filter(|(_, found)| found.is_none());
    let changed: Vec<String> = changed.map(|(edit, _)| edit.place.label.clone()).collect();
    if !changed.is_empty() {
        return Err(changed_meanwhile(changed));
    }
    let edits: Vec<Edit> = found.into_iter().flatten().collect();
    let is_first = |edit: &&Edit| edit.phase == Phase::First;
    if let Some(edit) = touching_exchange(&edits).filter(is_first) {
        return Err(changed_meanwhile(vec![edit.place.label.clone()]));
    }
    let surroundings = Surroundings::new(index, &edits);
    Ok(EditSet::planned(edits, Some(surroundings)))
}

/// The search for the place of one edit.
struct Recheck<'a> {
    planner: &'a Planner<'a>,
    trails: &'a Trails<'a>,
    story: &'a StoryTrail<'a>,
    place: &'a Range<usize>,
}

impl Recheck<'_> {
    fn edit(&self, mut edit: Edit) -> Result<Option<Edit>> {
        let is_first = edit.phase == Phase::First;
        let span = match &mut edit.kind {
            EditKind::Blocks(blocks) if self.place.is_empty() => self.gap(blocks)?,
            EditKind::Blocks(blocks) => self.blocks(blocks, is_first),
            EditKind::Properties(thing) if !matches!(thing, PropertyEdit::Comment { .. }) => {
                self.thing(thing, edit.range.start)
            }
            _ => self.paragraph(&edit),
        };
        let Some(span) = span.filter(|_| !is_first || self.has_same_cells(&edit.kind)) else {
            return Ok(None);
        };
        let index = &self.planner.index;
        index.put(&mut edit, span.clone());
        let is_as_planned = index.measure(&edit, span)?.is_some_and(|now| now.landed.is_empty());
        Ok(is_as_planned.then_some(edit))
    }

    /// Whether columns that are to go have the formatting, notes and comments that the plan saw.
    fn has_same_cells(&self, kind: &EditKind) -> bool {
        let EditKind::Properties(PropertyEdit::Columns { table, columns, column_count }) = kind
        else {
            return true;
        };
        let count = column_count.before.saturating_sub(column_count.after);
        let mut now = columns.clone();
        now.read_cells(self.planner.document, table.number, count);
        count == 0 || now.cells == columns.cells
    }

    fn paragraph(&self, edit: &Edit) -> Option<ParagraphSpan> {
        let trail = &self.story.trail;
        if !self.place.is_empty() && !matches!(trail.find(self.place.start), Found::Words(_)) {
            return None;
        }
        let [id] = self.story.paragraphs(edit.range.start, self.place)[..] else { return None };
        let paragraph = self.planner.paragraph(id);
        let is_the_same = match &edit.kind {
            // The plan would put back formatting that somebody has changed.
            EditKind::Text(text) if edit.phase == Phase::First => {
                let before = text.formatting.before.as_ref();
                before.is_none_or(|before| *before == ParagraphFormatting::of(paragraph))
            }
            // A comment's words are counted in the paragraph as it was.
            EditKind::Properties(_) => {
                self.place.is_empty() || trail.unchanged(self.place).is_some()
            }
            _ => true,
        };
        is_the_same.then(|| id.span())
    }

    fn gap(&self, edit: &mut BlocksEdit) -> Result<Option<ParagraphSpan>> {
        let spot =
            self.planner.spot(self.story, self.place, edit.has_fixed_end, &edit.sides.after)?;
        let Some(spot) = spot.filter(|spot| spot.is_exact) else { return Ok(None) };
        // The blocks were made for their kind of end, and the card showed their columns.
        let fits =
            spot.has_fixed_end == edit.has_fixed_end && spot.blocks.reads_as(&edit.sides.after);
        edit.sides.after = spot.blocks;
        Ok(fits.then_some(spot.span))
    }

    fn blocks(&self, edit: &BlocksEdit, is_first: bool) -> Option<ParagraphSpan> {
        let trail = &self.story.trail;
        let positions = trail.unchanged(self.place)?;
        let span = self.story.story.span(trail.now.indexes(&positions));
        let old = &edit.sides.before;
        // The copy for undo, or for a move, has the formatting, notes and comments that the plan
        // saw.
        let now = self.planner.existing_blocks(&span, BlockSource::Blank);
        let is_same = now.paragraphs == old.paragraphs
            && now.attached == old.attached
            && now.layouts == old.layouts;
        if is_first && !is_same {
            return None;
        }
        let has_same_ends = match old.source {
            _ if trail.has_same_neighbours(self.place, &positions) => true,
            BlockSource::Rows { .. } => {
                let [first, next] = [positions.start, positions.end].map(|at| trail.now.slot(at));
                let has_other_rows = next.is_in_table()
                    || trail.now.slot(positions.start.wrapping_sub(1)).is_in_table();
                first.starts_row() && !next.continues_row() && has_other_rows
            }
            _ => self.planner.has_fixed_end(&span) == Some(edit.has_fixed_end),
        };
        has_same_ends.then_some(span)
    }

    /// Gives an edit of properties the present number of its table or its section.
    fn thing(&self, edit: &mut PropertyEdit, old_index: usize) -> Option<ParagraphSpan> {
        let document = self.planner.document;
        let trail = &self.story.trail;
        let index = match edit {
            PropertyEdit::Table { table, .. } | PropertyEdit::Columns { table, .. } => {
                *table = TableAddress::new(document, self.trails.table(self.place)?);
                let span = document.table_span(table.number)?;
                // Columns come or go with a text for each row.
                let is_unchanged = trail.unchanged(self.place) == Some(trail.now.positions(&span));
                let fits = is_unchanged || matches!(edit, PropertyEdit::Table { .. });
                return fits.then_some(StoryId::Body.span(span));
            }
            PropertyEdit::PageSetup { section, .. } => {
                let sections = Some(self.trails.sections(*section)).filter(|now| now.len() == 1)?;
                *section = sections.start;
                document.section_start(*section)
            }
            _ => self.story.paragraphs(old_index, self.place).first().map_or(0, |id| id.index),
        };
        Some(StoryId::Body.at(index).span())
    }
}
