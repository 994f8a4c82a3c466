//! Tracked changes and comments.

pub mod accept_reject;
pub mod changes;
pub mod comments;
pub mod revisions;
