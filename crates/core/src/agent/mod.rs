//! The agent loop as a state machine: it is given events and returns commands. It names no tool and no host.

pub mod approval;
pub mod envelope;
mod history;
mod machine;
mod protocol;
mod size;

pub use machine::Agent;
pub use protocol::{CallStatus, Command, End, Event, Output, Prepared, Update, Verdict};
pub use size::Size;

#[cfg(test)]
mod tests;
