//! What a screen reader hears of a turn or an undo: that it has begun, that it waits, and how it ended. Never the stream.

use std::rc::Rc;

use deskhand_agent::markdown::plain;
use deskhand_base::changes::Line;
use deskhand_base::text::clip;
use leptos::prelude::*;

use crate::chat::{Chat, Item, Turn};

const LONGEST_REPLY: usize = 1_000;

#[component]
pub fn Announcer(chat: Rc<Chat>) -> impl IntoView {
    // The turn at work, and whether it had ended before: then this is its Undo or Redo.
    let (said, mut working) = (RwSignal::new(String::new()), None);
    Effect::new(move |_| {
        let turn = |id: usize| chat.turns.with_untracked(|turns| turns.get(id).cloned());
        said.set(match chat.working_on() {
            Some(_) if chat.card.with(Option::is_some) => {
                "A card waits for your answer.".to_owned()
            }
            Some(id) => {
                let id = id.0 as usize;
                working.get_or_insert_with(|| {
                    (id, turn(id).map_or(0, |turn| turn.items.with_untracked(Vec::len)))
                });
                "Working…".to_owned()
            }
            None => {
                let ended = working.take().and_then(|(id, heard)| turn(id).zip(Some(heard)));
                ended
                    .map(|(turn, heard)| untrack(|| outcome(&chat, &turn, heard)))
                    .unwrap_or_default()
            }
        });
    });
    view! { <p class="unseen" aria-live="polite" aria-atomic="true">{said}</p> }
}

fn outcome(chat: &Chat, turn: &Turn, heard: usize) -> String {
    let items = turn.items.get();
    let closing =
        items[heard..].rsplit(|item| matches!(item, Item::Call(_))).next().unwrap_or_default();
    let words = closing.iter().filter_map(|item| match item {
        Item::Text(text) => Some(clip(&plain(&text.read()), LONGEST_REPLY)),
        Item::Notice(notice) => Some(notice.clone()),
        Item::Call(_) => None,
    });
    let receipt = chat.journal.read().receipt(turn.id);
    let lines = receipt
        .lines
        .iter()
        .map(|Line { label, status, .. }| format!("{label}: {}", status.sentence()));
    let told = Vec::from_iter(words.chain(lines)).join(" ");
    if told.is_empty() { "Ended.".to_owned() } else { told }
}
