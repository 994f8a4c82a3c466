//! Whether an action runs or asks first.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

/// The three independent facts that each tool declares about itself.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Labels {
    pub risk: Risk,
    pub changes_document: bool,
    pub has_outside_effects: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ActionKind {
    Script,
    /// An export, named by its format and destination, such as "pdf to Downloads".
    Export(String),
    BulkModelJob,
    /// An edit that Word will record entirely as tracked changes.
    Tracked,
    Ordinary,
}

/// A planned call, as far as the policy needs to know it.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub labels: Labels,
    pub kind: ActionKind,
    /// Whether the call writes something that reaches the network or runs code.
    pub reaches_out: bool,
    /// Whether it changes the document in a way that cannot be undone.
    pub is_irreversible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Run,
    Ask,
}

/// `approved` are the kinds of action that the user has approved in this turn.
pub fn decide(
    mode: Mode,
    Action { labels, kind, reaches_out, is_irreversible }: &Action,
    approved: &[ActionKind],
) -> Decision {
    let asks = match kind {
        ActionKind::Script => true,
        _ if *reaches_out || *is_irreversible => true,
        ActionKind::Export(_) => !approved.contains(kind),
        ActionKind::BulkModelJob => true,
        ActionKind::Tracked => false,
        ActionKind::Ordinary => {
            labels.has_outside_effects
                || mode == Mode::Ask && (labels.changes_document || labels.risk == Risk::High)
        }
    };
    if asks { Decision::Ask } else { Decision::Run }
}

#[cfg(test)]
mod tests {
    use super::Decision::{Ask, Run};
    use super::*;

    #[test]
    fn the_table() {
        let export = |what: &str| ActionKind::Export(what.to_owned());
        let approved = [
            ActionKind::Script,
            ActionKind::BulkModelJob,
            ActionKind::Ordinary,
            export("pdf to Downloads"),
        ];
        // The columns are the kind, the risk, "changes the document", "has outside effects",
        // "reaches out", and the decision in each mode.
        for (kind, risk, changes_document, has_outside_effects, reaches_out, expected) in [
            (ActionKind::Script, Risk::High, true, false, false, [Ask, Ask]),
            (ActionKind::Ordinary, Risk::Low, true, false, true, [Ask, Ask]),
            (ActionKind::Tracked, Risk::Medium, true, false, true, [Ask, Ask]),
            (export("csv to Downloads"), Risk::High, false, true, false, [Ask, Ask]),
            (export("pdf to a folder"), Risk::High, false, true, false, [Ask, Ask]),
            (export("pdf to Downloads"), Risk::High, false, true, false, [Run, Run]),
            (ActionKind::BulkModelJob, Risk::Medium, true, false, false, [Ask, Ask]),
            (ActionKind::Tracked, Risk::Medium, true, false, false, [Run, Run]),
            (ActionKind::Ordinary, Risk::Low, true, false, false, [Ask, Run]),
            (ActionKind::Ordinary, Risk::High, false, false, false, [Ask, Run]),
            (ActionKind::Ordinary, Risk::Low, false, false, false, [Run, Run]),
        ] {
            let action = Action {
                labels: Labels { risk, changes_document, has_outside_effects },
                kind,
                reaches_out,
                is_irreversible: false,
            };
            assert_eq!(
                [Mode::Ask, Mode::Accept].map(|mode| decide(mode, &action, &approved)),
                expected,
                "{action:?}"
            );
            let irreversible = Action { is_irreversible: true, ..action };
            assert_eq!(decide(Mode::Accept, &irreversible, &approved), Ask, "{irreversible:?}");
        }
    }
}
