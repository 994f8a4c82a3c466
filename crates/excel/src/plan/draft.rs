//! A plan in the making. It adds Excel's own rules to the [`PlanBuilder`] that all hosts share.

use deskhand_base::changes::{Plan, PlanBuilder};
use deskhand_base::{Failure, Result};

use super::{color_losses, implied_reaches, reply_shifts, user_shifts};
use crate::edit::places::Extent;
use crate::edit::{KnownErrors, WorkbookEdit};
use crate::model::a1::Area;
use crate::model::formula;
use crate::model::text::same_name;
use crate::model::workbook::{NameInfo, SheetRef};
use crate::read::surroundings::{self, Snapshots};
use crate::read::{Book, Sheet};

const MANUAL_CALCULATION: &str =
    "Calculation is manual: formulas that use these cells stay stale until F9.";

pub struct Draft<'a> {
    pub book: &'a Book,
    builder: PlanBuilder<WorkbookEdit>,
    /// These are known only for a call that changes what formulas give.
    known_errors: Option<KnownErrors>,
    /// Surroundings that were read along with the cells, which saves a round trip.
    pub snapshots: Snapshots,
    /// The names that belong to each sheet, if they were read along with the cells too.
    pub local_names: Option<Vec<Vec<NameInfo>>>,
}

impl<'a> Draft<'a> {
    /// A draft for edits that leave the results of formulas alone.
    pub fn new(book: &'a Book) -> Self {
        Self {
            book,
            builder: PlanBuilder::default(),
            known_errors: None,
            snapshots: Vec::new(),
            local_names: None,
        }
    }

    /// A draft for edits that change what formulas give, so that new errors are looked for.
    pub fn recalculating(book: &'a Book, known_errors: KnownErrors) -> Self {
        let mut draft = Self { known_errors: Some(known_errors), ..Self::new(book) };
        if book.is_calculation_manual() {
            draft.warn_once(MANUAL_CALCULATION);
        }
        draft
    }

    /// An edit of cells, without any changes yet. It becomes part of the plan by [`Self::push`].
    pub fn edit_of_area(&self, sheet: &Sheet, area: Area) -> WorkbookEdit {
        WorkbookEdit { area: Some(area), ..self.edit_of_sheet(sheet.reference()) }
    }

    /// Like [`Self::edit_of_area`], for an edit that has no cells to link to.
    pub fn edit_of_sheet(&self, sheet: SheetRef) -> WorkbookEdit {
        WorkbookEdit { sheet, date_system: self.book.date_system, ..WorkbookEdit::default() }
    }

    /// Adds an edit of something on `sheet`, with a warning if the user cannot see that sheet.
    pub fn push(&mut self, sheet: &Sheet, edit: WorkbookEdit) {
        if sheet.is_hidden() {
            self.warn_once(format!("The sheet “{}” is hidden.", sheet.name));
        }
        self.push_structural(edit);
    }

    /// Adds an edit of sheets themselves or of defined names, for which being hidden is no news.
    pub fn push_structural(&mut self, edit: WorkbookEdit) {
        if edit.does_something() {
            self.builder.edits.push(edit);
        }
    }

    /// Adds a warning about one edit. Two that read alike are both shown, because they add up.
    pub fn warn(&mut self, warning: impl Into<String>) {
        self.builder.warn_always(warning);
    }

    /// Adds a warning about the whole call, unless the card has it already.
    pub fn warn_once(&mut self, warning: impl Into<String>) {
        self.builder.warn(warning);
    }

    /// Names something that undo would not bring back.
    pub fn lose(&mut self, loss: impl Into<String>) {
        self.builder.lose_always(loss);
    }

    /// Like [`Self::lose`], for a loss that another step of the planning may have found too.
    pub fn lose_once(&mut self, loss: impl Into<String>) {
        self.builder.lose(loss);
    }

    pub fn set_irreversible(&mut self) {
        self.builder.set_irreversible();
    }

    /// Refuses a formula that Excel would not take. `new_sheets` are the names that the call itself
    /// brings.
    pub fn check_formula(&self, place: &str, formula: &str, new_sheets: &[String]) -> Result<()> {
        formula::check_syntax(formula).map_err(|failure| failure.within(place))?;
        // One that names another workbook is put before the user.
        if formula::reaches_out(formula) {
            return Ok(());
        }
        // Excel would take an unknown sheet for another workbook, and ask the user for the file.
        for name in formula::sheets(formula) {
            if !new_sheets.iter().any(|new| same_name(new, &name)) {
                self.book.sheet_named(&name).map_err(|failure| failure.within(place))?;
            }
        }
        Ok(())
    }

    /// Finds what reaches outside through the rest of the workbook, and the colours that undo
    /// would fix. These hold for every tool.
    async fn inspect_edits(&mut self) -> Result<()> {
        let edits = &mut self.builder.edits;
        implied_reaches::add_to(self.book, edits, self.local_names.take()).await?;
        if let Some(loss) = color_losses::find(&self.book.request, edits).await? {
            self.lose_once(loss);
        }
        Ok(())
    }

    /// `if_unchanged` is what the model is told if there turns out to be nothing to do.
    pub async fn finish(
        mut self,
        label: impl Into<String>,
        if_unchanged: &str,
    ) -> Result<Plan<WorkbookEdit>> {
        let (book, edits) = (self.book, &self.builder.edits);
        let extent = Extent::of(edits);
        let known = std::mem::take(&mut self.snapshots);
        let present = surroundings::snapshots(&book.sheets, &extent, known).await?;
        let routes = user_shifts::routes(book, &present);
        if !routes.is_empty() || reply_shifts::are_any(book) {
            reply_shifts::note_references(book, edits);
            reply_shifts::require_unmoved(book)?;
            user_shifts::require_unmoved(book, &routes)?;
        }
        self.builder.set_surroundings(surroundings::pack(&book.sheets, &extent, &present));
        self.inspect_edits().await?;
        let first = self.builder.edits.first_mut().ok_or_else(|| Failure::invalid(if_unchanged))?;
        if self.known_errors.is_some() && self.book.is_calculation_manual() {
            first.notes.push(MANUAL_CALCULATION.to_owned());
        }
        first.known_errors = self.known_errors;
        Ok(self.builder.build(label.into()))
    }
}
