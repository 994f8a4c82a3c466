//! Which present paragraphs and rows are still the ones that an edit inserted, and nobody else's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::changes::{Changes, Written};
use super::sentences::Sentences;
use super::{Made, Reverser};
use crate::edit::places::{Found, Part};
use crate::edit::{BlockSource, Blocks, Edit};
use crate::model::{LayoutPart, Paragraph};

/// What has become of the blocks that an edit inserted, by present positions.
#[derive(Default)]
pub(super) struct Remains {
    /// The paragraphs that are as the edit left them, in rows that are so too.
    pub intact: BTreeSet<usize>,
    /// The paragraphs that somebody has changed, with all of their rows.
    pub changed: BTreeSet<usize>,
    /// Those of the changed paragraphs whose sentences can go one by one.
    pub sentences: BTreeMap<usize, Sentences>,
    /// The names of what has changed in them besides their words.
    pub names: BTreeSet<String>,
    pub joined: Vec<Joined>,
    /// The tables that the edit made, or added rows to.
    pub tables: BTreeSet<usize>,
    pub is_unclear: bool,
    /// Some are lost to a write that goes first.
    pub is_explained: bool,
}

/// Words of ours that were joined to somebody's paragraph.
pub(super) struct Joined {
    pub part: Part,
    pub is_intact: bool,
}

/// Consecutive paragraphs that can go in one piece.
pub(super) struct Run {
    pub positions: Range<usize>,
    /// They are some rows of a table that stays.
    pub is_rows: bool,
}

impl Remains {
    pub fn all(&self) -> BTreeSet<usize> {
        self.intact.union(&self.changed).copied().collect()
    }

    pub fn is_untouched(&self) -> bool {
        self.changed.is_empty() && self.joined.is_empty() && !self.is_unclear
    }
}

impl<'a> Reverser<'a> {
    pub(super) fn paragraph_at(&self, made: Made, position: usize) -> &'a Paragraph {
        self.planner.paragraph(made.story.id(position))
    }

    pub(super) fn remains(&self, made: Made, inserted: &Blocks) -> Remains {
        let trail = &made.story.trail;
        let mut remains = Remains::default();
        // A table that is around the place is not ours, unless the edit is one of rows.
        let mut hosts = Vec::new();
        let are_rows = matches!(inserted.source, BlockSource::Rows { .. });
        if !made.place.is_empty() && !are_rows {
            let wide = trail.up_to_staying(made.place);
            let neighbours = [wide.start.wrapping_sub(1), wide.end].map(|old| trail.position(old));
            hosts.extend(
                neighbours.into_iter().filter_map(|new| self.paragraph_at(made, new?).table()),
            );
        }

        for (nth, old) in made.place.clone().enumerate() {
            let table_at = |position: usize| {
                let table = self.paragraph_at(made, position).table();
                table.filter(|table| trail.then.slot(old).is_in_table() && !hosts.contains(table))
            };
            let parts = match trail.find(old) {
                Found::Words(parts) => parts,
                lost => {
                    remains.is_unclear |= matches!(lost, Found::Unclear);
                    remains.is_explained |= matches!(lost, Found::Explained);
                    if let Found::Replaced(position) = lost {
                        remains.tables.extend(table_at(position));
                        remains.changed.insert(position);
                    }
                    continue;
                }
            };
            let is_in_ours = parts.iter().any(|part| table_at(part.position).is_some());
            let layout: &[LayoutPart] = match (is_in_ours, are_rows) {
                (false, _) => &[LayoutPart::Pictures, LayoutPart::Section],
                (true, true) => &[LayoutPart::Pictures, LayoutPart::Cell, LayoutPart::Row],
                (true, false) => &LayoutPart::ALL,
            };
            let written = Written { blocks: inserted, nth, position: old, layout };
            let Changes { is_retyped, names, left } = self.changes(made, written, &parts);
            let is_intact = !is_retyped && names.is_empty();
            let left = left.filter(|_| is_retyped && !is_in_ours);

            for part in parts {
                let position = part.position;
                if !part.shared_with.iter().all(|other| made.place.contains(other)) {
                    remains.joined.push(Joined { part, is_intact });
                    continue;
                }
                remains.tables.extend(table_at(position));
                let sentences =
                    left.as_ref().filter(|_| part.shared_with.is_empty()).and_then(|left| {
                        let styles = &self.planner.document.styles;
                        Sentences::of(self.paragraph_at(made, position), left, made.edit, styles)
                    });
                if is_intact || sentences.as_ref().is_some_and(Sentences::are_ours) {
                    remains.intact.insert(position);
                    continue;
                }
                remains.changed.insert(position);
                match sentences {
                    Some(sentences) => drop(remains.sentences.insert(position, sentences)),
                    None => remains.names.extend(names.iter().cloned()),
                }
            }
        }
        for Joined { part, .. } in &remains.joined {
            remains.intact.remove(&part.position);
            remains.changed.remove(&part.position);
            remains.sentences.remove(&part.position);
        }
        remains.intact.retain(|position| !remains.changed.contains(position));
        if !remains.tables.is_empty() {
            self.spread_to_rows(made, &mut remains);
        }
        remains
    }

    /// A row goes or stays as a whole, so it is changed if anything in it is not intact.
    fn spread_to_rows(&self, made: Made, remains: &mut Remains) {
        let adds_cells = |edit: &&Edit| edit.kind.table().is_some() || edit.kind.blocks().is_some();
        let may_have_our_cells = self.going_first.iter().any(adds_cells);
        let mut rows: BTreeMap<(usize, usize), Range<usize>> = BTreeMap::new();
        for position in 0..made.story.trail.now.len() {
            let cell = self.paragraph_at(made, position).cell;
            if let Some(cell) = cell.filter(|cell| remains.tables.contains(&cell.table)) {
                rows.entry((cell.table, cell.row)).or_insert(position..position).end = position + 1;
            }
        }
        // Inner tables have the higher numbers, and what changes in them changes the outer row.
        for row in rows.into_values().rev() {
            let is_ours = |at: usize| remains.intact.contains(&at) || remains.changed.contains(&at);
            let is_harmless =
                |at: usize| remains.intact.contains(&at) || (may_have_our_cells && !is_ours(at));
            if row.clone().any(is_ours) && !row.clone().all(is_harmless) {
                for position in row {
                    remains.intact.remove(&position);
                    remains.changed.insert(position);
                }
            }
        }
    }

    /// `positions` as the pieces in which they can be removed. The answer is `None` if they have
    /// rows that cannot go without the rest of their table.
    pub(super) fn runs(
        &self,
        made: Made,
        positions: &BTreeSet<usize>,
        tables: &BTreeSet<usize>,
    ) -> Option<Vec<Run>> {
        let table_at = |position| self.paragraph_at(made, position).table();
        let mut staying = BTreeSet::new();
        if !tables.is_empty() {
            let others = (0..made.story.trail.now.len()).filter(|at| !positions.contains(at));
            staying.extend(others.filter_map(table_at).filter(|table| tables.contains(table)));
        }
        let staying_table = |position| table_at(position).filter(|table| staying.contains(table));
        let is_tangled = |&position: &usize| {
            let has_inner_table = table_at(position + 1) > table_at(position);
            let is_merged =
                |at| self.paragraph_at(made, at).cell.is_some_and(|cell| cell.is_merged_upward);
            staying_table(position).is_some()
                && (has_inner_table || is_merged(position) || is_merged(position + 1))
        };
        if positions.iter().any(is_tangled) {
            return None;
        }
        let positions: Vec<usize> = positions.iter().copied().collect();
        let pieces = positions
            .chunk_by(|&at, &next| next == at + 1 && staying_table(at) == staying_table(next));
        let run = |piece: &[usize]| Run {
            positions: piece[0]..piece[0] + piece.len(),
            is_rows: staying_table(piece[0]).is_some(),
        };
        Some(pieces.map(run).collect())
    }
}
