//! Places in the text: how positions are counted, ranges that follow edits, and finding and reading
//! text.

pub mod anchors;
pub mod atoms;
pub mod live_ranges;
pub mod range;
pub mod search;
pub mod story;
pub mod text;
pub mod user;
