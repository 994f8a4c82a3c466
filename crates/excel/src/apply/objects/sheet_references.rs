//! Brings the backup of a deleted sheet up to date with the rest of the workbook: what its formulas
//! refer to may have moved, and what referred to it may have been changed.

use deskhand_base::Result;
use deskhand_base::changes::{Change, Edit, Fact, Keep, Preview};

use crate::edit::objects::{
    DefinedName, ObjectEdit, ObjectKind, Relocation, Validations, WorkbookObject, WorksheetState,
};
use crate::edit::{CellContents, ChangeKind, Patch, PatchBuilder, SheetChange, WorkbookEdit};
use crate::model::a1::{Area, Position};
use crate::model::cell::{Cell, Content};
use crate::model::formula::DeletedSheet;
use crate::model::sorting::sort_by_key;
use crate::model::workbook::SheetRef;
use crate::plan::sheet_backup;
use crate::read::objects::{ObjectLocation, ReadObject};
use crate::read::{Book, find_sheet, patches};

struct Mender<'a> {
    book: &'a Book,
    deleted: DeletedSheet,
    relocation: &'a dyn Relocation,
    goes_first: &'a [&'a WorkbookEdit],
    keep: Keep,
    collisions: Vec<Change>,
}

/// Rewrites the backup of `state`, and gives the references that somebody else has changed since.
pub async fn moved_backup(
    book: &Book,
    state: &mut WorksheetState,
    relocation: &dyn Relocation,
    goes_first: &[&WorkbookEdit],
    keep: Keep,
) -> Result<Vec<Change>> {
    let deleted = sheet_backup::deleted_sheet(state);
    let Some(backup) = &mut state.backup else { return Ok(Vec::new()) };
    let mut mender = Mender { book, deleted, relocation, goes_first, keep, collisions: Vec::new() };
    for change in std::mem::take(backup) {
        if change.sheet.name == mender.deleted.name {
            backup.extend(mender.own(change));
        } else {
            backup.extend(mender.elsewhere(&change).await?);
        }
    }
    Ok(mender.collisions)
}

/// The deleted sheet stays as it was, while all else moves.
impl Relocation for Mender<'_> {
    fn sheet(&self, sheet: &SheetRef) -> Option<SheetRef> {
        self.relocation.sheet(sheet)
    }

    fn area(&self, sheet: &SheetRef, area: Area) -> Option<Area> {
        if sheet.name == self.deleted.name { Some(area) } else { self.relocation.area(sheet, area) }
    }

    fn cell(&self, sheet: &SheetRef, at: Position) -> Option<Position> {
        if sheet.name == self.deleted.name { Some(at) } else { self.relocation.cell(sheet, at) }
    }

    fn formula(&self, formula: &str, home: &SheetRef) -> String {
        let is_own = home.name == self.deleted.name;
        if is_own && !formula.contains('!') {
            return formula.to_owned();
        }
        let home = if is_own { SheetRef::WORKBOOK } else { home.clone() };
        let moved = self.relocation.formula(formula, &home);
        self.deleted.mended(&moved, formula).unwrap_or(moved)
    }
}

impl Mender<'_> {
    fn own(&self, SheetChange { sheet, kind }: SheetChange) -> Option<SheetChange> {
        let kind = match kind {
            ChangeKind::Contents(patch) => {
                let mut moved = PatchBuilder::new(CellContents);
                for cell in patch.deltas() {
                    let text = cell.before.content.formula().map(|text| self.formula(text, &sheet));
                    let entered = text.map_or(cell.before, |text| with_formula(&cell.after, &text));
                    moved.push(cell.at, entered.clone(), entered);
                }
                moved.finish().into()
            }
            ChangeKind::Object(object) => object.moved(&sheet, self)?.into(),
            other => other,
        };
        // Its old id may by now be that of another sheet.
        Some(SheetChange { sheet: SheetRef::by_name(&sheet.name), kind })
    }

    async fn elsewhere(&mut self, change: &SheetChange) -> Result<Option<SheetChange>> {
        let then = &change.sheet;
        let present = self.relocation.sheet(then).unwrap_or_else(|| then.clone());
        let owner = match find_sheet(&self.book.sheets, &present) {
            Some(sheet) => sheet.reference(),
            None if then.is_workbook() => SheetRef::WORKBOOK,
            None => return Ok(None),
        };
        let location = ObjectLocation::new(&self.book.request, &owner);
        let kind: Option<ChangeKind> = match &change.kind {
            ChangeKind::Contents(patch) => Some(self.cells(patch, then, &location).await?.into()),
            ChangeKind::Object(object) => match object.moved(then, self) {
                Some(moved) if moved.kind == ObjectKind::DefinedName => {
                    self.name(&moved, &location).await?.map(Into::into)
                }
                Some(moved) => validations(&moved, &location).await?.map(Into::into),
                None => None,
            },
            ChangeKind::Formats(_) | ChangeKind::Sizes(_) => None,
        };
        Ok(kind.map(|kind| SheetChange { sheet: owner, kind }))
    }

    async fn cells(
        &mut self,
        patch: &Patch<CellContents>,
        then: &SheetRef,
        location: &ObjectLocation,
    ) -> Result<Patch<CellContents>> {
        let mut saved = Vec::from_iter(patch.deltas());
        saved.retain_mut(|cell| self.cell(then, cell.at).map(|at| cell.at = at).is_some());
        sort_by_key(&mut saved, |cell| cell.at);
        saved.dedup_by_key(|cell| cell.at);
        let positions = saved.iter().map(|cell| cell.at);
        let present = patches::scattered_cells(&location.sheet(), positions).await?;
        let mut mended = PatchBuilder::new(CellContents);
        let mut facts = Vec::new();
        for (cell, now) in saved.iter().zip(present.deltas()) {
            let before = cell.before.content.as_str();
            let text = now.after.content.formula().and_then(|now| self.deleted.mended(now, before));
            let text = text.or_else(|| {
                let ours = self.formula(before, then);
                let theirs = now.after.label(self.book.date_system);
                facts.push(Fact { what: cell.at.to_string(), before: theirs, after: ours.clone() });
                (self.keep == Keep::Ours).then_some(ours)
            });
            if let Some(text) = text {
                let entered = with_formula(&now.after, &text);
                mended.push(cell.at, entered.clone(), entered);
            }
        }
        self.collide(&location.owner, Area::around(saved.iter().map(|cell| cell.at)), facts);
        Ok(mended.finish())
    }

    async fn name(
        &mut self,
        saved: &ObjectEdit,
        location: &ObjectLocation,
    ) -> Result<Option<ObjectEdit>> {
        let Some(saved) = saved.states::<DefinedName>()?.before else { return Ok(None) };
        let Some(now) = DefinedName::read(location, std::slice::from_ref(&saved)).await? else {
            return Ok(None);
        };
        let [theirs, ours] = [&now, &saved].map(|name| name.formula.clone().unwrap_or_default());
        let formula = self.deleted.mended(&theirs, &ours).or_else(|| {
            let fact = Fact { what: now.title(), before: theirs, after: ours.clone() };
            self.collide(&location.owner, None, vec![fact]);
            (self.keep == Keep::Ours).then_some(ours)
        });
        Ok(formula
            .map(|text| ObjectEdit::watching_all(&DefinedName { formula: Some(text), ..now })))
    }

    fn collide(&mut self, owner: &SheetRef, area: Option<Area>, facts: Vec<Fact>) {
        // Our own later edits there have yet to go back, so what is there tells nothing.
        let mut later = self.goes_first.iter().flat_map(|edit| &edit.changes);
        if !facts.is_empty() && !later.any(|change| change.sheet.id == owner.id) {
            let subject = facts.first().filter(|_| area.is_none()).map(|fact| fact.what.clone());
            let edit =
                WorkbookEdit { sheet: owner.clone(), area, subject, ..WorkbookEdit::default() };
            self.collisions.push(Change {
                place: edit.place(),
                preview: Preview::Table { facts, grid: None },
            });
        }
    }
}

fn with_formula(cell: &Cell, formula: &str) -> Cell {
    Cell::new(Content::Formula(formula.into()), cell.format.clone())
}

/// Rules that have lost a reference get the saved one, and all others stay.
async fn validations(saved: &ObjectEdit, location: &ObjectLocation) -> Result<Option<ObjectEdit>> {
    let Some(saved) = saved.states::<Validations>()?.before else { return Ok(None) };
    let [block] = &saved.blocks[..] else { return Ok(None) };
    let mut now = Validations::within(saved.area).read_on(&location.sheet()).await?;
    for broken in now.blocks.iter_mut().filter(|now| now.rule.to_string().contains("#REF!")) {
        broken.rule = block.part(broken.area).rule;
    }
    Ok(Some(ObjectEdit::watching_all(&now)))
}
