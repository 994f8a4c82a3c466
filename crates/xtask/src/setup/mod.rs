//! Installs what a command needs, or names it with the command that installs it.

pub mod node;
pub mod programs;
pub mod rust;
