//! A reply, built from nodes and never from an HTML string. As it streams, only what differs at its end is replaced.

use deskhand_agent::markdown::{Growing, Kind, Node};
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::Element;

use super::Within;
use deskhand_tools::Host;

const REFERENCE: &str = "data-reference";
const BUNDLED: usize = 20;

#[component]
pub fn Markdown(within: Within, text: Signal<String>, is_whole: Memo<bool>) -> impl IntoView {
    let (root, host) = (NodeRef::<Div>::new(), within.chat.with_value(|chat| chat.host.clone()));
    // `loose` counts the blocks that are in no bundle.
    let (mut growing, mut loose) = (Growing::default(), 0);
    Effect::new(move |_| {
        let Some(root) = root.get() else { return };
        let (mut outdated, fresh) = growing.advance(&text.read());
        if outdated.len() > loose {
            root.set_text_content(None);
            (outdated, loose) = (Vec::new(), 0);
        }
        patch(&host, &root, &outdated, fresh).ok();
        let settled = loose - outdated.len();
        loose = settled + fresh.len();
        if settled >= BUNDLED && bundle(&root, settled, fresh.len()).is_some() {
            loose = fresh.len();
        }
    });
    let follow = move |event: MouseEvent| {
        if let Some(reference) = event_target::<Element>(&event).get_attribute(REFERENCE) {
            within.chat.get_value().go_to(within.turn.get_value(), reference);
        }
    };
    view! { <div class="reply" node_ref=root data-source=move || is_whole.get().then(|| text.get()) on:click=follow></div> }
}

/// Wraps the `settled` blocks that stand before the `open` ones, so that a frame passes over them as one.
fn bundle(root: &Element, settled: usize, open: usize) -> Option<()> {
    let blocks =
        std::iter::successors(root.last_element_child(), Element::previous_element_sibling);
    let (blocks, bundle) =
        (Vec::from_iter(blocks.skip(open).take(settled)), element("div", &[], "").ok()?);
    blocks.first()?.after_with_node_1(&bundle).ok()?;
    blocks.iter().try_for_each(|block| bundle.prepend_with_node_1(block)).ok()
}

/// Makes the last children of `parent`, which show `old`, show `new`. Each node is one child.
fn patch(host: &Host, parent: &web_sys::Node, old: &[Node], new: &[Node]) -> Result<(), JsValue> {
    let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let inner = match (old.get(same), new.get(same)) {
        (Some(Node::Element(was, old)), Some(Node::Element(is, new))) if was == is => {
            Some((old, new))
        }
        _ => None,
    };
    let kept = same + usize::from(inner.is_some());
    for _ in kept..old.len() {
        parent.last_child().map(|last| parent.remove_child(&last)).transpose()?;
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

fn build(host: &Host, node: &Node) -> Result<web_sys::Node, JsValue> {
    let (kind, children) = match node {
        Node::Text(text) => return with_places(host, text),
        Node::Link(address) => {
            let attributes =
                [("href", address.as_str()), ("target", "_blank"), ("rel", "noopener noreferrer")];
            return element("a", &attributes, address).map(Into::into);
        }
        Node::Element(kind, children) => (kind, children),
    };
    // Each block runs in the direction of its own language. Wide ones scroll, which takes the focus.
    let [bare, flows, scrolls]: [&[_]; 3] =
        [&[], &[("dir", "auto")], &[("dir", "auto"), ("tabindex", "0")]];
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

fn with_places(host: &Host, text: &str) -> Result<web_sys::Node, JsValue> {
    let references = (host.references)(text);
    if references.is_empty() {
        return Ok(document().create_text_node(text).into());
    }
    let (span, mut at) = (element("span", &[], "")?, 0);
    for (range, reference) in references {
        if range.start >= at {
            span.append_with_str_1(&text[at..range.start])?;
            at = range.end;
            span.append_child(&*element(
                "button",
                &[("class", "place"), (REFERENCE, &reference)],
                &text[range],
            )?)?;
        }
    }
    span.append_with_str_1(&text[at..])?;
    Ok(span.into())
}
