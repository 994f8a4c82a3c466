//! A reply, built from nodes and never from an HTML string. As it streams, only what differs at its
//! end is replaced.

use deskhand_agent::markdown::{Growing, Kind, Node};
use deskhand_session::LinkSource;
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::TurnContext;
use deskhand_tools::{Host, Reference};

const REFERENCE: &str = "data-reference";
const BLOCKS_IN_A_BUNDLE: usize = 20;

#[component]
pub fn Markdown(context: TurnContext, text: Signal<String>, is_whole: Memo<bool>) -> impl IntoView {
    let root = NodeRef::<Div>::new();
    let host = context.state().chat.host().clone();
    let mut growing = Growing::default();
    // The number of blocks that are in no bundle.
    let mut loose = 0;
    Effect::new(move |_| {
        let Some(root) = root.get() else { return };
        let (mut outdated, fresh) = growing.advance(&text.read());
        if outdated.len() > loose {
            root.set_text_content(None);
            outdated.clear();
            loose = 0;
        }
        patch(&*host, &root, &outdated, fresh).ok();
        let settled = loose - outdated.len();
        loose = settled + fresh.len();
        if settled >= BLOCKS_IN_A_BUNDLE && bundle(&root, settled, fresh.len()).is_some() {
            loose = fresh.len();
        }
    });
    let follow = move |event: MouseEvent| {
        if let Some(reference) = event_target::<Element>(&event).get_attribute(REFERENCE) {
            context.state().go_to(context.turn, LinkSource::Reply, reference);
        }
    };
    let source = move || if is_whole.get() { Some(text.get()) } else { None };
    view! { <div class="reply" node_ref=root data-source=source on:click=follow></div> }
}

/// Wraps the `settled` blocks that stand before the `open` ones in one element, so that the
/// browser passes over them at once when it lays out a frame.
fn bundle(root: &Element, settled: usize, open: usize) -> Option<()> {
    let blocks =
        std::iter::successors(root.last_element_child(), Element::previous_element_sibling);
    let blocks: Vec<Element> = blocks.skip(open).take(settled).collect();
    let bundle = element("div", &[], "").ok()?;
    blocks.first()?.after_with_node_1(&bundle).ok()?;
    blocks.iter().try_for_each(|block| bundle.prepend_with_node_1(block)).ok()
}

/// Makes the last children of `parent`, which show `old`, show `new`. Each node is one child.
fn patch(
    host: &dyn Host,
    parent: &web_sys::Node,
    old: &[Node],
    new: &[Node],
) -> Result<(), JsValue> {
    let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let inner = match (old.get(same), new.get(same)) {
        (Some(Node::Element(was, old)), Some(Node::Element(is, new))) if was == is => {
            Some((old, new))
        }
        _ => None,
    };
    let kept = same + usize::from(inner.is_some());
    for _ in kept..old.len() {
        if let Some(last) = parent.last_child() {
            parent.remove_child(&last)?;
        }
    }
    if let Some(((old, new), last)) = inner.zip(parent.last_child()) {
        patch(host, &last, old, new)?;
    }
    new[kept..].iter().try_for_each(|node| parent.append_child(&build(host, node)?).map(drop))
}

fn element(tag: &str, attributes: &[(&str, &str)], text: &str) -> Result<Element, JsValue> {
    let element = document().create_element(tag)?;
    attributes.iter().try_for_each(|(name, value)| element.set_attribute(name, value))?;
    element.set_text_content(Some(text));
    Ok(element)
}

fn build(host: &dyn Host, node: &Node) -> Result<web_sys::Node, JsValue> {
    let (kind, children) = match node {
        Node::Text(text) => return with_places(host, text),
        Node::Link(address) => {
            let attributes =
                [("href", address.as_str()), ("target", "_blank"), ("rel", "noopener noreferrer")];
            return element("a", &attributes, address).map(Into::into);
        }
        Node::Element(kind, children) => (kind, children),
    };
    // Each block runs in the direction of its own language. Wide ones scroll, so they can take the
    // focus.
    let bare: &[_] = &[];
    let flows: &[_] = &[("dir", "auto")];
    let scrolls: &[_] = &[("dir", "auto"), ("tabindex", "0")];
    let (tag, attributes) = match kind {
        Kind::Numbers(_) => ("ol", flows),
        Kind::Paragraph => ("p", flows),
        Kind::Heading => ("h2", flows),
        Kind::Bullets => ("ul", flows),
        Kind::CodeBlock => ("pre", scrolls),
        Kind::Table => ("table", scrolls),
        Kind::Quote => ("blockquote", bare),
        Kind::Rule => ("hr", bare),
        Kind::Item => ("li", bare),
        Kind::Row => ("tr", bare),
        Kind::HeaderCell => ("th", bare),
        Kind::Cell => ("td", bare),
        Kind::Code => ("code", flows),
        Kind::Emphasis => ("em", bare),
        Kind::Strong => ("strong", bare),
        Kind::Struck => ("s", bare),
        Kind::Span => ("span", bare),
    };
    let element = element(tag, attributes, "")?;
    if let Kind::Numbers(first) = kind {
        element.set_attribute("start", &first.to_string())?;
    }
    patch(host, &element, &[], children)?;
    Ok(element.into())
}

fn with_places(host: &dyn Host, text: &str) -> Result<web_sys::Node, JsValue> {
    let references = host.references(text);
    if references.is_empty() {
        return Ok(document().create_text_node(text).into());
    }
    let span = element("span", &[], "")?;
    let mut at = 0;
    for Reference { range, target } in references {
        if range.start >= at {
            span.append_with_str_1(&text[at..range.start])?;
            at = range.end;
            span.append_child(&*element(
                "button",
                &[("class", "place"), (REFERENCE, &target)],
                &text[range],
            )?)?;
        }
    }
    span.append_with_str_1(&text[at..])?;
    Ok(span.into())
}
