//! A card that waits for the user. On one for approval, only a script and the technical details are
//! the model's words.

use deskhand_agent::providers::Call;
use deskhand_agent::{Choice, Pause, Verdict};
use deskhand_base::changes::{Change, Direction, Proposal, UndoPromise};
use deskhand_session::{Answer, Doubt, Question};
use leptos::ev::MouseEvent;
use leptos::html::Section;
use leptos::prelude::*;

use super::TurnContext;
use super::preview::ChangeView;
use super::questions::questions;

#[component]
pub fn CardView(context: TurnContext, question: Question) -> impl IntoView {
    let card = NodeRef::<Section>::new();
    let draft = context.frame.draft;
    let reason = RwSignal::new(String::new());
    // The card takes the focus, and not Approve, so that no stray Enter approves.
    Effect::new(move || {
        if let Some(card) = card.get()
            && draft.is_empty()
        {
            card.focus().ok();
        }
    });
    let answer = move |answer| {
        context.state().chat.answer(answer);
        draft.focus();
    };
    let reject = move || Answer::Verdict(Verdict::Reject { reason: reason.get_untracked() });
    let button = move |class: &'static str, name: String, choice: Box<dyn Fn() -> Answer>| {
        let choose = move |event: MouseEvent| {
            // The next card can appear under the pointer, so a double click answers only once.
            if event.detail() < 2 {
                answer(choice());
            }
        };
        view! { <button class=class on:click=choose>{name}</button> }
    };
    let verdicts = move |yes: String, overwrite: Option<String>, no: &'static str| {
        view! {
            <div class="actions">
                {button("button primary", yes, Box::new(|| Answer::Verdict(Verdict::Approve)))}
                {overwrite.map(|name| button("button", name, Box::new(|| Answer::Overwrite)))}
                {button("button", no.to_owned(), Box::new(reject))}
            </div>
        }
    };
    let title = question.title();
    let kind = match question {
        Question::Change { .. } | Question::Reversal { .. } => "approval",
        Question::Choices(_) => "questions",
        Question::Pause(_) => "pause",
    };
    let body = match question {
        Question::Change { proposal, call } => {
            let actions = verdicts("Approve".to_owned(), None, "Reject");
            (change(context, proposal, call, reason), actions).into_any()
        }
        Question::Reversal { direction, doubt } => {
            let verb = if direction == Direction::Undo { "Undo" } else { "Redo" };
            let (yes, overwrite) = if doubt.collisions.is_empty() {
                (format!("{verb} the rest"), None)
            } else {
                (format!("{verb} and keep my edits"), Some(format!("{verb} anyway")))
            };
            let actions = verdicts(yes, overwrite, "Keep it as it is");
            (reversal(context, verb, doubt), actions).into_any()
        }
        Question::Choices(asked) => questions(asked, answer).into_any(),
        Question::Pause(Pause::Steps(_)) => pause("100 more steps", answer).into_any(),
        Question::Pause(Pause::Tokens(_)) => pause("as many tokens again", answer).into_any(),
    };
    view! {
        <section
            class="card"
            data-kind=kind
            node_ref=card
            tabindex="-1"
            aria-labelledby="card-title"
        >
            <h2 id="card-title">{title}</h2>
            {body}
        </section>
    }
}

fn changes(context: TurnContext, changes: Vec<Change>) -> Option<impl IntoView> {
    if changes.is_empty() {
        return None;
    }
    let changes = changes.into_iter().map(|change| view! { <ChangeView context change /> });
    let changes = changes.collect_view();
    Some(view! { <ul class="changes" tabindex="0" aria-label="Before and after">{changes}</ul> })
}

/// The code, with the characters spelt out that would not show or would reorder those around them.
fn plainly(code: &str) -> String {
    let mut plain = String::new();
    for character in code.replace("\r\n", "\n").chars() {
        match character {
            '\r' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => {
                plain.extend(character.escape_unicode());
            }
            _ => plain.push(character),
        }
    }
    plain
}

fn reaches(reaches: &[String]) -> Option<impl IntoView + use<>> {
    if reaches.is_empty() {
        return None;
    }
    Some(view! {
        <div class="warning reaches">
            "This can send data out of the document, or run code:"
            <pre class="whole">{plainly(&reaches.join("\n"))}</pre>
        </div>
    })
}

fn change(
    context: TurnContext,
    proposal: Proposal,
    call: Call,
    reason: RwSignal<String>,
) -> impl IntoView {
    let arguments =
        call.parse_arguments().map_or(call.arguments, |arguments| format!("{arguments:#}"));
    let script = |script: String| view! { <pre class="whole script">{plainly(&script)}</pre> };
    let warning = |warning| view! { <p class="warning">{warning}</p> };
    let promise = if proposal.undo == UndoPromise::Exact { "promise" } else { "promise warning" };
    view! {
        {changes(context, proposal.changes)}
        {proposal.script.map(script)}
        {reaches(&proposal.reaches)}
        {proposal.warnings.into_iter().map(warning).collect_view()}
        <p class=promise>{proposal.undo.sentence()}</p>
        <details>
            <summary>"Technical details"</summary>
            <pre tabindex="0">{format!("{}\n{arguments}", call.name)}</pre>
        </details>
        <input
            type="text"
            dir="auto"
            aria-label="Reason for rejecting"
            placeholder="Reason for rejecting (optional)"
            bind:value=reason
        />
    }
}

fn reversal(context: TurnContext, verb: &'static str, doubt: Doubt) -> impl IntoView {
    let on_collisions = format!("This was edited later. “{verb} anyway” would change it so:");
    let on_missing = doubt.on_missing();
    let collisions = doubt.collisions;
    view! {
        {(!collisions.is_empty()).then(|| view! { <p>{on_collisions}</p> })}
        {changes(context, collisions)}
        {on_missing.map(|sentence| view! { <p class="warning">{sentence}</p> })}
    }
}

fn pause(more: &'static str, answer: impl Fn(Answer) + Copy + 'static) -> impl IntoView {
    let button = move |class: &'static str, name: &'static str, choice| {
        let choose = move |_| answer(Answer::Choice(choice));
        view! { <button class=class on:click=choose>{name}</button> }
    };
    view! {
        <p class="promise">
            "Continue allows " {more} ". Wrap up allows one last reply, without changes."
        </p>
        <div class="actions">
            {button("button primary", "Continue", Choice::Continue)}
            {button("button", "Wrap up", Choice::WrapUp)}
            {button("button", "Cancel", Choice::Cancel)}
        </div>
    }
}
