//! What a tool and a host are, and the tools that every host has. Nothing here knows which hosts
//! exist.

mod arguments;
pub mod ask_user_question;
mod attached;
mod chart;
mod context;
mod editor;
pub mod export_document;
mod host;
pub mod map_with_model;
pub mod read_attachment;
mod registry;
pub mod script;
pub mod self_test;
mod tool;

pub use arguments::Id;
pub use attached::{AttachedTable, Excerpt};
pub use chart::ChartKind;
pub use context::{
    Attachments, BulkModel, Context, Destination, Device, Estimate, RunningCall, Script,
};
pub use editor::{Editor, Made, WriteOutcome, Written, report};
pub use export_document::Rendered;
pub use host::{DocumentState, Host, HostInfo, Reference, Switch};
pub use registry::ToolRegistry;
pub use tool::{About, Job, Preparation, Tool};
