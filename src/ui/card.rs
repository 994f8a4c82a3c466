//! The approval card. Apart from the technical details, nothing on it was written by the model.

use deskhand_core::agent::Verdict;
use deskhand_core::changes::{Change, Direction, Proposal, UndoPromise};
use deskhand_core::providers::Call;
use deskhand_core::text::list;
use leptos::html::Section;
use leptos::prelude::*;

use super::Within;
use super::composer::Draft;
use super::preview::ChangeView;
use crate::chat::Question;

#[component]
pub fn CardView(within: Within, question: Question, draft: Draft) -> impl IntoView {
    let (card, reason) = (NodeRef::<Section>::new(), RwSignal::new(String::new()));
    // The card takes the focus, and not Approve, so that no stray Enter approves.
    Effect::new(move |_| _ = card.get().filter(|_| draft.is_empty()).map(|card| card.focus()));
    let answer = move |verdict| {
        within.chat.with_value(|chat| chat.answer(verdict));
        draft.focus();
    };
    let (title, body, yes, no) = match question {
        Question::Change { proposal, call } => {
            (proposal.label.clone(), change(within, proposal, call, reason).into_any(), "Approve", "Reject")
        }
        Question::Reversal { direction, overwrites, missing } => {
            let yes = if direction == Direction::Undo { "Undo anyway" } else { "Redo anyway" };
            (
                "The document has changed since".to_owned(),
                reversal(within, overwrites, missing).into_any(),
                yes,
                "Keep it as it is",
            )
        }
    };
    view! {
        <section class="card" node_ref=card tabindex="-1" aria-labelledby="card-title">
            <h2 id="card-title">{title}</h2>
            {body}
            <div class="actions">
                <button class="button primary" on:click=move |_| answer(Verdict::Approve)>{yes}</button>
                <button class="button" on:click=move |_| answer(Verdict::Reject { reason: reason.get_untracked() })>{no}</button>
            </div>
        </section>
    }
}

fn changes(within: Within, changes: Vec<Change>) -> impl IntoView {
    let changes = changes.into_iter().map(|change| view! { <ChangeView within change /> }).collect_view();
    view! { <ul class="changes" tabindex="0" aria-label="Before and after">{changes}</ul> }
}

fn change(within: Within, proposal: Proposal, call: Call, reason: RwSignal<String>) -> impl IntoView {
    let reaches = (!proposal.reaches.is_empty()).then(|| {
        view! {
            <div class="warning reaches">
                "This can send data out of the document, or run code:"
                <pre tabindex="0">{proposal.reaches.join("\n")}</pre>
            </div>
        }
    });
    let arguments = call.parse_arguments().map_or(call.arguments, |arguments| format!("{arguments:#}"));
    view! {
        {changes(within, proposal.changes)}
        {reaches}
        {proposal.warnings.into_iter().map(|warning| view! { <p class="warning">{warning}</p> }).collect_view()}
        <p class=if proposal.undo == UndoPromise::Exact { "promise" } else { "promise warning" }>{proposal.undo.sentence()}</p>
        <details>
            <summary>"Technical details"</summary>
            <pre tabindex="0">{format!("{}\n{arguments}", call.name)}</pre>
        </details>
        <input type="text" dir="auto" aria-label="Reason for rejecting" placeholder="Reason for rejecting (optional)" bind:value=reason />
    }
}

fn reversal(within: Within, overwrites: Vec<Change>, missing: Vec<String>) -> impl IntoView {
    view! {
        {(!overwrites.is_empty()).then(|| view! { <p class="warning">"Going on overwrites a later edit:"</p> {changes(within, overwrites)} })}
        {(!missing.is_empty()).then(|| view! { <p class="warning">{list(missing, 10)} " cannot be found any more, and will be left out."</p> })}
    }
}
