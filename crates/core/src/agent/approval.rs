//! Whether an action runs or asks first.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[default]
    Ask,
    Accept,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    Low,
    Medium,
    High,
}

/// Three independent facts about a tool.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Labels {
    pub risk: Risk,
    pub changes_document: bool,
    pub has_outside_effects: bool,
}

/// A planned call, as far as the policy needs to know it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Action {
    pub labels: Labels,
    /// It writes something that reaches the network or runs code.
    pub reaches_out: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Run,
    Ask,
}

pub fn decide(mode: Mode, Action { labels, reaches_out }: Action) -> Decision {
    let always_asks = reaches_out || labels.has_outside_effects;
    let is_edit = labels.changes_document || labels.risk == Risk::High;
    if always_asks || (is_edit && mode == Mode::Ask) { Decision::Ask } else { Decision::Run }
}

#[cfg(test)]
mod tests {
    use super::Decision::{Ask, Run};
    use super::*;

    #[test]
    fn the_table() {
        // Risk, changes the document, has outside effects, reaches out; then the decision in each mode.
        for (risk, changes_document, has_outside_effects, reaches_out, expected) in [
            (Risk::Low, true, false, true, [Ask, Ask]),
            (Risk::High, false, true, false, [Ask, Ask]),
            (Risk::Low, true, false, false, [Ask, Run]),
            (Risk::High, false, false, false, [Ask, Run]),
            (Risk::Low, false, false, false, [Run, Run]),
        ] {
            let action = Action { labels: Labels { risk, changes_document, has_outside_effects }, reaches_out };
            assert_eq!([Mode::Ask, Mode::Accept].map(|mode| decide(mode, action)), expected, "{action:?}");
        }
    }
}
