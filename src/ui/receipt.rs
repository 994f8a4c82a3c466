//! What a turn did to the document, from the journal.

use deskhand_base::changes::{Direction, EntryStatus, Line, Place, UndoPromise};
use leptos::prelude::*;

use super::Within;

#[component]
pub fn ReceiptView(within: Within) -> impl IntoView {
    let (journal, is_busy) =
        within.chat.with_value(|chat| (chat.journal.clone(), RwSignal::from(chat.is_busy.clone())));
    let (id, end) = within.turn.with_value(|turn| (turn.id, turn.end.clone()));
    let receipt = Memo::new(move |_| journal.with(|journal| journal.receipt(id)));
    let is_shown = Memo::new(move |_| {
        end.get().is_some() && receipt.with(|receipt| !receipt.lines.is_empty())
    });
    // One button stays in place from Undo to Redo, and so keeps the focus. Both show only for a turn half undone.
    let button = move |direction: Signal<Direction>| {
        let label = move || if direction.get() == Direction::Undo { "Undo" } else { "Redo" };
        let reverse = move |_| {
            within.chat.get_value().reverse(within.turn.get_value(), direction.get_untracked())
        };
        view! { <button class="button" aria-disabled=move || is_busy.get().to_string() on:click=reverse>{label}</button> }
    };
    let first = Signal::derive(move || {
        if receipt.with(|it| it.can_undo) { Direction::Undo } else { Direction::Redo }
    });
    view! {
        <Show when=move || is_shown.get()>
            <section class="receipt" aria-label="Receipt">
                <div class="lines">
                    {move || receipt.with(|it| it.nothing_changed).then(|| view! { <p class="nothing">"Nothing was changed."</p> })}
                    <ul>{move || receipt.get().lines.into_iter().map(|it| line(within, it)).collect_view()}</ul>
                </div>
                <div class="actions">
                    <Show when=move || receipt.with(|it| it.can_undo || it.can_redo)>{button(first)}</Show>
                    <Show when=move || receipt.with(|it| it.can_undo && it.can_redo)>{button(Signal::stored(Direction::Redo))}</Show>
                </div>
            </section>
        </Show>
    }
}

fn line(within: Within, Line { label, places, details, status, undo }: Line) -> impl IntoView {
    let class = match status {
        EntryStatus::Applied => "applied",
        EntryStatus::Undone => "undone",
        EntryStatus::Writing | EntryStatus::Partial | EntryStatus::Failed(_) => "amiss",
    };
    let places = places
        .into_iter()
        .map(|Place { label, reference }| view! { <li>{within.place(label, reference)}</li> });
    view! {
        <li class=class>
            <p><strong>{label}</strong> ": " {status.sentence()}</p>
            <ul class="places">{places.collect_view()}</ul>
            {details.into_iter().map(|detail| view! { <p>{detail}</p> }).collect_view()}
            {(undo != UndoPromise::Exact).then(|| view! { <p class="promise">{undo.sentence()}</p> })}
        </li>
    }
}
