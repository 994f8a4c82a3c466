//! The stretches that both sides changed, and our version of each.

use std::ops::Range;

use super::relative;
use crate::text::align::Alignment;
use crate::text::rewrite::spliced;
use crate::text::{Lean, Splice};

/// Old tokens that both sides changed, the new tokens in their place, and our splices of them.
pub(super) struct Clash {
    pub old: Range<usize>,
    pub new: Range<usize>,
    pub splices: Vec<Splice>,
}

impl Clash {
    fn ours(&self, alignment: &Alignment) -> Splice {
        let old = alignment.old.bytes(&self.old);
        let splices: Vec<_> =
            self.splices.iter().map(|splice| relative(splice, old.start)).collect();
        Splice {
            range: alignment.new.bytes(&self.new),
            text: spliced(&alignment.old.text[old], &splices),
            lean: splices.first().map_or(Lean::Left, |splice| splice.lean),
        }
    }
}

/// Clashes in order, of which no two overlap.
#[derive(Default)]
pub(super) struct Clashes(Vec<Clash>);

impl Clashes {
    /// The splices of the new text that put our versions there.
    pub fn ours(&self, alignment: &Alignment) -> Vec<Splice> {
        self.0.iter().map(|clash| clash.ours(alignment)).collect()
    }

    /// Notes that the old `tokens`, which `splice` changes, collide with all that replaced them.
    pub fn add_at(&mut self, alignment: &Alignment, splice: Splice, tokens: Range<usize>) {
        let Alignment { new, early, .. } = alignment;
        let partner = |token: usize| early.partners.get(token).copied().flatten();
        let last = tokens.end.checked_sub(1).filter(|_| !tokens.is_empty());
        let (old_start, new_start) = match (partner(tokens.start), early.gap_at(tokens.start)) {
            (None, Some(gap)) => (gap.old.start, gap.new.start),
            (partner, _) => (tokens.start, partner.unwrap_or(new.len())),
        };
        let (old_end, new_end) = match (last.and_then(partner), early.gap_at(tokens.end)) {
            (Some(partner), _) => (tokens.end, partner + 1),
            (None, Some(gap)) if gap.old.end > old_start => (gap.old.end, gap.new.end),
            (None, _) => (old_start, new_start),
        };
        let splices = vec![splice];
        self.add(Clash { old: old_start..old_end, new: new_start..new_end, splices });
    }

    pub fn add(&mut self, mut clash: Clash) {
        while let Some(mut last) = self.0.pop_if(|last| clash.old.start < last.old.end) {
            last.old = last.old.start.min(clash.old.start)..last.old.end.max(clash.old.end);
            last.new = last.new.start.min(clash.new.start)..last.new.end.max(clash.new.end);
            last.splices.extend(clash.splices);
            clash = last;
        }
        self.0.push(clash);
    }
}
