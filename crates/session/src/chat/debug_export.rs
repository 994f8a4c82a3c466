//! A chat as Markdown, for a bug report.

use deskhand_agent::End;
use deskhand_base::text::clip;

use super::{CallRow, Chat, Item, LogLine, Turn};

/// A call's arguments and its result are each cut to this length.
const MAX_CALL_TEXT_LENGTH: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum ExportDetail {
    Everything,
    /// Any message, reply or notice can quote the document, so only their lengths are given.
    NoDocumentText,
}

impl ExportDetail {
    fn show(self, text: &str) -> String {
        match self {
            Self::Everything => fenced(text),
            Self::NoDocumentText => format!("({} characters left out)", text.chars().count()),
        }
    }
}

impl Chat {
    pub fn debug_export(&self, detail: ExportDetail) -> String {
        let preferences = &self.services.preferences;
        let settings = preferences.settings();
        let mut about = vec![
            format!("Deskhand {} in {}", env!("CARGO_PKG_VERSION"), self.host().info().name),
            format!("Approval: {:?}", settings.mode),
        ];
        if let Some(connection) = settings.connection() {
            let protocol = connection.protocol.name();
            about.push(format!(
                "Model: {} over {protocol}, effort {:?}",
                connection.label(),
                connection.effort
            ));
        }
        preferences.redact(&export(about, &self.log.borrow(), &self.turns(), detail))
    }
}

/// The text in a code fence that it cannot close.
fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{text}\n{fence}")
}

/// `about` are lines on the pane and its settings.
fn export(mut about: Vec<String>, log: &[LogLine], turns: &[Turn], detail: ExportDetail) -> String {
    let items = || turns.iter().flat_map(|turn| &turn.items);
    let replies = items().filter(|item| matches!(item, Item::Text(_))).count();
    let calls = items().filter(|item| matches!(item, Item::Call(_))).count();
    about.push(format!(
        "Messages: {} from the user, {replies} from the assistant; {calls} tool calls",
        turns.len()
    ));
    let facts: Vec<String> = about.iter().map(|line| format!("- {line}")).collect();
    let log: Vec<String> =
        log.iter().map(|LogLine { time, text }| format!("{time} {text}")).collect();
    let mut blocks = vec![
        "# Deskhand Debug Export".to_owned(),
        facts.join("\n"),
        "## Log".to_owned(),
        fenced(&log.join("\n")),
        "## Messages".to_owned(),
    ];
    for (turn, number) in turns.iter().zip(1..) {
        let end = turn.end.map_or("not ended", End::name);
        blocks.push(format!("### Turn {number} ({}, {end})", turn.size.name()));
        blocks.extend(["**User**".to_owned(), detail.show(&turn.message)]);
        if !turn.reasoning.is_empty() {
            let reasoning = detail.show(&turn.reasoning);
            blocks.push(format!(
                "<details><summary>Reasoning</summary>\n\n{reasoning}\n\n</details>"
            ));
        }
        blocks.extend(turn.items.iter().flat_map(|item| item_blocks(item, detail)));
    }
    blocks.join("\n\n") + "\n"
}

fn item_blocks(item: &Item, detail: ExportDetail) -> Vec<String> {
    match item {
        Item::Text(text) => vec!["**Assistant**".to_owned(), detail.show(text)],
        Item::Notice(text) => vec!["**Notice**".to_owned(), detail.show(text)],
        Item::Call(CallRow { call, title, outcome, .. }) => {
            let status = outcome.as_ref().map_or("running", |outcome| outcome.status.name());
            let arguments = clip(&call.arguments, MAX_CALL_TEXT_LENGTH);
            let mut blocks = vec![
                format!("**Call: {title}** ({status})"),
                detail.show(&format!("{} {arguments}", call.name)),
            ];
            if let Some(outcome) = outcome {
                blocks.push(detail.show(&clip(&outcome.result, MAX_CALL_TEXT_LENGTH)));
            }
            blocks
        }
    }
}

#[cfg(test)]
mod tests {
    use deskhand_agent::CallStatus;
    use deskhand_agent::providers::Call;

    use super::*;
    use crate::CallOutcome;

    #[test]
    fn the_text_is_there_in_one_version_and_nowhere_in_the_other() {
        let secret = || "SECRET ``` </details>".to_owned();
        let call = Item::Call(CallRow {
            call: Call { id: secret(), name: secret(), arguments: "x".repeat(900) },
            title: "Edit text".into(),
            was_asked: true,
            outcome: Some(CallOutcome { status: CallStatus::Done, result: secret() }),
        });
        let items = vec![Item::Text(secret()), call, Item::Notice(secret())];
        let turns = [Turn { message: secret(), reasoning: secret(), items, ..Turn::default() }];

        let whole = export(Vec::new(), &[], &turns, ExportDetail::Everything);
        assert!(whole.starts_with(
            "# Deskhand Debug Export\n\n\
             - Messages: 1 from the user, 1 from the assistant; 1 tool calls"
        ));
        let reasoning =
            "<details><summary>Reasoning</summary>\n\n````\nSECRET ``` </details>\n````";
        assert!(whole.contains(reasoning));
        assert!(whole.contains(&format!(" {}…", "x".repeat(499))));
        let bare = export(Vec::new(), &[], &turns, ExportDetail::NoDocumentText);
        assert!(!bare.contains("SECRET") && bare.contains("**Call: Edit text** (done)"));
    }
}
