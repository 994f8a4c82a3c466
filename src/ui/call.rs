//! One line for a tool call, which opens to its details.

use leptos::prelude::*;

use crate::state::CallState;

#[component]
pub fn CallView(state: CallState) -> impl IntoView {
    let CallState { call, title, was_asked, outcome } = state;
    let outcome = RwSignal::from(outcome);
    let status = move || outcome.read().as_ref().map(|outcome| outcome.status.name());
    let result = move || {
        outcome
            .get()
            .map(|outcome| view! { <pre class="result" tabindex="0">{outcome.result}</pre> })
    };
    view! {
        <details class="call" data-status=status data-asked=move || was_asked.get()>
            <summary>
                {title} " " <span class="status">{move || status().unwrap_or("…")}</span>
            </summary>
            <code class="name">{call.name}</code>
            <pre class="arguments" tabindex="0">{call.arguments}</pre>
            {result}
        </details>
    }
}
