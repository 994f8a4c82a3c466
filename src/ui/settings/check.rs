//! *Check this Office*: starting and stopping it, its rows as they come, and the report.

use std::rc::Rc;

use leptos::html::{H2, Textarea};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::browser::page;
use crate::chat::{Chat, Check};
use deskhand_tools::self_test::{Report, Row};

#[component]
pub fn CheckView(chat: Rc<Chat>, leave: impl Fn() + 'static) -> impl IntoView {
    let (check, is_busy) =
        (RwSignal::from(chat.check.clone()), RwSignal::from(chat.is_busy.clone()));
    let (application, chat, heading) =
        (chat.host.name, StoredValue::new_local(chat), NodeRef::<H2>::new());
    Effect::new(move |_| _ = heading.get().map(|heading| heading.focus()));
    let is_running = Memo::new(move |_| matches!(*check.read(), Check::Running(..)));
    let is_blocked = move || is_busy.get() && !is_running.get();
    let is_stopping = RwSignal::new(false);
    let press = move |_| {
        is_stopping.set(is_running.get_untracked());
        if is_running.get_untracked() {
            chat.get_value().stop()
        } else {
            chat.get_value().start_check()
        }
    };
    // It does not count the rows, which a screen reader would then read out one by one.
    let status = Memo::new(move |_| match &*check.read() {
        _ if is_blocked() => "The check can start when the chat has finished its turn.".to_owned(),
        Check::Running(..) if is_stopping.get() => "Stopping, and clearing the file…".to_owned(),
        Check::Running(..) => "Checking… Do not type in the file.".to_owned(),
        Check::Ended(report, true) => format!("{} {}", report.tally(), report.ending),
        Check::Ended(report, false) => report.tally(),
        Check::NotRun | Check::Refused(_) => String::new(),
    });
    let warning = Memo::new(move |_| match &*check.read() {
        Check::Refused(why) | Check::Ended(Report { ending: why, .. }, false) => Some(why.clone()),
        _ => None,
    });
    let progress = move || match &*check.read() {
        Check::Running(report, rows) => {
            let done = report.cases.len() + report.probes.len();
            Some(view! { <progress aria-label="Progress" max=*rows.max(&1) value=done></progress> })
        }
        _ => None,
    };
    let list = move |title: &'static str, pick: fn(&Report) -> &Vec<Row>| {
        let rows = Memo::new(move |_| check.read().report().map(pick).cloned().unwrap_or_default());
        move || {
            let rows = Some(rows.get()).filter(|rows| !rows.is_empty())?;
            Some(
                view! { <section><h3>{title}</h3><ul aria-label=title>{rows.iter().map(row).collect_view()}</ul></section> },
            )
        }
    };
    view! {
        <main class="page check">
            <button class="place" on:click=move |_| leave()>"Back to Settings"</button>
            <h2 node_ref=heading tabindex="-1">"Check this Office"</h2>
            <p>"In a new, blank file, this tries Deskhand's tools and undo in " {application} ", and then clears the file again. It uses no model and sends nothing."</p>
            <div class="actions">
                <button class="button" class:primary=move || !is_running.get() aria-disabled=move || is_blocked().to_string() on:click=press>
                    {move || if is_running.get() { "Stop the check" } else { "Run the check" }}
                </button>
            </div>
            {progress}
            <p role="status">{status}</p>
            {move || warning.get().map(|warning| view! { <p class="warning" role="alert">{warning}</p> })}
            {move || check.read().text().map(copyable)}
            {list("Cases", |report| &report.cases)}
            {list("Probes", |report| &report.probes)}
        </main>
    }
}

fn row(Row { name, finding }: &Row) -> AnyView {
    let details =
        finding.details().into_iter().map(|line| view! { <small>{line}</small> }).collect_view();
    view! { <li data-verdict=finding.verdict()><span>{*name}</span>" "<b>{finding.verdict()}</b>{details}</li> }
        .into_any()
}

fn copyable(text: String) -> AnyView {
    let (field, is_copied, report) =
        (NodeRef::<Textarea>::new(), RwSignal::new(None), text.clone());
    let copy = move |_| {
        let report = report.clone();
        is_copied.set(None);
        spawn_local(async move {
            let has_worked = page::copy(&report).await;
            is_copied.try_set(Some(has_worked));
            let field = field.try_get_untracked().flatten().filter(|_| !has_worked);
            field.map(|field| field.focus().map(|()| field.select()));
        });
    };
    let told = move || {
        is_copied.get().map(|is| {
            if is { "Copied." } else { "The clipboard is blocked here. Copy the selected text." }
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
