//! Reading the state of each kind of object in `edit::objects`.

mod chart;
mod conditional_formats;
mod defined_name;
mod filter;
mod merged_areas;
mod picture;
mod pivot;
mod print_setup;
mod sheet_order;
mod slicer;
mod table;
mod validation;
mod worksheet;

use deskhand_base::changes::BeforeAfter;
use deskhand_base::{Failure, Result};

pub use self::conditional_formats::rule_format;
pub use self::defined_name::{name_users, successors};
pub use self::merged_areas::find_merges;
pub use self::picture::shape_names;
pub use self::sheet_order::order_of;
pub use self::slicer::slicer_items;
pub use self::validation::find_validations;
pub use self::worksheet::referring_cells;
use super::{RequestContext, Sheet};
use crate::bindings::{NamedItemCollection, Range};
use crate::edit::SheetChange;
use crate::edit::objects::{
    ObjectEdit, PresentState, Rebased, WatchedField, WorkbookObject, with_state_type,
};
use crate::model::a1::Address;
use crate::model::text::same_name;
use crate::model::workbook::SheetRef;

pub(crate) trait ReadObject: WorkbookObject {
    /// The present state of an object, or `None` if it is not there. `known` are states that
    /// identify it: those before and after an edit, which may have renamed it.
    async fn read(location: &ObjectLocation, known: &[Self]) -> Result<Option<Self>>;

    /// The present state of the object that this state identifies, if it is on the sheet.
    async fn find_on(self, sheet: &Sheet) -> Result<Option<Self>> {
        Self::read(&ObjectLocation::on(sheet), &[self]).await
    }

    /// Like [`Self::find_on`], for an object that has to be there.
    async fn read_on(self, sheet: &Sheet) -> Result<Self> {
        let absent = Failure::host(format!("{} cannot be read.", self.title()));
        self.find_on(sheet).await?.ok_or(absent)
    }
}

/// The sheet, or the workbook, that an object belongs to. The sheet is asked for only when it is
/// needed, because Excel fails the batch on one that is yet to be added.
pub struct ObjectLocation {
    pub request: RequestContext,
    pub owner: SheetRef,
}

impl ObjectLocation {
    pub fn new(request: &RequestContext, owner: &SheetRef) -> Self {
        Self { request: request.clone(), owner: owner.clone() }
    }

    pub fn on(sheet: &Sheet) -> Self {
        Self::new(&sheet.request, &sheet.reference())
    }

    pub fn sheet(&self) -> Sheet {
        self.request.assume_sheet(&self.owner)
    }

    /// The range of an address with a sheet, such as `Sales!A1:B2`.
    pub fn range(&self, address: &str) -> Option<Range> {
        let Address { sheet, area } = Address::parse(address)?;
        Some(self.request.assume_sheet(&SheetRef::by_name(&sheet?)).range(area))
    }

    pub fn defined_names(&self) -> NamedItemCollection {
        if self.owner.is_workbook() {
            self.request.workbook.names()
        } else {
            self.sheet().handle.names()
        }
    }
}

/// The edit from the start of `planned` to how its object is now.
pub async fn measure(planned: &ObjectEdit, location: &ObjectLocation) -> Result<ObjectEdit> {
    Ok(planned.ending_in(&read_present(planned, location).await?))
}

/// Merges an edit with how its object is now. The answer is `None` if the object is gone.
pub async fn rebase(edit: &ObjectEdit, location: &ObjectLocation) -> Result<Option<Rebased>> {
    edit.rebased(&read_present(edit, location).await?)
}

async fn read_present(edit: &ObjectEdit, location: &ObjectLocation) -> Result<PresentState> {
    with_state_type!(edit.kind, State => read_as::<State>(&edit.identifying(), location).await)
}

async fn read_as<T: ReadObject>(
    edit: &ObjectEdit,
    location: &ObjectLocation,
) -> Result<PresentState> {
    let BeforeAfter { before, after } = edit.states::<T>()?;
    let known: Vec<T> = before.into_iter().chain(after).collect();
    if known.is_empty() {
        return Ok(PresentState::new(None::<T>));
    }
    // The box keeps the futures of all kinds out of the caller's own.
    Ok(PresentState::new(Box::pin(T::read(location, &known)).await?))
}

/// A change that does nothing, and so lets undo restore a field of the object that `identity`
/// identifies if Excel changes it.
pub async fn watch<T: ReadObject>(
    location: &ObjectLocation,
    identity: T,
    field: WatchedField,
) -> Result<SheetChange> {
    let now = T::read(location, &[identity]).await?;
    let edit = ObjectEdit::new(now.as_ref(), now.as_ref()).watching(field);
    Ok(SheetChange::new(location.owner.clone(), edit))
}

/// What an object is found by.
struct Identity<'a> {
    id: &'a Option<String>,
    name: &'a str,
}

/// The item of a collection, with its id and name, that has the id of one of the `known` states, or
/// else the name.
fn find_item<H, T>(
    mut items: Vec<(H, (String, String))>,
    known: &[T],
    identify: fn(&T) -> Identity,
) -> Option<(H, (String, String))> {
    let known: Vec<Identity> = known.iter().map(identify).collect();
    let by_id =
        |wanted: &Identity| items.iter().position(|(_, (id, _))| wanted.id.as_ref() == Some(id));
    let by_name =
        |wanted: &Identity| items.iter().position(|(_, (_, name))| same_name(wanted.name, name));
    let index = known.iter().find_map(by_id).or_else(|| known.iter().find_map(by_name))?;
    Some(items.swap_remove(index))
}
