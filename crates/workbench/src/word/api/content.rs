//! What bodies, paragraphs, ranges and content controls have in common: reading, inserting and
//! selecting.

use super::{Handle, Word, finish, node, on_handle, on_span, range};
use crate::protocol::{Args, Reply, Result, done, value};
use crate::word::WordDocument;
use crate::word::editing::insert::Location;
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::Part;

fn insert_text(doc: &mut WordDocument, handle: &Handle, args: &Args) -> Result<Reply> {
    let text = args.get::<String>(0)?;
    let location = args.get(1)?;
    let inserted = match handle.element(doc, "w:sdt") {
        Some(control) => doc.type_in_control(doc.check(control)?, &text, location)?,
        None => {
            let (target, location) = prepared(doc, handle, location)?;
            doc.insert_text(&target, &text, location)?
        }
    };
    range(doc, inserted)
}

fn insert_ooxml(doc: &mut WordDocument, handle: &Handle, args: &Args) -> Result<Reply> {
    let text = args.get::<String>(0)?;
    let location = args.get(1)?;
    let inserted = match handle.element(doc, "w:sdt") {
        Some(control) => doc.paste_in_control(doc.check(control)?, &text, location)?,
        None => {
            let (target, location) = prepared(doc, handle, location)?;
            doc.insert_ooxml(&target, &text, location)?
        }
    };
    range(doc, inserted)
}

/// As [`Handle::target`]. What replaces a body must not land in a table or a control that the body
/// starts or ends with.
fn prepared(
    doc: &mut WordDocument,
    handle: &Handle,
    location: Location,
) -> Result<(Range, Location)> {
    if let (&Handle::Node(holder), Location::Replace, None) =
        (handle, location, handle.element(doc, "w:p"))
    {
        let first = doc.outer_block(holder, Location::Start)?;
        if !doc.xml().is(first, "w:p") {
            doc.insert_paragraph(first, "", Location::Before)?;
        }
        doc.end_with_paragraph(holder)?;
    }
    handle.target(doc, location)
}

pub fn define(api: &mut Word) {
    for class in ["Body", "Paragraph", "Range", "ContentControl"] {
        on_handle(api, class)
            .write("insertText", insert_text)
            .write("insertOoxml", insert_ooxml)
            .call("getReviewedText", |doc, handle, args| {
                let part =
                    if matches!(handle, Handle::Range(_)) { Part::Whole } else { Part::Content };
                value(doc.reviewed_text(handle.span(doc, part)?, args.json(0) == "Original")?)
            });
    }
    for class in ["Body", "ContentControl"] {
        on_handle(api, class)
            .get("text", |doc, handle| value(doc.text(handle.span(doc, Part::Content)?)?));
    }
    for class in ["Paragraph", "Range", "ContentControl"] {
        on_span(api, class).call("getOoxml", |doc, &span, _| value(doc.ooxml(span)?));
    }
    for class in ["Body", "Paragraph", "Range", "ContentControl", "Table", "TrackedChange"] {
        on_handle(api, class).call("getRange", |doc, handle, args| {
            range(doc, handle.span(doc, args.get::<Option<_>>(0)?.unwrap_or_default())?)
        });
    }
    for class in ["Body", "Paragraph", "Range", "ContentControl", "Table"] {
        on_handle(api, class).call("select", |doc, handle, args| {
            let part = match args.json(0).as_str() {
                Some("Start") => Part::Start,
                Some("End") => Part::End,
                _ if matches!(handle, Handle::Range(_)) => Part::Whole,
                _ => Part::Content,
            };
            doc.ranges.set(&doc.selection, handle.span(doc, part)?);
            done()
        });
    }
    for class in ["Body", "Paragraph", "Range", "Table"] {
        on_handle(api, class).write("insertParagraph", |doc, handle, args| {
            let location = args.get(1)?;
            node(doc.insert_paragraph(
                handle.block(doc, location)?,
                &args.get::<String>(0)?,
                location,
            )?)
        });
    }
    for class in ["Body", "Paragraph", "Range"] {
        on_handle(api, class)
            .write("insertTable", |doc, handle, args| {
                let location = args.get(2)?;
                node(doc.insert_table(
                    handle.block(doc, location)?,
                    (args.get(0)?, args.get(1)?),
                    location,
                    args.get(3)?,
                )?)
            })
            .write("insertInlinePictureFromBase64", |doc, handle, args| {
                let (target, location) = handle.target(doc, args.get(1)?)?;
                node(doc.insert_picture(&target, &args.get::<String>(0)?, location)?)
            });
    }
    for class in ["Body", "Paragraph"] {
        on_handle(api, class).write("insertBreak", |doc, handle, args| {
            let location = args.get(1)?;
            finish(doc.insert_break(handle.block(doc, location)?, args.get(0)?, location))
        });
    }
    for class in ["Paragraph", "Range"] {
        on_span(api, class).write("delete", |doc, &span, _| finish(doc.delete(&[span])));
    }
}
