//! Which present paragraphs and rows are still the ones that an edit inserted, and nobody else's.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use deskhand_base::text::{CLOSING_MARK, MARK};

use super::{Made, Reverser};
use crate::edit::places::{Found, Part};
use crate::edit::{BlockSource, Blocks, Edit, EditKind, TextEdit, attached_hash, unmet_formatting};
use crate::model::{Format, Paragraph, ParagraphFormatting, Styles};

/// What has become of the blocks that an edit inserted, by present positions.
#[derive(Default)]
pub(super) struct Remains {
    /// The paragraphs that are as the edit left them, in rows that are so too.
    pub intact: BTreeSet<usize>,
    /// The paragraphs that somebody has changed, with all of their rows.
    pub changed: BTreeSet<usize>,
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
        if !made.place.is_empty() && !matches!(inserted.source, BlockSource::Rows { .. }) {
            let wide = trail.up_to_staying(made.place);
            let neighbours = [wide.start.wrapping_sub(1), wide.end].map(|old| trail.position(old));
            hosts.extend(
                neighbours.into_iter().filter_map(|new| self.paragraph_at(made, new?).table()),
            );
        }

        for (nth, old) in made.place.clone().enumerate() {
            let mut positions = Vec::new();
            let mut is_intact = false;
            match trail.find(old) {
                Found::Words(parts) => {
                    is_intact = self.is_as_written(made, inserted, nth, &parts);
                    for part in parts {
                        if part.shared_with.iter().all(|other| made.place.contains(other)) {
                            positions.push(part.position);
                        } else {
                            remains.joined.push(Joined { part, is_intact });
                        }
                    }
                }
                Found::Replaced(position) => positions.push(position),
                Found::Unclear => remains.is_unclear = true,
                Found::Explained => remains.is_explained = true,
                Found::Gone => {}
            }
            if trail.then.slot(old).is_in_table() {
                let tables =
                    positions.iter().filter_map(|&new| self.paragraph_at(made, new).table());
                remains.tables.extend(tables.filter(|table| !hosts.contains(table)));
            }
            if is_intact {
                remains.intact.extend(positions);
            } else {
                remains.changed.extend(positions);
            }
        }
        for Joined { part, .. } in &remains.joined {
            remains.intact.remove(&part.position);
            remains.changed.remove(&part.position);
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

    /// Whether `parts` hold the paragraph `nth` of `inserted` as it was written, although it may be
    /// split or joined.
    fn is_as_written(&self, made: Made, inserted: &Blocks, nth: usize, parts: &[Part]) -> bool {
        let document = self.planner.document;
        let fate = &made.story.trail.fates[made.place.start + nth];
        let written = inserted.paragraphs.get(nth).cloned();
        let left = fate.goes_first.iter().fold(written, |left, later| left_by(later, left?));
        // A plan does not know all that Word makes of it, and some edits not all that they leave.
        let Some(left) = left.filter(|_| self.is_confirmed) else { return !fate.is_retyped };

        let paragraph = |part: &Part| self.paragraph_at(made, part.position);
        let text: String =
            parts.iter().map(|part| &paragraph(part).text[part.range.clone()]).collect();
        if text != left.text && without_field_numbers(&text) != without_field_numbers(&left.text) {
            return false;
        }
        match parts {
            [whole] if whole.shared_with.is_empty() => {
                let now = ParagraphFormatting::of(paragraph(whole));
                let attached = inserted.attached.get(nth).filter(|_| !self.changes_attached_first);
                (now == left || !is_reformatted(&now, &left, &document.styles))
                    && attached
                        .is_none_or(|&hash| hash == attached_hash(document, paragraph(whole)))
            }
            _ => parts.iter().all(|part| {
                let runs = ParagraphFormatting::of(paragraph(part)).part(part.range.clone()).runs;
                runs.iter().all(|run| left.runs.iter().any(|own| own.format == run.format))
            }),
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

/// A paragraph as a later edit has left it, if that edit can tell.
fn left_by(edit: &Edit, paragraph: ParagraphFormatting) -> Option<ParagraphFormatting> {
    match &edit.kind {
        EditKind::Text(TextEdit { rewrite, formatting, .. })
            if rewrite.before() == paragraph.text =>
        {
            Some(formatting.after.clone().unwrap_or_else(|| paragraph.rewritten(rewrite)))
        }
        EditKind::Format(sides) if sides.before == paragraph => Some(sides.after.clone()),
        // The user has changed it in between, so it is to differ from what is there now.
        EditKind::Format(sides) if sides.before.text == paragraph.text => Some(paragraph),
        _ => None,
    }
}

/// Whether a paragraph shows other formatting than it was written with. What merely repeats its
/// style does not count, as undoing a later edit can leave that.
fn is_reformatted(
    now: &ParagraphFormatting,
    written: &ParagraphFormatting,
    styles: &Styles,
) -> bool {
    let mut stated = written.as_goal_for(now);
    let state_all = |stated: &mut Format, now: &Format| {
        for property in now.properties().filter(|property| property.is_settable()) {
            stated.set(styles.effective(&written.style, stated, property));
        }
    };
    state_all(&mut stated.direct, &now.direct);
    for run in &now.runs {
        stated.format_range(run.range.clone(), &|format| state_all(format, &run.format));
    }
    !unmet_formatting(now, &stated, styles).is_empty()
}

/// A text without the numbers that its fields show, which Word calculates anew.
fn without_field_numbers(text: &str) -> String {
    let is_number = |(result, _): &(&str, &str)| !result.contains(char::is_alphabetic);
    let stretches = text.split_inclusive(MARK).enumerate().map(|(nth, stretch)| {
        let field = stretch.split_once(CLOSING_MARK).filter(|field| nth > 0 && is_number(field));
        field.map_or(stretch, |(_, rest)| rest)
    });
    stretches.collect()
}
