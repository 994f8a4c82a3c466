//! The saved chats, by document.

use deskhand_session::Listing;
use leptos::ev::SubmitEvent;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Frame, Page, alert, focus_on_mount};
use crate::browser::clock;

const ROWS_AT_A_TIME: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum RowMode {
    Showing,
    Renaming,
    Deleting,
}

#[component]
pub fn ChatsPage(frame: Frame) -> impl IntoView {
    let pane = frame.pane;
    let query = RwSignal::new(String::new());
    let shown = RwSignal::new(ROWS_AT_A_TIME);
    let field = NodeRef::<Input>::new();
    spawn_local(pane.refresh_listings());
    focus_on_mount(field);
    let found = Memo::new(move |_| {
        let query = query.get();
        let listings = pane.listings.read();
        let mut found: Vec<Listing> =
            listings.iter().filter(|listing| listing.matches(&query)).cloned().collect();
        // This document comes first, and the others in the order of their newest chats.
        let order: Vec<String> = found.iter().map(|listing| listing.document.clone()).collect();
        found.sort_by_cached_key(|listing| {
            (!pane.is_here(listing), order.iter().position(|other| *other == listing.document))
        });
        found
    });
    let group = move |listings: &[Listing]| {
        let first = &listings[0];
        let name =
            if pane.is_here(first) { "This document".to_owned() } else { first.document_name() };
        let rows = listings.iter().cloned().map(|listing| view! { <Row frame listing /> });
        view! { <section><h2>{name}</h2><ul>{rows.collect_view()}</ul></section> }
    };
    let groups = move || {
        let found = found.read();
        let visible = &found[..found.len().min(shown.get())];
        visible.chunk_by(|one, other| one.document == other.document).map(group).collect_view()
    };
    let is_all_shown = move || found.read().len() <= shown.get();
    let show_more = move |_| *shown.write() += ROWS_AT_A_TIME;
    view! {
        <main class="page chats">
            <input
                type="search"
                node_ref=field
                aria-label="Search chats"
                placeholder="Search"
                bind:value=query
            />
            {groups}
            <Show when=move || found.read().is_empty()><p class="hint">"No chats found."</p></Show>
            <button class="button" hidden=is_all_shown on:click=show_more>"Show more"</button>
        </main>
    }
}

#[component]
fn Row(frame: Frame, listing: Listing) -> impl IntoView {
    let pane = frame.pane;
    let id = StoredValue::new(listing.id);
    let mode = RwSignal::new(RowMode::Showing);
    let title = RwSignal::new(listing.title.clone());
    let fault = RwSignal::new(None);
    let field = NodeRef::<Input>::new();
    focus_on_mount(field);
    let open = move |_| {
        let id = id.get_value();
        spawn_local(async move {
            match pane.open_chat(&id).await {
                Ok(()) => frame.page.set(Page::Chat),
                Err(failure) => {
                    fault.try_set(Some(format!("This chat cannot be opened. {failure}")));
                }
            }
        });
    };
    let rename = move |event: SubmitEvent| {
        event.prevent_default();
        let id = id.get_value();
        let title = title.get_untracked();
        mode.set(RowMode::Showing);
        spawn_local(async move { pane.rename_chat(&id, &title).await });
    };
    let delete = move |_| {
        let id = id.get_value();
        spawn_local(async move { pane.delete_chat(&id).await });
    };
    let link = move |name: &'static str, next| {
        let enter = move |_| mode.set(next);
        view! { <button type="button" class="place" on:click=enter>{name}</button> }
    };
    let actions = move || match mode.get() {
        RowMode::Showing => view! {
            <p class="actions hint">
                {clock::local_date(listing.changed)}
                {link("Rename", RowMode::Renaming)}
                {link("Delete", RowMode::Deleting)}
            </p>
        }
        .into_any(),
        RowMode::Renaming => view! {
            <form on:submit=rename>
                <input type="text" node_ref=field aria-label="Name of the chat" bind:value=title />
                <p class="actions hint">
                    <button class="place">"Save"</button>
                    {link("Cancel", RowMode::Showing)}
                </p>
            </form>
        }
        .into_any(),
        RowMode::Deleting => view! {
            <p class="actions hint">
                "Its Undo goes with it."
                <button class="place" on:click=delete>"Delete it"</button>
                {link("Keep", RowMode::Showing)}
            </p>
        }
        .into_any(),
    };
    view! {
        <li>
            <button class="title" dir="auto" on:click=open>{listing.title}</button>
            {actions}
            {move || fault.get().map(alert)}
        </li>
    }
}
