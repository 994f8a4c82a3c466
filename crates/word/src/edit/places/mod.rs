//! Knowing a paragraph by its words and its neighbours, as Word has no lasting id for one.
//!
//! A write keeps a [`StoryOutline`] of each story that it touches. A [`Trail`] leads from there to
//! the document as it is now.
//!
//! Paragraphs that are tracked as deleted do not count here. An *index* counts all paragraphs of a
//! story, and a *position* only the others.

mod crossing;
mod matching;
mod outline;
mod parts;
mod trail;
mod trails;
mod written;

pub use self::crossing::{Move, outline_after};
pub use self::outline::{Entry, Slot, StoryOutline};
pub use self::parts::{Found, KEPT_NEIGHBOURS, Part};
pub use self::trail::Trail;
pub use self::trails::{StoryTrail, Trails};
pub use self::written::written_ranges;
