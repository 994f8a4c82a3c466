//! One message and all that came of it.

use deskhand_agent::providers::{Usage, dollars};
use deskhand_agent::{End, Size};
use deskhand_base::changes::Progress;
use deskhand_session::Countdown;
use leptos::prelude::*;

use super::call::CallView;
use super::card::CardView;
use super::files::sent_files;
use super::markdown::Markdown;
use super::receipt::ReceiptView;
use super::sent::Sent;
use super::{Page, Tab, TurnContext};
use crate::state::{ItemState, TurnState};

#[component]
pub fn TurnView(context: TurnContext, turn: TurnState) -> impl IntoView {
    let TurnState { id, message, files, usage, countdown, aside, .. } = turn;
    let size = RwSignal::from(turn.size);
    let reasoning = RwSignal::from(turn.reasoning);
    let items = RwSignal::from(turn.items);
    let end = RwSignal::from(turn.end);
    let card = context.state().card.clone();
    let question = Memo::new(move |_| {
        card.read().as_ref().filter(|card| card.turn == id).map(|card| card.question.clone())
    });
    let progress = context.state().progress.clone();
    let progress = Memo::new(move |_| {
        progress.get().filter(|shown| shown.turn == id).map(|shown| shown.progress)
    });
    let is_running = move || end.get().is_none() && question.read().is_none();
    let has_reasoning = Memo::new(move |_| !reasoning.read().is_empty());
    let is_thinking =
        Memo::new(move |_| is_running() && items.read().is_empty() && size.get() != Size::Direct);
    let item = move |index: usize| match items.with_untracked(|items| items[index].clone()) {
        ItemState::Text(text) => {
            let is_whole =
                Memo::new(move |_| end.get().is_some() || items.read().len() > index + 1);
            view! { <Markdown context text=text.into() is_whole /> }.into_any()
        }
        ItemState::Call(state) => view! { <CallView state /> }.into_any(),
        ItemState::Notice(notice) => view! { <p class="notice" dir="auto">{notice}</p> }.into_any(),
    };
    let reasoning_title = move || if is_thinking.get() { "thinking" } else { "reasoning" };
    view! {
        <article
            class="turn"
            data-number=id.index()
            aria-busy=move || is_running().to_string()
            data-size=move || size.get().name()
            data-end=move || end.get().map(End::name)
        >
            <p class="message" dir="auto">{message}</p>
            {sent_files(files)}
            <Show when=move || has_reasoning.get() || is_thinking.get()>
                <details class="reasoning">
                    <summary>{reasoning_title}</summary>
                    <p dir="auto">{reasoning}</p>
                </details>
            </Show>
            <For each=move || 0..items.read().len() key=|index| *index children=item />
            {move || question.get().map(|question| view! { <CardView context question /> })}
            <Show when=move || is_running() && !is_thinking.get()>
                <p class="working" aria-hidden="true"></p>
            </Show>
            {move || countdown.get().map(countdown_line)}
            {move || end.get().map(|end| next_steps(context, end))}
            <ReceiptView context end />
            {move || progress.get().map(progress_bar)}
            {move || aside.get().map(|aside| view! { <p class="aside" role="alert">{aside}</p> })}
            {move || tokens(usage.get())}
            <Sent context />
        </article>
    }
}

fn countdown_line(Countdown { seconds, cause }: Countdown) -> impl IntoView {
    view! {
        <p class="countdown" role="timer">
            {cause} "\n" <strong>"Trying again in " {seconds} " s."</strong>
        </p>
    }
}

fn progress_bar(Progress { doing, done, total }: Progress) -> impl IntoView {
    view! {
        <label class="progress">
            {format!("{doing}: {done} of {total}")} <progress max=total value=done></progress>
        </label>
    }
}

fn next_steps(context: TurnContext, end: End) -> impl IntoView {
    let settings_link = move |name: &'static str, tab| {
        let open = move |_| context.frame.page.set(Page::Settings(tab));
        view! { <button class="place" on:click=open>{name}</button> }
    };
    let resume = move |_| {
        context.frame.draft.focus();
        context.state().chat.clone().resume(context.turn);
    };
    let has_failed = end == End::Error;
    view! {
        {(end == End::Truncated).then(|| view! {
            <p class="hint">
                "Raise " {settings_link("Max tokens", Tab::Advanced)} " to allow longer replies."
            </p>
        })}
        <Show when=move || context.state().can_resume(context.turn)>
            <div class="actions">
                <button class="button" on:click=resume>
                    {if has_failed { "Retry" } else { "Continue" }}
                </button>
                {has_failed.then(|| settings_link("Open Settings", Tab::Connection))}
            </div>
        </Show>
    }
}

fn tokens(usage: Usage) -> Option<impl IntoView> {
    if usage == Usage::default() {
        return None;
    }
    let Usage { input, output, cached, cost, .. } = usage;
    let cost = cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
    let from_cache = if cached > 0 { format!(" ({cached} cached)") } else { String::new() };
    Some(view! {
        <p class="usage" data-input=input data-output=output data-cached=cached>
            {format!("Tokens: {input} in{from_cache}, {output} out{cost}")}
        </p>
    })
}
