//! What a turn did to the document, from the journal.

use deskhand_agent::End;
use deskhand_base::changes::{Direction, EntryStatus, Receipt, ReceiptLine, UndoPromise};
use deskhand_session::LinkSource;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::TurnContext;

#[component]
pub fn ReceiptView(context: TurnContext, end: RwSignal<Option<End>>) -> impl IntoView {
    let is_busy = RwSignal::from(context.state().is_busy.clone());
    let receipt = Memo::new(move |_| context.state().receipt(context.turn));
    let is_shown = Memo::new(move |_| end.get().is_some() && !receipt.read().lines.is_empty());
    let can_undo = move || receipt.read().can_undo;
    let can_redo = move || receipt.read().can_redo;
    let button = move |direction: Signal<Direction>| {
        let label = move || if direction.get() == Direction::Undo { "Undo" } else { "Redo" };
        let reverse = move |event: MouseEvent| {
            // Undo can turn into Redo between the two clicks of a double click.
            if event.detail() < 2 {
                context.state().chat.clone().reverse(context.turn, direction.get_untracked());
            }
        };
        view! {
            <button class="button" aria-disabled=move || is_busy.get().to_string() on:click=reverse>
                {label}
            </button>
        }
    };
    // The first button stays in place from Undo to Redo, and so keeps the focus. The second shows
    // only for a turn that is half undone.
    let first = Signal::derive(move || if can_undo() { Direction::Undo } else { Direction::Redo });
    let second = Signal::stored(Direction::Redo);
    let lines =
        move || receipt.get().lines.into_iter().map(|one| line(context, one)).collect_view();
    view! {
        <Show when=move || is_shown.get()>
            <section class="receipt" aria-label="Receipt">
                <div class="lines">
                    <Show when=move || receipt.read().nothing_changed>
                        <p class="nothing">{Receipt::NOTHING_CHANGED}</p>
                    </Show>
                    <ul>{lines}</ul>
                </div>
                <div class="actions">
                    <Show when=move || can_undo() || can_redo()>{button(first)}</Show>
                    <Show when=move || can_undo() && can_redo()>{button(second)}</Show>
                </div>
            </section>
        </Show>
    }
}

fn line(context: TurnContext, line: ReceiptLine) -> impl IntoView {
    let ReceiptLine { entry, label, places, details, status, undo } = line;
    let class = match status {
        EntryStatus::Applied | EntryStatus::Reversing(_) => "applied",
        EntryStatus::Undone => "undone",
        _ => "amiss",
    };
    let place = |place| view! { <li>{context.place(LinkSource::Receipt(entry), place)}</li> };
    let detail = |detail| view! { <p class="detail">{detail}</p> };
    let is_inexact = undo != UndoPromise::Exact;
    view! {
        <li class=class>
            <p><strong>{label}</strong> ": " <span class="outcome">{status.sentence()}</span></p>
            <ul class="places">{places.into_iter().map(place).collect_view()}</ul>
            {details.into_iter().map(detail).collect_view()}
            {is_inexact.then(|| view! { <p class="promise">{undo.sentence()}</p> })}
        </li>
    }
}
