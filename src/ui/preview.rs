//! The before and after of one place.

use deskhand_core::changes::{CellChange, Change, Place, Preview, Segment};
use deskhand_core::text::count;
use leptos::prelude::*;

use super::Within;

#[component]
pub fn ChangeView(within: Within, change: Change) -> impl IntoView {
    let Change { place: Place { label, reference }, preview } = change;
    let preview = match preview {
        Preview::Text(segments) => {
            view! { <p class="diff" dir="auto">{segments.into_iter().map(segment).collect_view()}</p> }.into_any()
        }
        Preview::Cells { shown, more } => view! {
            <table class="cells">
                <thead><tr><th>"Cell"</th><th>"Before"</th><th>"After"</th></tr></thead>
                <tbody>{shown.into_iter().map(cell).collect_view()}</tbody>
            </table>
            {(more > 0).then(|| view! { <p class="more">"And " {count(more, "more cell")} "."</p> })}
        }
        .into_any(),
    };
    view! { <li>{within.place(label, reference)} {preview}</li> }
}

fn segment(segment: Segment) -> impl IntoView {
    let visible = |text: String| text.replace('\n', "↵\n").replace('\t', "→\t");
    match segment {
        Segment::Kept(text) => text.into_any(),
        Segment::Removed(text) => view! { <del>{visible(text)}</del> }.into_any(),
        Segment::Added(text) => view! { <ins>{visible(text)}</ins> }.into_any(),
    }
}

fn cell(CellChange { address, before, after }: CellChange) -> impl IntoView {
    let side = |text: String, mark: fn(String) -> Segment| {
        if text.is_empty() {
            view! { <span class="empty">"empty"</span> }.into_any()
        } else {
            segment(mark(text)).into_any()
        }
    };
    view! { <tr><th scope="row">{address}</th><td>{side(before, Segment::Removed)}</td><td>{side(after, Segment::Added)}</td></tr> }
}
