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
pub use self::merged_areas::find_merges;
pub use self::picture::shape_names;
pub use self::sheet_order::order_of;
pub use self::slicer::slicer_items;
pub use self::validation::find_validations;
use super::{RequestContext, Sheet};
use crate::bindings::{NamedItemCollection, Range};
use crate::edit::SheetChange;
use crate::edit::objects::{ObjectEdit, WatchedField, WorkbookObject, with_state_type};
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
    with_state_type!(planned.kind, State => measure_as::<State>(planned, location).await)
}

async fn measure_as<T: ReadObject>(
    planned: &ObjectEdit,
    location: &ObjectLocation,
) -> Result<ObjectEdit> {
    let BeforeAfter { before, after } = planned.states::<T>()?;
    let known: Vec<T> = before.into_iter().chain(after).collect();
    if known.is_empty() {
        return Ok(planned.ending_absent());
    }
    // The box keeps the futures of all kinds out of the caller's own.
    Ok(planned.ending_in(Box::pin(T::read(location, &known)).await?))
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

/// The item of a collection that has the name of one of the `known` states.
fn find_item<H, T>(
    items: Vec<(H, String)>,
    known: &[T],
    name_of: fn(&T) -> &str,
) -> Option<(H, String)> {
    items.into_iter().find(|(_, name)| known.iter().any(|state| same_name(name_of(state), name)))
}
