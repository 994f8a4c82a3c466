//! What a screen reader hears of a turn or an undo: that it has begun, that it waits, and how it
//! ended. It never hears the stream.

use std::rc::Rc;

use deskhand_agent::markdown::plain;
use deskhand_base::changes::TurnId;
use deskhand_base::text::clip;
use deskhand_session::{Chat, Item};
use leptos::prelude::*;

use crate::state::ChatState;

const MAX_REPLY_LENGTH: usize = 1_000;

/// The turn at work.
struct Work {
    turn: TurnId,
    /// How many items it had when the work began. For an undo or a redo, that is all of them.
    earlier_items: usize,
}

#[component]
pub fn Announcer(state: Rc<ChatState>) -> impl IntoView {
    let said = RwSignal::new(String::new());
    let mut work = None;
    Effect::new(move |_| {
        let chat = &state.chat;
        said.set(match state.working_on() {
            Some(_) if state.card.read().is_some() => "A card waits for your answer.".to_owned(),
            Some(turn) => {
                let earlier_items =
                    chat.turns().get(turn.index()).map_or(0, |turn| turn.items.len());
                work.get_or_insert(Work { turn, earlier_items });
                "Working…".to_owned()
            }
            None => work.take().and_then(|work| outcome(chat, work)).unwrap_or_default(),
        });
    });
    view! { <p class="unseen" aria-live="polite" aria-atomic="true">{said}</p> }
}

/// The words after the last call, and then the receipt.
fn outcome(chat: &Chat, Work { turn, earlier_items }: Work) -> Option<String> {
    let mut told = Vec::new();
    for item in chat.turns().get(turn.index())?.items.iter().skip(earlier_items).rev() {
        match item {
            Item::Text(text) => told.push(clip(&plain(text), MAX_REPLY_LENGTH)),
            Item::Notice(notice) => told.push(notice.clone()),
            Item::Call(_) => break,
        }
    }
    told.reverse();
    for line in chat.receipt(turn).lines {
        told.push(format!("{}: {}", line.label, line.status.sentence()));
    }
    let told = told.join(" ");
    Some(if told.is_empty() { "Ended.".to_owned() } else { told })
}
