//! The saved chats, by document.

use deskhand_session::record::Listing;
use leptos::ev::SubmitEvent;
use leptos::html::Input;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::{Frame, Page};
use crate::browser::clock;
use crate::chat::Pane;

const AT_A_TIME: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Doing {
    Nothing,
    Renaming,
    Deleting,
}

#[component]
pub fn ChatsPage(frame: Frame) -> impl IntoView {
    let (archive, query, shown, field) = (
        frame.pane.archive,
        RwSignal::new(String::new()),
        RwSignal::new(AT_A_TIME),
        NodeRef::<Input>::new(),
    );
    spawn_local(archive.refresh());
    Effect::new(move |_| _ = field.get().map(|field| field.focus()));
    let found = Memo::new(move |_| {
        let mut found: Vec<Listing> = archive.listings.with(|all| {
            all.iter().filter(|it| query.with(|query| it.matches(query))).cloned().collect()
        });
        // This document first, and the others by their newest chat.
        let order: Vec<String> = found.iter().map(|listing| listing.document.clone()).collect();
        found.sort_by_cached_key(|listing| {
            (!Pane::is_here(listing), order.iter().position(|other| *other == listing.document))
        });
        found
    });
    let group = move |listings: &[Listing]| {
        let name = if Pane::is_here(&listings[0]) {
            "This document".to_owned()
        } else {
            listings[0].document_name()
        };
        let rows =
            listings.iter().cloned().map(|listing| view! { <Row frame listing /> }).collect_view();
        view! { <section><h2>{name}</h2><ul>{rows}</ul></section> }
    };
    view! {
        <main class="page chats">
            <input type="search" node_ref=field aria-label="Search chats" placeholder="Search" bind:value=query />
            {move || found.with(|found| found[..found.len().min(shown.get())].chunk_by(|a, b| a.document == b.document).map(group).collect_view())}
            {move || found.with(Vec::is_empty).then(|| view! { <p class="hint">"No chats found."</p> })}
            <button class="button" hidden=move || found.with(Vec::len) <= shown.get() on:click=move |_| *shown.write() += AT_A_TIME>"Show more"</button>
        </main>
    }
}

#[component]
fn Row(frame: Frame, listing: Listing) -> impl IntoView {
    let (pane, id, doing) =
        (frame.pane, StoredValue::new(listing.id), RwSignal::new(Doing::Nothing));
    let (title, fault, field) =
        (RwSignal::new(listing.title.clone()), RwSignal::new(None), NodeRef::<Input>::new());
    Effect::new(move |_| _ = field.get().map(|field| field.focus()));
    let open = move |_| {
        let id = id.get_value();
        spawn_local(async move {
            match pane.open_chat(&id).await {
                Ok(()) => frame.page.set(Page::Chat),
                Err(failure) => {
                    _ = fault.try_set(Some(format!("This chat cannot be opened. {failure}")))
                }
            }
        });
    };
    let rename = move |event: SubmitEvent| {
        event.prevent_default();
        let (id, title) = (id.get_value(), title.get_untracked());
        doing.set(Doing::Nothing);
        spawn_local(async move { pane.archive.rename(&id, &title).await });
    };
    let delete = move |_| {
        let id = id.get_value();
        spawn_local(async move { pane.delete_chat(&id).await });
    };
    let link = move |name: &'static str, next| view! { <button type="button" class="place" on:click=move |_| doing.set(next)>{name}</button> };
    view! {
        <li>
            <button class="title" dir="auto" on:click=open>{listing.title}</button>
            {move || match doing.get() {
                Doing::Nothing => view! {
                    <p class="actions hint">{clock::local_date(listing.changed)} {link("Rename", Doing::Renaming)} {link("Delete", Doing::Deleting)}</p>
                }.into_any(),
                Doing::Renaming => view! {
                    <form on:submit=rename>
                        <input type="text" node_ref=field aria-label="Name of the chat" bind:value=title />
                        <p class="actions hint"><button class="place">"Save"</button> {link("Cancel", Doing::Nothing)}</p>
                    </form>
                }.into_any(),
                Doing::Deleting => view! {
                    <p class="actions hint">"Its Undo goes with it." <button class="place" on:click=delete>"Delete it"</button> {link("Keep", Doing::Nothing)}</p>
                }.into_any(),
            }}
            {move || fault.get().map(|fault| view! { <p class="warning" role="alert">{fault}</p> })}
        </li>
    }
}
