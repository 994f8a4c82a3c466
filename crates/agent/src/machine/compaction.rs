//! Making room in the model's context: the history becomes one message, with a summary and the
//! current request.
//!
//! Even the latest step goes into that message as text, because its reasoning may not be replayed
//! after a new start, and some providers refuse a call in progress without its reasoning.

use super::envelope;
use super::history::BYTES_PER_TOKEN;
use super::state::{Agent, EarlierWork};
use super::{Command, Update};
use crate::providers::{Finish, Message, Reply};
use deskhand_base::model_types::Snapshot;

/// The system prompt for [`Command::Summarise`].
pub const PROMPT: &str = include_str!("compaction.md");

/// The share of the context above which the history is compacted before the next request.
const FULL_PERCENT: u64 = 80;
const MAX_COMPACTIONS_IN_A_ROW: u32 = 3;

impl Agent {
    /// The tokens of the next request, and the most that fit, where that is known.
    pub fn fullness(&self) -> (u64, Option<u64>) {
        let configured = self.turn.rules.context.map(u64::from);
        (
            self.memory.history.tokens(),
            configured.into_iter().chain(self.memory.overflowed_at).min(),
        )
    }

    pub(super) fn is_nearly_full(&self) -> bool {
        let (tokens, context) = self.fullness();
        self.turn.compactions == 0
            && self.history().len() > 1
            && context.is_some_and(|context| tokens > context / 100 * FULL_PERCENT)
    }

    /// Answers the provider's word that the request does not fit. It gives `None` where shortening
    /// cannot help any more.
    pub(super) fn overflowed(&mut self) -> Option<Command> {
        if self.turn.compactions >= MAX_COMPACTIONS_IN_A_ROW {
            // The user has to enlarge the context, after which the learned size is wrong.
            self.memory.overflowed_at = None;
            return None;
        }
        let tokens = self.memory.history.tokens();
        self.memory.overflowed_at =
            Some(self.memory.overflowed_at.map_or(tokens, |known| known.min(tokens)));
        Some(self.compact())
    }

    pub(super) fn compact(&mut self) -> Command {
        self.turn.compactions += 1;
        let (_, context) = self.fullness();
        let bytes = (context.unwrap_or_default() / 2).min(150_000) as usize * BYTES_PER_TOKEN;
        if self.history().len() > 1 {
            Command::Summarise(transcript(self.history(), bytes))
        } else {
            self.compacted(&Reply::default(), &[])
        }
    }

    /// Replaces the history with one message. Where the model gave no summary, the shortened
    /// transcript stands in for one.
    pub(super) fn compacted(&mut self, reply: &Reply, done: &[String]) -> Command {
        let (_, context) = self.fullness();
        let free = context.unwrap_or_default().saturating_sub(self.memory.history.prefix_tokens());
        // Each further compaction in a row has half the room of the one before.
        let room = ((free / 2).min(20_000) as usize * BYTES_PER_TOKEN).max(1_200)
            >> (self.turn.compactions - 1);
        let history = self.history();
        let last_reply =
            history.iter().rposition(|message| matches!(message, Message::Assistant { .. }));
        let latest_start = match last_reply {
            Some(index) if self.turn.has_called => index,
            _ => history.len(),
        };
        let (older, latest) = history.split_at(latest_start);
        if history.len() > 1 {
            let is_usable = matches!(reply.finish, Finish::Complete | Finish::Length)
                && reply.calls.is_empty()
                && !reply.text.trim().is_empty();
            let summary = if is_usable { reply.text.clone() } else { transcript(older, room / 4) };
            let changes = if done.is_empty() { "Nothing.".to_owned() } else { done.join("\n") };
            let latest_step = transcript(latest, room / 3);
            self.turn.earlier = EarlierWork { summary, changes, latest_step };
            self.updates.push(Update::Notice(
                "Older steps were summarised, to make room in the model's context.".to_owned(),
            ));
        }
        let EarlierWork { summary, changes, latest_step } = &self.turn.earlier;
        let earlier = format!(
            "The chat was shortened. Carry on with the request below, from where this record \
             ends.\n\n# Summary\n{}\n\n# Changes already made, from the journal\n{}\n\n# The \
             latest step\n{}",
            shorten(summary, room / 4),
            shorten(changes, (room / 4).max(1_000)),
            shorten(latest_step, room / 3),
        );
        let Snapshot { state, selection } = &self.turn.snapshot;
        let snapshot = Snapshot {
            state: shorten(state, room / 4),
            selection: selection.as_ref().map(|selection| shorten(selection, room / 8)),
        };
        let earlier =
            if summary.is_empty() { String::new() } else { envelope::earlier_work(&earlier) };
        let files = envelope::attachments(&shorten(&self.memory.files.join("\n\n"), room / 4));
        let message =
            earlier + &files + &envelope::user_message(&snapshot, &[], &self.turn.message);
        self.memory.history.restart(message);
        Command::CallModel
    }
}

/// The messages as a text of about `bytes`. Each gets an equal share, and a short one leaves the
/// rest of its share to the others.
fn transcript(messages: &[Message], bytes: usize) -> String {
    let entry = |message: &Message| match message {
        Message::User { text, .. } => format!("User: {text}"),
        Message::Result { text, .. } => format!("Result: {text}"),
        Message::Assistant { text, calls, .. } => {
            calls.iter().fold(format!("Assistant: {text}"), |entry, call| {
                format!("{entry}\nCall: {} {}", call.name, call.arguments)
            })
        }
    };
    let entries: Vec<String> = messages.iter().map(entry).collect();
    let mut lengths: Vec<usize> = entries.iter().map(String::len).collect();
    lengths.sort_unstable();
    let mut left = bytes;
    let mut share = usize::MAX;
    for (shorter, &length) in lengths.iter().enumerate() {
        if length > left / (lengths.len() - shorter) {
            share = left / (lengths.len() - shorter);
            break;
        }
        left -= length;
    }
    let shortened: Vec<String> =
        entries.iter().map(|entry| shorten(entry, share.max(120))).collect();
    shorten(&shortened.join("\n"), bytes)
}

/// Keeps the start and the end: a message ends with the user's own words, and a list with what is
/// newest.
fn shorten(text: &str, bytes: usize) -> String {
    const GAP: &str = " […] ";
    if text.len() <= bytes {
        return text.to_owned();
    }
    let half = bytes.saturating_sub(GAP.len()) / 2;
    format!(
        "{}{GAP}{}",
        &text[..text.floor_char_boundary(half)],
        &text[text.ceil_char_boundary(text.len() - half)..]
    )
}
