//! Tables of records, held and worked on in the pane. Only `frame` reads from Excel.

mod attached;
mod condition;
mod frame;
mod join;
mod profile;
mod query;
mod steps;

pub use deskhand_base::text::parse_value::is_number;

pub use self::condition::{Scalar, order};
pub use self::frame::{Frame, Row, fold, locate_records};
pub use self::join::Join;
pub use self::query::Query;
pub use self::steps::{Step, Tally};
