use deskhand_base::approval::Mode;
use deskhand_base::text::numbers;
use leptos::prelude::*;

use super::fields::{checked, radio};
use crate::chat::{Preferences, Settings};

const USUAL_STEPS: u32 = 30;
const LONGEST_INSTRUCTIONS: usize = 20_000;

#[component]
pub fn BehaviorTab(preferences: Preferences) -> impl IntoView {
    let (settings, too_long) = (preferences.settings, RwSignal::new(false));
    let Settings { instructions, token_cap, .. } = settings.get_untracked();
    let is_fixed = Memo::new(move |_| settings.with(|it| it.fixed_steps.is_some()));
    let mode = move |mode, name, hint| {
        radio(
            "mode",
            name,
            hint,
            Signal::derive(move || settings.with(|it| it.mode == mode)),
            move || preferences.change(move |it| it.mode = mode),
        )
    };
    let fix = move |steps| preferences.change(move |it| it.fixed_steps = steps);
    let instruct = move |event| {
        let text = event_target_value(&event);
        too_long.set(text.chars().count() > LONGEST_INSTRUCTIONS);
        if !too_long.get_untracked() {
            preferences.change(move |it| it.instructions.clone_from(&text));
        }
    };
    view! {
        <fieldset>
            <legend>"Approval"</legend>
            {mode(Mode::Ask, "Ask before edits", "You see each change first, unless Word tracks it.")}
            {mode(Mode::Accept, "Accept all edits", "You can still undo. Scripts, exports and whatever could send data out still ask.")}
        </fieldset>
        <label>
            "Custom instructions"
            <textarea rows="5" dir="auto" placeholder="For example: use British spelling." prop:value=instructions on:input=instruct></textarea>
        </label>
        {move || too_long.get().then(|| view! { <p class="warning" role="alert">"Instructions can have at most " {LONGEST_INSTRUCTIONS} " characters. The old ones are kept."</p> })}
        <fieldset>
            <legend>"Step limit"</legend>
            {radio("steps", "Automatic", "Grows with the job, and asks after 100 requests.", Signal::derive(move || !is_fixed.get()), move || fix(None))}
            {radio("steps", "Fixed", "Pauses the turn, with a Continue button.", is_fixed.into(), move || fix(Some(USUAL_STEPS)))}
            {move || is_fixed.get().then(|| {
                let keep = move |typed: &str| numbers::whole(typed, 1..=1_000).map(|steps| fix(steps.or(Some(USUAL_STEPS))));
                checked("Steps per turn", USUAL_STEPS.to_string(), settings.with_untracked(|it| it.fixed_steps), keep)
            })}
        </fieldset>
        {checked("Pause a turn after this many tokens", "No cap", token_cap, move |typed| {
            numbers::whole(typed, 100..=1_000_000_000).map(|cap| preferences.change(move |it| it.token_cap = cap))
        })}
    }
}
