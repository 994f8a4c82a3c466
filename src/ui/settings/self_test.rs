//! *Check this Office*: starting and stopping it, its rows as they come, and the report.

use std::rc::Rc;

use deskhand_session::self_test::{Report, Row, SelfTest};
use leptos::html::{H2, Textarea};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::page;
use crate::state::ChatState;
use crate::ui::{alert, focus_on_mount};

#[component]
pub fn SelfTestPage(state: Rc<ChatState>, leave: impl Fn() + 'static) -> impl IntoView {
    let self_test = RwSignal::from(state.self_test.clone());
    let is_busy = RwSignal::from(state.is_busy.clone());
    let application = state.chat.host().info().name;
    let state = StoredValue::new_local(state);
    let heading = NodeRef::<H2>::new();
    focus_on_mount(heading);
    let is_running = Memo::new(move |_| matches!(*self_test.read(), SelfTest::Running { .. }));
    let is_blocked = move || is_busy.get() && !is_running.get();
    let is_stopping = RwSignal::new(false);
    let press = move |_| {
        is_stopping.set(is_running.get_untracked());
        if is_running.get_untracked() {
            state.get_value().chat.stop();
        } else {
            state.get_value().start_self_test();
        }
    };
    // The status does not count the rows, which a screen reader would then read out one by one.
    let status = Memo::new(move |_| match &*self_test.read() {
        _ if is_blocked() => "The check can start when the chat has finished its turn.".to_owned(),
        SelfTest::Running { .. } if is_stopping.get() => {
            "Stopping, and clearing the file…".to_owned()
        }
        SelfTest::Running { .. } => "Checking… Do not type in the file.".to_owned(),
        SelfTest::Ended { report, is_blank: true } => {
            format!("{} {}", report.tally(), report.ending)
        }
        SelfTest::Ended { report, is_blank: false } => report.tally(),
        SelfTest::NotRun | SelfTest::Refused(_) => String::new(),
    });
    let warning = Memo::new(move |_| match &*self_test.read() {
        SelfTest::Refused(why) => Some(why.clone()),
        SelfTest::Ended { report, is_blank: false } => Some(report.ending.clone()),
        _ => None,
    });
    let progress = move || {
        let SelfTest::Running { report, rows } = &*self_test.read() else { return None };
        let done = report.cases.len() + report.probes.len();
        Some(view! { <progress aria-label="Progress" max=*rows.max(&1) value=done></progress> })
    };
    let report = move || {
        let SelfTest::Ended { report, .. } = &*self_test.read() else { return None };
        let address = state.get_value().chat.host().office().document_address();
        Some(copyable(report.text(&address)))
    };
    let list = move |title: &'static str, pick: fn(&Report) -> &Vec<Row>| {
        let rows =
            Memo::new(move |_| self_test.read().report().map(pick).cloned().unwrap_or_default());
        move || section(title, &rows.read())
    };
    view! {
        <main class="page check">
            <button class="place" on:click=move |_| leave()>"Back to Settings"</button>
            <h2 node_ref=heading tabindex="-1">"Check this Office"</h2>
            <p>
                "In a new, blank file, this tries Deskhand's tools and undo in " {application}
                ", and then clears the file again. It uses no model and sends nothing."
            </p>
            <div class="actions">
                <button
                    class="button"
                    class:primary=move || !is_running.get()
                    aria-disabled=move || is_blocked().to_string()
                    on:click=press
                >
                    {move || if is_running.get() { "Stop the check" } else { "Run the check" }}
                </button>
            </div>
            {progress}
            <p role="status">{status}</p>
            {move || warning.get().map(alert)}
            {report}
            {list("Cases", |report| &report.cases)}
            {list("Probes", |report| &report.probes)}
        </main>
    }
}

fn section(title: &'static str, rows: &[Row]) -> Option<AnyView> {
    if rows.is_empty() {
        return None;
    }
    let rows = rows.iter().map(row).collect_view();
    Some(view! { <section><h3>{title}</h3><ul aria-label=title>{rows}</ul></section> }.into_any())
}

fn row(Row { name, finding }: &Row) -> AnyView {
    let details = finding.details().into_iter().map(|line| view! { <small>{line}</small> });
    view! {
        <li data-verdict=finding.verdict()>
            <span>{*name}</span> " " <b>{finding.verdict()}</b> {details.collect_view()}
        </li>
    }
    .into_any()
}

fn copyable(text: String) -> AnyView {
    let field = NodeRef::<Textarea>::new();
    let is_copied = RwSignal::new(None);
    let report = text.clone();
    let copy = move |_| {
        let report = report.clone();
        is_copied.set(None);
        spawn_local(async move {
            let has_worked = page::copy(&report).await;
            is_copied.try_set(Some(has_worked));
            if !has_worked && let Some(Some(field)) = field.try_get_untracked() {
                field.focus().ok();
                field.select();
            }
        });
    };
    let told = move || {
        Some(if is_copied.get()? {
            "Copied."
        } else {
            "The clipboard is blocked here. Copy the selected text."
        })
    };
    view! {
        <textarea node_ref=field readonly rows="6" aria-label="Report" prop:value=text></textarea>
        <div class="actions">
            <button class="button" on:click=copy>"Copy the report"</button>
            <span class="hint" aria-live="polite">{told}</span>
        </div>
    }
    .into_any()
}
