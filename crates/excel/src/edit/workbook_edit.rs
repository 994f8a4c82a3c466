//! The edit that the journal keeps, and how it is shown to the person and reported to the model.

use std::cell::RefCell;
use std::rc::Rc;

use deskhand_base::changes::{Change, Edit, Fact, Place, Preview};
use deskhand_base::text::{count, list};
use serde::{Deserialize, Serialize};

use super::objects::ObjectEdit;
use super::places::Surroundings;
use super::{
    BandShift, CellContents, ChangeKind, Command, Delta, KnownErrors, Patch, RowMoves, SheetChange,
    contents, stored,
};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content};
use crate::model::dates::DateSystem;
use crate::model::text::capitalize;
use crate::model::workbook::SheetRef;

const MAX_FACTS_SHOWN: usize = 30;

/// A change to one place. Its `changes` are written in order, and undone in reverse order.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "stored::BookEdit", into = "stored::BookEdit")]
pub struct WorkbookEdit {
    pub sheet: SheetRef,
    /// The cells that its link on the receipt leads to.
    pub area: Option<Area>,
    /// What it is about, such as `Chart “Sales”`, where that is not simply the area.
    pub subject: Option<String>,
    /// With a `shift`, these are a backup of what is there while the band is.
    pub changes: Vec<SheetChange>,
    pub shift: Option<BandShift>,
    /// A command that is run in place of writing the changes, which then only watch its effects.
    pub command: Option<Command>,
    /// Whether rows only change places, so that what a cell held before is not lost.
    pub only_moves_rows: bool,
    /// Where each of those rows goes, if all of them do.
    pub moves: Option<RowMoves>,
    /// Whether it takes a call's edit back, so that its own inverse is a redo.
    pub is_undo: bool,
    /// The changes as Deskhand first made them, in this edit's direction. They are kept once an undo
    /// or a redo has written over somebody's work, which `changes` then take away or bring back.
    pub original: Vec<SheetChange>,
    /// Sentences for the person and the model alike.
    pub remarks: Vec<String>,
    /// Sentences for the model alone.
    pub notes: Vec<String>,
    /// The errors that the workbook had before the call. Only one edit of a call carries them.
    pub known_errors: Option<KnownErrors>,
    /// The cells that Excel is to check against their validation rules once they are written.
    pub validate_in: Option<Area>,
    /// The cells that are to keep their formatting, which merging them would spread.
    pub preserve_format_in: Option<Area>,
    pub date_system: DateSystem,
    /// What was found wrong when the edit was read back.
    pub problems: Vec<String>,
    /// The written cells as they were read back, for the model. These lines are not stored.
    pub read_back: Vec<String>,
    /// What reaches outside through the rest of the workbook, such as by a name. It is not stored.
    pub implied_reaches: Vec<String>,
    /// Whether any row that it writes is hidden, where staging has read that. It is not stored.
    pub has_hidden_rows: Option<bool>,
    /// What the writing leaves here for reading back. It is not stored.
    pub writing: Rc<RefCell<Writing>>,
}

/// How the writing of an edit went.
#[derive(Clone, Default)]
pub struct Writing {
    /// Whether a batch failed or was not sent.
    pub is_cut: bool,
    /// A sentence for each thing that Excel did besides and that was put right, or that could not be
    /// written as it was.
    pub told: Vec<String>,
}

impl WorkbookEdit {
    pub fn about(self, subject: String) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// Adds a change on the edit's own sheet.
    pub fn add(&mut self, kind: impl Into<ChangeKind>) {
        self.changes.push(SheetChange::new(self.sheet.clone(), kind));
    }

    /// Another edit of the same write, which makes this change and nothing else.
    pub fn of_only(&self, change: SheetChange) -> Self {
        Self {
            sheet: change.sheet.clone(),
            area: change.cell_area(),
            changes: vec![change],
            is_undo: self.is_undo,
            date_system: self.date_system,
            ..Self::default()
        }
    }

    /// The edit with its own changes as the original ones, unless it has those already.
    pub fn with_original(&self) -> Self {
        let original = if self.original.is_empty() { &self.changes } else { &self.original };
        Self { original: original.clone(), ..self.clone() }
    }

    /// Whether it does more than watch.
    pub fn does_something(&self) -> bool {
        self.shift.is_some()
            || self.command.is_some()
            || self.changes.iter().any(SheetChange::does_something)
    }

    /// Whether it shifts lines or moves records.
    pub fn moves_cells(&self) -> bool {
        self.shift.is_some() || self.moves.is_some()
    }

    pub fn is_insertion(&self) -> bool {
        self.shift.as_ref().is_some_and(|shift| shift.is_insertion)
    }

    /// Whether it adds or deletes its sheet, which therefore need not exist.
    pub fn adds_or_deletes_sheet(&self) -> bool {
        self.objects().any(ObjectEdit::adds_or_deletes_sheet)
    }

    /// The cells of its own sheet that it writes, or that come or go with its band.
    pub fn changed_cells(&self) -> impl Iterator<Item = Delta<Cell>> {
        let with_shift = |delta: Delta<Cell>| {
            let Some(shift) = &self.shift else { return Some(delta) };
            if !shift.band.area().contains(delta.at) {
                return None;
            }
            let empty = delta.before.with_content(Content::Empty);
            if shift.is_insertion {
                Some(Delta { before: empty, ..delta })
            } else {
                Some(Delta { after: empty, ..delta })
            }
        };
        self.own_contents().flat_map(Patch::deltas).filter_map(with_shift).filter(Delta::is_change)
    }

    pub fn own_contents(&self) -> impl Iterator<Item = &Patch<CellContents>> {
        let on_own_sheet = self.changes.iter().filter(|change| change.sheet == self.sheet);
        on_own_sheet.filter_map(SheetChange::contents)
    }

    fn objects(&self) -> impl Iterator<Item = &ObjectEdit> {
        self.changes.iter().filter_map(SheetChange::object)
    }

    /// The rows of the card for all but the contents of cells.
    fn facts(&self) -> Vec<Fact> {
        if let Some(shift) = &self.shift {
            return vec![outcome_fact(capitalize(&shift.band.to_string()), shift.participle())];
        }
        let mut facts = Vec::from_iter(self.command.as_ref().and_then(Command::fact));
        for change in &self.changes {
            // Formatting that moves along with its row is no news.
            if !(self.only_moves_rows && matches!(change.kind, ChangeKind::Formats(_))) {
                facts.extend(change.facts());
            }
        }
        if facts.len() > MAX_FACTS_SHOWN {
            let left_out = facts.drain(MAX_FACTS_SHOWN - 1..).count();
            facts.push(outcome_fact("And".to_owned(), &count(left_out, "more change")));
        }
        facts
    }

    /// The lines of the report for all but the contents of cells.
    fn reported_facts(&self) -> Vec<String> {
        if let Some(shift) = &self.shift {
            let band = shift.band;
            let done = shift.participle();
            return vec![format!("{band} {done}. What came after has moved by {}.", band.count())];
        }
        let mut lines: Vec<String> = self.objects().map(ObjectEdit::report).collect();
        if !self.only_moves_rows {
            let patches = self.changes.iter().filter(|change| change.object().is_none());
            let facts = patches.flat_map(SheetChange::facts).take(MAX_FACTS_SHOWN);
            lines.extend(facts.map(|fact| format!("{}: {}", fact.what, fact.after)));
        }
        lines
    }

    fn dropped_formulas_remark(&self) -> Option<String> {
        if self.only_moves_rows || self.shift.is_some() {
            return None;
        }
        let dropped: Vec<Position> =
            self.own_contents().flat_map(Patch::dropped_formulas).collect();
        let cells = list(dropped.iter().map(Position::to_string), 5);
        match dropped.len() {
            0 => None,
            1 => Some(format!("The formula in {cells} becomes a constant.")),
            all => Some(format!("{all} formulas become constants: {cells}.")),
        }
    }
}

/// A row of the card that has no "before".
pub(super) fn outcome_fact(what: String, outcome: &str) -> Fact {
    Fact { what, before: String::new(), after: outcome.to_owned() }
}

impl Edit for WorkbookEdit {
    type Surroundings = Surroundings;

    fn inverse(&self) -> Self {
        // The backup of a band is the same whether the band comes or goes.
        let changes = if self.shift.is_some() {
            self.changes.clone()
        } else {
            self.changes.iter().rev().map(SheetChange::inverse).collect()
        };
        Self {
            sheet: self.sheet.clone(),
            area: self.area,
            subject: self.subject.clone(),
            changes,
            shift: self.shift.as_ref().map(BandShift::inverse),
            only_moves_rows: self.only_moves_rows,
            moves: self.moves.as_ref().map(RowMoves::inverse),
            is_undo: !self.is_undo,
            original: self.original.iter().map(SheetChange::inverse).collect(),
            preserve_format_in: self.preserve_format_in,
            date_system: self.date_system,
            ..Self::default()
        }
    }

    fn is_empty(&self) -> bool {
        self.shift.is_none()
            && self.command.is_none()
            && self.changes.iter().all(SheetChange::is_empty)
    }

    fn place(&self) -> Place {
        let reference = if self.sheet.is_workbook() {
            String::new()
        } else {
            self.area.unwrap_or(Position::A1.area()).on(&self.sheet.name)
        };
        Place { label: self.subject.clone().unwrap_or_else(|| reference.clone()), reference }
    }

    fn describe(&self) -> Change {
        // Patches know their number of changes, which saves opening them.
        let changed = match self.shift {
            Some(_) => self.changed_cells().count(),
            None => self.own_contents().map(Patch::count_changes).sum(),
        };
        let grid = match changed {
            0 => None,
            _ => Some(contents::preview(self.changed_cells(), changed, self.date_system)),
        };
        Change { place: self.place(), preview: Preview::Table { facts: self.facts(), grid } }
    }

    fn reaches(&self) -> Vec<String> {
        super::reach::reaches(self)
    }

    fn report(&self) -> String {
        // Of rows that only moved, the first line is enough: it says how many cells changed.
        let read_back_lines = if self.only_moves_rows { 1 } else { usize::MAX };
        let mut lines = self.reported_facts();
        lines.extend(self.remarks());
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.read_back.iter().take(read_back_lines).cloned());
        let report = lines.join("\n");
        let place = self.place().label;
        if report.starts_with(&place) { report } else { format!("{place}: {report}") }
    }

    fn remarks(&self) -> Vec<String> {
        self.remarks.iter().cloned().chain(self.dropped_formulas_remark()).collect()
    }
}
