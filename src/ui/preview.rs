//! The before and after of one place.

use deskhand_base::changes::{BeforeAfter, Change, Fact, Grid, Preview, Segment, ShapeOutline};
use deskhand_base::text::count;
use deskhand_session::LinkSource;
use leptos::prelude::*;

use super::TurnContext;

#[component]
pub fn ChangeView(context: TurnContext, change: Change) -> impl IntoView {
    let Change { place, preview } = change;
    let preview = match preview {
        Preview::Text(segments) => {
            let segments = segments.into_iter().map(segment).collect_view();
            view! { <p class="diff" dir="auto">{segments}</p> }.into_any()
        }
        Preview::Table { facts, grid } => (fact_table(facts), grid.map(cells)).into_any(),
        Preview::Slide { aspect, sides, facts } => {
            (slides(aspect, sides), fact_table(facts)).into_any()
        }
    };
    view! { <li>{context.place(LinkSource::Card, place)} {preview}</li> }
}

fn segment(segment: Segment) -> AnyView {
    let visible = |text: String| text.replace('\n', "↵\n").replace('\t', "→\t");
    match segment {
        Segment::Kept(text) => text.into_any(),
        Segment::Removed(text) => view! { <del>{visible(text)}</del> }.into_any(),
        Segment::Added(text) => view! { <ins>{visible(text)}</ins> }.into_any(),
    }
}

/// One value's before and after. An empty before is left out, and an empty after says so.
fn sides(BeforeAfter { before, after }: BeforeAfter<String>) -> impl IntoView {
    let before = if before.is_empty() { None } else { Some(segment(Segment::Removed(before))) };
    let after = if after.is_empty() {
        view! { <span class="empty">"empty"</span> }.into_any()
    } else {
        segment(Segment::Added(after))
    };
    view! { {before} " " {after} }
}

fn fact_table(facts: Vec<Fact>) -> Option<impl IntoView> {
    if facts.is_empty() {
        return None;
    }
    let row = |Fact { what, before, after }| {
        let sides = sides(BeforeAfter { before, after });
        view! { <tr><th scope="row">{what}</th><td dir="auto">{sides}</td></tr> }
    };
    let rows = facts.into_iter().map(row).collect_view();
    Some(view! { <table class="facts"><tbody>{rows}</tbody></table> })
}

fn shape(ShapeOutline { bounds, rotation, label, is_changed }: ShapeOutline) -> impl IntoView {
    let [left, top, width, height] = bounds;
    let style = format!(
        "left:{left}%;top:{top}%;width:{width}%;height:{height}%;transform:rotate({rotation}deg)"
    );
    let class = if is_changed { "changed" } else { "" };
    view! { <div class=class style=style dir="auto">{label}</div> }
}

fn slides(aspect: f64, sides: BeforeAfter<Option<Vec<ShapeOutline>>>) -> impl IntoView {
    let side = |name: &'static str, shapes: Option<Vec<ShapeOutline>>| {
        let class = if shapes.is_some() { "slide" } else { "slide absent" };
        let shapes = shapes.unwrap_or_default().into_iter().map(shape).collect_view();
        view! {
            <figure class=name.to_lowercase()>
                <div class=class style=format!("aspect-ratio:{aspect}")>{shapes}</div>
                <figcaption>{name}</figcaption>
            </figure>
        }
    };
    view! { <div class="slides">{side("Before", sides.before)} {side("After", sides.after)}</div> }
}

fn cells(Grid { columns, rows, cells, more }: Grid) -> impl IntoView {
    let width = columns.len();
    let mut cells = cells.into_iter();
    let row = |name: String| {
        let cells =
            cells.by_ref().take(width).map(|cell| view! { <td dir="auto">{cell.map(sides)}</td> });
        view! { <tr><th scope="row">{name}</th>{cells.collect_view()}</tr> }
    };
    let headers = columns.into_iter().map(|name| view! { <th scope="col">{name}</th> });
    view! {
        <div class="grid" tabindex="0" role="group" aria-label="Cells that change">
            <table class="cells">
                <thead><tr><td></td>{headers.collect_view()}</tr></thead>
                <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
            </table>
        </div>
        {(more > 0).then(|| view! { <p class="more">"And " {count(more, "more cell")} "."</p> })}
    }
}
