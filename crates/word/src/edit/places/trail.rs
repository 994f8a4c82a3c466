//! The way of each paragraph of a story, from the time of one write to the present: through what
//! the user has done, and through our own later writes.

use std::cell::OnceCell;
use std::ops::Range;

use deskhand_base::places::{Whereabouts, longest_rising_run};

use super::crossing::Crossing;
use super::matching::{Interchangeable, matched};
use super::{Entry, Found, StoryOutline};
use crate::edit::{Edit, EditKind, PropertyEdit};

/// One of our own later writes, as far as it concerns the story.
pub(super) struct LaterStep<'a> {
    pub crossing: Crossing,
    pub edits: Vec<&'a Edit>,
    pub goes_first: bool,
}

/// What has become of one paragraph.
#[derive(Clone)]
pub struct Fate<'a> {
    pub whereabouts: Whereabouts,
    /// Somebody else has changed its words.
    pub is_retyped: bool,
    /// Our own later edits of it that are to be taken back first, oldest first.
    pub goes_first: Vec<&'a Edit>,
    /// It is lost to a write that is to be taken back first.
    pub is_explained: bool,
}

pub struct Trail<'a> {
    pub then: StoryOutline,
    pub now: &'a StoryOutline,
    pub fates: Vec<Fate<'a>>,
    /// For each present position, the position that its paragraph had.
    pub(super) origins: Vec<Option<usize>>,
    /// Whether each paragraph is in the longest sequence that has kept its order.
    stays: OnceCell<Vec<bool>>,
    /// The present positions that have no origin.
    pub(super) new_positions: Vec<usize>,
    /// The present positions of the paragraphs whose words somebody else has changed.
    pub(super) retyped_positions: Vec<usize>,
}

/// The present positions of the place between two paragraphs, as each of them sees it.
#[derive(Clone, Copy)]
pub struct Gap {
    pub after_previous: Option<usize>,
    pub before_next: Option<usize>,
}

impl Gap {
    /// What lies between the two paragraphs, if both are there and in their order.
    pub fn between(self) -> Option<Range<usize>> {
        let (start, end) = self.after_previous.zip(self.before_next)?;
        (start <= end).then_some(start..end)
    }
}

impl<'a> Trail<'a> {
    pub(super) fn new(
        then: StoryOutline,
        later: Vec<LaterStep<'a>>,
        now: &'a StoryOutline,
        are_interchangeable: Interchangeable,
    ) -> Self {
        let fate = |position| Fate {
            whereabouts: Whereabouts::At(position),
            is_retyped: false,
            goes_first: Vec::new(),
            is_explained: false,
        };
        let mut fates: Vec<Fate> = (0..then.len()).map(fate).collect();
        let mut last = &then;
        for step in &later {
            let outlines = &step.crossing.outlines;
            // Such an edit has no record of the paragraphs that it changed.
            let unseen =
                step.edits.iter().copied().find(|edit| step.goes_first && changes_unseen(edit));
            pass_others(&mut fates, last, &outlines.before, are_interchangeable, unseen);
            pass_own(&mut fates, step);
            last = &outlines.after;
        }
        pass_others(&mut fates, last, now, are_interchangeable, None);

        let mut trail = Self {
            origins: origins(&fates, now.len()),
            then,
            now,
            fates,
            stays: OnceCell::new(),
            new_positions: Vec::new(),
            retyped_positions: Vec::new(),
        };
        if !later.is_empty() {
            trail.find_returned();
        }
        trail.new_positions = (0..now.len()).filter(|&at| trail.origins[at].is_none()).collect();
        let retyped = trail.fates.iter().filter(|fate| fate.is_retyped);
        trail.retyped_positions = retyped.filter_map(|fate| fate.whereabouts.index()).collect();
        trail.find_by_words();
        trail
    }

    /// Finds the paragraphs that were lost because they are split or joined. Those that are joined
    /// then have one position.
    fn find_by_words(&mut self) {
        let lost = (0..self.then.len()).filter(|&old| self.position(old).is_none());
        let found: Vec<_> =
            lost.filter_map(|old| Some((old, self.position_by_words(old)?))).collect();
        for (old, new) in found {
            self.fates[old].whereabouts = Whereabouts::At(new);
            self.origins[new].get_or_insert(old);
        }
    }

    /// Finds the paragraphs that were gone in between, such as those whose tracked deletion the
    /// user has rejected.
    fn find_returned(&mut self) {
        let is_gone = |fate: &Fate| fate.whereabouts == Whereabouts::Gone && !fate.is_explained;
        if !self.fates.iter().any(is_gone) {
            return;
        }
        for (old, direct) in matched(&self.then, self.now, &|_, _| false).into_iter().enumerate() {
            if let Whereabouts::At(new) = direct
                && is_gone(&self.fates[old])
                && self.origins[new].is_none()
                && self.then.entries[old].reads_as(&self.now.entries[new])
            {
                self.fates[old].whereabouts = direct;
                self.origins[new] = Some(old);
            }
        }
    }

    /// The present position of a paragraph, or of what has replaced it.
    pub fn position(&self, then: usize) -> Option<usize> {
        self.fates.get(then)?.whereabouts.index()
    }

    /// Whether the paragraph at a present position is none that is known from before.
    pub fn is_new(&self, now: usize) -> bool {
        self.origins.get(now) == Some(&None)
    }

    /// The position that the paragraph at a present position had.
    pub fn origin(&self, now: usize) -> Option<usize> {
        self.origins.get(now).copied().flatten()
    }

    pub fn is_unclear(&self, then: usize) -> bool {
        self.fates.get(then).is_some_and(|fate| fate.whereabouts == Whereabouts::Unclear)
    }

    /// Whether any of these paragraphs is lost to a write that is to be taken back first.
    pub fn is_explained(&self, positions: Range<usize>) -> bool {
        self.fates.iter().take(positions.end).skip(positions.start).any(|fate| fate.is_explained)
    }

    /// Our own later edits of the first of these paragraphs that are to be taken back first.
    pub fn going_first(&self, mut positions: Range<usize>) -> Vec<&'a Edit> {
        let fate = positions.next().and_then(|first| self.fates.get(first));
        fate.map(|fate| fate.goes_first.clone()).unwrap_or_default()
    }

    /// Whether a paragraph is there, and nobody has moved it.
    pub fn stays(&self, then: usize) -> bool {
        let stays = self.stays.get_or_init(|| longest_in_order(&self.fates));
        stays.get(then) == Some(&true)
    }

    /// The present positions from the first to the last part of a paragraph.
    pub fn extent(&self, then: usize) -> Option<Range<usize>> {
        match self.find(then) {
            Found::Words(parts) => {
                let first = parts.first()?.position;
                let last = parts.last()?.position;
                Some(first.min(last)..first.max(last) + 1)
            }
            Found::Replaced(position) => Some(position..position + 1),
            Found::Gone | Found::Unclear | Found::Explained => None,
        }
    }

    /// The place that `positions` had, by the paragraphs on each side of them.
    pub fn gap(&self, positions: &Range<usize>) -> Gap {
        let after_previous = match positions.start.checked_sub(1) {
            Some(previous) => self.extent(previous).map(|extent| extent.end),
            None => Some(0),
        };
        let before_next = if positions.end < self.then.len() {
            self.extent(positions.end).map(|extent| extent.start)
        } else {
            Some(self.now.len())
        };
        Gap { after_previous, before_next }
    }

    /// `positions`, widened up to the nearest paragraphs that have stayed.
    pub fn up_to_staying(&self, positions: &Range<usize>) -> Range<usize> {
        let start = (0..positions.start).rfind(|&above| self.stays(above));
        let end = (positions.end..self.then.len()).find(|&below| self.stays(below));
        start.map_or(0, |above| above + 1)..end.unwrap_or(self.then.len())
    }

    /// `positions`, widened up to the nearest paragraphs that are left, if those two were moved to
    /// the same place. They may have changed their order there.
    pub fn within_moved_passage(&self, positions: &Range<usize>) -> Option<Range<usize>> {
        let found = |then: usize| Some((then, self.position(then)?));
        let (above, one) = (0..positions.start).rev().find_map(found)?;
        let (below, other) = (positions.end..self.then.len()).find_map(found)?;
        let has_stayed = |now: usize| self.origin(now).is_some_and(|then| self.stays(then));
        let is_one_passage = !(one.min(other)..=one.max(other)).any(has_stayed);
        is_one_passage.then_some(above + 1..below)
    }

    /// Whether the paragraphs on each side of `then` are those on each side of `now`.
    pub fn has_same_neighbours(&self, then: &Range<usize>, now: &Range<usize>) -> bool {
        let previous = then.start.checked_sub(1).map(|previous| self.position(previous));
        let next =
            if then.end < self.then.len() { self.position(then.end) } else { Some(self.now.len()) };
        previous == now.start.checked_sub(1).map(Some) && next == Some(now.end)
    }

    /// The present positions of paragraphs that all read as they did, and still follow each other.
    pub fn unchanged(&self, positions: &Range<usize>) -> Option<Range<usize>> {
        let start = self.position(positions.start)?;
        let entries: &[Entry] = self.then.entries.get(positions.clone())?;
        let is_in_line =
            positions.clone().zip(start..).all(|(old, new)| self.position(old) == Some(new));
        (is_in_line && self.now.holds(start, entries)).then_some(start..start + positions.len())
    }
}

/// Whether an edit can change words in paragraphs that it does not list.
fn changes_unseen(edit: &Edit) -> bool {
    matches!(
        edit.kind,
        EditKind::Properties(
            PropertyEdit::Columns { .. }
                | PropertyEdit::Control { .. }
                | PropertyEdit::UpdateFields { .. }
        )
    )
}

fn origins(fates: &[Fate], length: usize) -> Vec<Option<usize>> {
    let mut origins = vec![None; length];
    for (old, fate) in fates.iter().enumerate() {
        if let Some(origin) = fate.whereabouts.index().and_then(|new| origins.get_mut(new)) {
            *origin = Some(old);
        }
    }
    origins
}

/// Takes the paragraphs through a time of which only the start and the end are known. What changes
/// in it is somebody else's doing, unless an `unseen` edit of ours ends it.
fn pass_others<'a>(
    fates: &mut [Fate<'a>],
    start: &StoryOutline,
    end: &StoryOutline,
    are_interchangeable: Interchangeable,
    unseen: Option<&'a Edit>,
) {
    let is_ours = unseen.is_some();
    let origins = origins(fates, start.len());
    let found = matched(start, end, &|one, other| {
        origins[one].zip(origins[other]).is_some_and(|(one, other)| are_interchangeable(one, other))
    });
    for fate in fates {
        let Some(old) = fate.whereabouts.index() else { continue };
        let is_same = |new: usize| start.entries[old].reads_as(&end.entries[new]);
        if !found[old].index().is_some_and(is_same) {
            fate.is_retyped |= !is_ours;
            fate.goes_first.extend(unseen);
        }
        fate.is_explained |= is_ours && found[old].index().is_none();
        fate.whereabouts = match (fate.whereabouts, found[old]) {
            (Whereabouts::Replaced(_), Whereabouts::At(new)) => Whereabouts::Replaced(new),
            (Whereabouts::At(_), Whereabouts::Replaced(new)) if is_ours => Whereabouts::At(new),
            (_, found) => found,
        };
    }
}

fn pass_own<'a>(fates: &mut [Fate<'a>], step: &LaterStep<'a>) {
    let Crossing { outlines, moves, places } = &step.crossing;
    if step.goes_first {
        let origins = origins(fates, outlines.before.len());
        for (&edit, place) in step.edits.iter().zip(places) {
            for &origin in origins.get(place.before.clone()).unwrap_or_default().iter().flatten() {
                fates[origin].goes_first.push(edit);
            }
        }
    }
    for fate in fates {
        let Some(old) = fate.whereabouts.index() else { continue };
        let new = moves.get(old).copied().flatten();
        fate.is_explained |= step.goes_first && new.is_none();
        fate.whereabouts = match (fate.whereabouts, new) {
            (Whereabouts::Replaced(_), Some(new)) => Whereabouts::Replaced(new),
            (_, Some(new)) => Whereabouts::At(new),
            (_, None) => Whereabouts::Gone,
        };
    }
}

/// For each paragraph, whether it is in a longest sequence whose present positions never fall.
fn longest_in_order(fates: &[Fate]) -> Vec<bool> {
    let placed = |(old, fate): (usize, &Fate)| Some((fate.whereabouts.index()?, old));
    let placed: Vec<(usize, usize)> = fates.iter().enumerate().filter_map(placed).collect();
    let mut stays = vec![false; fates.len()];
    for nth in longest_rising_run(&placed, |_| false) {
        stays[placed[nth].1] = true;
    }
    stays
}
