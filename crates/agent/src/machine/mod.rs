//! The agent loop as a state machine: it is given events and returns commands. It names no tool and
//! no host, and has no clock: waiting is a command, and running out of time an event.

mod calls;
pub mod compaction;
pub mod envelope;
mod history;
mod protocol;
mod size;
mod sizing;
mod state;
mod steps;

pub use history::History;
pub use protocol::{
    CallStatus, Choice, Command, End, Event, Output, Pause, Prepared, Rules, Update, Verdict,
};
pub use size::Size;
pub use state::{Agent, Memory};

#[cfg(test)]
mod tests;
