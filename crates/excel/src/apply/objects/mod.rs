//! Getting each kind of object in `edit::objects` from one state to another.

mod chart;
mod conditional_formats;
mod defined_name;
mod filter;
mod merged_areas;
mod picture;
mod pivot;
mod print_setup;
mod reversal;
mod sheet_order;
pub mod sheet_rebuilding;
mod sheet_references;
pub mod sheets;
mod slicer;
mod table;
mod validation;
mod worksheet;

use deskhand_base::Result;
use deskhand_base::changes::BeforeAfter;

pub use self::reversal::reversal;
use crate::edit::objects::{ObjectEdit, WorkbookObject, with_state_type};
use crate::read::objects::ObjectLocation;

trait WriteObject: WorkbookObject {
    /// Queues the writes that lead from one state to the other. `None` is the object's absence.
    fn queue(location: &ObjectLocation, from: Option<&Self>, to: Option<&Self>);
}

pub fn queue_object_edit(edit: &ObjectEdit, location: &ObjectLocation) -> Result<()> {
    if edit.is_empty() {
        return Ok(());
    }
    with_state_type!(edit.kind, State => queue_as::<State>(edit, location))
}

fn queue_as<T: WriteObject>(edit: &ObjectEdit, location: &ObjectLocation) -> Result<()> {
    let BeforeAfter { before, after } = edit.states::<T>()?;
    T::queue(location, before.as_ref(), after.as_ref());
    Ok(())
}

/// A field of `to`, if it is known and differs from that of `from`.
fn changed<'a, T, V: PartialEq>(
    from: Option<&T>,
    to: &'a T,
    field: fn(&T) -> &Option<V>,
) -> Option<&'a V> {
    let wanted = field(to).as_ref()?;
    let present = from.and_then(|from| field(from).as_ref());
    if present == Some(wanted) { None } else { Some(wanted) }
}
