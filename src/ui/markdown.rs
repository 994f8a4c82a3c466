//! A reply, built from nodes and never from an HTML string.

use deskhand_core::markdown::{Kind, Node, parse};
use leptos::html::custom;
use leptos::prelude::*;

use super::Within;

#[component]
pub fn Markdown(within: Within, text: Signal<String>) -> impl IntoView {
    // Keyed by content, so that streaming rebuilds only the last block.
    let blocks = move || text.with(|text| parse(text)).into_iter().enumerate();
    view! {
        <div class="reply" dir="auto" data-source=text>
            <For each=blocks key=|block| block.clone() children=move |(_, block)| node(within, block) />
        </div>
    }
}

fn node(within: Within, node: Node) -> AnyView {
    let (kind, children) = match node {
        Node::Text(text) => return with_places(within, &text).into_any(),
        Node::Link(address) => {
            return view! { <a href=address.clone() target="_blank" rel="noopener noreferrer">{address.clone()}</a> }
                .into_any();
        }
        Node::Element(kind, children) => (kind, children),
    };
    let children: Vec<AnyView> = children.into_iter().map(|child| self::node(within, child)).collect();
    let tag = match kind {
        Kind::Numbers(first) => return view! { <ol start=first>{children}</ol> }.into_any(),
        Kind::Paragraph => "p",
        Kind::Heading => "h3",
        Kind::Quote => "blockquote",
        Kind::CodeBlock => "pre",
        Kind::Rule => "hr",
        Kind::Bullets => "ul",
        Kind::Item => "li",
        Kind::Table => "table",
        Kind::Row => "tr",
        Kind::HeaderCell => "th",
        Kind::Cell => "td",
        Kind::Code => "code",
        Kind::Emphasis => "em",
        Kind::Strong => "strong",
        Kind::Struck => "s",
        Kind::Span => "span",
    };
    custom(tag).child(children).into_any()
}

fn with_places(within: Within, text: &str) -> Vec<AnyView> {
    let (mut views, mut at) = (Vec::new(), 0);
    for (range, reference) in within.chat.with_value(|chat| (chat.host.references)(text)) {
        if range.start >= at {
            views.push(text[at..range.start].to_owned().into_any());
            at = range.end;
            views.push(within.place(text[range].to_owned(), reference).into_any());
        }
    }
    views.push(text[at..].to_owned().into_any());
    views
}
