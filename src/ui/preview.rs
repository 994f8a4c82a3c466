//! The before and after of one place.

use deskhand_base::changes::{Block, Change, Fact, Grid, Place, Preview, Segment};
use deskhand_base::text::count;
use leptos::prelude::*;

use super::Within;

#[component]
pub fn ChangeView(within: Within, change: Change) -> impl IntoView {
    let Change { place: Place { label, reference }, preview } = change;
    let preview = match preview {
        Preview::Text(segments) => {
            view! { <p class="diff" dir="auto">{segments.into_iter().map(segment).collect_view()}</p> }.into_any()
        }
        Preview::Table { facts, grid } => ((!facts.is_empty()).then(|| settings(facts)), grid.map(cells)).into_any(),
        Preview::Slide { aspect, sides, facts } => {
            (slides(aspect, sides), (!facts.is_empty()).then(|| settings(facts))).into_any()
        }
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

/// Before and after, leaving out a side that is empty.
fn sides([before, after]: [String; 2]) -> impl IntoView {
    let is_cleared = after.is_empty();
    view! {
        {(!before.is_empty()).then(|| segment(Segment::Removed(before)))}
        " "
        {if is_cleared { view! { <span class="empty">"empty"</span> }.into_any() } else { segment(Segment::Added(after)).into_any() }}
    }
}

fn settings(facts: Vec<Fact>) -> impl IntoView {
    let row = |Fact { what, before, after }| view! { <tr><th scope="row">{what}</th><td dir="auto">{sides([before, after])}</td></tr> };
    view! { <table class="facts"><tbody>{facts.into_iter().map(row).collect_view()}</tbody></table> }
}

fn slides(aspect: f64, sides: [Option<Vec<Block>>; 2]) -> impl IntoView {
    let block = |Block { bounds: [left, top, width, height], rotation, label, is_changed }| {
        let style = format!(
            "left:{left}%;top:{top}%;width:{width}%;height:{height}%;transform:rotate({rotation}deg)"
        );
        view! { <div class=if is_changed { "changed" } else { "" } style=style dir="auto">{label}</div> }
    };
    let side = |(blocks, name): (Option<Vec<Block>>, &'static str)| {
        let class = if blocks.is_some() { "slide" } else { "slide absent" };
        let blocks = blocks.unwrap_or_default().into_iter().map(block).collect_view();
        view! {
            <figure class=name.to_lowercase()>
                <div class=class style=format!("aspect-ratio:{aspect}")>{blocks}</div>
                <figcaption>{name}</figcaption>
            </figure>
        }
    };
    view! { <div class="slides">{sides.into_iter().zip(["Before", "After"]).map(side).collect_view()}</div> }
}

fn cells(Grid { columns, rows, cells, more }: Grid) -> impl IntoView {
    let (width, mut cells) = (columns.len(), cells.into_iter());
    let row = |name: String| {
        let cells = cells
            .by_ref()
            .take(width)
            .map(|cell| view! { <td dir="auto">{cell.map(sides)}</td> })
            .collect_view();
        view! { <tr><th scope="row">{name}</th>{cells}</tr> }
    };
    view! {
        <div class="grid" tabindex="0" role="group" aria-label="Cells that change">
            <table class="cells">
                <thead><tr><td></td>{columns.into_iter().map(|name| view! { <th scope="col">{name}</th> }).collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        {(more > 0).then(|| view! { <p class="more">"And " {count(more, "more cell")} "."</p> })}
    }
}
