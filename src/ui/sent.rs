//! *What was sent*: the exact body of each request of a turn.

use leptos::prelude::*;

use super::Within;

#[component]
pub fn Sent(within: Within) -> impl IntoView {
    let (requests, id) = (
        RwSignal::from(within.chat.with_value(|chat| chat.requests.clone())),
        within.turn.with_value(|turn| turn.id),
    );
    let (count, chosen, is_open) = (
        Memo::new(move |_| requests.with(|it| it.count(id))),
        RwSignal::new(0),
        RwSignal::new(false),
    );
    let on_toggle =
        move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! {
        <details class="sent" hidden=move || count.get() == 0 on:toggle=on_toggle>
            <summary>"What was sent"</summary>
            <Show when=move || is_open.get()>
                <select aria-label="Request" on:change=move |event| chosen.set(event_target_value(&event).parse().unwrap_or(0))>
                    <For each=move || 0..count.get() key=|nth| *nth let:nth>
                        <option value=nth selected=nth == chosen.get_untracked()>"Request " {nth + 1}</option>
                    </For>
                </select>
                <pre tabindex="0">{move || requests.read_untracked().body(id, chosen.get())}</pre>
            </Show>
        </details>
    }
}
