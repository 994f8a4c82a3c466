//! Excel's edits: what they are made of, and how they are told to the person and the model.

mod action;
mod aspect;
mod echo;
mod editor;
mod entries;
mod errors;
mod lines;
mod looks;
mod part;
mod patch;
mod pen;
mod shift;
pub mod survey;

use deskhand_base::changes::{Change, Edit, Fact, Place, Preview};
use deskhand_base::text::{count, list};
use serde::{Deserialize, Serialize};

pub use self::action::Action;
pub use self::aspect::{Aspect, spell};
pub use self::entries::Entries;
pub use self::errors::KnownErrors;
pub use self::lines::{Line, Lines};
pub use self::looks::{Look, Looks};
pub use self::part::{Body, Part};
pub use self::patch::{Builder, Delta, Facet, Patch};
pub use self::shift::Shift;
use super::a1::Area;
use super::book::Book;
use super::cell::{Cell, Content};
use super::dates::Calendar;
use super::sheet::SheetRef;
use super::things::Swap;

/// The most cells of which one edit keeps all formatting, for undo.
pub const MOST_LOOKS: u64 = 200_000;
const FACTS_SHOWN: usize = 30;

/// A change to one place. Its parts are written in order, and undone backwards.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct BookEdit {
    pub sheet: SheetRef,
    /// Where its link leads.
    pub area: Option<Area>,
    /// What it is about, where that is not simply the area.
    pub subject: Option<String>,
    /// With a shift, they hold what is there while its band is.
    pub parts: Vec<Part>,
    pub shift: Option<Shift>,
    /// Takes the place of writing the parts.
    pub action: Option<Action>,
    /// Rows change places, so what a cell held before is not lost.
    pub only_moves: bool,
    /// For the person and the model alike.
    pub remarks: Vec<String>,
    /// For the model alone.
    pub notes: Vec<String>,
    /// One edit of a call has these.
    pub known_errors: Option<KnownErrors>,
    /// Where cells are to be checked against their validation, once they are written.
    pub validated: Option<Area>,
    /// Where cells are to keep their looks, which merging them spreads.
    pub steady: Option<Area>,
    calendar: Calendar,
    problems: Vec<String>,
    /// Of the cells, as they were read back.
    #[serde(skip)]
    echo: Vec<String>,
}

pub fn capital(text: impl ToString) -> String {
    let text = text.to_string();
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

impl BookEdit {
    pub fn new(book: &Book, sheet: SheetRef, area: Option<Area>) -> Self {
        Self { sheet, area, calendar: book.calendar, ..Self::default() }
    }

    pub fn about(self, subject: String) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub fn add(&mut self, body: Body) {
        self.parts.push(Part { sheet: self.sheet.clone(), body });
    }

    pub fn swap(&mut self, swap: Swap) {
        self.add(Body::Thing(swap));
    }

    /// Not just watching.
    pub fn does_something(&self) -> bool {
        self.shift.is_some() || self.action.is_some() || self.parts.iter().any(Part::does_something)
    }

    fn own_cells(&self) -> impl Iterator<Item = &Patch<Entries>> {
        self.parts.iter().filter(|part| part.sheet == self.sheet).filter_map(Part::cells)
    }

    /// The cells that it writes, or that go with a deleted band.
    pub fn changes(&self) -> impl Iterator<Item = Delta<Cell>> {
        let told = |delta: Delta<Cell>| match &self.shift {
            None => Some(delta),
            Some(shift) if !shift.band.area().contains(delta.at) => None,
            Some(shift) if shift.inserts => {
                Some(Delta { before: delta.before.holding(Content::Empty), ..delta })
            }
            Some(_) => Some(Delta { after: delta.before.holding(Content::Empty), ..delta }),
        };
        self.own_cells()
            .flat_map(Patch::deltas)
            .filter_map(told)
            .filter(|delta| delta.before != delta.after)
    }

    fn facts(&self) -> Vec<Fact> {
        let simple =
            |what, after: &str| Fact { what, before: String::new(), after: after.to_owned() };
        if let Some(Shift { band, inserts, .. }) = &self.shift {
            return vec![simple(capital(band), if *inserts { "inserted" } else { "deleted" })];
        }
        let action =
            self.action.iter().filter_map(Action::fact).map(|(what, after)| simple(what, after));
        let moves = |part: &&Part| self.only_moves && matches!(part.body, Body::Looks(_));
        let mut facts: Vec<Fact> = action
            .chain(self.parts.iter().filter(|part| !moves(part)).flat_map(Part::facts))
            .collect();
        if facts.len() > FACTS_SHOWN {
            let more = count(facts.drain(FACTS_SHOWN - 1..).count(), "more change");
            facts.push(simple("And".to_owned(), &more));
        }
        facts
    }

    fn place(&self) -> Place {
        let reference = match self.area {
            _ if self.sheet.name.is_empty() => String::new(),
            Some(area) => area.on(&self.sheet.name),
            None => Area::new(1, 1, 1, 1).on(&self.sheet.name),
        };
        Place { label: self.subject.clone().unwrap_or_else(|| reference.clone()), reference }
    }
}

impl Edit for BookEdit {
    fn inverse(&self) -> Self {
        let Self { sheet, area, subject, only_moves, steady, calendar, .. } = self.clone();
        let parts = if self.shift.is_some() {
            self.parts.clone()
        } else {
            self.parts.iter().rev().map(Part::inverse).collect()
        };
        Self {
            sheet,
            area,
            subject,
            parts,
            shift: self.shift.as_ref().map(Shift::inverse),
            only_moves,
            steady,
            calendar,
            ..Self::default()
        }
    }

    fn is_empty(&self) -> bool {
        self.shift.is_none() && self.action.is_none() && self.parts.iter().all(Part::is_empty)
    }

    fn is_part_of(&self, whole: &Self) -> bool {
        match (&self.shift, &whole.shift) {
            (Some(shift), Some(_)) if shift.inserts => {
                survey::essence(&self.parts) == survey::essence(&whole.parts)
            }
            (Some(shift), Some(planned)) => {
                planned.aftermath.is_none_or(|it| shift.aftermath == Some(it))
            }
            _ => self
                .parts
                .iter()
                .all(|part| whole.parts.iter().any(|planned| part.is_part_of(planned))),
        }
    }

    fn describe(&self) -> Change {
        let all = if self.shift.is_some() {
            self.changes().count()
        } else {
            self.own_cells().map(Patch::count_changes).sum()
        };
        let grid = (all > 0).then(|| entries::preview(self.changes(), all, self.calendar));
        let preview = Preview::Table { facts: self.facts(), grid };
        Change { place: self.place(), preview }
    }

    fn report(&self) -> String {
        let place = self.place().label;
        let facts = match &self.shift {
            Some(Shift { band, inserts, .. }) => {
                let done = if *inserts { "inserted" } else { "deleted" };
                vec![format!("{band} {done}. What came after has moved by {}.", band.count())]
            }
            None => {
                let is_told = |part: &&Part| part.swap().is_none() && !self.only_moves;
                let others =
                    self.parts.iter().filter(is_told).flat_map(Part::facts).take(FACTS_SHOWN);
                let things = self.parts.iter().filter_map(Part::swap).map(Swap::report);
                things.chain(others.map(|fact| format!("{}: {}", fact.what, fact.after))).collect()
            }
        };
        let lines = [
            facts,
            self.remarks(),
            self.notes.clone(),
            self.echo.iter().take(if self.only_moves { 1 } else { usize::MAX }).cloned().collect(),
        ]
        .concat()
        .join("\n");
        if lines.starts_with(&place) { lines } else { format!("{place}: {lines}") }
    }

    fn problems(&self) -> Vec<String> {
        self.problems.clone()
    }

    fn remarks(&self) -> Vec<String> {
        let is_written = !self.only_moves && self.shift.is_none();
        let frozen = Vec::from_iter(
            self.own_cells().filter(|_| is_written).flat_map(Patch::dropped_formulas),
        );
        let cells = list(frozen.iter().map(|at| at.to_string()), 5);
        let remark = match frozen.len() {
            0 => None,
            1 => Some(format!("The formula in {cells} becomes a constant.")),
            all => Some(format!("{all} formulas become constants: {cells}.")),
        };
        self.remarks.iter().cloned().chain(remark).collect()
    }
}
