use deskhand_core::agent::approval::Mode;
use leptos::prelude::*;

use crate::chat::Preferences;

#[component]
pub fn BehaviorTab(preferences: Preferences) -> impl IntoView {
    let settings = preferences.settings;
    let choice = move |mode: Mode, name: &'static str, hint: &'static str| {
        view! {
            <label class="choice">
                <input type="radio" name="mode" prop:checked=move || settings.with(|it| it.mode == mode) on:change=move |_| preferences.change(|it| it.mode = mode) />
                <span>{name} <small>{hint}</small></span>
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>"Approval"</legend>
            {choice(Mode::Ask, "Ask before edits", "You see each change before it is made.")}
            {choice(Mode::Accept, "Accept all edits", "You can still undo. Whatever could send data out still asks.")}
        </fieldset>
        <label>
            "Custom instructions"
            <textarea
                rows="6"
                dir="auto"
                placeholder="For example: use British spelling."
                prop:value=settings.with_untracked(|it| it.instructions.clone())
                on:input=move |event| preferences.change(|it| it.instructions = event_target_value(&event))
            ></textarea>
        </label>
    }
}
