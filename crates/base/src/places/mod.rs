//! Knowing a place by its content. Rows, columns, paragraphs and slides are all *lines* in a
//! sequence, and an [`Alignment`] says where each line of an earlier sequence is in a later one.

mod alignment;
mod anchors;
mod line;
mod matching;
mod rising_run;
mod stretch;
#[cfg(test)]
mod tests;

pub use self::anchors::ALIKE;
pub use self::line::{Line, Outline};
pub use alignment::{Alignment, Whereabouts};
pub use rising_run::longest_rising_run;
