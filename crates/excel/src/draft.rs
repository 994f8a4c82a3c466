//! A plan in the making: its edits, and all that the card has to say of them.

use deskhand_base::changes::{Plan, PlanBuilder};
use deskhand_base::{Failure, Result};

use super::book::Book;
use super::edit::{BookEdit, KnownErrors};
use super::formula;
use super::sheet::{Sheet, same_name};
use crate::bindings::CalculationMode;

#[derive(Default)]
pub struct Draft {
    pub edits: Vec<BookEdit>,
    pub warnings: Vec<String>,
    /// What undo would not bring back.
    pub losses: Vec<String>,
    pub is_final: bool,
    reaches: Vec<String>,
    known_errors: Option<KnownErrors>,
}

impl Draft {
    /// For edits that change what formulas give.
    pub fn calculating(book: &Book, known_errors: Option<KnownErrors>) -> Self {
        let is_manual = book.calculation == CalculationMode::Manual;
        let warnings = Vec::from_iter(is_manual.then(|| MANUAL.to_owned()));
        Self { known_errors, warnings, ..Self::default() }
    }

    pub fn warn(&mut self, applies: bool, warning: impl Into<String>) {
        let warning = warning.into();
        if applies && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn push(&mut self, sheet: &Sheet, edit: BookEdit) {
        self.warn(sheet.is_hidden(), format!("The sheet “{}” is hidden.", sheet.name));
        self.edits.push(edit);
    }

    /// Every formula that a tool is given passes through here. `coming` are sheets that the call itself adds.
    pub fn admit(
        &mut self,
        book: &Book,
        place: &str,
        formula: &str,
        coming: &[String],
    ) -> Result<()> {
        formula::check(formula).map_err(|failure| failure.within(place))?;
        if formula::reaches_out(formula) {
            self.reaches.push(format!("{place}: {formula}"));
            return Ok(());
        }
        // Excel would take an unknown sheet for another workbook, and ask the user for the file.
        let mut named = formula::sheets(formula)
            .into_iter()
            .filter(|name| !coming.iter().any(|it| same_name(it, name)));
        named
            .try_for_each(|name| book.named(&name).map(drop))
            .map_err(|failure| failure.within(place))
    }

    /// `unchanged` is what the model is told if there turns out to be nothing to do.
    pub fn finish(mut self, label: String, unchanged: &str) -> Result<Plan<BookEdit>> {
        self.edits.retain(BookEdit::does_something);
        let first = self.edits.first_mut().ok_or_else(|| Failure::invalid(unchanged))?;
        first.known_errors = self.known_errors;
        first.notes.extend(self.warnings.iter().find(|it| *it == MANUAL).cloned());
        let mut plan = PlanBuilder::default();
        plan.edits = self.edits;
        self.warnings.into_iter().for_each(|warning| plan.warn(warning));
        self.reaches.into_iter().for_each(|reach| plan.reach(reach));
        self.losses.into_iter().for_each(|loss| plan.lose(loss));
        if self.is_final {
            plan.set_irreversible();
        }
        Ok(plan.build(label))
    }
}

const MANUAL: &str = "Calculation is manual: formulas that use these cells stay stale until F9.";
