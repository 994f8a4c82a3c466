//! A card that waits for the user. On one for approval, only a script and the technical details are the model's words.

use deskhand_agent::providers::Call;
use deskhand_agent::{Choice, Pause, Verdict};
use deskhand_base::changes::{Change, Direction, Proposal, UndoPromise};
use deskhand_base::text::list;
use leptos::ev::MouseEvent;
use leptos::html::Section;
use leptos::prelude::*;

use super::Within;
use super::preview::ChangeView;
use super::questions::questions;
use crate::chat::{Answer, Question};

#[component]
pub fn CardView(within: Within, question: Question) -> impl IntoView {
    let (card, draft, reason) =
        (NodeRef::<Section>::new(), within.frame.draft, RwSignal::new(String::new()));
    // The card takes the focus, and not Approve, so that no stray Enter approves.
    Effect::new(move |_| _ = card.get().filter(|_| draft.is_empty()).map(|card| card.focus()));
    let answer = move |answer| {
        within.chat.with_value(|chat| chat.answer(answer));
        draft.focus();
    };
    // The next card can appear under the pointer, so the second half of a double click approves nothing.
    let approve = move |event: MouseEvent| {
        _ = (event.detail() < 2).then(|| answer(Answer::Verdict(Verdict::Approve)))
    };
    let verdicts = move |yes: &'static str, no: &'static str| {
        view! {
            <div class="actions">
                <button class="button primary" on:click=approve>{yes}</button>
                <button class="button" on:click=move |_| answer(Answer::Verdict(Verdict::Reject { reason: reason.get_untracked() }))>{no}</button>
            </div>
        }
    };
    let (kind, title, body) = match question {
        Question::Change { proposal, call } => (
            "approval",
            proposal.label.clone(),
            (change(within, proposal, call, reason), verdicts("Approve", "Reject")).into_any(),
        ),
        Question::Reversal { direction, overwrites, missing } => {
            let yes = if direction == Direction::Undo { "Undo anyway" } else { "Redo anyway" };
            (
                "approval",
                "The document has changed since".to_owned(),
                (reversal(within, overwrites, missing), verdicts(yes, "Keep it as it is"))
                    .into_any(),
            )
        }
        Question::Choices(asked) => {
            ("questions", "The model asks".to_owned(), questions(asked, answer).into_any())
        }
        Question::Pause(Pause::Steps(steps)) => (
            "pause",
            format!("This turn has taken {steps} steps"),
            pause("100 more steps", answer).into_any(),
        ),
        Question::Pause(Pause::Tokens(used)) => (
            "pause",
            format!("This turn has used {used} tokens, which reaches your cap"),
            pause("as many tokens again", answer).into_any(),
        ),
    };
    view! {
        <section class="card" data-kind=kind node_ref=card tabindex="-1" aria-labelledby="card-title">
            <h2 id="card-title">{title}</h2>
            {body}
        </section>
    }
}

fn changes(within: Within, changes: Vec<Change>) -> impl IntoView {
    (!changes.is_empty()).then(|| {
        let changes =
            changes.into_iter().map(|change| view! { <ChangeView within change /> }).collect_view();
        view! { <ul class="changes" tabindex="0" aria-label="Before and after">{changes}</ul> }
    })
}

/// Characters that would reorder the text around them, or not show, are spelt out.
fn plainly(code: &str) -> String {
    let is_deceptive = |c| matches!(c, '\r' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    code.replace("\r\n", "\n")
        .chars()
        .map(|c| if is_deceptive(c) { c.escape_unicode().to_string() } else { c.to_string() })
        .collect()
}

fn change(
    within: Within,
    proposal: Proposal,
    call: Call,
    reason: RwSignal<String>,
) -> impl IntoView {
    let reaches = (!proposal.reaches.is_empty()).then(|| {
        view! {
            <div class="warning reaches">
                "This can send data out of the document, or run code:"
                <pre class="whole">{plainly(&proposal.reaches.join("\n"))}</pre>
            </div>
        }
    });
    let arguments =
        call.parse_arguments().map_or(call.arguments, |arguments| format!("{arguments:#}"));
    view! {
        {changes(within, proposal.changes)}
        {proposal.script.map(|script| view! { <pre class="whole script">{plainly(&script)}</pre> })}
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
        {(!overwrites.is_empty()).then(|| view! { <p class="warning">"Going on overwrites a later edit:"</p> })}
        {changes(within, overwrites)}
        {(!missing.is_empty()).then(|| view! { <p class="warning">{list(missing, 10)} " cannot be found any more, and will be left out."</p> })}
    }
}

fn pause(more: &'static str, answer: impl Fn(Answer) + Copy + 'static) -> impl IntoView {
    let button = move |class: &'static str, name: &'static str, choice| view! { <button class=class on:click=move |_| answer(Answer::Choice(choice))>{name}</button> };
    view! {
        <p class="promise">"Continue allows " {more} ". Wrap up allows one last reply, without changes."</p>
        <div class="actions">
            {button("button primary", "Continue", Choice::Continue)} {button("button", "Wrap up", Choice::WrapUp)} {button("button", "Cancel", Choice::Cancel)}
        </div>
    }
}
