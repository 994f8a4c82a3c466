//! What a tool and a host are, and the tools that every host has. Nothing here knows which hosts exist.

mod arguments;
pub mod ask_user_question;
mod attached;
mod chart;
pub mod check;
mod context;
mod editor;
pub mod export_document;
mod host;
pub mod map_with_model;
pub mod read_attachment;
pub mod script;
mod tool;

pub use arguments::Id;
#[cfg(test)]
pub(crate) use arguments::assert_portable;
pub use attached::{AttachedTable, Excerpt};
pub use chart::ChartKind;
pub use context::{Context, Destination, Files, Mapping, Platform, Script, ScriptEvent};
pub use editor::{Editor, Made, report};
pub use export_document::Rendered;
pub use host::{Host, Reading, Switch};
pub use tool::{About, Job, Preparation, Tool};
