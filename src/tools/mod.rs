//! What a tool and a host are. Nothing here knows which ones exist.

mod arguments;
mod editor;
mod host;
mod tool;

pub use editor::{Editor, Made, report};
pub use host::{Host, Reading};
pub use tool::{About, Context, Preparation, Tool};

#[cfg(test)]
pub(crate) use arguments::assert_portable;
