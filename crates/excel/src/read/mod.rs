//! Reading the workbook from Office, into the types of `model` and the states of `edit`.
//!
//! Nothing here writes, and nothing knows `plan`, `describe`, `apply` or the tools of this crate.
//! Reads go through `ask`, so that futures which are joined share one round trip.

mod addresses;
mod attached_table;
mod book;
pub mod cell_extras;
pub mod cells;
pub mod hidden;
mod join;
mod layers;
mod locate;
mod looks;
pub mod objects;
pub mod overview;
pub mod patches;
mod protection;
pub mod records;
mod referrers;
pub mod remarks;
mod request;
mod resolver;
mod sheet;
pub mod shift;
pub mod surroundings;
pub mod survey;

pub use self::addresses::{load_area, load_areas, load_optional_area};
pub use self::book::{Book, NamedArea};
pub use self::join::try_join_all;
pub(crate) use self::layers::ReadLayer;
pub use self::layers::size_layer;
pub use self::locate::{SheetRange, require_no_overlap, require_total_at_most};
pub use self::looks::Looks;
pub use self::protection::{Permission, Protection};
pub use self::request::RequestContext;
pub use self::resolver::{IndexedArea, Resolver};
pub use self::sheet::{Sheet, Used, find_sheet};
