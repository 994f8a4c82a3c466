//! Runs turns, settles the journal and stores chats. It is the only runner of plans.
//!
//! It knows no view, no browser and no particular host. It reaches the outside through [`ports`],
//! and tells of every change of its state by an event.

mod archive;
mod chat;
mod events;
pub mod ports;
mod preferences;
pub mod provider;
pub mod self_test;
mod session;
mod storage;
mod stored;

pub use archive::{Archive, Listing};
pub use chat::{
    Answer, Attached, CallOutcome, CallRow, Card, Chat, Countdown, Doubt, ExportDetail, Item,
    LinkSource, NewAttachment, Question, RequestLog, Turn, TurnChange, TurnProgress,
};
pub use events::{ChatEvent, SessionEvent};
pub use preferences::{Preferences, Settings};
pub use session::Session;
