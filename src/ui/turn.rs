//! One message and all that came of it.

use deskhand_agent::providers::{Usage, dollars};
use deskhand_agent::{End, Size};
use deskhand_base::changes::Progress;
use leptos::prelude::*;

use super::call::CallView;
use super::card::CardView;
use super::files::sent_files;
use super::markdown::Markdown;
use super::receipt::ReceiptView;
use super::sent::Sent;
use super::{Page, Tab, Within};
use crate::chat::{Item, Turn};

#[component]
pub fn TurnView(within: Within) -> impl IntoView {
    let Turn { id, message, files, size, reasoning, items, usage, end, countdown, aside, .. } =
        within.turn.get_value();
    let (size, reasoning, items, end) = (
        RwSignal::from(size),
        RwSignal::from(reasoning),
        RwSignal::from(items),
        RwSignal::from(end),
    );
    let card = within.chat.with_value(|chat| chat.card.clone());
    let card = Memo::new(move |_| {
        card.with(|card| {
            card.as_ref().filter(|card| card.turn == id).map(|card| card.question.clone())
        })
    });
    let progress = within.chat.with_value(|chat| chat.progress.clone());
    let progress = Memo::new(move |_| {
        progress.get().filter(|(turn, _)| *turn == id).map(|(_, progress)| progress)
    });
    let is_running = move || end.get().is_none() && card.with(Option::is_none);
    let has_reasoning = Memo::new(move |_| reasoning.with(|text| !text.is_empty()));
    let is_thinking =
        Memo::new(move |_| is_running() && items.with(Vec::is_empty) && size.get() != Size::Direct);
    let item = move |index: usize| match items.with_untracked(|items| items[index].clone()) {
        Item::Text(text) => {
            let is_whole =
                Memo::new(move |_| end.get().is_some() || items.with(Vec::len) > index + 1);
            view! { <Markdown within text=text.into() is_whole /> }.into_any()
        }
        Item::Call(row) => view! { <CallView row /> }.into_any(),
        Item::Notice(notice) => view! { <p class="notice" dir="auto">{notice}</p> }.into_any(),
    };
    view! {
        <article class="turn" data-number=id.0 aria-busy=move || is_running().to_string() data-size=move || size.get().name() data-end=move || end.get().map(End::name)>
            <p class="message" dir="auto">{message}</p>
            {sent_files(files)}
            <Show when=move || has_reasoning.get() || is_thinking.get()>
                <details class="reasoning">
                    <summary>{move || if is_thinking.get() { "thinking" } else { "reasoning" }}</summary>
                    <p dir="auto">{reasoning}</p>
                </details>
            </Show>
            <For each=move || 0..items.with(Vec::len) key=|index| *index children=item />
            {move || card.get().map(|question| view! { <CardView within question /> })}
            <Show when=move || is_running() && !is_thinking.get()>
                <p class="working" aria-hidden="true"></p>
            </Show>
            {move || countdown.get().map(|(seconds, cause)| view! { <p class="countdown" role="timer">{cause} "\n" <strong>"Trying again in " {seconds} " s."</strong></p> })}
            {move || end.get().map(|end| next_steps(within, end))}
            <ReceiptView within />
            {move || progress.get().map(bar)}
            {move || aside.get().map(|aside| view! { <p class="aside" role="alert">{aside}</p> })}
            {move || Some(usage.get()).filter(|usage| *usage != Usage::default()).map(tokens)}
            <Sent within />
        </article>
    }
}

fn bar(Progress { doing, done, total }: Progress) -> impl IntoView {
    view! { <label class="progress">{format!("{doing}: {done} of {total}")} <progress max=total value=done></progress></label> }
}

fn next_steps(within: Within, end: End) -> impl IntoView {
    let settings = move |name: &'static str, tab| view! { <button class="place" on:click=move |_| within.frame.page.set(Page::Settings(tab))>{name}</button> };
    let can_resume =
        move || within.chat.with_value(|chat| within.turn.with_value(|turn| chat.can_resume(turn)));
    let resume = move |_| {
        within.frame.draft.focus();
        within.chat.get_value().resume(within.turn.get_value());
    };
    view! {
        {(end == End::Truncated).then(|| view! { <p class="hint">"Raise " {settings("Max tokens", Tab::Advanced)} " to allow longer replies."</p> })}
        <Show when=can_resume>
            <div class="actions">
                <button class="button" on:click=resume>{if end == End::Error { "Retry" } else { "Continue" }}</button>
                {(end == End::Error).then(|| settings("Open Settings", Tab::Connection))}
            </div>
        </Show>
    }
}

fn tokens(Usage { input, output, cached, cost, .. }: Usage) -> impl IntoView {
    let cost = cost.map(|cost| format!(", {}", dollars(cost))).unwrap_or_default();
    let from_cache = if cached > 0 { format!(" ({cached} cached)") } else { String::new() };
    view! {
        <p class="usage" data-input=input data-output=output data-cached=cached>
            {format!("Tokens: {input} in{from_cache}, {output} out{cost}")}
        </p>
    }
}
