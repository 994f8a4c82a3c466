//! Taking back the insertion or the deletion of whole paragraphs, tables and rows.

use std::collections::BTreeSet;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Change, Edit as _, Keep, Preview};
use deskhand_base::text::{Lean, Rewrite, Splice};

use super::remains::{Joined, Remains, Run};
use super::{Made, Reverser, Write};
use crate::edit::places::Entry;
use crate::edit::{BlockSource, Blocks, BlocksEdit};
use crate::model::ParagraphSpan;

/// How much of the blocks that an edit removed is at their place again.
#[derive(PartialEq)]
pub(super) enum Returned {
    Nothing,
    Part,
    All(Range<usize>),
}

/// Present paragraphs that are to go.
pub(super) struct Removal<'a> {
    pub positions: BTreeSet<usize>,
    /// The tables of which single rows may go.
    pub tables: &'a BTreeSet<usize>,
    /// Nobody has changed them, so that their recorded XML serves for Redo.
    pub is_as_written: bool,
    /// The blocks that take the place of the first.
    pub replacement: Option<&'a Blocks>,
}

impl<'a> Reverser<'a> {
    pub(super) fn blocks_back(&mut self, made: Made<'a>, edit: &BlocksEdit) -> Result<()> {
        let BeforeAfter { before: old, after: new } = &edit.sides;
        if new.is_empty() {
            return self.restore(made, edit, None).map(drop);
        }
        let mut remains = self.remains(made, new);
        // Old blocks can take the place only of whole paragraphs.
        if !old.is_blank() {
            remains.sentences.clear();
        }
        if old.is_empty() {
            self.remove(made, edit, &remains, None);
            return Ok(());
        }

        // The edit has put some blocks in the place of others.
        let is_as_left = remains.is_untouched() && remains.intact.len() == new.paragraphs.len();
        if remains.is_explained
            || (!is_as_left && matches!(self.returned(made, old), Returned::All(_)))
        {
            return Ok(());
        }
        let left = remains.all();
        let all_go = remains.is_untouched()
            || (self.keep == Keep::Ours && self.sentence_removals(made, &remains).is_empty());
        if old.is_blank() && !(all_go && self.needs_blank(made, &left)) {
            self.remove(made, edit, &remains, None);
        } else if left.is_empty() || (new.is_blank() && !is_as_left) {
            self.restore(made, edit, None)?;
        } else if all_go {
            self.remove(made, edit, &remains, Some(old));
        } else {
            self.report_changed(made, &remains, Some(old));
        }
        Ok(())
    }

    /// Whether the blank paragraph that was in the place of these has to come back. It need not
    /// where somebody's paragraphs stand in for it.
    fn needs_blank(&self, made: Made, positions: &BTreeSet<usize>) -> bool {
        let Some((&first, &last)) = positions.first().zip(positions.last()) else { return false };
        let hull = first..last + 1;
        // A tracked deletion at a fixed end would otherwise take the end of the paragraph above.
        let will_be_tracked = made.edit.is_tracked && made.edit.is_undo();
        let is_fixed = || self.planner.has_fixed_end(&self.span_of(made, &hull)) == Some(true);
        hull.len() == positions.len()
            && (made.story.trail.has_same_neighbours(made.place, &hull)
                || (will_be_tracked && is_fixed()))
    }

    /// The span of these positions, without tracked deletions beside them.
    pub(super) fn span_of(&self, made: Made, positions: &Range<usize>) -> ParagraphSpan {
        let now = made.story.trail.now;
        made.story.story.span(now.index(positions.start)..now.index(positions.end - 1) + 1)
    }

    pub(super) fn returned(&self, made: Made, old: &Blocks) -> Returned {
        let trail = &made.story.trail;
        let mut twins = Vec::new();
        let between = trail.gap(made.place).between().or_else(|| {
            let wide = trail.up_to_staying(made.place);
            let beside = (wide.start..made.place.start).chain(made.place.end..wide.end);
            twins.extend(
                beside.filter(|&old| trail.is_unclear(old)).map(|old| &trail.then.entries[old]),
            );
            trail.gap(&wide).between()
        });
        let Some(between) = between.filter(|between| !between.is_empty()) else {
            return Returned::Nothing;
        };
        let entries = Entry::of_blocks(old);
        let is_free = |at: usize| {
            trail
                .origin(at)
                .is_none_or(|origin| !trail.stays(origin) || made.story.is_inserted(origin))
        };
        // Paragraphs that were beside the place may read the same, so there have to be more now.
        let lines: BTreeSet<u64> = entries.iter().map(|entry| entry.line.hash()).collect();
        let is_alike = |entry: &&Entry| lines.contains(&entry.line.hash());
        let alike_then = twins.into_iter().filter(is_alike).count();
        let alike_now = trail.now.entries[between.clone()].iter().filter(is_alike).count();
        let found = trail.now.search(&between, &entries).filter(|found| found.clone().all(is_free));
        if let Some(found) = found.filter(|_| alike_now >= alike_then + entries.len()) {
            return Returned::All(found);
        }
        let is_telling = |entry: &Entry| !entry.line.is_blank() && !entry.slot.is_in_table();
        let mut new = between.filter(|&at| trail.is_new(at)).map(|at| &trail.now.entries[at]);
        if alike_then == 0 && new.any(|entry| is_telling(entry) && is_alike(&entry)) {
            return Returned::Part;
        }
        Returned::Nothing
    }

    /// Puts removed blocks back, or else the paragraphs `current`, which are what has become of
    /// them. It gives whether it has.
    pub(super) fn restore(
        &mut self,
        made: Made,
        edit: &BlocksEdit,
        current: Option<ParagraphSpan>,
    ) -> Result<bool> {
        let returned = self.returned(made, &edit.sides.before);
        if matches!(returned, Returned::All(_)) {
            return Ok(false);
        }
        let blocks = match &current {
            Some(span) => self.planner.existing_blocks(span, BlockSource::Blank),
            None => edit.sides.before.clone(),
        };
        let Some(mut write) = self.insertion(made, edit, blocks)? else {
            if !made
                .story
                .trail
                .is_explained(made.place.start.saturating_sub(1)..made.place.end + 1)
            {
                self.miss(made);
            }
            return Ok(false);
        };
        if returned == Returned::Part {
            self.collisions.push(write.edit.describe());
            if self.keep == Keep::Theirs {
                return Ok(false);
            }
        }
        write.inserted = current;
        self.write(write);
        Ok(true)
    }

    /// The write that puts `blocks` where `edit` has removed some, if that place is found.
    fn insertion(&self, made: Made, edit: &BlocksEdit, blocks: Blocks) -> Result<Option<Write>> {
        let trail = &made.story.trail;
        let struck = self.planner.tracked_deletion(made.story, made.place, &blocks);
        if let Some(next) = struck.filter(|_| made.edit.is_tracked && made.place.is_empty()) {
            let sides = BeforeAfter::new(Blocks::default(), blocks);
            return Ok(Some(self.exchange(made, &(next..next), edit.has_fixed_end, sides)));
        }
        // Word may have kept an empty paragraph there, in which somebody may have typed since.
        let Some(left) = made.place.clone().next().and_then(|left| trail.extent(left)) else {
            let spot = self.planner.spot(made.story, made.place, edit.has_fixed_end, &blocks)?;
            return Ok(spot.map(|spot| {
                let sides = BeforeAfter::new(Blocks::default(), spot.blocks);
                self.exchange(
                    made,
                    &trail.now.positions(&spot.span.range),
                    spot.has_fixed_end,
                    sides,
                )
            }));
        };
        let span = self.span_of(made, &left);
        let kept = self.planner.existing_blocks(&span, BlockSource::Blank);
        Ok(Some(if kept.is_blank() {
            let has_fixed_end = self.planner.has_fixed_end(&span).unwrap_or(edit.has_fixed_end);
            self.exchange(made, &left, has_fixed_end, BeforeAfter::new(kept, blocks))
        } else {
            self.exchange(
                made,
                &(left.start..left.start),
                false,
                BeforeAfter::new(Blocks::default(), blocks),
            )
        }))
    }

    fn exchange(
        &self,
        made: Made,
        positions: &Range<usize>,
        has_fixed_end: bool,
        sides: BeforeAfter<Blocks>,
    ) -> Write {
        let span = made.story.story.span(made.story.trail.now.indexes(positions));
        self.back(made, self.planner.blocks_edit(&span, has_fixed_end, sides), span)
    }

    /// Removes what is left of inserted blocks, as far as it is not somebody else's too.
    pub(super) fn remove(
        &mut self,
        made: Made<'a>,
        edit: &BlocksEdit,
        remains: &Remains,
        replacement: Option<&Blocks>,
    ) {
        if remains.is_unclear {
            self.miss(made);
        }
        self.report_changed(made, remains, replacement);
        for joined in &remains.joined {
            if joined.is_intact || self.keep == Keep::Ours {
                self.splice(made, made.story.id(joined.part.position), vec![deletion(joined)]);
            }
        }
        let mut positions =
            if self.keep == Keep::Ours { remains.all() } else { remains.intact.clone() };
        for (position, splices) in self.sentence_removals(made, remains) {
            positions.remove(&position);
            self.splice(made, made.story.id(position), splices);
        }
        let removal = Removal {
            positions,
            tables: &remains.tables,
            is_as_written: remains.changed.is_empty(),
            replacement,
        };
        self.write_removal(made, edit, removal);
    }

    /// The splices for the paragraphs of which only some sentences go, by their positions.
    fn sentence_removals(&self, made: Made, remains: &Remains) -> Vec<(usize, Vec<Splice>)> {
        let mut removals = Vec::new();
        for (&position, sentences) in &remains.sentences {
            let splices = sentences.removal(&self.paragraph_at(made, position).text, self.keep);
            removals.extend(splices.map(|splices| (position, splices)));
        }
        removals
    }

    pub(super) fn write_removal(&mut self, made: Made, edit: &BlocksEdit, mut removal: Removal) {
        let trail = &made.story.trail;
        let inserted = &edit.sides.after;
        let is_all = |whole: &Range<usize>| whole.clone().eq(removal.positions.iter().copied());
        let whole =
            trail.unchanged(made.place).filter(|whole| removal.is_as_written && is_all(whole));
        let in_place = whole.clone().filter(|whole| trail.has_same_neighbours(made.place, whole));
        let were_rows = matches!(inserted.source, BlockSource::Rows { .. });
        let runs = match in_place.clone() {
            Some(positions) => Some(vec![Run { positions, is_rows: were_rows }]),
            None => self.runs(made, &removal.positions, removal.tables),
        };
        let Some(runs) = runs else { return self.miss(made) };

        for Run { positions, is_rows } in runs {
            let span = self.span_of(made, &positions);
            let has_fixed_end = match in_place {
                Some(_) => Some(edit.has_fixed_end),
                None if is_rows => Some(false),
                None => self.planner.has_fixed_end(&span),
            };
            let Some(has_fixed_end) = has_fixed_end else {
                self.miss(made);
                continue;
            };
            let is_recorded = in_place.is_some()
                || (whole.as_ref() == Some(&positions) && !is_rows && !were_rows);
            let mut removed = self.planner.existing_blocks(&span, BlockSource::Blank);
            if is_recorded {
                removed.source = inserted.source.clone();
            } else if is_rows {
                removed.source = self.rows_at(made, &positions);
            }
            let sides =
                BeforeAfter::new(removed, removal.replacement.take().cloned().unwrap_or_default());
            let mut write = self.exchange(made, &positions, has_fixed_end, sides);
            let is_blank = span.ids().all(|id| self.planner.paragraph(id).is_blank);
            write.removed = (!is_recorded && !is_blank).then_some(span);
            self.write(write);
        }
    }

    /// The source from which the rows at these positions are made again.
    fn rows_at(&self, made: Made, positions: &Range<usize>) -> BlockSource {
        let now = made.story.trail.now;
        let mut values: Vec<Vec<String>> = Vec::new();
        for position in positions.clone() {
            let words = self.paragraph_at(made, position).words();
            match values.last_mut().filter(|_| !now.slot(position).starts_row()) {
                None => values.push(vec![words]),
                Some(row) => match row.last_mut() {
                    Some(cell) if now.shares_cell_with_next(position - 1) => {
                        cell.extend(["\n", &words])
                    }
                    _ => row.push(words),
                },
            }
        }
        let table = |position| self.paragraph_at(made, position).table();
        let is_above = table(positions.end) == table(positions.start);
        BlockSource::Rows { values, is_above, copy: None }
    }

    fn report_changed(&mut self, made: Made, remains: &Remains, replacement: Option<&Blocks>) {
        let mut whole = remains.changed.clone();
        whole.retain(|position| !remains.sentences.contains_key(position));
        self.report(made, &whole, replacement.filter(|blocks| !blocks.is_blank()));
        if let Some(&first) = whole.first() {
            self.report_names(self.planner.index.place(made.story.id(first)), &remains.names);
        }
        for (&position, sentences) in &remains.sentences {
            let place = self.planner.index.place(made.story.id(position));
            let preview = sentences.collision(&self.paragraph_at(made, position).text);
            self.collisions.extend(preview.map(|preview| Change { place, preview }));
        }
        for joined in remains.joined.iter().filter(|joined| !joined.is_intact) {
            let id = made.story.id(joined.part.position);
            let rewrite = Rewrite::new(&self.planner.paragraph(id).text, vec![deletion(joined)]);
            self.collisions.push(Change {
                place: self.planner.index.place(id),
                preview: Preview::from(&rewrite),
            });
        }
    }

    /// Lists the paragraphs at `positions` as collisions.
    pub(super) fn report(
        &mut self,
        made: Made,
        positions: &BTreeSet<usize>,
        mut replacement: Option<&Blocks>,
    ) {
        let positions: Vec<usize> = positions.iter().copied().collect();
        for run in positions.chunk_by(|at, next| *next == at + 1) {
            let positions = run[0]..run[0] + run.len();
            let span = self.span_of(made, &positions);
            let now = self.planner.existing_blocks(&span, BlockSource::Blank);
            let sides = BeforeAfter::new(now, replacement.take().cloned().unwrap_or_default());
            let preview = self.exchange(made, &positions, false, sides).edit.describe().preview;
            self.collisions
                .push(Change { place: self.planner.index.place_of_blocks(&span), preview });
        }
    }
}

fn deletion(joined: &Joined) -> Splice {
    Splice { range: joined.part.range.clone(), text: String::new(), lean: Lean::Left }
}
