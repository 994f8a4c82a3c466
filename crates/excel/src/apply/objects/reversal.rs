//! Plans the way back from an edit of an object, as a merge with how the object is now.

use std::slice;

use deskhand_base::Result;
use deskhand_base::changes::{BeforeAfter, Fact, Keep};
use deskhand_base::text::list;

use crate::edit::objects::{
    DefinedName, MergedAreas, ObjectEdit, ObjectKind, WorkbookObject, WorksheetState,
};
use crate::edit::{CellContents, PatchBuilder, SheetChange, WorkbookEdit};
use crate::model::a1::Area;
use crate::model::cell::{Cell, Content};
use crate::model::formula;
use crate::model::text::same_name;
use crate::read::objects::{self, ObjectLocation};
use crate::read::{RequestContext, patches};

#[derive(Default)]
pub struct ObjectReversal {
    /// These start from how things are now, and are written in this order.
    pub writes: Vec<SheetChange>,
    pub collisions: Vec<Fact>,
    /// The object's title, if it is gone.
    pub missing: Option<String>,
}

/// `made` is one of the changes of `edit`, and both are at their present addresses.
pub async fn reversal(
    request: &RequestContext,
    edit: &WorkbookEdit,
    made: &SheetChange,
    goes_first: &[&WorkbookEdit],
    keep: Keep,
) -> Result<ObjectReversal> {
    let Some(object) = made.object().filter(|object| !object.is_empty()) else {
        return Ok(ObjectReversal::default());
    };
    let is_on_same_sheet = |change: &&SheetChange| {
        change.sheet.id == made.sheet.id || change.sheet.name == made.sheet.name
    };
    let later = goes_first.iter().flat_map(|edit| &edit.changes).filter(is_on_same_sheet);
    let mut object = object.clone();
    for later in later.filter_map(SheetChange::object) {
        if !later.meets(&object) {
            continue;
        }
        // Mostly, what it is like once the later edit has gone back cannot be known yet.
        if object.presence().before || later.adds_or_deletes() {
            return Ok(ObjectReversal::default());
        }
        object = object.followed_by(later);
    }
    let location = ObjectLocation::new(request, &made.sheet);
    let mut reversal = ObjectReversal::default();
    let missing = |object: &ObjectEdit| ObjectReversal {
        missing: Some(object.title()),
        ..Default::default()
    };
    if object.kind == ObjectKind::DefinedName
        && let BeforeAfter { before: None, after: Some(added) } = object.states::<DefinedName>()?
    {
        match &objects::successors(&location, &added).await?[..] {
            [] => {}
            // It may as well be a new name of the user's, so they are asked.
            [name] => {
                let renamed = DefinedName { name: name.clone(), ..added };
                let (what, after) = (object.title(), "removed".to_owned());
                reversal.collisions.push(Fact { what, before: renamed.title(), after });
                if keep == Keep::Theirs {
                    return Ok(reversal);
                }
                object = ObjectEdit::new(None, Some(&renamed));
            }
            _ => return Ok(missing(&object)),
        }
    }
    let Some(mut rebased) = objects::rebase(&object.inverse(), &location).await? else {
        return Ok(missing(&object));
    };
    reversal.collisions.append(&mut rebased.collisions);
    let mut write = rebased.keeping(keep);
    match write.kind {
        ObjectKind::MergedAreas => {
            let ours = Vec::from_iter(goes_first.iter().copied().chain([edit]));
            write = spare_covered_cells(&location, &write, &ours, keep, &mut reversal).await?;
        }
        ObjectKind::DefinedName if !write.presence().after => {
            let users = new_users(request, &object, &write, goes_first).await?;
            let stays = users.is_some() && keep == Keep::Theirs;
            reversal.collisions.extend(users);
            if stays {
                return Ok(reversal);
            }
        }
        ObjectKind::Worksheet if goes_first.is_empty() => {
            write = unless_name_is_taken(&location, write, &mut reversal).await?;
        }
        _ => {}
    }
    if !write.is_empty() {
        reversal.writes.push(SheetChange::new(made.sheet.clone(), write));
    }
    Ok(reversal)
}

/// Merging destroys what is typed in the cells that it covers. If that is to go, it is cleared by a
/// change of its own, so that redo brings it back.
async fn spare_covered_cells(
    location: &ObjectLocation,
    write: &ObjectEdit,
    ours: &[&WorkbookEdit],
    keep: Keep,
    reversal: &mut ObjectReversal,
) -> Result<ObjectEdit> {
    let BeforeAfter { before: Some(now), after: Some(mut wanted) } =
        write.states::<MergedAreas>()?
    else {
        return Ok(write.clone());
    };
    let added: Vec<Area> = wanted.missing_from(&now).collect();
    let Some(around) = added.iter().copied().reduce(Area::union) else { return Ok(write.clone()) };
    let covering = |at| added.iter().find(|merge| merge.contains(at) && merge.first != at);
    let sheet = location.sheet();
    let filled = patches::build(CellContents, &sheet, around, |at, cell| {
        let is_covered = cell.content != Content::Empty && covering(at).is_some();
        is_covered.then(|| cell.with_content(Content::Empty))
    });
    let mut cleared = PatchBuilder::new(CellContents);
    for cell in filled.await?.deltas() {
        let mut written = ours.iter().flat_map(|edit| edit.changed_cells());
        let Some(merge) = covering(cell.at) else { continue };
        if written.any(|own| own.after.content == cell.before.content) {
            continue;
        }
        reversal.collisions.push(Fact {
            what: cell.at.to_string(),
            before: cell.before.label(ours.last().map(|edit| edit.date_system).unwrap_or_default()),
            after: format!("merged into {}", merge.first),
        });
        if keep == Keep::Ours {
            cleared.push(cell.at, cell.before, cell.after);
        } else {
            wanted.merges.retain(|other| other != merge);
        }
    }
    let cleared = SheetChange::new(location.owner.clone(), cleared.finish());
    reversal.writes.extend(Some(cleared).filter(SheetChange::does_something));
    Ok(ObjectEdit::new(Some(&now), Some(&wanted)))
}

/// The collision, if somebody else's formulas have come to use a name that `made` added.
async fn new_users(
    request: &RequestContext,
    made: &ObjectEdit,
    write: &ObjectEdit,
    goes_first: &[&WorkbookEdit],
) -> Result<Option<Fact>> {
    let (Some(DefinedName { user_count: Some(then), .. }), Some(DefinedName { name, .. })) =
        (made.states()?.after, write.states()?.before)
    else {
        return Ok(None);
    };
    let uses_it = |cell: &Cell| {
        cell.content.formula().is_some_and(|text| formula::uses_name(text, slice::from_ref(&name)))
    };
    let written = goes_first.iter().flat_map(|edit| edit.changed_cells());
    let ours = written.filter(|cell| uses_it(&cell.after) && !uses_it(&cell.before)).count();
    let users = objects::name_users(request, &name).await?;
    Ok((users.len() > then + ours).then(|| Fact {
        what: format!("The formulas that use {name}"),
        before: list(users, 10),
        after: "#NAME?".to_owned(),
    }))
}

/// A sheet cannot get its name back while another has it.
async fn unless_name_is_taken(
    location: &ObjectLocation,
    write: ObjectEdit,
    reversal: &mut ObjectReversal,
) -> Result<ObjectEdit> {
    let BeforeAfter { before: Some(now), after: Some(wanted) } =
        write.states::<WorksheetState>()?
    else {
        return Ok(write);
    };
    let Some(name) = wanted.name.as_ref().filter(|_| wanted.name != now.name) else {
        return Ok(write);
    };
    let sheets = location.request.sheets().await?;
    if !sheets.iter().any(|sheet| sheet.id != location.owner.id && same_name(&sheet.name, name)) {
        return Ok(write);
    }
    reversal.missing = Some(format!("The name “{name}”, which another sheet has"));
    Ok(ObjectEdit::new(Some(&now), Some(&WorksheetState { name: now.name.clone(), ..wanted })))
}
