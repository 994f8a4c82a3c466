//! The model's questions, inside a card.

use deskhand_agent::Verdict;
use deskhand_session::Answer;
use deskhand_tools::ask_user_question::{Offer, Question};
use leptos::prelude::*;

/// A question, with what the user has picked and typed so far.
#[derive(Clone)]
struct Asked {
    question: Question,
    chosen: RwSignal<Vec<usize>>,
    other: RwSignal<String>,
}

impl Asked {
    fn is_answered(&self) -> bool {
        !self.chosen.read().is_empty() || !self.other.read().trim().is_empty()
    }

    fn answer(&self) -> String {
        self.question.answer(&self.chosen.get_untracked(), &self.other.get_untracked())
    }
}

pub fn questions(
    questions: Vec<Question>,
    answer: impl Fn(Answer) + Copy + 'static,
) -> impl IntoView {
    let ask =
        |question| Asked { question, chosen: RwSignal::default(), other: RwSignal::default() };
    let all = StoredValue::new(questions.into_iter().map(ask).collect::<Vec<_>>());
    let is_unanswered = move || !all.read_value().iter().any(Asked::is_answered);
    let submit = move |_| {
        let lines: Vec<String> = all.read_value().iter().map(Asked::answer).collect();
        answer(Answer::Verdict(Verdict::Answer(lines.join("\n"))));
    };
    view! {
        {all.get_value().into_iter().enumerate().map(fieldset).collect_view()}
        <div class="actions">
            <button class="button primary" disabled=is_unanswered on:click=submit>"Answer"</button>
        </div>
    }
}

fn fieldset((number, Asked { question, chosen, other }): (usize, Asked)) -> impl IntoView {
    let is_multiple = question.multi_select == Some(true);
    let option = move |(index, Offer { label, description }): (usize, Offer)| {
        let pick = move |event| {
            if is_multiple {
                chosen.write().retain(|&picked| picked != index);
            } else {
                chosen.write().clear();
                other.write().clear();
            }
            if event_target_checked(&event) {
                chosen.write().push(index);
            }
        };
        view! {
            <label class="choice">
                <input
                    type=if is_multiple { "checkbox" } else { "radio" }
                    name=format!("question-{number}")
                    prop:checked=move || chosen.read().contains(&index)
                    on:change=pick
                />
                <span dir="auto">{label} <small>{description}</small></span>
            </label>
        }
    };
    let type_other = move |_| {
        if !is_multiple {
            chosen.write().clear();
        }
    };
    view! {
        <fieldset>
            <legend dir="auto"><small>{question.header}</small> {question.question}</legend>
            {question.options.into_iter().enumerate().map(option).collect_view()}
            <input
                type="text"
                dir="auto"
                aria-label="Other"
                placeholder="Other"
                bind:value=other
                on:input=type_other
            />
        </fieldset>
    }
}
