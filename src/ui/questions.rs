//! The model's questions, inside a card.

use deskhand_agent::Verdict;
use leptos::prelude::*;

use crate::chat::Answer;
use deskhand_tools::ask_user_question::{Offer, Question};

#[derive(Clone, Copy, Default)]
struct Picks {
    chosen: RwSignal<Vec<usize>>,
    other: RwSignal<String>,
}

pub fn questions(
    questions: Vec<Question>,
    answer: impl Fn(Answer) + Copy + 'static,
) -> impl IntoView {
    let asked = StoredValue::new(
        questions.into_iter().map(|question| (question, Picks::default())).collect::<Vec<_>>(),
    );
    let is_answered = |Picks { chosen, other }: &Picks| {
        !chosen.read().is_empty() || !other.read().trim().is_empty()
    };
    let submit = move |_| {
        let line = |(question, picks): &(Question, Picks)| {
            question.answer(&picks.chosen.get_untracked(), &picks.other.get_untracked())
        };
        answer(Answer::Verdict(Verdict::Answer(
            asked.with_value(|asked| asked.iter().map(line).collect::<Vec<_>>().join("\n")),
        )));
    };
    view! {
        {asked.get_value().into_iter().enumerate().map(|(number, (asked, picks))| question(number, asked, picks)).collect_view()}
        <div class="actions">
            <button class="button primary" disabled=move || asked.with_value(|asked| !asked.iter().any(|(_, picks)| is_answered(picks))) on:click=submit>"Answer"</button>
        </div>
    }
}

fn question(
    number: usize,
    Question { header, question, options, multi_select }: Question,
    Picks { chosen, other }: Picks,
) -> impl IntoView {
    let is_multiple = multi_select == Some(true);
    let option = move |(index, Offer { label, description }): (usize, Offer)| {
        let pick = move |event| {
            chosen.update(|chosen| {
                chosen.retain(|&other| is_multiple && other != index);
                chosen.extend(event_target_checked(&event).then_some(index));
            });
            other.update(|other| other.retain(|_| is_multiple));
        };
        view! {
            <label class="choice">
                <input type=if is_multiple { "checkbox" } else { "radio" } name=format!("question-{number}") prop:checked=move || chosen.read().contains(&index) on:change=pick />
                <span dir="auto">{label} <small>{description}</small></span>
            </label>
        }
    };
    view! {
        <fieldset>
            <legend dir="auto"><small>{header}</small> {question}</legend>
            {options.into_iter().enumerate().map(option).collect_view()}
            <input type="text" dir="auto" aria-label="Other" placeholder="Other" bind:value=other on:input=move |_| chosen.write().retain(|_| is_multiple) />
        </fieldset>
    }
}
