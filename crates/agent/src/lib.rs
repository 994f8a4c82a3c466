//! The model's side of a turn: the loop, the providers' wire formats, bulk jobs and the Markdown of
//! replies. Nothing here does IO, or names a tool or a host.

pub mod bulk;
mod machine;
pub mod markdown;
pub mod providers;

pub use machine::*;
