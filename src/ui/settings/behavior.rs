//! The Behavior tab: approval, custom instructions and the limits of a turn.

use deskhand_base::approval::Mode;
use deskhand_base::text::numbers;
use leptos::prelude::*;

use super::fields::{number_field, radio};
use crate::state::Preferences;

const DEFAULT_STEPS: u32 = 30;
const MAX_INSTRUCTIONS_LENGTH: usize = 20_000;

#[component]
pub fn BehaviorTab(preferences: Preferences) -> impl IntoView {
    let token_cap = preferences.settings.read_untracked().token_cap;
    let set_token_cap = move |typed: &str| {
        let cap = numbers::whole(typed, 100..=1_000_000_000)?;
        preferences.change(move |settings| settings.token_cap = cap);
        Ok(())
    };
    view! {
        {approval(preferences)}
        {instructions(preferences)}
        {step_limit(preferences)}
        {number_field("Pause a turn after this many tokens", "No cap", token_cap, set_token_cap)}
    }
}

fn approval(preferences: Preferences) -> impl IntoView {
    let option = move |mode, name, hint| {
        let is_chosen = Signal::derive(move || preferences.settings.read().mode == mode);
        radio("mode", name, hint, is_chosen, move || {
            preferences.change(move |settings| settings.mode = mode)
        })
    };
    let asking = "You see each change first, unless Word tracks it.";
    let accepting = "You can still undo. \
                     Scripts, exports and whatever could send data out still ask.";
    view! {
        <fieldset>
            <legend>"Approval"</legend>
            {option(Mode::Ask, "Ask before edits", asking)}
            {option(Mode::Accept, "Accept all edits", accepting)}
        </fieldset>
    }
}

fn instructions(preferences: Preferences) -> impl IntoView {
    let saved = preferences.settings.read_untracked().instructions.clone();
    let is_too_long = RwSignal::new(false);
    let keep = move |event| {
        let text = event_target_value(&event);
        is_too_long.set(text.chars().count() > MAX_INSTRUCTIONS_LENGTH);
        if !is_too_long.get_untracked() {
            preferences.change(move |settings| settings.instructions.clone_from(&text));
        }
    };
    view! {
        <label>
            "Custom instructions"
            <textarea
                rows="5"
                dir="auto"
                placeholder="For example: use British spelling."
                prop:value=saved
                on:input=keep
            ></textarea>
        </label>
        <Show when=move || is_too_long.get()>
            <p class="warning" role="alert">
                "Instructions can have at most " {MAX_INSTRUCTIONS_LENGTH}
                " characters. The old ones are kept."
            </p>
        </Show>
    }
}

fn step_limit(preferences: Preferences) -> impl IntoView {
    let settings = preferences.settings;
    let is_fixed = Memo::new(move |_| settings.read().fixed_steps.is_some());
    let is_automatic = Signal::derive(move || !is_fixed.get());
    let fix = move |steps| preferences.change(move |settings| settings.fixed_steps = steps);
    let steps_field = move || {
        let steps = settings.read_untracked().fixed_steps;
        number_field("Steps per turn", DEFAULT_STEPS.to_string(), steps, move |typed| {
            fix(Some(numbers::whole(typed, 1..=1_000)?.unwrap_or(DEFAULT_STEPS)));
            Ok(())
        })
    };
    let automatic = "Grows with the job, and asks after 100 requests.";
    let fixed = "Pauses the turn, with a Continue button.";
    view! {
        <fieldset>
            <legend>"Step limit"</legend>
            {radio("steps", "Automatic", automatic, is_automatic, move || fix(None))}
            {radio("steps", "Fixed", fixed, is_fixed.into(), move || fix(Some(DEFAULT_STEPS)))}
            {move || is_fixed.get().then(steps_field)}
        </fieldset>
    }
}
