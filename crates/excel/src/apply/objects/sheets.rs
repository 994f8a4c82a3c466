//! Edits that add or delete a whole sheet: staging, reading back and taking back.
//!
//! The sheet's state has a backup. It is taken afresh just before each deletion, and the inverse of
//! that deletion rebuilds the sheet from it. An added sheet has one too, of how we left it.

use deskhand_base::changes::path::changed_meanwhile;
use deskhand_base::changes::{BeforeAfter, Change, Edit, Fact, Keep, Preview};
use deskhand_base::{Failure, Result};

use super::sheet_rebuilding::{Likeness, likeness, position_for, unrestored_cells};
use super::sheet_references::moved_backup;
use crate::apply::measure::measure_change;
use crate::edit::objects::{ObjectEdit, Relocation, WorkbookObject, WorksheetState};
use crate::edit::{SheetChange, WorkbookEdit};
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;
use crate::plan::{sheet_backup, sheet_work};
use crate::read::{Book, RequestContext, Sheet, find_sheet};

#[derive(Default)]
pub struct SheetReversal {
    pub write: Option<WorkbookEdit>,
    pub collisions: Vec<Change>,
    pub missing: Vec<String>,
    pub remarks: Vec<String>,
}

/// What has become of an edit.
pub struct SheetReadBack {
    pub landed: Option<WorkbookEdit>,
    pub unwritten: Option<WorkbookEdit>,
}

pub(super) fn states(edit: &WorkbookEdit) -> Result<BeforeAfter<Option<WorksheetState>>> {
    states_in(&edit.changes)
}

fn states_in(changes: &[SheetChange]) -> Result<BeforeAfter<Option<WorksheetState>>> {
    let mut objects = changes.iter().filter_map(SheetChange::object);
    objects
        .find(|object| object.adds_or_deletes_sheet())
        .map_or(Ok(BeforeAfter::default()), ObjectEdit::states)
}

/// The edit of `sheet` between these states, and of nothing else.
fn with_states(
    edit: &WorkbookEdit,
    sheet: SheetRef,
    before: Option<&WorksheetState>,
    after: Option<&WorksheetState>,
) -> WorkbookEdit {
    let subject = before.or(after).map(WorksheetState::title);
    let mut edit = WorkbookEdit { sheet, subject, changes: Vec::new(), ..edit.clone() };
    edit.add(ObjectEdit::new(before, after));
    edit
}

/// What the edit sets up on a new sheet, such as its printing, as changes of `owner`.
fn settings(edit: &WorkbookEdit, owner: &SheetRef) -> Vec<SheetChange> {
    let objects = edit.changes.iter().filter_map(SheetChange::object);
    let others = objects.filter(|object| !object.adds_or_deletes_sheet());
    others.map(|object| SheetChange::new(owner.clone(), object.clone())).collect()
}

fn named<'a>(book: &'a Book, state: &WorksheetState) -> Option<&'a Sheet> {
    book.sheets
        .iter()
        .find(|sheet| state.name.as_ref().is_some_and(|name| same_name(name, &sheet.name)))
}

/// Reads a sheet that was added as `earlier`. What it is a copy of, Excel does not tell.
async fn read_again(
    book: &Book,
    sheet: &Sheet,
    earlier: &WorksheetState,
) -> Result<WorksheetState> {
    let now = sheet_backup::read(book, sheet).await?;
    let tab_color = now.tab_color.clone().or(earlier.tab_color.clone());
    Ok(WorksheetState { copy_of: earlier.copy_of.clone(), tab_color, ..now })
}

/// The edit for the workbook as it is, unless its sheet has changed or its name is taken.
pub async fn stage(request: &RequestContext, edit: &WorkbookEdit) -> Result<WorkbookEdit> {
    let book = Book::read(request).await?;
    let refusal = || changed_meanwhile(vec![edit.place().label]);
    match states(edit)? {
        BeforeAfter { before: Some(planned), .. } => {
            let sheet = find_sheet(&book.sheets, &edit.sheet).ok_or_else(refusal)?;
            let now = read_again(&book, sheet, &planned).await?;
            let is_as_planned =
                planned.contents.as_ref().zip(now.contents.as_ref()).is_none_or(|(then, now)| {
                    then.fingerprint == now.fingerprint
                        && then.chart_count == now.chart_count
                        && then.dependents == now.dependents
                        && then.others == now.others
                });
            if !is_as_planned || (planned.backup.is_some() && now.backup.is_none()) {
                return Err(refusal());
            }
            Ok(with_states(edit, sheet.reference(), Some(&now), None))
        }
        BeforeAfter { after: Some(mut added), .. } => {
            if let Some(begun) = named(&book, &added) {
                let is_to_complete = begun.id == edit.sheet.id && added.backup.is_some();
                return if is_to_complete { Ok(edit.clone()) } else { Err(refusal()) };
            }
            if let Some(original) = added.copy_of.take() {
                added.copy_of = find_sheet(&book.sheets, &original).map(Sheet::reference);
                if added.copy_of.is_none() && added.backup.is_none() {
                    return Err(refusal());
                }
            }
            if !added.preceding.is_empty() {
                added.position = Some(position_for(&added, &book.sheets) as u32);
            }
            let owner = SheetRef::by_name(added.name.as_deref().unwrap_or_default());
            let mut staged = with_states(edit, owner, None, Some(&added));
            staged.changes.extend(settings(edit, &staged.sheet));
            Ok(staged)
        }
        _ => Ok(edit.clone()),
    }
}

pub async fn read_back(request: &RequestContext, written: &WorkbookEdit) -> Result<SheetReadBack> {
    let book = Book::read(request).await?;
    let as_planned = || Some(written.clone());
    let BeforeAfter { after: Some(added), .. } = states(written)? else {
        let is_there = book.sheets.iter().any(|sheet| sheet.id == written.sheet.id);
        let (landed, unwritten) =
            if is_there { (None, as_planned()) } else { (as_planned(), None) };
        return Ok(SheetReadBack { landed, unwritten });
    };
    let Some(sheet) = named(&book, &added) else {
        return Ok(SheetReadBack { landed: None, unwritten: as_planned() });
    };
    let now = read_again(&book, sheet, &added).await?;
    let mut landed = with_states(written, sheet.reference(), None, Some(&now));
    for planned in settings(written, &sheet.reference()) {
        landed.changes.push(measure_change(request, &planned).await?.landed);
    }
    let is_cut = written.writing.borrow().is_cut && added.backup.is_some();
    if is_cut && matches!(likeness(&book, sheet, &added).await?, Likeness::Part) {
        // The next press completes the sheet, and all that it then holds is ours.
        landed.original = written.with_original().original;
        let rest = with_states(written, SheetRef::by_name(&sheet.name), None, Some(&added));
        return Ok(SheetReadBack { landed: Some(landed), unwritten: Some(rest) });
    }
    let unwritten = unrestored_cells(&book, sheet, &added).await?;
    let unwritten = WorkbookEdit {
        changes: unwritten,
        subject: landed.subject.clone(),
        sheet: sheet.reference(),
        is_undo: written.is_undo,
        ..WorkbookEdit::default()
    };
    Ok(SheetReadBack {
        landed: Some(landed),
        unwritten: Some(unwritten).filter(WorkbookEdit::does_something),
    })
}

pub async fn reversal(
    request: &RequestContext,
    made: &WorkbookEdit,
    relocation: &dyn Relocation,
    goes_first: &[&WorkbookEdit],
    keep: Keep,
) -> Result<SheetReversal> {
    let book = Book::read(request).await?;
    let inverse = made.inverse();
    match states(made)? {
        BeforeAfter { after: Some(added), .. } => {
            let added = states_in(&made.original)?.after.unwrap_or(added);
            let present = relocation.sheet(&made.sheet).unwrap_or_else(|| made.sheet.clone());
            match find_sheet(&book.sheets, &present) {
                Some(sheet) => {
                    plan_deletion(&book, sheet, &inverse, &added, goes_first, keep).await
                }
                None => Ok(SheetReversal::default()),
            }
        }
        BeforeAfter { before: Some(deleted), .. } => {
            plan_rebuilding(&book, &inverse, deleted, relocation, goes_first, keep).await
        }
        _ => Ok(SheetReversal::default()),
    }
}

async fn plan_deletion(
    book: &Book,
    sheet: &Sheet,
    inverse: &WorkbookEdit,
    added: &WorksheetState,
    goes_first: &[&WorkbookEdit],
    keep: Keep,
) -> Result<SheetReversal> {
    let now = read_again(book, sheet, added).await?;
    let write = with_states(inverse, sheet.reference(), Some(&now), None);
    let mut facts = sheet_work::find(book, sheet, added, &now, goes_first).await?;
    let mut reversal = SheetReversal::default();
    if !facts.is_empty() {
        facts.insert(
            0,
            Fact { what: now.title(), before: String::new(), after: "removed".to_owned() },
        );
        reversal
            .collisions
            .push(Change { place: write.place(), preview: Preview::Table { facts, grid: None } });
        if keep == Keep::Theirs {
            return Ok(reversal);
        }
        reversal.remarks.extend(match sheet_backup::losses(book, sheet, &now).await? {
            Some(losses) if losses.is_empty() => None,
            Some(losses) => Some(format!(
                "Bringing “{}” back would be approximate: {}.",
                sheet.name,
                losses.join("; ")
            )),
            None => Some(format!("What is on “{}” cannot be brought back.", sheet.name)),
        });
    }
    let is_only_visible = book.sheets.iter().all(|other| other.id == sheet.id || other.is_hidden());
    if is_only_visible && goes_first.is_empty() {
        reversal.missing.push(format!("{}, which is the only visible one", now.title()));
    } else {
        reversal.write = Some(write);
    }
    Ok(reversal)
}

async fn plan_rebuilding(
    book: &Book,
    inverse: &WorkbookEdit,
    mut deleted: WorksheetState,
    relocation: &dyn Relocation,
    goes_first: &[&WorkbookEdit],
    keep: Keep,
) -> Result<SheetReversal> {
    let mut reversal = SheetReversal::default();
    if book.sheets.iter().any(|sheet| sheet.id == inverse.sheet.id) {
        return Ok(reversal);
    }
    let namesake = named(book, &deleted);
    if let Some(other) = namesake {
        let is_ours = goes_first.iter().any(|edit| edit.sheet.id == other.id);
        if is_ours || deleted.backup.is_none() {
            return Ok(reversal);
        }
    }
    reversal.collisions = moved_backup(book, &mut deleted, relocation, goes_first, keep).await?;
    let name = deleted.name.as_deref().unwrap_or_default();
    let owner = match namesake {
        None => SheetRef::by_name(name),
        Some(other) => match likeness(book, other, &deleted).await? {
            Likeness::Whole => return Ok(SheetReversal::default()),
            Likeness::Part => other.reference(),
            // The sheet has no id where the question is what came of an unconfirmed rebuilding.
            Likeness::Other if inverse.sheet.id.is_empty() => {
                return Ok(SheetReversal {
                    missing: vec![deleted.title()],
                    ..SheetReversal::default()
                });
            }
            Likeness::Other => {
                let message = format!("There is another sheet “{name}”. Rename it, and try again.");
                return Err(Failure::invalid(message));
            }
        },
    };
    let mut write = with_states(inverse, owner, None, Some(&deleted));
    if deleted.backup.is_none() {
        write.changes.extend(settings(inverse, &write.sheet));
    }
    reversal.write = Some(write);
    Ok(reversal)
}
