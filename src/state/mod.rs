//! The session's state as signals, and what the pane holds besides: a half-filled form, and the
//! files that wait for the next message.

mod chat;
mod connection_form;
pub mod launcher;
mod pane;
mod pending_attachments;
mod ports;
mod preferences;
mod self_test;
mod turn;

pub use self::chat::ChatState;
pub use self::connection_form::{ConnectionForm, FormStatus};
pub use self::pane::{LoadHost, OpenedBy, Pane, StartupError};
pub use self::pending_attachments::{PendingAttachments, PendingFile, ReadingState};
pub use self::preferences::Preferences;
pub use self::turn::{CallState, ItemState, TurnState};
