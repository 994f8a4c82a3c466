//! Where blocks go whose place was between two paragraphs, now that those may have moved.

use std::ops::Range;

use deskhand_base::Result;

use super::{BlockEnd, Planner};
use crate::edit::places::{StoryTrail, Trail};
use crate::edit::{BlockSource, Blocks};
use crate::model::{Paragraph, ParagraphSpan, StoryId, without_marks};

/// The present place for some blocks.
pub(super) struct Spot {
    pub span: ParagraphSpan,
    pub has_fixed_end: bool,
    /// The blocks as they have to be there.
    pub blocks: Blocks,
    /// The place is beside a paragraph that it was beside before.
    pub is_exact: bool,
}

/// A position that the place may have.
#[derive(Clone, Copy)]
struct Candidate {
    position: usize,
    /// The earlier position of the paragraph that it is known by, or `None` for the story's edge.
    neighbour: Option<usize>,
    is_after_neighbour: bool,
}

impl Planner<'_> {
    /// The spot for `blocks`, whose place had the positions `place` and this kind of end.
    pub(super) fn spot(
        &self,
        story: &StoryTrail,
        place: &Range<usize>,
        had_fixed_end: bool,
        blocks: &Blocks,
    ) -> Result<Option<Spot>> {
        let trail = &story.trail;
        let (then, now) = (&trail.then, trail.now);
        let previous = place.start.wrapping_sub(1);
        let was_in_cell = then.slot(if had_fixed_end { previous } else { place.end }).is_in_table();
        for candidate in candidates(trail, place) {
            let Candidate { mut position, neighbour, is_after_neighbour } = candidate;
            let direct_neighbour =
                if is_after_neighbour { place.start.checked_sub(1) } else { Some(place.end) };
            let is_exact = neighbour == direct_neighbour.filter(|&direct| direct < then.len());
            let mut blocks = blocks.clone();
            let is_as_it_was = trail.has_same_neighbours(place, &(position..position))
                && then.slot(previous) == now.slot(position.wrapping_sub(1))
                && then.slot(place.end) == now.slot(position);

            let has_fixed_end = if matches!(blocks.source, BlockSource::Rows { .. }) {
                let Some(fitted) = fit_rows(trail, place, candidate, &blocks) else { continue };
                (position, blocks) = fitted;
                false
            } else if is_as_it_was {
                had_fixed_end
            } else if was_in_cell {
                let was_in_its_cell = if is_after_neighbour {
                    had_fixed_end || then.slot(place.end).continues_cell_of(then.slot(previous))
                } else {
                    !had_fixed_end
                };
                if !is_exact || !was_in_its_cell {
                    continue;
                }
                is_after_neighbour && !now.shares_cell_with_next(position.wrapping_sub(1))
            } else {
                // The table beside the place may have new rows.
                let is_inside = |position: usize| {
                    now.slot(position).is_in_table()
                        && now.slot(position.wrapping_sub(1)).is_in_table()
                };
                while is_inside(position) {
                    position = if is_after_neighbour { position + 1 } else { position - 1 };
                }
                self.end_of_insertion(story.id(position)) == BlockEnd::Fixed
            };
            if has_fixed_end && !had_fixed_end {
                if blocks.source == BlockSource::SectionBreak {
                    continue;
                }
                if !was_in_cell {
                    blocks.prepare_for_fixed_end()?;
                }
            }
            let span = story.story.span(now.indexes(&(position..position)));
            return Ok(Some(Spot { span, has_fixed_end, blocks, is_exact }));
        }
        Ok(None)
    }

    /// The position after the paragraphs that are tracked as deleted and read as `blocks`. These
    /// still mark their place, which had the positions `place`.
    pub(super) fn tracked_deletion(
        &self,
        story: &StoryTrail,
        place: &Range<usize>,
        blocks: &Blocks,
    ) -> Option<usize> {
        let trail = &story.trail;
        let wanted: Vec<String> =
            blocks.paragraphs.iter().map(|old| without_marks(&old.text)).collect();
        if wanted.is_empty() || trail.then.indexes(place).len() == place.len() {
            return None;
        }
        let holds_them = |&next: &usize| {
            let words = |index: usize| struck_words(self.paragraph(story.story.at(index)));
            let deleted: Vec<[String; 2]> = trail.now.indexes(&(next..next)).map(words).collect();
            let mut windows = deleted.windows(wanted.len());
            windows.any(|some| some.iter().zip(&wanted).all(|(either, own)| either.contains(own)))
        };
        let only_one = |among: Range<usize>| {
            let deleted = &trail.now.deleted;
            let start = deleted.partition_point(|&next| next < among.start);
            let within = &deleted[start..deleted.partition_point(|&next| next <= among.end)];
            let mut found = within.chunk_by(usize::eq).map(|run| run[0]).filter(holds_them);
            found.next().filter(|_| found.next().is_none())
        };
        let near = trail.gap(place).between().and_then(only_one);
        near.or_else(|| trail.gap(&trail.up_to_staying(place)).between().and_then(only_one))
            .or_else(|| {
                let has_words = wanted.iter().any(|words| !words.trim().is_empty());
                has_words.then(|| only_one(0..trail.now.len()))?
            })
    }

    /// Whether paragraphs that are to be removed have a fixed end. The answer is `None` if they
    /// take only part of a table or a control.
    pub(super) fn has_fixed_end(&self, span: &ParagraphSpan) -> Option<bool> {
        if span.story == StoryId::Body {
            return Some(self.end_of_removal(span.range.clone()).ok()? == BlockEnd::Fixed);
        }
        let paragraphs = &self.index.story(span.story).paragraphs;
        let last = self.paragraph(span.last());
        Some(
            paragraphs.get(span.range.end).is_none_or(|next| {
                last.cell.is_none() && next.paragraph.container != last.container
            }),
        )
    }
}

/// The words of a paragraph that is tracked as deleted: all of them, and those that went with its
/// end. Another author may have deleted the others before.
fn struck_words(Paragraph { pieces, end, .. }: &Paragraph) -> [String; 2] {
    [true, false].map(|takes_all| {
        let own =
            pieces.iter().filter(|it| takes_all || it.attributes.deleted_by == end.deleted_by);
        without_marks(&own.map(|piece| piece.text.as_str()).collect::<String>())
    })
}

/// The positions that a place may have, the likeliest first.
fn candidates(trail: &Trail, place: &Range<usize>) -> Vec<Candidate> {
    let of_range = |range: &Range<usize>| {
        let gap = trail.gap(range);
        let after = gap.after_previous.map(|position| Candidate {
            position,
            neighbour: range.start.checked_sub(1),
            is_after_neighbour: true,
        });
        let before = gap.before_next.map(|position| Candidate {
            position,
            neighbour: Some(range.end).filter(|&next| next < trail.then.len()),
            is_after_neighbour: false,
        });
        // A paragraph says more than the story's edge does.
        if range.start == 0 { [before, after] } else { [after, before] }
    };
    let are_together =
        trail.gap(place).between().is_some_and(|mut between| between.all(|new| trail.is_new(new)));
    let is_trusted = |candidate: &Candidate| {
        are_together || candidate.neighbour.is_none_or(|neighbour| trail.stays(neighbour))
    };
    let mut found: Vec<Candidate> =
        of_range(place).into_iter().flatten().filter(is_trusted).collect();

    let is_unclear = |old: usize| trail.is_unclear(old);
    let has_words = |old: usize| !trail.then.entries[old].line.is_blank();
    let is_among_twins = [place.start.wrapping_sub(1), place.end]
        .into_iter()
        .all(|old| is_unclear(old) && has_words(old));
    if is_among_twins {
        return found;
    }
    if let Some(moved) = trail.within_moved_passage(place) {
        found.extend(of_range(&moved).into_iter().flatten());
    }
    let wide = trail.up_to_staying(place);
    for mut candidate in of_range(&wide).into_iter().flatten() {
        // Repeated paragraphs that were above the place stay above it, as far as they are there.
        if candidate.is_after_neighbour {
            for old in (wide.start..place.start).filter(|&old| is_unclear(old)) {
                candidate.position += usize::from(
                    trail.now.holds(candidate.position, &trail.then.entries[old..=old]),
                );
            }
        }
        found.push(candidate);
    }
    // The story's edge counts only if no paragraph is left to go by.
    let edges = found.iter().filter(|candidate| candidate.neighbour.is_none()).copied();
    found.iter().filter(|candidate| candidate.neighbour.is_some()).copied().chain(edges).collect()
}

/// The position for rows beside the row of a candidate's neighbour, and the rows with the columns
/// that it has.
fn fit_rows(
    trail: &Trail,
    place: &Range<usize>,
    candidate: Candidate,
    rows: &Blocks,
) -> Option<(usize, Blocks)> {
    let (then, now) = (&trail.then, trail.now);
    let BlockSource::Rows { values, is_above, copy } = &rows.source else { return None };
    let neighbour = candidate.neighbour?;
    let mut way = neighbour.min(place.start)..(neighbour + 1).max(place.end);
    let beside = candidate.position.checked_sub(usize::from(candidate.is_after_neighbour))?;
    if !way.all(|old| then.slot(old).is_in_table()) || !now.slot(beside).is_in_table() {
        return None;
    }
    let row = now.row(beside);
    let position = if candidate.is_after_neighbour { row.end } else { row.start };
    let is_above = if *is_above {
        now.slot(position).is_in_table()
    } else {
        !now.slot(position.wrapping_sub(1)).is_in_table()
    };

    let old_row = then.row(neighbour);
    let new_row = now.row(trail.position(neighbour).unwrap_or(beside));
    let width = now.slot(new_row.end - 1).column();
    if width == then.slot(old_row.end - 1).column() {
        let source = BlockSource::Rows { values: values.clone(), is_above, copy: copy.clone() };
        return Some((position, Blocks { source, ..rows.clone() }));
    }
    let mut fitted = vec![vec![String::new(); width]; values.len()];
    for old in old_row {
        if trail.is_unclear(old) {
            return None;
        }
        let Some(new) = trail.position(old) else { continue };
        for (cells, old_cells) in fitted.iter_mut().zip(values) {
            let value = old_cells.get(then.slot(old).column().wrapping_sub(1));
            if let Some((cell, value)) =
                cells.get_mut(now.slot(new).column().wrapping_sub(1)).zip(value)
            {
                cell.clone_from(value);
            }
        }
    }
    Some((position, Blocks::of_rows(fitted, is_above)))
}
