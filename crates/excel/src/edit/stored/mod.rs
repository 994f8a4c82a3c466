//! Excel's edits as a chat stores them, and the conversions to and from the working types.
//!
//! Saved chats depend on every key, variant name and tuple here. What is inside `Packed` is
//! postcard, so there they depend on the order of fields and variants too. Fingerprints are hashes
//! of this JSON. None of that may change without a new format, whereas the working types may change
//! freely. The bindings' enums are stored by Office's own names.

mod cells;
mod edit;
mod objects;
mod outline;
mod surroundings;
#[cfg(test)]
mod tests;

pub use self::cells::{Band, Cell, Content, Delta, Line, Look};
pub use self::edit::BookEdit;
pub use self::objects::{
    Chart, Conditional, Filter, Merges, Name, Order, Picture, Pivot, Print, Slicer, Tab, Table,
    Validation, field_key,
};
pub use self::outline::Outline;
pub use self::surroundings::{KeyRows, Surroundings};

/// A plain loop compiles to less code than `collect`, which tries to reuse the allocation.
fn convert_all<T, U: From<T>>(all: Vec<T>) -> Vec<U> {
    let mut converted = Vec::with_capacity(all.len());
    for item in all {
        converted.push(item.into());
    }
    converted
}
