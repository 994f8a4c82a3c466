//! *What was sent*: the exact body of each request of a turn.

use leptos::prelude::*;
use web_sys::Element;

use super::TurnContext;

#[component]
pub fn Sent(context: TurnContext) -> impl IntoView {
    let count = Memo::new(move |_| context.state().request_count(context.turn));
    let chosen = RwSignal::new(0);
    let is_open = RwSignal::new(false);
    let on_toggle = move |event| is_open.set(event_target::<Element>(&event).has_attribute("open"));
    let choose = move |event| chosen.set(event_target_value(&event).parse().unwrap_or(0));
    let body = move || context.state().chat.request_log().body(context.turn, chosen.get());
    view! {
        <details class="sent" hidden=move || count.get() == 0 on:toggle=on_toggle>
            <summary>"What was sent"</summary>
            <Show when=move || is_open.get()>
                <select aria-label="Request" on:change=choose>
                    <For each=move || 0..count.get() key=|nth| *nth let:nth>
                        <option value=nth selected=nth == chosen.get_untracked()>
                            "Request " {nth + 1}
                        </option>
                    </For>
                </select>
                <pre tabindex="0">{body}</pre>
            </Show>
        </details>
    }
}
