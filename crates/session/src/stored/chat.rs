//! A chat's record, in formats 1 and 2.

use deskhand_agent as agent;
use deskhand_base::Result;
use deskhand_base::changes::TurnId;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::journal::Journal;
use super::memory::{Call, Memory};
use super::{Record, TwoFormats, convert_all, from_json, stored_enum, stored_struct, to_json};
use crate::chat::{self, CallOutcome, CallRow, ChatRecord, RequestLog, SentRequest};

#[derive(Serialize, Deserialize)]
struct Chat {
    turns: Vec<Turn>,
    memory: Memory,
    journal: Journal,
    requests: Requests,
    log: Vec<LogLine>,
    /// Format 1 lacks it.
    host_state: Option<Value>,
}

#[derive(Serialize, Deserialize)]
struct Turn {
    message: String,
    #[serde(default)]
    files: Vec<Attached>,
    size: Size,
    reasoning: String,
    items: Vec<Item>,
    usage: Usage,
    /// `None` for a turn that was running.
    end: Option<End>,
}

#[derive(Serialize, Deserialize)]
enum Item {
    Text(String),
    Call { call: Call, title: String, was_asked: bool, outcome: Option<(CallStatus, String)> },
    Notice(String),
}

#[derive(Serialize, Deserialize)]
struct Requests {
    sent: Vec<Sent>,
    last: String,
}

#[derive(Serialize, Deserialize)]
struct Sent {
    turn: u32,
    shared: usize,
    rest: String,
}

stored_struct!(Attached for chat::Attached {
    name: String = "name",
    summary: String = "summary",
    remarks: Vec<String> = "remarks",
});

stored_struct!(LogLine for chat::LogLine {
    time: String = "time",
    text: String = "text",
});

stored_struct!(Usage for agent::providers::Usage {
    input: u64 = "input",
    output: u64 = "output",
    cached: u64 = "cached",
    stored: u64 = "stored",
    cost: Option<f64> = "cost",
});

stored_enum!(Size for agent::Size {
    Direct = "Direct",
    Quick = "Quick",
    Standard = "Standard",
    Deep = "Deep",
});

stored_enum!(CallStatus for agent::CallStatus {
    Done = "Done",
    Failed = "Failed",
    Rejected = "Rejected",
    Refused = "Refused",
    Cancelled = "Cancelled",
});

stored_enum!(End for agent::End {
    Answered = "Answered",
    Truncated = "Truncated",
    Empty = "Empty",
    Refused = "Refused",
    Error = "Error",
    RepeatedFailure = "RepeatedFailure",
    Denied = "Denied",
    StepLimit = "StepLimit",
    Stopped = "Stopped",
});

pub fn write_chat(record: ChatRecord) -> String {
    to_json(&Record { format: TwoFormats::Second, value: Chat::from(record) })
}

pub fn read_chat(text: &str) -> Result<ChatRecord> {
    let Record { format, value: mut chat } = from_json::<Record<TwoFormats, Chat>>(text)?;
    if format == TwoFormats::First {
        chat.host_state = chat.journal.take_format_1_host_state();
    }
    Ok(chat.into())
}

impl From<ChatRecord> for Chat {
    fn from(chat: ChatRecord) -> Self {
        Self {
            host_state: chat.host_state,
            memory: chat.memory.into(),
            journal: chat.journal.into(),
            requests: chat.requests.into(),
            turns: convert_all(chat.turns),
            log: convert_all(chat.log),
        }
    }
}

impl From<Chat> for ChatRecord {
    fn from(chat: Chat) -> Self {
        Self {
            host_state: chat.host_state,
            memory: chat.memory.into(),
            journal: chat.journal.into(),
            requests: chat.requests.into(),
            turns: convert_all(chat.turns),
            log: convert_all(chat.log),
        }
    }
}

impl From<chat::Turn> for Turn {
    fn from(turn: chat::Turn) -> Self {
        Self {
            message: turn.message,
            reasoning: turn.reasoning,
            size: turn.size.into(),
            usage: turn.usage.into(),
            files: convert_all(turn.files),
            items: convert_all(turn.items),
            end: turn.end.map(Into::into),
        }
    }
}

impl From<Turn> for chat::Turn {
    fn from(turn: Turn) -> Self {
        Self {
            message: turn.message,
            reasoning: turn.reasoning,
            size: turn.size.into(),
            usage: turn.usage.into(),
            files: convert_all(turn.files),
            items: convert_all(turn.items),
            end: turn.end.map(Into::into),
            ..Self::default()
        }
    }
}

impl From<chat::Item> for Item {
    fn from(item: chat::Item) -> Self {
        match item {
            chat::Item::Text(text) => Self::Text(text),
            chat::Item::Notice(notice) => Self::Notice(notice),
            chat::Item::Call(CallRow { call, title, was_asked, outcome }) => {
                let outcome = outcome.map(|CallOutcome { status, result }| (status.into(), result));
                Self::Call { call: call.into(), title, was_asked, outcome }
            }
        }
    }
}

impl From<Item> for chat::Item {
    fn from(item: Item) -> Self {
        match item {
            Item::Text(text) => Self::Text(text),
            Item::Notice(notice) => Self::Notice(notice),
            Item::Call { call, title, was_asked, outcome } => {
                let outcome =
                    outcome.map(|(status, result)| CallOutcome { status: status.into(), result });
                Self::Call(CallRow { call: call.into(), title, was_asked, outcome })
            }
        }
    }
}

impl From<RequestLog> for Requests {
    fn from(requests: RequestLog) -> Self {
        Self { last: requests.last, sent: convert_all(requests.sent) }
    }
}

impl From<Requests> for RequestLog {
    fn from(requests: Requests) -> Self {
        Self { last: requests.last, sent: convert_all(requests.sent) }
    }
}

impl From<SentRequest> for Sent {
    fn from(sent: SentRequest) -> Self {
        Self { shared: sent.shared, rest: sent.rest, turn: sent.turn.0 }
    }
}

impl From<Sent> for SentRequest {
    fn from(sent: Sent) -> Self {
        Self { shared: sent.shared, rest: sent.rest, turn: TurnId(sent.turn) }
    }
}
