//! Taking back the move of whole paragraphs and tables.

use std::collections::BTreeSet;
use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::Keep;

use super::blocks::{Removal, Returned};
use super::{Made, Reverser};

impl<'a> Reverser<'a> {
    /// Takes a move back with the paragraphs as they are, so that all that was typed in them goes
    /// along.
    pub(super) fn move_back(&mut self, departure: Made<'a>, arrival: Made<'a>) -> Result<()> {
        let Some((from, to)) = departure.edit.kind.blocks().zip(arrival.edit.kind.blocks()) else {
            return Ok(());
        };
        let trail = &arrival.story.trail;
        let remains = self.remains(arrival, &to.sides.after);
        let all = remains.all();
        if let Returned::All(back) = self.returned(departure, &from.sides.before) {
            // The original has stayed or come back, so only a copy of it can be left to remove.
            if !all.iter().any(|position| back.contains(position)) && !remains.is_unclear {
                self.remove(arrival, to, &remains, None);
            }
            return Ok(());
        }
        if remains.is_explained {
            return Ok(());
        }
        let is_clear = !remains.is_unclear && remains.joined.is_empty();
        let Some((&first, &last)) = all.first().zip(all.last()).filter(|_| is_clear) else {
            if is_clear && !self.is_confirmed {
                // The paragraphs have never arrived.
                return self.blocks_back(departure, from);
            }
            self.miss(arrival);
            return Ok(());
        };

        let hull = self.with_whole_tables(arrival, first..last + 1, &remains.tables);
        // What the paragraphs were moved past is gone, so they are between their old neighbours.
        let old_place = trail.gap(departure.place).between();
        if old_place.is_some_and(|place| place.start <= hull.start && hull.end <= place.end) {
            return Ok(());
        }
        let is_as_left =
            remains.changed.is_empty() && trail.unchanged(arrival.place) == Some(hull.clone());
        let has_strangers = hull.clone().any(|at| !all.contains(&at) && !trail.is_new(at));
        // Undoing a tracked move brings back its original, which has none of the later changes.
        let is_original = has_strangers || (departure.edit.is_tracked && !is_as_left);
        let is_retyped = arrival.place.clone().any(|old| trail.fates[old].is_retyped);
        let is_ours_alone =
            !self.going_first.is_empty() && !is_retyped && remains.changed.is_empty();
        let was_moved = !arrival.place.clone().any(|old| trail.stays(old));
        if (was_moved || is_original) && !is_ours_alone {
            self.report(arrival, &all, is_original.then_some(&from.sides.before));
            if self.keep == Keep::Theirs {
                return Ok(());
            }
        }

        // A table can change in ways that no paragraph of it shows.
        let may_differ = !is_as_left
            || (!remains.tables.is_empty()
                && !departure.edit.is_tracked
                && hull.len() == from.sides.before.paragraphs.len());
        let current = (may_differ && !is_original).then(|| self.span_of(arrival, &hull));
        if self.restore(departure, from, current)? {
            let removal = Removal {
                positions: if is_original { all } else { hull.collect() },
                tables: &remains.tables,
                is_as_written: is_as_left,
                replacement: Some(&to.sides.before),
            };
            self.write_removal(arrival, to, removal);
        }
        Ok(())
    }

    /// `positions` with the rows that were added at either end of these tables.
    fn with_whole_tables(
        &self,
        made: Made,
        positions: Range<usize>,
        tables: &BTreeSet<usize>,
    ) -> Range<usize> {
        let is_in_one = |&position: &usize| {
            self.paragraph_at(made, position).table().is_some_and(|table| tables.contains(&table))
        };
        let above = (0..positions.start).rev().take_while(is_in_one).count();
        let below = (positions.end..made.story.trail.now.len()).take_while(is_in_one).count();
        positions.start - above..positions.end + below
    }
}
