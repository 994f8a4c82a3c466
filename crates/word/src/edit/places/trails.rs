//! The trails of all the stories that one write touched, and the things in them that are known by
//! their paragraphs: sections, headers, footers, tables and columns.

use std::ops::Range;

use deskhand_base::Result;
use deskhand_base::changes::{EditSet, Later, Seen};

use super::crossing::Crossing;
use super::trail::LaterStep;
use super::{Found, StoryOutline, Trail, outline_after};
use crate::edit::stored::Surroundings;
use crate::edit::{Edit, EditKind, ParagraphIndex};
use crate::model::{HeaderFooter, ParagraphId, ParagraphSpan, StoryId};

/// The edits of one write in one story.
pub struct StoryTrail<'a> {
    /// The story's present id, which for a header or a footer holds the number of its section.
    pub story: StoryId,
    pub trail: Trail<'a>,
    pub edits: Vec<&'a Edit>,
    /// The positions of each edit at the start of the trail.
    pub places: Vec<Range<usize>>,
    /// The index of each edit in its set.
    pub numbers: Vec<usize>,
}

pub struct Trails<'a> {
    pub index: &'a ParagraphIndex<'a>,
    pub body: StoryTrail<'a>,
    pub others: Vec<StoryTrail<'a>>,
    /// The edits whose header or footer is gone with its section.
    pub lost: Vec<&'a Edit>,
}

impl<'a> Trails<'a> {
    /// The trails from the document as `set` saw it, or, if `is_written`, as `set` left it.
    pub fn new(
        set: &'a EditSet<Edit>,
        surroundings: &Surroundings,
        is_written: bool,
        later: &'a [Later<Edit>],
        index: &'a ParagraphIndex<'a>,
    ) -> Result<Self> {
        let follow = |then: StoryId, story: StoryId| -> Result<StoryTrail<'a>> {
            let edits = edits_in(set, then);
            let outline = surroundings.story(then)?.unwrap_or_default();
            let (outline, places) = if is_written && set.seen == Seen::Before {
                outline_after(outline, &edits)
            } else {
                let places = edits.iter().map(|edit| outline.positions(&edit.range)).collect();
                (outline, places)
            };
            let later = if then == story { later_steps(later, story)? } else { Vec::new() };
            let trail = trail(outline, &edits, &places, later, index.story(story).outline());
            let numbers =
                (0..set.edits.len()).filter(|&nth| set.edits[nth].story == then).collect();
            Ok(StoryTrail { story, trail, edits, places, numbers })
        };
        let body = follow(StoryId::Body, StoryId::Body)?;
        let mut trails = Self { index, body, others: Vec::new(), lost: Vec::new() };
        for then in surroundings.stories().filter(|&story| story != StoryId::Body) {
            match trails.story(then) {
                Some(now) => trails.others.push(follow(then, now)?),
                None => trails.lost.extend(edits_in(set, then)),
            }
        }
        Ok(trails)
    }

    pub fn all(&self) -> impl Iterator<Item = &StoryTrail<'a>> {
        std::iter::once(&self.body).chain(&self.others)
    }

    fn story(&self, then: StoryId) -> Option<StoryId> {
        let StoryId::HeaderFooter(old) = then else { return Some(then) };
        let sections = self.sections(old.section);
        let mut candidates = sections.clone().map(|section| HeaderFooter { section, ..old });
        let is_own = |new: &HeaderFooter| {
            let section = self.index.document.sections.get(new.section);
            section.is_some_and(|section| section.headers_footers.contains(new))
        };
        let first = candidates.clone().next();
        candidates.rfind(is_own).or(first).map(StoryId::HeaderFooter)
    }

    /// The present sections that a section has become. There are none if its break is gone, as its
    /// text then has the settings of the next one.
    pub fn sections(&self, section: usize) -> Range<usize> {
        let trail = &self.body.trail;
        let old = trail.then.sections();
        let new = trail.now.sections();
        let section_of = |old: usize| {
            let position = trail.position(old).filter(|_| trail.stays(old))?;
            Some(new.partition_point(|section| section.end <= position))
        };
        let Some(own) = old.get(section) else { return 0..0 };
        let first = own.clone().find_map(section_of);
        let last = own.clone().rev().find_map(section_of);
        let next = (own.end..trail.then.len()).find_map(section_of);
        match (first, last) {
            _ if section + 1 == old.len() => first.unwrap_or(new.len() - 1)..new.len(),
            (Some(first), Some(last)) => first..last + usize::from(next != Some(last)),
            _ if old.len() == new.len() => section..section + 1,
            _ => 0..0,
        }
    }

    /// The present number of the table that had these positions of the body.
    pub fn table(&self, positions: &Range<usize>) -> Option<usize> {
        let trail = &self.body.trail;
        let document = self.index.document;
        let indexes: Vec<usize> = positions
            .clone()
            .filter_map(|old| Some(trail.now.index(trail.position(old)?)))
            .collect();
        let mut tables: Vec<usize> =
            indexes.iter().filter_map(|&index| document.body.get(index)?.table()).collect();
        tables.sort_unstable();
        tables.dedup();
        // An outer table has all that an inner one has, and the lower number.
        tables.into_iter().rev().max_by_key(|&table| {
            let span = document.table_span(table).unwrap_or_default();
            indexes.iter().filter(|index| span.contains(index)).count()
        })
    }

    /// The present column of a column of the rows at these positions of the body. Both count from
    /// 1, and the rows that can tell have to agree.
    pub fn column(&self, rows: &Range<usize>, column: usize) -> Option<usize> {
        let trail = &self.body.trail;
        let cells = rows.clone().filter(|&old| trail.then.slot(old).column() == column);
        let mut columns =
            cells.filter_map(|old| Some(trail.now.slot(trail.position(old)?).column()));
        let first = columns.next()?;
        columns.all(|other| other == first).then_some(first)
    }
}

impl StoryTrail<'_> {
    pub fn id(&self, position: usize) -> ParagraphId {
        self.story.at(self.trail.now.index(position))
    }

    /// Whether an earlier position is among the blocks that the write inserted.
    pub fn is_inserted(&self, position: usize) -> bool {
        let mut places = self.edits.iter().zip(&self.places);
        places.any(|(edit, place)| edit.kind.blocks().is_some() && place.contains(&position))
    }

    /// The present place of an edit: all between the ends of its blocks, or its first paragraph.
    pub fn span(&self, edit: &Edit, place: &Range<usize>) -> Option<ParagraphSpan> {
        if edit.kind.blocks().is_none() {
            return Some(self.paragraphs(edit.range.start, place).first()?.span());
        }
        let found = place.clone().filter_map(|old| self.trail.position(old));
        let positions = match found.clone().min().zip(found.max()) {
            Some((first, last)) => first..last + 1,
            None => {
                let gap = self.trail.gap(place);
                gap.after_previous.or(gap.before_next).map(|position| position..position)?
            }
        };
        Some(self.story.span(self.trail.now.indexes(&positions)))
    }

    /// The present paragraphs that hold the words of the one with this index, or stand in its
    /// place. `place` are its positions, of which one that is tracked as deleted has none.
    pub fn paragraphs(&self, index: usize, place: &Range<usize>) -> Vec<ParagraphId> {
        let trail = &self.trail;
        if place.is_empty() {
            let gap = trail.gap(place);
            let nexts = gap.after_previous.into_iter().chain(gap.before_next);
            let mut found =
                nexts.filter_map(|next| trail.now.deleted_index(&trail.then, index, next));
            return found.next().map(|index| self.story.at(index)).into_iter().collect();
        }
        match trail.find(place.start) {
            Found::Words(parts) => parts.iter().map(|part| self.id(part.position)).collect(),
            Found::Replaced(position) => vec![self.id(position)],
            Found::Gone | Found::Unclear | Found::Explained => Vec::new(),
        }
    }
}

pub(super) fn edits_in(set: &EditSet<Edit>, story: StoryId) -> Vec<&Edit> {
    set.edits.iter().filter(|edit| edit.story == story).collect()
}

fn later_steps(later: &[Later<Edit>], story: StoryId) -> Result<Vec<LaterStep<'_>>> {
    let mut steps = Vec::new();
    // A write that was never confirmed may not be there, so it counts as somebody else's.
    for Later { set, goes_first } in
        later.iter().filter(|later| later.goes_first || later.set.seen == Seen::After)
    {
        let Some(surroundings) = &set.surroundings else { continue };
        let Some(outline) = surroundings.story(story)? else { continue };
        let edits = edits_in(set, story);
        let crossing = Crossing::new(outline, &edits, set.seen);
        steps.push(LaterStep { crossing, edits, goes_first: *goes_first });
    }
    Ok(steps)
}

pub(super) fn trail<'a>(
    then: StoryOutline,
    edits: &[&Edit],
    places: &[Range<usize>],
    later: Vec<LaterStep<'a>>,
    now: &'a StoryOutline,
) -> Trail<'a> {
    let mut kinds: Vec<Option<&EditKind>> = vec![None; then.len()];
    for (edit, place) in edits.iter().zip(places) {
        kinds.get_mut(place.clone()).unwrap_or_default().fill(Some(&edit.kind));
    }
    let are_interchangeable = |one: usize, other: usize| match (kinds[one], kinds[other]) {
        (Some(one), Some(other)) => {
            std::ptr::eq(one, other) || (one.blocks().is_none() && one == other)
        }
        _ => false,
    };
    Trail::new(then, later, now, &are_interchangeable)
}
