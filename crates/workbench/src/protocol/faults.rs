//! The faults that a test can switch on.

use serde::Deserialize;

use super::{Error, Purpose, Result};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Faults {
    pub latency_ms: u64,
    pub fail_write: Option<FailWrite>,
    pub busy: Option<Busy>,
    pub hang: Option<Batches>,
    pub cell_edit: bool,
    /// A member, such as `Body.getOoxml`, that throws.
    pub fail_member: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FailWrite {
    after: usize,
    #[serde(default = "once")]
    times: usize,
    code: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Busy {
    #[serde(default = "once")]
    times: usize,
    on: Batches,
}

fn once() -> usize {
    1
}

/// The batches that a fault applies to.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Batches {
    Any,
    Write,
}

impl Batches {
    pub fn include(self, purpose: Purpose) -> bool {
        purpose == Purpose::Write || (purpose == Purpose::Read && self == Self::Any)
    }
}

impl Faults {
    /// Whether the write that follows `done` others in its batch may go ahead. A failure uses up
    /// one of its `times`.
    pub(super) fn admit_write(&mut self, done: usize) -> Result<()> {
        let Some(fault) =
            self.fail_write.as_mut().filter(|fault| fault.times > 0 && fault.after == done)
        else {
            return Ok(());
        };
        fault.times -= 1;
        let message = "The write failed (a fault that was switched on).";
        Err(fault
            .code
            .clone()
            .map_or_else(|| Error::general(message), |code| Error::new(code, message)))
    }

    /// Whether a batch may start. A refusal uses up one of the busy fault's `times`.
    pub(super) fn admit_batch(&mut self, purpose: Purpose) -> Result<()> {
        let Some(fault) =
            self.busy.as_mut().filter(|fault| fault.times > 0 && fault.on.include(purpose))
        else {
            return Ok(());
        };
        fault.times -= 1;
        Err(Error::new("ServiceNotAvailable", "The service is unavailable."))
    }
}
