//! What a host provides so that a script's writes can be undone.
//!
//! A batch goes to Office in *parts*. Before each, the recorder reads what the part may change. A
//! *stretch* of one or more parts ends with a second reading, and the difference goes into the
//! journal as ordinary edits.

use deskhand_base::Result;
use futures::future::{LocalBoxFuture, ready};

use super::{Location, Record, Relay, Step};

pub type Pending<'a, T> = LocalBoxFuture<'a, Result<T>>;

/// The first steps of a batch, which can go to Office together.
pub struct Part {
    /// The number of steps, which is at least one.
    pub length: usize,
    /// What they take from the document and write elsewhere, and that can reach outside.
    pub reaches: Vec<String>,
}

/// A part that has gone to Office, which may have stopped at any of its steps.
pub struct Sent<'a> {
    pub steps: &'a [Step],
    pub has_failed: bool,
    /// The places of its writes, if the recorder [wants them](Recorder::witnesses).
    pub places: Vec<Location>,
}

pub trait Recorder {
    /// Chooses the next part. It is called again after a card, and also once recording is given up.
    fn next_part<'a>(
        &'a mut self,
        steps: &'a [Step],
        _relay: &'a mut Relay,
        _record: &'a Record,
    ) -> Pending<'a, Part> {
        Box::pin(ready(Ok(Part { length: steps.len(), reaches: Vec::new() })))
    }

    /// Reads what the part that was last chosen may change. It starts a stretch if none is open.
    fn watch<'a>(&'a mut self, steps: &'a [Step], record: &'a mut Record) -> Pending<'a, ()>;

    /// Whether the places of writes are to be read as they are made. That lets a recorder which
    /// reads the whole document tell the script's changes from the user's.
    fn witnesses(&self) -> bool {
        false
    }

    /// Takes note of a part that was watched, and tells `record` of the writes that it leaves out.
    fn sent(&mut self, sent: Sent, record: &mut Record);

    /// Ends the stretch, if one is open, and gives `record` its edits.
    fn close<'a>(&'a mut self, record: &'a mut Record) -> Pending<'a, ()>;
}
