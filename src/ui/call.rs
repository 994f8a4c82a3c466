//! One line for a tool call, which opens to its details.

use deskhand_agent::CallStatus;
use leptos::prelude::*;

use crate::chat::CallRow;

#[component]
pub fn CallView(row: CallRow) -> impl IntoView {
    let CallRow { call, title, was_asked, outcome } = row;
    let outcome = RwSignal::from(outcome);
    let status = move || {
        outcome.with(|outcome| outcome.as_ref().map(|(status, _)| CallStatus::name(*status)))
    };
    view! {
        <details class="call" data-status=status data-asked=move || was_asked.get()>
            <summary>{title} " " <span class="status">{move || status().unwrap_or("…")}</span></summary>
            <code class="name">{call.name}</code>
            <pre class="arguments" tabindex="0">{call.arguments}</pre>
            {move || outcome.get().map(|(_, result)| view! { <pre class="result" tabindex="0">{result}</pre> })}
        </details>
    }
}
