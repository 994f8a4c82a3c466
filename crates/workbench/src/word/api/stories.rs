//! `Body`, and the notes and text boxes that have one. A note's element is its mark, and a shape's
//! its `wp:docPr`.

use super::{Handle, Listing, Word, collection, finish, node, on_handle, on_node, on_span, range};
use crate::ooxml::Node;
use crate::protocol::{Error, Result, value};
use crate::word::WordDocument;
use crate::word::positions::range::{Part, Span};

fn shapes(doc: &WordDocument, span: Span) -> Result<Vec<Node>> {
    let graphics = doc.elements(span, &["drawing", "AlternateContent"])?.into_iter();
    Ok(graphics
        .filter_map(|graphic| {
            doc.xml().descendants(graphic).find(|node| doc.xml().local_name(*node) == "docPr")
        })
        .collect())
}

/// What the shape's `a:graphicData` holds.
fn drawn(doc: &WordDocument, shape: Node) -> Option<Node> {
    doc.xml()
        .children(doc.xml().at(doc.xml().parent(shape)?, &["a:graphic", "a:graphicData"])?)
        .next()
}

/// A `Word.ShapeType`.
fn shape_type(doc: &WordDocument, shape: Node) -> &'static str {
    let xml = doc.xml();
    let Some(drawn) = drawn(doc, shape) else { return "Unsupported" };
    match xml.local_name(drawn) {
        "wsp" if xml.children(drawn).any(|child| xml.flag(child, "txBox") == Some(true)) => {
            "TextBox"
        }
        "wsp" => "GeometricShape",
        "wgp" => "Group",
        "wpc" => "Canvas",
        "pic" => "Picture",
        _ => "Unsupported",
    }
}

pub fn define(api: &mut Word) {
    on_handle(api, "Body")
        .get("type", |doc, handle| {
            value(match (handle, doc.xml().local_name(handle.node(doc)?)) {
                (Handle::Section(_), _) => "Section",
                (_, "body") => "MainDoc",
                (_, "hdr") => "Header",
                (_, "ftr") => "Footer",
                (_, "tc") => "TableCell",
                (_, "footnote" | "endnote") => "NoteItem",
                _ => "Unknown",
            })
        })
        .call("getOoxml", |doc, handle, _| match handle {
            Handle::Section(_) => value(doc.ooxml(handle.span(doc, Part::Whole)?)?),
            _ => value(doc.body_ooxml(handle.node(doc)?)?),
        })
        .write("clear", |doc, handle, _| match handle {
            Handle::Section(_) => finish(doc.delete(&[handle.span(doc, Part::Content)?])),
            _ => finish(doc.clear(handle.node(doc)?)),
        })
        .get("shapes", |_, handle| Listing::within(handle, shapes));
    for class in ["Paragraph", "Range"] {
        on_span(api, class).get("parentBody", |doc, span| {
            let paragraph = span.start.paragraph;
            node(
                doc.enclosing(paragraph, "w:tc")
                    .or(doc.story(paragraph))
                    .ok_or_else(Error::not_found)?,
            )
        });
    }

    for class in ["Body", "Paragraph", "Range"] {
        on_handle(api, class)
            .get("footnotes", |_, handle| {
                Listing::within(handle, |doc, span| doc.elements(span, &["footnoteReference"]))
            })
            .get("endnotes", |_, handle| {
                Listing::within(handle, |doc, span| doc.elements(span, &["endnoteReference"]))
            });
    }
    for (name, kind) in [("insertFootnote", "footnote"), ("insertEndnote", "endnote")] {
        on_span(api, "Range").write(name, move |doc, &span, args| {
            node(doc.insert_note(span, kind, args.json(0).as_str().unwrap_or_default())?)
        });
    }
    collection(api, "NoteItemCollection");
    on_node(api, "NoteItem")
        .get("type", |doc, &mark| {
            value(if doc.note_kind(mark) == "footnote" { "Footnote" } else { "Endnote" })
        })
        .get("body", |doc, &mark| node(doc.note(mark)?))
        .get("reference", |doc, &mark| range(doc, doc.span_around(mark)?))
        .write("delete", |doc, &mark, _| finish(doc.delete(&[doc.span_around(mark)?])));

    collection(api, "ShapeCollection").call("getByTypes", |_, all, args| {
        let types: Vec<String> = args.get(0)?;
        all.narrowed(move |doc, shape| types.iter().any(|wanted| wanted == shape_type(doc, shape)))
    });
    on_node(api, "Shape")
        .get("id", |doc, &shape| value(doc.xml().number::<u64>(shape, "id")))
        .get("name", |doc, &shape| value(doc.xml().attribute(shape, "name")))
        .get("type", |doc, &shape| value(shape_type(doc, shape)))
        .get("body", |doc, &shape| {
            let drawn = drawn(doc, shape).filter(|drawn| doc.xml().local_name(*drawn) == "wsp");
            let drawn = drawn.ok_or_else(|| {
                Error::general("Only text boxes and geometric shapes have a body.")
            })?;
            node(
                doc.xml()
                    .find(drawn, "w:txbxContent")
                    .ok_or_else(|| Error::lacks("the body of a shape without text"))?,
            )
        });
}
