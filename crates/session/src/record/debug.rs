//! A chat as Markdown, for a bug report.

use super::{ChatRecord, ItemRecord, LogLine};
use crate::agent::End;
use crate::text::clip;

const LONGEST_ARGUMENTS: usize = 500;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Everything,
    /// Any message, reply or notice can quote the document, so only their lengths are given.
    NoDocumentText,
}

/// In a fence that it cannot close.
fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    format!("{0}\n{text}\n{0}", "`".repeat(longest.max(2) + 1))
}

/// `about` are lines on the pane and its settings.
pub fn debug_export(chat: &ChatRecord, about: &[String], detail: Detail) -> String {
    let shown = |text: &str| {
        if detail == Detail::Everything {
            fenced(text)
        } else {
            format!("({} characters left out)", text.chars().count())
        }
    };
    let items = |is: fn(&&ItemRecord) -> bool| {
        chat.turns.iter().flat_map(|turn| &turn.items).filter(is).count()
    };
    let (replies, calls) = (
        items(|item| matches!(item, ItemRecord::Text(_))),
        items(|item| matches!(item, ItemRecord::Call { .. })),
    );
    let counts = format!(
        "Messages: {} from the user, {replies} from the assistant; {calls} tool calls",
        chat.turns.len()
    );
    let log: Vec<String> =
        chat.log.iter().map(|LogLine { time, text }| format!("{time} {text}")).collect();

    let facts = about
        .iter()
        .chain([&counts])
        .map(|line| format!("- {line}"))
        .collect::<Vec<_>>()
        .join("\n");
    let mut blocks = vec![
        "# Deskhand Debug Export".to_owned(),
        facts,
        "## Log".to_owned(),
        fenced(&log.join("\n")),
        "## Messages".to_owned(),
    ];
    for (turn, number) in chat.turns.iter().zip(1..) {
        let end = turn.end.map_or("not ended", End::name);
        blocks.extend([
            format!("### Turn {number} ({}, {end})", turn.size.name()),
            "**User**".to_owned(),
            shown(&turn.message),
        ]);
        if !turn.reasoning.is_empty() {
            blocks.push(format!(
                "<details><summary>Reasoning</summary>\n\n{}\n\n</details>",
                shown(&turn.reasoning)
            ));
        }
        for item in &turn.items {
            match item {
                ItemRecord::Text(text) => blocks.extend(["**Assistant**".to_owned(), shown(text)]),
                ItemRecord::Notice(text) => blocks.extend(["**Notice**".to_owned(), shown(text)]),
                ItemRecord::Call { call, title, outcome, .. } => {
                    blocks.push(format!(
                        "**Call: {title}** ({})",
                        outcome.as_ref().map_or("running", |(status, _)| status.name())
                    ));
                    blocks.push(shown(&format!(
                        "{} {}",
                        call.name,
                        clip(&call.arguments, LONGEST_ARGUMENTS)
                    )));
                    blocks.extend(
                        outcome.iter().map(|(_, result)| shown(&clip(result, LONGEST_ARGUMENTS))),
                    );
                }
            }
        }
    }
    blocks.join("\n\n") + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agent::CallStatus;
    use crate::providers::Call;
    use crate::record::TurnRecord;

    #[test]
    fn the_text_is_there_in_one_version_and_nowhere_in_the_other() {
        let secret = || "SECRET ``` </details>".to_owned();
        let call = Call { id: secret(), name: secret(), arguments: "x".repeat(900) };
        let call = ItemRecord::Call {
            call,
            title: "Edit text".into(),
            was_asked: true,
            outcome: Some((CallStatus::Done, secret())),
        };
        let items = vec![ItemRecord::Text(secret()), call, ItemRecord::Notice(secret())];
        let chat = ChatRecord {
            turns: vec![TurnRecord {
                message: secret(),
                reasoning: secret(),
                items,
                ..TurnRecord::default()
            }],
            ..ChatRecord::default()
        };

        let whole = debug_export(&chat, &[], Detail::Everything);
        assert!(
            whole.starts_with(
                "# Deskhand Debug Export\n\n- Messages: 1 from the user, 1 from the assistant; 1 tool calls"
            )
        );
        assert!(whole.contains(
            "<details><summary>Reasoning</summary>\n\n````\nSECRET ``` </details>\n````"
        ));
        assert!(whole.contains(&format!(" {}…", "x".repeat(499))));
        let bare = debug_export(&chat, &[], Detail::NoDocumentText);
        assert!(!bare.contains("SECRET") && bare.contains("**Call: Edit text** (done)"));
    }
}
