//! Reads how much of a change is in the workbook. The result, the *landed* change, leads from the
//! planned one's start to what is there, and is empty if nothing has happened.

use deskhand_base::Result;
use deskhand_office::Class;
use futures::future::try_join;

use crate::bindings::Range;
use crate::describe::read_back::ReadBack;
use crate::edit::{ChangeKind, Delta, MergeLayer, Patch, PatchBuilder, SheetChange};
use crate::model::a1::Area;
use crate::read::objects::{self, ObjectLocation};
use crate::read::{ReadLayer, RequestContext, Sheet, patches};

pub struct MeasuredChange {
    pub landed: SheetChange,
    pub has_hidden_rows: bool,
}

/// A change as it was read back.
pub struct Outcome {
    pub landed: SheetChange,
    /// What is still to do, from what is there.
    pub unwritten: SheetChange,
    /// The part of the plan whose cells are neither as they were nor as planned.
    pub surprise: SheetChange,
    /// Like `landed`, with the cells that have not changed too, if those were asked for.
    pub whole: Option<SheetChange>,
    pub read_back: ReadBack,
}

pub async fn measure_change(
    request: &RequestContext,
    planned: &SheetChange,
) -> Result<MeasuredChange> {
    let (outcome, has_hidden_rows) =
        try_join(outcome(request, planned, false), hides_rows(request, planned)).await?;
    Ok(MeasuredChange { landed: outcome.landed, has_hidden_rows })
}

pub async fn outcome(
    request: &RequestContext,
    planned: &SheetChange,
    wants_whole: bool,
) -> Result<Outcome> {
    let owner = &planned.sheet;
    let sheet = || request.assume_sheet(owner);
    let mut read_back = ReadBack::default();
    let mut outcome = match &planned.kind {
        ChangeKind::Contents(patch) => {
            let record = &mut |cell: &_, now: &_| read_back.record(cell, now);
            of_patch(patch, &sheet(), wants_whole, record).await?
        }
        ChangeKind::Formats(patch) => {
            of_patch(patch, &sheet(), wants_whole, &mut |_, _| ()).await?
        }
        ChangeKind::Sizes(patch) => of_patch(patch, &sheet(), wants_whole, &mut |_, _| ()).await?,
        ChangeKind::Object(edit) => {
            // A sheet without an id does not exist, and so neither does anything on it.
            let landed = if owner.id.is_empty() && !owner.is_workbook() {
                edit.ending_absent()
            } else {
                objects::measure(edit, &ObjectLocation::new(request, owner)).await?
            };
            Outcome {
                unwritten: SheetChange::new(owner.clone(), edit.rest_after(&landed)),
                landed: SheetChange::new(owner.clone(), landed),
                surprise: planned.clone(),
                whole: None,
                read_back: ReadBack::default(),
            }
        }
    };
    outcome.read_back = read_back;
    Ok(outcome)
}

type Observer<'a, V> = &'a mut dyn FnMut(&Delta<V>, &V);

/// A cell is unwritten only if it still has its before. Any other value is what Excel made of ours.
async fn of_patch<L: MergeLayer + ReadLayer>(
    planned: &Patch<L>,
    sheet: &Sheet,
    wants_whole: bool,
    observe: Observer<'_, L::Value>,
) -> Result<Outcome>
where
    ChangeKind: From<Patch<L>>,
{
    let mut unwritten = PatchBuilder::like(planned);
    let mut surprise = PatchBuilder::like(planned);
    let mut whole = wants_whole.then(|| PatchBuilder::new(planned.layer.clone()));
    let landed = patches::measure(planned, sheet, |cell, now| {
        observe(cell, now);
        if *now == cell.before && !L::is_no_change(cell) {
            unwritten.push(cell.at, cell.before.clone(), cell.after.clone());
        }
        if *now != cell.before && *now != cell.after {
            surprise.push(cell.at, cell.before.clone(), cell.after.clone());
        }
        if let Some(whole) = &mut whole {
            whole.push(cell.at, cell.before.clone(), now.clone());
        }
    });
    let on_sheet = |patch: Patch<L>| SheetChange::new(sheet.reference(), patch);
    Ok(Outcome {
        landed: on_sheet(landed.await?),
        unwritten: on_sheet(unwritten.finish()),
        surprise: on_sheet(surprise.finish()),
        whole: whole.map(|whole| on_sheet(whole.finish())),
        read_back: ReadBack::default(),
    })
}

async fn hides_rows(request: &RequestContext, change: &SheetChange) -> Result<bool> {
    match change.cell_area() {
        Some(area) => has_hidden_rows(&request.assume_sheet(&change.sheet), area).await,
        None => Ok(false),
    }
}

pub async fn has_hidden_rows(sheet: &Sheet, area: Area) -> Result<bool> {
    Ok(sheet.ask(|| sheet.range(area).load(Range::ROW_HIDDEN)).await? != Some(false))
}
