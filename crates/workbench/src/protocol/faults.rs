//! The faults that a test can switch on.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Faults {
    pub latency_ms: u64,
    pub fail_write: Option<FailWrite>,
    pub hang: Option<Hang>,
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
}

fn once() -> usize {
    1
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Hang {
    Any,
    Write,
}

impl Faults {
    /// Whether the write that follows `done` others in its batch fails. A failure uses up one of its `times`.
    pub(super) fn fails_write(&mut self, done: usize) -> bool {
        let due = self.fail_write.as_mut().filter(|fault| fault.times > 0 && fault.after == done);
        due.map(|fault| fault.times -= 1).is_some()
    }
}
